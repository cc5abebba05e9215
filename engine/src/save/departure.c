/* Despawning entities that go on in another world, so that nothing of theirs happens in both. */
#include "rpg/saves.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/rules/rule.h"

/* All are found before the first is despawned, since a hook may overwrite the caller's list. */
static rpg_status find_entities(rpg_world *world, rpg_entity_list ids, rpg_sort_buffer *entities) {
  RPG_TRY(rpg_need_pointer(world, ids.items != NULL || ids.count == 0, "the list of entities"));
  for (size_t i = 0; i < ids.count; i++) {
    rpg_entity *entity = NULL;
    RPG_TRY(rpg_entity_to_change(world, ids.items[i], &entity));
    if (rpg_is_world(entity))
      return RPG_REFUSED_PROTECTED;
    if (!entity->is_moving)
      RPG_PUSH(world->zone, *entities, (rpg_sort_item){entity, {0}});
    entity->is_moving = true;
  }
  return RPG_OK;
}

/* Their other entries end with their rule instances and runs, or concern those who stay. */
static void drop_triggers(rpg_world *world) {
  const rpg_event_type *despawned = rpg_built_in_event(world, RPG_ON_DESPAWNED);
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->entries.count; i++) {
    const rpg_queue_entry entry = queue->entries.items[i];
    if (entry.kind == RPG_ENTRY_TRIGGER && ((const rpg_entity *)entry.subject)->is_moving &&
        entry.rule->on != despawned)
      rpg_queue_entry_release(world, &entry);
    else
      queue->entries.items[kept++] = entry;
  }
  queue->entries.count = kept;
}

rpg_status rpg_despawn_exported(rpg_world *world, rpg_entity_list entities) {
  RPG_TRY(rpg_need_rest(world, "despawn what was exported"));
  rpg_sort_buffer moving = {0};
  const rpg_status status = find_entities(world, entities, &moving);
  /* Each is a call of its own, so that what it defers is done while all are still marked. */
  for (uint32_t i = 0; status == RPG_OK && i < moving.count; i++)
    (void)rpg_despawn(world, RPG_ID(rpg_entity_id, world, moving.items[i].item));
  rpg_begin_work(world);
  if (status == RPG_OK)
    drop_triggers(world);
  for (uint32_t i = 0; i < moving.count; i++)
    ((rpg_entity *)moving.items[i].item)->is_moving = false;
  RPG_ARRAY_FREE(world->zone, moving);
  return rpg_leave(world, status);
}
