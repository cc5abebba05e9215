-- From the project's root: luarocks --lua-version 5.4 make bindings/lua/rpg-scm-1.rockspec
rockspec_format = "3.0"
package = "rpg"
version = "scm-1"
source = { url = "." }

description = {
  summary = "A scriptable rule engine for role-playing games",
  detailed = "Stats, buffs, items, affixes and rules, run by a C core in the host's own Lua state.",
}

dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "cmake",
  variables = {
    BUILD_TESTING = "OFF",
    CMAKE_BUILD_TYPE = "None", -- the flags are LuaRocks' own
    CMAKE_C_FLAGS = "$(CFLAGS)",
    RPG_BUILD_PROGRAM = "OFF",
    RPG_BUILD_SHARED = "OFF",
    RPG_INSTALL = "OFF",
    RPG_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
    RPG_STATIC_LUA = "OFF",
  },
  install_pass = false,
  install = { lib = { rpg = "build.luarocks/module/rpg.so" } },
  copy_directories = {},
}
