/* Cycles among one entity's stats.
 *
 * A stat leads to the stats that its own formulas and its modifiers' values name. A modifier whose
 * value leads back to its stat in that way is a *conversion*, and reads the stats of that cycle
 * without the cycle's conversions. Counting each `when` as well gives wider cycles. A modifier
 * whose `when` leads back to its stat is *conditional*, and is tested against the stats of the
 * wider cycle without its conditional modifiers. A modifier can be both. */
#ifndef RPG_CYCLES_H
#define RPG_CYCLES_H

#include "sim/stats/modifier.h"

/* For a modifier that is linked. False if none of the stats that it reads is made of another. */
bool rpg_may_be_in_cycle(const rpg_world *world, const rpg_entity *entity,
                         const rpg_modifier_spec *spec);
/* A formula with these inputs has begun or ceased to count towards one of the entity's stats. */
void rpg_cycles_may_have_changed(rpg_world *world, rpg_entity *entity, rpg_mask inputs);
void rpg_cycles_find(rpg_world *world, rpg_entity *entity);
/* Each is the same number for the stats of one cycle, and one of its own for any other; never 0. */
rpg_cycles rpg_cycles_of(const rpg_entity *entity, const rpg_value *stat);
/* Those of its stat's `cycles` in which the modifier is a conversion, or conditional. */
rpg_cycles rpg_modifier_cycles(const rpg_world *world, const rpg_entity *entity,
                               const rpg_modifier_spec *spec, rpg_cycles cycles);
/* What to add to a facet of `stat`, to read it without the modifiers of these cycles. */
rpg_facet rpg_facet_without(const rpg_entity *entity, const rpg_value *stat, rpg_cycles cycles);
/* The stat that the input names on this entity, or null. */
rpg_value *rpg_stat_named(const rpg_world *world, const rpg_entity *entity, rpg_input input);

#endif
