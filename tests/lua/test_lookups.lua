-- Look-ups that have an index or running totals, against a walk of everything.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "random.dice"
local fixture = require "acceptance.fixture"

local function filter(list, test)
  local kept = {}
  for _, item in ipairs(list) do
    kept[#kept + 1] = test(item) and item or nil
  end
  return kept
end

local function assert_same(found, expected)
  lu.assertEquals(#found, #expected)
  for i, item in ipairs(expected) do lu.assertIs(found[i], item) end
end

TestLookups = {}

function TestLookups.test_entities_by_name_tag_and_place()
  for seed = 1, 4 do
    fixture.world()
    local die = dice.new(seed)
    local function tag() return "t" .. die:roll(12) .. (die:one_in(2) and "." .. die:roll(3) or "") end
    local function spawn()
      rpg.spawn("n" .. die:roll(90), { tags = { tag() }, x = die:roll(30), y = die:roll(3), z = die:roll(60) - 30 })
    end
    for _ = 1, 150 do spawn() end
    for step = 1, 400 do
      local e = die:pick(rpg.entities())
      die:pick({ spawn, function() e:despawn() end, function() e:add_tag(tag()) end,
        function() e:remove_tag(tag()) end, function() e.z = die:roll(200) - 100 end })()
      if step == 200 then rpg.load(rpg.save()) end
      local all, name, wanted, radius = rpg.entities(), "n" .. die:roll(90), tag(), die:roll(12)
      lu.assertIs(rpg.find(name), filter(all, function(it) return it.name == name end)[1])
      assert_same(rpg.entities(wanted), filter(all, function(it) return it:is(wanted) end))
      e = die:pick(all)
      local near = rpg.near(e, radius)
      table.sort(near, function(a, b) return a.id < b.id end)
      assert_same(near, filter(all, function(it) return it ~= e and it:distance(e) <= radius end))
    end
  end
end

function TestLookups.test_buffs_by_tag()
  for seed = 1, 4 do
    fixture.world()
    local die, hero = dice.new(seed), rpg.spawn("hero")
    for i = 1, 12 do rpg.buff("b" .. i, { instances = "many", tags = { "t" .. i % 5, "u." .. i % 3 } }) end
    for _ = 1, 400 do
      for _ = 1, die:roll(4) do hero:apply("b" .. die:roll(12)) end
      if die:one_in(2) then die:pick(hero:buffs()):remove() end
      if die:one_in(150) then hero:clear_buffs() end
      local tag, most = die:pick({ "t0", "t1", "t2", "u", "u.1" }), die:roll(2)
      local tagged = filter(hero:buffs(), function(buff) return buff.tags[tag] end)
      assert_same(hero:buffs(tag), tagged)
      lu.assertEquals(hero:has(tag), #tagged > 0)
      lu.assertEquals(hero:dispel(tag, most), math.min(most, #tagged))
      assert_same(hero:buffs(tag), { table.unpack(tagged, 1, math.max(0, #tagged - most)) })
    end
  end
end

local function define_stats()
  fixture.world()
  rpg.var("level", 2)
  rpg.var("tide", 1)
  rpg.resource("rage", { max = 50, start = 0, regen = 1 })
  rpg.stat("strength", { base = "3 + level" })
  rpg.buff("stacking", { max_stacks = 9, modifiers = { { "attack", more = "stacks / 100" } } })
  rpg.buff("sized", { instances = "many", params = { by = 0 }, modifiers = { { "attack", more = "by", add = "by" } } })
  rpg.buff("fitful", { instances = "many", when = "level > 3", modifiers = { { "attack", inc = "strength / 90" } } })
end

-- An explanation walks every modifier.
function TestLookups.test_a_stat_with_many_modifiers()
  for seed = 1, 6 do
    define_stats()
    local die, hero, handles = dice.new(seed), rpg.spawn("hero"), {}
    local function small() return (die:roll(2001) - 1001) / 30011 end
    local function modifier()
      if die:one_in(12) then
        return die:pick({ { "attack", more = small(), only = "fire" }, { "attack", more = small(), part = "flat" },
          { "attack", final = 1 }, { "strength", add = 1, only = "fire" }, { "strength", add = "attack / 50" } })
      end
      return die:pick({ { "attack", more = small() }, { "attack", more = 0.01 }, { "attack", add = "strength / 7" },
        { "attack", more = "level / 300" }, { "attack", inc = "world.tide / 50" },
        { "attack", more = small(), when = "rage > 10" }, { "attack", add = 1, when = "has('stacking')" } })
    end
    local function add() handles[#handles + 1] = hero:modify(modifier()) end
    local function remove() return handles[1] and table.remove(handles, die:roll(#handles)):remove() end
    local actions = { remove, rpg.tick, function() hero.level = die:roll(6) end,
      function() rpg.world.tide = die:roll(4) end, function() hero.rage = die:roll(14) end,
      function() hero:apply("stacking") end, function() hero:remove_buff("stacking") end,
      function() handles[#handles + 1] = hero:apply("sized", { params = { by = small() } }) end,
      function() handles[#handles + 1] = hero:apply("fitful") end }
    for step = 1, 600 do
      (die:one_in(2) and die:pick(actions) or step % 300 < 150 and add or remove)()
      local query = die:one_in(4) and { tags = { "fire" } } or nil
      lu.assertEquals(hero:get("attack", query), hero:explain("attack", query).value)
    end
  end
end

function TestLookups.test_many_modifiers_of_every_kind()
  for seed = 1, 4 do
    define_stats()
    rpg.stat("might", { base = "strength", tags = "offence" })
    rpg.flag("bold", { base = "level > 3" })
    rpg.item("charm", { modifiers = { { "might", add = "level", more = 0.01 } } })
    rpg.item("blade", { modifiers = { { "might", add = 3 }, { "might", inc = "level / 9", scope = "item" } } })
    local die, hero, foe, handles = dice.new(seed), rpg.spawn("hero"), rpg.spawn("foe"), {}
    local function small() return (die:roll(2001) - 1001) / 30011 end
    -- Each seed has a few kinds, so that their groups grow large.
    local function kind()
      local target = die:pick({ { "might" }, { "might" }, { tag = "offence" }, { "strength" } })
      local operation = die:pick({ "add", "inc", "more", "more", "more", "final", "at_least", "at_most", "base" })
      local input = die:pick({ false, false, "level", "strength / 9", "might / 99", "target.level" })
      local when = die:pick({ false, false, "rage > ", "might > ", "stacks_of('stacking') < " })
      local asks, part = die:pick({ "only", "any_of", "none_of", false, false }), die:pick({ "flat", "inc", false })
      return function()
        local modifier = { target[1], tag = target.tag, when = when and when .. die:roll(12) or nil,
          part = operation == "more" and part or nil, priority = operation == "base" and die:roll(2) or nil }
        modifier[operation] = ("%f * %s + %d"):format(small(), input or 1, operation == "at_most" and 900 or 0)
        if asks then modifier[asks] = die:pick({ "fire", "fire.blue" }) end
        return modifier
      end
    end
    local kinds = { function() return { "bold", set = die:one_in(2), priority = die:roll(30) } end,
      function() return { "might", more = small(), only = "fire" } end }
    for i = 3, 9 do kinds[i] = kind() end
    local function add()
      for _ = 1, 9 do handles[#handles + 1] = hero:modify(die:pick(kinds)()) end
    end
    local function remove()
      for _ = 1, math.min(9, #handles) do table.remove(handles, die:roll(#handles)):remove() end
    end
    local actions = { function() hero.level = die:roll(6) end, function() foe.level = die:roll(6) end,
      function() hero.rage = die:roll(14) end, function() hero:apply("stacking") end,
      function() hero:equip(rpg.make(die:pick({ "charm", "blade" })), "slot " .. die:roll(20)) end }
    for step = 1, 400 do
      (die:one_in(5) and die:pick(actions) or step <= 250 and add or remove)()
      local query = die:pick({ false, { tags = "fire" }, { tags = "fire.blue", target = foe }, { base = 7 } }) or nil
      lu.assertEquals(hero:get("might", query), hero:explain("might", query).value)
      lu.assertEquals(hero.bold, hero:explain("bold").value)
    end
  end
end

function TestLookups.test_changed_lists_whoever_has_changed()
  define_stats()
  local a, b = rpg.spawn("a"), rpg.spawn("b")
  local changed, mark = rpg.changed({ "strength" })
  lu.assertNil(changed)
  local function expect(...)
    changed, mark = rpg.changed({ "strength" }, mark)
    assert_same(changed, { ... })
  end
  expect()
  b.level, a.level = 5, 6
  expect(a, b)
  b:add_tag("x")
  rpg.tick()
  expect(b, rpg.spawn("c"))
  a.hp = 0
  expect(a)
  rpg.load(rpg.save())
  lu.assertNil((rpg.changed({ "strength" }, mark)))
  fixture.raises(function() rpg.changed({ "strenght" }) end, "did you mean 'strength'")
end

-- The model walks the fight at each turn.
function TestLookups.test_whose_turn_it_is()
  for seed = 1, 6 do
    define_stats()
    rpg.stat("initiative", { base = "level + floor(rage / 5) + world.tide % 2 * x" })
    local turns, die, acted = require "rpg.turns", dice.new(seed), { red = {}, blue = {} }
    local function side() return die:pick({ "red", "blue" }) end
    local function spawn() rpg.spawn("e", { level = die:roll(5), x = die:roll(3), tags = { side() } }) end
    local function first(fight)
      local best
      for _, e in ipairs(rpg.entities(fight)) do
        best = e.alive and not acted[fight][e.id] and (not best or e.initiative > best.initiative) and e or best
      end
      return best
    end
    for _ = 1, 25 do spawn() end
    for _ = 1, 400 do
      local e, fight = die:pick(rpg.entities()), side()
      die:pick({ spawn, rpg.tick, function() e:despawn() end, function() e.hp = 0 end, function() e:revive() end,
        function() e.level = die:roll(9) end, function() e.rage = 0 end, function() e:add_tag(side()) end,
        function() e:remove_tag(side()) end, function() rpg.world.tide = die:roll(2) end,
        function() return die:one_in(8) and rpg.load(rpg.save()) end })()
      local expected = first(fight)
      if not expected and filter(rpg.entities(fight), function(it) return it.alive end)[1] then
        acted[fight] = {}
        expected = first(fight)
      end
      lu.assertIs(turns.next(fight), expected)
      if expected then acted[fight][expected.id] = true end
    end
  end
end
