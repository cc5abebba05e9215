-- Random characters and items: a what-if of one item, which is mostly projected, foretells really equipping it,
-- and says what the undo log says.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "dice"

local SEEDS, STEPS, STATS, PARTS = 40, 40, 10, 12
local SLOTS = { "hand", "body", "ring" }

---Mostly of earlier stats, as in a game. `at` is the number of the stat that it is for.
local function formula(die, at)
  local stat = "s" .. die:roll(die:one_in(16) and STATS or math.max(1, at - 1))
  return die:pick({ stat .. " / 4", stat .. " / 3", "min(" .. stat .. ", 12)", die:one_in(4) and "hp / 50" or "1",
    die:one_in(8) and die:pick({ "flat", "inc" }) .. "('" .. stat .. "')" or "2" })
end

local function modifier(die, is_on_item)
  if die:one_in(60) then
    return { "f", set = die:one_in(2) }
  end
  local at = die:roll(STATS)
  local made = die:one_in(10) and { tag = "late" } or { "s" .. at }
  local op = die:one_in(50) and die:pick({ "set", "base", "at_least", "at_most" })
    or die:pick({ "add", "add", "add", "inc", "more", "more", "final" })
  local is_factor = op == "inc" or op == "more"
  made[op] = is_factor and (die:roll(7) - 3) / 7
    or at > 1 and die:one_in(5) and formula(die, at) or die:pick({ "p", 3 })
  made.scope = is_on_item and is_factor and die:one_in(3) and "item" or nil
  made.part = op == "more" and not made.scope and die:one_in(3) and die:pick({ "flat", "inc" }) or nil
  made.when = at > 1 and die:one_in(8) and formula(die, at) .. " > 3" or nil
  made[die:pick({ "only", "any_of", "none_of" })] = die:one_in(8) and "fire" or nil
  return made
end

local function effect(die, is_on_item, options)
  options.params, options.modifiers = { p = die:roll(5), q = 1 }, {}
  for i = 1, die:roll(2) do
    options.modifiers[i] = modifier(die, is_on_item)
  end
  return options
end

local function define(die)
  rpg.reset()
  local loot = require "rpg.loot"
  for i = 1, STATS do
    local earlier = i > 2 and die:one_in(2) and "s" .. die:roll(i - 1)
    rpg.stat("s" .. i, { base = earlier and earlier .. " + 1" or 10,
      max = earlier and die:one_in(3) and "s1 * 3" or nil,
      tags = i > STATS - 2 and "late" or nil, round = die:one_in(5) and "floor" or nil })
  end
  rpg.resource("hp", { max = "100 + max(0, s2)", life = true, on_max_change = die:pick({ "clamp", "ratio", "shift" }) })
  rpg.flag("f", { base = "s5 > 14" })
  rpg.stat("outcome", { base = "pick(f, 2, 1)" })
  rpg.stat("a stat whose name is too long to be a short string", { base = "s3" })
  rpg.ability("nova", { tags = "fire", cooldown = die:one_in(4) and "max(1, s4)" or 1 })
  rpg.buff("inspired", { params = { by = 0 }, modifiers = { { "outcome", add = "by" } } })
  rpg.trait("leader", { aura = { buff = "inspired", radius = 1, params = { by = "s6" } } })
  rpg.trait("vigour", { when = die:pick({ "hp >= 100 + s2", "s3 > 14", "hp < 112" }),
    modifiers = { { "outcome", add = 5 } } })
  rpg.buff("filler", { instances = "many", modifiers = { { "s3", more = 0.01 } } })
  for i = 1, PARTS do
    rpg.trait("t" .. i, effect(die, false, {}))
    rpg.affix("a" .. i, effect(die, true, {}))
    rpg.item("i" .. i, effect(die, true, { slot = SLOTS[i % 3 + 1] }))
  end
  loot.unique("Fang", effect(die, true, { base = "i2" }))
  loot.set("set", { pieces = { "i1", "Fang" }, bonuses = { [2] = { modifiers = { { "outcome", add = 7 } } } } })
