/* The handler of each kind of the engine's calls, and the upkeep of attachments. */
#include "calls/handlers.h"

#include "api/api.h"
#include "api/effects.h"
#include "api/entities.h"
#include "api/event_tables.h"
#include "base/callbacks.h"
#include "base/outputs.h"
#include "base/protected_calls.h"
#include "calls/runs.h"

/* A run may wait, and so cannot share a reused table; but many have no use for their event. */
static void push_event_for(rpgl_frame *frame, const rpg_call *call) {
  const rpg_event *event = call->event;
  const rpgl_usage *usage = rpgl_usage_at(frame->binding, call->ref);
  const bool may_spare = event && event->attachment == 0 && event->shape != RPG_EVENT_PLAIN &&
                         usage && usage->only_reads;
  if (may_spare && usage->is_unused)
    lua_pushnil(frame->lua);
  else if (may_spare && call->kind != RPG_CALL_START)
    rpgl_push_reused_event(frame, event, usage->words, usage->count);
  else
    rpgl_push_event(frame, event);
}

int rpgl_push_rule_call(rpgl_frame *frame, const rpg_call *call) {
  rpgl_push_ref(frame->lua, call->ref);
  rpgl_push_entity(frame, call->entity);
  push_event_for(frame, call);
  if (RPG_IS_NULL(call->effect))
    return 2;
  rpgl_push_effect(frame, call->effect);
  return 3;
}

/* ---- Hooks, watchers and conditions ---- */

static void read_changes(rpgl_frame *frame, void *call) {
  rpgl_read_event_changes(frame, ((const rpg_call *)call)->event);
}

static void undo_changes(rpgl_frame *frame, void *call) {
  rpgl_restore_event(frame, ((const rpg_call *)call)->event);
}

static void call_hook(rpgl_frame *frame, void *argument) {
  const rpg_call *call = argument;
  rpgl_push_ref_quickly(frame->binding, frame->lua, call->ref);
  rpgl_push_effect(frame, call->effect);
  if (call->event) {
    push_event_for(frame, call);
    lua_call(frame->lua, 2, 0);
    if (call->event->attachment != 0) {
      frame->culprit = call->ref;
      rpgl_read_event_changes(frame, call->event);
    }
  } else if (call->reason != RPG_REASON_NONE) {
    lua_pushstring(frame->lua, rpg_reason_name(call->reason));
    lua_call(frame->lua, 2, 0);
  } else if (call->share != 0) {
    rpgl_push_number(frame->lua, call->share);
    lua_call(frame->lua, 2, 0);
  } else {
    lua_call(frame->lua, 1, 0);
  }
}

/* What a hook did to its event before it failed stands, like all else that it did, unless that is
 * the fault: then the next hook must not inherit it. */
static void run_hook(rpgl_binding *binding, rpg_call *call) {
  if (!rpgl_try_and_report(binding, call_hook, call) && call->event && call->event->attachment &&
      !rpgl_try(binding, read_changes, call))
    rpgl_try(binding, undo_changes, call);
}

static void call_watcher(rpgl_frame *frame, void *argument) {
  const rpg_call *call = argument;
  const bool has_handle = rpgl_push_ref(frame->lua, call->ref) == LUA_TUSERDATA;
  if (has_handle) {
    if (lua_getiuservalue(frame->lua, -1, RPGL_WATCHER_FUNCTION) == LUA_TNIL)
      return;
  } else {
    rpgl_push_effect(frame, call->effect);
  }
  rpgl_push_value(frame->lua, call->new_value, call->is_boolean);
  rpgl_push_value(frame->lua, call->old_value, call->is_boolean);
  lua_call(frame->lua, has_handle ? 2 : 3, 0);
}

/* Pushes what the anchor holds. Null unless that is a watcher's handle with a function in Lua. */
static const rpgv_proto *push_watcher(rpgl_frame *frame, uint32_t anchor) {
  rpgl_push_ref(frame->lua, anchor);
  if (!rpgl_to_handle(frame, -1, RPGL_WATCHER))
    return NULL;
  lua_getiuservalue(frame->lua, -1, RPGL_WATCHER_FUNCTION);
  const rpgv_value function = rpgv_pop(frame->lua);
  return function.tag == RPGV_CLOSURE ? function.as.closure->proto : NULL;
}

/* A hook is switched off on all its instances; so is the code of a watcher, on all that share it.
 */
static void switch_off_alike(rpgl_binding *binding, uint32_t culprit) {
  rpgl_frame frame;
  rpgl_begin(&frame, binding->spare, binding, 0);
  const rpgv_proto *faulty = push_watcher(&frame, culprit);
  for (size_t i = 0; faulty && i < binding->anchor_count; i++) {
    if (push_watcher(&frame, ((const uint32_t *)binding->anchors.data)[i]) == faulty) {
      lua_pushnil(frame.lua);
      lua_setiuservalue(frame.lua, -2, RPGL_WATCHER_FUNCTION);
    }
    lua_pop(frame.lua, 1);
  }
  lua_settop(frame.lua, 0);
}

static void call_condition(rpgl_frame *frame, void *argument) {
  rpg_call *call = argument;
  lua_call(frame->lua, rpgl_push_rule_call(frame, call), 1);
  call->result = lua_toboolean(frame->lua, -1);
}

