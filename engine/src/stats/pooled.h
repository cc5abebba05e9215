/* On an entity with thousands of buffs, recomputing a stat after each one comes or goes would be a
 * square. So there the plainest modifiers, an `add` or `inc` that reads nothing but its own buff's
 * numbers, are kept in a list of their own beside their two sums. Whole numbers add up exactly in
 * any order, so the sums are what a recomputation would give, and cannot drift. */
#ifndef RPG_POOLED_H
#define RPG_POOLED_H

#include "base/number.h"
#include "stats/modifier.h"

/* Whether the modifiers that this holder links now are pooled, where they can be. */
bool rpg_pools_modifiers_of(const rpg_entity *entity, const rpg_object *holder);
bool rpg_can_be_pooled(const rpg_modifier_spec *spec);

void rpg_pooled_link(rpg_world *world, rpg_entity *entity, rpg_modifier *modifier);
void rpg_pooled_unlink(rpg_world *world, rpg_entity *entity, rpg_modifier *modifier);
/* Some buff's numbers or stacks have changed. */
void rpg_pooled_forget_sums(rpg_entity *entity);

rpg_list rpg_pooled_modifiers(const rpg_entity *entity, const rpg_value *stat);
/* Adds the stat's pooled modifiers to two sums. */
void rpg_pooled_add_up(rpg_world *world, rpg_entity *entity, const rpg_value *stat, rpg_wide *add,
                       rpg_wide *inc);

#endif
