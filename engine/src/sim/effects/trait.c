/* Defining traits, and giving them to entities by `each` or by grant. */
#include "sim/effects/trait.h"

#include "core/each_index.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/defining.h"
#include "sim/items/sets.h"
#include "sim/stats/change.h"
#include "sim/stats/settle.h"
#include "sim/what_if/what_if.h"

#include <assert.h>

rpg_status rpg_trait_add(rpg_world *world, rpg_entity *entity, rpg_effect_type *type,
                         rpg_number_list params, rpg_effect **trait) {
  RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_need_effect_room(world, entity, 1));
  rpg_draft draft;
  rpg_draft_begin(world, &draft, entity, type, NULL, NULL, params);
  *trait = rpg_effect_create(world, &draft.effect);
  (void)rpg_effect_attach(world, *trait);
  RPG_TRACE(world, entity, "effect", "gained trait '%s'", rpg_effect_name(*trait));
  return RPG_OK;
}

static bool finish_if_unheld(rpg_world *world, rpg_effect *trait) {
  return !trait->by_each && rpg_extra(trait)->grants.first == NULL &&
         rpg_effect_finish(world, trait, RPG_REASON_REVOKED);
}

/* ---- By `each` ---- */

bool rpg_trait_selects(rpg_world *world, const rpg_effect_type *type, const rpg_entity *entity) {
  if (!rpg_each_selects(type->each, entity))
    return false;
  if (type->each_group == NULL)
    return true;
  const rpg_definition *newest = rpg_each_index_newest(
      world, (rpg_each_list){RPG_EACH_TRAIT_GROUP, type->each_group->name.index}, entity->tags);
  return newest == NULL || newest == &type->definition;
}

static void enrol(rpg_world *world, rpg_entity *entity, void *trait_type) {
  rpg_effect_type *type = trait_type;
  const bool wanted = rpg_trait_selects(world, type, entity);
  rpg_effect *trait = rpg_oldest_instance(entity, type);
  if (trait != NULL) {
    trait->by_each = wanted;
    (void)finish_if_unheld(world, trait);
  } else if (wanted) {
    rpg_hold(entity);
    const rpg_status status = rpg_trait_add(world, entity, type, (rpg_number_list){0}, &trait);
    rpg_report_status(world, status, type->definition.symbol->text, entity);
    world->behind |= status != RPG_OK && !rpg_heap_admit(world->heap);
    if (status == RPG_OK) {
      trait->by_each = true;
      rpg_effect_start(world, trait);
    }
    rpg_unhold(world, entity);
  }
}

/* The traits with an `each` that the entity has or should have, in order of definition. One may be
 * listed twice, and others may be listed too. */
static void gather_automatic(rpg_world *world, const rpg_entity *entity, rpg_sort_buffer *found) {
  const rpg_definitions *definitions = &world->definitions;
  if (definitions->automatic_traits.count <= entity->effect_count + entity->tags->count) {
    rpg_charge(world, definitions->automatic_traits.count);
    for (uint32_t i = 0; i < definitions->automatic_traits.count; i++)
      RPG_PUSH(world->zone, *found, (rpg_sort_item){definitions->automatic_traits.items[i], {0}});
    return;
  }
  rpg_charge(world, entity->effect_count);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (effect->type->each.given) {
      RPG_PUSH(world->zone, *found,
               (rpg_sort_item){effect->type, {effect->type->definition.position}});
    }
  }
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_TRAITS, 0}, entity->tags, found);
}

/* A null `group` stands for all. A hook that changes the entity's tags or defines a trait enrols it
 * anew, so the list need not follow. */
static void enrol_all(rpg_world *world, rpg_entity *entity, const rpg_symbol *group) {
  rpg_sort_buffer types = rpg_borrow_sort_buffer(world);
  gather_automatic(world, entity, &types);
  for (uint32_t i = 0; i < types.count && rpg_is_valid(entity); i++) {
    rpg_effect_type *type = types.items[i].item;
    if ((group == NULL || type->each_group == group) && (i == 0 || types.items[i - 1].item != type))
      enrol(world, entity, type);
  }
  rpg_return_sort_buffer(world, types);
}

/* The older traits of the group come first, so that each has gone before its successor starts. */
static void enrol_in_group(rpg_world *world, rpg_entity *entity, void *trait_type) {
  enrol_all(world, entity, ((const rpg_effect_type *)trait_type)->each_group);
}

void rpg_traits_enrol(rpg_world *world, rpg_entity *entity) { enrol_all(world, entity, NULL); }

/* ---- Defining ---- */

rpg_trait_def rpg_default_trait_def(void) {
  return (rpg_trait_def){.size = sizeof(rpg_trait_def), .effect.shield.share = RPG_ONE};
}

static rpg_status compile_trait(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_trait_def *def = given;
  rpg_effect_type *type = (rpg_effect_type *)definition;
  RPG_TRY(rpg_effect_type_begin(world, type, RPG_EFFECT_TRAIT, &def->effect));
  RPG_TRY(rpg_each_from_text(world, def->each, &type->each));
  RPG_TRY(rpg_optional_symbol_from_text(world, def->group, "group", &type->each_group));
  if (def->group != NULL && def->each == NULL)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a trait's `group` needs an `each`");
  RPG_TRY(rpg_set_compile(world, type, def));
  return rpg_effect_type_end(world, type, &def->effect);
}

