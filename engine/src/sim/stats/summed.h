/* Summed modifiers: those that recomputing a stat need not visit.
 *
 * A constant `add` or `inc` can be kept in a separate list,
 * in a *sum cell* with the two sums. Integers add up exactly in any order, so the sums cannot
 * drift.
 *
 * Loose modifiers are always summed. A buff's are summed only on an entity with so many effects
 * that recomputing after each would take quadratic time. */
#ifndef RPG_SUMMED_H
#define RPG_SUMMED_H

#include "base/number.h"
#include "sim/stats/modifier.h"

/* Whether the modifiers that this holder links now are summed, where they can be. */
bool rpg_sums_modifiers_of(const rpg_entity *entity, const rpg_object *holder);
bool rpg_can_be_summed(const rpg_modifier_spec *spec);

/* Each takes the stat's own cell, or the tag's. */
void rpg_summed_link(rpg_world *world, rpg_entity *entity, rpg_cell *cell, rpg_modifier *modifier);
void rpg_summed_unlink(rpg_cell *cell, rpg_modifier *modifier);

/* The cell with its list and sums, which is the last of its facets; or null. */
static inline rpg_cell *rpg_sum_cell_of(rpg_cell *cell) {
  if (cell == NULL || (cell->flags & RPG_CELL_HAS_SUMS) == 0)
    return NULL;
  const unsigned key = (unsigned)cell->key + RPG_FACET_SUMMED;
  do {
    cell++;
  } while (cell->key != key);
  return cell;
}

/* For the integrity check. */
void rpg_summed_forget_sums(rpg_entity *entity);
/* Walks a sum cell that is not RPG_CELL_SUMMED, and adds its sums in full. */
void rpg_summed_add_up(rpg_world *world, rpg_cell *sum_cell, rpg_wide *add, rpg_wide *inc);

#endif
