#include "rules/queue.h"

#include "rules/event.h"
#include "rules/footprint.h"
#include "rules/post.h"
#include "rules/wait.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

static void take_turn(rpg_world *world, const rpg_turn *turn) {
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
    rpg_waits_deliver(world, turn->subject, turn->event_type, turn->record);
    break;
  case RPG_TURN_RESUME:
    rpg_run_take_turn(world, turn);
    break;
  case RPG_TURN_DEPARTURE:
    rpg_entity_depart(world, turn->subject);
    break;
  }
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

static void look_ahead(const rpg_world *world, uint32_t from) {
  const rpg_queue *queue = &world->queue;
  if (from + RPG_LOOK_AHEAD < queue->turns.count) {
    rpg_prefetch(queue->turns.items[from + RPG_LOOK_AHEAD].subject, (size_t)2 * RPG_CACHE_LINE);
  }
  if (queue->has_footprints) {
    fetch_footprints(world, from);
  }
}

RPG_OUT_OF_LINE void rpg_queue_step(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  uint32_t done = 0;
  for (; done < queue->turns.count && !rpg_tick_is_overloaded(world); done++) {
    const rpg_turn turn = queue->turns.items[done];
    queue->generation = turn.generation;
    look_ahead(world, done);
    take_turn(world, &turn);
    rpg_turn_release(world, &turn);
  }
  queue->turns.count -= done;
  for (uint32_t i = 0; i < queue->turns.count; i++) {
    queue->turns.items[i] = queue->turns.items[done + i];
    queue->turns.items[i].generation = 1;
  }
  queue->generation = queue->raised = 0;
}
