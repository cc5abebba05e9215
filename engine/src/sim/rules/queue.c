/* The tick's queue: admitting entries, and processing them in order. */
#include "sim/rules/queue.h"

#include "core/backlog.h"
#include "sim/entities/lifecycle.h"
#include "sim/entities/prefetch.h"
#include "sim/events/event.h"
#include "sim/rules/footprint.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/wait.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool rpg_queue_entry_is_pending(const rpg_queue_entry *entry) {
  const rpg_run *run = entry->subject;
  switch (entry->kind) {
  case RPG_ENTRY_TRIGGER:
    return !entry->rule->site.off && (entry->effect == NULL || entry->effect->object.live);
  case RPG_ENTRY_ONGOING:
    return ((const rpg_rule_instance *)entry->subject)->object.live;
  case RPG_ENTRY_RESUME:
    return run->object.live && run->serial == entry->serial;
  default:
    return true;
  }
}

bool rpg_queue_has_pending_entry(const rpg_queue *queue) {
  uint32_t count = queue->entries.count;
  while (count > 0 && !rpg_queue_entry_is_pending(&queue->entries.items[count - 1]))
    count--;
  return count > 0;
}

rpg_status rpg_queue_refusal(rpg_world *world) {
  if (rpg_queue_is_looping(world))
    return RPG_REFUSED_LOOP;
  if (world->queue.generation == 0 || world->queue.raised < world->settings.limits.tick_events)
    return RPG_OK;
  const rpg_frame *frame = world->calls.frame;
  rpg_set_message(world, "rules raised more than %" PRIu32 " events in one tick",
                  world->settings.limits.tick_events);
  rpg_file_report(world, RPG_ERROR_OVERLOAD, NULL, NULL, rpg_error_message(world),
                  frame == NULL ? NULL : frame->site->label);
  return RPG_REFUSED_OVERLOAD;
}

_Static_assert((int)RPG_BUILT_IN_EVENTS <= (int)RPG_MAX_BUILT_IN_EVENTS, "first_raised is short");

rpg_status rpg_queue_admit_event(rpg_world *world, const rpg_event_type *type) {
  rpg_queue *queue = &world->queue;
  if (queue->generation > 0 && type->definition.index < RPG_BUILT_IN_EVENTS) {
    uint32_t *first = &queue->first_raised[type->definition.index];
    *first = *first == 0 ? queue->generation : *first;
    if (*first == queue->generation)
      return rpg_queue_is_looping(world) ? RPG_REFUSED_LOOP : RPG_OK;
  }
  return rpg_queue_refusal(world);
}

static const rpg_run *run_at(const rpg_queue *queue, uint32_t at) {
  const bool is_run =
      at < queue->entries.count && queue->entries.items[at].kind == RPG_ENTRY_RESUME;
  return is_run ? queue->entries.items[at].subject : NULL;
}

RPG_OUT_OF_LINE static void fetch_footprints(const rpg_world *world, uint32_t from) {
  const rpg_run *soon = run_at(&world->queue, from + RPG_LOOK_AHEAD / 2);
  if (soon != NULL && soon->footprint != NULL)
    rpg_prefetch(soon->footprint, sizeof *soon->footprint);
  /* Each is asked for twice, since a processor drops some of so many requests. */
  for (uint32_t ahead = 1; ahead <= 2; ahead++) {
    const rpg_run *next = run_at(&world->queue, from + ahead);
    if (next != NULL && next->footprint != NULL)
      rpg_footprint_prefetch(world, next->footprint);
  }
}

/* Runs that wake stand together in the queue, so each fetches for those behind it. */
static void look_ahead_of_run(const rpg_world *world, uint32_t from) {
  const rpg_run *soon = world->queue.has_places ? run_at(&world->queue, from + 2) : NULL;
  if (soon != NULL)
    rpg_places_prefetch(world, &soon->places);
  if (world->queue.has_footprints)
    fetch_footprints(world, from);
}

static void process_other_entry(rpg_world *world, const rpg_queue_entry *entry) {
  rpg_rule_instance *rule_instance = entry->subject;
  switch (entry->kind) {
  case RPG_ENTRY_TRIGGER:
    rpg_trigger(world,
                (rpg_trigger_context){entry->rule, entry->subject, entry->effect, entry->instance},
                NULL);
    break;
  case RPG_ENTRY_ONGOING:
    if (rule_instance->object.live) {
      rpg_trigger(world,
                  (rpg_trigger_context){rule_instance->rule, rule_instance->subject,
                                        rule_instance->effect, NULL},
                  rule_instance);
    }
    break;
  case RPG_ENTRY_AWAITED:
    if (rpg_keyed_list_for(entry->subject, RPG_LIST_AWAITED, entry->event_type).first != NULL)
      rpg_waits_deliver(world, entry->subject, entry->event_type, entry->instance);
    break;
  case RPG_ENTRY_DEPARTURE:
    rpg_entity_depart(world, entry->subject);
    break;
  case RPG_ENTRY_RESUME:
    break;
  }
  rpg_queue_entry_release(world, entry);
}

