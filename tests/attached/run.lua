-- Runs the acceptance suites, and those beside this file, in the stock interpreter.
-- Usage, from the project's root: lua5.4 tests/attached/run.lua RPG_SO LUAUNIT_FOLDER
package.cpath = arg[1]:gsub("rpg(%.%w+)$", "?%1")
package.path = "tests/lua/acceptance/?.lua;tests/attached/?.lua;" .. arg[2] .. "/?.lua"

local lu = require "luaunit"
require "rpg"
warn "@off" -- the tests cause faults on purpose

local suites = 0
for path in assert(io.popen("ls tests/lua/acceptance/test_*.lua tests/attached/test_*.lua")):lines() do
  dofile(path)
  suites = suites + 1
end
assert(suites > 1, "the suites were not found")

-- These test what only a runtime's own state promises.
os.exit(lu.LuaUnit.run(
  "--exclude", "TestFaults.test_an_endless_rule_is_stopped_even_inside_pcall",
  "--exclude", "TestMoving",
  "--exclude", "TestSaves.test_sorting_is_stable"
), true)
