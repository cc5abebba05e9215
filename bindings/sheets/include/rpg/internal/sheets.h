/* `rpg.read_table` and `rpg.affix_table`, for any Lua state that has the `rpg` module. */
#ifndef RPG_SHEETS_H
#define RPG_SHEETS_H

#include "rpg/base.h"

#include <lua.h>

/* What the owner of the state does for them. Both may raise an error. */
typedef struct rpg_sheets_host {
  /* Finds and reads a sheet. It leaves on the stack the path that messages show, and returns it. */
  const char *(*read_file)(lua_State *lua, rpg_bytes name, rpg_bytes *contents);
  /* Charges the script's budget. May be null. */
  void (*spend)(lua_State *lua, uint64_t instructions);
} rpg_sheets_host;

/* Adds the functions to the module on top of the stack. `host` is copied. */
void rpg_sheets_open(lua_State *lua, rpg_world *world, const rpg_sheets_host *host);

#endif
