/* Bringing up to date what the standard library keeps in an entity's `data`, where each module has
 * a table under its own name. */
#include <string.h>

#include "persist/persist.h"

/* ---- Procs. Each one's cooldown and run of luck are under its name. That key follows the trait
 * which holds the proc's definition. ---- */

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

/* ---- Imports. The new world has another clock, and other fights. ---- */

/* For one field of each table in a module's table. */
static void shift_ticks(lua_State *lua, const char *module, const char *field, int64_t shift) {
  const int data = lua_gettop(lua);
  lua_pushstring(lua, module);
  if (lua_rawget(lua, data) == LUA_TTABLE) {
    for (lua_pushnil(lua); lua_next(lua, data + 1); lua_settop(lua, data + 2)) {
      lua_pushstring(lua, field);
      lua_pushvalue(lua, -1);
      if (lua_istable(lua, data + 3) && lua_rawget(lua, data + 3) == LUA_TNUMBER) {
        lua_pushinteger(lua, shift);
        lua_arith(lua, LUA_OPADD);
        lua_rawset(lua, data + 3);
      }
    }
  }
  lua_settop(lua, data);
}

void rpgl_update_library_state(lua_State *lua, rpg_loading *loading) {
  lua_pushliteral(lua, "rpg.procs");
  if (lua_rawget(lua, -2) == LUA_TTABLE)
    rpgl_rename_keys(lua, rename_proc, &(renamer){lua, loading});
  lua_pop(lua, 1);
  if (rpg_loading_is_import(loading)) {
    shift_ticks(lua, "rpg.procs", "ready", rpg_loading_shift(loading));
    shift_ticks(lua, "rpg.procs", "tried", rpg_loading_shift(loading));
    shift_ticks(lua, "rpg.statuses", "ends", rpg_loading_shift(loading));
    lua_pushliteral(lua, "rpg.turns");
    lua_pushnil(lua);
    lua_rawset(lua, -3);
  }
}
