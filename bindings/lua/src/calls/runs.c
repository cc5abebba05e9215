/* Starting, resuming and ending the coroutines of runs. */
#include "calls/runs.h"

#include <assert.h>
#include <string.h>

#include "api/api.h"
#include "base/protected_calls.h"
#include "calls/handlers.h"
#include "vm/threads.h"

_Static_assert(sizeof(void *) <= sizeof(uint64_t), "a run's state must hold an address");

static lua_State *thread_of(const rpg_call *call) { return rpgl_thread_of(call->state); }

static void set_thread(rpg_call *call, const lua_State *thread) {
  call->state = rpgl_state_of(thread);
}

void rpgl_forget_runs(rpgl_frame *frame) {
  frame->binding->pool_count = 0;
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->threads_ref);
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->conditions_ref);
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &frame->binding->loaded_threads_ref);
}

/* ---- Threads ---- */

static lua_State *take_thread(rpgl_frame *frame) {
  rpgl_binding *binding = frame->binding;
  if (binding->pool_count > 0)
    return binding->pool[--binding->pool_count];
  rpgl_push_ref(frame->lua, binding->threads_ref);
  lua_State *thread = lua_newthread(frame->lua);
  lua_rawsetp(frame->lua, -2, thread);
  lua_pop(frame->lua, 1);
  return thread;
}

static void discard_thread(rpgl_binding *binding, const lua_State *thread) {
  rpgl_drop_conditions(binding, thread);
  rpgl_forget_thread_in(binding, binding->threads_ref, thread);
}

/* For the thread on top, which stays there. */
static void keep_thread_in(lua_State *lua, int ref) {
  rpgl_push_ref(lua, ref);
  lua_pushvalue(lua, -2);
  lua_rawsetp(lua, -2, lua_tothread(lua, -1));
  lua_pop(lua, 1);
}

void rpgl_keep_loaded_thread(rpgl_frame *frame) {
  keep_thread_in(frame->lua, frame->binding->loaded_threads_ref);
  keep_thread_in(frame->lua, frame->binding->threads_ref);
}

static void discard_all_but_loaded(rpgl_binding *binding) {
  lua_State *lua = binding->caller;
  binding->pool_count = 0;
  rpgl_push_ref(lua, binding->loaded_threads_ref);
  rpgl_push_ref(lua, binding->threads_ref);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 2)) {
    const lua_State *thread = lua_tothread(lua, -1);
    if (lua_rawgetp(lua, -4, thread) == LUA_TNIL)
      discard_thread(binding, thread);
  }
  lua_pop(lua, 2);
}

void rpgl_end_loading_runs(rpgl_binding *binding, rpg_load_outcome outcome) {
  lua_State *lua = binding->caller;
  if (outcome == RPG_LOAD_REPLACED_PLAY)
    discard_all_but_loaded(binding);
  rpgl_push_ref(lua, binding->loaded_threads_ref);
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
    if (outcome == RPG_LOAD_DISCARDED)
      discard_thread(binding, lua_tothread(lua, -1));
    rpgl_forget_thread_in(binding, binding->loaded_threads_ref, lua_tothread(lua, -1));
  }
  lua_pop(lua, 1);
}

void rpgl_replace_thread(rpgl_frame *frame, lua_State *old, lua_State *thread) {
  lua_State *lua = frame->lua;
  const rpgl_binding *binding = frame->binding;
  lua_pushthread(thread);
  lua_xmove(thread, lua, 1);
  keep_thread_in(lua, binding->threads_ref);
  rpgl_push_ref(lua, binding->conditions_ref);
  lua_rawgetp(lua, -1, old);
  lua_rawsetp(lua, -2, thread);
  lua_pop(lua, 2);
  rpgl_forget_thread_in(binding, binding->conditions_ref, old);
  rpgl_forget_thread_in(binding, binding->threads_ref, old);
}

static void recycle_thread(rpgl_binding *binding, lua_State *thread) {
  assert(lua_status(thread) == LUA_OK);
  if (binding->pool_count == RPGL_POOLED_THREADS) {
    discard_thread(binding, thread);
    return;
  }
  lua_settop(thread, 0);
  binding->pool[binding->pool_count++] = thread;
}

