-- Random content and play: a what-if foretells the real change, and a play with what-ifs is the play without.
local lu = require "luaunit"
local rpg = require "rpg"

local SEEDS, STEPS = 30, 120
local STATS, SLOTS = { "s1", "s2", "s3", "s4", "s5", "s6", "max_hp", "max_mana", "f" }, { "hand", "body", "ring" }

---A generator of its own, so that the world's stays out of it.
local function dice(seed)
  return function(count)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 33) % count + 1
  end
end

local function pick(roll, list)
  return list[roll(#list)]
end

local function condition(roll)
  return pick(roll, { "hp >= max_hp", "hp < 0.5 * max_hp", "mana > 20", "has('b" .. roll(6) .. "')", "has('odd')",
    "stacks_of('b" .. roll(6) .. "') > 1", "s1 > 14" })
end

---Conditions read only `s1` of the stats, and formulas only earlier ones, so that the real change always settles.
local function modifier(roll, may_touch_s1)
  local at = may_touch_s1 and roll(8) or roll(5) + 1
  local made = roll(6) == 1 and { tag = "late" } or { STATS[at] }
  local op = pick(roll, { "add", "add", "add", "inc", "more", "final" })
  made[op] = (op == "inc" or op == "more") and roll(4) / 4 or roll(9)
  if op == "add" and at > 1 and roll(3) == 1 then
    made[op] = "s1 / 2"
  end
  made.when = at > 1 and at < 7 and roll(5) == 1 and condition(roll) or nil
  made.only = roll(8) == 1 and "fire" or nil
  return made
end

local function effect(roll, options)
  options.when = roll(3) == 1 and condition(roll) or nil
  options.modifiers = {}
  for i = 1, roll(3) do
    options.modifiers[i] = modifier(roll, not options.when and not options.group)
  end
  return options
end

local function define(roll, log)
  rpg.reset()
  local loot = require "rpg.loot"
  rpg.stat("s1", { base = 10 })
  rpg.stat("s2", { base = "s1 * 2" })
  rpg.stat("s3", { base = 3, max = "s2" })
  rpg.stat("s4", { base = 4, tags = "late" })
  rpg.stat("s5", { base = "s3 + s4", tags = "late" })
  rpg.stat("max_hp", { base = "50 + s1" })
  rpg.stat("max_mana", { base = 30 })
  rpg.resource("hp", { max = "max_hp", life = true, regen = 3,
    on_max_change = pick(roll, { "clamp", "ratio", "shift" }) })
  rpg.resource("mana", { max = "max_mana", regen = "s4" })
  rpg.stat("s6", { base = "pick(has('t1'), 7, 1) + hp / 10" })
  rpg.flag("f", { base = "s5 > 12" })
  for i = 1, 6 do
    local instances = pick(roll, { "one", "one", "per_source", "many" })
    local buff = effect(roll, { duration = roll(3), max_stacks = 3, instances = instances, params = { p = 1 },
      group = roll(3) == 1 and "g" or nil, tags = i % 2 == 1 and "odd" or nil, immune = i == 6 and "odd" or nil,
      on_start = log, on_finish = log, on_activate = log, on_deactivate = log })
    buff.strength = buff.group and "p * stacks"
    table.insert(buff.modifiers, { "s3", add = "p * stacks" })
    rpg.buff("b" .. i, buff)
    local trait = effect(roll, { params = { p = 1 }, tags = i == 2 and "odd" or nil, on_finish = log })
    table.insert(trait.modifiers, { "s4", add = "p" })
    rpg.trait("t" .. i, trait)
    rpg.item("i" .. i, effect(roll, { slot = SLOTS[i % 3 + 1], on_start = log, watch = { s2 = log } }))
    rpg.affix("a" .. i, effect(roll, {}))
  end
  rpg.affix("local", { modifiers = { { "s2", inc = 0.5, scope = "item" } } })
  loot.set("set", { pieces = { "i1", "i2", "i3" }, bonuses = { [2] = effect(roll, {}), [3] = effect(roll, {}) } })
  for _, stat in ipairs({ "s3", "s4", "s5", "hp" }) do
    rpg.rule(stat, { each = true, when = stat .. " > " .. (stat == "hp" and 45 or roll(9) + 4), run = function(e)
      log(e, stat)
    end })
  end
end

local function change(roll, source)
  local n = roll(6)
  return pick(roll, {
    { equip = { base = "i" .. n, affixes = { "a" .. roll(6), roll(3) == 1 and "local" or nil } } },
    { equip = "i" .. n }, { unequip = pick(roll, SLOTS) }, { revoke = "t" .. n },
    { grant = "t" .. n, params = roll(2) == 1 and { p = roll(5) } or nil },
    { apply = "b" .. n, stacks = roll(2), params = { p = roll(5) }, source = roll(2) == 1 and source or nil },
    { modify = modifier(roll, true) },
  })
end

local function changes(roll, source)
  local list = {}
  for i = 1, roll(3) do
    list[i] = change(roll, source)
  end
  return list
end

local function make(e, list)
  for _, it in ipairs(list) do
    if it.grant then
      e:grant(it.grant, { params = it.params })
    elseif it.apply then
      e:apply(it.apply, { stacks = it.stacks, params = it.params, source = it.source })
    else
      local method, argument = next(it)
      e[method](e, argument)
    end
  end
end

local function read_all(e)
  local seen = { hp = e.hp, mana = e.mana, fire = e:get("s5", { tags = "fire" }), odd = #e:buffs("odd") }
  for _, stat in ipairs(STATS) do
    seen[stat] = e[stat]
  end
  for _, list in ipairs({ e:buffs(), e:traits() }) do
    for _, it in ipairs(list) do
      seen[#seen + 1] = ("%s %d %s"):format(it.name, it.stacks, it.active)
    end
  end
  return seen
end

---Gives all that could be heard or saved. `look` is called wherever a what-if may be.
local function play(seed, look, on_change)
  local roll, lines, hero = dice(seed), {}, nil
  local function log(self, detail)
    lines[#lines + 1] = ("%d %s %s"):format(rpg.now(), self.name, detail)
    if hero then
      look(hero)
    end
  end
  define(roll, log)
  rpg.buff("filler", { instances = "many", tags = "filling" })
  local other = rpg.spawn("other")
  hero = rpg.spawn("hero")
  for _ = 1, seed % 3 == 0 and 40 or 0 do -- Enough for the index by tag, and for summed modifiers.
    hero:apply("filler")
  end
  hero:watch("s5", function(new) log(hero, new) end)
  for _ = 1, STEPS do
    local action = roll(4)
    if action == 1 then
      rpg.tick(roll(30))
    elseif action == 2 then
      hero.hp = math.max(1, hero.hp - roll(25))
    else
      on_change(hero, changes(roll, other))
    end
    look(hero)
  end
  hero = nil
  return lines, rpg.errors(), read_all(rpg.find("hero")), rpg.random()
end

TestRandomWhatIfs = {}

function TestRandomWhatIfs.test_it_foretells_the_real_change()
  for seed = 1, SEEDS do
    play(seed, function() end, function(e, list)
      local checksum = rpg.checksum()
      local differences, foretold, before = e:what_if(list), e:what_if(list, read_all), read_all(e)
      lu.assertEquals(rpg.checksum(), checksum)
      make(e, list)
      local real, expected = read_all(e), {}
      for _, stat in ipairs(STATS) do
        expected[stat] = before[stat] ~= real[stat] and { before = before[stat], after = real[stat] } or nil
      end
      lu.assertEquals({ seed, foretold, differences }, { seed, real, expected })
    end)
  end
end

function TestRandomWhatIfs.test_it_leaves_no_trace()
  for seed = 1, SEEDS do
    local roll = dice(-seed)
    local without = { play(seed, function() end, make) }
    local with = { play(seed, function(e)
      e:what_if(changes(roll, e), pick(roll, { function() end, read_all, function(it)
        it:what_if(changes(roll, e))
      end }))
      if roll(2) == 1 then
        e:what_if(changes(roll, e))
      end
    end, make) }
    lu.assertEquals({ seed, with }, { seed, without })
  end
end
