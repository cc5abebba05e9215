std = "lua54"
max_line_length = 120
-- The files of a release stay as they were, since its recording holds their hashes.
exclude_files = { "build", "tests/released" }

-- The global `rpg` has the fields that the editor's definition files give it.
local api = {}
local topics = "rpg abilities buffs combat displays effects entities events items rules text values what_if"
for topic in topics:gmatch("%S+") do
  for line in io.lines("scripts/types/" .. topic .. ".lua") do
    api[#api + 1] = line:match("^function rpg%.([%w_]+)") or line:match("^rpg%.([%w_]+) =")
  end
end
read_globals = { rpg = { fields = api } }

-- What the sandbox takes away.
for _, folder in ipairs({ "scripts", "examples" }) do
  files[folder].not_globals = { "coroutine", "debug", "dofile", "io", "loadfile", "os", "package" }
end

-- These run in LuaJIT, outside the sandbox.
for _, file in ipairs({ "examples/luajit/declare.lua", "examples/luajit/main.lua", "tests/embedding" }) do
  files[file] = { std = "luajit", read_globals = { "io", "os" } }
end

-- Definitions make the global, and have no bodies in which to use their arguments and classes.
files["scripts/types"] = { new_read_globals = {}, globals = { "rpg" }, unused_args = false, ignore = { "241" } }

-- luaunit finds its suites among the globals.
files["**/test_*.lua"].ignore = { "11[123]/Test%u.*" }

-- Scripts assign the world's values.
files["tests/runtime/faults"].globals = { "rpg.world" }

-- A save must hold a global too.
files["tests/cli/scenes/state.lua"].globals = { "chest_opened" }
