/* Running hooks, with the guards against re-entry and loops. */
#include "sim/effects/hooks.h"

#include "sim/combat/expected.h"
#include "sim/combat/explain.h"
#include "sim/effects/trigger.h"
#include "sim/entities/api_entry.h"
#include "sim/events/event.h"

#include <stdio.h>

static void call(rpg_world *world, rpg_effect *effect, rpg_hook *hook, rpg_event_instance *instance,
                 rpg_reason reason, rpg_number share) {
  rpg_frame frame = {.site = &hook->site, .entity = effect->owner, .effect = effect};
  rpg_call details = {.kind = RPG_CALL_HOOK,
                      .event = rpg_event_instance_show(world, instance),
                      .reason = reason,
                      .share = share};
  RPG_TRACE(world, effect->owner, "hook", "%s runs", hook->site.label);
  rpg_invoke_nested(world, &frame, hook->callback, &details);
  if (instance != NULL && instance->work != NULL && instance->work->account != NULL)
    rpg_account_for_hook(world, instance, effect, &hook->site);
}

void rpg_call_start_or_finish_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which) {
  rpg_hook *hook = effect->type->own_hooks[which];
  if (hook != NULL && !hook->site.off)
    call(world, effect, hook, NULL, which == RPG_HOOK_FINISH ? effect->reason : RPG_REASON_NONE, 0);
}

static bool would_reenter(rpg_world *world, const rpg_effect *effect, rpg_site *site) {
  if (effect->type->reentrant || !rpg_is_running(world, site, effect))
    return false;
  RPG_TRACE(world, effect->owner, "hook", "%s skipped: it is running already", site->label);
  if (!effect->type->reentrant_given && !site->warned) {
    char warning[RPG_MESSAGE_SIZE];
    (void)snprintf(warning, sizeof warning,
                   "%s was skipped, because it set itself off; say `reentrant = true` to let it "
                   "run, or `reentrant = false` if this is meant",
                   site->label);
    site->warned = true;
    rpg_warn(world, warning);
  }
  return true;
}

/* False if it is skipped this time, and may run another time. */
static bool call_unless_skipped(rpg_world *world, rpg_effect *effect, rpg_hook *hook,
                                rpg_event_instance *instance, rpg_number share) {
  if (would_reenter(world, effect, &hook->site))
    return false;
  if (hook->site.off || rpg_refuse_loops(world) != RPG_OK) {
    RPG_TRACE(world, effect->owner, "hook", "%s skipped: %s", hook->site.label,
              hook->site.off ? "it blew its budget" : "loop");
    return hook->site.off;
  }
  call(world, effect, hook, instance, RPG_REASON_NONE, share);
  return true;
}

bool rpg_call_own_hook(rpg_world *world, rpg_effect *effect, rpg_own_hook which) {
  rpg_hook *hook = effect->type->own_hooks[which];
  return hook == NULL || !effect->object.live || !effect->started ||
         call_unless_skipped(world, effect, hook, NULL, 0);
}

void rpg_call_tick_hook(rpg_world *world, rpg_effect *effect, rpg_number share) {
  if (effect->object.live && effect->started)
    (void)call_unless_skipped(world, effect, effect->type->own_hooks[RPG_HOOK_TICK], NULL, share);
}

/* A hit or a heal that has not landed ends with its target. */
static bool is_over(const rpg_event_instance *instance) {
  return instance->event.cancel ||
         (instance->event.open && instance->target != NULL && !instance->target->alive);
}

RPG_OUT_OF_LINE static void call_for_event(rpg_world *world, rpg_effect *effect, rpg_hook *hook,
                                           rpg_event_instance *instance) {
  if (rpg_dry_run_of(instance) == NULL)
    (void)call_unless_skipped(world, effect, hook, instance, 0);
  else if (rpg_dry_run_of(instance)->averager != NULL)
    rpg_average_without(world, instance, hook);
  else
    rpg_note_skipped_step(world, instance, "hook", effect, "a function is not run to explain");
}

void rpg_dispatch_list(rpg_world *world, rpg_list hooks, rpg_event_instance *instance) {
  const uint64_t newest = world->serial;
  if (is_over(instance))
    return;
  RPG_EACH (rpg_link, link, hooks, node) {
    rpg_charge(world, 1);
    rpg_effect *effect = link->effect;
    rpg_hook *hook = link->spec->hook;
    if (!rpg_effect_is_acting(effect) || effect->serial > newest)
      continue;
    if (hook->trigger == NULL || rpg_trigger_fire(world, effect, hook, instance))
      call_for_event(world, effect, hook, instance);
    if (is_over(instance))
      return;
  }
}
