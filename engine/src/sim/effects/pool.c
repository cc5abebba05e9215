/* Querying, removing, dispelling and clearing an entity's buffs. */
#include "sim/effects/pool.h"

#include "sim/effects/tag_index.h"
#include "sim/entities/api_entry.h"
#include "sim/stats/settle.h"

static bool is_buff(const rpg_effect *effect) { return effect->type->kind == RPG_EFFECT_BUFF; }

/* ---- Asking ---- */

static rpg_list instances_named(const rpg_entity *entity, const rpg_symbol *name,
                                rpg_definition_kind kind) {
  const rpg_effect_type *type = (const rpg_effect_type *)rpg_definition_of(name, kind);
  return type == NULL ? (rpg_list){NULL} : rpg_instances_of(entity, type);
}

bool rpg_has_buff_or_trait(rpg_world *world, rpg_entity *entity, const rpg_symbol *name_or_tag) {
  if (instances_named(entity, name_or_tag, RPG_DEFINITION_BUFF).first != NULL ||
      instances_named(entity, name_or_tag, RPG_DEFINITION_TRAIT).first != NULL)
    return true;
  return name_or_tag->tags_effect && rpg_has_effect_tagged(world, entity, name_or_tag);
}

int64_t rpg_count_stacks(rpg_world *world, const rpg_entity *entity, const rpg_symbol *buff) {
  int64_t stacks = 0;
  uint64_t instances = 0;
  RPG_EACH (rpg_effect, effect, instances_named(entity, buff, RPG_DEFINITION_BUFF), in_instances) {
    stacks += effect->stacks;
    instances++;
  }
  rpg_charge_cache_miss(world, instances); /* a cached stat may be what asks */
  return rpg_min(stacks, RPG_NUMBER_MAX / RPG_ONE);
}

/* Tags are not declared, so a name that nothing has is no error; but it is likely to be a typo. */
static void warn_if_unknown(rpg_world *world, rpg_symbol *name) {
  if (name->tags_effect || name->warned_of ||
      rpg_definition_of(name, RPG_DEFINITION_BUFF) != NULL ||
      rpg_definition_of(name, RPG_DEFINITION_TRAIT) != NULL)
    return;
  rpg_speller speller = rpg_speller_start(name->text);
  rpg_offer_definitions(world, RPG_DEFINITION_BUFF, &speller);
  rpg_offer_definitions(world, RPG_DEFINITION_TRAIT, &speller);
  for (uint32_t i = 0; i < world->names->symbols.count; i++)
    if (world->names->symbols.items[i]->tags_effect)
      rpg_speller_offer(&speller, world->names->symbols.items[i]->text);
  rpg_charge_cache_miss(world, world->names->symbols.count);
  name->warned_of = true;
  (void)rpg_fail_misspelt(world, "buff, trait or tag", &speller);
  rpg_warn(world, rpg_error_message(world));
}

rpg_status rpg_has(rpg_world *world, rpg_entity_id id, rpg_name name_or_tag, bool *has) {
  rpg_entity *entity = NULL;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(rpg_symbol_from_name(world, name_or_tag, "the name or tag", &symbol));
  warn_if_unknown(world, symbol);
  RPG_OUT(has, rpg_has_buff_or_trait(world, entity, symbol));
  return RPG_OK;
}

rpg_status rpg_stacks(rpg_world *world, rpg_entity_id id, rpg_name buff, int64_t *stacks) {
  rpg_entity *entity = NULL;
  const rpg_definition *type = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_FIND_NAME(type, world, RPG_DEFINITION_BUFF, buff);
  RPG_OUT(stacks, rpg_count_stacks(world, entity, type->symbol));
  return RPG_OK;
}

rpg_status rpg_find_buff(rpg_world *world, rpg_entity_id id, rpg_name buff, rpg_effect_id *effect) {
  rpg_entity *entity = NULL;
  const rpg_effect_type *type = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_FIND_NAME(type, world, RPG_DEFINITION_BUFF, buff);
  const rpg_effect *oldest = rpg_oldest_instance(entity, type);
  RPG_OUT(effect, RPG_ID(rpg_effect_id, world, oldest));
  return RPG_OK;
}

static rpg_status list_effects(rpg_world *world, rpg_entity_id id, rpg_effect_kind kind,
                               rpg_name tag, rpg_effect_list *list) {
  rpg_entity *entity = NULL;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(rpg_optional_symbol_from_name(world, tag, "the tag", &symbol));
  rpg_results *results = &world->results;
  results->effects.count = 0;
  if (symbol == NULL) {
    RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
      if (effect->type->kind == kind)
        RPG_PUSH(world->zone, results->effects, RPG_ID(rpg_effect_id, world, effect));
    rpg_charge(world, entity->effect_count);
  } else {
    rpg_sort_buffer tagged = rpg_borrow_sort_buffer(world);
    rpg_effects_tagged(world, entity, kind, symbol, UINT64_MAX, SIZE_MAX, &tagged);
    for (uint32_t i = tagged.count; i > 0; i--) {
      RPG_PUSH(world->zone, results->effects,
               RPG_ID(rpg_effect_id, world, tagged.items[i - 1].item));
    }
    rpg_return_sort_buffer(world, tagged);
  }
  RPG_OUT(list, (rpg_effect_list){results->effects.items, results->effects.count});
  return RPG_OK;
}

rpg_status rpg_list_buffs(rpg_world *world, rpg_entity_id id, rpg_name tag,
                          rpg_effect_list *buffs) {
  return list_effects(world, id, RPG_EFFECT_BUFF, tag, buffs);
}

