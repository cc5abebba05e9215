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

TestRunningTotals = {}

function TestRunningTotals.test_they_follow_filters_stacks_and_params()
  for seed = 1, 2 do play(dice.new(seed)) end
end
