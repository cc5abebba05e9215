/* Cooldowns: charges that are spent, and come back one at a time.
 *
 * The whole state is two variables. NAME_spent counts the charges that are missing, and
 * NAME_ready_in is a motion (sim/stats/motion.h) towards 0. One is above 0 exactly when the other
 * is.
 */
#ifndef RPG_COOLDOWN_H
#define RPG_COOLDOWN_H

#include "core/clock.h"
#include "sim/stats/motion.h"

/* Its values go by name, since the two variables carry a copy and are defined one by one. */
typedef struct rpg_cooldown {
  const rpg_symbol *duration, *spent, *ready_in, *charges;
  bool starts_with_cast;
} rpg_cooldown;

static inline rpg_value *rpg_value_of(const rpg_symbol *symbol) {
  assert(symbol != NULL);
  return (rpg_value *)symbol->value;
}

static inline rpg_value *rpg_cooldown_rate_stat(const rpg_world *world) {
  return rpg_value_of(world->definitions.cooldown_rate);
}

rpg_number rpg_cooldown_rate(rpg_world *world, rpg_entity *entity, const rpg_value *ready_in);

/* Takes a charge, as of `carry_over` exact ticks ago. */
void rpg_cooldown_spend(rpg_world *world, rpg_entity *entity, const rpg_cooldown *cooldown,
                        rpg_number carry_over);
/* The motion's step has reached 0, and would have gone `overshoot` further. */
void rpg_cooldown_arrive(rpg_world *world, rpg_motion *motion, rpg_number overshoot);
/* For either variable: the other follows. */
void rpg_cooldown_assign(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_number number);
/* Moves a running one on, at its present rate. */
void rpg_cooldown_skip(rpg_world *world, const rpg_motion *motion, rpg_number seconds);
/* After a load or a reload, which may have made cooldowns of plain variables. */
void rpg_cooldowns_catch_up(rpg_world *world, rpg_entity *entity);
bool rpg_cooldown_is_consistent(rpg_world *world, rpg_entity *entity, const rpg_cooldown *cooldown);

/* ---- Carry-over: the fraction of a tick that one cast or cooldown passes to the next ----
 * They end between ticks, and the end is handled at the next whole tick. What starts in that tick
 * is backdated by the difference, so that rounding costs no speed. */

/* In exact ticks. RPG_NONE unless `ended` was noticed in this tick. 0 stands for no end. */
static inline rpg_number rpg_carry_over_since(const rpg_world *world, rpg_number ended) {
  const rpg_number carry_over = RPG_INT(world->now) - ended;
  return ended > 0 && carry_over < RPG_ONE ? carry_over : RPG_NONE;
}

static inline rpg_number rpg_carry_over_since_cast(const rpg_world *world,
                                                   const rpg_entity *caster) {
  return rpg_carry_over_since(world,
                              (rpg_number)rpg_tally(caster, rpg_key(RPG_KEPT_CAST_END, 0, 0)));
}

static inline void rpg_note_cast_end(rpg_world *world, rpg_entity *caster, rpg_number carry_over) {
  rpg_keyed_list_entry(world, caster, rpg_key(RPG_KEPT_CAST_END, 0, 0))->count =
      (uint64_t)(RPG_INT(world->now) - carry_over);
}

#endif