static void install_trait(rpg_world *world, rpg_definition *definition) {
  rpg_effect_type *type = (rpg_effect_type *)definition;
  rpg_effect_type_install(world, definition);
  if (type->each.given)
    rpg_visit_selected(world, type->each, type->each_group == NULL ? enrol : enrol_in_group, type);
}

rpg_status rpg_define_trait(rpg_world *world, const rpg_trait_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_TRAIT, "trait", sizeof(rpg_effect_type),
                                      compile_trait, install_trait};
  RPG_ACCEPT_DEF(world, trait, def);
  return rpg_define(world, &DEFINER, RPG_EFFECT_HEADING(def), def);
}

/* ---- By grants ---- */

rpg_trait_grant *rpg_grant_create(rpg_world *world, rpg_effect *trait) {
  rpg_trait_grant *grant = rpg_object_create(world, RPG_OBJECT_GRANT, sizeof *grant);
  rpg_object_publish(world, &grant->object);
  grant->trait = trait;
  rpg_list_append(&rpg_extra(trait)->grants, &grant->in_trait);
  return grant;
}

rpg_status rpg_grant_trait(rpg_world *world, rpg_entity *entity, rpg_effect_type *type,
                           rpg_number_list params, rpg_trait_grant **grant) {
  rpg_effect *trait = rpg_oldest_instance(entity, type);
  rpg_status status = RPG_OK;
  rpg_hold(entity);
  if (trait == NULL) {
    status = rpg_trait_add(world, entity, type, params, &trait);
  } else if (params.count > 0) {
    rpg_params_write(type, params, trait->numbers);
    rpg_effect_note_change(world, trait);
  }
  if (status == RPG_OK) {
    rpg_trait_grant *made = rpg_grant_create(world, trait);
    RPG_OUT(grant, made);
    rpg_effect_start(world, trait);
  }
  rpg_unhold(world, entity);
  return status;
}

static void end_grant(rpg_world *world, rpg_trait_grant *grant) {
  assert(grant->object.live);
  rpg_list_remove(&rpg_extra(grant->trait)->grants, &grant->in_trait);
  rpg_object_end(world, &grant->object);
}

void rpg_trait_end_grants(rpg_world *world, rpg_effect *trait) {
  RPG_EACH (rpg_trait_grant, grant, rpg_extra(trait)->grants, in_trait)
    end_grant(world, grant);
}

void rpg_grant_remove(rpg_world *world, rpg_object *object) {
  rpg_trait_grant *grant = (rpg_trait_grant *)object;
  end_grant(world, grant);
  (void)finish_if_unheld(world, grant->trait);
}

static rpg_status grant(rpg_world *world, rpg_entity_id id, rpg_name name, rpg_number_list params,
                        rpg_grant_id *handle) {
  rpg_entity *entity = NULL;
  rpg_effect_type *type = NULL;
  rpg_trait_grant *made = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_TRAIT, name);
  RPG_TRY(rpg_params_check(world, type, params));
  RPG_TRY(rpg_aura_check(world, type));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  RPG_TRY(rpg_refuse_loops(world));
  RPG_TRY(rpg_grant_trait(world, entity, type, params, &made));
  RPG_OUT(handle, RPG_ID(rpg_grant_id, world, made));
  return RPG_OK;
}

rpg_status rpg_grant(rpg_world *world, rpg_entity_id entity, rpg_name trait, rpg_number_list params,
                     rpg_grant_id *handle) {
  if (rpg_is_predicting_for(world, entity)) {
    RPG_OUT(handle, (rpg_grant_id){0});
    return rpg_suppose(world,
                       &(rpg_change){.kind = RPG_CHANGE_GRANT, .name = trait, .params = params});
  }
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, grant(world, entity, trait, params, handle));
}

bool rpg_revoke_trait(rpg_world *world, const rpg_entity *entity, const rpg_effect_type *type) {
  rpg_effect *trait = rpg_oldest_instance(entity, type);
  if (trait != NULL)
    rpg_trait_end_grants(world, trait);
  return trait != NULL && finish_if_unheld(world, trait);
}

static rpg_status revoke_grants(rpg_world *world, rpg_entity_id id, rpg_name name, bool *finished) {
  rpg_entity *entity = NULL;
  const rpg_effect_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_TRAIT, name);
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  const bool ended = rpg_revoke_trait(world, entity, type);
  RPG_OUT(finished, ended);
  return RPG_OK;
}

rpg_status rpg_revoke(rpg_world *world, rpg_entity_id entity, rpg_name trait, bool *finished) {
  if (rpg_is_predicting_for(world, entity)) {
    const uint32_t logged = world->what_ifs.undo_log.count;
    RPG_TRY(rpg_suppose(world, &(rpg_change){.kind = RPG_CHANGE_REVOKE, .name = trait}));
    RPG_OUT(finished, world->what_ifs.undo_log.count > logged);
    return RPG_OK;
  }
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, revoke_grants(world, entity, trait, finished));
}
