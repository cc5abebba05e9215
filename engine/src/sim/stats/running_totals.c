/* Updating running totals as modifiers and their inputs change. */
#include "sim/stats/running_totals.h"

#include "sim/effects/effect.h"
#include "sim/stats/cycles.h"

#include <assert.h>

enum {
  LEAST_TO_KEEP = RPG_LEAST_FOR_TOTALS / 4,
  MOST_INPUTS = 64,
  MOST_BYTES_FOR_A_MODIFIER = 128
};

static bool is_of_effect(rpg_input input) {
  return input.source == RPG_INPUT_EFFECT_NUMBER || input.source == RPG_INPUT_STACKS;
}

static bool reads_only_its_entity(const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (formula->inputs[i].source > RPG_INPUT_STACKS_OF)
      return false;
  return true;
}

/* An item's modifiers are left out, since they may be local to it. */
bool rpg_is_summable(const rpg_modifier_spec *spec, const rpg_effect_type *effect) {
  return (spec->operation == RPG_OP_ADD || spec->operation == RPG_OP_INC ||
          (spec->operation == RPG_OP_MORE && spec->part == RPG_PART_WHOLE)) &&
         spec->stat != NULL && spec->filter == NULL &&
         (effect == NULL || effect->kind <= RPG_EFFECT_TRAIT) &&
         reads_only_its_entity(spec->formula) && reads_only_its_entity(spec->when);
}

static rpg_running_totals *first_of(const rpg_world *world, const rpg_entity *entity) {
  return rpg_map_get(&world->running_totals, entity->object.slot);
}

static rpg_running_totals *totals_of(const rpg_world *world, const rpg_entity *entity,
                                     rpg_value *stat) {
  rpg_running_totals *totals = first_of(world, entity);
  while (totals != NULL && totals->stat != stat)
    totals = totals->next;
  return totals;
}

/* ---- Inputs ---- */

static rpg_totalled_input *find_input(const rpg_running_totals *totals, rpg_input input) {
  for (uint32_t i = 0; i < totals->inputs.count; i++) {
    rpg_totalled_input *known = &totals->inputs.items[i];
    if (known->input.source == input.source && known->input.index == input.index)
      return known;
  }
  return NULL;
}

/* `change` is 1 or -1. True if other modifiers without a `when` name all the same inputs. */
static bool count_inputs(rpg_world *world, rpg_running_totals *totals, const rpg_formula *formula,
                         bool is_conditional, int change) {
  bool are_shared = true;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (is_of_effect(input)) {
      totals->reads_effect += (uint32_t)change;
      continue;
    }
    if (find_input(totals, input) == NULL) {
      RPG_PUSH(world->zone, totals->inputs, (rpg_totalled_input){.input = input});
      totals->is_stale = true;
    }
    rpg_totalled_input *known = find_input(totals, input);
    are_shared &= known->unconditionals > (change < 0 && !is_conditional);
    known->unconditionals += is_conditional ? 0 : (uint32_t)change;
    known->formulas += (uint32_t)change;
    if (known->formulas == 0)
      *known = totals->inputs.items[--totals->inputs.count];
  }
  return are_shared;
}

static bool count_inputs_of(rpg_world *world, rpg_running_totals *totals,
                            const rpg_modifier_spec *spec, int change) {
  (void)count_inputs(world, totals, spec->when, true, change);
  return count_inputs(world, totals, spec->formula, spec->when != NULL, change) &&
         spec->when == NULL;
}

/* ---- Shares ---- */

typedef struct input_reader {
  rpg_reader reader;
  const rpg_running_totals *totals;
  const rpg_effect *effect;
} input_reader;

static rpg_number read_known_input(rpg_reader *reader, rpg_input input, rpg_number level) {
  (void)level;
  const input_reader *self = (const input_reader *)reader;
  if (!is_of_effect(input))
    return find_input(self->totals, input)->number;
  return input.source == RPG_INPUT_STACKS ? RPG_INT(self->effect->stacks)
                                          : self->effect->numbers[input.index];
}

static rpg_number share_of(const rpg_running_totals *totals, const rpg_modifier *modifier) {
  const rpg_modifier_spec *spec = modifier->spec;
  input_reader self = {{read_known_input}, totals, rpg_modifier_effect(modifier)};
  if (spec->when != NULL && rpg_formula_run(spec->when, &self.reader) == 0)
    return RPG_NONE;
  return spec->formula == NULL ? spec->constant : rpg_formula_run(spec->formula, &self.reader);
}