rpg_status rpg_list_traits(rpg_world *world, rpg_entity_id id, rpg_name tag,
                           rpg_effect_list *traits) {
  return list_effects(world, id, RPG_EFFECT_TRAIT, tag, traits);
}

/* ---- Finishing ---- */

void rpg_buffs_mark_at_death(rpg_world *world, rpg_entity *entity) {
  rpg_charge(world, entity->effect_count);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    effect->ends_with_death = is_buff(effect) && !effect->type->keep_on_death;
}

void rpg_buffs_finish_marked(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (effect->ends_with_death)
      (void)rpg_effect_finish(world, effect, RPG_REASON_DEATH);
}

void rpg_effects_finish_all(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    (void)rpg_effect_finish(world, effect, RPG_REASON_DESPAWN);
}

static rpg_status remove_buff(rpg_world *world, rpg_entity_id id, rpg_name buff, size_t *finished) {
  rpg_entity *entity = NULL;
  const rpg_effect_type *type = NULL;
  RPG_FIND_NAME(type, world, RPG_DEFINITION_BUFF, buff);
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  const uint64_t newest = world->serial;
  size_t count = 0;
  rpg_hold(entity);
  RPG_EACH (rpg_effect, effect, rpg_instances_of(entity, type), in_instances)
    count += effect->serial <= newest && rpg_effect_finish(world, effect, RPG_REASON_REMOVED);
  rpg_unhold(world, entity);
  RPG_OUT(finished, count);
  return RPG_OK;
}

rpg_status rpg_remove_buff(rpg_world *world, rpg_entity_id entity, rpg_name buff,
                           size_t *finished) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, remove_buff(world, entity, buff, finished));
}

static rpg_status dispel(rpg_world *world, rpg_entity_id id, rpg_name tag, size_t most,
                         rpg_entity_id dispeller_id, size_t *finished) {
  rpg_entity *entity = NULL;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, tag, "the tag", &symbol));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_entity *dispeller = RPG_LOOK_UP(world, dispeller_id, RPG_OBJECT_ENTITY);
  rpg_sort_buffer found = rpg_borrow_sort_buffer(world);
  uint64_t older_than = world->serial + 1;
  size_t count = 0;
  rpg_hold(entity);
  do {
    /* A list cannot be walked backwards across hooks, so the buffs are gathered first. */
    found.count = 0;
    rpg_effects_tagged(world, entity, RPG_EFFECT_BUFF, symbol, older_than, most - count, &found);
    for (uint32_t i = 0; i < found.count; i++) {
      older_than = found.items[i].keys[0];
      count += rpg_effect_finish_by(world, found.items[i].item, RPG_REASON_DISPELLED, dispeller);
    }
  } while (found.count > 0);
  rpg_return_sort_buffer(world, found);
  rpg_unhold(world, entity);
  RPG_OUT(finished, count);
  return RPG_OK;
}

rpg_status rpg_dispel(rpg_world *world, rpg_entity_id entity, rpg_name tag, size_t most,
                      rpg_entity_id dispeller, size_t *finished) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, dispel(world, entity, tag, most, dispeller, finished));
}

static bool is_kept(const rpg_world *world, const rpg_effect *effect, rpg_name_list keep) {
  for (size_t i = 0; i < keep.count; i++)
    if (rpg_tags_have(effect->type->tags, rpg_names_find(world->names, keep.items[i])))
      return true;
  return !is_buff(effect);
}

static bool has_any_but(rpg_world *world, const rpg_entity *entity, rpg_name_list keep) {
  rpg_charge(world, entity->effect_count);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (!is_kept(world, effect, keep))
      return true;
  return false;
}

static rpg_status clear_buffs(rpg_world *world, rpg_entity_id id, rpg_name_list keep,
                              size_t *finished) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_need_items(world, keep.items, keep.count, "tags to keep"));
  for (size_t i = 0; i < keep.count; i++) {
    rpg_symbol *tag = NULL;
    RPG_TRY(rpg_symbol_from_name(world, keep.items[i], "a tag to keep", &tag));
  }
  RPG_TRY(rpg_entity_to_change(world, id, &entity));

  /* Each type that it finishes is refused until it returns, so there is a last pass. */
  RPG_ARRAY(rpg_list_key) refused = {0};
  rpg_settle_all(world);
  while (has_any_but(world, entity, keep)) {
    rpg_hold(entity);
    do {
      RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
        if (effect->object.live && !is_kept(world, effect, keep)) {
          RPG_PUSH(world->zone, refused, rpg_key(RPG_TALLY_CLEARED, effect->type->index, 0));
          rpg_tally_add(world, entity, refused.items[refused.count - 1], 1);
          (void)rpg_effect_finish(world, effect, RPG_REASON_CLEARED);
        }
      }
    } while (has_any_but(world, entity, keep));
    /* Watchers run here, on anyone, and may add more. */
    rpg_unhold(world, entity);
    rpg_settle_all(world);
  }
  for (uint32_t i = 0; i < refused.count; i++)
    rpg_tally_add(world, entity, refused.items[i], -1);
  RPG_OUT(finished, refused.count);
  RPG_ARRAY_FREE(world->zone, refused);
  return RPG_OK;
}

rpg_status rpg_clear_buffs(rpg_world *world, rpg_entity_id entity, rpg_name_list keep,
                           size_t *finished) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, clear_buffs(world, entity, keep, finished));
}
