/* Firing periodic effects and expiring buffs. */
#include "sim/effects/timing.h"

#include "core/backlog.h"
#include "sim/abilities/cast.h"
#include "sim/combat/damage.h"
#include "sim/effects/hooks.h"
#include "sim/effects/source.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/prefetch.h"
#include "sim/stats/change.h"
#include "sim/stats/settle.h"

#include <assert.h>

/* The last tick of a buff can hold a firing that is late, one that is due, one that drift has
 * pushed beyond the end, and the last part. What an overload has put off is fired before those. */
enum { MAX_LAST_FIRINGS = 4 };

/* Only rounding is undone here. Moving a period by the whole tolerance of a tick would add up over
 * its firings, and part it from a duration that the same haste has scaled. */
rpg_number rpg_period_ticks(const rpg_world *world, rpg_number seconds) {
  const rpg_number exact = rpg_max(rpg_multiply(seconds, world->settings.tick_rate), RPG_ONE);
  const rpg_number whole = RPG_INT(rpg_ticks_up(exact));
  return rpg_magnitude(whole - exact) <=
                 (uint64_t)rpg_min(rpg_rounding_error(world), RPG_TICK_TOLERANCE)
             ? whole
             : exact;
}

static void set_clock_stopped(rpg_world *world, rpg_effect *effect, bool stopped) {
  const int64_t left = rpg_ticks_left(world, effect);
  const int64_t was_now = rpg_timing_now(world, effect);
  const int64_t overdue = rpg_ticks_overdue(world, effect);
  effect->clock_stopped = stopped;
  rpg_set_ticks_left(world, effect, left - overdue);
  if (rpg_is_periodic(effect)) {
    rpg_period_state *period_state = rpg_period_of(effect);
    period_state->next_firing = rpg_add(RPG_INT(rpg_timing_now(world, effect)),
                                        period_state->next_firing - RPG_INT(was_now));
  }
  rpg_timing_schedule(world, effect);
}

void rpg_timing_stop(rpg_world *world, rpg_effect *effect) {
  set_clock_stopped(world, effect, true);
}

void rpg_timing_restart(rpg_world *world, rpg_effect *effect) {
  set_clock_stopped(world, effect, false);
}

void rpg_timing_backdate(rpg_world *world, rpg_effect *buff, rpg_number exact_ticks) {
  rpg_period_state *period_state = rpg_period_of(buff);
  period_state->next_firing -= exact_ticks;
  rpg_add_drift(period_state,
                rpg_rounding_error(world)); /* that time comes from a rounded duration */
  rpg_timing_schedule(world, buff);
}

void rpg_timing_restart_late_next_firing(rpg_world *world, rpg_effect *effect) {
  rpg_period_state *period_state = rpg_period_of(effect);
  const int64_t last_tick = rpg_timing_now(world, effect) - world->effect_timers_to_come;
  const rpg_number late =
      rpg_subtract(RPG_INT(last_tick) + RPG_TICK_TOLERANCE, period_state->next_firing);
  const int64_t owed = late < 0 ? 0 : late / period_state->period + 1;
  rpg_timing_set_period(world, effect, true);
  period_state->next_firing =
      rpg_subtract(period_state->next_firing, rpg_multiply(RPG_INT(owed), period_state->period));
}

void rpg_timing_pass_on_next_firing(rpg_world *world, rpg_handover handover) {
  const rpg_effect *from = handover.from;
  rpg_effect *to = handover.to;
  if (from == NULL || to == NULL || from->paused || !rpg_is_periodic(from) || !rpg_is_periodic(to))
    return;
  const int64_t shift = rpg_timing_now(world, to) - rpg_timing_now(world, from);
  rpg_period_of(to)->next_firing = rpg_add(rpg_period_of(from)->next_firing, RPG_INT(shift));
  rpg_period_of(to)->drift = rpg_period_of(from)->drift;
  rpg_set_interval(to, rpg_interval(from));
  if (rpg_is_put_off(world, RPG_OBJECT_EFFECT, from))
    rpg_put_off(world, RPG_OBJECT_EFFECT, to);
  rpg_timing_schedule(world, to);
}

/* ---- Firing ---- */

/* A share of a period, as a fraction, so that an amount is scaled with one rounding. */
typedef struct share {
  rpg_number passed, interval;
} share;

static const share FULL_SHARE = {RPG_ONE, RPG_ONE};

static RPG_INLINE rpg_number share_of(share part, rpg_number amount) {
  return part.passed == part.interval ? amount : rpg_scale(amount, part.passed, part.interval);
}

