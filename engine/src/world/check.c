#include "world/check.h"

#include "core/backlog.h"
#include "sim/effects/tag_index.h"
#include "sim/entities/grid.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"
#include "sim/stats/motion.h"

size_t rpg_check_list(rpg_checker *checker, rpg_list list) {
  size_t length = 0;
  const rpg_node *last = NULL;
  for (const rpg_node *node = list.first; node != NULL; node = rpg_node_next(node)) {
    if (rpg_list_previous(list, node) != last || (last != NULL && node == list.first)) {
      rpg_expect(checker, false, "a list's links agree in both directions");
      return length;
    }
    last = node;
    length++;
  }
  rpg_expect(checker, rpg_list_last(list) == last, "a list knows its last node");
  return length;
}

static rpg_map_entry *discover(rpg_checker *checker, rpg_object *object) {
  const uint32_t known = checker->references.count;
  rpg_map_entry *entry = rpg_map_put(checker->world->zone, &checker->references, (uintptr_t)object);
  if (checker->references.count != known)
    RPG_PUSH(checker->world->zone, checker->objects, object);
  return entry;
}

void rpg_check_reference(rpg_checker *checker, void *object) {
  if (object != NULL)
    discover(checker, object)->count++;
}

void rpg_check_event_instance(rpg_checker *checker, rpg_event_instance *instance) {
  rpg_zone *zone = checker->world->zone;
  if (instance == NULL || rpg_map_put(zone, &checker->references, (uintptr_t)instance)->count++ > 0)
    return;
  RPG_PUSH(zone, checker->records, instance);
  rpg_expect(checker, !instance->event.open, "no event is open between calls");
  rpg_check_reference(checker, instance->source);
  rpg_check_reference(checker, instance->target);
  rpg_check_reference(checker, instance->dispeller);
  rpg_check_reference(checker, instance->thing);
  for (size_t i = 0; i < instance->event.fields.count; i++)
    rpg_check_reference(checker, rpg_event_instance_entities(instance)[i]);
}

/* ---- The roots ---- */

static void check_entity_list(rpg_checker *checker) {
  const rpg_entities *entities = &checker->world->entities;
  rpg_expect(checker, rpg_check_list(checker, entities->all) == entities->count,
             "every entity can be found by its number");
  rpg_check_reference(checker, entities->world);
  uint64_t number = 0;
  uint32_t scripted = 0;
  RPG_EACH (rpg_entity, entity, entities->all, in_world) {
    rpg_expect(checker, rpg_is_valid(entity) && entity->number > number,
               "the world lists valid entities, oldest first");
    rpg_expect(checker, rpg_entity_numbered(checker->world, entity->number) == entity,
               "an entity's number leads to it");
    number = entity->number;
    scripted += !entity->host_owned;
    rpg_check_reference(checker, entity);
  }
  rpg_expect(checker, number <= entities->last_number, "entity numbers are not reused");
  rpg_expect(checker, scripted == entities->scripted_count, "scripts' entities are counted");
  for (uint32_t i = 0; i < entities->departed.count; i++) {
    rpg_entity *recalled = entities->departed.items[i];
    rpg_expect(checker, !recalled->readable, "the departed are forgotten with their tick");
    rpg_check_reference(checker, recalled);
  }
}

static void check_indexes(rpg_checker *checker) {
  const rpg_grid *grid = &checker->world->grid;
  size_t members = 0;
  for (uint32_t i = 0; i < grid->cells.capacity; i++) {
    members += rpg_check_list(checker, grid->cells.entries[i].list);
    RPG_EACH (rpg_entity, entity, grid->cells.entries[i].list, in_cell) {
      rpg_expect(checker, rpg_grid_key(grid, entity->position) == grid->cells.entries[i].key,
                 "an entity is in the grid cell of its position");
    }
  }
  rpg_expect(checker, members == (grid->shift == 0 ? 0 : checker->world->entities.count),
             "the grid holds every entity");
  rpg_expect(checker, rpg_entity_index_is_sound(checker->world),
             "the indexes by name and by tag list every entity, or none");
  RPG_EACH (rpg_entity, entity, checker->world->entities.all, in_world) {
    rpg_expect(checker, rpg_tag_index_is_sound(checker->world, entity),
               "the index by tag lists all of an entity's effects, or none");
  }
}

static void check_wheel(rpg_checker *checker, const rpg_wheel *wheel) {
  size_t count = 0;
  for (size_t slot = 0; slot < RPG_COUNT(wheel->slots); slot++) {
    count += rpg_check_list(checker, wheel->slots[slot]);
    RPG_EACH (rpg_timer, timer, wheel->slots[slot], node) {
      rpg_expect(checker,
                 rpg_timer_slot(timer) == slot + 1U && rpg_timer_due(timer) > checker->world->now,
                 "a timer is in its slot, and not overdue");
    }
  }
  rpg_expect(checker, count == wheel->count, "a wheel counts its timers");
  checker->timers -= count;
}

