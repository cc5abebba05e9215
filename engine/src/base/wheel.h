/* A hierarchical timer wheel: setting, cancelling and firing a timer cost the same however many
 * are set, and a tick with none due touches one slot. */
#ifndef RPG_WHEEL_H
#define RPG_WHEEL_H

#include "base/hints.h"
#include "base/list.h"

#include <stdbool.h>

enum { RPG_WHEEL_LEVELS = 4, RPG_WHEEL_BITS = 8, RPG_WHEEL_SLOTS = 1 << RPG_WHEEL_BITS };

typedef struct rpg_timer {
  rpg_node node;
  uint64_t due : 48;
  uint64_t slot : 16; /* counted from 1; 0 while it is not set */
} rpg_timer;

typedef struct rpg_wheel {
  size_t count;
  rpg_list slots[RPG_WHEEL_LEVELS * RPG_WHEEL_SLOTS];
} rpg_wheel;

static inline bool rpg_timer_is_set(const rpg_timer *timer) { return timer->slot != 0; }

/* For one that is not set. */
static inline void rpg_timer_aim(rpg_timer *timer, int64_t due) {
  timer->due = (uint64_t)due & ((UINT64_C(1) << 48) - 1);
}

static inline void rpg_wheel_cancel(rpg_wheel *wheel, rpg_timer *timer) {
  if (rpg_timer_is_set(timer)) {
    rpg_list_remove(&wheel->slots[timer->slot - 1], &timer->node);
    timer->slot = 0;
    wheel->count--;
  }
}

/* Lists a timer whose `due` is filled in, at the level that its distance calls for. */
void rpg_wheel_place(rpg_wheel *wheel, rpg_timer *timer, int64_t now);

/* `due` is after `now`, or is `now` if that tick has yet to be taken. A timer that was set is
 * moved. */
static RPG_INLINE void rpg_wheel_set(rpg_wheel *wheel, rpg_timer *timer, int64_t due, int64_t now) {
  rpg_wheel_cancel(wheel, timer);
  wheel->count++;
  const unsigned slot = (unsigned)((uint64_t)due % RPG_WHEEL_SLOTS);
  rpg_timer_aim(timer, due);
  timer->slot = (uint16_t)(slot + 1);
  if (due - now < RPG_WHEEL_SLOTS) {
    rpg_list_append(&wheel->slots[slot], &timer->node);
  } else {
    rpg_wheel_place(wheel, timer, now);
  }
}

/* Call once for each tick, before rpg_wheel_take(). */
void rpg_wheel_turn(rpg_wheel *wheel, int64_t now);

/* Takes out the timers that are due, in no promised order. Each must then be popped. */
static inline rpg_node *rpg_wheel_take(rpg_wheel *wheel, int64_t now) {
  rpg_list *slot = &wheel->slots[(uint64_t)now % RPG_WHEEL_SLOTS];
  rpg_node *taken = slot->first;
  slot->first = NULL;
  return taken;
}

static inline rpg_timer *rpg_wheel_pop(rpg_wheel *wheel, rpg_node **taken) {
  rpg_timer *timer = (rpg_timer *)*taken;
  *taken = rpg_node_next(*taken);
  timer->slot = 0;
  wheel->count--;
  return timer;
}

#endif
