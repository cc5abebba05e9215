/* Despawning entities that go on in another world, so that nothing of theirs happens in both. */
#include "rpg/internal/host_memory.h"
#include "rpg/internal/tree.h"
#include "save/format.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"
#include "sim/rules/rule.h"
#include "sim/rules/run.h"

#include <assert.h>
#include <string.h>

/* ---- Events in the queue. One that is between those who leave and those who stay could take from
 * one side, and not find the other. ---- */

enum { LEAVES = 1, STAYS = 2 };

static unsigned side_of_subject(const rpg_entity *entity) {
  return rpg_is_leaving(entity) ? LEAVES : STAYS;
}

static unsigned side_of_party(const rpg_entity *entity) {
  return rpg_is_valid(entity) ? side_of_subject(entity) : 0;
}

static unsigned sides_in_fields(const rpg_world *world, rpg_field_list fields) {
  unsigned sides = 0;
  for (size_t i = 0; i < fields.count; i++)
    if (fields.items[i].type == RPG_FIELD_ENTITY)
      sides |= side_of_party(RPG_LOOK_UP(world, fields.items[i].entity, RPG_OBJECT_ENTITY));
  return sides;
}

/* The fields of an event that a script made are in its attachment. */
static unsigned sides_in_attachment(rpg_world *world, const rpg_event *event) {
  const rpg_script *script = &world->host->script;
  if (event->attachment == 0 || script->plain_fields == NULL)
    return 0;
  world->calls.frozen++;
  const size_t room = script->plain_fields(script->context, event, NULL, 0);
  rpg_field *fields = rpg_host_alloc(rpg_allocator_of(world), room + 1, sizeof *fields);
  const size_t count = fields ? script->plain_fields(script->context, event, fields, room) : 0;
  world->calls.frozen--;
  const unsigned sides =
      fields ? sides_in_fields(world, (rpg_field_list){fields, count}) : LEAVES | STAYS;
  rpg_host_free(fields);
  return sides;
}

static unsigned sides_in_event(rpg_world *world, const rpg_event_instance *instance) {
  return side_of_party(instance->source) | side_of_party(instance->target) |
         side_of_party(instance->dispeller) | sides_in_fields(world, instance->event.fields) |
         sides_in_attachment(world, &instance->event);
}

/* Those whose scripts the entry would run. */
static unsigned sides_listening(const rpg_queue_entry *entry) {
  if (entry->kind == RPG_ENTRY_TRIGGER)
    return side_of_subject(entry->subject);
  if (entry->kind == RPG_ENTRY_RESUME)
    return side_of_subject(((const rpg_run *)entry->subject)->trigger_context.subject);
  unsigned sides = 0;
  RPG_EACH (rpg_run, run, rpg_keyed_list_for(entry->subject, RPG_LIST_AWAITED, entry->event_type),
            in_wait)
    sides |= side_of_subject(run->trigger_context.subject) | side_of_subject(entry->subject);
  return sides;
}

static bool has_event_between_sides(rpg_world *world) {
  for (uint32_t i = 0; i < world->queue.entries.count; i++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[i];
    const unsigned listening =
        entry->instance != NULL && rpg_queue_entry_is_pending(entry) ? sides_listening(entry) : 0;
    if (listening != 0 && (listening | sides_in_event(world, entry->instance)) == (LEAVES | STAYS))
      return true;
  }
  return false;
}

/* That includes their `despawned`. Their other entries end with their rule instances and runs. */
static void drop_entries_about_leavers(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->entries.count; i++) {
    const rpg_queue_entry entry = queue->entries.items[i];
    const bool is_about_entity = entry.kind != RPG_ENTRY_ONGOING && entry.kind != RPG_ENTRY_RESUME;
    if (is_about_entity && rpg_is_leaving(entry.subject))
      rpg_queue_entry_release(world, &entry);
    else
      queue->entries.items[kept++] = entry;
  }
  queue->entries.count = kept;
}

/* ---- The departure ---- */

/* The event is the game's to declare, so that its name can clash with none of the game's own. */
static void raise_exported(rpg_world *world, rpg_entity *entity) {
  const rpg_event_type *type = rpg_definition_called(world, RPG_DEFINITION_EVENT, "exported");
  if (type == NULL)
    return;
  rpg_event_instance *instance = rpg_event_instance_of_fields(world, (rpg_field_list){0}, 0);
  rpg_announce(world, entity, type, instance);
  rpg_event_instance_release(world, instance);
}

/* Their values are the other world's from the start, so that no script here can count on them. */
static void depart(rpg_world *world, rpg_sort_buffer leavers) {
  for (uint32_t i = 0; i < leavers.count; i++)
    rpg_entity_set_readable(world, leavers.items[i].item, false);
  /* Each is a call of its own, so that what it defers is done while all are still leaving. */
  for (uint32_t i = 0; i < leavers.count; i++)
    (void)rpg_despawn(world, RPG_ID(rpg_entity_id, world, leavers.items[i].item));
  rpg_begin_work(world);
  drop_entries_about_leavers(world);
  for (uint32_t i = 0; i < leavers.count; i++)
    rpg_entity_depart(world, leavers.items[i].item);
  for (uint32_t i = 0; i < leavers.count; i++)
    raise_exported(world, leavers.items[i].item);
  rpg_entities_forget_departed(world);
  (void)rpg_leave(world, RPG_OK);
}

/* All are found before the first is despawned, since a hook may overwrite the caller's list. */
static rpg_sort_buffer mark_leavers(rpg_world *world, rpg_entity_list ids) {
  rpg_sort_buffer leavers = {0};
  for (size_t i = 0; i < ids.count; i++) {
    rpg_entity *entity = RPG_LOOK_UP(world, ids.items[i], RPG_OBJECT_ENTITY);
    assert(rpg_is_valid(entity) && !rpg_is_world(entity));
    RPG_PUSH(world->zone, leavers, (rpg_sort_item){entity, {0}});
    entity->is_elsewhere = true;
  }
  return leavers;
}

rpg_status rpg_despawn_exported(rpg_world *world, rpg_entity_list entities) {
  rpg_sort_buffer leavers = mark_leavers(world, entities);
  const bool is_busy = has_event_between_sides(world);
  if (is_busy) {
    for (uint32_t i = 0; i < leavers.count; i++)
      ((rpg_entity *)leavers.items[i].item)->is_elsewhere = false;
  } else {
    /* The export's `waiting_rules` must outlast the hooks of those who stay. */
    const rpg_results lent = world->results;
    memset(&world->results.names, 0, sizeof lent.names);
    depart(world, leavers);
    RPG_ARRAY_FREE(world->zone, world->results.names);
    world->results.names = lent.names;
  }
  RPG_ARRAY_FREE(world->zone, leavers);
  return is_busy ? RPG_REFUSED_BUSY : RPG_OK;
}

bool rpg_is_elsewhere(const rpg_world *world, rpg_entity_id id) {
  const rpg_entity *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  return entity != NULL && entity->is_elsewhere;
}
