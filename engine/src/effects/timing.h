/* An effect's two clocks, its duration and its period, which share one timer. */
#ifndef RPG_TIMING_H
#define RPG_TIMING_H

#include "effects/effect.h"
#include "world/clock.h"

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

static inline int64_t rpg_next_firing(const rpg_effect *effect) {
  return rpg_is_periodic(effect) ? rpg_ticks_up(rpg_rhythm_of(effect)->beat) : RPG_NEVER;
}

/* Call after any change to its clocks. A timer that is early stays: it finds nothing due and is set
 * again, once, where moving it would cost as much at each refresh. */
static RPG_INLINE void rpg_timing_schedule(rpg_world *world, rpg_effect *effect) {
  const int64_t due = rpg_min(effect->expiry, rpg_next_firing(effect));
  if (effect->clock_stopped || due == RPG_NEVER) {
    rpg_wheel_cancel(world->effect_timers, &effect->timer);
  } else if (!rpg_timer_is_set(&effect->timer) || due < rpg_timer_due(&effect->timer)) {
    /* Once this tick's timers are out of the wheel, what is due is in hand, or has been put off. */
    const int64_t soonest = world->now + (world->effect_timers_to_come ? 0 : 1);
    rpg_wheel_set(world->effect_timers, &effect->timer, rpg_max(due, soonest), world->now);
  }
}

/* In exact ticks. */
rpg_number rpg_computed_period(rpg_world *world, const rpg_effect *effect);

/* Evaluates its period again; with `from_now` the beat starts over too. */
static RPG_INLINE void rpg_timing_set_period(rpg_world *world, rpg_effect *effect, bool from_now) {
  const rpg_periodic_spec *periodic = &effect->type->periodic;
  if (periodic->period == NULL) {
    return;
  }
  rpg_rhythm *rhythm = rpg_rhythm_of(effect);
  rhythm->period =
      periodic->period->is_constant ? periodic->constant_ticks : rpg_computed_period(world, effect);
  if (from_now) {
    rhythm->beat = rpg_add(RPG_INT(rpg_timing_now(world, effect)), rhythm->period);
  }
}

/* Its time is up: it finishes, or with `expire_one` loses a stack and starts again. */
void rpg_timing_expire(rpg_world *world, rpg_effect *buff);

/* Every firing that is due, oldest effect first; then every expiry, likewise. */
void rpg_effect_timers_step(rpg_world *world);

#endif
