-- Stats, flags, resources and variables.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local rejects, refused = fixture.rejects, fixture.refused

TestValues = {}

local hero

function TestValues.setUp()
  hero = fixture.start()
end

function TestValues.test_defaults_when_options_are_left_out()
  rpg.stat("s")
  rpg.flag("f")
  rpg.resource("r")
  equals({ hero.s, hero.f, hero.r }, { 0, false, 0 })
end

function TestValues.test_a_base_that_is_reset_follows_its_formula_again()
  rpg.stat("s", { base = "attack * 2" })
  hero:modify({ "attack", add = "s / 4" })
  local attack, s = hero.attack, hero.s
  local heard
  hero:set_base("s", 4)
  equals({ hero.attack, hero.s }, { 11, 4 })
  local watcher = hero:watch("s", function(new) heard = new end)
  equals(rpg.reset_base(hero, "s"), true)
  equals({ hero.attack, hero.s, heard }, { attack, s, s })
  watcher:remove()
  lu.assertErrorMsgContains("'hp' is a resource", rpg.reset_base, hero, "hp")
  hero:despawn()
  refused("gone", rpg.reset_base(hero, "s"))
end

function TestValues.test_a_stats_base_and_limits_are_formulas()
  rpg.stat("s", { base = "attack * 2", min = "hp / 10", max = "hp" })
  equals({ hero.s, hero:base("s") }, { 20, 20 })
  hero.hp = 15
  equals(hero.s, 15)
  hero:set_base("attack", 0)
  equals(hero.s, 1.5)
end

function TestValues.test_set_base_replaces_the_declared_base_on_one_entity()
  rpg.stat("s", { base = "attack * 2" })
  hero:modify({ "s", add = 1 })
  hero:set_base("s", 5)
  hero:set_base("attack", 50)
  hero:set_base("stunned", true)
  equals({ hero.s, hero:base("s"), hero.stunned, hero:base("stunned") }, { 6, 5, true, true })
  equals(rpg.spawn("other").s, 20)
end

function TestValues.test_the_rounding_modes()
  local expected = { none = { 2.5, -2.5 }, floor = { 2, -3 }, ceil = { 3, -2 }, nearest = { 3, -3 } }
  for mode, results in pairs(expected) do
    local name = "by_" .. mode
    rpg.stat(name, { round = mode })
    equals({ hero:get(name, { base = 2.5 }), hero:get(name, { base = -2.5 }) }, results)
  end
end

function TestValues.test_resources_and_variables_are_assigned()
  rpg.var("gold", 5)
  hero.hp, hero.gold, hero.up = 50, -2.5, true
  equals({ hero.hp, hero.gold, hero.up, rpg.spawn("other").gold }, { 50, -2.5, true, 5 })
end

function TestValues.test_assigning_a_stat_or_flag_points_to_set_base_and_modify()
  rejects(function() hero.attack = 1 end, "attack", "set_base", "modify")
  rejects(function() hero.stunned = true end, "stunned", "set_base", "modify")
end

function TestValues.test_only_stats_and_flags_take_modifiers()
  rejects(function() hero:modify({ "hp", add = 1 }) end, "hp")
  rejects(function() hero:modify({ "up", set = true }) end, "up")
end

function TestValues.test_a_resource_stays_within_zero_and_its_maximum()
  rpg.resource("mana", { max = 30 })
  rpg.resource("rage", { max = 30, start = 99 })
  equals({ hero.mana, hero.rage, hero:max("mana"), hero:max("hp") }, { 30, 30, 30, 100 })
  hero.mana = -1
  equals(hero.mana, 0)
  hero.mana = 31
  equals(hero.mana, 30)
end

function TestValues.test_a_resource_without_a_maximum_is_unbounded_above()
  rpg.resource("souls")
  hero.souls = 9000000000000
  equals(hero.souls, 9000000000000)
  hero.souls = -1
  equals(hero.souls, 0)
end

