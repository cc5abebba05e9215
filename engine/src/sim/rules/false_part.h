/* Saying which part of a rule's condition is false, and what that part reads. */
#ifndef RPG_FALSE_PART_H
#define RPG_FALSE_PART_H

#include "sim/rules/rule.h"

/* "'hp < 0.3 * max_hp' is false: hp is 80, max_hp is 100", for the first operand of the formula's
 * outermost `and` that is false; null if none is. Operands that read an event are passed over.
 * `effect` may be null. */
const char *rpg_describe_false_part(rpg_world *world, rpg_region *region, rpg_entity *subject,
                                    const rpg_effect *effect, const rpg_formula *condition);

#endif
