/* Rules, and what a run may call. */
#include "api/api.h"

#include "api/definitions.h"
#include "api/entities.h"
#include "api/event_tables.h"
#include "api/late_declarations.h"
#include "base/callbacks.h"
#include <string.h>

/* ---- The conditions of wait_until ---- */

uint32_t *rpgl_hold_conditions(rpgl_frame *frame, const lua_State *thread, size_t count) {
  lua_State *lua = frame->lua;
  rpgl_drop_conditions(frame->binding, thread);
  rpgl_push_ref(lua, frame->binding->conditions_ref);
  uint32_t *anchors = lua_newuserdatauv(lua, count * sizeof *anchors, 0);
  memset(anchors, 0, count * sizeof *anchors);
  lua_rawsetp(lua, -2, thread);
  lua_pop(lua, 1);
  return anchors;
}

const uint32_t *rpgl_held_conditions(const rpgl_binding *binding, const lua_State *thread,
                                     size_t *count) {
  lua_State *lua = binding->spare;
  rpgl_push_ref(lua, binding->conditions_ref);
  lua_rawgetp(lua, -1, thread);
  const uint32_t *anchors = lua_touserdata(lua, -1);
  *count = (size_t)lua_rawlen(lua, -1) / sizeof *anchors;
  lua_pop(lua, 2);
  return anchors;
}

void rpgl_drop_conditions(rpgl_binding *binding, const lua_State *thread) {
  size_t count = 0;
  const uint32_t *anchors = rpgl_held_conditions(binding, thread, &count);
  for (size_t i = 0; i < count; i++)
    rpgl_drop_anchor(binding, anchors[i]);
  if (anchors)
    rpgl_forget_thread_in(binding, binding->conditions_ref, thread);
}

/* ---- Definitions, and reading conditions ---- */

/* A function is left empty. */
static void read_condition(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_condition_def *condition = result;
  if (input.type == LUA_TFUNCTION)
    *condition = (rpg_condition_def){.formula = NULL};
  else if (input.type == LUA_TSTRING || input.type == LUA_TBOOLEAN)
    *condition = (rpg_condition_def){.formula = rpgl_formula(frame, input)};
  else
    rpgl_fail_type(frame, input, "a boolean formula, a function, or a list of them");
}

/* Functions are anchored only once the whole list has proved good. */
static rpg_condition_list read_conditions(rpgl_frame *frame, rpgl_input input, bool for_wait) {
  const bool is_list = input.type == LUA_TTABLE;
  size_t count = 1;
  rpg_condition_def *conditions = NULL;
  if (is_list) {
    conditions = rpgl_list(frame, input, sizeof *conditions, read_condition, &count);
  } else {
    conditions = RPGL_SCRATCH(frame, rpg_condition_def, 1);
    read_condition(frame, input, conditions);
  }
  const int top = lua_gettop(frame->lua);
  uint32_t *held = NULL;
  for (size_t i = 0; i < count; i++) {
    if (!conditions[i].formula) {
      held = for_wait && !held ? rpgl_hold_conditions(frame, frame->lua, count) : held;
      const rpgl_input function = is_list ? rpgl_element(frame, input, i) : input;
      conditions[i].callback =
          for_wait ? rpgl_plain_callback(frame, function) : rpgl_callback(frame, function);
      lua_settop(frame->lua, top);
      if (held)
        held[i] = conditions[i].callback.ref;
    }
  }
  return (rpg_condition_list){conditions, count};
}

rpg_condition_list rpgl_rule_conditions(rpgl_frame *frame, rpgl_input input) {
  return read_conditions(frame, input, false);
}

