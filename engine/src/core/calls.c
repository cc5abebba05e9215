/* The limits on calls: budgets, memory, nesting depth and loops. */
#include "core/invoke.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Deaths and endings nest without hooks between them too; a few for each level of hook is fine. */
enum { CONSEQUENCES_PER_LEVEL = 4, CHAIN_LINKS_SHOWN = 8 };
/* See rpg_rationed_budget(). */
enum { RATIONED_BUDGET = 10000 };
/* The headroom beyond the memory limit covers many blocks of this size. */
enum { SMALL_BLOCK = 64 << 10 };
/* After its first, the full collections of one call may take as long as so many budgets. */
enum { BUDGETS_FOR_COLLECTING = 10 };
/* A hook is refused unless it has this much stack, so that it is not stopped halfway. */
enum { STACK_PER_HOOK = 16 << 10 };
/* Likewise a tick, or a script that the host starts. */
enum { STACK_TO_BEGIN = 32 << 10 };

static uint64_t cascade_spent(const rpg_calls *calls) {
  const rpg_budget *budget = &calls->budget;
  return budget->cascade_spent + (calls->nesting > 0 ? budget->meter - budget->cascade_began : 0);
}

/* No limit skips an on_start, an on_finish or the end of a wait. So that many costly ones still
 * end, each gets a small budget once their cascade or tick is far past its own limit. */
uint64_t rpg_rationed_budget(const rpg_world *world, rpg_frame *frame) {
  const rpg_calls *calls = &world->calls;
  const rpg_budget *budget = &calls->budget;
  frame->is_rationed =
      budget->per_call > RATIONED_BUDGET &&
      (budget->meter > budget->rations_from ||
       (calls->nesting > 0 && cascade_spent(calls) > rpg_far_past(budget, budget->per_cascade)));
  return frame->site->off ? 0 : frame->is_rationed ? RATIONED_BUDGET : budget->per_call;
}

bool rpg_charge(rpg_world *world, uint64_t instructions) {
  if (world == NULL)
    return false;
  rpg_budget_charge(&world->calls.budget, instructions);
  return rpg_budget_is_blown(&world->calls.budget);
}

/* What the tick has spent takes up to half of the allowance, so that the two limits do not add up
 * in full, and overhead still changes nothing unless there is very much of it. */
static uint64_t allowance_in_use(const rpg_calls *calls) {
  const rpg_budget *budget = &calls->budget;
  const uint64_t spent = calls->ticking ? rpg_lesser(rpg_tick_spent(budget), budget->per_tick) : 0;
  return budget->overhead + spent / 2;
}

/* Once a tick is past its allowance, it is overloaded, and further overhead goes on the meter, so
 * that cascades and rations end what cannot be put off. A call is not blamed for the tick, unless
 * it is rationed. */
static void count_overhead_of_tick(rpg_calls *calls, uint64_t work) {
  rpg_budget *budget = &calls->budget;
  const uint64_t allowance = rpg_overhead_allowance(budget);
  if (budget->overhead > allowance) {
    budget->meter += work;
    if (calls->frame != NULL && !calls->frame->is_rationed) {
      calls->frame->end += work;
      budget->call_end += work;
    }
  } else if (allowance_in_use(calls) + work > allowance) {
    budget->surcharge += budget->per_tick;
    budget->overhead = allowance + 1;
  }
  budget->overhead += work;
}

void rpg_charge_overhead(rpg_world *world, uint64_t work, uint64_t callers_share) {
  if (world == NULL)
    return;
  rpg_budget *budget = &world->calls.budget;
  rpg_frame *frame = world->calls.frame;
  count_overhead_of_tick(&world->calls, work);
  if (frame == NULL)
    return;
  frame->overhead += callers_share;
  if (frame->overhead > budget->per_call && !rpg_budget_is_blown(budget))
    budget->meter = budget->call_end + 1;
}

/* The credit is drawn on only by a call or a tick that is a quarter of the way to its backstop, so
 * it lasts for a cache that is first needed long after the load. */