static void change_mores(rpg_world *world, rpg_running_totals *totals, rpg_number more,
                         int change) {
  const bool is_whole = totals->mores.count == totals->more.count;
  rpg_product_change(&totals->more, rpg_factor_of(more), change);
  if (!is_whole || totals->more.count > 2 * RPG_LEAST_FOR_PRODUCT) {
    totals->mores.count = 0;
  } else if (change > 0) {
    RPG_PUSH(world->zone, totals->mores, more);
  } else {
    rpg_number *listed = totals->mores.items;
    while (*listed != more)
      listed++;
    *listed = totals->mores.items[--totals->mores.count];
  }
}

static void count_share(rpg_world *world, rpg_running_totals *totals, rpg_operation operation,
                        rpg_number share, int change) {
  if (share == RPG_NONE)
    return;
  if (operation == RPG_OP_MORE)
    change_mores(world, totals, share, change);
  else
    rpg_sum_add(operation == RPG_OP_ADD ? &totals->add : &totals->inc, share * change);
}

static void work_out_all(rpg_world *world, const rpg_entity *entity, rpg_running_totals *totals) {
  totals->add = totals->inc = (rpg_wide){0};
  totals->more = (rpg_product){0};
  totals->mores.count = 0;
  RPG_EACH (rpg_modifier, modifier, rpg_cell_of(entity, totals->stat)->modifiers, node) {
    rpg_map_entry *entry = rpg_map_find(&totals->shares, (uintptr_t)modifier);
    if (entry == NULL)
      continue;
    const rpg_number share = share_of(totals, modifier);
    entry->count = (uint64_t)share;
    count_share(world, totals, modifier->spec->operation, share, 1);
  }
  totals->is_stale = false;
  rpg_charge(world, totals->shares.count + (uint64_t)RPG_FACTOR_COST * totals->more.count);
}

/* ---- Adding and removing ---- */

/* Counts no further than `most`. */
static uint32_t count_summable(const rpg_entity *entity, rpg_value *stat, uint32_t most) {
  uint32_t count = 0;
  RPG_EACH (rpg_modifier, modifier, rpg_cell_of(entity, stat)->modifiers, node) {
    if (!modifier->spec->is_summable || count == most)
      break;
    count++;
  }
  return count;
}

static bool add_to(rpg_world *world, rpg_entity *entity, rpg_running_totals *totals,
                   const rpg_modifier *modifier) {
  const rpg_effect *effect = rpg_modifier_effect(modifier);
  if ((effect != NULL && !effect->active) ||
      rpg_map_find(&totals->shares, (uintptr_t)modifier) != NULL)
    return false;
  const bool shares_inputs = count_inputs_of(world, totals, modifier->spec, 1);
  entity->sums_formulas |= totals->reads_effect > 0;
  totals->mask |= modifier->spec->inputs;
  const rpg_number share = totals->is_stale ? RPG_NONE : share_of(totals, modifier);
  rpg_map_put(world->zone, &totals->shares, (uintptr_t)modifier)->count = (uint64_t)share;
  count_share(world, totals, modifier->spec->operation, share, 1);
  return shares_inputs;
}

bool rpg_totals_add(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  assert(entity->has_totals && modifier->spec->is_summable);
  rpg_running_totals *totals = totals_of(world, entity, modifier->spec->stat);
  return totals != NULL && add_to(world, entity, totals, modifier);
}

static void drop(rpg_world *world, rpg_entity *entity, rpg_running_totals *totals) {
  assert(world->evaluator.depth == 0);
  rpg_map_entry *entry = rpg_map_find(&world->running_totals, entity->object.slot);
  rpg_running_totals *first = entry->pointer;
  rpg_running_totals **link = &first;
  while (*link != totals)
    link = &(*link)->next;
  *link = totals->next;
  entry->pointer = first;
  if (first == NULL) {
    rpg_map_erase(&world->running_totals, entry);
    entity->has_totals = false;
  }
  rpg_map_free(world->zone, &totals->shares);
  RPG_ARRAY_FREE(world->zone, totals->inputs);
  RPG_ARRAY_FREE(world->zone, totals->mores);
  rpg_free(world->zone, totals, sizeof *totals);
}

bool rpg_totals_remove(rpg_world *world, rpg_entity *entity, const rpg_modifier *modifier) {
  assert(entity->has_totals && modifier->spec->is_summable);
  rpg_running_totals *totals = totals_of(world, entity, modifier->spec->stat);
  rpg_map_entry *entry = totals == NULL ? NULL : rpg_map_find(&totals->shares, (uintptr_t)modifier);
  if (entry == NULL)
    return false;
  if (!totals->is_stale)
    count_share(world, totals, modifier->spec->operation, (rpg_number)entry->count, -1);
  rpg_map_erase(&totals->shares, entry);
  return count_inputs_of(world, totals, modifier->spec, -1);
}