/* Most such formulas read only the effect's own numbers, and so need no situation. */
static RPG_INLINE rpg_number periodic_damage(rpg_world *world, const rpg_effect *effect) {
  const rpg_formula *damage = effect->type->periodic->damage;
  if (damage->mask == 0)
    return rpg_effect_evaluate(world, effect, damage, 0);
  rpg_context context = rpg_context_of(world, effect->owner, effect);
  context.situation = rpg_periodic_situation(world, effect);
  return rpg_context_run(&context, damage);
}

static RPG_INLINE void fire(rpg_world *world, rpg_effect *effect, share part) {
  const rpg_periodic_spec *periodic = effect->type->periodic;
  if (periodic->damage != NULL && rpg_effect_is_acting(effect)) {
    const rpg_hit hit = {.amount = share_of(part, periodic_damage(world, effect)),
                         .type = periodic->damage_type,
                         .source = effect->source,
                         .tags = periodic->damage_tags,
                         .periodic = effect,
                         .raw = true};
    (void)rpg_apply_damage(world, effect->owner, &hit, NULL);
  }
  if (periodic->heal != NULL && rpg_effect_is_acting(effect)) {
    (void)rpg_apply_heal(world, effect->owner,
                         share_of(part, rpg_effect_evaluate(world, effect, periodic->heal, 0)),
                         effect->source, world->definitions.periodic_tags, NULL);
  }
  if (effect->type->own_hooks[RPG_HOOK_TICK] != NULL && effect->active)
    rpg_call_tick_hook(world, effect, rpg_max(1, share_of(part, RPG_ONE)));
  else if (effect->type->cast_phase != NULL && effect->object.live)
    rpg_cast_pulse(world, effect);
}

/* How far its period can be from the one that the designer means. */
static rpg_number period_error(const rpg_world *world, const rpg_effect *buff) {
  const rpg_periodic_spec *periodic = buff->type->periodic;
  const rpg_number period = rpg_period_of(buff)->period;
  if (periodic->period->is_constant && period == periodic->constant_ticks)
    return periodic->constant_error;
  /* A whole number of ticks may have been rounded twice: to a millionth, then to the tick. */
  return (period % RPG_ONE == 0 ? 2 : 1) * rpg_rounding_error(world);
}

static RPG_INLINE void fire_in_full(rpg_world *world, rpg_effect *effect) {
  rpg_period_state *period_state = rpg_period_of(effect);
  period_state->next_firing = rpg_add(period_state->next_firing, period_state->period);
  rpg_set_interval(effect, period_state->period);
  if (effect->expiry != RPG_NEVER)
    rpg_add_drift(period_state, period_error(world, effect));
  fire(world, effect, FULL_SHARE);
}

/* ---- The end of a duration ---- */

static rpg_number exact_end(const rpg_effect *buff) {
  return RPG_INT(buff->expiry) - rpg_period_of(buff)->ends_early;
}

/* How near to its end a firing must be to coincide with it. */
static rpg_number end_tolerance(const rpg_world *world, const rpg_effect *buff) {
  const rpg_period_state *period_state = rpg_period_of(buff);
  const rpg_number error =
      period_state->drift + period_error(world, buff) + rpg_rounding_error(world);
  /* At an end on a whole tick, whatever is due in that tick counts. */
  return rpg_clamp(error, period_state->ends_early == 0 ? RPG_TICK_TOLERANCE : 0,
                   period_state->period / 2);
}

static bool expiry_finishes(const rpg_effect *buff) {
  return !buff->type->expire_one || buff->stacks == 1;
}

static bool is_in_last_tick(const rpg_world *world, const rpg_effect *effect) {
  return effect->expiry <= world->now && !effect->clock_stopped && rpg_is_periodic(effect) &&
         expiry_finishes(effect);
}

static bool has_firing_left(const rpg_world *world, const rpg_effect *buff) {
  return rpg_period_of(buff)->next_firing <= rpg_add(exact_end(buff), end_tolerance(world, buff));
}

static void fire_last_part(rpg_world *world, rpg_effect *buff) {
  rpg_period_state *period_state = rpg_period_of(buff);
  const rpg_number end = exact_end(buff);
  const rpg_number interval = *rpg_interval_of(buff);
  const rpg_number passed =
      rpg_subtract(interval, rpg_max(0, rpg_subtract(period_state->next_firing, end)));
  if (passed > end_tolerance(world, buff)) {
    /* The period starts over, so that a hook that saves the buff does not get this part twice. */
    period_state->next_firing = rpg_add(end, period_state->period);
    rpg_set_interval(buff, period_state->period);
    fire(world, buff, (share){passed, interval});
  }
}

