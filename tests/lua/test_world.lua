-- The clock, starting over, and the generator.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local rejects, refused, reported = fixture.rejects, fixture.refused, fixture.reported

TestWorld = {}

local hero

function TestWorld.setUp()
  hero = fixture.start()
end

function TestWorld.test_now_counts_ticks_and_time_counts_seconds()
  rpg.reset({ tick_rate = 62.5 })
  equals({ rpg.now(), rpg.time(), rpg.tick_rate() }, { 0, 0, 62.5 })
  rpg.tick()
  rpg.tick(0)
  equals({ rpg.now(), rpg.time() }, { 1, 0.016 })
  rpg.tick(124)
  equals({ rpg.now(), rpg.time() }, { 125, 2 })
end

function TestWorld.test_the_default_rate_is_60()
  rpg.reset()
  equals(rpg.tick_rate(), 60)
  rejects(function() rpg.reset({ tick_rate = 0 }) end, "rate")
end

function TestWorld.test_tick_and_reset_are_errors_in_a_rule_or_hook()
  for _, name in ipairs({ "tick", "reset" }) do
    rpg.rule(name, { run = function() rpg[name]() end })
    rpg.tick()
    reported("script", name)
    rpg.buff(name, { on_start = function() rpg[name]() end })
    hero:apply(name)
    reported("script", name)
  end
  equals({ rpg.now(), hero.valid }, { 2, true })
end

function TestWorld.test_reset_gives_an_empty_world_without_definitions()
  rpg.buff("b", { duration = 3, on_finish = note_finish })
  rpg.rule("r", { run = function() rpg.wait(2); note("woke") end })
  hero:apply("b")
  rpg.tick()
  rpg.reset({ tick_rate = 1 })
  equals({ rpg.now(), rpg.entities(), rpg.definitions("stat"), rpg.definitions("buff") }, { 0, {}, {}, {} })
  rejects(function() return rpg.world.attack end, "attack")
  rpg.tick(5)
  noted()
end

function TestWorld.test_a_handle_from_before_a_reset_reaches_nothing()
  rpg.buff("b")
  local buff, modifier = hero:apply("b"), hero:modify({ "attack", add = 1 })
  local heir = fixture.start()
  rpg.buff("b")
  heir:apply("b")
  heir:modify({ "attack", add = 1 })
  equals({ heir.id, heir == hero, hero.valid, buff.valid }, { 1, false, false, false })
  refused("gone", hero:take_damage(5))
  equals({ buff:remove(), modifier:remove(), heir:has("b"), heir.attack, heir.hp }, { false, false, true, 11, 100 })
end

function TestWorld.test_require_runs_content_again_after_a_reset()
  local first = require "acceptance.fixture"
  lu.assertIs(require "acceptance.fixture", first)
  rpg.reset()
  lu.assertNotIs(require "acceptance.fixture", first)
  lu.assertIs(require "rpg", rpg)
end

local function draws(seed, first, second)
  rpg.reset({ seed = seed })
  return { first(1000000), second(1000000), first(), second(-5, 500000) }
end

function TestWorld.test_the_seed_decides_the_draws_and_math_random_shares_them()
  local expected = draws(7, rpg.random, rpg.random)
  equals(draws(7, rpg.random, math.random), expected)
  lu.assertNotEquals(draws(8, rpg.random, rpg.random), expected)
end

function TestWorld.test_random_has_the_ranges_of_math_random()
  local up_to, between = {}, {}
  for _ = 1, 300 do
    local fraction = rpg.random()
    lu.assertTrue(fraction >= 0 and fraction < 1)
    up_to[rpg.random(3)], between[rpg.random(-1, 1)] = true, true
  end
  equals({ up_to, between }, { { true, true, true }, { [-1] = true, [0] = true, [1] = true } })
  equals({ math.type(rpg.random(math.mininteger, math.maxinteger)), rpg.random(4, 4) }, { "integer", 4 })
  rejects(function() rpg.random(2, 1) end, "empty")
  rejects(function() rpg.random(1.5) end)
end

function TestWorld.test_chance_is_true_that_share_of_the_time()
  local successes = 0
  for _ = 1, 4000 do
    equals({ rpg.chance(0), rpg.chance(-1), rpg.chance(1), rpg.chance(2) }, { false, false, true, true })
    successes = successes + (rpg.chance(0.25) and 1 or 0)
  end
  lu.assertAlmostEquals(successes, 1000, 140) -- five standard deviations
  rejects(function() rpg.chance("often") end, "number")
end

function TestWorld.test_stop_lets_the_present_tick_finish()
  rpg.rule("first", { run = function() rpg.stop("won"); note("after stop") end })
  rpg.rule("second", { run = noting("second") })
  rpg.tick()
  noted("after stop", "second")
end

function TestWorld.test_a_metric_is_a_name_and_a_number()
  rpg.metric("gold", 5)
  rpg.metric("gold", 0.5)
  rejects(function() rpg.metric("gold", "five") end, "number")
  rejects(function() rpg.metric(nil, 5) end, "string")
end

function TestWorld.test_suggest_gives_the_nearest_other_name()
  lu.assertEquals({ rpg.suggest("atack", { "armor", "attack", "attacks" }) }, { "attack", 1 })
  lu.assertNil(rpg.suggest("mana", { "mana", "strength" }))
  rejects(function() rpg.suggest("mana", { 1 }) end, "list of strings")
end
