#include "attached/library.h"

#include "rpg/attached.h"
#include "scripts/files.h"

#include <lauxlib.h>
#include <string.h>

/* "rpg/a/b.lua" is "rpg.a.b". */
static const char *push_module_name(lua_State *lua, const rpg_embedded_file *file) {
  lua_pushlstring(lua, file->path, strlen(file->path) - strlen(".lua"));
  const char *name = luaL_gsub(lua, lua_tostring(lua, -1), "/", ".");
  lua_remove(lua, -2);
  return name;
}

int rpg_attached_load_module(lua_State *lua) {
  const char *name = luaL_checkstring(lua, 1);
  const char *path = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, name, ".", "/"));
  const rpg_embedded_file *file = rpg_standard_library;
  while (file->path && strcmp(file->path, path) != 0)
    file++;
  if (!file->path)
    return luaL_error(lua, "module '%s' is not in rpg's standard library", name);
  const char *source = lua_pushfstring(lua, "@%s", path);
  if (luaL_loadbufferx(lua, (const char *)file->bytes, file->size, source, "t") != LUA_OK)
    return lua_error(lua);
  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

/* The name is on top of `package.preload`, and is popped. */
static void offer(lua_State *lua, lua_CFunction loader) {
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, -3) != LUA_TNIL) {
    lua_pop(lua, 2);
    return;
  }
  lua_pop(lua, 1);
  lua_pushcfunction(lua, loader);
  lua_rawset(lua, -3);
}

void rpg_attached_offer_modules(lua_State *lua) {
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  for (const rpg_embedded_file *file = rpg_standard_library; file->path; file++) {
    push_module_name(lua, file);
    offer(lua, rpg_attached_load_module);
  }
  lua_pushliteral(lua, "rpg");
  offer(lua, luaopen_rpg);
  lua_pop(lua, 1);
}

void rpg_attached_forget_library(lua_State *lua) {
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (const rpg_embedded_file *file = rpg_standard_library; file->path; file++) {
    push_module_name(lua, file);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
  }
  lua_pop(lua, 1);
}
