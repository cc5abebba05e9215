/* Seconds and ticks. Exact times are kept as ticks in an rpg_number, so periods do not drift. */
#ifndef RPG_CLOCK_H
#define RPG_CLOCK_H

#include "core/world.h"

/* The tick of what is not to happen. Ticks saturate at it. */
#define RPG_NEVER (RPG_NUMBER_MAX / RPG_ONE)
/* A time this near to a whole number of ticks is that number: 1/60 has no exact decimal. */
#define RPG_TICK_TOLERANCE (RPG_ONE / 1000)

static inline int64_t rpg_ticks_up(rpg_number exact) {
  return (exact - RPG_TICK_TOLERANCE + RPG_ONE - 1) / RPG_ONE;
}

/* At least one tick. */
static inline rpg_number rpg_exact_ticks(const rpg_world *world, rpg_number seconds) {
  const rpg_number exact = rpg_max(rpg_multiply(seconds, world->settings.tick_rate), RPG_ONE);
  const rpg_number whole = rpg_ticks_up(exact) * RPG_ONE;
  return whole - exact <= RPG_TICK_TOLERANCE ? whole : exact;
}

/* At least one. RPG_NONE gives RPG_NEVER. */
static inline int64_t rpg_ticks(const rpg_world *world, rpg_number seconds) {
  if (seconds <= 0)
    return seconds == RPG_NONE ? RPG_NEVER : 1;
  return rpg_ticks_up(rpg_exact_ticks(world, seconds));
}

/* A duration as it was asked for, which may be less than a tick. RPG_NONE gives RPG_NEVER ticks. */
static inline rpg_number rpg_unrounded_ticks(const rpg_world *world, rpg_number seconds) {
  return seconds == RPG_NONE ? RPG_INT(RPG_NEVER)
                             : rpg_multiply(seconds, world->settings.tick_rate);
}

/* The most that rounding a time to a millionth of a second can have moved it, in exact ticks. */
static inline rpg_number rpg_rounding_error(const rpg_world *world) {
  return world->settings.tick_rate / (2 * RPG_ONE) + 1;
}

static inline int64_t rpg_tick_after(const rpg_world *world, int64_t ticks) {
  return rpg_min(world->now + ticks, RPG_NEVER);
}

static inline rpg_number rpg_seconds(const rpg_world *world, rpg_number exact_ticks) {
  return rpg_divide(exact_ticks, world->settings.tick_rate);
}

#endif
