/* The guards at the start and end of each API call (core/calls.h), inline for speed. */
#ifndef RPG_API_ENTRY_H
#define RPG_API_ENTRY_H

#include "sim/entities/lifecycle.h"
#include "sim/entities/name_collector.h"
#include "sim/stats/settle.h"

#include <assert.h>

/* For the tick's own work, which nothing refuses. */
static inline void rpg_begin_work(rpg_world *world) {
  rpg_calls *calls = &world->calls;
  if (calls->entries++ == 0) {
    calls->budget.cascade_spent = 0;
    calls->budget.cascade_began = calls->budget.meter;
    if (world->objects.graveyard.count > 0)
      rpg_objects_sweep(world);
  }
}

static inline rpg_status rpg_enter(rpg_world *world) {
  RPG_TRY(rpg_need_world(world));
  rpg_calls *calls = &world->calls;
  if (calls->frame != NULL)
    rpg_budget_charge(&calls->budget, RPG_CALL_COST);
  const bool is_blown = rpg_budget_is_blown(&calls->budget);
  if (calls->frozen > 0 || is_blown || !rpg_stack_has(&world->host->stack, 0)) {
    rpg_explain_refused_entry(world);
    return calls->frozen > 0 ? RPG_ERROR_STATE : is_blown ? RPG_ERROR_BUDGET : RPG_ERROR_LIMIT;
  }
  rpg_begin_work(world);
  return RPG_OK;
}

/* Settles what is left to settle, and gives `status`. */
static inline rpg_status rpg_leave(rpg_world *world, rpg_status status) {
  assert(world->calls.entries > 0);
  if (world->changes[RPG_CHANNEL_SETTLE].count > 0 && !RPG_IS_ERROR(status))
    rpg_settle_all(world);
  if (--world->calls.entries == 0)
    world->calls.exhausted = false;
  return status;
}

/* Also makes the allocation check. Calls that only take away must work at the limit, and do not. */
static inline rpg_status rpg_enter_to_grow(rpg_world *world) {
  if (world != NULL && world->names->is_collection_due)
    rpg_collect_before_call(world);
  RPG_TRY(rpg_enter(world));
  const rpg_status status = rpg_admit(world);
  return status == RPG_OK ? RPG_OK : rpg_leave(world, status);
}

/* RPG_REFUSED_LOOP, with a report, when no further hook could run. */
static inline rpg_status rpg_refuse_loops(rpg_world *world) {
  const rpg_calls *calls = &world->calls;
  const bool is_clear = !calls->exhausted && calls->nesting == 0 &&
                        calls->budget.cascade_spent <= calls->budget.per_cascade &&
                        world->queue.generation <= world->settings.limits.generations;
  return is_clear ? RPG_OK : rpg_refuse_loops_fully(world);
}

#endif
