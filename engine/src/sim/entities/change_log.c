/* Recording and listing the entities that have changed. */
#include "sim/entities/change_log.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"

enum { SPARE_LENGTH = 64, LENGTH_PER_ENTITY = 2 };

void rpg_log_change(rpg_world *world, rpg_entity *entity) {
  if (world->change_log.followed.count > 0 && !entity->is_logged) {
    entity->is_logged = true;
    RPG_PUSH(world->zone, world->change_log.pending, rpg_retain(entity));
  }
}

void rpg_change_log_forget(rpg_world *world) {
  RPG_ARRAY_FREE(world->zone, world->change_log.numbers);
  world->change_log_end++;
}

void rpg_change_log_flush(rpg_world *world) {
  rpg_change_log *log = &world->change_log;
  rpg_entity_array *listed = &log->pending;
  if (log->numbers.count > SPARE_LENGTH + (uint64_t)world->entities.count * LENGTH_PER_ENTITY)
    log->numbers.count = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    RPG_PUSH(world->zone, log->numbers, listed->items[i]->number);
    listed->items[i]->is_logged = false;
    rpg_release(world, listed->items[i]);
  }
  world->change_log_end += listed->count;
  listed->count = 0;
}

static void follow(rpg_world *world, rpg_value *value) {
  rpg_change_log *log = &world->change_log;
  for (uint32_t i = 0; i < log->followed.count; i++)
    if (log->followed.items[i] == value)
      return;
  RPG_PUSH(world->zone, log->followed, value);
  log->inputs |= rpg_keen_bit(value);
  rpg_change_log_forget(world);
}

static void listen_to(rpg_world *world, rpg_entity *entity) {
  const rpg_change_log *log = &world->change_log;
  for (uint32_t i = 0; i < log->followed.count; i++) {
    rpg_value *value = log->followed.items[i];
    entity->any_interest |= value->bit;
    entity->keen_interest |= value->bit;
    (void)rpg_read(world, entity, value);
    rpg_observe(world, entity, value);
  }
  rpg_charge_cache_miss(world, log->followed.count);
}

/* The last `count` entries, as valid entities: each once, oldest first. */
static void list_latest(rpg_world *world, uint32_t count) {
  const rpg_change_log *log = &world->change_log;
  rpg_sort_buffer found = rpg_borrow_sort_buffer(world);
  for (uint32_t i = log->numbers.count - count; i < log->numbers.count; i++) {
    rpg_entity *entity = rpg_entity_numbered(world, log->numbers.items[i]);
    if (entity != NULL)
      RPG_PUSH(world->zone, found, (rpg_sort_item){entity, {entity->number}});
  }
  rpg_sort(world->zone, &found);
  for (uint32_t i = 0; i < found.count; i++) {
    rpg_entity *entity = found.items[i].item;
    if (i == 0 || found.items[i - 1].item != entity) {
      listen_to(world, entity);
      RPG_PUSH(world->zone, world->results.entities, RPG_ID(rpg_entity_id, world, entity));
    }
  }
  rpg_charge_cache_miss(world, count);
  rpg_return_sort_buffer(world, found);
}

rpg_status rpg_list_changed(rpg_world *world, rpg_name_list values, uint64_t mark,
                            rpg_changed_entities *changed) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_items(world, values.items, values.count, "values"));
  if (world->definitions.reload != NULL)
    return rpg_fail(world, RPG_ERROR_STATE, "cannot list changes while a module is being reloaded");
  for (size_t i = 0; i < values.count; i++) {
    rpg_value *value = NULL;
    RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, values.items[i]);
    follow(world, value);
  }
  follow(world, rpg_built_in(world, RPG_VALUE_ALIVE));
  rpg_change_log_flush(world);
  const uint64_t end = world->change_log_end;
  const bool is_known = mark <= end && end - mark <= world->change_log.numbers.count;
  world->results.entities.count = 0;
  if (is_known)
    list_latest(world, (uint32_t)(end - mark));
  else
    RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
      listen_to(world, entity);
  RPG_OUT(changed,
          (rpg_changed_entities){
              is_known, {world->results.entities.items, world->results.entities.count}, end});
  return RPG_OK;
}

void rpg_note_script_change(rpg_world *world, rpg_entity_id id) {
  rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  if (rpg_is_valid(entity))
    rpg_log_change(world, entity);
}
