#include "snapshot/ability_view.h"

#include "sim/abilities/ability.h"
#include "sim/stats/evaluate.h"
#include "snapshot/view.h"

/* The cooldown to show, if `value` is the NAME_spent or NAME_learned that decides; else null. For
 * a value that belongs to no ability, `ability` is all zeros. */
static const rpg_cooldown *shown_through(const rpg_value *address, const rpg_value *value,
                                         const rpg_cooldown *cooldown, const rpg_ability *ability) {
  return ability->learned == address                   ? &ability->own
         : cooldown->spent == value->definition.symbol ? cooldown
                                                       : NULL;
}

void rpg_read_for_ability_view(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  static const rpg_ability NO_ABILITY = {0};
  static const rpg_cooldown NO_COOLDOWN = {0};
  const rpg_ability *ability = (rpg_ability *)value->ability->definitions[RPG_DEFINITION_ABILITY];
  ability = ability == NULL ? &NO_ABILITY : ability;
  const rpg_cooldown *cooldown = shown_through(
      value, value, value->cooldown == NULL ? &NO_COOLDOWN : value->cooldown, ability);
  if (cooldown != NULL && rpg_read(world, entity, value) > 0) {
    (void)rpg_read(world, entity, rpg_value_of(cooldown->duration));
    (void)rpg_read(world, entity, rpg_value_of(cooldown->charges));
    if (ability->level != NULL)
      (void)rpg_read(world, entity, ability->level);
  }
}

static rpg_number fetch_named(const rpg_reading *reading, const rpg_found_entity *entity,
                              const rpg_symbol *name) {
  return rpg_fetch_number(reading, entity,
                          rpg_fetch_pointer(reading, &name->definitions[RPG_DEFINITION_VALUE]));
}

/* False unless the cell is the one that its ability is listed for. */
static bool view_ability(const rpg_reading *reading, const rpg_found_entity *entity,
                         const rpg_cell *cell, rpg_ability_view *view) {
  const rpg_definition_array *values = &reading->world.definitions.by_kind[RPG_DEFINITION_VALUE];
  const rpg_value *address = rpg_fetch_pointer(reading, values->items + cell->key / RPG_FACETS);
  if (rpg_fetch_pointer(reading, &address->ability) == NULL)
    return false;
  rpg_value value;
  rpg_ability ability;
  rpg_cooldown carried;
  RPG_FETCH(reading, address, &value);
  RPG_FETCH(reading, value.cooldown, &carried);
  RPG_FETCH(reading,
            rpg_fetch_pointer(reading, &value.ability->definitions[RPG_DEFINITION_ABILITY]),
            &ability);
  const rpg_cooldown *cooldown = shown_through(address, &value, &carried, &ability);
  const bool is_learned =
      ability.learned != NULL && rpg_fetch_number(reading, entity, ability.learned) > 0;
  if (cooldown == NULL || is_learned != (ability.learned == address))
    return false;
  *view = (rpg_ability_view){
      .name = rpg_fetch_text(reading, value.ability->text),
      .level = ability.level == NULL ? RPG_NONE : rpg_fetch_number(reading, entity, ability.level),
      .charges = fetch_named(reading, entity, cooldown->charges),
      .spent = fetch_named(reading, entity, cooldown->spent),
      .cooldown = fetch_named(reading, entity, cooldown->duration),
      .ready_in = fetch_named(reading, entity, cooldown->ready_in)};
  return true;
}

void rpg_view_abilities(const rpg_reading *reading, const rpg_found_entity *entity,
                        rpg_entity_view *view) {
  if (reading->world.definitions.cooldown_rate == NULL)
    return; /* the game has none */
  rpg_ability_view *abilities =
      rpg_arena_alloc(reading->arena, entity->cell_count, sizeof *abilities);
  view->abilities = abilities;
  for (size_t i = 0; abilities != NULL && i < entity->cell_count; i++) {
    rpg_cell cell;
    RPG_FETCH(reading, entity->cells + i, &cell);
    if (cell.value > 0 && cell.key % RPG_FACETS == RPG_FACET_VALUE)
      view->ability_count += view_ability(reading, entity, &cell, abilities + view->ability_count);
  }
}
