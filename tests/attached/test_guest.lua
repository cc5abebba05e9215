-- The module as a guest in a state that has coroutines, finalizers and a collector of its own.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"
local in_new_interpreter = require("processes").run_script

TestGuest = {}

function TestGuest.setUp()
  fixture.world()
end

function TestGuest.tearDown()
  collectgarbage("incremental", 200, 100)
  lu.assertEquals(rpg.errors(), {})
end

function TestGuest.test_globals_libraries_and_hooks_are_left_alone()
  lu.assertEquals(in_new_interpreter([[
    local function survey()
      local found = { hook = debug.gethook(), collector = collectgarbage("isrunning") }
      for _, library in ipairs({ _G, string, table, math, coroutine, getmetatable(""), package.searchers }) do
        for key, value in pairs(library) do
          found[tostring(library) .. key] = value
        end
      end
      return found
    end
    debug.sethook(function() end, "", 1000)
    local before = survey()
    require("rpg").tick()
    local after = survey()
    for key, value in pairs(before) do assert(after[key] == value, key) end
    for key, value in pairs(after) do assert(before[key] == value, key) end
    print(rpg)
  ]]), "nil\n")
end

function TestGuest.test_an_export_holds_values_and_data()
  local hero = rpg.spawn("hero", { x = 3 })
  hero.data.bag = { "rope" }
  local twin = rpg.import((rpg.export(hero)))[1]
  lu.assertEquals({ twin.x, twin.data.bag, twin.id }, { 3, { "rope" }, hero.id + 1 })
end

function TestGuest.test_a_state_has_one_module()
  package.loaded.rpg = nil
  lu.assertIs(require "rpg", rpg)
end

function TestGuest.test_faults_are_logged_as_warnings()
  lu.assertStrMatches(in_new_interpreter([[
    local rpg = require "rpg"
    rpg.rule("broken", { run = function() error("oops") end })
    rpg.tick()
  ]]), "Lua warning: rpg: error: .*broken.*oops.*")
end

function TestGuest.test_a_hooks_error_is_shown_with_its_cause_until_warnings_are_switched_off()
  local output = in_new_interpreter([[
    local rpg = require "rpg"
    rpg.buff("first", { on_start = function() error("shown") end })
    rpg.buff("second", { on_start = function() error("hidden") end })
    rpg.spawn("e"):apply("first")
    warn "@off"
    require("rpg").spawn("e"):apply("second")
  ]])
  lu.assertStrMatches(output, ".*shown.*caused by the main script:.*apply.*")
  lu.assertNotStrContains(output, "hidden")
end

function TestGuest.test_a_run_that_is_ended_inside_xpcall_reports_its_own_error()
  rpg.rule("channel", { each = true, run = function()
    local _ <close> = setmetatable({}, { __close = function() error("the real mistake") end })
    xpcall(rpg.wait, function() return "a stale handler" end, 100)
  end })
  local e = rpg.spawn("e")
  rpg.tick(2)
  e:despawn()
  fixture.reported("script", "the real mistake")
end

function TestGuest.test_ticking_ends_early_when_the_world_is_stopped()
  rpg.rule("referee", { run = function() rpg.wait(2); rpg.stop() end })
  rpg.tick(100)
  lu.assertEquals(rpg.now(), 3)
  rpg.tick(4)
  lu.assertEquals(rpg.now(), 7)
end

function TestGuest.test_there_is_no_budget()
  local e = rpg.spawn("e")
  rpg.rule("busy", { run = function() for _ = 1, 200000 do e:get("attack") end; e.hp = 1 end })
  rpg.tick()
  lu.assertEquals(e.hp, 1)
end

function TestGuest.test_the_host_may_tick_from_a_coroutine_that_then_dies()
  local beats = 0
  coroutine.wrap(function()
    rpg.rule("heart", { run = function() while true do beats = beats + 1; rpg.wait() end end })
    rpg.tick(2)
    coroutine.yield()
  end)()
  collectgarbage()
  rpg.tick(2)
  lu.assertEquals(beats, 4)
