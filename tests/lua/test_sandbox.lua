-- What scripts get of Lua, and what they do not.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestSandbox = {}

function TestSandbox.setUp()
  fixture.world()
end

local function names_in(library)
  local names = {}
  for name in pairs(library) do
    names[#names + 1] = name
  end
  return table.concat(names, " ")
end

function TestSandbox.test_the_globals_are_these_and_no_more()
  lu.assertEquals(names_in(_G), "TestSandbox _G _VERSION arg assert collectgarbage error getmetatable ipairs load math "
    .. "next pairs pcall print rawequal rawget rawlen rawset require rpg select setmetatable string table tonumber "
    .. "tostring type utf8 xpcall")
end

function TestSandbox.test_string_and_table_are_whole_but_for_bytecode()
  lu.assertEquals(names_in(string),
    "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper")
  lu.assertEquals(names_in(table), "concat insert move pack remove sort unpack")
end

function TestSandbox.test_require_gives_the_libraries_that_are_there_and_no_others()
  lu.assertIs(require "string", string)
  lu.assertIs(require "rpg", _G.rpg)
  for _, name in ipairs({ "io", "os", "debug", "package", "coroutine" }) do
    fixture.raises(function() require(name) end, name, "not available")
  end
end

function TestSandbox.test_require_takes_only_names_below_the_script_folders()
  for _, name in ipairs({ "../lua/fixture", "a..fixture", "/fixture", ".fixture", "a\\b", "c:a", "fixture\0", "" }) do
    fixture.raises(function() require(name) end, "not a name below the script folders")
  end
  fixture.raises(function() require(("a"):rep(1000)) end, "too long")
end

function TestSandbox.test_a_reset_forgets_content_but_not_luaunit()
  local before = require "fixture"
  lu.assertIs(require "fixture", before)
  rpg.reset()
  lu.assertNotIs(require "fixture", before)
  lu.assertIs(require "luaunit", lu)
end

function TestSandbox.test_load_takes_text_only()
  lu.assertEquals(load("return 1 + x", "sum", "t", { x = 2 })(), 3)
  lu.assertIs(load("return rpg")(), rpg)
  for _, mode in ipairs({ "b", "bt", "t" }) do
    local chunk, message = load("\27Lua", "bytes", mode)
    lu.assertNil(chunk)
    lu.assertStrContains(message, "binary chunk")
  end
  local pieces = { "return ", "4", "2" }
  lu.assertEquals(load(function() return table.remove(pieces, 1) end)(), 42)
end

function TestSandbox.test_the_metatables_of_strings_and_handles_are_locked()
  rpg.buff("mark")
  local e = rpg.spawn("e")
  for _, value in ipairs({ "", e, e:apply("mark"), e:modify({ "attack", add = 1 }) }) do
    lu.assertNotEquals(type(getmetatable(value)), "table")
  end
  lu.assertEquals({ ("a"):upper(), "10" + 1, -"2" }, { "A", 11, -2 })
end

function TestSandbox.test_finalizers_are_refused()
  fixture.raises(function() setmetatable({}, { __gc = print }) end, "__gc", "test_sandbox.lua")
  fixture.raises(function() setmetatable({}, { __gc = false }) end, "__gc")
end

function TestSandbox.test_a_class_library_may_ask_for_a_weak_table()
  local subclasses = setmetatable({}, { __mode = "k" })
  local cache = setmetatable({ {} }, { __mode = "kv" })
  subclasses[{}] = true
  collectgarbage()
  lu.assertNotNil(next(subclasses)) -- it stays strong, so that runs repeat
  lu.assertEquals({ cache[1], getmetatable(cache).__mode }, { {}, "kv" })
end

function TestSandbox.test_require_passes_and_first_gives_the_name_of_the_file()
  local named = { "reloaded.arguments", "reloaded/arguments.lua" }
  lu.assertEquals({ require "reloaded.arguments" }, { named, "reloaded/arguments.lua" })
  lu.assertEquals({ require "reloaded.arguments" }, { named })
end

function TestSandbox.test_random_and_unpack_take_what_luas_do()
  lu.assertEquals({ math.random("1"), math.random(2.0, "2") }, { 1, 2 })
  lu.assertEquals(math.type(math.random(0)), "integer")
  fixture.raises(function() math.random(1, 2, 3) end, "wrong number of arguments")
  fixture.raises(function() math.random(0.5) end, "no integer representation")
  fixture.raises(function() math.random(-1) end, "interval is empty")
  lu.assertEquals(select("#", table.unpack("abc")), 3)
  local problem
  rpg.rule("unpacking", { run = function() problem = select(2, pcall(table.unpack, {}, 1, 1e9)) end })
  rpg.tick()
  lu.assertStrContains(problem, "too many results")
end

function TestSandbox.test_randomseed_gives_the_seeds_that_repeat_the_sequence()
  local seen = {}
  for _, seeds in ipairs({ { 7 }, { 7, 1 }, { 7, 2 }, { 0.5 }, {} }) do
    local x, y = math.randomseed(table.unpack(seeds))
    local drawn = math.random(0)
    lu.assertEquals({ math.randomseed(x, y) }, { x, y })
    lu.assertEquals(math.random(0), drawn)
    lu.assertNil(seen[drawn])
    seen[drawn] = true
  end
  lu.assertEquals({ math.randomseed(7) }, { 7, 0 })
  lu.assertEquals({ math.randomseed() }, { 7, 0 })
end

function TestSandbox.test_adding_them_to_a_metatable_later_does_nothing()
  local metatable, finalized = {}, false
  local cache = setmetatable({ {} }, metatable)
  setmetatable({}, metatable)
  metatable.__mode = "v"
  metatable.__gc = function() finalized = true end
  collectgarbage()
  collectgarbage()
  lu.assertEquals({ cache[1], finalized }, { {}, false })
end

function TestSandbox.test_other_metamethods_may_be_added_later()
  local class = {}
  local object = setmetatable({}, class)
  class.__index = { answer = 42 }
  lu.assertEquals(object.answer, 42)
end

function TestSandbox.test_the_collector_can_be_run_but_not_steered()
  collectgarbage()
  local before = collectgarbage("count")
  local kept = ("x"):rep(1 << 20)
  lu.assertTrue(collectgarbage("count") >= before + 0.9 * #kept / 1024)
  for _, option in ipairs({ "stop", "generational", "incremental", "setpause" }) do
    fixture.raises(function() collectgarbage(option) end, "invalid option")
  end
end

function TestSandbox.test_protected_calls_pass_on_results_and_errors()
  lu.assertEquals({ pcall(math.max, 1, 2) }, { true, 2 })
  lu.assertEquals(select("#", pcall(function() return nil, nil end)), 3)
  lu.assertEquals({ pcall(error, "no") }, { false, "no" })
  lu.assertEquals({ xpcall(math.max, error, 1, 2) }, { true, 2 })
  lu.assertEquals({ xpcall(error, string.upper, "no") }, { false, "NO" })
end

function TestSandbox.test_ticks_pass_through_protected_calls()
  local function ticks_then(action)
    rpg.tick(2)
    return action("late", 0)
  end
  lu.assertEquals({ pcall(ticks_then, tostring) }, { true, "late" })
  lu.assertEquals({ pcall(ticks_then, error) }, { false, "late" })
  lu.assertEquals({ xpcall(ticks_then, string.upper, error) }, { false, "LATE" })
  lu.assertEquals(rpg.now(), 6)
end

function TestSandbox.test_a_tick_where_lua_cannot_yield_is_an_error()
  fixture.raises(function() table.sort({ 1, 2 }, function() rpg.tick() end) end, "rpg.tick", "yield")
  lu.assertEquals(rpg.now(), 0)
end

function TestSandbox.test_a_stop_cuts_one_wait_short_and_later_ones_tick()
  rpg.rule("end", { run = function() rpg.wait(2); rpg.stop() end })
  rpg.tick(10)
  lu.assertEquals(rpg.now(), 3)
  rpg.tick(10)
  lu.assertEquals(rpg.now(), 13)
end
