/* Placing timers in the wheel's levels, and cascading them down. */
#include "base/wheel.h"

static unsigned slot_at(int level, int64_t tick) {
  return (unsigned)(level * RPG_WHEEL_SLOTS) +
         (unsigned)((tick >> (level * RPG_WHEEL_BITS)) % RPG_WHEEL_SLOTS);
}

void rpg_wheel_place(rpg_wheel *wheel, rpg_timer *timer, int64_t now) {
  const int64_t due = rpg_timer_due(timer);
  int level = 0;
  while (level < RPG_WHEEL_LEVELS - 1 && (due - now) >> ((level + 1) * RPG_WHEEL_BITS) != 0)
    level++;
  const unsigned slot = slot_at(level, due);
  rpg_timer_write(timer, due, slot + 1);
  rpg_list_append(&wheel->slots[slot], &timer->node);
}

void rpg_wheel_remove(rpg_wheel *wheel, rpg_timer *timer) {
  assert(rpg_timer_is_set(timer) && wheel->count > 0);
  rpg_list_remove(&wheel->slots[rpg_timer_slot(timer) - 1], &timer->node);
  rpg_timer_note_due(timer, rpg_timer_due(timer));
  wheel->count--;
}

void rpg_wheel_advance(rpg_wheel *wheel, int64_t now) {
  for (int level = 1; level < RPG_WHEEL_LEVELS; level++) {
    if (now % (INT64_C(1) << (level * RPG_WHEEL_BITS)) != 0)
      return;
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

void rpg_wheel_prefetch(const rpg_wheel *wheel, int64_t now) {
  const rpg_list slot = wheel->slots[(uint64_t)now % RPG_WHEEL_SLOTS];
  const rpg_node *front = slot.first;
  const rpg_node *back = rpg_list_last(slot);
  while (front != back && (front += front->next) != back) {
    back += back->previous;
    RPG_PREFETCH(front);
  }
}
