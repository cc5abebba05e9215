/* An effect's two clocks, its duration and its period, which share one timer.
 *
 * Firings and expiry happen on whole ticks, but which firings happen is decided in exact ticks: a
 * periodic buff keeps the exact end of its duration, and fires for each firing up to that end. Its
 * period was rounded to a millionth of a second, and the error adds up from firing to firing, so a
 * firing that misses the end by no more than that sum, the drift, still counts. */
#ifndef RPG_TIMING_H
#define RPG_TIMING_H

#include "core/clock.h"
#include "sim/effects/effect.h"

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

/* The ticks by which an overload has put off its expiry. */
static inline int64_t rpg_ticks_overdue(const rpg_world *world, const rpg_effect *effect) {
  return rpg_max(0, rpg_timing_now(world, effect) - effect->expiry);
}

/* For a periodic buff, follow it with rpg_set_ends_early(). */
static inline void rpg_set_ticks_left(const rpg_world *world, rpg_effect *effect, int64_t ticks) {
  effect->expiry = rpg_min(rpg_timing_now(world, effect) + ticks, RPG_NEVER);
}

/* Of a periodic effect: the exact ticks to its end. Below 0 between that end and its expiry. */
static inline rpg_number rpg_exact_ticks_left(const rpg_world *world, const rpg_effect *effect) {
  return effect->expiry == RPG_NEVER ? RPG_INT(RPG_NEVER)
                                     : RPG_INT(effect->expiry - rpg_timing_now(world, effect)) -
                                           rpg_period_of(effect)->ends_early;
}

static inline void rpg_set_ends_early(rpg_effect *buff, rpg_number exact_ticks) {
  rpg_period_of(buff)->ends_early =
      buff->expiry == RPG_NEVER ? 0
                                : (int32_t)rpg_clamp(exact_ticks, -RPG_TICK_TOLERANCE, INT32_MAX);
}

/* `ticks` is `exact` rounded up to one tick at least. Only a periodic buff keeps both. */
static RPG_INLINE void rpg_set_time_left(const rpg_world *world, rpg_effect *buff, int64_t ticks,
                                         rpg_number exact) {
  rpg_set_ticks_left(world, buff, ticks);
  if (rpg_is_periodic(buff))
    rpg_set_ends_early(buff, RPG_INT(ticks) - exact);
}

static inline int64_t rpg_whole_ticks(rpg_number exact) { return rpg_max(1, rpg_ticks_up(exact)); }

/* What each stack lasts with `expire_one`, in exact ticks. A tick drops one stack at most. */
static inline rpg_number rpg_stack_duration(const rpg_effect *buff, rpg_number exact) {
  return rpg_is_periodic(buff) ? rpg_clamp(exact, RPG_ONE, RPG_INT(RPG_NEVER))
                               : RPG_INT(rpg_whole_ticks(exact));
}

static inline void rpg_add_drift(rpg_period_state *period_state, rpg_number error) {
  period_state->drift = (int32_t)rpg_min(period_state->drift + error, INT32_MAX);
}

/* The exact ticks from a periodic effect's last firing to its next, as far as it knows them. */
static inline rpg_number rpg_interval(const rpg_effect *effect) {
  return effect->type->periodic->partial ? *rpg_interval_of(effect) : rpg_period_of(effect)->period;
}

static inline void rpg_set_interval(rpg_effect *effect, rpg_number exact_ticks) {
  if (effect->type->periodic->partial)
    *rpg_interval_of(effect) = exact_ticks;
}

static inline int64_t rpg_next_firing(const rpg_effect *effect) {
  return rpg_is_periodic(effect) ? rpg_ticks_up(rpg_period_of(effect)->next_firing) : RPG_NEVER;
}

/* Call after any change to its clocks. A timer that is early stays: it finds nothing due and is set
 * again, once, where moving it would cost as much at each refresh. */
static RPG_INLINE void rpg_timing_schedule(rpg_world *world, rpg_effect *effect) {
  const int64_t due = rpg_min(effect->expiry, rpg_next_firing(effect));
  if (effect->clock_stopped || due == RPG_NEVER) {
    rpg_wheel_cancel(&world->effect_timers, &effect->timer);
  } else if (!rpg_timer_is_set(&effect->timer) || due < rpg_timer_due(&effect->timer)) {
    /* Once this tick's timers have left the wheel, the step is handling what is due, or has put it
     * off. */
    const int64_t soonest = world->now + (world->effect_timers_to_come ? 0 : 1);
    rpg_wheel_set(&world->effect_timers, &effect->timer, rpg_max(due, soonest), world->now);
  }
}

/* In exact ticks, one at least. */
rpg_number rpg_period_ticks(const rpg_world *world, rpg_number seconds);

/* Evaluates its period again; with `from_now` the period starts over too. */
static RPG_INLINE void rpg_timing_set_period(rpg_world *world, rpg_effect *effect, bool from_now) {
  const rpg_periodic_spec *periodic = effect->type->periodic;
  if (periodic == NULL)
    return;
  rpg_period_state *period_state = rpg_period_of(effect);
  period_state->period =
      periodic->period->is_constant
          ? periodic->constant_ticks
          : rpg_period_ticks(world, rpg_effect_evaluate(world, effect, periodic->period, 0));
  if (from_now) {
    period_state->next_firing =
        rpg_add(RPG_INT(rpg_timing_now(world, effect)), period_state->period);
    period_state->drift = 0;
    rpg_set_interval(effect, period_state->period);
  }
}

/* As rpg_timing_set_period() from now, for an effect that is put off: it keeps the firings that it
 * is owed. */
RPG_RARE void rpg_timing_restart_late_next_firing(rpg_world *world, rpg_effect *effect);

/* Moves the next firing of a periodic buff that has just been applied earlier, by less than a tick.
 * If its duration was shortened by as much, it fires as often as it would have. */
void rpg_timing_backdate(rpg_world *world, rpg_effect *buff, rpg_number exact_ticks);

/* A group has one schedule, whoever leads it: otherwise each change of leader could add a firing.
 */
void rpg_timing_pass_on_next_firing(rpg_world *world, rpg_handover handover);

/* Ends its duration now: it fires for its last part if it is `partial`, and then finishes, or with
 * `expire_one` loses a stack and starts again. */
void rpg_timing_cut_short(rpg_world *world, rpg_effect *buff);

/* Takes `ticks` off its duration, if that is running, and fires nothing. True if it has run out:
 * the caller then finishes it. */
bool rpg_timing_skip(rpg_world *world, rpg_effect *effect, int64_t ticks);

/* What an overload has put off; then every firing that is due, oldest effect first; then every
 * expiry, likewise. */
void rpg_effect_timers_step(rpg_world *world);

#endif
