/* Beginning a second state of play, and discarding one with all of the script's that hangs on it.
 */
#include "save/loading.h"
#include "sim/abilities/cast.h"
#include "sim/entities/lifecycle.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "world/creation.h"

rpg_world rpg_begin_second_play(rpg_world *world, bool is_temporary) {
  const rpg_world first = *world;
  rpg_zone *zone = rpg_zone_create(world->heap);
  if (is_temporary)
    rpg_zone_make_temporary(zone);
  rpg_zone_keep_headroom(first.zone, false);
  rpg_world_begin_play(world, zone);
  return first;
}

static void release_table(rpg_world *world, rpg_event_instance *instance) {
  if (instance != NULL) {
    rpg_release_attachment(world, (rpg_handle){0}, instance->event.attachment);
    instance->event.attachment = 0;
  }
}

static void release_runs(rpg_world *world, const rpg_entity *entity) {
  rpg_sort_buffer runs = {0};
  rpg_runs_gather(world, entity, RPG_LIST_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++) {
    const rpg_run *run = runs.items[i].item;
    run->trigger_context.rule->restartable_runs -= run->wait == RPG_WAIT_TIME_OR_RESTART;
    release_table(world, run->trigger_context.instance);
  }
  RPG_ARRAY_FREE(world->zone, runs);
}

/* Releasing an effect's handle reads its source's handle, so entities are released last. */
static void release_objects(rpg_world *world, unsigned table) {
  for (uint32_t i = table; i < rpg_slots_end(&world->objects); i += RPG_ID_TABLES) {
    rpg_object *object = rpg_object_in_slot(&world->objects, i);
    if (object == NULL)
      continue;
    const rpg_object_slot slot = *rpg_slot_at(&world->objects, i);
    if (object->kind == RPG_OBJECT_ENTITY) {
      release_runs(world, (rpg_entity *)object);
    } else if (object->kind == RPG_OBJECT_DELAY) {
      release_table(world, ((rpg_delay *)object)->instance);
    } else if (object->kind == RPG_OBJECT_EFFECT &&
               ((rpg_effect *)object)->type->cast_phase != NULL) {
      const rpg_cast *cast = rpg_extra((rpg_effect *)object)->cast;
      release_table(world, cast == NULL ? NULL : cast->aim.holder);
    }
    rpg_release_attachment(world, (rpg_handle){i, slot.generation}, slot.attachment);
  }
}

void rpg_discard_play(rpg_world *world, const rpg_world *kept) {
  rpg_objects_sweep(world);
  for (uint32_t i = 0; i < world->queue.entries.count; i++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[i];
    release_table(world, entry->instance);
    if (entry->kind == RPG_ENTRY_RESUME)
      release_table(world, ((rpg_run *)entry->subject)->trigger_context.instance);
  }
  for (uint32_t i = 0; i < world->waits_to_test.count; i++)
    release_table(world, ((rpg_run *)world->waits_to_test.items[i].item)->trigger_context.instance);
  release_objects(world, RPG_OTHER_IDS);
  release_objects(world, RPG_ENTITY_IDS);
  rpg_zone_destroy(world->zone);
  *world = *kept;
  rpg_zone_keep_headroom(world->zone, true);
}
