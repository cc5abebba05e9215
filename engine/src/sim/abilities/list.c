/* What an action bar shows. It gives an entity no cells, however many abilities there are. */
#include "sim/abilities/use.h"
#include "sim/entities/entering.h"
#include "sim/events/event.h"
#include "sim/stats/evaluate.h"

static rpg_ability_info describe(rpg_world *world, rpg_entity *entity, rpg_ability *ability,
                                 const rpg_effect *stage) {
  rpg_use use = {world, entity, ability, .aim = &(rpg_aim){0}};
  const rpg_status readiness = rpg_is_valid(entity) ? rpg_find_obstacle(&use) : RPG_REFUSED_GONE;
  const bool is_casting =
      stage != NULL && stage->type->stage->ability.symbol == ability->definition.symbol;
  rpg_charge(world, RPG_CALL_COST);
  return (rpg_ability_info){
      .name = ability->definition.symbol->name,
      .readiness = readiness,
      .blocker = use.blocker == NULL ? (rpg_name){0} : use.blocker->definition.symbol->name,
      .level =
          ability->level == NULL ? RPG_NONE : rpg_read_in_passing(world, entity, ability->level),
      .charges = rpg_read_in_passing(world, entity, ability->cooldowns[0].charges),
      .max_charges = rpg_read_in_passing(world, entity, ability->max_charges),
      .cooldown = rpg_read_in_passing(world, entity, ability->cooldown),
      .ready_in = rpg_read(world, entity, ability->cooldowns[0].ready_in),
      .is_casting = is_casting,
      .is_on = rpg_toggled_buff(&use) != NULL,
      .target = is_casting ? rpg_aim_as_target(world, &rpg_extra(stage)->cast->aim)
                           : (rpg_target){.is_point = false}};
}

rpg_status rpg_inspect_ability(rpg_world *world, rpg_entity_id id, rpg_name name,
                               rpg_ability_info *info) {
  rpg_entity *entity = NULL;
  rpg_ability *ability = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_FIND_NAME(ability, world, RPG_DEFINITION_ABILITY, name);
  RPG_OUT(info, describe(world, entity, ability, rpg_cast_in_progress(world, entity)));
  return RPG_OK;
}

rpg_status rpg_list_abilities(rpg_world *world, rpg_entity_id id, rpg_ability_list *abilities) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_ABILITY);
  RPG_TRY(rpg_admit(world));
  const rpg_effect *stage = rpg_cast_in_progress(world, entity);
  rpg_results *results = &world->results;
  results->abilities.count = 0;
  rpg_charge_walk(world, count);
  for (uint32_t i = 0; i < count; i++) {
    rpg_ability *ability = rpg_definition_at(world, RPG_DEFINITION_ABILITY, i);
    if (ability->learned == NULL || rpg_read_in_passing(world, entity, ability->learned) > 0) {
      const rpg_ability_info info = describe(world, entity, ability, stage);
      RPG_PUSH(world->zone, results->abilities, info);
    }
  }
  RPG_OUT(abilities, (rpg_ability_list){results->abilities.items, results->abilities.count});
  return RPG_OK;
}
