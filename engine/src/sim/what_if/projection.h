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

/* With more of either it gives up. */
enum { RPG_MOST_MOVING_PARTS = 64, RPG_MOST_PROJECTED = 64 };

/* The modifiers of one part of an item, or of a set's bonus, which come or go. */
typedef struct rpg_moving_part {
  const struct rpg_effect_type *type;
  rpg_number *numbers;
  uint32_t gear;       /* what tells its item from the others: see rpg_term */
  bool scales_locally; /* as in rpg_effect */
  rpg_effect *leaving; /* null if it comes */
} rpg_moving_part;

/* One item in place of another. Either may be missing. */
typedef struct rpg_swap {
  rpg_gear *worn;
  uint32_t count;
  rpg_moving_part parts[RPG_MOST_MOVING_PARTS];
  rpg_number numbers[RPG_MOST_MOVING_PARTS]; /* of those that come */
} rpg_swap;

/* The values that would differ: stats and flags in order of definition, and then resources. */
typedef struct rpg_projection {
  bool has_neighbours; /* given: the other entities' values must hold too */
  uint32_t stat_count, count;
  rpg_stat_difference *items; /* the caller's, with room for RPG_MOST_PROJECTED */
} rpg_projection;

/* False unless the change is valid, and only moves an item's modifiers (equipment.c). */
bool rpg_swap_of(rpg_world *world, const rpg_entity *entity, const rpg_change *change,
                 rpg_swap *swap);
/* False if it has given up. */
bool rpg_project(rpg_world *world, rpg_entity *entity, const rpg_swap *swap,
                 rpg_projection *result);

#endif
