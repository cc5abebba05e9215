#include "stats/pooled.h"

#include "effects/effect.h"

enum { CROWD = 32 };

bool rpg_pools_modifiers_of(const rpg_entity *entity, const rpg_object *holder) {
  if (entity->effect_count <= CROWD || holder->kind != RPG_OBJECT_EFFECT) {
    return false;
  }
  const rpg_effect_type *type = ((const rpg_effect *)holder)->type;
  return type->kind == RPG_EFFECT_BUFF && type->group == NULL && type->when == NULL;
}

bool rpg_can_be_pooled(const rpg_modifier_spec *spec) {
  for (uint32_t i = 0; spec->formula != NULL && i < spec->formula->input_count; i++) {
    const uint32_t source = spec->formula->inputs[i].source;
    if (source != RPG_INPUT_EFFECT_NUMBER && source != RPG_INPUT_STACKS) {
      return false;
    }
  }
  return (spec->operation == RPG_OP_ADD || spec->operation == RPG_OP_INC) && spec->when == NULL &&
         spec->only == NULL;
}

static unsigned key_of(const rpg_value *stat) { return (unsigned)stat->key + RPG_FACET_POOLED; }

static rpg_number value_of(rpg_world *world, const rpg_modifier *modifier) {
  return rpg_effect_evaluate(world, rpg_modifier_effect(modifier), modifier->spec->formula,
                             modifier->spec->constant);
}

static bool is_exact(rpg_number sum) { return sum > RPG_NUMBER_MIN && sum < RPG_NUMBER_MAX; }

static void adjust(rpg_cell *cell, const rpg_modifier *modifier, rpg_number change) {
  rpg_number *sum = modifier->spec->operation == RPG_OP_ADD ? &cell->value : &cell->inc;
  *sum = rpg_add(*sum, change);
  rpg_cell_clear(cell, is_exact(*sum) ? 0 : RPG_CELL_SUMMED);
}

void rpg_pooled_link(rpg_world *world, rpg_entity *entity, rpg_modifier *modifier) {
  const rpg_number value = value_of(world, modifier);
  rpg_cell *cell = rpg_cell_open(world, entity, key_of(rpg_modifier_stat(modifier)), 0);
  entity->has_pooled = true;
  rpg_list_append(&cell->modifiers, &modifier->node);
  adjust(cell, modifier, value);
}

void rpg_pooled_unlink(rpg_world *world, rpg_entity *entity, rpg_modifier *modifier) {
  rpg_cell *cell = rpg_cell_search(entity, key_of(rpg_modifier_stat(modifier)));
  rpg_list_remove(&cell->modifiers, &modifier->node);
  if (rpg_modifier_holder(modifier)->live) {
    rpg_cell_clear(cell, RPG_CELL_SUMMED); /* a reload: its numbers may have been laid out anew */
  } else {
    adjust(cell, modifier, -value_of(world, modifier));
  }
}

void rpg_pooled_forget_sums(rpg_entity *entity) {
  for (unsigned i = 0; i < entity->cell_count; i++) {
    rpg_cell_clear(&entity->cells[i], RPG_CELL_SUMMED);
  }
}

rpg_list rpg_pooled_modifiers(const rpg_entity *entity, const rpg_value *stat) {
  const rpg_cell *cell = rpg_cell_search(entity, key_of(stat));
  return cell == NULL ? (rpg_list){NULL} : cell->modifiers;
}

static void add_wide(rpg_wide *sum, rpg_wide part) {
  sum->low += part.low;
  sum->high += part.high + (sum->low < part.low);
}

void rpg_pooled_add_up(rpg_world *world, rpg_entity *entity, const rpg_value *stat, rpg_wide *add,
                       rpg_wide *inc) {
  rpg_cell *cell = rpg_cell_search(entity, key_of(stat));
  if (cell == NULL) {
    return;
  }
  if ((cell->flags & RPG_CELL_SUMMED) != 0) {
    rpg_sum_add(add, cell->value);
    rpg_sum_add(inc, cell->inc);
    return;
  }
  rpg_wide sums[2] = {{0}};
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, cell->modifiers, node) {
    rpg_sum_add(&sums[modifier->spec->operation == RPG_OP_INC], value_of(world, modifier));
    count++;
  }
  rpg_charge(world, count);
  add_wide(add, sums[0]);
  add_wide(inc, sums[1]);
  cell->value = rpg_sum_total(sums[0]);
  cell->inc = rpg_sum_total(sums[1]);
  cell->flags |= is_exact(cell->value) && is_exact(cell->inc) ? RPG_CELL_SUMMED : 0;
}
