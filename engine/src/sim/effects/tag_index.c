/* Building and searching the index of effects by tag. */
#include "sim/effects/tag_index.h"

#include "core/world.h"

enum { MOST_TO_WALK = 32 };

static uint64_t key_of(const rpg_entity *entity, rpg_effect_kind kind, rpg_name tag) {
  return (uint64_t)entity->object.slot << 32 | (uint64_t)tag.index << 1 | (kind == RPG_EFFECT_BUFF);
}

static uint32_t tags_to_index(const rpg_effect *effect) {
  return effect->type->kind <= RPG_EFFECT_TRAIT ? effect->type->tags->count : 0;
}

static uint64_t key_at(const rpg_effect *effect, uint32_t tag) {
  return key_of(effect->owner, effect->type->kind, effect->type->tags->names[tag]);
}

void rpg_tag_index_add(rpg_world *world, rpg_effect *effect) {
  for (uint32_t i = 0; i < tags_to_index(effect); i++) {
    rpg_age_index_add(world->zone, &world->effects_by_tag, key_at(effect, i),
                      (rpg_aged){effect, effect->serial});
  }
}

void rpg_tag_index_remove(rpg_world *world, const rpg_effect *effect) {
  for (uint32_t i = 0; i < tags_to_index(effect); i++)
    rpg_age_index_remove(world->zone, &world->effects_by_tag, key_at(effect, i), effect->serial);
  effect->owner->indexes_effects = effect->owner->effect_count > 0;
}

/* A null `end` is the end of its effects. */
static void drop_up_to(rpg_world *world, rpg_entity *entity, const rpg_effect *end) {
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    if (effect == end)
      break;
    rpg_tag_index_remove(world, effect);
  }
  entity->indexes_effects = false;
}

void rpg_tag_index_drop(rpg_world *world, rpg_entity *entity) {
  if (entity->indexes_effects)
    drop_up_to(world, entity, NULL);
}

/* Whether to look in the index. The charge is overhead, since a cached stat may be what asks. */
static bool open_index(rpg_world *world, rpg_entity *entity) {
  rpg_charge_cache_miss(world, rpg_lesser(entity->effect_count, MOST_TO_WALK));
  if (entity->indexes_effects || entity->effect_count <= MOST_TO_WALK)
    return entity->indexes_effects;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    /* Formulas run while a reload gives the effects their new types, and so their new tags. */
    if (!rpg_heap_admit(world->heap) || world->definitions.reload != NULL) {
      drop_up_to(world, entity, effect);
      rpg_charge_cache_miss(world, entity->effect_count);
      return false;
    }
    rpg_tag_index_add(world, effect);
  }
  entity->indexes_effects = true;
  return true;
}

static const rpg_age_list *listed(const rpg_world *world, const rpg_entity *entity,
                                  rpg_effect_kind kind, const rpg_symbol *tag) {
  return rpg_age_index_find(&world->effects_by_tag, key_of(entity, kind, tag->name));
}

void rpg_effects_tagged(rpg_world *world, rpg_entity *entity, rpg_effect_kind kind,
                        const rpg_symbol *tag, uint64_t older_than, size_t most,
                        rpg_sort_buffer *found) {
  if (open_index(world, entity)) {
    const rpg_age_list *list = listed(world, entity, kind, tag);
    for (uint32_t at = list == NULL ? 0 : rpg_age_list_place(list, older_than);
         at > 0 && at > list->first && found->count < most; at--) {
      const rpg_aged member = list->members.items[at - 1];
      if (member.item != NULL)
        RPG_PUSH(world->zone, *found, (rpg_sort_item){member.item, {member.age}});
    }
  } else {
    for (const rpg_node *node = rpg_list_last(entity->effects); node != NULL && found->count < most;
         node = rpg_list_previous(entity->effects, node)) {
      rpg_effect *effect = RPG_CONTAINER(rpg_effect, in_owner, node);
      if (effect->serial < older_than && effect->type->kind == kind &&
          rpg_tags_have(effect->type->tags, tag))
        RPG_PUSH(world->zone, *found, (rpg_sort_item){effect, {effect->serial}});
    }
  }
  rpg_charge_walk(world, found->count);
}

bool rpg_has_effect_tagged(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag) {
  if (open_index(world, entity)) {
    return listed(world, entity, RPG_EFFECT_BUFF, tag) != NULL ||
           listed(world, entity, RPG_EFFECT_TRAIT, tag) != NULL;
  }
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    if (effect->type->kind <= RPG_EFFECT_TRAIT && rpg_tags_have(effect->type->tags, tag))
      return true;
  return false;
}

bool rpg_tag_index_is_sound(const rpg_world *world, const rpg_entity *entity) {
  bool is_sound = true;
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner) {
    for (uint32_t i = 0; i < tags_to_index(effect); i++) {
      is_sound &= rpg_age_index_has(&world->effects_by_tag, key_at(effect, i),
                                    (rpg_aged){effect, effect->serial}) == entity->indexes_effects;
    }
  }
  return is_sound;
}
