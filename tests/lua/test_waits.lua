-- What a run can do: wait, own handles, ask about its conditions.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local drive, rejects, reported = fixture.drive, fixture.rejects, fixture.reported

TestWaits = {}

local hero

function TestWaits.setUp()
  hero = fixture.start()
end

--- Defines a rule that starts on the hero in the next tick.
local function start(run)
  rpg.rule("r", { each = true, when = function(e) return e == hero end, run = run })
end

function TestWaits.test_wait_without_an_argument_is_one_tick()
  hero = fixture.start(60)
  start(function() rpg.wait(); note(rpg.now()) end)
  rpg.tick(5)
  noted("2")
end

function TestWaits.test_abort_when_false_ends_the_run_even_on_the_tick_it_is_due()
  rpg.rule("r", { when = "up", run = function() rpg.wait(3, "abort_when_false"); note(rpg.now()) end })
  drive({ [1] = true, [4] = false, [6] = true }, 12)
  noted("9")
end

function TestWaits.test_abort_when_false_works_for_functions_and_event_rules()
  local function channel() rpg.wait(5, "abort_when_false"); note("done") end
  rpg.rule("function", { when = function(world) return world.up end, run = channel })
  rpg.rule("event", { on = "ping", when = "world.up", run = channel })
  hero:emit("ping")
  drive({ [1] = true, [3] = false }, 12)
  noted()
end

function TestWaits.test_abort_when_false_sees_conditions_that_were_false_before_the_wait()
  rpg.rule("r", {
    when = "up",
    run = function()
      rpg.wait(3)
      note("first")
      rpg.wait(3, "abort_when_false")
      note("second")
    end,
  })
  drive({ [1] = true, [2] = false }, 12)
  noted("first")
end

function TestWaits.test_an_abort_cannot_be_caught()
  rpg.rule("r", { when = "up", run = function() note(pcall(rpg.wait, 5, "abort_when_false")) end })
  drive({ [1] = true, [3] = false }, 12)
  noted()
end

function TestWaits.test_restart_when_true_restarts_an_event_rule_with_the_new_event()
  rpg.rule("r", { on = "ping", run = function(_, ev) rpg.wait(3, "restart_when_true"); note(ev.n, rpg.now()) end })
  hero:emit("ping", { n = 1 })
  rpg.tick(2)
  hero:emit("ping", { n = 2 })
  rpg.tick(9)
  noted("2 6")
end

function TestWaits.test_wait_until_takes_a_formula_on_the_subject_or_a_function()
  start(function()
    note(rpg.wait_until("hp < 50"), rpg.now())
    note(rpg.wait_until(function(e) return e == hero and rpg.now() == 7 end), rpg.now())
  end)
  rpg.tick(3)
  hero.hp = 1
  rpg.tick(9)
  noted("true 4", "true 7")
end

function TestWaits.test_a_wait_that_is_over_leaves_no_timeout_behind()
  start(function()
    rpg.wait_until("world.up", 5)
    rpg.wait(10)
    note(rpg.now())
  end)
  drive({ [2] = true }, 20)
  noted("12")
end

function TestWaits.test_wait_event_returns_after_the_events_rules()
  start(function() note("waiter", rpg.wait_event("ping").n) end)
  rpg.rule("listener", { on = "ping", run = function(_, ev) note("rule", ev.n) end })
  rpg.tick()
  rpg.world:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  hero:emit("ping", { n = 3 })
  rpg.tick()
  noted("rule 1", "rule 2", "waiter 2", "rule 3")
end

function TestWaits.test_a_run_that_waits_again_misses_no_event_and_hears_none_twice()
  start(function() while true do note(rpg.wait_event("ping").n) end end)
  rpg.tick()
  for n = 1, 3 do
    hero:emit("ping", { n = n })
  end
  rpg.tick()
  noted("1", "2", "3")
end

function TestWaits.test_wait_event_gets_an_event_that_was_queued_before_the_wait()
  start(function(e)
    e:take_damage(4)
    note(rpg.wait_event("took_damage", { timeout = 5 }).amount, rpg.now())
  end)
  rpg.tick(9)
  noted("4 1")
end

function TestWaits.test_wait_event_of_another_entity_gives_nil_when_it_despawns()
  local other = rpg.spawn("other")
  start(function()
    for _ = 1, 3 do
      local ev = rpg.wait_event("ping", { of = other })
      note(ev and ev.n, rpg.now())
    end
  end)
  rpg.tick()
  hero:emit("ping", { n = 1 })
  other:emit("ping", { n = 2 })
  rpg.tick()
  other:despawn()
  rpg.tick(3)
  noted("2 2", "nil 3", "nil 3")
end

function TestWaits.test_wait_event_can_wait_for_the_despawn_itself()
  local other = rpg.spawn("other")
  start(function() note(type(rpg.wait_event("despawned", { of = other }))) end)
  rpg.tick()
  other:despawn()
  rpg.tick()
  noted("table")
end

function TestWaits.test_holds_tests_the_conditions_now()
  rpg.rule("r", { when = "not up", run = function(world) note(rpg.holds()); world.up = true; note(rpg.holds()) end })
  rpg.rule("unconditional", { run = function() note(rpg.holds(), rpg.resumed()) end })
  rpg.tick()
  noted("true", "false", "true false")
end