void rpg_charge_cache_steps(rpg_world *world, uint64_t steps) {
  rpg_budget *budget = &world->calls.budget;
  const rpg_frame *frame = world->calls.frame;
  if (budget->refill_credit >= steps &&
      (budget->overhead + steps / 2 > rpg_overhead_allowance(budget) / 4 ||
       (frame != NULL && frame->overhead + steps > budget->per_call / 4)))
    budget->refill_credit -= steps;
  else
    rpg_charge_overhead(world, steps / 2, steps);
}

bool rpg_allow_collection(rpg_world *world, uint64_t cost) {
  const rpg_budget *budget = &world->calls.budget;
  rpg_frame *outermost = world->calls.frame;
  if (outermost == NULL)
    return true;
  while (outermost->caller != NULL)
    outermost = outermost->caller;
  /* A call that is over its budget has had its time, as if for one more. */
  const uint64_t earlier = outermost->collections + (uint64_t)rpg_budget_is_blown(budget);
  if (earlier > 0 && (earlier + 1) * cost / BUDGETS_FOR_COLLECTING > budget->per_call)
    return false;
  outermost->collections = (uint8_t)rpg_lesser(outermost->collections + 1U, UINT8_MAX);
  return true;
}

uint64_t rpg_call_budget(const rpg_world *world) {
  return world == NULL || world->calls.budget.largest_charge == 0 ? 0
                                                                  : world->calls.budget.per_call;
}

void rpg_impose_call_budget(rpg_world *world, uint64_t instructions) {
  rpg_budget *budget = &world->calls.budget;
  if (rpg_call_budget(world) != 0)
    return;
  budget->per_call = instructions;
  budget->largest_charge = instructions + 1;
  for (rpg_frame *frame = world->calls.frame; frame != NULL; frame = frame->caller)
    frame->end = budget->meter + instructions;
  if (budget->call_end != UINT64_MAX)
    budget->call_end = budget->meter + instructions;
}

uint64_t *rpg_tick_surcharge(rpg_world *world) { return &world->calls.budget.surcharge; }

bool rpg_in_what_if(const rpg_world *world) {
  return world != NULL && world->what_ifs.innermost != NULL;
}

bool rpg_in_callback(const rpg_world *world) { return world != NULL && world->calls.frame != NULL; }

void rpg_report_overload(rpg_world *world) {
  world->queue.has_throttled |= world->queue.entries.count > world->queue.room;
  rpg_set_message(world,
                  "a tick used more than %" PRIu64 " instructions; the rest of its work waits",
                  world->settings.limits.tick_instructions);
  rpg_file_report(world, RPG_ERROR_OVERLOAD, NULL, NULL, world->host->message, NULL);
}

/* ---- API calls ---- */

rpg_status rpg_need_rest(rpg_world *world, const char *action) {
  RPG_TRY(rpg_need_world(world));
  const rpg_calls *calls = &world->calls;
  if (world->definitions.reload != NULL)
    return rpg_fail(world, RPG_ERROR_STATE, "cannot %s while a module is being reloaded", action);
  if (rpg_in_what_if(world))
    return rpg_fail(world, RPG_ERROR_STATE, "cannot %s inside what_if", action);
  if (calls->ticking || calls->entries > 0 || calls->frozen > 0 || calls->frame != NULL) {
    return rpg_fail(world, RPG_ERROR_STATE, "cannot %s from inside a rule, hook or callback",
                    action);
  }
  return RPG_OK;
}

static rpg_status fail_stack(rpg_world *world, size_t wanted) {
  return rpg_fail(world, RPG_ERROR_LIMIT,
                  RPG_STACK_OVERFLOW ": the thread has less than %" PRIu64 " KiB of stack left",
                  (uint64_t)(world->host->stack.reserve + wanted) >> 10);
}

void rpg_explain_refused_entry(rpg_world *world) {
  if (world->calls.frozen > 0) {
    rpg_set_message(world, "the world cannot be changed %s",
                    rpg_in_what_if(world)       ? "inside what_if"
                    : world->definitions.reload ? "while a module is being reloaded"
                                                : "from here");
  } else if (rpg_budget_is_blown(&world->calls.budget)) {
    rpg_set_message(world, "ran too long without waiting");
  } else {
    (void)fail_stack(world, 0);
  }
}