/* Here the exact end decides which firings happen, not the tick that they are rounded to. */
RPG_OUT_OF_LINE static void fire_to_the_end(rpg_world *world, rpg_effect *buff) {
  bool has_firing = true;
  for (int i = 0; has_firing && i < MAX_LAST_FIRINGS && is_in_last_tick(world, buff) &&
                  rpg_has_time_for(world, RPG_OBJECT_EFFECT, buff);
       i++) {
    has_firing = has_firing_left(world, buff);
    rpg_begin_work(world);
    if (has_firing)
      fire_in_full(world, buff);
    else if (rpg_fires_partly(buff->type))
      fire_last_part(world, buff);
    (void)rpg_leave(world, RPG_OK);
  }
}

static void expire(rpg_world *world, rpg_effect *buff) {
  if (expiry_finishes(buff)) {
    rpg_set_ticks_left(world, buff, 0);
    (void)rpg_effect_finish(world, buff, RPG_REASON_EXPIRED);
    return;
  }
  buff->stacks--;
  RPG_TRACE(world, buff->owner, "effect", "a stack of buff '%s' expired, stacks %d",
            rpg_effect_name(buff), (int)buff->stacks);
  /* The next stack begins when this one was due to end, however late that is handled. */
  const int64_t overdue = rpg_ticks_overdue(world, buff);
  buff->expiry += overdue;
  rpg_number left = rpg_extra(buff)->duration;
  if (rpg_is_periodic(buff)) {
    left = rpg_add(left, rpg_exact_ticks_left(world, buff));
    rpg_add_drift(rpg_period_of(buff), rpg_rounding_error(world));
  }
  rpg_set_time_left(world, buff, rpg_whole_ticks(left), left);
  buff->expiry -= buff->expiry == RPG_NEVER ? 0 : overdue;
  rpg_timing_schedule(world, buff);
  rpg_effect_note_change(world, buff);
}

void rpg_timing_cut_short(rpg_world *world, rpg_effect *buff) {
  if (rpg_ticks_left(world, buff) > 0)
    rpg_set_time_left(world, buff, 0, 0);
  /* A buff that ends itself from on_tick has just fired, and the hook could not run again. */
  const rpg_hook *on_tick = buff->type->own_hooks[RPG_HOOK_TICK];
  if (rpg_fires_partly(buff->type) && expiry_finishes(buff) &&
      (on_tick == NULL || !rpg_is_running(world, &on_tick->site, buff))) {
    rpg_timing_schedule(world, buff);
    fire_last_part(world, buff);
  }
  if (buff->object.live && rpg_ticks_left(world, buff) == 0)
    expire(world, buff);
}

bool rpg_timing_skip(rpg_world *world, rpg_effect *effect, int64_t ticks) {
  if (effect->expiry == RPG_NEVER || effect->clock_stopped)
    return false;
  int64_t left = rpg_ticks_left(world, effect) - ticks;
  if (left <= 0 && effect->type->expire_one) {
    const int64_t each = rpg_whole_ticks(rpg_extra(effect)->duration);
    const int64_t lost = rpg_min(-left / each + 1, effect->stacks - 1);
    effect->stacks -= (int32_t)lost;
    left += lost * each;
    rpg_effect_note_change(world, effect);
  }
  rpg_set_ticks_left(world, effect, rpg_max(0, left));
  rpg_timing_schedule(world, effect);
  return left <= 0;
}

static RPG_INLINE void expire_in_step(rpg_world *world, rpg_effect *buff) {
  rpg_begin_work(world);
  rpg_hold(buff->owner);
  expire(world, buff);
  rpg_auras_replace_expired(world, buff);
  rpg_unhold(world, buff->owner);
  (void)rpg_leave(world, RPG_OK);
}

/* ---- What an overload has put off: the firings and expiries of earlier ticks, in order ---- */

static bool owes_firing(const rpg_world *world, const rpg_effect *effect) {
  const int64_t due = rpg_next_firing(effect);
  if (is_in_last_tick(world, effect))
    return has_firing_left(world, effect) && rpg_min(due, effect->expiry) < world->now;
  return due < world->now && due <= effect->expiry;
}

static bool is_behind(const rpg_world *world, const void *object) {
  const rpg_effect *effect = object;
  return !effect->clock_stopped && (effect->expiry < world->now || owes_firing(world, effect));
}

static void run_overdue_timer(rpg_world *world, void *object) {
  rpg_effect *effect = object;
  const bool fires = owes_firing(world, effect);
  rpg_begin_work(world);
  if (fires)
    fire_in_full(world, effect);
  else if (is_in_last_tick(world, effect) && rpg_fires_partly(effect->type))
    fire_last_part(world, effect);
  (void)rpg_leave(world, RPG_OK);
  if (!fires && is_behind(world, effect) && !owes_firing(world, effect))
    expire_in_step(world, effect);
}

