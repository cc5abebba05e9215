#include "own_scripts.h"

#include "rpg/internal/embedded.h"

#include <string.h>

extern const rpg_embedded_file rpgrun_scripts[];

void push_own_script(lua_State *lua, const char *name) {
  const char *path = lua_pushfstring(lua, "%s.lua", name);
  const rpg_embedded_file *file = rpgrun_scripts;
  while (file->path && strcmp(file->path, path) != 0)
    file++;
  if (!file->path)
    luaL_error(lua, "rpgrun was built without %s", path);
  const char *chunk_name = lua_pushfstring(lua, "@rpg/(%s)", name);
  if (luaL_loadbuffer(lua, (const char *)file->bytes, file->size, chunk_name) != LUA_OK)
    lua_error(lua);
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}
