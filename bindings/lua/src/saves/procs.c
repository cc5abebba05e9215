/* The standard library keeps each proc's cooldown and run of luck in an entity's `data`, under the
 * proc's name. That key follows the trait which holds the proc's definition. */
#include <string.h>

#include "saves/saves.h"

#define HISTORIES "rpg.procs"
#define TRAIT_PREFIX "proc: "

typedef struct renamer {
  lua_State *lua;
  rpg_loading *loading;
} renamer;

static const char *rename_proc(void *context, const char *name) {
  const renamer *self = context;
  const size_t prefix_length = strlen(TRAIT_PREFIX);
  const char *trait = lua_pushfstring(self->lua, TRAIT_PREFIX "%s", name);
  const char *renamed = rpg_loading_rename(self->loading, RPG_DEFINITION_TRAIT, trait);
  if (renamed) {
    const bool is_other = renamed != trait && strncmp(renamed, TRAIT_PREFIX, prefix_length) == 0;
    renamed = is_other ? renamed + prefix_length : name;
  }
  lua_pop(self->lua, 1);
  return renamed;
}

void rpgl_update_procs(lua_State *lua, rpg_loading *loading) {
  lua_pushliteral(lua, HISTORIES);
  if (lua_rawget(lua, -2) == LUA_TTABLE)
    rpgl_rename_keys(lua, rename_proc, &(renamer){lua, loading});
  lua_pop(lua, 1);
}
