#include "rules/queue.h"

#include "effects/effect.h"
#include "rules/event.h"
#include "rules/post.h"
#include "rules/wait.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void rpg_queue_push(rpg_world *world, rpg_turn turn) {
  /* Only an event makes a new generation: held triggers that follow one another are no loop. */
  const bool is_event = turn.kind == RPG_TURN_TRIGGER || turn.kind == RPG_TURN_AWAITED;
  turn.generation = world->queue.generation + (is_event || world->queue.generation == 0);
  rpg_retain(turn.subject);
  rpg_retain(turn.effect);
  rpg_record_retain(turn.record);
  RPG_PUSH(world->zone, world->queue.turns, turn);
}

void rpg_turn_release(rpg_world *world, const rpg_turn *turn) {
  rpg_release(world, turn->subject);
  rpg_release(world, turn->effect);
  rpg_record_release(world, turn->record);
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
    rpg_run_take_turn(world, turn->subject, turn->serial, turn->record);
    break;
  case RPG_TURN_DEPARTURE:
    rpg_entity_depart(world, turn->subject);
    break;
  }
}

static void look_ahead(const rpg_queue *queue, uint32_t from) {
  if (from + RPG_LOOK_AHEAD < queue->turns.count) {
    rpg_prefetch(queue->turns.items[from + RPG_LOOK_AHEAD].subject, (size_t)2 * RPG_CACHE_LINE);
  }
  const uint32_t soon = from + RPG_LOOK_AHEAD / 2;
  if (soon < queue->turns.count && queue->turns.items[soon].kind == RPG_TURN_RESUME) {
    /* A run's state is its callback's own, but is likely to be the address of a coroutine. */
    const rpg_run *run = queue->turns.items[soon].subject;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    rpg_prefetch((const void *)(uintptr_t)run->state, (size_t)4 * RPG_CACHE_LINE);
  }
}

void rpg_queue_step(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  uint32_t done = 0;
  for (; done < queue->turns.count && !rpg_tick_is_overloaded(world); done++) {
    const rpg_turn turn = queue->turns.items[done];
    queue->generation = turn.generation;
    look_ahead(queue, done);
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