static int define_rule(rpgl_frame *frame) {
  rpg_rule_def def = rpg_default_rule_def();
  rpgl_begin_definition(frame, &rpgl_rule_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  rpgl_end_definition(frame, rpg_define_rule(frame->world, &def));
  rpgl_note_declaration(frame, (rpgl_declaration){RPGL_DECLARES_RULE, def.name, ""});
  return 0;
}

/* ---- Waits ---- */

/* Raises unless the frame is a run's, and may yield. */
static void check_can_wait(rpgl_frame *frame) {
  if (frame->lua == frame->binding->caller) {
    rpgl_fail(frame,
              "rpg.%s: a hook, watcher or condition may not wait; only a rule's run may "
              "(emit an event, and wait in a rule on it)",
              frame->function);
  }
  if (frame->lua != frame->binding->running) {
    rpgl_fail(frame,
              "rpg.%s can be called only inside a rule's run (a main script lets time pass "
              "with rpg.tick)",
              frame->function);
  }
  if (!lua_isyieldable(frame->lua)) {
    rpgl_fail(
        frame,
        "rpg.%s cannot wait where Lua forbids yielding, as in a sort, gsub or what_if callback",
        frame->function);
  }
}

/* Yields, once the engine has been told what for. `finish` gives the results. */
static int suspend(rpgl_binding *binding, lua_KFunction finish, lua_KContext context) {
  binding->began_wait = true;
  return lua_yieldk(binding->running, 0, context, finish);
}

/* As in rpg_saved_member. */
enum { AWAITING_TIME, AWAITING_CONDITION, AWAITING_EVENT };

static int finish_wait(lua_State *lua, int status, lua_KContext awaited) {
  (void)status;
  rpgl_binding *binding = rpgl_running_receiver(lua)->binding;
  /* An attached state has `coroutine.resume`, but only the engine ends a wait. */
  if (lua != binding->running) {
    lua_settop(lua, 0);
    return lua_yieldk(lua, 0, awaited, finish_wait);
  }
  if (awaited == AWAITING_TIME)
    return 0;
  const rpg_call *call = binding->resuming;
  if (awaited == AWAITING_CONDITION) {
    rpgl_drop_conditions(binding, lua);
    lua_pushboolean(lua, call->result);
    return 1;
  }
  rpgl_frame frame;
  rpgl_begin(&frame, lua, binding, 0);
  rpgl_push_event(&frame, call->result ? call->event : NULL);
  return 1;
}

/* The innermost call of a thread that a load or a reload has made. The engine has its wait. */
static int wait_again(rpgl_frame *frame) {
  return lua_yieldk(frame->lua, 0, (lua_KContext)lua_tointeger(frame->lua, 1), finish_wait);
}

static int wait_seconds(rpgl_frame *frame) {
  static const char *const modes[] = {"", "abort_when_false", "restart_when_true", NULL};
  check_can_wait(frame);
  const rpg_number seconds = rpgl_number_or(frame, rpgl_argument(frame, 1, "seconds"), 0);
  const rpg_wait_mode mode =
      rpgl_choice_or(frame, rpgl_argument(frame, 2, "mode"), modes, RPG_WAIT_IGNORE_CONDITIONS);
  rpgl_check(frame, rpg_wait(frame->world, seconds, mode));
  return suspend(frame->binding, finish_wait, AWAITING_TIME);
}

/* The short cut for a plain wait that is in order. Only the engine resumes a sandbox's threads, so
 * it needs no continuation. */
static int wait_quickly(lua_State *lua) {
  rpgl_binding *binding = rpgl_sandbox_binding(lua);
  const int arguments = lua_gettop(lua);
  rpg_number seconds = 0;
  const bool is_plain = arguments == 0 || (arguments == 1 && rpgl_to_number(lua, 1, &seconds));
  if (is_plain && lua == binding->running && lua_isyieldable(lua) &&
      rpg_wait(binding->world, seconds, RPG_WAIT_IGNORE_CONDITIONS) == RPG_OK)
    return suspend(binding, NULL, AWAITING_TIME);
  return rpgl_dispatch(lua);
}

static int wait_until(rpgl_frame *frame) {
  check_can_wait(frame);
  const rpg_number timeout = rpgl_number_or(frame, rpgl_argument(frame, 2, "timeout"), RPG_NONE);
  const rpg_condition_list conditions =
      read_conditions(frame, rpgl_argument(frame, 1, "condition"), true);
  bool holds = false;
  const rpg_status status = rpg_wait_until(frame->world, conditions, timeout, &holds);
  if (status == RPG_OK && !holds)
    return suspend(frame->binding, finish_wait, AWAITING_CONDITION);
  rpgl_drop_conditions(frame->binding, frame->lua);
  rpgl_check(frame, status);
  lua_pushboolean(frame->lua, holds);
  return 1;
}

static int wait_event(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "wait_event option",
                              .words = RPGL_WORD_LIST(WORD_OF, WORD_TIMEOUT)};
  check_can_wait(frame);
  const rpg_name event = rpgl_name(frame, rpgl_argument(frame, 1, "event"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), &schema, &options);
  const rpg_entity_id of = rpgl_optional_entity(frame, rpgl_option(&options, WORD_OF));
  const rpg_number timeout = rpgl_number_or(frame, rpgl_option(&options, WORD_TIMEOUT), RPG_NONE);
  const rpg_status status = rpg_wait_event(frame->world, event, of, timeout);
  if (status == RPG_OK)
    return suspend(frame->binding, finish_wait, AWAITING_EVENT);
  rpgl_check(frame, status);
  lua_pushnil(frame->lua);
  return 1;
}

/* ---- The run's own state ---- */

static int return_answer(rpgl_frame *frame, rpg_status (*ask)(rpg_world *world, bool *answer)) {
  bool answer = false;
  rpgl_check(frame, ask(frame->world, &answer));
  lua_pushboolean(frame->lua, answer);
  return 1;
}

static int conditions_hold(rpgl_frame *frame) { return return_answer(frame, rpg_holds); }

static int resumed(rpgl_frame *frame) { return return_answer(frame, rpg_resumed); }

static int own(rpgl_frame *frame) {
  const rpgl_input given = rpgl_argument(frame, 1, "handle");
  const rpgl_handle *handle = NULL;
  for (int candidate = RPGL_EFFECT; candidate < RPGL_CLASS_COUNT && !handle; candidate++)
    handle = rpgl_to_handle(frame, given.index, (rpgl_class)candidate);
  if (handle)
    rpgl_check(frame, rpg_own(frame->world, handle->id));
  else if (rpgl_given(given))
    rpgl_fail_type(frame, given, "a buff, modifier, watcher, grant, timer or display");
  lua_settop(frame->lua, 1);
  return 1;
}

void rpgl_open_rules(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"rule", define_rule, 2},
                                            {"wait", wait_seconds, 2},
                                            {"wait_until", wait_until, 2},
                                            {"wait_event", wait_event, 2},
                                            {"holds", conditions_hold, 0},
                                            {"resumed", resumed, 0},
                                            {"own", own, 1},
                                            {0}};
  static const rpgl_function restored_wait = {"wait", wait_again, 1};
  rpgl_add_functions(frame, functions);
  rpgl_push_function(frame, &restored_wait, RPGL_NO_CLASS);
  rpgl_store(frame->lua, &frame->binding->restored_wait_ref);
  rpgl_push_ref(frame->lua, frame->binding->module_ref);
  rpgl_add_short_cut(frame, "wait", wait_quickly);
}
