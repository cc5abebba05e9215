#include "attached/files.h"

#include "platform.h"

#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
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

/* Gives the size, and reads as much as fits. No file is open while Lua may raise an error. */
static size_t read_file(lua_State *lua, const char *path, char *buffer, size_t capacity) {
  FILE *stream = rpg_platform_open_file(path);
  long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  bool is_read = size >= 0 && fseek(stream, 0, SEEK_SET) == 0 &&
                 (capacity == 0 || fread(buffer, 1, capacity, stream) == capacity);
  int cause = errno;
  if (stream)
    fclose(stream);
  if (!is_read)
    luaL_error(lua, "cannot read '%s': %s", path, strerror(cause));
  return (size_t)size;
}

const char *rpg_attached_read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents) {
  /* As in the rest of the module: the world may be gone, or in the middle of a call. */
  if (lua_gc(lua, LUA_GCISRUNNING) < 0)
    luaL_error(lua, "rpg cannot be used from a __gc metamethod");
  const char *path = strlen(name.data) == name.size ? find_sheet(lua, name.data) : NULL;
  if (!path)
    luaL_error(lua, "sheet '%s' not found in the current folder or those of package.path",
               name.data);
  size_t size = read_file(lua, path, NULL, 0);
  char *buffer = lua_newuserdatauv(lua, size, 0);
  read_file(lua, path, buffer, size);
  *contents = (rpg_bytes){buffer, size};
  return lua_pushstring(lua, path);
}
