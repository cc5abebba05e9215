std = "lua54"
max_line_length = 120
exclude_files = { ".rpg" }

read_globals = { "rpg" }
-- What scripts do not get.
not_globals = { "coroutine", "debug", "dofile", "io", "loadfile", "os", "package" }

-- luaunit finds its suites among the globals.
files["**/test_*.lua"].ignore = { "11[123]/Test%u.*" }
