/* Protected calls, and turning their errors into reports. */
#include "base/protected_calls.h"

#include <stdio.h>
#include <string.h>

#include "base/errors.h"
#include "base/stack.h"

enum { FALLBACK_MESSAGE_SIZE = RPGL_PLACE_SIZE + 64 };
/* In instructions. Lua searches all libraries for the name of each function in a traceback. */
enum { TRACEBACK_COST = 2000 };

typedef struct failure {
  int status;                /* Lua's */
  uint32_t value, traceback; /* anchors, or 0 */
  uint32_t message;          /* an anchor, or 0 */
  bool is_limit;
  lua_State *thread; /* the failed run's, or null */
  char place[RPGL_PLACE_SIZE];
} failure;

typedef struct rpgl_protected_call {
  rpgl_step *step;
  void *argument;
  failure *failure; /* null if nobody will ask */
} rpgl_protected_call;

static void anchor_top(rpgl_frame *frame, uint32_t *anchor) {
  const uint32_t replacement = rpgl_anchor(frame, -1);
  rpgl_drop_anchor(frame->binding, *anchor);
  *anchor = replacement;
}

/* Appends the frames of `thread` to the traceback on top. `site` may be null. */
static void append_cause(lua_State *lua, lua_State *thread, const char *site) {
  lua_Debug innermost;
  if (!thread || lua_status(thread) != LUA_OK || !lua_getstack(thread, 0, &innermost))
    return;
  luaL_traceback(lua, thread, NULL, 0);
  const char *frames = strchr(lua_tostring(lua, -1), '\n');
  lua_pushfstring(lua, "\ncaused by %s:%s", site ? site : "the main script", frames ? frames : "");
  lua_remove(lua, -2);
  lua_concat(lua, 2);
}

/* Hooks share a thread, so Lua's traceback ends at the outermost. What has set that off is in
 * progress on another thread: a run, or else the main script. */
static void push_traceback(const rpgl_frame *frame, lua_State *thread, int level) {
  lua_State *lua = frame->lua;
  const rpgl_binding *binding = frame->binding;
  luaL_checkstack(lua, LUA_MINSTACK, NULL); /* before 5.4.7, Lua takes more than it makes sure of */
  luaL_traceback(lua, thread, NULL, level);
  if (thread == binding->caller && binding->running)
    append_cause(lua, binding->running, binding->resuming->site);
  else if (thread == binding->caller && binding->host.main_script)
    append_cause(lua, binding->host.main_script(lua), NULL);
}

/* Takes the error value from the top of the stack, and the rest from `thread`. */
static void record_error(rpgl_frame *frame, failure *failed, lua_State *thread, int level) {
  lua_State *lua = frame->lua;
  rpgl_push_ref(lua, frame->binding->limit_error_ref);
  failed->is_limit = lua_isstring(lua, -1) && lua_rawequal(lua, -1, -2);
  lua_pop(lua, 1);
  anchor_top(frame, &failed->value);
  push_traceback(frame, thread, level);
  anchor_top(frame, &failed->traceback);
}

/* It runs after a blown budget too, so it calls no script. */
static int handle_message(lua_State *lua) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, lua_upvalueindex(1)), 1);
  failure *failed = frame.binding->latest->failure;
  if (failed) {
    rpgl_find_place(lua, failed->place);
    lua_pushvalue(lua, 1);
    record_error(&frame, failed, lua, 1);
  }
  lua_settop(lua, 1);
  return 1;
}

static int run_step(lua_State *lua) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, 1), 0);
  const rpgl_protected_call *attempt = frame.binding->latest;
  attempt->step(&frame, attempt->argument);
  return 0;
}

/* Calls what the first anchor holds with the others; or, without any, the attempt's step. */
static inline int protect_with(rpgl_binding *binding, rpgl_protected_call *attempt,
                               const uint32_t *anchors, int count) {
  lua_State *lua = binding->caller;
  if (!lua_checkstack(lua, 3 + count))
    return LUA_ERRMEM;
  rpgl_protected_call *outer = binding->latest;
  binding->latest = attempt;
  binding->depth++;
  rpgl_push_ref_quickly(binding, lua, binding->message_handler_ref);
  for (int i = 0; i < count; i++)
    if (anchors[i] == 0)
      lua_pushnil(lua);
    else
      rpgl_push_ref_quickly(binding, lua, anchors[i]);
  if (count == 0) {
    lua_pushcfunction(lua, run_step);
    lua_pushlightuserdata(lua, binding);
    count = 2;
  }
  rpgl_enter_thread(binding, lua);
  const bool sets_locale = rpg_enter_scripts_locale(binding->host_locale);
  const int status = lua_pcall(lua, count - 1, 0, -count - 1);
  rpg_leave_scripts_locale(binding->host_locale, sets_locale);
  lua_pop(lua, status == LUA_OK ? 1 : 2);
  binding->latest = outer;
  binding->depth--;
  return status;
}

static int protect(rpgl_binding *binding, rpgl_protected_call attempt) {
  const bool is_outermost = rpg_begin_nesting(binding->world); /* as in the host's own load */
  const int status = protect_with(binding, &attempt, NULL, 0);
  rpg_end_nesting(binding->world, is_outermost);
  return status;
}

bool rpgl_try(rpgl_binding *binding, rpgl_step *step, void *argument) {
  return protect(binding, (rpgl_protected_call){step, argument, NULL}) == LUA_OK;
}

/* ---- Reports ---- */

