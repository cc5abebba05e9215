#include "rules/queue.h"

#include "rules/event.h"
#include "rules/footprint.h"
#include "rules/post.h"
#include "rules/wait.h"
#include "world/backlog.h"
#include "world/prefetch.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool rpg_turn_is_pending(const rpg_turn *turn) {
  const rpg_run *run = turn->subject;
  switch (turn->kind) {
  case RPG_TURN_TRIGGER:
    return !turn->rule->site.off && (turn->effect == NULL || turn->effect->object.live);
  case RPG_TURN_POST:
    return ((const rpg_post *)turn->subject)->object.live;
  case RPG_TURN_RESUME:
    return run->object.live && run->serial == turn->serial;
  default:
    return true;
  }
}

bool rpg_queue_has_pending_turn(const rpg_queue *queue) {
  uint32_t count = queue->turns.count;
  while (count > 0 && !rpg_turn_is_pending(&queue->turns.items[count - 1])) {
    count--;
  }
  return count > 0;
}

bool rpg_queue_is_looping(rpg_world *world) {
  const rpg_queue *queue = &world->queue;
  if (queue->generation <= world->settings.limits.generations) {
    return false;
  }
  char chain[RPG_MESSAGE_SIZE * 2] = "the chain, latest first:";
  for (uint32_t back = 0; back < RPG_TRAIL_LENGTH && back < queue->generation; back++) {
    const char *label = queue->trail[(queue->generation - back) % RPG_TRAIL_LENGTH];
    const size_t length = strlen(chain);
    (void)snprintf(chain + length, sizeof chain - length, "\n\t%s", label ? label : "?");
  }
  rpg_set_message(world, "events caused events for more than %" PRIu32 " generations in one tick",
                  world->settings.limits.generations);
  rpg_file_report(world, RPG_ERROR_LOOP, NULL, NULL, rpg_error_message(world), chain);
  return true;
}

rpg_status rpg_queue_refusal(rpg_world *world) {
  if (rpg_queue_is_looping(world)) {
    return RPG_REFUSED_LOOP;
  }
  if (world->queue.generation == 0 || world->queue.raised < world->settings.limits.tick_events) {
    return RPG_OK;
  }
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
    if (*first == queue->generation) {
      return rpg_queue_is_looping(world) ? RPG_REFUSED_LOOP : RPG_OK;
    }
  }
  return rpg_queue_refusal(world);
}

static const rpg_run *run_at(const rpg_queue *queue, uint32_t at) {
  const bool is_run = at < queue->turns.count && queue->turns.items[at].kind == RPG_TURN_RESUME;
  return is_run ? queue->turns.items[at].subject : NULL;
}

RPG_OUT_OF_LINE static void fetch_footprints(const rpg_world *world, uint32_t from) {
  const rpg_run *soon = run_at(&world->queue, from + RPG_LOOK_AHEAD / 2);
  if (soon != NULL && soon->footprint != NULL) {
    rpg_prefetch(soon->footprint, sizeof *soon->footprint);
  }
  /* Each is asked for twice, since a processor drops some of so many requests. */
  for (uint32_t ahead = 1; ahead <= 2; ahead++) {
    const rpg_run *next = run_at(&world->queue, from + ahead);
    if (next != NULL && next->footprint != NULL) {
      rpg_footprint_prefetch(world, next->footprint);
    }
  }
}

/* Runs that wake stand together in the queue, so each fetches for those behind it. */
static void look_ahead_of_run(const rpg_world *world, uint32_t from) {
  const rpg_run *soon = world->queue.has_places ? run_at(&world->queue, from + 2) : NULL;
  if (soon != NULL) {
    rpg_places_prefetch(world, &soon->places);
  }
  if (world->queue.has_footprints) {
    fetch_footprints(world, from);
  }
}

static void take_other_turn(rpg_world *world, const rpg_turn *turn) {
  rpg_post *post = turn->subject;
  switch (turn->kind) {
  case RPG_TURN_TRIGGER:
    rpg_trigger(world, (rpg_occasion){turn->rule, turn->subject, turn->effect, turn->record}, NULL);
    break;
  case RPG_TURN_POST:
    if (post->object.live) {
      rpg_trigger(world, (rpg_occasion){post->rule, post->subject, post->effect, NULL}, post);
    }
    break;
  case RPG_TURN_AWAITED:
    if (rpg_roster_for(turn->subject, RPG_ROSTER_AWAITED, turn->event_type).first != NULL) {
      rpg_waits_deliver(world, turn->subject, turn->event_type, turn->record);
    }
    break;
  case RPG_TURN_DEPARTURE:
    rpg_entity_depart(world, turn->subject);
    break;
  case RPG_TURN_RESUME:
    break;
  }
  rpg_turn_release(world, turn);
}

