/* A hierarchical timer wheel.
 * Setting, cancelling and firing a timer cost the same however many
 * are set, and a tick with none due touches one slot at most. */
#ifndef RPG_WHEEL_H
#define RPG_WHEEL_H

#include "base/heap.h"
#include "base/hints.h"
#include "base/list.h"

#include <assert.h>
#include <stdbool.h>

/* The first level has a slot for each tick. The upper ones are narrower, since every world has
 * several wheels, and few timers are so far off. */
enum {
  RPG_WHEEL_BITS = 8,
  RPG_WHEEL_SLOTS = 1 << RPG_WHEEL_BITS,
  RPG_WHEEL_UPPER_LEVELS = 3,
  RPG_WHEEL_UPPER_BITS = 6,
  RPG_WHEEL_UPPER_SLOTS = 1 << RPG_WHEEL_UPPER_BITS,
  RPG_WHEEL_ALL_SLOTS = RPG_WHEEL_SLOTS + RPG_WHEEL_UPPER_LEVELS * RPG_WHEEL_UPPER_SLOTS
};

typedef struct rpg_timer {
  rpg_node node;
  /* One word, always written whole: a processor is slow to read back what was stored in pieces. The
   * slot is counted from 1, and is 0 while the timer is not set. */
  uint64_t due_and_slot;
} rpg_timer;

typedef struct rpg_wheel {
  size_t count;
  rpg_list *slots; /* null until the first timer is set */
  rpg_zone *zone;
} rpg_wheel;

static inline int64_t rpg_timer_due(const rpg_timer *timer) {
  return (int64_t)(timer->due_and_slot >> 16);
}
static inline unsigned rpg_timer_slot(const rpg_timer *timer) {
  return timer->due_and_slot & UINT16_MAX;
}
static inline bool rpg_timer_is_set(const rpg_timer *timer) { return rpg_timer_slot(timer) != 0; }

static inline void rpg_timer_write(rpg_timer *timer, int64_t due, unsigned slot) {
  timer->due_and_slot = (uint64_t)due << 16 | slot;
}

/* Notes when a timer is due, without setting it. */
static inline void rpg_timer_note_due(rpg_timer *timer, int64_t due) {
  rpg_timer_write(timer, due, 0);
}

void rpg_wheel_remove(rpg_wheel *wheel, rpg_timer *timer);

static RPG_INLINE void rpg_wheel_cancel(rpg_wheel *wheel, rpg_timer *timer) {
  if (rpg_timer_is_set(timer))
    rpg_wheel_remove(wheel, timer);
}

void rpg_wheel_need_slots(rpg_wheel *wheel);

/* Lists a timer whose `due` is filled in, at the level that its distance calls for. */
void rpg_wheel_place(rpg_wheel *wheel, rpg_timer *timer, int64_t now);

/* `due` is after `now`, or is `now` if that tick has yet to be taken. A timer that was set is
 * moved. */
static RPG_INLINE void rpg_wheel_set(rpg_wheel *wheel, rpg_timer *timer, int64_t due, int64_t now) {
  assert(due >= now);
  rpg_wheel_cancel(wheel, timer);
  if (wheel->count++ == 0)
    rpg_wheel_need_slots(wheel);
  const unsigned slot = (unsigned)((uint64_t)due % RPG_WHEEL_SLOTS);
  rpg_timer_write(timer, due, slot + 1);
  if (due - now < RPG_WHEEL_SLOTS)
    rpg_list_append(&wheel->slots[slot], &timer->node);
  else
    rpg_wheel_place(wheel, timer, now);
}

/* Call once for each tick, before rpg_wheel_take(). */
void rpg_wheel_advance(rpg_wheel *wheel, int64_t now);

/* Prefetches the timers that are due. Walking from both ends overlaps the cache misses.
 */
void rpg_wheel_prefetch(const rpg_wheel *wheel, int64_t now);

/* Takes out the timers that are due, in no promised order. Each must then be popped. */
static inline rpg_node *rpg_wheel_take(rpg_wheel *wheel, int64_t now) {
  if (wheel->count == 0)
    return NULL;
  rpg_list *slot = &wheel->slots[(uint64_t)now % RPG_WHEEL_SLOTS];
  rpg_node *taken = slot->first;
  slot->first = NULL;
  return taken;
}

static inline rpg_timer *rpg_wheel_pop(rpg_wheel *wheel, rpg_node **taken) {
  rpg_timer *timer = (rpg_timer *)*taken;
  assert(rpg_timer_is_set(timer) && wheel->count > 0);
  *taken = rpg_node_next(*taken);
  /* What is due together was often made together, and so lies together. */
  rpg_prefetch_beyond(timer, (size_t)32 * RPG_CACHE_LINE);
  rpg_timer_note_due(timer, rpg_timer_due(timer));
  wheel->count--;
  return timer;
}

#endif