/* Whether its first line has the ":12:" that `error` puts there. */
static bool names_a_place(const char *message) {
  for (; *message != '\0' && *message != '\n'; message++) {
    const size_t digits = *message == ':' ? strspn(message + 1, "0123456789") : 0;
    if (digits > 0 && message[digits + 1] == ':')
      return true;
  }
  return false;
}

static void compose_message(rpgl_frame *frame, void *argument) {
  failure *failed = argument;
  lua_State *lua = frame->lua;
  const int type = rpgl_push_ref(lua, failed->value);
  const int value = lua_gettop(lua);
  rpg_normalise_nan(lua, value);
  const bool has_text = type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN ||
                        (!rpgl_over_budget(frame->binding) &&
                         luaL_getmetafield(lua, value, "__tostring") != LUA_TNIL);
  const char *message =
      has_text ? luaL_tolstring(lua, value, NULL)
               : lua_pushfstring(lua, "the error value is a %s", lua_typename(lua, type));
  if (failed->place[0] != '\0' && !names_a_place(message))
    lua_pushfstring(lua, "%s: %s", failed->place, message);
  anchor_top(frame, &failed->message);
}

/* Good while the anchor is. */
static const char *anchored_text(rpgl_binding *binding, uint32_t anchor) {
  if (anchor == 0)
    return NULL;
  rpgl_push_ref(binding->spare, anchor);
  const char *text = lua_tostring(binding->spare, -1);
  lua_pop(binding->spare, 1);
  return text;
}

/* For when there is no error value, or no memory to describe it. */
static const char *plain_cause(rpg_status code) {
  switch (code) {
  case RPG_ERROR_BUDGET:
    return "the call ran past its instruction budget";
  case RPG_ERROR_LIMIT:
    return "not enough memory";
  default:
    return "an error was raised that could not be turned into text";
  }
}

RPGL_OUT_OF_LINE static void report(rpgl_binding *binding, failure *failed) {
  int status = failed->status;
  if (failed->value != 0 && status != LUA_ERRMEM)
    status = protect(binding, (rpgl_protected_call){compose_message, failed, NULL});
  rpg_status code = RPG_ERROR_SCRIPT;
  if (rpgl_over_budget(binding))
    code = RPG_ERROR_BUDGET;
  else if (status == LUA_ERRMEM || failed->is_limit)
    code = RPG_ERROR_LIMIT;

  char fallback[FALLBACK_MESSAGE_SIZE];
  snprintf(fallback, sizeof fallback, "%s%s%s", failed->place, failed->place[0] != '\0' ? ": " : "",
           plain_cause(code));
  const char *message = anchored_text(binding, failed->message);
  rpg_fail_call(binding->world, code, message ? message : fallback,
                anchored_text(binding, failed->traceback));
  rpg_charge(binding->world, failed->traceback != 0 ? TRACEBACK_COST : 0);
  rpgl_drop_anchor(binding, failed->value);
  rpgl_drop_anchor(binding, failed->traceback);
  rpgl_drop_anchor(binding, failed->message);
}

static void start_failure(failure *failed) {
  failed->value = failed->traceback = failed->message = 0;
  failed->is_limit = false;
  failed->thread = NULL;
  failed->place[0] = '\0';
}

static inline bool conclude(rpgl_binding *binding, failure *failed) {
  if (failed->status == LUA_OK && !rpgl_over_budget(binding))
    return true;
  report(binding, failed);
  return false;
}

bool rpgl_try_undisturbed(rpgl_binding *binding, rpgl_step *step, void *argument) {
  const bool pauses = binding->host.has_finalizers && lua_gc(binding->spare, LUA_GCISRUNNING) > 0;
  if (pauses)
    lua_gc(binding->spare, LUA_GCSTOP);
  const bool succeeded = rpgl_try(binding, step, argument);
  if (pauses)
    lua_gc(binding->spare, LUA_GCRESTART);
  return succeeded;
}

bool rpgl_try_and_report(rpgl_binding *binding, rpgl_step *step, void *argument) {
  failure failed;
  start_failure(&failed);
  failed.status = protect(binding, (rpgl_protected_call){step, argument, &failed});
  return conclude(binding, &failed);
}

bool rpgl_call_and_report(rpgl_binding *binding, const uint32_t *anchors, int count) {
  failure failed;
  start_failure(&failed);
  rpgl_protected_call attempt = {.failure = &failed};
  failed.status = protect_with(binding, &attempt, anchors, count);
  return conclude(binding, &failed);
}

static void record_thread_error(rpgl_frame *frame, void *argument) {
  failure *failed = argument;
  /* Copied over here, since the failed thread may have no room left. */
  lua_xmove(failed->thread, frame->lua, 1);
  lua_pushvalue(frame->lua, -1);
  lua_xmove(frame->lua, failed->thread, 1);
  record_error(frame, failed, failed->thread, 0);
}

void rpgl_report_thread(rpgl_binding *binding, lua_State *thread, int status) {
  failure failed;
  start_failure(&failed);
  failed.status = status;
  failed.thread = thread;
  rpgl_find_place(thread, failed.place);
  if (status != LUA_OK && status != LUA_YIELD &&
      protect(binding, (rpgl_protected_call){record_thread_error, &failed, NULL}) == LUA_ERRMEM)
    failed.status = LUA_ERRMEM;
  report(binding, &failed);
}

void rpgl_open_protected_calls(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgl_binding *binding = frame->binding;
  binding->caller = lua_newthread(lua);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  binding->spare = lua_newthread(lua);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_pushlightuserdata(lua, binding);
  lua_pushcclosure(lua, handle_message, 1);
  rpgl_store(lua, &binding->message_handler_ref);
  lua_pushboolean(lua, false);
  rpgl_store(lua, &binding->limit_error_ref);
}
