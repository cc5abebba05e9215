-- Loose modifiers are kept as sums, and plain buffs are applied by a short cut. Neither may show.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals

TestShortCuts = {}

local hero

function TestShortCuts.setUp()
  hero = fixture.start()
end

function TestShortCuts.test_sums_that_overflow_come_back_exactly()
  local first = hero:modify { "attack", add = 9e12 }
  local second = hero:modify { "attack", add = 9e12 }
  equals(hero.attack, 9e12)
  local third = hero:modify { { "attack", add = -9e12 }, { "attack", add = -9e12 }, { "attack", add = 0.000001 } }
  equals(hero.attack, 10.000001)
  first:remove()
  second:remove()
  equals(hero.attack, -9e12)
  third:remove()
  equals(hero.attack, 10)
end

function TestShortCuts.test_sums_keep_to_the_base_bounds_and_rounding()
  rpg.stat("speed", { base = 5, min = 2, max = 20, round = "floor" })
  hero:modify { "speed", add = 2, inc = 0.5 }
  equals(hero.speed, 10)
  hero:set_base("speed", 100)
  equals(hero.speed, 20)
  hero:modify { "speed", inc = -7 }
  equals(hero.speed, 2)
end

function TestShortCuts.test_sums_reach_whatever_reads_the_stat()
  rpg.stat("power", { base = "attack + 1000 * flat('attack')" })
  hero:watch("attack", fixture.note)
  hero:modify { "attack", add = 2, inc = 1 }
  equals(hero.power, 12024)
  hero:modify({ "attack", add = 3 }):remove()
  equals(hero.power, 12024)
  fixture.noted("24 10", "30 24", "24 30")
end

function TestShortCuts.test_an_explanation_keeps_the_order_of_writing()
  hero:modify { { "attack", add = 1 }, { "attack", more = 2 }, { "attack", add = 3 }, { "attack", add = "hp" } }
  hero:modify { "attack", inc = 5 }
  local values = {}
  for index, line in ipairs(hero:explain("attack").modifiers) do
    values[index] = line.value
  end
  equals(values, { 1, 2, 3, 100, 5 })
end

function TestShortCuts.test_a_tag_reaches_more_stats_than_its_modifier_has_room_for()
  rpg.stat("armor", { base = 1, tags = { "defence" } })
  local modifier = hero:modify { tag = "defence", add = 4 }
  rpg.stat("evasion", { base = 2, tags = { "defence" } })
  equals({ hero.armor, hero.evasion }, { 5, 6 })
  modifier:remove()
  equals({ hero.armor, hero.evasion }, { 1, 2 })
end

function TestShortCuts.test_a_live_buff_hears_of_what_its_own_coming_changes()
  rpg.stat("echo")
  rpg.buff("b", { live = true, modifiers = { { "echo", add = "source.attack" } } })
  hero:modify { "attack", add = 5, when = "has('b')" }
  hero:apply("b")
  rpg.tick()
  equals(hero.echo, 15)
end

function TestShortCuts.test_a_refreshed_buff_expires_neither_early_nor_late()
  rpg.buff("b", { duration = 300, refresh = "restart", on_finish = fixture.note_tick })
  hero:apply("b")
  rpg.tick(200)
  hero:apply("b")
  rpg.tick(400)
  hero:apply("b")
  hero:apply("b", { duration = 2 })
  rpg.tick(400)
  fixture.noted("500", "602")
end

function TestShortCuts.test_a_refresh_brings_back_the_period_and_takes_a_new_source()
  rpg.buff("b", { duration = 9, period = 2 })
  local buff = hero:apply("b", { source = hero })
  buff.period = 5
  hero:apply("b")
  equals({ buff.period, buff.source }, { 2, hero })
  local imp = rpg.spawn("imp")
  equals(hero:apply("b", { source = imp }).source, imp)
end

function TestShortCuts.test_a_handle_that_its_caller_drops_keeps_its_place_among_keys()
  rpg.buff("a", {})
  rpg.buff("b", {})
  hero:apply("a")
  local between = {}
  hero:apply("b")
  hero:apply("a")
  local labels = { [hero:buff("b")] = "b", [between] = "between", [hero:buff("a")] = "a" }
  for _, label in pairs(labels) do
    fixture.note(label)
  end
  fixture.noted("a", "between", "b")
end
