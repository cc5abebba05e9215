/* The main script: a coroutine that `rpg.tick` suspends. */
#ifndef RPG_RUNTIME_MAIN_SCRIPT_H
#define RPG_RUNTIME_MAIN_SCRIPT_H

#include "runtime_state.h"

/* The body of `rpg.tick(count)`. */
int rpg_main_script_wait(rpg_runtime *runtime, lua_State *lua, int64_t count);
/* After each tick: resumes the script if its wait is over. */
rpg_status rpg_main_script_count_tick(rpg_runtime *runtime);
/* A message handler for a call that raises its error again. It leaves the error as it is, and
 * keeps the traceback in case that error goes on to end the main script. */
int rpg_main_script_keep_traceback(lua_State *lua);

#endif
