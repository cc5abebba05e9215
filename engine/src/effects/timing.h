/* An effect's two clocks, its duration and its period, which share one timer. */
#ifndef RPG_TIMING_H
#define RPG_TIMING_H

#include "effects/effect.h"
#include "world/clock.h"

/* Permanent, with its first firing one period from now. Nothing is scheduled yet. */
void rpg_timing_begin(rpg_world *world, rpg_effect *effect);
/* Call after any change to its clocks. */
void rpg_timing_schedule(rpg_world *world, rpg_effect *effect);
void rpg_timing_stop(rpg_world *world, rpg_effect *effect);
void rpg_timing_restart(rpg_world *world, rpg_effect *effect);

/* The tick that its clocks count from. */
static inline int64_t rpg_timing_now(const rpg_world *world, const rpg_effect *effect) {
  return effect->clock_stopped ? 0 : world->now;
}

/* In ticks; RPG_NEVER if it is permanent. */
static inline int64_t rpg_ticks_left(const rpg_world *world, const rpg_effect *effect) {
  return effect->expiry == RPG_NEVER ? RPG_NEVER
                                     : rpg_max(0, effect->expiry - rpg_timing_now(world, effect));
}

static inline void rpg_set_ticks_left(const rpg_world *world, rpg_effect *effect, int64_t ticks) {
  effect->expiry = rpg_min(rpg_timing_now(world, effect) + ticks, RPG_NEVER);
}

/* Evaluates its period again; with `from_now` the beat starts over too. */
void rpg_timing_set_period(rpg_world *world, rpg_effect *effect, bool from_now);

/* Its time is up: it finishes, or with `expire_one` loses a stack and starts again. */
void rpg_timing_expire(rpg_world *world, rpg_effect *buff);

/* Every firing that is due, oldest effect first; then every expiry, likewise. */
void rpg_effect_timers_step(rpg_world *world);

#endif
