#include "combat/damage.h"

#include "stats/scope.h"

rpg_damage_type_def rpg_default_damage_type_def(void) {
  return (rpg_damage_type_def){.size = sizeof(rpg_damage_type_def)};
}

static rpg_status compile_type(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_damage_type_def *def = given;
  rpg_damage_type *type = (rpg_damage_type *)definition;
  RPG_TRY(rpg_need_room(world, definition->index, RPG_MAX_DAMAGE_TYPES, "damage types"));
  if (def->scale != NULL) {
    RPG_FIND_TEXT(type->scale, world, RPG_DEFINITION_VALUE, def->scale);
    RPG_TRY(rpg_need_kind(world, type->scale, RPG_VALUE_STAT));
  }
  const rpg_setting setting = {.region = &definition->region, .in_hit = true};
  return rpg_compile(world, &setting, def->taken, RPG_TYPE_NUMBER, "taken", &type->taken);
}

rpg_status rpg_define_damage_type(rpg_world *world, const rpg_damage_type_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_DAMAGE_TYPE, "damage type",
                                      sizeof(rpg_damage_type), compile_type, NULL};
  RPG_NEED_DEF(world, def);
  return rpg_define(world, &DEFINER, def->name, def->place, def);
}

void rpg_define_built_in_damage(rpg_world *world) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_DAMAGE_TYPE, "damage type",
                                      sizeof(rpg_damage_type), NULL, NULL};
  rpg_define_built_in(world, &DEFINER, RPG_UNTYPED);
  world->definitions.periodic_tags = world->names->no_tags;
  /* The set is made once, with the world, when memory cannot be short. */
  (void)rpg_tags_add(world, &world->definitions.periodic_tags, rpg_symbol_of(world, RPG_PERIODIC));
}
