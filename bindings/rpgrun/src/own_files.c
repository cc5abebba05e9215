#include "own_files.h"

#include <string.h>

extern const rpg_embedded_file rpgrun_scripts[];

const rpg_embedded_file *find_embedded(const rpg_embedded_file *table, const char *path) {
  while (table->path && strcmp(table->path, path) != 0)
    table++;
  return table->path ? table : NULL;
}

void push_own_script(lua_State *lua, const char *name) {
  const char *path = lua_pushfstring(lua, "%s.lua", name);
  const rpg_embedded_file *file = find_embedded(rpgrun_scripts, path);
  if (!file) {
    luaL_error(lua, "rpgrun was built without %s", path);
    return;
  }
  const char *chunk_name = lua_pushfstring(lua, "@rpg/(%s)", name);
  if (luaL_loadbuffer(lua, (const char *)file->bytes, file->size, chunk_name) != LUA_OK)
    lua_error(lua);
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}