rpg_status rpg_check_stack(rpg_world *world) {
  return rpg_stack_has(&world->host->stack, STACK_TO_BEGIN) ? RPG_OK
                                                            : fail_stack(world, STACK_TO_BEGIN);
}

bool rpg_begin_nesting(rpg_world *world) { return rpg_stack_begin(&world->host->stack); }

void rpg_end_nesting(rpg_world *world, bool is_outermost) {
  if (is_outermost)
    rpg_stack_end(&world->host->stack);
}

bool rpg_is_stack_spent(const rpg_world *world) { return !rpg_stack_has(&world->host->stack, 0); }

rpg_status rpg_fail_memory_limit(rpg_world *world) {
  return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory: the limit is %" PRIu64 " MiB",
                  world->settings.limits.memory >> 20);
}

void rpg_reclaim(rpg_world *world) {
  const rpg_script *script = &world->host->script;
  if (script->reclaim != NULL)
    RPG_FROZEN(world, script->reclaim(script->context));
}

rpg_status rpg_admit_after_reclaiming(rpg_world *world, size_t size) {
  rpg_calls *calls = &world->calls;
  if (calls->is_admitted)
    return RPG_OK;
  world->names->allowance = 0;
  rpg_names_note_growth(world->names);
  /* A full collection is slow, and a tick at the limit asks often. */
  const size_t bytes = rpg_zone_bytes(world->script_zone);
  if (world->host->script.reclaim != NULL && calls->frozen == 0 && !calls->reclaimed_this_tick &&
      rpg_allow_collection(world, bytes / RPG_BYTES_COLLECTED_PER_INSTRUCTION)) {
    calls->reclaimed_this_tick = calls->ticking;
    rpg_charge_overhead(world, bytes / RPG_BYTES_COLLECTED_PER_INSTRUCTION, bytes / 1024);
    rpg_reclaim(world);
    if (rpg_heap_admit_block(world->heap, size))
      return RPG_OK;
  }
  return rpg_fail_memory_limit(world);
}

rpg_status rpg_admit_block(rpg_world *world, size_t size) {
  const bool fits = size <= SMALL_BLOCK || rpg_heap_admit_block(world->heap, size);
  return fits ? RPG_OK : rpg_admit_after_reclaiming(world, size);
}

bool rpg_admit_or_report(rpg_world *world, const rpg_entity *entity) {
  const rpg_status status = rpg_admit(world);
  rpg_report_status(world, status, NULL, entity);
  return status == RPG_OK;
}

rpg_status rpg_need_room(rpg_world *world, size_t count, size_t limit, const char *things) {
  if (count >= limit) {
    return rpg_fail(world, RPG_ERROR_LIMIT, "too many %s: the limit is %" PRIu64, things,
                    (uint64_t)limit);
  }
  return RPG_OK;
}

/* ---- Loops ---- */

/* Blames the outermost hook, so that one loop is one report wherever it happens to be cut. */
RPG_RARE static void report_loop(rpg_world *world, const char *message) {
  char chain[RPG_MESSAGE_SIZE * 2] = "the chain, innermost first:";
  const rpg_frame *blamed = world->calls.frame;
  int links = 0;
  for (const rpg_frame *frame = blamed; frame != NULL; frame = frame->caller, links++) {
    const size_t length = strlen(chain);
    if (links < CHAIN_LINKS_SHOWN || frame->caller == NULL) {
      (void)snprintf(chain + length, sizeof chain - length, "\n\t%s, on %s", frame->site->label,
                     frame->entity->name);
    } else if (links == CHAIN_LINKS_SHOWN) {
      (void)snprintf(chain + length, sizeof chain - length, "\n\t...");
    }
    blamed = frame->run == NULL ? frame : blamed;
  }
  rpg_file_report(world, RPG_ERROR_LOOP, blamed ? blamed->site->label : NULL,
                  blamed ? blamed->entity : NULL, message, blamed ? chain : NULL);
}

