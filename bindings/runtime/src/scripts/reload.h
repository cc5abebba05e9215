/* The host's way to rpg.reload. */
#ifndef RPG_RUNTIME_RELOAD_H
#define RPG_RUNTIME_RELOAD_H

#include "runtime_state.h"

/* `module` is the index of the `rpg` table. */
void rpg_reload_open(lua_State *lua, int module);

#endif
