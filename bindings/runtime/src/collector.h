/* The host's say in when Lua collects garbage. */
#ifndef RPG_RUNTIME_COLLECTOR_H
#define RPG_RUNTIME_COLLECTOR_H

#include "runtime_state.h"

void rpg_collector_set_pace(lua_State *lua);
/* Whether the collector runs is the host's choice, but Lua keeps it where a restore rewinds it. */
void rpg_collector_follow_host(const rpg_runtime *runtime);

#endif
