-- A stat with so many modifiers that it keeps running totals, against a sum over all of them.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "dice"

local TAGS = { "fire", "fire.burn", "ice", "spell" }
local FILTERS = {
  {}, { only = { "fire" } }, { any_of = { "fire", "ice" } }, { any_of = { "fire.burn", "fire", "fire" } },
  { only = { "spell" }, any_of = { "ice", "fire" } }, { any_of = { "spell", "ice" }, none_of = { "fire.burn" } },
}

local function count_in(set, tags)
  local count = 0
  for _, tag in ipairs(tags or {}) do count = count + (set[tag] and 1 or 0) end
  return count
end

local function passes(filter, tags)
  local set = {}
  for _, tag in ipairs(tags) do set[tag], set[tag:match("%a+")] = true, true end
  return count_in(set, filter.only) == #(filter.only or {}) and count_in(set, filter.none_of) == 0
    and (not filter.any_of or count_in(set, filter.any_of) > 0)
end

local function play(die)
  rpg.reset()
  rpg.stat("attack", { base = 10 })
  rpg.var("level", 1)
  for i, filter in ipairs(FILTERS) do
    local modifier = { "attack", add = "by * stacks + level" }
    for option, tags in pairs(filter) do modifier[option] = tags end
    rpg.buff("boon" .. i, { instances = "many", max_stacks = 99, params = { by = 1 }, modifiers = { modifier } })
  end
  local hero, held = rpg.spawn("hero"), {}
  for step = 1, 600 do
    local at = #held > 0 and die:roll(#held)
    if not at or die:one_in(step <= 400 and 3 or 30) then
      local kind = die:roll(#FILTERS)
      table.insert(held, { buff = hero:apply("boon" .. kind), filter = FILTERS[kind] })
    elseif die:one_in(step <= 400 and 8 or 2) then
      table.remove(held, at).buff:remove()
    elseif die:one_in(8) then
      hero.level = die:roll(3)
    elseif die:one_in(2) then
      held[at].buff:set_params({ by = die:roll(50) })
    else
      held[at].buff:add_stacks(1)
    end
    local tags, expected = { die:pick(TAGS), die:pick(TAGS) }, 10
    tags = die:one_in(5) and {} or tags
    for _, each in ipairs(held) do
      if passes(each.filter, tags) then expected = expected + each.buff.params.by * each.buff.stacks + hero.level end
    end
    lu.assertEquals(hero:get("attack", { tags = tags }), expected)
  end
end

local INPUTS = 12

--- Any kind of modifier. Few read the same inputs or rule out the same tags.
local function any_modifier(die, is_on_item)
  local function input()
    local name = die:pick({ "v", "v", "s", "s", "world.v" }) .. die:roll(INPUTS)
    return die:one_in(5) and die:pick({ "attack", "rage", "fiery", "stacks_of('mark')", "target.v1" }) or name
  end
  local operation = die:pick({ "add", "add", "add", "inc", "more", "more", "final" })
  local is_local = is_on_item and (operation == "inc" or operation == "more") and die:one_in(2)
  operation = not is_local and die:one_in(12) and die:pick({ "base", "at_least", "at_most", "set" }) or operation
  local formula = ({ inc = "%s / 1000", more = "%s / 9000", at_most = "1000000 + %s" })[operation] or "%s"
  local modifier = { [operation] = formula:format(input()), scope = is_local and "item" or nil }
  if die:one_in(is_on_item and 12 or 4) then
    modifier.tag = "offence"
  elseif not is_on_item and die:one_in(3) then
    modifier = { "dazed", set = input() .. " > 4", priority = die:roll(3) }
  else
    modifier[1] = "attack"
  end
  modifier.part = modifier.set and modifier[1] ~= "dazed" and "inc" or nil -- so that it does not hide the rest
  modifier.when = die:one_in(3) and input() .. " > " .. die:roll(6) or nil
  modifier.only = die:one_in(is_on_item and 12 or 4) and "spell" or nil
  modifier.none_of = die:one_in(is_on_item and 12 or 3) and { die:pick(TAGS), "skill" .. die:roll(9) } or nil
  return modifier
end

local function define_unlike(die)
  rpg.reset({ tick_rate = 1 })
  rpg.stat("attack", { base = 10, tags = "offence" })
  rpg.stat("might", { base = 20, tags = "offence" })
  rpg.stat("fiery", { base = 1 })
  rpg.resource("rage", { max = 9, regen = 1 })
  rpg.buff("mark", { max_stacks = 9, duration = 3 })
  for i = 1, INPUTS do
    rpg.var("v" .. i, i % 7)
    rpg.stat("s" .. i, { base = i % 3 == 0 and "v" .. i or i % 7 })
  end
  rpg.flag("dazed", { base = "v2 > 3" })
  for i = 1, 20 do
    rpg.item("item" .. i, { modifiers = { any_modifier(die, true), any_modifier(die, true), any_modifier(die, true) } })
    rpg.affix("affix" .. i, { kind = "prefix", when = "attack > 0", modifiers = { any_modifier(die, true) } })
    rpg.buff("buff" .. i, { when = "v1 > 1", max_stacks = 9, modifiers = { any_modifier(die),
      { "attack", add = "stacks * v" .. die:roll(INPUTS) } } })
  end
end

--- An explanation walks all the modifiers, and so says what a read should give.
local function play_unlike(die, mores)
  define_unlike(die)
  local hero, foe, held = rpg.spawn("hero"), rpg.spawn("foe"), {}
  local function hold(modifier) table.insert(held, hero:modify(modifier)) end
  local function input(kind) return kind .. die:roll(INPUTS) end
  local actions = {
    function() hold(any_modifier(die)) end,
    function() table.remove(held, die:roll(#held)):remove() end,
    function() hero[input("v")] = die:roll(7) end,
    function() rpg.world[input("v")] = die:roll(7) end,
    function() hero:set_base(input("s"), die:roll(7)) end,
    function() hold({ input("s"), add = die:pick({ 1, "v3", "attack / 1000", input("s") }) }) end,
    function() hold({ die:one_in(4) and input("s") or "fiery", add = 1, only = "fire" }) end,
    function() hero:equip(rpg.roll("item" .. die:roll(20), { affixes = 2 }), "slot" .. die:roll(50)) end,
    function() hero:unequip("slot" .. die:roll(50)) end,
    function() hero:apply(die:one_in(3) and "mark" or "buff" .. die:roll(20)) end,
    function() hero.rage = die:roll(3) end,
    function() rpg.tick(die:roll(3)) end,
    function() hero:what_if({ unequip = "slot" .. die:roll(50) }) end,
    function() hero:what_if({ apply = "mark" }, function() return hero.attack end) end,
  }
  for i = 1, mores do
    hold({ "attack", more = input("v") .. " / 9000", none_of = { "own" .. i, "skill" .. i % 20 } })
  end
  for i = 1, 150 do
    hold(any_modifier(die))
    if i <= 50 then hero:equip(rpg.roll("item" .. die:roll(20), { affixes = 2 }), "slot" .. i) end
  end
  for _ = 1, 150 do
    die:pick(actions)()
    local stat = die:pick({ "attack", "attack", "might", "dazed" })
    local query = die:one_in(3) and {} or { tags = { die:pick(TAGS), "spell", "skill" .. die:roll(9) } }
    query.target = die:one_in(4) and foe or nil
    query.base = stat ~= "dazed" and die:one_in(4) and 7 or nil
    lu.assertEquals(hero:get(stat, query), hero:explain(stat, query).value)
  end
end

TestRunningTotals = {}

function TestRunningTotals.test_they_follow_modifiers_that_are_all_unlike()
  for seed = 1, 4 do play_unlike(dice.new(seed), seed % 4 == 1 and 255 or 0) end
end

function TestRunningTotals.test_they_follow_filters_stacks_and_params()
  for seed = 1, 2 do play(dice.new(seed)) end
end

function TestRunningTotals.test_a_tie_among_many_on_a_flag_follows_its_base()
  rpg.reset()
  rpg.flag("hidden")
  local hero = rpg.spawn("hero")
  for i = 1, 40 do
    rpg.var("cloak" .. i, i ~= 20)
    hero:modify({ "hidden", set = "cloak" .. i })
  end
  for _, base in ipairs({ false, false, true, false }) do
    hero:set_base("hidden", base)
    lu.assertEquals(hero.hidden, not base)
  end
end
