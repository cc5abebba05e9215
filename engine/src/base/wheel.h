/* A hierarchical timer wheel: setting, cancelling and firing a timer cost the same however many
 * are set, and a tick with none due touches one slot. */
#ifndef RPG_WHEEL_H
#define RPG_WHEEL_H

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

static inline void rpg_wheel_cancel(rpg_wheel *wheel, rpg_timer *timer) {
  if (rpg_timer_is_set(timer)) {
    rpg_list_remove(&wheel->slots[timer->slot - 1], &timer->node);
    timer->slot = 0;
    wheel->count--;
  }
}

/* `due` is after `now`, or is `now` if that tick has yet to be popped. A timer that was set is
 * moved. */
void rpg_wheel_set(rpg_wheel *wheel, rpg_timer *timer, int64_t due, int64_t now);
/* Call once for each tick, before rpg_wheel_pop(). */
void rpg_wheel_turn(rpg_wheel *wheel, int64_t now);

/* Takes out a timer that is due, in no promised order; null when there is none. */
static inline rpg_timer *rpg_wheel_pop(rpg_wheel *wheel, int64_t now) {
  rpg_timer *timer = RPG_CONTAINER(rpg_timer, node, wheel->slots[now % RPG_WHEEL_SLOTS].first);
  if (timer != NULL) {
    rpg_wheel_cancel(wheel, timer);
  }
  return timer;
}

#endif
