/* Each step's share of a tick, and the backlog of work that was put off. */
#include "core/backlog.h"

#include <assert.h>

/* A step's share is this part of a tick's instructions. */
enum { SHARES_IN_A_TICK = 16 };
/* Most of the engine's own work is not charged, so the meter alone would not bound a tick that
 * catches up with a long overload. It takes two rounds to gain on the clock; a large crowd gets no
 * more. */
enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 16, MOST_PIECES = 1 << 20 };

/* ---- Shares ---- */

void rpg_begin_step(rpg_world *world, rpg_step step) {
  rpg_queue *queue = &world->queue;
  const bool is_throttled = queue->intake > 0 && step <= RPG_STEP_DELAYS;
  queue->room = is_throttled ? queue->entries.count + queue->intake : UINT32_MAX;

  rpg_budget *budget = &world->calls.budget;
  const uint64_t spent = rpg_tick_spent(budget);
  const uint64_t share_end = spent + budget->per_tick / SHARES_IN_A_TICK;
  if (share_end <= budget->per_tick)
    return;
  /* A step's last call can overrun its share by a whole cascade. So that overruns do not add up,
   * only one step a tick gets a share once the tick is far past its limit. The queue always does,
   * because it holds the players' events. */
  const uint64_t far_past = rpg_far_past(budget, budget->per_tick);
  if (spent <= far_past || step == RPG_STEP_QUEUE || world->now % RPG_STEPS == step) {
    budget->tick_end = share_end;
    budget->rations_from = share_end + (far_past - budget->per_tick);
  } else {
    budget->tick_end = budget->per_tick;
  }
}

/* ---- Entries ---- */

static uint64_t key_of(const rpg_world *world, const void *object) {
  return (uint64_t)rpg_offset_to(world->objects.origin, object);
}

int64_t rpg_backlog_since(const rpg_world *world, unsigned kind, const void *object) {
  const rpg_map_entry *entry = rpg_map_find(&world->backlog[kind], key_of(world, object));
  return entry == NULL ? -1 : (int64_t)entry->count;
}

void rpg_backlog_set(rpg_world *world, unsigned kind, const void *object, int64_t since) {
  assert(kind < RPG_BACKLOGS && since >= 0 && since <= world->now);
  rpg_map_put(world->zone, &world->backlog[kind], key_of(world, object))->count = (uint64_t)since;
}

void rpg_put_off(rpg_world *world, unsigned kind, const void *object) {
  if (!rpg_is_put_off(world, kind, object))
    rpg_backlog_set(world, kind, object, world->now);
}

void rpg_backlog_erase(rpg_world *world, unsigned kind, const void *object) {
  rpg_map *entries = &world->backlog[kind];
  rpg_map_entry *entry = rpg_map_find(entries, key_of(world, object));
  if (entry != NULL)
    rpg_map_erase(entries, entry);
  if (entries->count == 0)
    rpg_map_free(world->zone, entries);
}

/* ---- Catching up ---- */

/* Those of `due` that are put off, longest wait first. The second key is the place in `due`. */
static rpg_sort_buffer list_put_off(rpg_world *world, unsigned kind, const rpg_sort_buffer *due) {
  rpg_sort_buffer waiting = {0};
  for (uint32_t i = 0; i < due->count; i++) {
    const int64_t since = rpg_backlog_since(world, kind, due->items[i].item);
    if (since >= 0)
      RPG_PUSH(world->zone, waiting, (rpg_sort_item){due->items[i].item, {(uint64_t)since, i}});
  }
  rpg_sort(world->zone, &waiting);
  return waiting;
}

void rpg_backlog_sort(rpg_world *world, unsigned kind, rpg_sort_buffer *due) {
  if (!rpg_has_backlog(world, kind))
    return;
  rpg_sort_buffer waiting = list_put_off(world, kind, due);
  for (uint32_t i = 0; i < waiting.count; i++) {
    rpg_sort_item *member = &due->items[waiting.items[i].keys[1]];
    waiting.items[i] = *member;
    member->item = NULL;
  }
  for (uint32_t from = due->count, to = due->count; from-- > 0;)
    if (due->items[from].item != NULL)
      due->items[--to] = due->items[from];
  for (uint32_t i = 0; i < waiting.count; i++)
    due->items[i] = waiting.items[i];
  RPG_ARRAY_FREE(world->zone, waiting);
}

void rpg_backlog_catch_up(rpg_world *world, const rpg_recurring_work *work,
                          const rpg_sort_buffer *due) {
  rpg_sort_buffer waiting = list_put_off(world, work->kind, due);
  uint64_t pieces = 0;
  for (int round = 0; round < (pieces < MOST_PIECES ? MOST_ROUNDS : FEWEST_ROUNDS); round++) {
    pieces += waiting.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waiting.count; i++) {
      void *object = waiting.items[i].item;
      if (!work->is_behind(world, object))
        continue;
      if (rpg_tick_is_overloaded(world)) {
        kept = 0;
        break;
      }
      rpg_backlog_set(world, work->kind, object, world->now);
      work->do_earliest(world, object);
      waiting.items[kept++] = waiting.items[i];
    }
    waiting.count = kept;
  }
  RPG_ARRAY_FREE(world->zone, waiting);
}
