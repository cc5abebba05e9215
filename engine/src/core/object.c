/* Objects' lifetimes, ids and attachments. */
#include "core/backlog.h"

#include <assert.h>

void rpg_object_begin(rpg_world *world, rpg_object *object, rpg_object_kind kind) {
  *object = (rpg_object){.references = 1, .kind = kind & 15U, .live = true};
  world->objects.live_counts[kind]++;
  world->objects.allocated_count++;
}

void *rpg_object_create(rpg_world *world, rpg_object_kind kind, size_t size) {
  rpg_object *object = rpg_alloc(world->zone, size);
  rpg_object_begin(world, object, kind);
  return object;
}

void rpg_object_publish(rpg_world *world, rpg_object *object) {
  assert(object->slot == 0);
  rpg_objects *objects = &world->objects;
  const unsigned table = object->kind == RPG_OBJECT_ENTITY ? RPG_ENTITY_IDS : RPG_OTHER_IDS;
  rpg_id_table *ids = &objects->ids[table];
  if (ids->first_free == 0) {
    ids->first_free = ids->rows.count * RPG_ID_TABLES + table;
    RPG_PUSH(world->zone, ids->rows, (rpg_object_slot){0});
  }
  rpg_object_slot *slot = &ids->rows.items[ids->first_free / RPG_ID_TABLES];
  assert(slot->generation == 0);
  object->slot = ids->first_free;
  ids->first_free = slot->attachment;
  /* One counter for all slots, so that ids from before a reset or a load stay stale. */
  world->generation += world->generation == UINT32_MAX ? 2 : 1;
  *slot = (rpg_object_slot){.object = rpg_offset_to(objects->origin, object),
                            .generation = world->generation};
}

void *rpg_object_in_slot(const rpg_objects *objects, uint32_t slot) {
  const bool is_in_use = slot / RPG_ID_TABLES < objects->ids[slot % RPG_ID_TABLES].rows.count &&
                         rpg_slot_at(objects, slot)->generation != 0;
  return is_in_use ? rpg_offset_target(objects->origin, rpg_slot_at(objects, slot)->object) : NULL;
}

void rpg_object_end(rpg_world *world, rpg_object *object) {
  assert(object->live && world->objects.live_counts[object->kind] > 0);
  object->live = false;
  world->objects.live_counts[object->kind]--;
  rpg_release(world, object);
}

void rpg_object_bury(rpg_world *world, rpg_object *object) {
  assert(object->references == 0 && !object->live);
  if (!object->buried) {
    object->buried = true;
    RPG_PUSH(world->zone, world->objects.graveyard, object);
  }
}

rpg_handle rpg_make_handle(uint32_t index, uint32_t generation) {
  return (rpg_handle){index, generation};
}

bool rpg_is_live(const rpg_world *world, rpg_handle handle) {
  const rpg_object *object = world == NULL ? NULL : rpg_objects_find(&world->objects, handle);
  return object != NULL && object->live;
}

rpg_status rpg_attach(rpg_world *world, rpg_handle handle, uint32_t attachment) {
  RPG_TRY(rpg_need_world(world));
  if (rpg_objects_find(&world->objects, handle) == NULL)
    return rpg_fail(world, RPG_ERROR_STALE, "the object is no more");
  rpg_slot_at(&world->objects, handle.index)->attachment = attachment;
  return RPG_OK;
}

uint32_t rpg_attachment(const rpg_world *world, rpg_handle handle) {
  const bool found = world != NULL && rpg_objects_find(&world->objects, handle) != NULL;
  return found ? rpg_slot_at(&world->objects, handle.index)->attachment : 0;
}
