/* Calling a script: the innermost part of every hook and every run, and so inlined in each. */
#ifndef RPG_INVOKE_H
#define RPG_INVOKE_H

#include "core/world.h"

#include <assert.h>

/* `frame` has its site, entity, effect and run filled in, and `call` its kind, entity and what is
 * particular to that kind. `caller` is the frame in progress: for a run there is none, and the
 * compiler then leaves out what is for hooks. False if the callback failed. */
static RPG_INLINE bool rpg_invoke_handler(rpg_world *world, rpg_frame *caller, rpg_frame *frame,
                                          const rpg_handler *given, rpg_call *call) {
  rpg_calls *calls = &world->calls;
  rpg_budget *budget = &calls->budget;
  rpg_host *host = world->host;
  const uint64_t began = budget->meter;
  assert(caller == calls->frame);
  call->site = frame->site->label;
  if (frame->effect != NULL && frame->trigger == NULL)
    call->effect = RPG_ID(rpg_effect_id, world, frame->effect);
  frame->kind = call->kind;
  frame->caller = caller;
  const bool may_be_short = frame->site->off || calls->nesting > 0 || began > budget->rations_from;
  frame->end = began + (may_be_short ? rpg_rationed_budget(world, frame) : budget->per_call);
  if (caller == NULL)
    budget->root_end = began + 2 * budget->per_cascade;
  budget->call_end = caller == NULL ? rpg_lesser(frame->end, budget->root_end) : frame->end;
  calls->frame = frame;
  rpg_budget_charge(budget, RPG_CALL_COST);

  const rpg_handler handler = *given;
  const bool is_outermost = caller == NULL && rpg_stack_begin(&host->stack);
  if (host->profiler == NULL)
    handler.function(handler.context, world, call);
  else
    rpg_call_profiled(world, handler, call);
  if (is_outermost)
    rpg_stack_end(&host->stack);
  assert(calls->frame == frame);

  calls->frame = caller;
  budget->call_end = UINT64_MAX;
  if (caller != NULL) {
    caller->end += budget->meter - began;
    budget->call_end =
        caller->caller == NULL ? rpg_lesser(caller->end, budget->root_end) : caller->end;
  }
  return !frame->failed;
}

static RPG_INLINE bool rpg_invoke(rpg_world *world, rpg_frame *caller, rpg_frame *frame,
                                  rpg_callback callback, rpg_call *call) {
  assert(callback.handler > 0 && callback.handler <= world->host->handler_count);
  call->ref = callback.ref;
  return rpg_invoke_handler(world, caller, frame, &world->host->handlers[callback.handler - 1],
                            call);
}

#endif
