-- Script errors and loops are reported and contained.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local reported, reported_only = fixture.reported, fixture.reported_only

TestErrors = {}

local hero

function TestErrors.setUp()
  hero = fixture.start()
end

local failing_line

local function fail()
  failing_line = fixture.here(); error("oops")
end

function TestErrors.test_an_error_in_a_rule_is_reported_with_its_circumstances()
  rpg.rule("clumsy", { each = true, run = function() rpg.wait(41); fail() end })
  rpg.rule("steady", { run = function() rpg.wait(41); note("ran") end })
  rpg.tick(50)
  equals(reported("script", "oops", failing_line, "clumsy", "hero", "tick 42", "traceback").count, 1)
  noted("ran")
end

function TestErrors.test_errors_clears_the_list()
  hero:watch("hp", fail)
  hero.hp = 1
  equals({ #rpg.errors(), rpg.errors() }, { 1, {} })
  hero.hp = 2
  equals(reported("script", "oops").count, 1)
end

function TestErrors.test_repeats_are_counted_across_entities_and_ticks()
  rpg.spawn("other")
  rpg.rule("clumsy", { each = true, loop = true, run = fail })
  rpg.tick(5)
  equals(reported("script", "oops").count, 10)
end

function TestErrors.test_different_errors_are_listed_apart()
  rpg.rule("first", { run = fail })
  rpg.rule("second", { run = function() error("another") end })
  rpg.tick()
  local errors = rpg.errors()
  equals(#errors, 2)
  lu.assertStrContains(errors[1].message, "oops")
  lu.assertStrContains(errors[2].message, "another")
end

function TestErrors.test_a_failing_condition_is_false()
  rpg.rule("clumsy", { when = fail, run = noting("ran") })
  rpg.tick(3)
  equals(reported("script", "oops", "clumsy").count, 3)
  noted()
end

function TestErrors.test_a_failing_watcher_ends_only_that_call()
  hero:watch("hp", fail)
  hero:watch("hp", note)
  hero.hp = 1
  reported("script", "oops", "hero")
  noted("1 100")
end

function TestErrors.test_the_call_that_raised_the_event_goes_on()
  rpg.buff("clumsy", {
    modifiers = { { "attack", add = 1 } }, on_start = fail, on_taking_damage = fail, on_finish = fail,
  })
  local buff = hero:apply("clumsy")
  equals({ buff.valid, hero.attack, hero:take_damage(5), buff:remove(), hero.attack }, { true, 11, 5, true, 10 })
  reported_only("script")
end

function TestErrors.test_a_hook_that_failed_runs_again()
  rpg.buff("clumsy", { on_ping = function() note("ping"); fail() end })
  hero:apply("clumsy")
  hero:emit("ping")
  hero:emit("ping")
  noted("ping", "ping")
  equals(reported("script", "oops").count, 2)
end

function TestErrors.test_an_error_need_not_be_a_string()
  for index, value in ipairs({ {}, false, setmetatable({}, { __tostring = fail }) }) do
    rpg.rule("odd" .. index, { run = function() error(value) end })
    rpg.tick()
    reported("script", "odd" .. index)
  end
end

function TestErrors.test_a_failed_run_gives_way_to_a_held_trigger()
  rpg.rule("r", { on = "ping", busy = "queue", run = function() note(rpg.now()); rpg.wait(2); fail() end })
  hero:emit("ping")
  hero:emit("ping")
  rpg.tick(9)
  noted("1", "3")
  equals(reported("script", "oops").count, 2)
end

--- Nests hooks as deep as they go, and calls `at_the_bottom` in the innermost. Returns the depth.
local function descend(at_the_bottom)
  local depth = 0
  rpg.buff("well", {
    reentrant = true,
    on_ping = function()
      depth = depth + 1
      local level = depth
      hero:emit("ping")
      if level == depth then at_the_bottom() end
    end,
  })
  hero:apply("well")
  hero:emit("ping")
  return depth
end

function TestErrors.test_hooks_nest_32_deep_and_the_world_goes_on()
  equals(descend(function() end), 32)
  reported("loop", "well")
  rpg.buff("b", { on_start = noting("start") })
  hero:apply("b")
  noted("start")
end

function TestErrors.test_at_the_limit_calls_that_would_add_more_are_refused()
  rpg.buff("b")
  rpg.trait("t")
  rpg.item("ring", { slot = "finger" })
  descend(function()
    note(hero:emit("ping"))
    note(hero:apply("b"))
    note(hero:grant("t"))
    note(hero:equip(rpg.make("ring")))
    note(rpg.spawn("e"))
  end)
  reported_only("loop")
  noted("nil loop", "nil loop", "nil loop", "nil loop", "nil loop")
  equals({ hero:has("b"), hero:has("t"), hero:equipment(), #rpg.entities() }, { false, false, {}, 1 })
end

function TestErrors.test_at_the_limit_a_hit_lands_without_its_hooks()
  rpg.trait("dodge", { each = true, on_taking_damage = function(_, ev) ev.cancel = true end })
  descend(function() note(hero:take_damage(5)) end)
  reported_only("loop")
  noted("5")
end

function TestErrors.test_an_owed_on_finish_runs_as_the_calls_unwind()
  rpg.buff("b", { modifiers = { { "attack", add = 1 } }, on_finish = note_finish })
  local buff = hero:apply("b")
  descend(function() note(buff:remove(), buff.valid, hero.attack) end)
  reported_only("loop")
  noted("true false 10", "b removed")
end

function TestErrors.test_an_owed_on_start_runs_as_the_calls_unwind()
  descend(function()
    rpg.trait("t", { each = true, on_start = noting("start"), on_finish = noting("finish") })
    hero:despawn()
    note("bottom")
  end)
  reported_only("loop")
  noted("bottom", "start", "finish")
end

function TestErrors.test_an_affix_starts_though_its_item_used_up_the_calls()
  rpg.trait("listener", { each = true, on_ping = function() end })
  rpg.item("ring", { slot = "finger", on_start = function() repeat until not hero:emit("ping") end })
  rpg.affix("Late", { on_start = noting("start"), on_finish = noting("finish") })
  hero:equip(rpg.make("ring", { affixes = { "Late" } }))
  reported_only("loop")
  hero:unequip("finger")
  noted("start", "finish")
end

function TestErrors.test_a_long_chain_of_on_finish_hooks_runs_each_once()
  local buffs, finishes = {}, {}
  rpg.buff("domino", {
    instances = "many", params = { n = 0 },
    on_finish = function(self)
      finishes[#finishes + 1] = self.params.n
      if self.params.n < 100 then buffs[self.params.n + 1]:remove() end
    end,
  })
  local expected = {}
  for n = 1, 100 do
    buffs[n], expected[n] = hero:apply("domino", { params = { n = n } }), n
  end
  buffs[1]:remove()
  reported_only("loop")
  equals({ finishes, hero:buffs() }, { expected, {} })
end

function TestErrors.test_buffs_that_apply_themselves_start_as_often_as_they_finish()
  local starts, finishes = 0, 0
  rpg.buff("weed", {
    instances = "many",
    on_start = function() starts = starts + 1; hero:apply("weed") end,
    on_finish = function() finishes = finishes + 1 end,
  })
  hero:apply("weed")
  reported("loop", "weed")
  equals({ starts, hero:clear_buffs(), finishes }, { 32, 32, 32 })
end

function TestErrors.test_watchers_that_feed_each_other_are_cut()
  rpg.var("a", 0)
  rpg.var("b", 0)
  hero:watch("a", function(new) hero.b = new + 1 end)
  hero:watch("b", function(new) hero.a = new + 1 end)
  hero.a = 1
  reported_only("loop")
end

function TestErrors.test_deaths_that_cause_revivals_are_cut()
  rpg.trait("restless", { each = true, reentrant = true, on_died = function() hero:revive(); hero.hp = 0 end })
  hero.hp = 0
  reported_only("loop")
  equals(hero.alive, false)
end

function TestErrors.test_one_hook_may_cause_100000_calls()
  local calls, refusal = 0, nil
  rpg.trait("counter", { each = true, on_ping = function() calls = calls + 1 end })
  rpg.buff("flood", {
    on_start = function()
      repeat
        refusal = select(2, hero:emit("ping"))
      until refusal or calls > 200000
    end,
  })
  hero:apply("flood")
  reported("loop", "flood")
  equals(refusal, "loop")
  lu.assertAlmostEquals(calls, 100000, 1) -- with or without the hook itself
  calls = 0
  hero:emit("ping")
  equals(calls, 1)
end

function TestErrors.test_many_separate_hooks_are_no_loop()
  local calls = 0
  rpg.trait("counter", { each = true, on_ping = function() calls = calls + 1 end })
  for _ = 1, 100100 do
    hero:emit("ping")
  end
  equals({ calls, rpg.errors() }, { 100100, {} })
end

function TestErrors.test_events_may_cause_events_for_256_generations_in_a_tick()
  local runs = 0
  rpg.rule("echo", { on = "ping", run = function(e) runs = runs + 1; assert(e:emit("ping") or runs > 200) end })
  hero:emit("ping")
  rpg.tick(3)
  reported("loop", "echo")
  lu.assertAlmostEquals(runs, 256, 1) -- with or without the first
end

function TestErrors.test_generations_are_counted_afresh_each_tick()
  local runs = 0
  rpg.rule("echo", { on = "ping", run = function(e) runs = runs + 1; rpg.wait(); e:emit("ping") end })
  hero:emit("ping")
  rpg.tick(600)
  equals({ runs, rpg.errors() }, { 600, {} })
end

TestCauses = {}

function TestCauses.test_a_traceback_goes_on_past_the_hook_to_its_cause()
  local acceptance = require "acceptance.fixture"
  acceptance.world()
  rpg.trait("brittle", { each = true, on_took_damage = function() error("cracked") end })
  rpg.rule("smite", { each = true, run = function(e) e:take_damage(1) end })
  local e = rpg.spawn("e")
  rpg.tick()
  local report = acceptance.reported("script", "cracked", "brittle", "smite")
  lu.assertStrMatches(report.message, ".*caused by rule 'smite':.*take_damage.*test_errors.lua:%d+.*")
  e:take_damage(1)
  lu.assertStrMatches(acceptance.reported("script").message, ".*caused by the main script:.*take_damage.*")
end
