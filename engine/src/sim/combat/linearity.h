/* Proving that a hit is affine in its ranges, so that its mean is the hit at their means.
 *
 * Each test is of one step that has just been taken with every range at its mean, and `before` has
 * the parts as that step found them. So long as the tests hold and no range reaches 0, each part is
 * an affine function of the ranges that is nowhere below 0. Such a function stays between 0 and
 * twice its mean, which is the interval that the next test probes. A test may fail for a step that
 * is affine: that costs only time. */
#ifndef RPG_LINEARITY_H
#define RPG_LINEARITY_H

#include "sim/effects/trigger.h"

/* Whether its `when`, `chance` and `cooldown` are the same for any amounts. */
bool rpg_fires_regardless_of_amounts(const rpg_trigger_spec *trigger);
/* `context` is the step's. */
bool rpg_step_was_affine(rpg_context *context, rpg_trigger_spec *step, const rpg_number *before);
bool rpg_scaling_was_affine(rpg_world *world, const rpg_event_instance *hit,
                            const rpg_number *before);
bool rpg_mitigation_was_affine(rpg_world *world, const rpg_event_instance *hit,
                               const rpg_number *before);

#endif
