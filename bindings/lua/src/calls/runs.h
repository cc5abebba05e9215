/* Runs: each is a coroutine, whose address the engine keeps in rpg_call.state. */
#ifndef RPGL_RUNS_H
#define RPGL_RUNS_H

#include <string.h>

#include "base/binding.h"

static inline lua_State *rpgl_thread_of(uint64_t state) {
  void *thread = NULL;
  memcpy((void *)&thread, &state, sizeof thread);
  return thread;
}

static inline uint64_t rpgl_state_of(const lua_State *thread) {
  uint64_t state = 0;
  memcpy(&state, (const void *)&thread, sizeof(void *));
  return state;
}

/* Starts afresh, without closing the threads that there were. */
void rpgl_forget_runs(rpgl_frame *frame);

/* Keeps the thread on top, which a load has made for a run. */
void rpgl_keep_loaded_thread(rpgl_frame *frame);
/* Drops the threads of the state that is not kept, without closing them. It neither allocates nor
 * raises. */
void rpgl_end_loading_runs(rpgl_binding *binding, rpg_load_outcome outcome);
/* Gives a waiting run another thread, and drops the old one without closing it. */
void rpgl_replace_thread(rpgl_frame *frame, lua_State *old, lua_State *thread);

void rpgl_start_run(rpgl_binding *binding, rpg_call *call);
void rpgl_resume_run(rpgl_binding *binding, rpg_call *call);
void rpgl_abort_run(rpgl_binding *binding, rpg_call *call);

#endif