static void reference_entities(rpg_checker *checker, const rpg_entity_array *entities) {
  for (uint32_t i = 0; i < entities->count; i++)
    rpg_check_reference(checker, entities->items[i]);
}

static void reference_ranked(rpg_checker *checker, const rpg_sort_buffer *buffer) {
  for (uint32_t i = 0; i < buffer->count; i++)
    rpg_check_reference(checker, buffer->items[i].item);
}

static void check_backlog(rpg_checker *checker) {
  const rpg_world *world = checker->world;
  rpg_expect(checker, world->queue.room == UINT32_MAX, "the queue is throttled only in a tick");
  for (unsigned kind = 0; kind < RPG_BACKLOGS; kind++) {
    for (uint32_t i = 0; i < world->backlog[kind].capacity; i++) {
      const rpg_map_entry *entry = &world->backlog[kind].entries[i];
      if (entry->key != 0) {
        const rpg_object *object = rpg_offset_target(world->objects.origin, (rpg_offset)entry->key);
        rpg_expect(checker,
                   object->kind == (kind == RPG_BACKLOG_AURAS ? RPG_OBJECT_EFFECT : kind) &&
                       (object->references > 0 || object->buried) &&
                       entry->count <= (uint64_t)world->now,
                   "the backlog holds objects that exist, and ticks that have been");
      }
    }
  }
}

static void check_pending_work(rpg_checker *checker) {
  rpg_world *world = checker->world;
  const rpg_calls *calls = &world->calls;
  rpg_expect(checker, calls->nesting == 0 && calls->consequences == 0 && calls->owed.count == 0,
             "nothing is owed between calls");
  rpg_expect(checker, world->due.count == 0 && world->evaluator.terms.count == 0,
             "working memory is empty between calls");
  rpg_expect(checker, world->changes[RPG_CHANNEL_SETTLE].count == 0, "every change has settled");
  for (int channel = 0; channel < RPG_CHANNELS; channel++)
    reference_entities(checker, &world->changes[channel]);
  rpg_expect(checker, world->motions.late.count == 0, "no motion is left over from a pass");
  reference_ranked(checker, &world->motions.stepping);
  reference_ranked(checker, &world->rule_instances_to_test);
  reference_ranked(checker, &world->waits_to_test);
  for (uint32_t i = 0; i < world->queue.entries.count; i++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[i];
    rpg_check_reference(checker, entry->subject);
    if (entry->kind == RPG_ENTRY_DEPARTURE)
      rpg_check_reference(checker, entry->subject); /* the one that keeps its values */
    rpg_check_reference(checker, entry->effect);
    rpg_check_event_instance(checker, entry->instance);
  }
  /* A despawned entity may be kept by nothing but a run of its own. */
  for (uint32_t i = 0; i < rpg_slots_end(&world->objects); i++)
    if (rpg_object_in_slot(&world->objects, i) != NULL)
      (void)discover(checker, rpg_object_in_slot(&world->objects, i));
  for (uint32_t i = 0; i < world->objects.graveyard.count; i++)
    (void)discover(checker, world->objects.graveyard.items[i]);
  check_backlog(checker);
}

/* ---- The objects ---- */

static void check_motion(rpg_checker *checker, const rpg_motion *motion) {
  if (!motion->object.live)
    return;
  const bool is_extrapolated = motion->state == RPG_MOTION_EXTRAPOLATED;
  const rpg_cell *cell = rpg_cell_of(motion->entity, motion->value);
  rpg_expect(checker, rpg_motion_on(motion->entity, motion->value, motion->kind) == motion,
             "a motion is found through its value's cell");
  rpg_expect(checker,
             rpg_timer_is_set(&motion->timer) == is_extrapolated &&
                 motion->listed == (motion->state == RPG_MOTION_STEPPING),
             "a motion that is awake has a timer or a place in the next pass");
  rpg_expect(checker,
             !is_extrapolated || ((cell->flags & RPG_CELL_STALE) != 0 &&
                                  rpg_list_last(cell->motions) == cell->motions.first),
             "an extrapolated motion is alone on a stale cell");
  rpg_expect(checker,
             (motion->steps_owed > 0) ==
                     rpg_is_put_off(checker->world, RPG_OBJECT_MOTION, motion) &&
                 (motion->steps_owed == 0 || motion->listed),
             "a motion that owes steps is in the backlog, and in the next pass");
}

