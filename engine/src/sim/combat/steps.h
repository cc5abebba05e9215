/* What steps do to an event: above all, to the parts of a hit. */
#ifndef RPG_STEPS_H
#define RPG_STEPS_H

#include "sim/effects/trigger.h"

/* `context` is the step's. It may be left with the tags of one part. */
void rpg_change_event(rpg_context *context, rpg_event_instance *instance,
                      const rpg_event_changes *changes);

/* Sums the formula over the parts of the context's hit that are above 0. */
rpg_number rpg_sum_by_part(rpg_context *context, const rpg_formula *formula);
/* Runs the formula for one part, of this size. It leaves the context with that part's tags. */
rpg_number rpg_run_for_part(rpg_context *context, const rpg_formula *formula, rpg_damage_type *type,
                            rpg_number part);
/* Runs the source's steps that roll, and then rolls the given ranges that none of them took. */
void rpg_roll_hit(rpg_world *world, rpg_event_instance *hit);

#endif