/* ---- Running ---- */

static void end_failed_run(rpgl_binding *binding, lua_State *thread, int status) {
  if (status == LUA_YIELD && !rpgl_over_budget(binding)) {
    rpg_fail_call(binding->world, RPG_ERROR_SCRIPT,
                  "a run may yield only through rpg.wait, rpg.wait_until or rpg.wait_event", NULL);
  } else {
    rpgl_report_thread(binding, thread, status);
  }
  /* Nothing more of a call runs once it has blown its budget, not even its __close handlers. */
  if (!rpgl_over_budget(binding)) {
    const int close_status = rpgv_close_thread(thread);
    if (rpgl_over_budget(binding))
      rpgl_report_thread(binding, thread, close_status);
  }
  discard_thread(binding, thread);
}

RPGL_OUT_OF_LINE static void end_run(rpgl_binding *binding, rpg_call *call, int status) {
  lua_State *thread = thread_of(call);
  set_thread(call, NULL);
  if (status == LUA_OK && !rpgl_over_budget(binding))
    recycle_thread(binding, thread);
  else
    end_failed_run(binding, thread, status);
}

static void run_until_wait(rpgl_binding *binding, rpg_call *call, int arguments) {
  assert(binding->running == NULL); /* Only the queue enters a run, so none is inside another. */
  int results = 0;
  binding->running = thread_of(call);
  binding->resuming = call;
  binding->began_wait = false;
  rpgl_enter_thread(binding, binding->running);
  const int status = lua_resume(binding->running, NULL, arguments, &results);
  binding->running = NULL;
  binding->resuming = NULL;
  if (status != LUA_YIELD || !binding->began_wait || rpgl_over_budget(binding))
    end_run(binding, call, status);
}

static void prepare_run(rpgl_frame *frame, void *argument) {
  rpg_call *call = argument;
  const int arguments = rpgl_push_rule_call(frame, call);
  lua_State *thread = take_thread(frame);
  lua_xmove(frame->lua, thread, arguments + 1);
  set_thread(call, thread);
}

/* What prepare_run() comes to when all that it needs exists, and so nothing can raise an error. */
static bool prepare_plain_run(rpgl_binding *binding, rpg_call *call) {
  const bool is_plain = binding->pool_count > 0 && !call->event && RPG_IS_NULL(call->effect);
  const uint32_t subject = is_plain ? rpg_attachment(binding->world, RPG_HANDLE(call->entity)) : 0;
  if (subject == 0)
    return false;
  lua_State *thread = binding->pool[--binding->pool_count];
  rpgl_push_ref_quickly(binding, thread, call->ref);
  rpgl_push_ref_quickly(binding, thread, subject);
  lua_pushnil(thread);
  set_thread(call, thread);
  return true;
}

void rpgl_start_run(rpgl_binding *binding, rpg_call *call) {
  set_thread(call, NULL);
  if (!rpgl_over_budget(binding) && prepare_plain_run(binding, call)) {
    run_until_wait(binding, call, 2);
  } else if (rpgl_try_and_report(binding, prepare_run, call)) {
    run_until_wait(binding, call, lua_gettop(thread_of(call)) - 1);
  } else if (thread_of(call)) {
    recycle_thread(binding, thread_of(call));
    set_thread(call, NULL);
  }
}

void rpgl_resume_run(rpgl_binding *binding, rpg_call *call) { run_until_wait(binding, call, 0); }

void rpgl_abort_run(rpgl_binding *binding, rpg_call *call) {
  lua_State *thread = thread_of(call);
  if (!thread)
    return;
  set_thread(call, NULL);
  /* A rule that is switched off has no budget, and its __close handlers do not run. Those of a run
   * that has moved will run in its new world. */
  if (!rpgl_over_budget(binding) && !call->result) {
    const bool sets_locale = rpg_enter_scripts_locale(binding->host_locale);
    rpgl_enter_thread(binding, thread);
    const int status = rpgv_close_thread(thread);
    rpg_leave_scripts_locale(binding->host_locale, sets_locale);
    if (status != LUA_OK || rpgl_over_budget(binding))
      rpgl_report_thread(binding, thread, status);
  }
  discard_thread(binding, thread);
}
