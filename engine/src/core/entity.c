/* An entity's keyed lists, and finding entities by id, number, name and tag. */
#include "core/world.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

RPG_OUT_OF_LINE rpg_list rpg_keyed_list_find(const rpg_entity *entity, rpg_list_key key) {
  return rpg_map_list(&entity->keyed_lists, key);
}

rpg_map_entry *rpg_keyed_list_entry(rpg_world *world, rpg_entity *entity, rpg_list_key key) {
  entity->keyed_list_bits |= rpg_keyed_list_bit(key);
  return rpg_map_put(world->zone, &entity->keyed_lists, key);
}

rpg_list *rpg_keyed_list_open(rpg_world *world, rpg_entity *entity, rpg_list_key key) {
  return &rpg_keyed_list_entry(world, entity, key)->list;
}

void rpg_tally_add(rpg_world *world, rpg_entity *entity, rpg_list_key key, int change) {
  rpg_map_entry *entry = rpg_keyed_list_entry(world, entity, key);
  assert(change > 0 || entry->count >= (uint64_t)-change);
  entry->count += (uint64_t)change;
  if (entry->count == 0)
    rpg_map_erase(&entity->keyed_lists, entry);
}

rpg_entity *rpg_entity_numbered(const rpg_world *world, uint64_t number) {
  const rpg_number_page *page = rpg_map_get(&world->entities.by_number, rpg_page_key(number));
  return page == NULL ? NULL : page->entities[number % RPG_NUMBERS_PER_PAGE];
}

rpg_status rpg_entity_to_read(rpg_world *world, rpg_entity_id id, rpg_entity **entity) {
  RPG_TRY(rpg_need_world(world));
  *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  if (*entity == NULL) {
    RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
    return rpg_fail(world, RPG_ERROR_STALE,
                    "the entity was despawned, its id did not outlast a load, reset or restore, or "
                    "it belongs to another world");
  }
  if (!(*entity)->readable) {
    rpg_frame *frame = world->calls.frame;
    if (frame != NULL && frame->entity == *entity)
      frame->missed_entity = true;
    return rpg_fail(world, RPG_ERROR_STALE, "'%s' (id %" PRIu64 ") was despawned", (*entity)->name,
                    (*entity)->number);
  }
  return RPG_OK;
}

/* ---- Indexes, built once walks have cost more ---- */

enum {
  SHORT_WALK = 16,
  WALKS_PER_INDEX = 8, /* what building one costs */
  /* Walking past so many entities costs as much as sorting one into place. */
  STEPS_PER_SORTED = 8
};

static bool is_index_due(const rpg_world *world, uint64_t waste) {
  return waste > (uint64_t)world->entities.count * WALKS_PER_INDEX;
}

static uint64_t waste_of(uint64_t passed) { return passed > SHORT_WALK ? passed : 0; }

/* ---- By name ---- */

static uint64_t name_key(const char *name) { return XXH64(name, strlen(name), 0) | 1U; }

static void list_name(rpg_world *world, rpg_entity *entity) {
  rpg_age_index_add(world->zone, &world->entity_index.by_name, name_key(entity->name),
                    (rpg_aged){entity, entity->number});
}

static void index_names(rpg_world *world) {
  rpg_entity_index *index = &world->entity_index;
  index->name_waste = 0;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    if (!rpg_heap_admit(world->heap)) {
      rpg_age_index_free(world->zone, &index->by_name);
      return;
    }
    list_name(world, entity);
  }
  index->has_names = true;
}

static rpg_entity *walk_to_name(rpg_world *world, const char *name) {
  uint64_t passed = 0;
  rpg_entity *found = NULL;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    if (strcmp(entity->name, name) == 0) {
      found = entity;
      break;
    }
    passed++;
  }
  world->entity_index.name_waste += waste_of(passed);
  /* Only a world without the memory for an index is still walking by now. */
  rpg_charge_cache_miss(world, rpg_heap_admit(world->heap) ? 0 : passed);
  return found;
}

rpg_entity *rpg_entity_named(rpg_world *world, const char *name) {
  rpg_entity_index *index = &world->entity_index;
  rpg_charge(world, 1);
  if (!index->has_names && is_index_due(world, index->name_waste)) {
    index_names(world);
    rpg_charge_cache_miss(world,
                          index->has_names ? 0 : (uint64_t)world->entities.count * WALKS_PER_INDEX);
  }
  if (!index->has_names)
    return walk_to_name(world, name);
  const rpg_age_list *list = rpg_age_index_find(&index->by_name, name_key(name));
  for (uint32_t i = list == NULL ? 0 : list->first; list != NULL && i < list->members.count; i++) {
    rpg_entity *entity = list->members.items[i].item;
    if (entity != NULL && strcmp(entity->name, name) == 0)
      return entity;
  }
  return NULL;
}

/* ---- By tag ---- */

static uint64_t tag_key(rpg_name tag) { return (uint64_t)tag.index + 1; }

static void list_tag(rpg_world *world, rpg_entity *entity, rpg_name tag) {
  rpg_map_entry *entry = rpg_map_put(world->zone, &world->entity_index.by_tag, tag_key(tag));
  if (entry->pointer == NULL)
    entry->pointer = rpg_alloc(world->zone, sizeof(rpg_map));
  rpg_map_put(world->zone, entry->pointer, entity->number)->pointer = entity;
}