/* The outermost level always has room, or there would be none to leave deferred work to. Each other
 * may fill work lists while those around it still hold theirs. */
static bool has_room_for_a_level(const rpg_world *world) {
  const rpg_calls *calls = &world->calls;
  return (calls->nesting == 0 && calls->consequences == 0) ||
         (rpg_stack_has(&world->host->stack, STACK_PER_HOOK) && rpg_heap_has_headroom(world->heap));
}

static bool nests_too_deep(rpg_world *world) {
  if (world->calls.nesting >= world->settings.limits.nesting) {
    rpg_set_message(world, "hooks and watchers nest more than %" PRIu32 " deep",
                    world->settings.limits.nesting);
  } else if (has_room_for_a_level(world)) {
    return false;
  } else if (rpg_heap_has_headroom(world->heap)) {
    rpg_set_message(world, "hooks and watchers nest too deep for the stack that is left");
  } else {
    rpg_set_message(world, "hooks and watchers nest too deep for the memory that is left");
  }
  report_loop(world, world->host->message);
  return true;
}

rpg_status rpg_refuse_loops_fully(rpg_world *world) {
  rpg_calls *calls = &world->calls;
  const rpg_limits *limits = &world->settings.limits;
  if (calls->exhausted)
    return RPG_REFUSED_LOOP;
  if (calls->nesting > 0 && calls->cascade_calls >= limits->cascade_calls) {
    rpg_set_message(world, "it caused more than %" PRIu32 " calls", limits->cascade_calls);
  } else if (cascade_spent(calls) > calls->budget.per_cascade) {
    rpg_set_message(world, "hooks and watchers used more than %" PRIu64 " instructions in one call",
                    limits->cascade_instructions);
  } else {
    return nests_too_deep(world) || rpg_queue_is_looping(world) ? RPG_REFUSED_LOOP : RPG_OK;
  }
  calls->exhausted = true;
  report_loop(world, world->host->message);
  return RPG_REFUSED_LOOP;
}

static bool has_room_for_consequence(const rpg_world *world) {
  return world->calls.consequences <
             (world->settings.limits.nesting + 1) * CONSEQUENCES_PER_LEVEL &&
         has_room_for_a_level(world);
}

static bool has_room_for_callback(const rpg_world *world) {
  return world->calls.nesting < world->settings.limits.nesting && has_room_for_consequence(world);
}

static void do_work(rpg_world *world, rpg_deferred deferred) {
  const bool is_outermost = rpg_begin_nesting(world);
  world->calls.consequences++;
  deferred.work(world, deferred.object, deferred.detail);
  world->calls.consequences--;
  rpg_end_nesting(world, is_outermost);
}

/* One loop runs all deferred work, and any that this defers, so that the stack does not grow. */
static void run_deferred(rpg_world *world) {
  rpg_calls *calls = &world->calls;
  if (calls->deferred.count == 0 || calls->running_deferred || !has_room_for_callback(world))
    return;
  calls->running_deferred = true;
  for (uint32_t i = 0; i < calls->deferred.count; i++) {
    do_work(world, calls->deferred.items[i]);
    rpg_release(world, calls->deferred.items[i].object);
  }
  calls->deferred.count = 0;
  calls->running_deferred = false;
}

static void do_or_defer(rpg_world *world, rpg_deferred deferred, bool has_room) {
  if (has_room) {
    do_work(world, deferred);
    run_deferred(world);
  } else {
    (void)nests_too_deep(world);
    rpg_retain(deferred.object);
    RPG_PUSH(world->zone, world->calls.deferred, deferred);
  }
}

void rpg_run_or_defer(rpg_world *world, rpg_deferred_fn *work, void *object, void *detail) {
  do_or_defer(world, (rpg_deferred){work, object, detail}, has_room_for_consequence(world));
}

void rpg_run_or_defer_callback(rpg_world *world, rpg_deferred_fn *work, void *object) {
  do_or_defer(world, (rpg_deferred){work, object, NULL}, has_room_for_callback(world));
}

