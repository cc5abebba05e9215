/* Calling an effect's hooks, and walking an entity's. */
#ifndef RPG_HOOKS_H
#define RPG_HOOKS_H

#include "sim/effects/effect.h"
#include "sim/events/event.h"

/* on_start or on_finish, which no limit skips. Only from rpg_run_or_defer_callback(), which
 * finds room. */
void rpg_call_start_or_finish_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which);
/* Any other of its own, if it has it, has started and has not finished. False if the hook was
 * skipped because it is running already, or for a `loop` error. */
bool rpg_call_own_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which);

/* Likewise on_tick, for this share of a period. */
void rpg_call_tick_hook(rpg_world *world, rpg_effect *effect, rpg_number share);

/* Runs a keyed list of hooks, on the live list: those that finish meanwhile are not visited, and
 * those that come meanwhile miss the event. */
void rpg_dispatch_list(rpg_world *world, rpg_list hooks, rpg_event_instance *instance);

static inline void rpg_dispatch(rpg_world *world, const rpg_entity *entity,
                                const rpg_event_type *type, rpg_event_instance *instance) {
  const rpg_list hooks = rpg_keyed_list_for(entity, RPG_LIST_HOOKS, type);
  if (hooks.first != NULL)
    rpg_dispatch_list(world, hooks, instance);
}

#endif