end

function TestGuest.test_a_run_may_use_coroutines_but_not_wait_in_them()
  local results
  rpg.rule("r", {
    run = function()
      local counter = coroutine.wrap(function() coroutine.yield(1); coroutine.yield(2) end)
      local first = counter()
      rpg.wait()
      results = { first, counter(), (coroutine.resume(coroutine.create(rpg.wait))) }
    end,
  })
  rpg.tick(2)
  lu.assertEquals(results, { 1, 2, false })
end

function TestGuest.test_a_bare_yield_is_reported()
  rpg.rule("r", { run = function() coroutine.yield() end })
  rpg.tick()
  fixture.reported("script", "yield")
  rpg.buff("b", { on_start = function() coroutine.yield() end })
  coroutine.wrap(function() rpg.spawn("e"):apply("b") end)()
  fixture.reported("script", "yield")
end

function TestGuest.test_only_the_engine_ends_a_wait()
  local lines, log = fixture.log()
  local run
  rpg.event("bell")
  rpg.rule("r", {
    run = function()
      run = coroutine.running()
      rpg.wait(2)
      log(rpg.now(), rpg.wait_until("world.stunned", 2))
      log(rpg.now(), rpg.wait_event("bell", { timeout = 2 }))
    end,
  })
  for _ = 1, 7 do
    rpg.tick()
    coroutine.resume(run, "wake up")
  end
  lu.assertEquals(lines, { "3 false", "5 nil" })
end

function TestGuest.test_a_run_that_the_host_closes_is_reported()
  local run
  rpg.rule("r", { run = function() run = coroutine.running(); rpg.wait() end })
  rpg.tick()
  coroutine.close(run)
  rpg.tick()
  fixture.reported("script", "dead coroutine")
end

function TestGuest.test_finalizers_are_refused_wherever_they_strike()
  local refusals, victim = 0, rpg.spawn("victim")
  local meddler = {
    __gc = function()
      fixture.raises(function() victim:despawn() end, "__gc")
      fixture.raises(function() return victim.hp end, "__gc")
      fixture.raises(function() rpg.read_table("prices.csv") end, "__gc")
      refusals = refusals + 1
    end,
  }
  rpg.buff("litter", { period = 1, on_tick = function() setmetatable({}, meddler) end })
  for _, mode in ipairs({ "generational", "incremental" }) do
    collectgarbage(mode, 1, 1000)
    for _ = 1, 20 do
      rpg.spawn("e"):apply("litter", { duration = 5 })
      rpg.tick()
    end
    rpg.tick(5)
  end
  collectgarbage()
  lu.assertEquals(refusals, 2 * 20 * 5)
  lu.assertEquals(victim.hp, 100)
end

function TestGuest.test_a_finalizer_that_outlives_the_world_gets_an_error()
  lu.assertStrContains(in_new_interpreter([[
    local e
    elder = setmetatable({}, { __gc = function() print(pcall(function() return e.alive end)) end })
    e = require("rpg").spawn("e")
    assert(e.alive)
  ]]), "cannot be used from a __gc")
end

function TestGuest.test_sheets_are_found_by_path_and_beside_modules()
  local prices = { { item = "sword", price = 30 } }
  lu.assertEquals(rpg.read_table("tests/attached/prices.csv"), prices)
  lu.assertEquals(rpg.read_table("prices.csv"), prices)
  fixture.raises(function() rpg.read_table("absent.csv") end, "absent.csv", "not found")
  fixture.raises(function() rpg.read_table("tests") end, "not found")
end

function TestGuest.test_the_standard_library_may_be_required_first()
  lu.assertEquals(in_new_interpreter([[print(type(require "rpg.loot"))]]), "table\n")
end

function TestGuest.test_a_reset_forgets_the_standard_library_alone()
  local loot = require "rpg.loot"
  lu.assertIs(require "rpg.loot", loot)
  rpg.reset()
  lu.assertNotIs(require "rpg.loot", loot)
  lu.assertIs(require "fixture", fixture)
end
