-- The default budget. The ways round a budget are tried in tests/runtime/faults/escapes.lua.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

local function spin()
  while true do end
end

local function closing(handler)
  return setmetatable({}, { __close = handler })
end

TestBudgets = {}

function TestBudgets.setUp()
  fixture.world()
end

function TestBudgets.test_nothing_runs_after_the_budget_is_blown()
  local reached = {}
  rpg.rule("runaway", { run = function()
    local _ <close> = closing(function() reached.close = true end)
    xpcall(spin, function() reached.handler = true end)
    reached.after = true
  end })
  rpg.tick()
  fixture.reported("budget", "runaway", "test_budgets.lua:")
  lu.assertEquals(reached, {})
end

function TestBudgets.test_only_the_length_that_was_paid_for_is_believed()
  for _, action in ipairs({ table.concat, table.unpack, table.remove, table.sort }) do
    local lengths, furthest = { 2, 1000 }, 0
    action(setmetatable({}, {
      __len = function() return table.remove(lengths, 1) end,
      __index = function(_, index)
        furthest = math.max(furthest, index)
        return "a"
      end,
    }))
    lu.assertEquals(furthest, 2)
  end
end

function TestBudgets.test_endless_recursion_is_a_script_error()
  local function deeper() return 1 + deeper() end
  local function through_c() return (("a"):gsub(".", through_c)) end
  for _, recursion in ipairs({ deeper, through_c }) do
    fixture.world()
    rpg.rule("abyss", { run = recursion })
    rpg.tick()
    fixture.reported("script", "abyss", "stack overflow")
  end
end

function TestBudgets.test_more_memory_than_there_is_is_a_limit()
  rpg.rule("hog", { run = function() return ("x"):rep(1 << 40) end })
  rpg.tick()
  fixture.reported("limit", "hog", "memory")
end

function TestBudgets.test_honest_work_fits()
  local results
  rpg.rule("clerk", { run = function()
    local text, words, sum = ("one two "):rep(20000), {}, 0
    for word in text:gmatch("%a+") do
      table.insert(words, word:upper())
    end
    table.sort(words)
    for i = 1, #text do
      sum = sum + text:byte(i)
    end
    results = { #table.concat(words), select(2, text:gsub("two", "2")), sum }
  end })
  rpg.tick()
  lu.assertEquals(results, { 120000, 20000, 20000 * 732 })
end

function TestBudgets.test_each_wait_renews_the_budget_and_the_main_script_has_none()
  local function count_to(last)
    local count = 0
    for _ = 1, last do
      count = count + 1
    end
    return count
  end
  local total = count_to(6000000)
  rpg.rule("patient", { run = function()
    for _ = 1, 3 do
      total = total + count_to(3000000)
      rpg.wait()
    end
  end })
  rpg.tick(3)
  lu.assertEquals(total, 15000000)
end

function TestBudgets.test_a_load_switches_on_every_kind_of_callback()
  local script, ran = rpg.transient({ is_faulty = true }), {}
  local function callback(name)
    return function()
      ran[name] = true
      if script.is_faulty then spin() end
    end
  end
  rpg.event("ping")
  rpg.var("mood", 0)
  rpg.rule("listener", { on = "ping", run = callback("rule") })
  rpg.buff("busy", { on_start = callback("own hook"), on_ping = callback("hook"),
    watch = { mood = callback("watcher") }, rules = { { run = callback("effect's rule") } } })
  rpg.ability("drain", { channel_time = 1, on_use = callback("on_use"), on_channel = callback("on_channel") })
  local hero, save = rpg.spawn("hero"), rpg.save()
  local function play()
    ran = {}
    hero:apply("busy")
    hero:emit("ping")
    hero.mood = hero.mood + 1
    rpg.use_ability(hero, "drain")
    rpg.tick(2 * rpg.tick_rate())
    hero:clear_buffs()
    return ran
  end
  local all = { rule = true, ["own hook"] = true, hook = true, watcher = true, ["effect's rule"] = true,
    on_use = true, on_channel = true }
  lu.assertEquals(play(), all)
  lu.assertEquals(#rpg.errors(), 7)
  script.is_faulty = false
  lu.assertFalse(pcall(rpg.load, (save:gsub('"queue"', '"line"'))))
  lu.assertEquals(play(), {})
  rpg.load(save)
  lu.assertEquals({ play(), rpg.errors() }, { all, {} })
end

function TestBudgets.test_a_set_can_be_emptied_by_its_first_key()
  for _, key in ipairs({ function(i) return "cell" .. i end, math.abs, function() return rpg.spawn("e") end }) do
    fixture.world()
    local open = {}
    for i = 1, 20000 do open[key(i)] = true end
    rpg.rule("flood", { run = function()
      while next(open) do open[next(open)] = nil end
    end })
    rpg.tick()
    lu.assertEquals({ open, rpg.errors() }, { {}, {} })
  end
end

function TestBudgets.test_a_reloaded_module_has_a_budget()
  local modules = require "reloaded.bodies"
  modules.load(function() return "old" end)
  local function search() ("a"):rep(60):find(("a*"):rep(30) .. "b") end
  for _, runaway in ipairs({ spin, function() while true do pcall(search) end end }) do
    fixture.raises(function() modules.reload(runaway) end, "ran too long", "test_budgets.lua:")
    lu.assertEquals(require "reloaded.first", "old")
  end
  lu.assertEquals(modules.reload(function() return #("x"):rep(1 << 24):gsub("y", "") end), 1 << 24)
end

function TestBudgets.test_large_operands_cost_nothing_where_lua_is_quick_with_them()
  local map, sum = ("0"):rep(1 << 20), 0
  local same, shorter, by_text = map, map:sub(2), { [map] = 1 }
  rpg.rule("reader", { run = function()
    for i = 1, 300000 do
      sum = sum + (map == same and map ~= shorter and type(map) == "string" and map:byte(i) + by_text[map])
    end
  end })
  rpg.tick()
  lu.assertEquals({ sum, rpg.errors() }, { 300000 * 49, {} })
end

function TestBudgets.test_reads_shorten_the_tick_and_leave_each_call_its_budget()
  local hero, finished = rpg.spawn("hero"), 0
  for i = 1, 5 do
    rpg.rule("reader " .. i, { run = function()
      local e = hero
      for _ = 1, 3000000 do e:is "a" end
      finished = finished + 1
    end })
  end
  rpg.tick()
  fixture.reported("overload")
  lu.assertEquals(finished, 3)
end

function TestBudgets.test_a_call_cannot_go_on_overflowing_the_stack()
  local overflows = 0
  local function deeper() return 1 + deeper() end
  rpg.rule("abyss", { run = function()
    while not pcall(deeper) do overflows = overflows + 1 end
  end })
  rpg.tick()
  fixture.reported("budget", "abyss")
  lu.assertEquals(overflows, 2)
end
