/* Bringing up to date what the standard library keeps in an entity's `data`, where each module has
 * a table under its own name.
 *
 * The modules cannot say this themselves: a character may pass through a world that has required
 * none of them, and its readings of the clock must follow there too. */
#include <string.h>

#include "persist/persist.h"

enum { MOST_TICK_FIELDS = 2 };

typedef struct module_data {
  const char *module;
  /* If given, each key follows the renaming of the trait that has it as its name after this. */
  const char *trait_prefix;
  const char *tick_fields[MOST_TICK_FIELDS]; /* of each entry: an import moves them to its clock */
  bool stays_behind;                         /* an import leaves all of it out */
} module_data;

static const module_data LIBRARY[] = {
    {"rpg.procs", .trait_prefix = "proc: ", .tick_fields = {"ready", "tried"}},
    {"rpg.statuses", .tick_fields = {"ends"}},
    {"rpg.turns", .stays_behind = true}};

typedef struct renamer {
  lua_State *lua;
  rpg_loading *loading;
  const char *prefix;
} renamer;

static const char *follow_trait(void *context, const char *name) {
  const renamer *self = context;
  const size_t prefix_length = strlen(self->prefix);
  const char *trait = lua_pushfstring(self->lua, "%s%s", self->prefix, name);
  const char *renamed = rpg_loading_rename(self->loading, RPG_DEFINITION_TRAIT, trait);
  if (renamed) {
    const bool is_other = renamed != trait && strncmp(renamed, self->prefix, prefix_length) == 0;
    renamed = is_other ? renamed + prefix_length : name;
  }
  lua_pop(self->lua, 1);
  return renamed;
}

/* For one field of each table in the table on top. */
static void shift_ticks(lua_State *lua, const char *field, int64_t shift) {
  const int entries = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, entries); lua_settop(lua, entries + 1)) {
    lua_pushstring(lua, field);
    lua_pushvalue(lua, -1);
    if (lua_istable(lua, entries + 2) && lua_rawget(lua, entries + 2) == LUA_TNUMBER) {
      lua_pushinteger(lua, shift);
      lua_arith(lua, LUA_OPADD);
      lua_rawset(lua, entries + 2);
    }
  }
}

/* The module's table is on top, above `data`. */
static void update_module(lua_State *lua, rpg_loading *loading, const module_data *kept) {
  if (kept->trait_prefix)
    rpgl_rename_keys(lua, follow_trait, &(renamer){lua, loading, kept->trait_prefix});
  if (!rpg_loading_is_import(loading))
    return;
  for (size_t i = 0; i < MOST_TICK_FIELDS && kept->tick_fields[i]; i++)
    shift_ticks(lua, kept->tick_fields[i], rpg_loading_shift(loading));
  if (kept->stays_behind) {
    lua_pushstring(lua, kept->module);
    lua_pushnil(lua);
    lua_rawset(lua, -4);
  }
}

void rpgl_update_library_state(lua_State *lua, rpg_loading *loading) {
  for (size_t i = 0; i < RPGL_COUNT(LIBRARY); i++) {
    lua_pushstring(lua, LIBRARY[i].module);
    if (lua_rawget(lua, -2) == LUA_TTABLE)
      update_module(lua, loading, &LIBRARY[i]);
    lua_pop(lua, 1);
  }
}
