#include "sim/combat/parts.h"

/* Whether it is 0 on any entity and in any situation, from its own base or from a base of 0. */
static bool is_always_zero(rpg_world *world, rpg_part_formula term, rpg_damage_type *type) {
  if (!term.is_name)
    return term.formula == NULL;
  const rpg_value *value = rpg_named_value(world, term, type);
  return value == NULL || (value->cell_bit == 0 && value->is_constant && !value->is_tagged &&
                           value->initial == 0 && value->base == NULL);
}

RPG_RARE void rpg_find_unused_types(rpg_world *world, rpg_unused_types *types, rpg_part_formula one,
                                    rpg_part_formula other) {
  types->values_version = world->definitions.values_version;
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE); i++) {
    rpg_damage_type *type = rpg_damage_type_at(world, i);
    types->is_unused[i] = is_always_zero(world, one, type) && is_always_zero(world, other, type);
  }
}

rpg_number rpg_sum_by_part(rpg_context *context, const rpg_formula *formula) {
  const rpg_event *hit = &context->event->event;
  const rpg_tags *of_whole = context->situation.tags;
  rpg_number sum = 0;
  for (size_t i = 0; i < hit->part_count; i++) {
    if (hit->parts[i] > 0) {
      rpg_consider_part(context, rpg_damage_type_at(context->world, i), hit->parts[i]);
      sum = rpg_add(sum, rpg_run_in(context, formula));
    }
  }
  context->situation.tags = of_whole;
  return sum;
}