/* The entries of events that have cost anything in one step, and what they cost. */
typedef struct event_work {
  uint32_t entries;
  uint64_t cost;
} event_work;

/* The entry is read first: processing it may move the queue. */
static void process_entry(rpg_world *world, uint32_t at, event_work *events) {
  rpg_queue *queue = &world->queue;
  const rpg_queue_entry *entry = &queue->entries.items[at];
  queue->generation = entry->generation;
  if (at + RPG_LOOK_AHEAD < queue->entries.count)
    rpg_prefetch(entry[RPG_LOOK_AHEAD].subject, (size_t)3 * RPG_CACHE_LINE);
  if (entry->kind == RPG_ENTRY_RESUME) {
    rpg_run *run = entry->subject;
    rpg_event_instance *instance = entry->instance;
    look_ahead_of_run(world, at);
    rpg_run_process_entry(world, run, entry->serial, instance);
    rpg_release(world, run);
    rpg_event_instance_release(world, instance);
  } else {
    const rpg_queue_entry copy = *entry;
    const uint64_t began = world->calls.budget.meter;
    process_other_entry(world, &copy);
    if (copy.kind != RPG_ENTRY_ONGOING && world->calls.budget.meter > began) {
      events->entries++;
      events->cost += world->calls.budget.meter - began;
    }
  }
}

/* For the rules that are about to start. Gives the entry after the last that it has looked at. */
RPG_OUT_OF_LINE static uint32_t prefetch_batch(const rpg_world *world, uint32_t from) {
  rpg_prefetch_batch batch;
  batch.count = 0;
  for (; from < world->queue.entries.count && batch.count < RPG_PREFETCH_BATCH; from++) {
    const rpg_queue_entry *entry = &world->queue.entries.items[from];
    const rpg_rule_instance *rule_instance = entry->subject;
    if (entry->kind == RPG_ENTRY_TRIGGER ||
        (entry->kind == RPG_ENTRY_ONGOING && rule_instance->object.live)) {
      rpg_prefetch_add(
          &batch, entry->kind == RPG_ENTRY_ONGOING ? rule_instance->subject : entry->subject, true);
    }
  }
  rpg_prefetch_entities(world, &batch);
  return from;
}

/* Leaves the entries after the first `done` for the next tick. */
RPG_RARE static void keep_the_rest(rpg_world *world, uint32_t done) {
  rpg_queue *queue = &world->queue;
  const uint32_t first = queue->interrupted;
  assert(done + first <= queue->entries.count);
  const uint32_t others = queue->entries.count - done - first;
  RPG_RESERVE(world->zone, queue->entries, (size_t)queue->entries.count + first);
  rpg_queue_entry *entries = queue->entries.items;
  memcpy(entries + queue->entries.count, entries + done + others, first * sizeof *entries);
  memmove(entries + first, entries + done, others * sizeof *entries);
  memcpy(entries, entries + queue->entries.count, first * sizeof *entries);
  queue->entries.count = first + others;
  queue->interrupted = 0;
  for (uint32_t i = 0; i < queue->entries.count; i++)
    entries[i].generation = 1;
}

/* Runs and ongoing rules have one entry each, so only events can make the queue grow for ever. The
 * four steps that raise them share what the queue has got through, and get more as it recovers. */
static uint32_t next_intake(const rpg_queue *queue, event_work events, uint64_t cost) {
  if (events.cost > cost / 2 && rpg_queue_has_pending_entry(queue))
    return (uint32_t)rpg_lesser(events.entries / 4 + 1, RPG_MAX_INTAKE);
  return queue->has_throttled ? (uint32_t)rpg_lesser(2 * (uint64_t)queue->intake, RPG_MAX_INTAKE)
                              : 0;
}

RPG_OUT_OF_LINE void rpg_queue_step(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  rpg_begin_step(world, RPG_STEP_QUEUE);
  const uint64_t began = world->calls.budget.meter;
  event_work events = {0};
  uint32_t done = 0;
  uint32_t next_batch = queue->entries.count > 0 && rpg_prefetching_pays(world) ? 0 : UINT32_MAX;
  for (; done < queue->entries.count && !rpg_tick_is_overloaded(world); done++) {
    if (done == next_batch)
      next_batch = prefetch_batch(world, done);
    process_entry(world, done, &events);
  }
  if (done < queue->entries.count)
    keep_the_rest(world, done);
  else
    queue->entries.count = 0;
  if (done > 0)
    memset(queue->first_raised, 0, sizeof queue->first_raised);
  queue->generation = queue->raised = 0;
  queue->intake = next_intake(queue, events, world->calls.budget.meter - began);
  queue->has_throttled = false;
}
