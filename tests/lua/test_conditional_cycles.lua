-- Cycles that close through a modifier's `when`, and how they are explained.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals

TestConditionalCycles = {}

local hero

function TestConditionalCycles.setUp()
  rpg.reset()
  rpg.stat("strength", { base = 100 })
  rpg.stat("armor", { base = 40 })
  rpg.stat("max_hp", { base = 1000 })
  rpg.resource("hp", { max = "max_hp", life = true })
  rpg.var("mounted", true)
  hero = rpg.spawn("hero")
end

local function cycle_notes(name)
  local notes = {}
  for index, line in ipairs(hero:explain(name).modifiers) do
    notes[index] = line.cycle or false
  end
  return notes
end

function TestConditionalCycles.test_a_condition_sees_the_unconditional_modifiers_of_its_cycle()
  hero:modify({ "max_hp", add = "strength * 5" })
  hero.hp = 1200
  hero:modify({ "strength", add = 50, when = "hp >= max_hp" }, "on full life")
  equals({ hero.strength, hero.max_hp }, { 100, 1500 })
  equals(cycle_notes("strength"), { false })
  hero.hp = 1500
  equals({ hero.strength, hero.max_hp }, { 150, 1750 })
  lu.assertStrContains(tostring(hero:explain("strength")), "[in a cycle: its `when` sees max_hp as 1500, not 1750]")
  equals(cycle_notes("max_hp"), { false })
end

function TestConditionalCycles.test_a_when_that_does_not_lead_back_leaves_its_modifier_unconditional()
  hero:modify({ { "max_hp", add = "strength * 5", when = "mounted" }, { "strength", add = 50, when = "hp >= max_hp" } })
  hero.hp = 1200
  equals({ hero.strength, hero.max_hp }, { 100, 1500 })
end

function TestConditionalCycles.test_conditional_modifiers_do_not_switch_each_other()
  hero:modify({ { "strength", add = 50, when = "strength >= 100" }, { "strength", add = 7, when = "strength >= 150" } })
  equals(hero.strength, 150)
  equals(cycle_notes("strength")[2], "its `when` sees strength as 100, not 150")
end

function TestConditionalCycles.test_a_condition_sees_conversions_and_then_feeds_them()
  hero:modify({ { "strength", add = "armor / 2" }, { "armor", add = "strength / 2" } })
  equals({ hero.strength, hero.armor }, { 120, 90 })
  equals(cycle_notes("strength"), { "its value sees armor as 40, not 90" })
  hero:modify({ "strength", add = 20, when = "armor == 90" })
  equals({ hero.strength, hero.armor }, { 140, 100 })
end

function TestConditionalCycles.test_a_conversion_tests_its_when_without_conversions()
  hero:modify({ { "strength", add = "armor / 2", when = "armor == 40" }, { "armor", add = "strength / 2" } })
  equals({ hero.strength, hero.armor }, { 120, 90 })
end

function TestConditionalCycles.test_a_cycle_may_close_through_a_base_and_a_flag()
  fixture.start()
  rpg.stat("reach", { base = "attack * 2" })
  rpg.flag("mighty")
  local e = rpg.spawn("e")
  e:modify({ { "mighty", set = true, when = "reach >= 20" }, { "attack", add = 5, when = "not mighty" } })
  equals({ e.mighty, e.attack, e.reach }, { true, 15, 30 })
end