static void check_object(rpg_checker *checker, rpg_object *object) {
  const rpg_delay *delay = (const rpg_delay *)object;
  switch (object->kind) {
  case RPG_OBJECT_ENTITY:
    rpg_check_entity(checker, (rpg_entity *)object);
    break;
  case RPG_OBJECT_EFFECT:
    rpg_check_effect(checker, (const rpg_effect *)object);
    break;
  case RPG_OBJECT_RUN:
    rpg_check_run(checker, (const rpg_run *)object);
    break;
  case RPG_OBJECT_DELAY:
    rpg_expect(checker, rpg_timer_is_set(&delay->timer) == object->live, "a live timer is set");
    checker->timers += object->live;
    rpg_check_event_instance(checker, delay->instance);
    break;
  case RPG_OBJECT_MOTION:
    check_motion(checker, (const rpg_motion *)object);
    break;
  case RPG_OBJECT_DISPLAY:
    rpg_check_reference(checker, ((rpg_display *)object)->entity);
    break;
  default:
    break;
  }
}

static void check_counts(rpg_checker *checker) {
  const rpg_world *world = checker->world;
  const rpg_objects *objects = &world->objects;
  uint32_t live[RPG_OBJECT_KINDS] = {0};
  uint32_t published = 0;
  for (uint32_t i = 0; i < checker->objects.count; i++) {
    const rpg_object *object = checker->objects.items[i];
    const uint64_t found = rpg_map_find(&checker->references, (uintptr_t)object)->count;
    rpg_expect(checker, found == object->references, "an object counts the references to it");
    rpg_expect(checker, found > 0 || object->buried, "an object without references is buried");
    rpg_expect(checker, object->slot == 0 || rpg_object_in_slot(objects, object->slot) == object,
               "an id leads to its object");
    checker->timers +=
        object->kind == RPG_OBJECT_MOTION && rpg_timer_is_set(&((const rpg_motion *)object)->timer);
    live[object->kind] += object->live;
    published += object->slot != 0;
  }
  for (uint32_t i = 0; i < checker->records.count; i++) {
    const rpg_event_instance *instance = checker->records.items[i];
    rpg_expect(checker,
               rpg_map_find(&checker->references, (uintptr_t)instance)->count ==
                   instance->references,
               "an event counts the references to it");
  }
  const uint32_t rows =
      objects->ids[RPG_OTHER_IDS].rows.count + objects->ids[RPG_ENTITY_IDS].rows.count;
  for (unsigned table = 0; table < RPG_ID_TABLES; table++)
    for (uint32_t slot = objects->ids[table].first_free; slot != 0 && published < rows;
         slot = rpg_slot_at(objects, slot)->attachment)
      published++;
  rpg_expect(checker, published + 1 == rows, "an id is in use or free");
  rpg_expect(checker, checker->objects.count == objects->allocated_count, "no object is lost");
  for (size_t kind = 0; kind < RPG_OBJECT_KINDS; kind++)
    rpg_expect(checker, live[kind] == objects->live_counts[kind], "live objects are counted");
  rpg_expect(checker, checker->timers == 0, "every timer that is set belongs to something");
  rpg_expect(checker,
             checker->waiting_runs == world->waiting_runs &&
                 checker->held_triggers == world->held_triggers,
             "waiting runs and held triggers are counted");
  rpg_expect(checker, checker->lingering_aura_targets == world->auras.lingering,
             "lingering is counted");
  rpg_expect(checker, rpg_check_list(checker, world->auras.all) == checker->auras,
             "the world lists every aura");
  rpg_expect(checker, rpg_check_list(checker, world->displays) == live[RPG_OBJECT_DISPLAY],
             "the world lists every display");
}

rpg_status rpg_world_check(rpg_world *world) {
  RPG_TRY(rpg_need_rest(world, "check the world"));
  rpg_checker checker = {.world = world, .fault = rpg_heap_check(world->heap)};
  check_entity_list(&checker);
  check_indexes(&checker);
  check_wheel(&checker, world->effect_timers);
  check_wheel(&checker, world->delay_timers);
  check_wheel(&checker, world->wait_timers);
  for (uint32_t checked = 0, round = 0; round < 2; round++) {
    for (; checked < checker.objects.count && checker.fault == NULL; checked++) {
      check_object(&checker, checker.objects.items[checked]);
      checker.entity = NULL;
    }
    if (round == 0)
      check_pending_work(&checker);
  }
  /* Checking a stat can list a new reader of the world or wake a motion, so these come last. */
  reference_entities(&checker, &world->world_readers);
  check_wheel(&checker, world->motions.timers);
  if (checker.fault == NULL)
    check_counts(&checker);
  rpg_map_free(world->zone, &checker.references);
  RPG_ARRAY_FREE(world->zone, checker.objects);
  RPG_ARRAY_FREE(world->zone, checker.records);
  if (checker.fault == NULL)
    return RPG_OK;
  return rpg_fail(world, RPG_ERROR_STATE, "broken invariant%s%s: %s",
                  checker.faulty_entity ? ", on " : "",
                  checker.faulty_entity ? checker.faulty_entity->name : "", checker.fault);
}
