/* Carry-over: the fraction of a tick that passes from one cast or cooldown to the next.
 *
 * They end between ticks, and the end is handled at the next whole tick. What starts in that tick
 * is backdated by the difference, so that rounding costs no speed. */
#ifndef RPG_LEAD_H
#define RPG_LEAD_H

#include "core/clock.h"

/* In exact ticks. RPG_NONE unless `ended` was noticed in this tick. 0 stands for no end. */
static inline rpg_number rpg_lead_since(const rpg_world *world, rpg_number ended) {
  const rpg_number carry_over = RPG_INT(world->now) - ended;
  return ended > 0 && carry_over < RPG_ONE ? carry_over : RPG_NONE;
}

static inline rpg_number rpg_lead_since_cast(const rpg_world *world, const rpg_entity *caster) {
  return rpg_lead_since(world, (rpg_number)rpg_tally(caster, rpg_key(RPG_KEPT_CAST_END, 0, 0)));
}

static inline void rpg_note_cast_end(rpg_world *world, rpg_entity *caster, rpg_number carry_over) {
  rpg_keyed_list_entry(world, caster, rpg_key(RPG_KEPT_CAST_END, 0, 0))->count =
      (uint64_t)(RPG_INT(world->now) - carry_over);
}

#endif
