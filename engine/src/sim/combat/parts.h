/* Formulas that a step evaluates once for each part of a hit. */
#ifndef RPG_PARTS_H
#define RPG_PARTS_H

#include "sim/effects/trigger.h"
#include "sim/stats/evaluate.h"

/* Turns the context to one part of its hit. */
static RPG_INLINE void rpg_consider_part(rpg_context *context, rpg_damage_type *type,
                                         rpg_number amount) {
  context->type = type;
  context->amount = amount;
  context->situation.tags = rpg_typed_tags(context->world, type, context->event->tags);
}

/* Most formulas by part are one name, such as TYPE_min, and for most types that value is 0. */
typedef struct rpg_part_formula {
  const rpg_formula *formula; /* null: 0 */
  rpg_input input;
  bool is_name; /* `input`, a value of the owner's, is all there is to it */
} rpg_part_formula;

static RPG_INLINE rpg_part_formula rpg_part_formula_of(const rpg_formula *formula) {
  const bool is_name = formula != NULL && formula->is_one_input &&
                       (formula->inputs[0].source & ~RPG_INPUT_BY_TYPE) == RPG_INPUT_OWN;
  return (rpg_part_formula){formula, is_name ? formula->inputs[0] : (rpg_input){0}, is_name};
}

/* For one that `is_name`. Null if the type has no such value. */
static RPG_INLINE rpg_value *rpg_named_value(rpg_world *world, rpg_part_formula name,
                                             rpg_damage_type *type) {
  return name.input.source == RPG_INPUT_OWN ? rpg_value_at(world, name.input.index)
                                            : rpg_type_value(world, type, name.input.index);
}

void rpg_find_unused_types(rpg_world *world, rpg_unused_types *types, rpg_part_formula one,
                           rpg_part_formula other);

static RPG_INLINE const bool *rpg_unused_types_of(rpg_world *world, rpg_unused_types *types,
                                                  rpg_part_formula one, rpg_part_formula other) {
  if (types->values_version != world->definitions.values_version)
    rpg_find_unused_types(world, types, one, other);
  return types->is_unused;
}

/* For the context's part and type. */
static RPG_INLINE rpg_number rpg_run_by_part(rpg_context *of_part, rpg_part_formula term) {
  if (!term.is_name)
    return term.formula == NULL ? 0 : rpg_run_in(of_part, term.formula);
  rpg_value *value = rpg_named_value(of_part->world, term, of_part->type);
  return value == NULL ? 0
                       : rpg_read_in(of_part->world, of_part->entity, value, of_part->situation);
}

typedef struct rpg_type_span {
  uint32_t first, end;
} rpg_type_span;

static inline rpg_type_span rpg_types_of(const rpg_event_instance *hit,
                                         const rpg_damage_type *only) {
  const uint32_t count = (uint32_t)hit->event.part_count;
  if (only == NULL)
    return (rpg_type_span){0, count};
  return (rpg_type_span){only->definition.index,
                         (uint32_t)rpg_min(only->definition.index + 1, count)};
}

/* Over the parts of the context's hit that are above 0. */
rpg_number rpg_sum_by_part(rpg_context *context, const rpg_formula *formula);

#endif
