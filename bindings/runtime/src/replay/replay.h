/* Playing a recording. Where it stands is in the world's block. */
#ifndef RPG_RUNTIME_REPLAY_H
#define RPG_RUNTIME_REPLAY_H

#include "runtime_state.h"

/* After a tick that ended with `status`: checks it, and plays what came before the next. */
rpg_status rpg_replay_follow_tick(rpg_runtime *runtime, rpg_status status);
/* Gives the call the answer that was recorded. */
void rpg_replay_answer(rpg_runtime *runtime, const char *function, rpg_host_call *call);

#endif
