/* Removing and freeing objects, each by its kind. */
#include "core/backlog.h"
#include "sim/effects/effect.h"
#include "sim/effects/trait.h"
#include "sim/entities/entering.h"
#include "sim/events/delay.h"
#include "sim/items/gear.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/stats/loose.h"
#include "sim/stats/motion.h"
#include "sim/stats/watcher.h"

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

static void unpublish(rpg_world *world, const rpg_object *object) {
  rpg_objects *objects = &world->objects;
  const rpg_object_slot was = *rpg_slot_at(objects, object->slot);
  if (was.attachment != 0)
    rpg_release_attachment(world, (rpg_handle){object->slot, was.generation}, was.attachment);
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
      if (object->slot != 0)
        unpublish(world, object);
      objects->allocated_count--;
      rpg_backlog_forget(world, object->kind, object);
      KINDS[object->kind].free(world, object);
    }
  }
}

bool rpg_object_is_removable(const rpg_object *object) {
  if (object->kind == RPG_OBJECT_EFFECT)
    return ((const rpg_effect *)object)->type->kind == RPG_EFFECT_BUFF;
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
  if (object == NULL || !object->live)
    return RPG_REFUSED_GONE;
  rpg_object_remove(world, object);
  return RPG_OK;
}

rpg_status rpg_remove(rpg_world *world, rpg_handle handle) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, remove_by_handle(world, handle));
}
