-- Replacing the trait of rpg.combat.
local lu = require "luaunit"
local rpg = require "rpg"
local support = require "support"

TestCombatTrait = {}

local function steps_of(explanation)
  local names = {}
  for index, step in ipairs(explanation.steps) do
    names[index] = step.name
  end
  return names
end

function TestCombatTrait.test_conversion_takes_the_place_of_the_default_step()
  local combat = support.start("combat")
  local function spawn_mage()
    local mage = rpg.spawn("mage", { crit_chance = 1, converted_to_fire = 1, physical_min = 100, physical_max = 100 })
    mage:modify({ "crit_multiplier", add = 1, only = "fire" })
    return mage
  end
  local mage, troll = spawn_mage(), rpg.spawn("troll")
  local steps = steps_of(combat.explain(mage, troll))
  lu.assertEquals(combat.hit(mage, troll), 250)
  combat.conversion({ order = { "physical", "fire" } })
  lu.assertEquals(steps_of(combat.explain(mage, troll)), steps)
  lu.assertEquals({ combat.hit(mage, troll), combat.hit(spawn_mage(), troll) }, { 250, 250 })
end

function TestCombatTrait.test_the_default_conversion_returns_with_a_reload()
  local combat = support.start("combat")
  _G.reloaded_content = function() combat.conversion({ order = { "physical", "cold", "fire" } }) end
  require "reloaded"
  local mage, troll = rpg.spawn("mage"), rpg.spawn("troll", { fire_res = 0.5 })
  mage:modify({ { "converted_to_cold", add = 1, only = "physical" }, { "converted_to_fire", add = 1, only = "cold" } })
  lu.assertEquals(combat.hit(mage, troll, { damage = { physical = 100 } }), 50)
  _G.reloaded_content = function() end
  rpg.reload("reloaded")
  lu.assertEquals(combat.hit(mage, troll, { damage = { physical = 100 } }), 100)
end

function TestCombatTrait.test_conversion_adds_only_its_step_to_a_games_own_trait()
  support.start()
  rpg.trait("combat", { each = true })
  local combat = require "rpg.combat"
  combat.conversion()
  local mage = rpg.spawn("mage", { crit_chance = 1, extra_fire = 0.5 })
  lu.assertEquals(combat.hit(mage, rpg.spawn("troll"), { damage = { physical = 100 } }), 150)
end

function TestCombatTrait.test_ranges_are_rolled_once_whatever_a_games_own_trait_has()
  for _, own in ipairs({ {}, { each = true }, { each = true, steps = { { roll = { "TYPE_min", "TYPE_max" } } } } }) do
    support.start("statuses")
    rpg.trait("combat", own)
    local combat = require "rpg.combat"
    local knight, troll = rpg.spawn("knight", { physical_min = 7, physical_max = 7 }), rpg.spawn("troll")
    knight:modify({ { "fire_min", add = 2 }, { "fire_max", add = 2 } })
    lu.assertEquals({ combat.hit(knight, troll), combat.hit(knight, troll, { damage = { fire = 20 } }) }, { 9, 22 })
  end
end