function TestWaits.test_a_condition_on_values_that_are_gone_is_false()
  for _, low in ipairs({
    "hp < 30",
    function(e) return e.hp < 30 end,
    function(e) return e:eval("hp < 30") end,
    function(e) return e:get("attack") == 10 and not e:has("ward") end,
  }) do
    hero = fixture.start()
    hero.hp = 10
    rpg.rule("r", { each = true, when = low, run = function(e)
      e:despawn()
      note(rpg.holds())
      rpg.wait()
      note(rpg.holds(), rpg.wait_until("attack == 10", 1))
    end })
    rpg.tick(3)
    noted("true", "false false")
    equals(rpg.errors(), {})
  end
end

function TestWaits.test_a_mistake_in_a_condition_is_reported_though_the_subject_is_gone()
  start(function(e)
    e:despawn()
    rpg.wait()
    rpg.wait_until(function() return e.valid or error("a real mistake") end, 1)
  end)
  rpg.tick(4)
  fixture.reported("script", "a real mistake")
end

function TestWaits.test_a_run_without_its_subject_can_still_ask_alive_and_the_world()
  start(function(e)
    e:despawn()
    rpg.wait()
    note(rpg.wait_until("not alive or hp == 0"), rpg.wait_until("alive and hp < 30", 1), rpg.wait_until("world.up"))
  end)
  drive({ [5] = true }, 5)
  noted("true false true")
end

function TestWaits.test_own_returns_its_argument_nil_too()
  start(function(e)
    local modifier = e:modify({ "attack", add = 1 })
    note(rpg.own(modifier) == modifier, (rpg.own(nil)), (rpg.own(rpg.world:revive())))
  end)
  rpg.tick()
  noted("true nil nil")
end

function TestWaits.test_own_removes_every_kind_of_handle()
  rpg.buff("b", { on_finish = note_finish })
  rpg.trait("t")
  rpg.rule("listener", { on = "ping", run = noting("ping") })
  start(function(e)
    rpg.own(e:apply("b"))
    rpg.own(e:grant("t"))
    rpg.own(e:modify({ "attack", add = 1 }))
    rpg.own(e:watch("hp", noting("watcher")))
    rpg.own(e:emit_after(5, "ping"))
    rpg.own(rpg.display({ text = "channelling" }))
    rpg.wait(2)
  end)
  rpg.tick(2)
  equals({ hero:has("b"), hero:has("t"), hero.attack, #rpg.displays() }, { true, true, 11, 1 })
  rpg.tick(9)
  hero.hp = 1
  equals({ hero:has("b"), hero:has("t"), hero.attack, #rpg.displays() }, { false, false, 10, 0 })
  noted("b removed")
end

local function hold_a_bonus()
  rpg.own(rpg.world:modify({ "attack", add = 1 }))
  note(rpg.world.attack)
  rpg.wait(100)
end

function TestWaits.test_own_releases_on_an_error()
  start(function(e) rpg.own(e:modify({ "attack", add = 1 })); error("oops") end)
  rpg.tick()
  reported("script", "oops")
  equals(hero.attack, 10)
end

function TestWaits.test_own_releases_before_a_restart_and_on_a_despawn()
  rpg.rule("r", { on = "ping", busy = "restart", run = hold_a_bonus })
  hero:emit("ping")
  hero:emit("ping")
  rpg.tick()
  noted("11", "11")
  hero:despawn()
  equals(rpg.world.attack, 10)
end

function TestWaits.test_own_releases_when_the_rules_effect_finishes()
  rpg.buff("b", { rules = { { run = hold_a_bonus } } })
  hero:apply("b")
  rpg.tick()
  hero:remove_buff("b")
  noted("11")
  equals(rpg.world.attack, 10)
end

function TestWaits.test_own_ignores_what_has_finished_already()
  rpg.buff("b", { on_finish = note_finish })
  start(function(e)
    rpg.own(e:apply("b", { duration = 1 }))
    rpg.wait(2)
    e:apply("b")
  end)
  rpg.tick(5)
  noted("b expired")
  equals(hero:has("b"), true)
end

function TestWaits.test_a_called_function_may_wait_inside_pcall_too()
  local function pause(seconds) rpg.wait(seconds); return rpg.now() end
  start(function() note(pause(2)); note(pcall(pause, 2)); note(xpcall(pause, print, 2)) end)
  rpg.tick(9)
  noted("3", "true 5", "true 7")
end

function TestWaits.test_waiting_where_lua_forbids_it_is_an_error_that_leaves_the_run_whole()
  start(function()
    note((pcall(table.sort, { 2, 1 }, function() rpg.wait(1) end)))
    note((pcall(string.gsub, "a", "a", function() rpg.wait(1) end)))
    rpg.wait(5)
    note(rpg.now())
  end)
  rpg.tick(9)
  noted("false", "false", "6")
end

function TestWaits.test_the_functions_of_a_run_are_errors_outside_one()
  local modifier = hero:modify({ "attack", add = 1 })
  rejects(function() rpg.wait(1) end, "wait")
  rejects(function() rpg.wait_until("up") end, "wait")
  rejects(function() rpg.wait_event("ping") end, "wait")
  rejects(function() rpg.holds() end, "run")
  rejects(function() rpg.own(modifier) end, "run")
  rejects(function() rpg.resumed() end, "run")
end

function TestWaits.test_a_condition_or_watcher_may_not_wait()
  rpg.rule("sleepy", { on = "ping", when = function() rpg.wait(1) end, run = noting("ran") })
  hero:emit("ping")
  rpg.tick(3)
  reported("script", "sleepy", "wait")
  hero:watch("hp", function() rpg.wait(1) end)
  start(function(e) e.hp = 1; note("went on", rpg.now()) end)
  rpg.tick(3)
  reported("script", "wait")
  noted("went on 4")
end
