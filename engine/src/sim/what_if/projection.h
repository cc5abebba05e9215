/* Projecting stats: what they would be if some modifiers came and went, without linking any.
 *
 * A walk from the modifiers' stats finds all those that are made of them. Each is then computed
 * again, in order of dependence, from its cached tally with the modifiers added or subtracted. Its
 * result is written over its cell's for the formulas that follow, and put back at the end. Nothing
 * is invalidated, so there is nothing to undo, and nobody to keep from hearing.
 *
 * A projection knows only sums, products and formulas. Where more would follow, such as a condition
 * that turns or a cycle, it gives up, and leaves the what-if to the undo log. */
#ifndef RPG_PROJECTION_H
#define RPG_PROJECTION_H

#include "sim/stats/modifier.h"

/* The modifiers of one part of an item, which is put on or taken off. */
typedef struct rpg_moving_part {
  const struct rpg_effect_type *type;
  rpg_number *numbers;
  uint32_t gear;       /* what tells its item from the others: see rpg_term */
  bool scales_locally; /* as in rpg_effect */
  bool is_leaving;
} rpg_moving_part;

/* Fills the world's `differences`. False if it has given up. */
bool rpg_project(rpg_world *world, rpg_entity *entity, const rpg_moving_part *parts, size_t count);

#endif
