/* Calling an effect's hooks, and walking an entity's. */
#ifndef RPG_HOOKS_H
#define RPG_HOOKS_H

#include "effects/effect.h"

/* on_start or on_finish, which no limit skips. Only from rpg_follow_through_to_script(), which
 * finds room. */
void rpg_call_vital_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which);
/* Any other of its own, if it has it, has started and has not finished. */
void rpg_call_own_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which);

/* Likewise on_tick, for this share of a period. */
void rpg_call_tick_hook(rpg_world *world, rpg_effect *effect, rpg_number share);

/* Runs the entity's hooks for the event, on the live list: those that finish meanwhile are not
 * visited, and those that come meanwhile miss it. */
void rpg_dispatch(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                  rpg_record *record);
/* The same for any of its rosters of hooks. */
void rpg_dispatch_roster(rpg_world *world, rpg_entity *entity, rpg_roster_key roster,
                         rpg_record *record);

#endif
