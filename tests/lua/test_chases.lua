-- Chases.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local rejects = fixture.rejects

TestChases = {}

local hero

function TestChases.setUp()
  hero = fixture.start()
  rpg.var("charge", 0)
end

--- The hero's value after each of the next ticks.
local function trail(name, ticks)
  local values = {}
  for index = 1, ticks do
    rpg.tick()
    values[index] = hero[name]
  end
  return values
end

function TestChases.test_a_chase_by_rate_moves_either_way_and_lands_exactly()
  hero:chase("charge", 10, { rate = 4 })
  equals(trail("charge", 4), { 4, 8, 10, 10 })
  hero:chase("charge", -1, { rate = 4 })
  equals(trail("charge", 4), { 6, 2, -1, -1 })
end

function TestChases.test_follow_keeps_a_constant_target_also_across_a_save()
  hero:chase("charge", 10, { rate = 4, follow = true })
  hero:chase("x", 10, { rate = 4 })
  rpg.tick(5)
  rpg.load(rpg.save())
  hero = rpg.find("hero")
  hero.charge, hero.x = 30, 30
  equals(trail("charge", 6), { 26, 22, 18, 14, 10, 10 })
  hero.charge = 5
  equals({ trail("charge", 3), hero.x }, { { 9, 10, 10 }, 30 })
  hero:stop_chase("charge")
  hero.charge = 5
  equals(trail("charge", 1), { 5 })
  rejects(function() hero:chase("charge", 1, { duration = 1, follow = true }) end, "'follow' needs a rate")
end

function TestChases.test_a_rate_is_per_second_and_does_not_drift()
  hero = fixture.start(60)
  hero:chase("x", 100, { rate = 1 })
  rpg.tick(600)
  equals(hero.x, 10)
end

function TestChases.test_a_chase_by_duration_lands_on_time()
  hero:chase("charge", 10, { duration = 3 })
  equals(trail("charge", 4), { 3.333333, 6.666667, 10, 10 })
end

function TestChases.test_a_chase_by_duration_reads_its_target_once()
  hero:chase("charge", "attack", { duration = 2 })
  hero:set_base("attack", 50)
  equals(trail("charge", 3), { 5, 10, 10 })
end

function TestChases.test_a_chase_by_rate_follows_a_formula_even_after_landing()
  hero:chase("charge", "attack", { rate = 6 })
  equals(trail("charge", 3), { 6, 10, 10 })
  hero:set_base("attack", 0)
  equals(trail("charge", 3), { 4, 0, 0 })
end

function TestChases.test_a_chase_to_a_constant_ends_when_it_lands()
  hero:chase("charge", 1, { rate = 1 })
  rpg.tick()
  hero.charge = 5
  equals(trail("charge", 2), { 5, 5 })
end

function TestChases.test_the_rate_may_be_a_formula()
  hero:chase("charge", 100, { rate = "attack" })
  rpg.tick()
  hero:set_base("attack", 1)
  equals(trail("charge", 2), { 11, 12 })
end

function TestChases.test_a_new_chase_replaces_the_old_and_stop_chase_leaves_the_value()
  hero:chase("charge", 100, { rate = 10 })
  hero:chase("x", 100, { rate = 1 })
  hero:chase("charge", -100, { rate = 1 })
  rpg.tick(2)
  hero:stop_chase("charge")
  rpg.tick(2)
  equals({ hero.charge, hero.x }, { -2, 4 })
end

function TestChases.test_a_chased_coordinate_is_seen_by_queries()
  hero:chase("y", 500, { duration = 2 })
  rpg.tick(2)
  equals(rpg.near({ x = 0, y = 500 }, 1), { hero })
end

function TestChases.test_a_chased_resource_keeps_its_bounds_and_can_kill()
  hero:chase("hp", 500, { rate = 60 })
  equals(trail("hp", 1), { 100 })
  hero:chase("hp", -500, { rate = 60 })
  equals({ trail("hp", 3), hero.alive }, { { 40, 0, 0 }, false })
end

function TestChases.test_a_watcher_may_stop_the_chase_or_despawn_the_entity()
  local other = rpg.spawn("other")
  hero:watch("charge", function() hero:stop_chase("charge"); other:despawn() end)
  hero:chase("charge", 10, { rate = 1 })
  other:chase("charge", 10, { rate = 1 })
  equals(trail("charge", 3), { 1, 1, 1 })
end

function TestChases.test_only_numbers_that_can_be_assigned_are_chased()
  rejects(function() hero:chase("attack", 1, { rate = 1 }) end, "attack")
  rejects(function() hero:chase("up", 1, { rate = 1 }) end, "up")
  rejects(function() hero:chase("x", 1, { rate = 1, duration = 1 }) end, "rate", "duration")
end