/* ---- Callbacks ---- */

bool rpg_is_running(const rpg_world *world, const rpg_site *site, const rpg_effect *effect) {
  const rpg_frame *frame = world->calls.frame;
  while (frame != NULL && (frame->site != site || frame->effect != effect))
    frame = frame->caller;
  return frame != NULL;
}

void rpg_call_profiled(rpg_world *world, rpg_handler handler, rpg_call *call) {
  const char *site = call->site;
  const rpg_call_kind kind = call->kind;
  rpg_probe(world->host, site, kind, false);
  handler.function(handler.context, world, call);
  rpg_probe(world->host, site, kind, true);
}

void rpg_invoke_nested(rpg_world *world, rpg_frame *frame, rpg_callback callback, rpg_call *call) {
  assert(callback.handler > 0 && callback.handler <= world->host->handler_count);
  call->ref = callback.ref;
  rpg_nest(world, frame, &world->host->handlers[callback.handler - 1], call);
}

void rpg_nest(rpg_world *world, rpg_frame *frame, const rpg_handler *handler, rpg_call *call) {
  rpg_calls *calls = &world->calls;
  if (rpg_is_leaving(frame->entity) && call->kind != RPG_CALL_ABORT)
    return;
  calls->cascade_calls =
      calls->nesting == 0 && !calls->running_deferred ? 0 : calls->cascade_calls + 1;
  call->entity = RPG_ID(rpg_entity_id, world, frame->entity);
  if (calls->nesting++ == 0)
    calls->budget.cascade_began = calls->budget.meter;
  (void)rpg_invoke_handler(world, calls->frame, frame, handler, call);
  assert(calls->nesting > 0);
  calls->budget.cascade_spent =
      calls->nesting == 1 ? cascade_spent(calls) : calls->budget.cascade_spent;
  calls->nesting--;
  run_deferred(world);
}

void rpg_fail_call(rpg_world *world, rpg_status code, const char *message, const char *traceback) {
  rpg_frame *frame = world == NULL ? NULL : world->calls.frame;
  if (frame == NULL)
    return;
  code = code == RPG_ERROR_BUDGET || code == RPG_ERROR_LIMIT ? code : RPG_ERROR_SCRIPT;
  if (code == RPG_ERROR_SCRIPT && frame->kind == RPG_CALL_CONDITION && frame->missed_entity) {
    frame->failed = true; /* play has despawned the subject: the condition is merely false */
    return;
  }
  const char *verdict = frame->is_rationed ? " (now switched off, as one of too many costly calls)"
                                           : " (now switched off)";
  char site[RPG_MESSAGE_SIZE];
  (void)snprintf(site, sizeof site, "%s%s%s",
                 frame->kind == RPG_CALL_CONDITION ? "a condition of " : "", frame->site->label,
                 code == RPG_ERROR_BUDGET ? verdict : "");
  frame->failed = true;
  frame->site->off |= code == RPG_ERROR_BUDGET;
  world->definitions.has_switched_off |= frame->site->off;
  rpg_file_report(world, code, site, frame->entity, message ? message : "failed", traceback);
}

bool rpg_queue_is_looping(rpg_world *world) {
  const rpg_queue *queue = &world->queue;
  if (queue->generation <= world->settings.limits.generations)
    return false;
  char chain[RPG_MESSAGE_SIZE * 2] = "the chain, latest first:";
  for (uint32_t back = 0; back < RPG_TRAIL_LENGTH && back < queue->generation; back++) {
    const char *label = queue->trail[(queue->generation - back) % RPG_TRAIL_LENGTH];
    const size_t length = strlen(chain);
    (void)snprintf(chain + length, sizeof chain - length, "\n\t%s", label ? label : "?");
  }
  rpg_set_message(world, "events caused events for more than %" PRIu32 " generations in one tick",
                  world->settings.limits.generations);
  rpg_file_report(world, RPG_ERROR_LOOP, NULL, NULL, rpg_error_message(world), chain);
  return true;
}