static void free_members(rpg_world *world, rpg_map *members) {
  rpg_map_free(world->zone, members);
  rpg_free(world->zone, members, sizeof *members);
}

static void unlist_tag(rpg_world *world, const rpg_entity *entity, rpg_name tag) {
  rpg_map_entry *entry = rpg_map_find(&world->entity_index.by_tag, tag_key(tag));
  rpg_map *members = entry->pointer;
  rpg_map_erase(members, rpg_map_find(members, entity->number));
  if (members->count == 0) {
    free_members(world, members);
    rpg_map_erase(&world->entity_index.by_tag, entry);
  } else {
    rpg_map_shrink(world->zone, members);
  }
}

static void index_tags(rpg_world *world) {
  rpg_entity_index *index = &world->entity_index;
  index->tag_waste = 0;
  index->has_tags = true;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    for (uint32_t i = 0; index->has_tags && i < entity->tags->count; i++) {
      list_tag(world, entity, entity->tags->names[i]);
      index->has_tags = rpg_heap_admit(world->heap);
    }
  }
  if (!index->has_tags) {
    for (uint32_t i = 0; i < index->by_tag.capacity; i++)
      if (index->by_tag.entries[i].key != 0)
        free_members(world, index->by_tag.entries[i].pointer);
    rpg_map_free(world->zone, &index->by_tag);
    rpg_charge_cache_miss(world, (uint64_t)world->entities.count * WALKS_PER_INDEX);
  }
}

static void walk_for_tag(rpg_world *world, const rpg_symbol *tag, rpg_sort_buffer *found) {
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    if (rpg_tags_have(entity->tags, tag))
      RPG_PUSH(world->zone, *found, (rpg_sort_item){entity, {entity->number}});
  if (found->count < world->entities.count / STEPS_PER_SORTED)
    world->entity_index.tag_waste += waste_of(world->entities.count);
}

void rpg_entities_tagged(rpg_world *world, const rpg_symbol *tag, rpg_sort_buffer *found) {
  assert(found->count == 0);
  rpg_entity_index *index = &world->entity_index;
  if (!index->has_tags && is_index_due(world, index->tag_waste) && rpg_heap_admit(world->heap))
    index_tags(world);
  const rpg_map *members = rpg_map_get(&index->by_tag, tag_key(tag->name));
  if (!index->has_tags) {
    walk_for_tag(world, tag, found);
    rpg_charge_cache_miss(world, rpg_heap_admit(world->heap) ? 0 : world->entities.count);
  } else if (members != NULL && members->count >= world->entities.count / STEPS_PER_SORTED) {
    walk_for_tag(world, tag, found);
  } else if (members != NULL) {
    for (uint32_t i = 0; i < members->capacity; i++) {
      const rpg_map_entry member = members->entries[i];
      if (member.key != 0)
        RPG_PUSH(world->zone, *found, (rpg_sort_item){member.pointer, {member.key}});
    }
    rpg_sort(world->zone, found);
  }
  rpg_charge(world, rpg_lesser((uint64_t)found->count * STEPS_PER_SORTED, world->entities.count));
}

/* ---- Keeping the indexes current ---- */

void rpg_entity_index_add(rpg_world *world, rpg_entity *entity) {
  assert(!rpg_is_world(entity));
  if (world->entity_index.has_names)
    list_name(world, entity);
}

void rpg_entity_index_remove(rpg_world *world, rpg_entity *entity) {
  rpg_entity_index *index = &world->entity_index;
  if (index->has_names)
    rpg_age_index_remove(world->zone, &index->by_name, name_key(entity->name), entity->number);
  for (uint32_t i = 0; index->has_tags && i < entity->tags->count; i++)
    unlist_tag(world, entity, entity->tags->names[i]);
}

void rpg_entity_set_tags(rpg_world *world, rpg_entity *entity, const rpg_tags *tags) {
  const rpg_tags *old = entity->tags;
  entity->tags = tags;
  if (!world->entity_index.has_tags || tags == old)
    return;
  for (uint32_t i = 0; i < tags->count; i++)
    list_tag(world, entity, tags->names[i]);
  for (uint32_t i = 0; i < old->count; i++)
    if (!rpg_tags_have(tags, rpg_names_find(world->names, old->names[i])))
      unlist_tag(world, entity, old->names[i]);
}

bool rpg_entity_index_is_sound(const rpg_world *world) {
  const rpg_entity_index *index = &world->entity_index;
  bool is_sound =
      rpg_age_index_count(&index->by_name) == (index->has_names ? world->entities.count : 0);
  size_t taggings = 0;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    is_sound &= !index->has_names || rpg_age_index_has(&index->by_name, name_key(entity->name),
                                                       (rpg_aged){entity, entity->number});
    for (uint32_t i = 0; index->has_tags && i < entity->tags->count; i++, taggings++) {
      const rpg_map *members = rpg_map_get(&index->by_tag, tag_key(entity->tags->names[i]));
      is_sound &= members != NULL && rpg_map_get(members, entity->number) == entity;
    }
  }
  for (uint32_t i = 0; i < index->by_tag.capacity; i++) {
    const rpg_map_entry entry = index->by_tag.entries[i];
    taggings -= entry.key == 0 ? 0 : ((const rpg_map *)entry.pointer)->count;
  }
  return is_sound && taggings == 0;
}
