-- The main script of `rpgrun test`: runs one test file with luaunit, and records each result.

---@class SuiteHost
---@field test_file fun()
---@field luaunit_source string
---@field lasting_modules table<string, any> what `require` keeps through `rpg.reset`
---@field traceback fun(message?: string, level?: integer): string
---@field record fun(outcome: "passed"|"skipped"|"failed", test?: string, explanation?: string)
local host = ...

-- A test may replace any global.
local take_errors, ipairs, select, concat = rpg.errors, ipairs, select, table.concat
local find, format, gmatch, gsub = string.find, string.format, string.gmatch, string.gsub

local function nothing() end

--- luaunit's globals: the tests' own, and stand-ins for what the sandbox withholds.
local luaunit_globals = setmetatable({
  debug = { traceback = host.traceback },
  io = {},
  os = { clock = function() return 0 end, date = nothing, getenv = nothing, exit = error },
  math = setmetatable({ randomseed = nothing }, { __index = math }),
}, { __index = _G })

local luaunit = assert(load(host.luaunit_source, "=luaunit", "t", luaunit_globals))()
-- A test that loads a save must not take the runner back with it.
host.lasting_modules.luaunit = rpg.transient(luaunit)

--- Takes the reported errors.
---@return string[] lines one for each
local function untaken_errors()
  local lines = {}
  for i, report in ipairs(take_errors()) do
    local repeats = report.count > 1 and format(", %d times", report.count) or ""
    lines[i] = format("an error was not taken with rpg.errors() (%s%s): %s", report.code, repeats, report.message)
  end
  return lines
end

--- Adds a failure's message, and the frames of its traceback that lie in the tests' own files.
---@param lines string[]
---@param message string
---@param trace? string
local function explain(lines, message, trace)
  lines[#lines + 1] = message
  for frame in gmatch(trace or "", "\n\t([^\n]*)") do
    if find(frame, ":%d+:") and not find(frame, "^luaunit:") and not find(frame, "^rpgrun test:") then
      lines[#lines + 1] = "  at " .. gsub(frame, ": in upvalue ", ": in ")
    end
  end
end

--- Records what went wrong outside any test, if anything did.
---@param message? string
---@param trace? string
local function check_outside_tests(message, trace)
  local lines = untaken_errors()
  if message then
    explain(lines, message, trace)
  end
  if #lines > 0 then
    host.record("failed", nil, concat(lines, "\n"))
  end
end

local runner = luaunit.LuaUnit.new()

-- luaunit has no place for a failure in setupSuite, setupClass and their teardowns.
-- The result is the last argument: luaunit 3.5 has one before it.
function runner:updateStatus(...)
  if self.result.currentNode then
    luaunit.LuaUnit.updateStatus(self, ...)
  else
    local result = select(-1, ...)
    check_outside_tests(result.msg, result.trace)
  end
end

function runner:endTest()
  local test = self.result.currentNode
  local lines = untaken_errors()
  if test:isFailure() or test:isError() then
    explain(lines, test.msg, test.stackTrace)
  end
  if #lines > 0 then
    host.record("failed", test.testName, concat(lines, "\n"))
  else
    host.record(test:isSkipped() and "skipped" or "passed")
  end
  luaunit.LuaUnit.endTest(self)
end

local trace
local is_loaded, problem = xpcall(host.test_file, function(raised)
  trace = host.traceback()
  return tostring(raised)
end)
check_outside_tests(not is_loaded and problem or nil, trace)
if is_loaded then
  runner:runSuite("--output", "nil")
  check_outside_tests()
end
