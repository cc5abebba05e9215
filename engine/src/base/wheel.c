/* Placing timers in the wheel's levels, and cascading them down. */
#include "base/wheel.h"

/* A slot of an upper level spans 2 to this power of ticks. */
static int shift_of(int level) { return RPG_WHEEL_BITS + (level - 1) * RPG_WHEEL_UPPER_BITS; }

static unsigned slot_at(int level, int64_t tick) {
  if (level == 0)
    return (unsigned)(tick % RPG_WHEEL_SLOTS);
  return (unsigned)(RPG_WHEEL_SLOTS + (level - 1) * RPG_WHEEL_UPPER_SLOTS) +
         (unsigned)((tick >> shift_of(level)) % RPG_WHEEL_UPPER_SLOTS);
}

void rpg_wheel_need_slots(rpg_wheel *wheel) {
  if (wheel->slots == NULL)
    wheel->slots = rpg_alloc(wheel->zone, RPG_WHEEL_ALL_SLOTS * sizeof *wheel->slots);
}

void rpg_wheel_place(rpg_wheel *wheel, rpg_timer *timer, int64_t now) {
  const int64_t due = rpg_timer_due(timer);
  int level = 0;
  while (level < RPG_WHEEL_UPPER_LEVELS && (due - now) >> shift_of(level + 1) != 0)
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
  for (int level = 1; wheel->count > 0 && level <= RPG_WHEEL_UPPER_LEVELS; level++) {
    if (now % (INT64_C(1) << shift_of(level)) != 0)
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
  if (wheel->count == 0)
    return;
  const rpg_list slot = wheel->slots[(uint64_t)now % RPG_WHEEL_SLOTS];
  const rpg_node *front = slot.first;
  const rpg_node *back = rpg_list_last(slot);
  while (front != back && (front += front->next) != back) {
    back += back->previous;
    RPG_PREFETCH(front);
  }
}
