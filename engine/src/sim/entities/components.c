/* Storing the host's user ids and components on entities. */
#include "sim/entities/components.h"

#include "sim/entities/api_entry.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* ---- User ids ---- */

static rpg_entity *holder_of(const rpg_world *world, uint64_t user_id) {
  return user_id == 0 ? NULL : rpg_map_get(&world->entities.by_user_id, user_id);
}

rpg_status rpg_need_free_user_id(rpg_world *world, const rpg_entity *taker, uint64_t user_id) {
  const rpg_entity *holder = holder_of(world, user_id);
  if (holder != NULL && holder != taker) {
    return rpg_fail(world, RPG_ERROR_DUPLICATE, "'%s' (id %" PRIu64 ") has user id %" PRIu64,
                    holder->name, holder->number, user_id);
  }
  return RPG_OK;
}

void rpg_retire_user_id(rpg_world *world, const rpg_entity *entity) {
  if (holder_of(world, entity->user_id) == entity) {
    rpg_map *holders = &world->entities.by_user_id;
    rpg_map_erase(holders, rpg_map_find(holders, entity->user_id));
  }
}

void rpg_give_user_id(rpg_world *world, rpg_entity *entity, uint64_t user_id) {
  rpg_retire_user_id(world, entity);
  entity->user_id = user_id;
  if (user_id != 0)
    rpg_map_put(world->zone, &world->entities.by_user_id, user_id)->pointer = entity;
}

static rpg_status set_user_id(rpg_world *world, rpg_entity_id id, uint64_t user_id) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  RPG_TRY(rpg_need_free_user_id(world, entity, user_id));
  rpg_give_user_id(world, entity, user_id);
  return RPG_OK;
}

rpg_status rpg_set_user_id(rpg_world *world, rpg_entity_id entity, uint64_t user_id) {
  RPG_TRY(rpg_enter_to_grow(world));
  return rpg_leave(world, set_user_id(world, entity, user_id));
}

rpg_entity_id rpg_entity_by_user_id(const rpg_world *world, uint64_t user_id) {
  return world == NULL ? (rpg_entity_id){0}
                       : RPG_ID(rpg_entity_id, world, holder_of(world, user_id));
}

/* ---- Components ---- */

typedef struct component {
  size_t size;
  unsigned char bytes[];
} component;

static rpg_list_key key_of(rpg_name name) { return rpg_key(RPG_KEPT_COMPONENT, 0, name.index); }

static void free_component(rpg_world *world, component *freed) {
  if (freed != NULL)
    rpg_free(world->zone, freed, sizeof *freed + freed->size);
}

void rpg_components_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_COMPONENT)
    free_component(world, entry->pointer);
}

/* Summed, so that the order of the map does not count. */
static uint64_t hash_components_of(const rpg_entity *entity) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < entity->keyed_lists.capacity; i++) {
    const rpg_map_entry *entry = &entity->keyed_lists.entries[i];
    if (rpg_kind_of_key(entry->key) == RPG_KEPT_COMPONENT) {
      const component *kept = entry->pointer;
      sum += XXH64(kept->bytes, kept->size, entry->key ^ entity->number << 32);
    }
  }
  return sum;
}

uint64_t rpg_components_hash(const rpg_world *world) {
  uint64_t sum = hash_components_of(world->entities.world);
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    sum += hash_components_of(entity);
  return sum;
}

static rpg_status check_bytes(rpg_world *world, rpg_name name, const void *data, size_t size) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the component", &symbol));
  RPG_TRY(rpg_need_pointer(world, data != NULL, "the data"));
  if (size == 0 || size > RPG_MAX_COMPONENT_SIZE) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a component has from 1 to %d bytes",
                    RPG_MAX_COMPONENT_SIZE);
  }
  return RPG_OK;
}

static rpg_status set_component(rpg_world *world, rpg_entity_id id, rpg_name name, const void *data,
                                size_t size) {
  rpg_entity *entity = NULL;
  RPG_TRY(check_bytes(world, name, data, size));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  component *kept = rpg_map_get(&entity->keyed_lists, key_of(name));
  if (kept == NULL || kept->size != size) {
    RPG_TRY(rpg_admit(world));
    free_component(world, kept);
    kept = rpg_alloc(world->zone, sizeof *kept + size);
    kept->size = size;
    rpg_keyed_list_entry(world, entity, key_of(name))->pointer = kept;
  }
  memcpy(kept->bytes, data, size);
  return RPG_OK;
}

rpg_status rpg_set_component(rpg_world *world, rpg_entity_id entity, rpg_name name,
                             const void *data, size_t size) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, set_component(world, entity, name, data, size));
}

rpg_status rpg_get_component(rpg_world *world, rpg_entity_id id, rpg_name name, void *data,
                             size_t size) {
  rpg_entity *entity = NULL;
  RPG_TRY(rpg_entity_to_read(world, id, &entity));
  RPG_TRY(check_bytes(world, name, data, size));
  const component *kept = rpg_map_get(&entity->keyed_lists, key_of(name));
  if (kept == NULL) {
    return rpg_fail(world, RPG_ERROR_UNKNOWN, "'%s' (id %" PRIu64 ") has no component '%s'",
                    entity->name, entity->number, rpg_borrow_text(world, name));
  }
  if (kept->size != size) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "component '%s' has %u bytes, not %u",
                    rpg_borrow_text(world, name), (unsigned)kept->size, (unsigned)size);
  }
  memcpy(data, kept->bytes, size);
  return RPG_OK;
}

size_t rpg_component_size(const rpg_world *world, rpg_entity_id id, rpg_name name) {
  if (world == NULL || rpg_names_find(world->names, name) == NULL)
    return 0;
  const rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  const component *kept =
      entity != NULL && entity->readable ? rpg_map_get(&entity->keyed_lists, key_of(name)) : NULL;
  return kept == NULL ? 0 : kept->size;
}

static rpg_status remove_component(rpg_world *world, rpg_entity_id id, rpg_name name) {
  rpg_entity *entity = NULL;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_name(world, name, "the component", &symbol));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  rpg_map_entry *entry = rpg_map_find(&entity->keyed_lists, key_of(name));
  if (entry == NULL)
    return RPG_REFUSED_GONE;
  free_component(world, entry->pointer);
  rpg_map_erase(&entity->keyed_lists, entry);
  return RPG_OK;
}

rpg_status rpg_remove_component(rpg_world *world, rpg_entity_id entity, rpg_name name) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, remove_component(world, entity, name));
}
