#include "attached/files.h"

#include "platform.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

/* Its text stays on the stack. */
static const char *push_search_path(lua_State *lua) {
  bool has_path = lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) == LUA_TTABLE &&
                  lua_getfield(lua, -1, LUA_LOADLIBNAME) == LUA_TTABLE &&
                  lua_getfield(lua, -1, "path") == LUA_TSTRING;
  return has_path ? lua_tostring(lua, -1) : "";
}

static const char *find_sheet(lua_State *lua, const char *name) {
  if (rpg_platform_is_ordinary_file(name))
    return name;
  for (const char *entry = push_search_path(lua); *entry; entry += *entry == ';') {
    size_t folder_length = strcspn(entry, "?;");
    if (entry[folder_length] == '?') {
      lua_pushlstring(lua, entry, folder_length);
      lua_pushstring(lua, name);
      lua_concat(lua, 2);
      if (rpg_platform_is_ordinary_file(lua_tostring(lua, -1)))
        return lua_tostring(lua, -1);
      lua_pop(lua, 1);
    }
    entry += strcspn(entry, ";");
  }
  return NULL;
}

static int push_text(lua_State *lua) {
  const rpg_file_text *text = lua_touserdata(lua, 1);
  lua_pushlstring(lua, text->data, text->size);
  return 1;
}

/* The copy is made in a protected call, so that running out of memory leaks nothing. */
static void push_contents(lua_State *lua, const char *path) {
  rpg_file_text text = {0};
  lua_pushcfunction(lua, push_text);
  lua_pushlightuserdata(lua, &text);
  const char *failure = rpg_platform_read_file(path, UINT64_MAX, false, &text);
  bool is_pushed = !failure && lua_pcall(lua, 1, 1, 0) == LUA_OK;
  free(text.data);
  if (failure)
    luaL_error(lua, "cannot read '%s': %s", path, failure);
  if (!is_pushed)
    lua_error(lua);
}

const char *rpg_attached_read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents) {
  /* As in the rest of the module: the world may be gone, or in the middle of a call. */
  if (lua_gc(lua, LUA_GCISRUNNING) < 0)
    luaL_error(lua, "rpg cannot be used from a __gc metamethod");
  const char *path = strlen(name.data) == name.size ? find_sheet(lua, name.data) : NULL;
  if (!path)
    luaL_error(lua, "sheet '%s' not found in the current folder or those of package.path",
               name.data);
  push_contents(lua, path);
  contents->data = lua_tolstring(lua, -1, &contents->size);
  return lua_pushstring(lua, path);
}
