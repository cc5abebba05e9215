#include "effects/timing.h"

#include "combat/damage.h"
#include "combat/heal.h"
#include "effects/hooks.h"
#include "stats/change.h"
#include "stats/settle.h"
#include "world/entering.h"

rpg_number rpg_computed_period(rpg_world *world, const rpg_effect *effect) {
  return rpg_exact_ticks(world,
                         rpg_effect_evaluate(world, effect, effect->type->periodic.period, 0));
}

static void set_clock_stopped(rpg_world *world, rpg_effect *effect, bool stopped) {
  const int64_t left = rpg_ticks_left(world, effect);
  const int64_t was_now = rpg_timing_now(world, effect);
  effect->clock_stopped = stopped;
  rpg_set_ticks_left(world, effect, left);
  if (rpg_is_periodic(effect)) {
    rpg_rhythm *rhythm = rpg_rhythm_of(effect);
    rhythm->beat = rpg_add(RPG_INT(rpg_timing_now(world, effect)), rhythm->beat - RPG_INT(was_now));
  }
  rpg_timing_schedule(world, effect);
}

void rpg_timing_stop(rpg_world *world, rpg_effect *effect) {
  set_clock_stopped(world, effect, true);
}

void rpg_timing_restart(rpg_world *world, rpg_effect *effect) {
  set_clock_stopped(world, effect, false);
}

/* ---- The step ---- */

static void fire(rpg_world *world, rpg_effect *effect) {
  const rpg_periodic_spec *periodic = &effect->type->periodic;
  if (periodic->damage != NULL && rpg_effect_is_acting(effect)) {
    const rpg_hit hit = {.amount = rpg_effect_evaluate(world, effect, periodic->damage, 0),
                         .type = periodic->damage_type,
                         .source = effect->source,
                         .tags = periodic->damage_tags,
                         .raw = true};
    (void)rpg_strike(world, effect->owner, &hit, NULL);
  }
  if (periodic->heal != NULL && rpg_effect_is_acting(effect)) {
    (void)rpg_mend(world, effect->owner, rpg_effect_evaluate(world, effect, periodic->heal, 0),
                   effect->source, world->definitions.periodic_tags, NULL);
  }
  if (effect->type->own_hooks[RPG_HOOK_TICK] != NULL && effect->active) {
    rpg_call_own_hook(world, effect, RPG_HOOK_TICK);
  }
}

void rpg_timing_expire(rpg_world *world, rpg_effect *buff) {
  if (!buff->type->expire_one || buff->stacks == 1) {
    rpg_set_ticks_left(world, buff, 0);
    (void)rpg_effect_finish(world, buff, RPG_REASON_EXPIRED);
    return;
  }
  buff->stacks--;
  RPG_TRACE(world, buff->owner, "effect", "a stack of buff '%s' expired, stacks %d",
            rpg_effect_name(buff), (int)buff->stacks);
  rpg_set_ticks_left(world, buff, rpg_extra(buff)->duration);
  rpg_timing_schedule(world, buff);
  rpg_note_effects_change(world, buff->owner);
}

static void look_ahead(const rpg_ranking *due, uint32_t from) {
  if (from + RPG_LOOK_AHEAD < due->count) {
    const rpg_effect *effect = due->items[from + RPG_LOOK_AHEAD].item;
    rpg_prefetch(effect->owner, RPG_ENTITY_HOT_BYTES + RPG_CACHE_LINE);
  }
  if (from + RPG_LOOK_AHEAD / 2 < due->count) {
    rpg_entity_prefetch_parts(
        ((const rpg_effect *)due->items[from + RPG_LOOK_AHEAD / 2].item)->owner);
  }
}

void rpg_effect_timers_step(rpg_world *world) {
  rpg_ranking *due = &world->due;
  world->effect_timers_to_come = false;
  rpg_wheel_turn(world->effect_timers, world->now);
  rpg_wheel_prefetch(world->effect_timers, world->now);
  for (rpg_node *taken = rpg_wheel_take(world->effect_timers, world->now); taken != NULL;) {
    const rpg_timer *timer = rpg_wheel_pop(world->effect_timers, &taken);
    rpg_effect *effect = rpg_retain(RPG_CONTAINER(rpg_effect, timer, timer));
    RPG_PUSH(world->zone, *due, (rpg_ranked){effect, {effect->serial}});
  }
  rpg_ranking_sort(world->zone, due);

  for (uint32_t i = 0; i < due->count; i++) {
    rpg_effect *effect = due->items[i].item;
    look_ahead(due, i);
    if (!effect->clock_stopped && rpg_next_firing(effect) <= world->now &&
        !rpg_tick_is_overloaded(world)) {
      rpg_rhythm *rhythm = rpg_rhythm_of(effect);
      rhythm->beat = rpg_add(rhythm->beat, rhythm->period);
      rpg_begin_work(world);
      fire(world, effect);
      (void)rpg_leave(world, RPG_OK);
    }
  }
  for (uint32_t i = 0; i < due->count; i++) {
    rpg_effect *effect = due->items[i].item;
    if (!effect->clock_stopped && effect->expiry <= world->now && !rpg_tick_is_overloaded(world)) {
      rpg_begin_work(world);
      rpg_hold(effect->owner);
      rpg_timing_expire(world, effect);
      rpg_auras_replace_expired(world, effect);
      rpg_unhold(world, effect->owner);
      (void)rpg_leave(world, RPG_OK);
    }
    rpg_timing_schedule(world, effect);
    rpg_release(world, effect);
  }
  due->count = 0;
}
