-- Each way round the instruction count ends in a report, and the world goes on.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

local function spin()
  while true do end
end

local function forever(action, ...)
  while true do
    action(...)
  end
end

local function closing(handler)
  return setmetatable({}, { __close = handler })
end

local function endless_list()
  return setmetatable({}, { __len = function() return math.maxinteger - 1 end, __index = type })
end

local function megabyte(byte)
  return byte:rep(1 << 20)
end

local function numbers(count)
  local list = {}
  for i = 1, count do
    list[i] = i
  end
  return list
end

local escapes = {
  a_loop = spin,
  pcall = function() forever(pcall, spin) end,
  an_xpcall_handler = function() forever(xpcall, spin, spin) end,
  the_handler_of_an_ordinary_error = function() forever(xpcall, error, spin) end,
  close = function()
    local _ <close> = closing(spin)
    spin()
  end,
  close_handlers_that_multiply = function()
    local function multiply()
      local _ <close> = closing(multiply)
      local _ <close> = closing(multiply)
      spin()
    end
    pcall(multiply)
  end,
  the_tostring_of_an_error = function() error(setmetatable({}, { __tostring = spin })) end,
  a_load_reader = function() forever(load, spin) end,
  a_load_reader_in_c = function() load(math.random) end,
  compiling = function() forever(load, megabyte(" ")) end,
  requiring_what_is_missing = function() forever(pcall, require, "missing") end,
  collecting = function() forever(collectgarbage) end,

  backtracking = function() ("a"):rep(60):find(("a*"):rep(30) .. "b") end,
  lazy_backtracking = function() ("a"):rep(60):match(("a-"):rep(30) .. "b") end,
  gmatch = function() ("a"):rep(40):gmatch(("a?"):rep(40) .. ("a"):rep(40) .. "b")() end,
  gsub = function() megabyte("a"):gsub("a*b", "") end,
  a_balance = function() megabyte("("):find("%b()") end,
  a_large_set = function() megabyte("a"):find("[" .. megabyte("b") .. "]") end,
  a_frontier = function() megabyte("a"):find("%f[" .. megabyte("b") .. "]") end,
  a_back_reference = function() megabyte("a"):find("(a*)%1b") end,
  a_plain_find = function() megabyte("aaaa"):find(megabyte("a") .. "b", 1, true) end,
  an_empty_replacement = function() megabyte("a"):gsub("", megabyte("%0")) end,

  repeating_nothing = function() (""):rep(math.maxinteger) end,
  repeating = function() forever(string.rep, "x", 1 << 24) end,
  upper = function() forever(string.upper, megabyte("a")) end,
  reverse = function() forever(string.reverse, megabyte("a")) end,
  sub = function() forever(string.sub, megabyte("a"), 2) end,
  byte = function() forever(string.byte, megabyte("a"), 1, 1 << 19) end,
  format = function() forever(string.format, "%.1s", megabyte("a")) end,
  packsize = function() forever(string.packsize, megabyte(" ")) end,
  tonumber = function() forever(tonumber, megabyte(" ")) end,
  utf8_len = function() forever(utf8.len, megabyte("a")) end,
  utf8_offset = function() forever(utf8.offset, megabyte("a"), 1 << 20) end,
  utf8_codepoint = function() forever(utf8.codepoint, megabyte("a"), 1, 1 << 19) end,

  move = function() table.move({}, 1, math.maxinteger - 1, 2) end,
  insert = function() table.insert(endless_list(), 1, true) end,
  remove = function() table.remove(endless_list(), 1) end,
  concat = function() table.concat(endless_list()) end,
  unpack = function() forever(table.unpack, {}, 1, 1 << 19) end,
  sort = function() table.sort(endless_list()) end,
  a_sort_comparison_in_c = function() forever(table.sort, numbers(10000), rawequal) end,
  pairs = function() forever(pairs, numbers(100000)) end,

  concatenation = function() forever(function(text) return text .. text end, megabyte("a")) end,
  equality = function() forever(function(a, b) return a == b end, megabyte("a"), megabyte("a")) end,
  arithmetic_on_text = function() forever(function(text) return text + 1 end, megabyte(" ") .. "1") end,
  varargs = function() forever(type, table.unpack(numbers(100000))) end,
}

TestBudgets = {}

function TestBudgets.setUp()
  fixture.world()
end

for name, escape in pairs(escapes) do
  TestBudgets["test_a_run_cannot_escape_by_" .. name] = function()
    local beats = 0
    rpg.rule("runaway", { run = escape })
    rpg.rule("heart", { run = function() forever(function() beats = beats + 1; rpg.wait() end) end })
    rpg.tick(2)
    fixture.reported("budget", "runaway")
    lu.assertEquals(beats, 2)
  end
end

-- Hooks are not called as runs are, so what catches errors is tried on them too.
for _, name in ipairs({ "pcall", "an_xpcall_handler", "close", "the_tostring_of_an_error" }) do
  TestBudgets["test_a_hook_cannot_escape_by_" .. name] = function()
    local sum = 0
    rpg.buff("runaway", { on_start = escapes[name] })
    rpg.buff("honest", { on_start = function() sum = #numbers(100000) end })
    local e = rpg.spawn("e")
    e:apply("runaway")
    e:apply("honest")
    fixture.reported("budget", "runaway")
    lu.assertEquals(sum, 100000)
  end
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
