#include "effects/effect.h"
#include "effects/trait.h"
#include "items/gear.h"
#include "rules/delay.h"
#include "rules/display.h"
#include "rules/rule_instance.h"
#include "rules/run.h"
#include "stats/loose.h"
#include "stats/motion.h"
#include "stats/watcher.h"
#include "world/backlog.h"
#include "world/entering.h"

typedef void rpg_object_fn(rpg_world *world, rpg_object *object);

static const struct {
  rpg_object_fn *free;
  rpg_object_fn *remove;
} KINDS[RPG_OBJECT_KINDS] = {
    [RPG_OBJECT_ENTITY] = {rpg_entity_free, NULL},
    [RPG_OBJECT_EFFECT] = {rpg_effect_free, rpg_effect_remove},
    [RPG_OBJECT_GEAR] = {rpg_gear_free, NULL},
    [RPG_OBJECT_MODIFIERS] = {rpg_loose_modifiers_free, rpg_loose_modifiers_remove},
    [RPG_OBJECT_WATCHER] = {rpg_watcher_free, rpg_watcher_remove},
    [RPG_OBJECT_GRANT] = {rpg_grant_free, rpg_grant_remove},
    [RPG_OBJECT_DELAY] = {rpg_delay_free, rpg_delay_remove},
    [RPG_OBJECT_DISPLAY] = {rpg_display_free, rpg_display_remove},
    [RPG_OBJECT_MOTION] = {rpg_motion_free, NULL},
    [RPG_OBJECT_RULE_INSTANCE] = {rpg_rule_instance_free, NULL},
    [RPG_OBJECT_RUN] = {rpg_run_free, NULL},
};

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
  rpg_objects *objects = &world->objects;
  const unsigned table = object->kind == RPG_OBJECT_ENTITY ? RPG_ENTITY_IDS : RPG_OTHER_IDS;
  rpg_id_table *ids = &objects->ids[table];
  if (ids->first_free == 0) {
    ids->first_free = ids->rows.count * RPG_ID_TABLES + table;
    RPG_PUSH(world->zone, ids->rows, (rpg_object_slot){0});
  }
  rpg_object_slot *slot = &ids->rows.items[ids->first_free / RPG_ID_TABLES];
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
  object->live = false;
  world->objects.live_counts[object->kind]--;
  rpg_release(world, object);
}

void rpg_object_bury(rpg_world *world, rpg_object *object) {
  if (!object->buried) {
    object->buried = true;
    RPG_PUSH(world->zone, world->objects.graveyard, object);
  }
}

static void unpublish(rpg_world *world, const rpg_object *object) {
  rpg_objects *objects = &world->objects;
  const rpg_object_slot was = *rpg_slot_at(objects, object->slot);
  if (was.attachment != 0) {
    rpg_release_attachment(world, (rpg_handle){object->slot, was.generation}, was.attachment);
  }
  rpg_id_table *ids = &objects->ids[object->slot % RPG_ID_TABLES];
  *rpg_slot_at(objects, object->slot) = (rpg_object_slot){.attachment = ids->first_free};
  ids->first_free = object->slot;
}

void rpg_objects_sweep(rpg_world *world) {
  rpg_objects *objects = &world->objects;
  while (objects->graveyard.count > 0) {
    rpg_object *object = objects->graveyard.items[--objects->graveyard.count];
    object->buried = false;
    if (object->references == 0) {
      if (object->slot != 0) {
        unpublish(world, object);
      }
      objects->allocated_count--;
      rpg_backlog_forget(world, object->kind, object);
      KINDS[object->kind].free(world, object);
    }
  }
}

bool rpg_object_is_removable(const rpg_object *object) {
  if (object->kind == RPG_OBJECT_EFFECT) {
    return ((const rpg_effect *)object)->type->kind == RPG_EFFECT_BUFF;
  }
  return KINDS[object->kind].remove != NULL;
}

void rpg_object_remove(rpg_world *world, rpg_object *object) {
  KINDS[object->kind].remove(world, object);
}

static rpg_status remove_by_handle(rpg_world *world, rpg_handle handle) {
  rpg_object *object = rpg_objects_find(&world->objects, handle);
  if (object != NULL && !rpg_object_is_removable(object)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "only a buff, modifier, watcher, grant, timer or display can be removed");
  }
  if (object == NULL || !object->live) {
    return RPG_REFUSED_GONE;
  }
  rpg_object_remove(world, object);
  return RPG_OK;
}

rpg_status rpg_remove(rpg_world *world, rpg_handle handle) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, remove_by_handle(world, handle));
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
  if (rpg_objects_find(&world->objects, handle) == NULL) {
    return rpg_fail(world, RPG_ERROR_STALE, "the object is no more");
  }
  rpg_slot_at(&world->objects, handle.index)->attachment = attachment;
  return RPG_OK;
}

uint32_t rpg_attachment(const rpg_world *world, rpg_handle handle) {
  const bool found = world != NULL && rpg_objects_find(&world->objects, handle) != NULL;
  return found ? rpg_slot_at(&world->objects, handle.index)->attachment : 0;
}
