#include "base/wheel.h"

static unsigned slot_at(int level, int64_t tick) {
  return (unsigned)(level * RPG_WHEEL_SLOTS) +
         (unsigned)((tick >> (level * RPG_WHEEL_BITS)) % RPG_WHEEL_SLOTS);
}

void rpg_wheel_place(rpg_wheel *wheel, rpg_timer *timer, int64_t now) {
  const int64_t due = (int64_t)timer->due;
  int level = 0;
  while (level < RPG_WHEEL_LEVELS - 1 && (due - now) >> ((level + 1) * RPG_WHEEL_BITS) != 0) {
    level++;
  }
  const unsigned slot = slot_at(level, due);
  timer->slot = (uint16_t)(slot + 1);
  rpg_list_append(&wheel->slots[slot], &timer->node);
}

void rpg_wheel_turn(rpg_wheel *wheel, int64_t now) {
  for (int level = 1; level < RPG_WHEEL_LEVELS; level++) {
    if (now % (INT64_C(1) << (level * RPG_WHEEL_BITS)) != 0) {
      return;
    }
    rpg_list *slot = &wheel->slots[slot_at(level, now)];
    rpg_node *node = slot->first;
    slot->first = NULL;
    while (node != NULL) {
      rpg_node *next = rpg_node_next(node);
      rpg_wheel_place(wheel, RPG_CONTAINER(rpg_timer, node, node), now);
      node = next;
    }
  }
}