function TestValues.test_regen_is_per_second_and_added_each_tick()
  hero = fixture.start(4)
  rpg.resource("mana", { max = 3, start = 0, regen = 2 })
  rpg.tick()
  equals(hero.mana, 0.5)
  rpg.tick(20)
  equals(hero.mana, 3)
  hero.mana = 1
  rpg.tick()
  equals(hero.mana, 1.5)
end

function TestValues.test_regen_does_not_drift_at_a_fractional_rate()
  hero = fixture.start(62.5)
  rpg.resource("mana", { start = 0, regen = 0.000007 })
  rpg.tick(625)
  equals(hero.mana, 0.00007)
end

function TestValues.test_regen_follows_its_formula_and_may_be_negative()
  rpg.resource("mana", { max = 100, start = 0, regen = "pick(up, -4, attack)" })
  rpg.tick()
  hero:set_base("attack", 0)
  rpg.tick()
  equals(hero.mana, 10)
  hero.up = true
  rpg.tick(2)
  equals(hero.mana, 2)
  rpg.tick()
  equals(hero.mana, 0)
end

function TestValues.test_regen_goes_on_when_the_maximum_rises()
  rpg.resource("mana", { max = "attack", regen = 1 })
  rpg.tick(3)
  hero:set_base("attack", 20)
  rpg.tick(3)
  equals(hero.mana, 13)
end

function TestValues.test_only_the_living_regenerate()
  rpg.resource("mana", { max = 100, start = 0, regen = 1 })
  hero.hp = 0
  rpg.tick(3)
  equals(hero.mana, 0)
  hero:revive()
  rpg.tick(3)
  equals(hero.mana, 3)
end

function TestValues.test_life_that_drains_to_zero_is_a_death()
  rpg.reset({ tick_rate = 1 })
  rpg.resource("life_left", { max = 2, regen = -1, life = true })
  local mayfly = rpg.spawn("mayfly")
  rpg.tick()
  equals(mayfly.alive, true)
  rpg.tick()
  equals(mayfly.alive, false)
end

function TestValues.test_clamp_keeps_the_value()
  hero.hp = 60
  hero:set_base("max_hp", 200)
  equals(hero.hp, 60)
  hero:set_base("max_hp", 40)
  hero:set_base("max_hp", 100)
  equals(hero.hp, 40)
end

function TestValues.test_ratio_keeps_the_share()
  rpg.resource("mana", { max = "attack", start = 4, on_max_change = "ratio" })
  hero:set_base("attack", 25)
  equals(hero.mana, 10)
  hero:set_base("attack", 5)
  equals(hero.mana, 2)
end

function TestValues.test_shift_stops_at_one_or_the_present_value_if_less()
  rpg.resource("mana", { max = "max_hp", on_max_change = "shift" })
  for before, after in pairs({ [50] = 20, [30] = 1, [0.5] = 0.5, [0] = 0 }) do
    local caster = rpg.spawn("caster", { mana = before })
    caster:set_base("max_hp", 70)
    equals(caster.mana, after)
  end
end

function TestValues.test_a_maximum_that_reads_the_world_moves_every_entitys_resource()
  rpg.var("cap", 10)
  rpg.resource("mana", { max = "world.cap" })
  local other = rpg.spawn("other")
  rpg.world.cap = 4
  equals({ hero.mana, other.mana }, { 4, 4 })
end

function TestValues.test_with_each_a_resource_stays_zero_on_others()
  rpg.resource("mana", { max = 30, regen = 1, each = "caster" })
  local mage = rpg.spawn("mage", { tags = { "caster.fire" } })
  hero.mana = 5
  rpg.tick()
  equals({ hero.mana, mage.mana }, { 0, 30 })
end

function TestValues.test_an_entity_without_life_is_alive_and_immune()
  rpg.reset()
  rpg.resource("hp", { max = 10, life = true, each = "unit" })
  local rock = rpg.spawn("rock")
  refused("immune", rock:take_damage(5))
  equals({ rock.alive, rock.hp, rpg.spawn("orc", { tags = { "unit" } }):take_damage(5) }, { true, 0, 5 })
end