/* Those that are still behind leave `due`: this tick's work comes after what they owe. */
RPG_RARE static void catch_up_with_backlog(rpg_world *world, rpg_sort_buffer *due) {
  static const rpg_recurring_work TIMERS = {RPG_OBJECT_EFFECT, is_behind, run_overdue_timer};
  rpg_backlog_catch_up(world, &TIMERS, due);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < due->count; i++) {
    rpg_effect *effect = due->items[i].item;
    if (rpg_is_put_off(world, RPG_OBJECT_EFFECT, effect) && is_behind(world, effect)) {
      rpg_timing_schedule(world, effect);
      rpg_release(world, effect);
      continue;
    }
    if (!effect->paused)
      rpg_backlog_forget(world, RPG_OBJECT_EFFECT, effect);
    due->items[kept++] = due->items[i];
  }
  due->count = kept;
}

/* ---- The step ---- */

static bool is_due_to_fire(const rpg_world *world, const rpg_effect *effect) {
  return !effect->clock_stopped && rpg_is_periodic(effect) &&
         rpg_period_of(effect)->next_firing <= RPG_INT(world->now) + RPG_TICK_TOLERANCE;
}

static void look_ahead(const rpg_sort_buffer *due, uint32_t from) {
  if (from + RPG_LOOK_AHEAD < due->count) {
    const rpg_effect *effect = due->items[from + RPG_LOOK_AHEAD].item;
    rpg_prefetch(effect->owner, RPG_ENTITY_HOT_BYTES + RPG_CACHE_LINE);
  }
  if (from + RPG_LOOK_AHEAD / 2 < due->count) {
    rpg_entity_prefetch_parts(
        ((const rpg_effect *)due->items[from + RPG_LOOK_AHEAD / 2].item)->owner);
  }
}

static void add_to_batch(rpg_prefetch_batch *batch, const void *item) {
  const rpg_effect *effect = item;
  rpg_prefetch(effect, sizeof *effect + effect->type->parts_size);
  rpg_prefetch_add(batch, effect->owner, effect->type->cast_phase != NULL);
}

RPG_OUT_OF_LINE static void expire_if_due(rpg_world *world, rpg_effect *effect) {
  /* A hook may have taken all its stacks but one since the firings of this tick. */
  if (is_in_last_tick(world, effect) && effect->type->expire_one)
    fire_to_the_end(world, effect);
  if (!effect->clock_stopped && effect->expiry <= world->now &&
      rpg_has_time_for(world, RPG_OBJECT_EFFECT, effect))
    expire_in_step(world, effect);
}

void rpg_effect_timers_step(rpg_world *world) {
  rpg_sort_buffer *due = &world->due;
  assert(world->due.count == 0);
  world->effect_timers_to_come = false;
  rpg_wheel_advance(&world->effect_timers, world->now);
  rpg_wheel_prefetch(&world->effect_timers, world->now);
  for (rpg_node *taken = rpg_wheel_take(&world->effect_timers, world->now); taken != NULL;) {
    const rpg_timer *timer = rpg_wheel_pop(&world->effect_timers, &taken);
    rpg_effect *effect = rpg_retain(RPG_CONTAINER(rpg_effect, timer, timer));
    RPG_PUSH(world->zone, *due, (rpg_sort_item){effect, {effect->serial}});
  }
  if (due->count == 0)
    return;
  rpg_sort(world->zone, due);
  rpg_begin_step(world, RPG_STEP_EFFECT_TIMERS);
  if (rpg_has_backlog(world, RPG_OBJECT_EFFECT))
    catch_up_with_backlog(world, due);
  const bool prefetches = rpg_prefetching_pays(world);

  for (uint32_t i = 0; i < due->count; i++) {
    rpg_effect *effect = due->items[i].item;
    look_ahead(due, i);
    if (prefetches && i % RPG_PREFETCH_BATCH == 0)
      rpg_prefetch_due(world, i, add_to_batch);
    if (is_in_last_tick(world, effect)) {
      fire_to_the_end(world, effect);
    } else if (is_due_to_fire(world, effect) &&
               rpg_has_time_for(world, RPG_OBJECT_EFFECT, effect)) {
      rpg_begin_work(world);
      fire_in_full(world, effect);
      (void)rpg_leave(world, RPG_OK);
    }
  }
  for (uint32_t i = 0; i < due->count; i++) {
    rpg_effect *effect = due->items[i].item;
    if (effect->expiry <= world->now)
      expire_if_due(world, effect);

    rpg_timing_schedule(world, effect);
    rpg_release(world, effect);
  }
  due->count = 0;
}
