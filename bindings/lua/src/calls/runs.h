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

/* Starts afresh, without closing the threads that there were. */
void rpgl_forget_runs(rpgl_frame *frame);

/* The same for a world that keeps its definitions. It neither allocates nor raises. */
void rpgl_drop_runs(rpgl_binding *binding);

void rpgl_start_run(rpgl_binding *binding, rpg_call *call);
void rpgl_resume_run(rpgl_binding *binding, rpg_call *call);
void rpgl_abort_run(rpgl_binding *binding, rpg_call *call);

/* Raises unless the frame is a run's, and may yield. */
void rpgl_check_can_wait(rpgl_frame *frame);

/* Yields, once the engine has been told what for. `finish` gives the results. */
static inline int rpgl_suspend(rpgl_binding *binding, lua_KFunction finish, lua_KContext context) {
  binding->began_wait = true;
  return lua_yieldk(binding->running, 0, context, finish);
}

/* Gives the running thread `count` places, all 0, for the anchors of its wait_until's functions.
 * They are dropped with its wait or with the thread, so that an error on the way loses none. */
uint32_t *rpgl_hold_conditions(rpgl_frame *frame, size_t count);
void rpgl_drop_conditions(rpgl_binding *binding, const lua_State *thread);

#endif
