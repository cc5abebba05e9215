-- Fixed-point numbers, time and tags.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local noted, note_tick, rejects = fixture.noted, fixture.note_tick, fixture.rejects

TestNumbers = {}

local hero

function TestNumbers.setUp()
  hero = fixture.start()
end

function TestNumbers.test_numbers_have_six_decimals_and_round_to_the_nearest()
  rpg.var("n", 0)
  hero.n = 1.2345674
  equals(hero.n, 1.234567)
  hero.n = 1.2345676
  equals(hero.n, 1.234568)
  equals({ hero:eval("1 / 3"), hero:eval("2 / 3"), hero:eval("-2 / 3") }, { 0.333333, 0.666667, -0.666667 })
end

function TestNumbers.test_halves_round_away_from_zero()
  equals({ hero:eval("0.000001 / 2"), hero:eval("-0.000001 / 2") }, { 0.000001, -0.000001 })
  equals({ hero:eval("0.000005 * 0.5"), hero:eval("-0.000005 * 0.5") }, { 0.000003, -0.000003 })
end

function TestNumbers.test_decimal_arithmetic_is_exact()
  equals(hero:eval("0.1 + 0.2 == 0.3"), true)
  equals(hero:eval("100 * 1.05"), 105)
end

function TestNumbers.test_results_saturate_at_both_ends()
  equals(hero:eval("9000000000000 + 9000000000000"), 9000000000000)
  equals(hero:eval("-9000000000000 - 9000000000000"), -9000000000000)
  equals(hero:eval("9000000000000 * -9000000000000"), -9000000000000)
  equals(hero:eval("9000000000000 / 0.000001"), 9000000000000)
  equals(hero:eval("10 ^ 100"), 9000000000000)
end

function TestNumbers.test_a_whole_value_is_an_integer_and_any_other_the_nearest_float()
  rpg.var("n", 0)
  hero.n = 3.0
  equals(math.type(hero.n), "integer")
  hero.n = 0.3
  equals({ hero.n, math.type(hero.n) }, { 0.3, "float" })
  hero.n = -8999999999999
  equals({ hero.n, math.type(hero.n) }, { -8999999999999, "integer" })
end

function TestNumbers.test_nan_infinity_and_numbers_out_of_range_are_errors()
  rpg.var("n", 7)
  rpg.buff("b")
  for _, bad in ipairs({ 0 / 0, math.huge, -math.huge, 9000000000001, -9.1e12, math.maxinteger, math.mininteger }) do
    rejects(function() hero.n = bad end)
    rejects(function() hero.x = bad end)
    rejects(function() hero:set_base("attack", bad) end)
    rejects(function() hero:modify({ "attack", add = bad }) end)
    rejects(function() hero:heal(bad) end)
    rejects(function() hero:apply("b", { duration = bad }) end)
    rejects(function() rpg.stat("s", { base = bad }) end)
  end
  equals({ hero.n, hero.x, hero.attack, #hero:buffs() }, { 7, 0, 10, 0 })
end

local function ticks_that_a_buff_lasts(seconds)
  local start = rpg.now()
  local buff = hero:apply("timed", { duration = seconds })
  while buff.valid and rpg.now() < start + 1000 do
    rpg.tick()
  end
  return rpg.now() - start
end

function TestNumbers.test_time_rounds_up_to_at_least_one_tick()
  hero = fixture.start(60)
  rpg.buff("timed")
  equals(ticks_that_a_buff_lasts(1), 60)
  equals(ticks_that_a_buff_lasts(0.02), 2)
  equals(ticks_that_a_buff_lasts(0.000001), 1)
end

function TestNumbers.test_a_time_within_a_thousandth_of_a_tick_is_that_tick()
  rpg.buff("timed")
  equals(ticks_that_a_buff_lasts(2.0009), 2)
  equals(ticks_that_a_buff_lasts(2.002), 3)
  hero = fixture.start(60)
  rpg.buff("timed")
  equals(ticks_that_a_buff_lasts(1 / 60), 1) -- 0.016667 s is 1.00002 ticks
end

function TestNumbers.test_a_period_within_a_thousandth_of_a_tick_never_slips()
  local firings = 0
  rpg.buff("pulse", { period = 1.0009, on_tick = function() firings = firings + 1 end })
  hero:apply("pulse")
  rpg.tick(5000)
  equals(firings, 5000)
end

function TestNumbers.test_the_kth_firing_is_k_periods_after_the_start()
  rpg.buff("pulse", { period = 1.4, on_tick = note_tick })
  rpg.tick(10)
  hero:apply("pulse")
  rpg.tick(9)
  noted("12", "13", "15", "16", "17", "19")
end

function TestNumbers.test_a_timer_far_ahead_falls_on_its_tick()
  rpg.buff("timed", { instances = "many", on_finish = note_tick })
  rpg.tick(3)
  for _, seconds in ipairs({ 300000, 65536, 4096, 4093, 256, 64, 61 }) do
    hero:apply("timed", { duration = seconds })
  end
  rpg.tick(300000)
  noted("64", "67", "259", "4096", "4099", "65539", "300003")
end

function TestNumbers.test_dots_nest_tags()
  local tagged = rpg.spawn("e", { tags = { "beast.wolf.grey", "playerless" } })
  equals({ tagged:is("beast"), tagged:is("beast.wolf"), tagged:is("beast.wolf.grey") }, { true, true, true })
  equals({ tagged:is("player"), tagged:is("wolf"), tagged:is("beast.wolf.grey.old") }, { false, false, false })
end
