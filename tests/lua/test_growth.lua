-- Work that must grow in step with its size. Each case runs in a rule, whose budget is a fraction of SIZE squared.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

local SIZE = 6000

local function times(count, action)
  for i = 1, count do action(i) end
end

local function within_budget(action)
  local is_done = false
  rpg.rule("work " .. rpg.now(), { run = function()
    action()
    is_done = true
  end })
  rpg.tick()
  lu.assertEquals(rpg.errors(), {})
  lu.assertTrue(is_done)
end

TestGrowth = {}

function TestGrowth.setUp()
  fixture.world()
end

function TestGrowth.test_near_on_a_map_in_any_plane()
  for _, axes in ipairs({ { "x", "z" }, { "z", "y" }, { "y", "x" } }) do
    fixture.world()
    times(SIZE, function(i) rpg.spawn("e", { [axes[1]] = i % 2 * 3, [axes[2]] = (i - 1) // 2 * 3 }) end)
    within_budget(function()
      local found = 0
      for _, e in ipairs(rpg.entities()) do found = found + #rpg.near(e, 5) end
      lu.assertEquals(found, 5 * SIZE - 8)
    end)
  end
end

function TestGrowth.test_auras_on_a_map_of_x_and_z()
  rpg.buff("glow", {})
  rpg.buff("torch", { aura = { buff = "glow", radius = 2 } })
  times(3 * SIZE, function(i) rpg.spawn("e", { z = i * 3 }):apply("torch") end)
  rpg.tick()
  lu.assertEquals(rpg.errors(), {})
  lu.assertTrue(rpg.entity(3 * SIZE):has("glow"))
end

function TestGrowth.test_find_by_name()
  times(SIZE, function(i) rpg.spawn("e" .. i) end)
  within_budget(function()
    times(SIZE, function(i) assert(rpg.find("e" .. i).id == i) end)
  end)
end

function TestGrowth.test_entities_with_a_rare_tag()
  times(SIZE, function(i) rpg.spawn("e", { tags = { "owner." .. i } }) end)
  within_budget(function()
    times(SIZE, function(i) assert(rpg.entities("owner." .. i)[1].id == i) end)
  end)
end

local function define_for_each_kind(log)
  times(SIZE, function(i)
    rpg.rule("low " .. i, { each = "kind" .. i, when = "hp < 5", run = log })
    rpg.rule("hit " .. i, { each = "kind" .. i, on = "took_damage", run = log })
    rpg.trait("plain " .. i, { each = "kind" .. i })
    rpg.trait("grouped " .. i, { each = "kind" .. i, group = "nature" })
  end)
end

local function spawn_each_kind()
  times(SIZE, function(i) rpg.spawn("e", { tags = { "kind" .. i } }) end)
end

function TestGrowth.test_rules_and_traits_for_each_kind_of_entity()
  for _, spawns_first in ipairs({ false, true }) do
    fixture.world()
    local runs = 0
    if spawns_first then spawn_each_kind() end
    within_budget(function()
      define_for_each_kind(function() runs = runs + 1 end)
      if not spawns_first then spawn_each_kind() end
      times(SIZE, function(i) rpg.entity(i):take_damage(99) end)
    end)
    rpg.tick()
    lu.assertEquals(runs, 2 * SIZE)
    local last = rpg.entity(SIZE)
    lu.assertTrue(last:has("plain " .. SIZE) and last:has("grouped " .. SIZE) and not last:has("plain 1"))
  end
end

function TestGrowth.test_a_round_of_turns_in_which_much_changes()
  local turns = require "rpg.turns"
  local count = SIZE // 3
  times(count, function(i) rpg.spawn("e", { initiative = i }) end)
  within_budget(function()
    times(count, function(i)
      local e = turns.next()
      assert(e.id == count + 1 - i)
      e:set_base("initiative", -i)
      e.hp = i % 2 * 10
    end)
  end)
end

function TestGrowth.test_dispel_behind_many_other_buffs()
  local hero = rpg.spawn("hero")
  times(SIZE, function(i)
    rpg.buff("curse " .. i, { tags = { "curse" } })
    hero:apply("curse " .. i)
  end)
  rpg.buff("boon", { instances = "many" })
  times(SIZE, function() hero:apply("boon") end)
  within_budget(function()
    times(SIZE, function(i)
      assert(hero:has("curse") and hero:dispel("curse", 1) == 1 and not hero:has("curse " .. SIZE + 1 - i))
    end)
    times(SIZE, function() assert(not hero:has("curse") and #hero:buffs("curse") == 0) end)
  end)
end

local function come_and_go(modifier, query)
  fixture.world()
  rpg.var("level", 2)
  rpg.stat("strength", { base = 3 })
  rpg.stat("might", { base = 10, tags = "offence" })
  local hero, handles, most = rpg.spawn("hero"), {}, nil
  local stat = modifier.tag and "might" or "attack"
  within_budget(function()
    times(SIZE, function(i)
      handles[i] = hero:modify(modifier)
      most = hero:get(stat, query)
    end)
    times(SIZE, function(i)
      handles[i]:remove()
      assert(hero:get(stat, query) < most)
    end)
  end)
  lu.assertEquals(hero:get(stat, query), 10)
  return most
end

function TestGrowth.test_many_modifiers_on_one_stat()
  lu.assertAlmostEquals(come_and_go({ "attack", more = 0.0001 }), 10 * 1.0001 ^ SIZE, 0.01)
  lu.assertAlmostEquals(come_and_go({ "attack", more = "level / 20000" }), 10 * 1.0001 ^ SIZE, 0.01)
  lu.assertEquals(come_and_go({ "attack", add = "level * strength" }), 10 + 6 * SIZE)
  lu.assertEquals(come_and_go({ "attack", add = 1, when = "level > 1" }), 10 + SIZE)
end

function TestGrowth.test_many_modifiers_with_a_filter_or_by_tag()
  local fire, grown = { tags = "fire" }, 10 * 1.0001 ^ SIZE
  lu.assertAlmostEquals(come_and_go({ "attack", more = 0.0001, only = "fire" }, fire), grown, 0.01)
  lu.assertAlmostEquals(come_and_go({ "attack", more = 0.0001, part = "flat" }), grown, 0.01)
  lu.assertAlmostEquals(come_and_go({ tag = "offence", more = "level / 20000" }), grown, 0.01)
  lu.assertEquals(come_and_go({ "attack", add = "strength", any_of = "fire", none_of = "ice" }, fire), 10 + 3 * SIZE)
  lu.assertEquals(come_and_go({ tag = "offence", final = "strength", only = "fire" }, fire), 10 + 3 * SIZE)
end

function TestGrowth.test_many_modifiers_in_a_cycle()
  lu.assertEquals(come_and_go({ "attack", add = "attack / 10" }), 10 + SIZE)
  lu.assertEquals(come_and_go({ "attack", add = "strength", when = "attack < 11" }), 10 + 3 * SIZE)
  lu.assertEquals(come_and_go({ tag = "offence", add = "might / 10" }), 10 + SIZE)
end

function TestGrowth.test_many_modifiers_that_each_ask_for_a_tag_of_their_own()
  for option, others in pairs({ only = false, any_of = "rune." }) do
    fixture.world()
    local hero = rpg.spawn("hero")
    within_budget(function()
      times(SIZE, function(i)
        hero:modify({ "attack", add = i .. " * attack", [option] = { "skill." .. i, others and others .. i or nil } })
        assert(hero:get("attack", { tags = "skill." .. i }) == 10 + 10 * i)
      end)
    end)
  end
end

function TestGrowth.test_many_buffs_whose_stacks_and_params_change()
  for _, operation in ipairs({ "add", "final" }) do
    fixture.world()
    rpg.buff("sunder", { instances = "per_source", max_stacks = 9, params = { by = 1 },
      modifiers = { { "attack", [operation] = "by * stacks" } } })
    local boss, raiders = rpg.spawn("boss"), {}
    times(SIZE, function(i) raiders[i] = rpg.spawn("raider") end)
    within_budget(function()
      times(2 * SIZE, function(i)
        boss:apply("sunder", { source = raiders[i % SIZE + 1] })
        assert(boss.attack == 10 + i)
      end)
      for i, buff in ipairs(boss:buffs("sunder")) do
        buff:set_params({ by = 2 })
        assert(boss.attack == 10 + 2 * SIZE + 2 * i)
      end
    end)
  end
end

function TestGrowth.test_many_modifiers_of_which_one_wins()
  for _, operation in ipairs({ "set", "base", "at_least" }) do
    fixture.world()
    local hero, handles = rpg.spawn("hero"), {}
    within_budget(function()
      times(SIZE, function(i)
        handles[i] = hero:modify({ "attack", [operation] = 10 + i })
        assert(hero.attack == 10 + i)
      end)
      times(SIZE, function(i)
        table.remove(handles):remove()
        assert(hero.attack == 10 + SIZE - i)
      end)
    end)
  end
end

function TestGrowth.test_many_items_that_modify_one_stat()
  rpg.item("charm", { modifiers = { { "attack", more = 0.0001 } } })
  local hero = rpg.spawn("hero")
  times(1500, function(i) hero:equip(rpg.make("charm"), "slot " .. i) end)
  within_budget(function()
    times(2 * SIZE, function(i)
      hero:set_base("attack", i)
      assert(hero.attack > i)
    end)
  end)
  lu.assertAlmostEquals(hero.attack, 2 * SIZE * 1.0001 ^ 1500, 0.01)
end

--- Adds the modifiers that `make(i)` gives one by one, calls `between(hero, i)` for each, and removes them.
--- Each must add 1 to "attack" in a read with `query`.
local function each_adds_one(make, query, between)
  local hero, handles = rpg.spawn("hero"), {}
  for _, action in ipairs({
    function(i)
      handles[i] = hero:modify(make(i))
      assert(hero:get("attack", query) == 10 + i)
    end,
    function(i) between(hero, i) end,
    function(i)
      handles[i]:remove()
      assert(hero:get("attack", query) == 10 + SIZE - i)
    end,
  }) do
    within_budget(function() times(SIZE, action) end)
  end
end

function TestGrowth.test_many_modifiers_that_each_read_a_variable_of_their_own()
  for _, tag in ipairs({ false, "fire" }) do
    fixture.world()
    times(SIZE, function(i) rpg.var("rank" .. i, 1) end)
    local query = tag and { tags = tag } or nil
    each_adds_one(function(i) return { "attack", add = "rank" .. i, only = tag or nil } end, query, function(hero, i)
      hero["rank" .. i] = 3
      assert(hero:get("attack", query) == 12 + SIZE)
      hero["rank" .. i] = 1
    end)
  end
end

function TestGrowth.test_many_modifiers_that_each_test_a_stat_of_their_own()
  times(SIZE, function(i) rpg.stat("skill" .. i, { base = 1 }) end)
  each_adds_one(function(i) return { "attack", add = 1, when = "skill" .. i .. " > 0" } end, nil, function(hero, i)
    hero:set_base("skill" .. i, 0)
    assert(hero.attack == 9 + SIZE)
    hero:set_base("skill" .. i, 1)
  end)
end

function TestGrowth.test_many_modifiers_that_each_rule_out_a_tag_of_their_own()
  each_adds_one(function(i) return { "attack", add = 1, none_of = "skill." .. i } end, nil, function(hero, i)
    assert(hero:get("attack", { tags = "skill." .. i }) == 9 + SIZE)
  end)
end

function TestGrowth.test_many_slots_of_items_with_local_modifiers()
  rpg.item("blade", { modifiers = { { "attack", add = 2 }, { "attack", inc = 0.5, scope = "item" } } })
  local hero = rpg.spawn("hero")
  within_budget(function()
    times(SIZE, function(i)
      hero:equip(rpg.make("blade"), "hand " .. i)
      assert(hero.attack == 10 + 3 * i)
    end)
  end)
  lu.assertEquals(hero:what_if({ unequip = "hand " .. SIZE }, function() return hero.attack end), 7 + 3 * SIZE)
  rpg.load(rpg.save())
  hero = rpg.find("hero")
  within_budget(function()
    for i = SIZE, 1, -1 do
      assert(hero:unequip("hand " .. i) and not hero:unequip("hand " .. i) and hero.attack == 7 + 3 * i)
    end
  end)
end

function TestGrowth.test_many_more_modifiers_of_different_sizes()
  local hero, handles, sizes, product = rpg.spawn("hero"), {}, {}, 10
  within_budget(function()
    times(SIZE, function(i)
      sizes[i] = rpg.random(-900, 1000) / 1e6
      handles[i] = hero:modify({ "attack", more = sizes[i] })
      product = product * (1 + sizes[i])
      assert(math.abs(hero.attack - product) < (i < 256 and 1e-3 or 1e-6))
    end)
    lu.assertEquals(hero:explain("attack").value, hero.attack)
    local nothing = hero:modify({ "attack", more = -1 })
    lu.assertEquals(hero.attack, 0)
    nothing:remove()
    times(SIZE, function(i)
      handles[i]:remove()
      product = product / (1 + sizes[i])
      assert(math.abs(hero.attack - product) < (SIZE - i < 256 and 1e-3 or 1e-6))
    end)
  end)
  lu.assertEquals(hero.attack, 10)
end

function TestGrowth.test_a_product_of_many_saturates_and_keeps_its_sign()
  rpg.stat("debt", { base = -3 })
  local hero = rpg.spawn("hero")
  times(300, function(i) hero:modify({ "debt", more = i % 2 == 0 and 1 or -0.5 }) end)
  lu.assertEquals(hero.debt, -3)
  times(100, function() hero:modify({ "debt", more = 1 }) end)
  lu.assertEquals(hero.debt, -9e12)
  times(200, function() hero:modify({ "debt", more = -0.5 }) end)
  lu.assertEquals(hero.debt, 0)
end

function TestGrowth.test_many_buffs_that_each_multiply_a_maximum()
  rpg.buff("vigour", { instances = "many", params = { by = 0.0001 }, modifiers = { { "max_hp", more = "by" } } })
  local hero = rpg.spawn("hero")
  within_budget(function()
    times(SIZE, function() hero:apply("vigour") end)
    lu.assertAlmostEquals(hero.max_hp, 100 * 1.0001 ^ SIZE, 0.01)
  end)
end