void rpg_totals_drop_if_few(rpg_world *world, rpg_entity *entity, rpg_value *stat) {
  rpg_running_totals *totals = totals_of(world, entity, stat);
  if (totals != NULL && count_summable(entity, stat, LEAST_TO_KEEP) < LEAST_TO_KEEP)
    drop(world, entity, totals);
}

void rpg_totals_drop(rpg_world *world, rpg_entity *entity) {
  while (entity->has_totals)
    drop(world, entity, first_of(world, entity));
}

void rpg_totals_note_effects_change(rpg_world *world, const rpg_entity *entity) {
  for (rpg_running_totals *totals = first_of(world, entity); totals != NULL; totals = totals->next)
    totals->is_stale |= totals->reads_effect > 0;
}

void rpg_totals_start(rpg_world *world, rpg_entity *entity, rpg_value *stat) {
  if (world->definitions.reload != NULL || totals_of(world, entity, stat) != NULL)
    return;
  const uint32_t count = count_summable(entity, stat, UINT32_MAX);
  if (count < RPG_LEAST_FOR_TOTALS ||
      !rpg_heap_admit_block(world->heap, (size_t)count * MOST_BYTES_FOR_A_MODIFIER))
    return;
  rpg_running_totals *totals = rpg_alloc(world->zone, sizeof *totals);
  *totals = (rpg_running_totals){
      .next = first_of(world, entity), .world = world, .stat = stat, .is_stale = true};
  rpg_map_put(world->zone, &world->running_totals, entity->object.slot)->pointer = totals;
  entity->has_totals = true;
  RPG_EACH (rpg_modifier, modifier, rpg_cell_of(entity, stat)->modifiers, node)
    if (modifier->spec->is_summable)
      (void)add_to(world, entity, totals, modifier);
}

/* ---- Reading ---- */

static bool is_in_cycle(const rpg_world *world, const rpg_entity *entity, rpg_input input,
                        uint32_t cycle) {
  return cycle != 0 && input.source <= RPG_INPUT_WORLD &&
         rpg_cycles_of(entity, rpg_value_at(world, input.index)).of_conditions == cycle;
}

rpg_running_totals *rpg_totals_for_read(rpg_world *world, const rpg_entity *entity, rpg_value *stat,
                                        uint32_t cycle, rpg_list *others) {
  rpg_running_totals *totals = totals_of(world, entity, stat);
  if (totals == NULL || totals->inputs.count > MOST_INPUTS)
    return NULL;
  for (uint32_t i = 0; i < totals->inputs.count; i++)
    if (is_in_cycle(world, entity, totals->inputs.items[i].input, cycle))
      return NULL;
  const rpg_list all = rpg_cell_of(entity, stat)->modifiers;
  others->first = NULL;
  for (rpg_node *node = rpg_list_last(all);
       node != NULL && !RPG_CONTAINER(rpg_modifier, node, node)->spec->is_summable;
       node = rpg_list_previous(all, node))
    others->first = node;
  return totals;
}

void rpg_totals_update(rpg_world *world, rpg_entity *entity, rpg_running_totals *totals,
                       rpg_situation situation) {
  /* Through `target`, reading an input may read this stat again, so all are read beforehand. */
  rpg_number numbers[MOST_INPUTS];
  const uint32_t count = totals->inputs.count;
  rpg_context context = rpg_context_of(world, entity, NULL);
  context.situation = situation;
  for (uint32_t i = 0; i < count; i++)
    numbers[i] = rpg_context_read(&context.reader, totals->inputs.items[i].input, RPG_NONE);
  for (uint32_t i = 0; i < count; i++) {
    totals->is_stale |= totals->inputs.items[i].number != numbers[i];
    totals->inputs.items[i].number = numbers[i];
  }
  if (totals->is_stale)
    work_out_all(world, entity, totals);
}

void rpg_totals_list_mores(rpg_world *world, const rpg_entity *entity, rpg_running_totals *totals) {
  if (totals->mores.count == totals->more.count)
    return;
  RPG_EACH (rpg_modifier, modifier, rpg_cell_of(entity, totals->stat)->modifiers, node) {
    const rpg_map_entry *entry = rpg_map_find(&totals->shares, (uintptr_t)modifier);
    if (entry != NULL && modifier->spec->operation == RPG_OP_MORE &&
        (rpg_number)entry->count != RPG_NONE)
      RPG_PUSH(world->zone, totals->mores, (rpg_number)entry->count);
  }
}
