/* What steps do to an event: above all, to the parts of a hit. */
#ifndef RPG_STEPS_H
#define RPG_STEPS_H

#include "sim/effects/trigger.h"

/* `context` is the step's. It may be left with the tags of one part. */
void rpg_change_event(rpg_context *context, rpg_event_instance *instance,
                      const rpg_event_changes *changes);
/* Two of those changes (rolling.c, conversion.c). */
void rpg_roll_parts(rpg_context *of_part, rpg_event_instance *hit,
                    const rpg_event_changes *changes);
void rpg_convert_parts(rpg_context *of_part, rpg_event_instance *hit,
                       const rpg_event_changes *changes);

/* Makes the weights of a type's portions add up to `part`, of which `added` is a new portion that
 * has been no other type. */
void rpg_reweigh_portions(rpg_world *world, rpg_hit_work *work, uint32_t type, rpg_number part,
                          rpg_number added);
/* Runs the source's steps that roll, and then rolls the given ranges that none of them took. */
void rpg_roll_hit(rpg_world *world, rpg_event_instance *hit);

#endif
