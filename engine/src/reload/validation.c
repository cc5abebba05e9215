/* The checks before a reload's commit, which itself cannot fail. */
#include "reload/reload.h"
#include "world/spawn.h"

static rpg_status within(rpg_world *world, rpg_status status, const rpg_definition *definition) {
  return status == RPG_OK ? RPG_OK
                          : rpg_fail_within(world, status, "%s%s%s '%s'",
                                            definition->place ? definition->place : "",
                                            definition->place ? ": " : "", definition->noun,
                                            definition->symbol->text);
}

/* ---- Values ---- */

static const rpg_value *as_it_will_be(const rpg_world *world, uint32_t index) {
  const rpg_value *value = rpg_value_at(world, index);
  const rpg_definition *successor = value->definition.successor;
  return successor != NULL ? (const rpg_value *)successor : value;
}

/* A stat that its own formulas read and that is not yet `resolved`, or null. */
static const rpg_value *unresolved_input(const rpg_world *world, const rpg_value *stat,
                                         const bool *resolved) {
  const rpg_formula *const formulas[] = {stat->base, stat->min, stat->max};
  for (size_t i = 0; rpg_is_derived(stat) && i < RPG_COUNT(formulas); i++) {
    for (uint32_t j = 0; formulas[i] != NULL && j < formulas[i]->input_count; j++) {
      const rpg_input input = formulas[i]->inputs[j];
      if (input.source <= RPG_INPUT_WORLD && !resolved[input.index])
        return as_it_will_be(world, input.index);
    }
  }
  return NULL;
}

/* A stat that is defined again can name those of later modules, and they may be made of it. */
static rpg_status check_stat_formulas(rpg_world *world) {
  const uint32_t count = rpg_definition_count(world, RPG_DEFINITION_VALUE);
  bool *resolved = rpg_alloc(world->zone, count);
  const rpg_value *stuck = NULL;
  for (bool progressed = true; progressed;) {
    progressed = false;
    stuck = NULL;
    for (uint32_t i = 0; i < count; i++) {
      const rpg_value *value = as_it_will_be(world, i);
      if (unresolved_input(world, value, resolved) != NULL)
        stuck = value;
      else if (!resolved[i])
        resolved[i] = progressed = true;
    }
  }
  /* Following that many inputs ends inside the ring, and one that was just defined is in it. */
  for (uint32_t i = 0;
       stuck != NULL && (i < count || stuck->definition.predecessor == NULL) && i < 2 * count; i++)
    stuck = unresolved_input(world, stuck, resolved);
  rpg_status status = RPG_OK;
  if (stuck != NULL) {
    status = rpg_fail(world, RPG_ERROR_FORMULA, "it reads '%s', which leads back to it",
                      rpg_value_name(unresolved_input(world, stuck, resolved)));
    status = within(world, status, &stuck->definition);
  }
  rpg_free(world->zone, resolved, count);
  return status;
}

static rpg_status check_life(rpg_world *world, const rpg_reload *reload) {
  const rpg_value *life = NULL;
  for (uint32_t i = 0; i < reload->staged.count; i++) {
    const rpg_value *value = (const rpg_value *)reload->staged.items[i];
    if (value->definition.kind == RPG_DEFINITION_VALUE && value->is_life) {
      RPG_TRY(within(world, rpg_need_sole_life(world, value, life), &value->definition));
      life = value;
    }
  }
  return RPG_OK;
}

/* ---- What is known by name ---- */

static rpg_status check_aura(rpg_world *world, const rpg_effect_type *type) {
  const rpg_symbol *buff = rpg_aura_buff(type);
  /* A buff that is yet to be defined is no more missing than it was. */
  if (buff == NULL || (rpg_definition_of(buff, RPG_DEFINITION_BUFF) == NULL &&
                       rpg_reload_predecessor(world, RPG_DEFINITION_BUFF, buff) == NULL &&
                       type->definition.predecessor == NULL))
    return RPG_OK;
  const rpg_status status = rpg_aura_check(world, type);
  return status == RPG_OK || type->definition.place == NULL
             ? status
             : rpg_fail_within(world, status, "%s", type->definition.place);
}

static rpg_status check_plan(rpg_world *world, const rpg_spawn_plan *plan) {
  const rpg_definition *found = NULL;
  for (size_t i = 0; i < plan->traits.count; i++)
    RPG_FIND_NAME(found, world, RPG_DEFINITION_TRAIT, plan->traits.items[i]);
  for (size_t i = 0; i < plan->buffs.count; i++) {
    const rpg_symbol *buff = rpg_names_find(world->names, plan->buffs.items[i]);
    if (buff != NULL && rpg_reload_predecessor(world, RPG_DEFINITION_BUFF, buff) != NULL)
      RPG_FIND_NAME(found, world, RPG_DEFINITION_BUFF, buff->name);
  }
  return rpg_check_spawn_items(world, plan->items, plan->item_count);
}

static rpg_status check_worn(rpg_world *world, const rpg_entity *entity) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    const rpg_definition *type = &effect->type->definition;
    if (type->outdated && type->successor == NULL && rpg_effect_gear(effect) != NULL) {
      return rpg_fail(world, RPG_ERROR_STATE, "%s '%s' is no longer defined, but %s wears it",
                      type->noun, type->symbol->text, entity->name);
    }
  }
  return RPG_OK;
}

rpg_status rpg_reload_check(rpg_world *world, const rpg_reload *reload) {
  RPG_TRY(check_stat_formulas(world));
  RPG_TRY(check_life(world, reload));
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind <= RPG_DEFINITION_AFFIX; kind++)
    for (uint32_t i = 0; i < rpg_definition_count(world, kind); i++)
      RPG_TRY(check_aura(world, rpg_definition_at(world, kind, i)));
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_ARCHETYPE); i++) {
    const rpg_archetype *archetype = rpg_definition_at(world, RPG_DEFINITION_ARCHETYPE, i);
    RPG_TRY(within(world, check_plan(world, &archetype->plan), &archetype->definition));
  }
  RPG_TRY(check_worn(world, world->entities.world));
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    RPG_TRY(check_worn(world, entity));
  return RPG_OK;
}