end

local function change(die)
  if die:one_in(6) then
    return { unequip = die:pick(SLOTS) }
  elseif die:one_in(12) then
    return { equip = require("rpg.loot").roll("Fang") }
  end
  local affixes = {}
  for i = 1, die:roll(4) - 1 do
    local name = "a" .. die:roll(PARTS)
    affixes[i] = die:pick({ name, { name = name, params = { q = 2, p = die:roll(9) / 2 } } })
  end
  return { equip = { base = "i" .. die:roll(PARTS), affixes = affixes, rarity = "rare" } }
end

local function read_all(e)
  local seen = {}
  for _, kind in ipairs({ "stat", "flag" }) do
    for _, name in ipairs(rpg.definitions(kind)) do
      seen[name] = e[name]
    end
  end
  return seen
end

local function spawn(die)
  local hero = rpg.spawn("hero")
  for _ = 1, 6 do
    hero:grant("t" .. die:roll(PARTS))
  end
  hero:grant(die:pick({ "leader", "vigour", "vigour", "t1", "t2" }))
  for _ = 1, die:pick({ 0, 0, 0, 40, 300 }) do -- Enough for running totals, and for their product.
    hero:apply("filler")
  end
  return hero
end

local function read_values(e)
  local seen = read_all(e)
  seen.hp, seen.max = e.hp, e:max("hp")
  return seen
end

---Reads so many values, which a projection can answer, then what it cannot, and then the values again.
local function reader(count)
  return function(e)
    local seen = { hp = e.hp, outcome = e.outcome }
    for i = 1, count do
      seen[i] = e["s" .. i]
    end
    return seen, count % 2 == 0 and e:get("s" .. STATS, { tags = "fire" }), count % 2 == 0 and read_values(e)
  end
end

---Gives the differences that each step has made, or with `foretells` would make, and the last checksum.
local function play(seed, foretells)
  local die, steps = dice.new(seed), {}
  define(die)
  local hero = spawn(die)
  for step = 1, STEPS do
    hero.hp = 95 + die:roll(30)
    rpg.tick()
    local made, unmade = change(die), change(die)
    if foretells then
      hero:what_if(unmade)
    end
    local before = not foretells and read_all(hero)
    steps[step] = foretells and hero:what_if(made) or {}
    local method, argument = next(made)
    hero[method](hero, argument)
    rpg.tick() -- for the aura
    for name, after in pairs(before and read_all(hero) or {}) do
      steps[step][name] = before[name] ~= after and { before = before[name], after = after } or nil
    end
  end
  return steps, rpg.checksum()
end

TestRandomItemWhatIfs = {}

function TestRandomItemWhatIfs.test_it_foretells_the_same_change_in_a_world_without_what_ifs()
  for seed = 1, SEEDS do
    local real, real_checksum = play(seed, false)
    local foretold, checksum = play(seed, true)
    for step = 1, STEPS do
      lu.assertEquals({ seed, step, foretold[step] }, { seed, step, real[step] })
    end
    lu.assertEquals({ seed, checksum, rpg.errors() }, { seed, real_checksum, {} })
  end
end

function TestRandomItemWhatIfs.test_a_projection_and_the_undo_log_agree()
  for seed = 1, SEEDS do
    local die = dice.new(-seed)
    define(die)
    local hero = spawn(die)
    for step = 1, STEPS do
      hero.hp = die:one_in(60) and 0 or hero.alive and 95 + die:roll(30) or 0
      rpg.tick(die:roll(2) - 1)
      local one, read = change(die), reader(die:roll(STATS))
      local logged = { one, { unequip = "no such slot" } } -- A list is never projected.
      local checksum = step % 8 == 0 and rpg.checksum()
      lu.assertEquals({ seed, step, hero:what_if(one), hero:what_if(one, read) },
        { seed, step, hero:what_if(logged), hero:what_if(logged, read) })
      lu.assertEquals(checksum and rpg.checksum(), checksum)
      local method, argument = next(one)
      hero[method](hero, argument)
    end
  end
end
