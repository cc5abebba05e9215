/* What comes into a run from outside, and repeating it: inputs, host functions and replays. */
#ifndef RPG_RUNTIME_REPLAY_REPLAY_H
#define RPG_RUNTIME_REPLAY_REPLAY_H

#include "replay/recording.h"
#include "runtime_state.h"

/* ---- Inputs ---- */

/* Records and applies a copy from input_copy.h. One that was scheduled has no caller to give an
 * error to, and reports it. */
rpg_status rpg_inputs_apply(rpg_runtime *runtime, const rpg_input_def *input, bool is_scheduled);
/* Applies the inputs of the coming tick. */
void rpg_inputs_apply_due(rpg_runtime *runtime);
void rpg_inputs_close(rpg_replay_state *replay);

/* ---- Host functions: `rpg.host` ---- */

typedef struct rpg_host_function {
  char *name;
  rpg_host_fn *function; /* null for one that only a recording knows */
  void *context;
} rpg_host_function;

/* Gives the module at that index its `host`. */
void rpg_host_functions_open(lua_State *lua, int module);
/* Lists a function by this name unless there is one. Null if memory is out. */
rpg_host_function *rpg_host_functions_declare(rpg_runtime *runtime, const char *name);
void rpg_host_functions_close(rpg_replay_state *replay);
/* It needs two free slots. */
void rpg_push_plain(lua_State *lua, const rpg_plain *value);

/* For saves. */
extern const rpg_native_closure rpg_host_function_closure;

/* ---- Playing a recording ---- */

/* After a tick that ended with `status`: checks it, and plays what came before the next. */
rpg_status rpg_replay_follow_tick(rpg_runtime *runtime, rpg_status status);
/* Warns if a file that has just been read is not the one that the recording was made with. */
void rpg_replay_compare_file(rpg_runtime *runtime, const rpg_found_file *file, uint64_t hash);
/* The version that a replay must read now in place of this file, or null. */
const rpg_file_version *rpg_replay_version(const rpg_runtime *runtime, const char *name);
/* Gives the call the answer that was recorded. */
void rpg_replay_answer(rpg_runtime *runtime, const char *function, rpg_host_call *call);

/* ---- The sync test ---- */

/* Does rpg_runtime_step() twice, to find what a restore does not bring back. */
rpg_status rpg_sync_test_step(rpg_runtime *runtime);
/* Does nothing unless a tick is being tested. */
void rpg_sync_test_note_call(rpg_runtime *runtime, const char *function, const rpg_host_call *call);

#endif