static void run_watcher(rpgl_binding *binding, rpg_call *call) {
  if (!rpgl_try_and_report(binding, call_watcher, call) && rpgl_over_budget(binding))
    switch_off_alike(binding, call->ref);
}

static void run_condition(rpgl_binding *binding, rpg_call *call) {
  if (!rpgl_try_and_report(binding, call_condition, call))
    call->result = false;
}

static void call_ability(rpgl_frame *frame, void *argument) {
  const rpg_call *call = argument;
  rpgl_push_ref(frame->lua, call->ref);
  rpgl_push_entity(frame, call->entity);
  rpgl_push_target(frame, call->target);
  lua_call(frame->lua, 2, 0);
}

static void run_ability(rpgl_binding *binding, rpg_call *call) {
  const rpg_target *target = call->target;
  const uint32_t anchors[] = {call->ref, rpg_attachment(binding->world, RPG_HANDLE(call->entity)),
                              rpg_attachment(binding->world, RPG_HANDLE(target->entity))};
  const bool has_no_target =
      RPG_IS_NULL(target->entity) && !target->is_point && target->attachment == 0;
  if (anchors[1] != 0 && (anchors[2] != 0 || has_no_target))
    rpgl_call_and_report(binding, anchors, RPGL_COUNT(anchors));
  else
    rpgl_try_and_report(binding, call_ability, call);
}

static void on_call(void *binding, rpg_world *world, rpg_call *call) {
  static void (*const by_kind[])(rpgl_binding * binding, rpg_call * call) = {
      [RPG_CALL_HOOK] = run_hook,           [RPG_CALL_WATCH] = run_watcher,
      [RPG_CALL_CONDITION] = run_condition, [RPG_CALL_START] = rpgl_start_run,
      [RPG_CALL_RESUME] = rpgl_resume_run,  [RPG_CALL_ABORT] = rpgl_abort_run,
      [RPG_CALL_ABILITY] = run_ability};
  (void)world;
  by_kind[call->kind](binding, call);
}

/* ---- Attachments ---- */

static void on_release(void *context, rpg_handle handle, uint32_t attachment) {
  rpgl_binding *binding = context;
  if (!RPG_IS_NULL(handle)) {
    rpgl_frame frame;
    rpgl_begin(&frame, binding->spare, binding, 0);
    rpgl_push_ref(frame.lua, attachment);
    if (rpgl_to_handle(&frame, -1, RPGL_ENTITY) && rpgl_is_elsewhere(&frame, -1))
      rpgl_mark_elsewhere(&frame, -1);
    rpgl_freeze_if_effect(&frame);
    lua_settop(frame.lua, 0);
  }
  rpgl_drop_anchor(binding, attachment);
}

static void on_release_callback(void *context, rpg_callback callback) {
  rpgl_binding *binding = context;
  if (callback.handler == binding->callback.handler)
    rpgl_drop_anchor(binding, callback.ref);
}

typedef struct event_request {
  const rpg_event *event;
  rpg_name field;
  rpg_number value;
  uint32_t target;
} event_request;

static void update_event(rpgl_frame *frame, void *request) {
  rpgl_update_event(frame, ((const event_request *)request)->event);
}

static void on_refresh_event(void *context, const rpg_event *event) {
  rpgl_binding *binding = context;
  if (!binding->reading_event) {
    event_request request = {.event = event};
    rpgl_try(binding, update_event, &request);
  }
}

static void read_event_field(rpgl_frame *frame, void *argument) {
  event_request *request = argument;
  request->value = rpgl_event_field(frame, request->event, request->field);
}

static rpg_number on_event_field(void *context, const rpg_event *event, rpg_name field) {
  event_request request = {.event = event, .field = field};
  rpgl_try(context, read_event_field, &request);
  return request.value;
}

static void share_target(rpgl_frame *frame, void *argument) {
  const event_request *request = argument;
  rpgl_push_event(frame, request->event);
  rpgl_push_target(frame, &(rpg_target){.attachment = request->target});
  rpgl_set_field(frame, WORD_TARGET);
}

static void on_share_target(void *context, const rpg_event *event, uint32_t attachment) {
  rpgl_try(context, share_target, &(event_request){.event = event, .target = attachment});
}

/* Only an owned state lives in the world's memory, and only there can no finalizer run. */
static void on_reclaim(void *context) {
  const rpgl_binding *binding = context;
  if (rpg_world_memory(binding->world).script > 0)
    lua_gc(binding->spare, LUA_GCCOLLECT);
}

static void on_forget_names(void *binding) {
  rpgl_forget_freed_names(binding);
  rpgl_forget_reused_tags(binding);
}

rpg_script rpgl_open_handlers(rpgl_frame *frame) {
  rpgl_binding *binding = frame->binding;
  binding->callback = rpg_register_callback(frame->world, on_call, binding);
  if (binding->callback.handler == 0)
    rpgl_fail(frame, "not enough memory");
  return (rpg_script){.context = binding,
                      .release = on_release,
                      .refresh_event = on_refresh_event,
                      .event_field = on_event_field,
                      .plain_fields = rpgl_plain_fields,
                      .share_target = on_share_target,
                      .reclaim = on_reclaim,
                      .forget_names = on_forget_names,
                      .release_callback = on_release_callback};
}
