#ifndef RPG_RUNTIME_FRAMES_H
#define RPG_RUNTIME_FRAMES_H

#include "runtime_state.h"

/* Whether the collector runs is the host's choice, but Lua keeps it where a restore rewinds it. */
void rpg_collector_follow_host(const rpg_runtime *runtime);

#endif