/* The turns of events that have cost anything in one step, and what they cost. */
typedef struct event_work {
  uint32_t turns;
  uint64_t cost;
} event_work;

/* The turn is read first: taking it may move the queue. */
static void take_turn(rpg_world *world, uint32_t at, event_work *events) {
  rpg_queue *queue = &world->queue;
  const rpg_turn *turn = &queue->turns.items[at];
  queue->generation = turn->generation;
  if (at + RPG_LOOK_AHEAD < queue->turns.count) {
    rpg_prefetch(turn[RPG_LOOK_AHEAD].subject, (size_t)3 * RPG_CACHE_LINE);
  }
  if (turn->kind == RPG_TURN_RESUME) {
    rpg_run *run = turn->subject;
    rpg_record *record = turn->record;
    look_ahead_of_run(world, at);
    rpg_run_take_turn(world, run, turn->serial, record);
    rpg_release(world, run);
    rpg_record_release(world, record);
  } else {
    const rpg_turn copy = *turn;
    const uint64_t began = world->calls.budget.meter;
    take_other_turn(world, &copy);
    if (copy.kind != RPG_TURN_POST && world->calls.budget.meter > began) {
      events->turns++;
      events->cost += world->calls.budget.meter - began;
    }
  }
}

/* For the rules that are about to start. Gives the turn after the last that it has looked at. */
RPG_OUT_OF_LINE static uint32_t prefetch_batch(const rpg_world *world, uint32_t from) {
  rpg_prefetch_batch batch;
  batch.count = 0;
  for (; from < world->queue.turns.count && batch.count < RPG_PREFETCH_BATCH; from++) {
    const rpg_turn *turn = &world->queue.turns.items[from];
    const rpg_post *post = turn->subject;
    if (turn->kind == RPG_TURN_TRIGGER || (turn->kind == RPG_TURN_POST && post->object.live)) {
      rpg_prefetch_add(&batch, turn->kind == RPG_TURN_POST ? post->subject : turn->subject, true);
    }
  }
  rpg_prefetch_entities(world, &batch);
  return from;
}

/* Leaves the turns after the first `done` for the next tick. */
RPG_RARE static void keep_the_rest(rpg_world *world, uint32_t done) {
  rpg_queue *queue = &world->queue;
  const uint32_t first = queue->interrupted;
  const uint32_t others = queue->turns.count - done - first;
  RPG_RESERVE(world->zone, queue->turns, (size_t)queue->turns.count + first);
  rpg_turn *turns = queue->turns.items;
  memcpy(turns + queue->turns.count, turns + done + others, first * sizeof *turns);
  memmove(turns + first, turns + done, others * sizeof *turns);
  memcpy(turns, turns + queue->turns.count, first * sizeof *turns);
  queue->turns.count = first + others;
  queue->interrupted = 0;
  for (uint32_t i = 0; i < queue->turns.count; i++) {
    turns[i].generation = 1;
  }
}

/* Runs and ongoing rules have one turn each, so only events can make the queue grow for ever. The
 * four steps that raise them share what the queue has got through, and get more as it recovers. */
static uint32_t next_intake(const rpg_queue *queue, event_work events, uint64_t cost) {
  if (events.cost > cost / 2 && rpg_queue_has_pending_turn(queue)) {
    return (uint32_t)rpg_lesser(events.turns / 4 + 1, RPG_MAX_INTAKE);
  }
  return queue->has_throttled ? (uint32_t)rpg_lesser(2 * (uint64_t)queue->intake, RPG_MAX_INTAKE)
                              : 0;
}

RPG_OUT_OF_LINE void rpg_queue_step(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  rpg_begin_step(world, RPG_STEP_QUEUE);
  const uint64_t began = world->calls.budget.meter;
  event_work events = {0};
  uint32_t done = 0;
  uint32_t next_batch = queue->turns.count > 0 && rpg_prefetching_pays(world) ? 0 : UINT32_MAX;
  for (; done < queue->turns.count && !rpg_tick_is_overloaded(world); done++) {
    if (done == next_batch) {
      next_batch = prefetch_batch(world, done);
    }
    take_turn(world, done, &events);
  }
  if (done < queue->turns.count) {
    keep_the_rest(world, done);
  } else {
    queue->turns.count = 0;
  }
  if (done > 0) {
    memset(queue->first_raised, 0, sizeof queue->first_raised);
  }
  queue->generation = queue->raised = 0;
  queue->intake = next_intake(queue, events, world->calls.budget.meter - began);
  queue->has_throttled = false;
}
