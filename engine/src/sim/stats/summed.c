/* Keeping the sums of a stat's summed modifiers. */
#include "sim/stats/summed.h"

#include "base/wide.h"
#include "sim/effects/effect.h"

#include <assert.h>

enum { MANY_EFFECTS = 32 };

bool rpg_sums_modifiers_of(const rpg_entity *entity, const rpg_object *holder) {
  if (holder->kind == RPG_OBJECT_MODIFIERS)
    return true;
  const rpg_effect_type *type = ((const rpg_effect *)holder)->type;
  return entity->effect_count > MANY_EFFECTS && type->kind == RPG_EFFECT_BUFF &&
         type->group == NULL && type->when == NULL;
}

bool rpg_can_be_summed(const rpg_modifier_spec *spec) {
  return (spec->operation == RPG_OP_ADD || spec->operation == RPG_OP_INC) && spec->when == NULL &&
         spec->filter == NULL && (spec->formula == NULL || spec->formula->is_constant);
}

static rpg_number value_of(const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  return spec->formula == NULL ? spec->constant : spec->formula->constant;
}

static bool is_exact(rpg_number sum) { return sum > RPG_NUMBER_MIN && sum < RPG_NUMBER_MAX; }

static void adjust(rpg_cell *cell, const rpg_modifier *modifier, rpg_number change) {
  rpg_number *sum = modifier->spec->operation == RPG_OP_ADD ? &cell->value : &cell->inc;
  *sum = rpg_add(*sum, change);
  rpg_cell_clear(cell, is_exact(*sum) ? 0 : RPG_CELL_SUMMED);
}

void rpg_summed_link(rpg_world *world, rpg_entity *entity, rpg_cell *cell, rpg_modifier *modifier) {
  rpg_cell *sum_cell = rpg_sum_cell_of(cell);
  if (sum_cell == NULL) {
    cell->flags |= RPG_CELL_HAS_SUMS;
    sum_cell =
        rpg_cell_open(world, entity, (unsigned)cell->key + RPG_FACET_SUMMED, RPG_CELL_SUMMED);
  }
  rpg_list_prepend(&sum_cell->modifiers, &modifier->node);
  adjust(sum_cell, modifier, value_of(modifier));
}

void rpg_summed_unlink(rpg_cell *cell, rpg_modifier *modifier) {
  assert((cell->flags & RPG_CELL_HAS_SUMS) != 0);
  rpg_cell *sum_cell = rpg_sum_cell_of(cell);
  rpg_list_remove(&sum_cell->modifiers, &modifier->node);
  adjust(sum_cell, modifier, -value_of(modifier));
}

void rpg_summed_forget_sums(rpg_entity *entity) {
  for (unsigned i = 0; i < entity->cell_count; i++)
    rpg_cell_clear(&entity->cells[i], RPG_CELL_SUMMED);
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    rpg_cell_clear(rpg_sum_cell_of(entry->pointer), RPG_CELL_SUMMED);
}

void rpg_summed_add_up(rpg_world *world, rpg_cell *sum_cell, rpg_wide *add, rpg_wide *inc) {
  rpg_wide sums[2] = {{0}};
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, sum_cell->modifiers, node) {
    rpg_sum_add(&sums[modifier->spec->operation == RPG_OP_INC], value_of(modifier));
    count++;
  }
  rpg_charge_cache_miss(world, count);
  *add = rpg_wide_add(*add, sums[0]);
  *inc = rpg_wide_add(*inc, sums[1]);
  sum_cell->value = rpg_sum_total(sums[0]);
  sum_cell->inc = rpg_sum_total(sums[1]);
  if (is_exact(sum_cell->value) && is_exact(sum_cell->inc))
    sum_cell->flags |= RPG_CELL_SUMMED;
}
