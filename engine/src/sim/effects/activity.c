/* Switching effects between active and dormant. */
#include "sim/effects/activity.h"

#include "sim/effects/hooks.h"
#include "sim/effects/timing.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"

#include <assert.h>

static rpg_list group_of(const rpg_entity *owner, const rpg_effect_type *type) {
  assert(type->group != NULL);
  return rpg_keyed_list_at(owner, rpg_key(RPG_LIST_GROUP, 0, type->group->name.index));
}

/* How many members the search for the leader passed, to charge the budget. */
static uint64_t members_before(const rpg_effect *member, const rpg_effect *leader) {
  uint64_t count = 0;
  RPG_EACH (rpg_link, link, group_of(member->owner, member->type), node) {
    if (link->effect == leader)
      break;
    count++;
  }
  return count;
}

rpg_effect *rpg_group_leader(const rpg_entity *owner, const rpg_effect_type *type) {
  RPG_EACH (rpg_link, link, group_of(owner, type), node)
    if (link->effect->condition_holds)
      return link->effect;
  return NULL;
}

rpg_effect *rpg_effect_acting_for(rpg_effect *effect) {
  if (effect->type->group != NULL)
    return rpg_group_leader(effect->owner, effect->type);
  return effect->object.live && effect->condition_holds ? effect : NULL;
}

void rpg_effect_set_active(rpg_world *world, rpg_effect *effect, bool active) {
  effect->active = active;
  rpg_modifiers_switch(world, effect->owner, &effect->modifiers);
  for (uint32_t i = 0; i < effect->type->rule_count; i++)
    rpg_rule_instance_rearm(world, rpg_effect_rule_instances(effect)[i]);
  world->auras.stale |= effect->type->aura != NULL;
}

rpg_handover rpg_effect_hand_over(rpg_world *world, rpg_effect *effect, rpg_effect *before) {
  rpg_effect *after = rpg_effect_acting_for(effect);
  if (effect->type->group != NULL)
    rpg_charge_walk(world, members_before(effect, after));
  if (after == before)
    return (rpg_handover){0};
  if (before != NULL)
    rpg_effect_set_active(world, before, false);
  if (after != NULL)
    rpg_effect_set_active(world, after, true);
  return (rpg_handover){before, after};
}

rpg_handover rpg_effect_set_condition(rpg_world *world, rpg_effect *effect, bool holds) {
  rpg_effect *acting = rpg_effect_acting_for(effect);
  effect->condition_holds = holds;
  return rpg_effect_hand_over(world, effect, acting);
}

rpg_handover rpg_effect_rerank(rpg_world *world, rpg_effect *effect) {
  rpg_effect *acting = rpg_effect_acting_for(effect);
  rpg_effect_set_strength(world, effect,
                          rpg_effect_evaluate(world, effect, effect->type->strength, 0));
  return rpg_effect_hand_over(world, effect, acting);
}

void rpg_effect_stop_runs_and_aura(rpg_world *world, rpg_effect *effect) {
  for (uint32_t i = 0; i < effect->type->rule_count; i++)
    rpg_runs_end_of(world, &effect->type->rules[i], effect->owner, effect);
  if (effect->type->aura != NULL)
    rpg_aura_drop_targets(world, effect);
}

/* A skipped hook leaves `reported_active` as it was, so that on_activate and on_deactivate always
 * alternate. */
static bool call_activity_hook(rpg_world *world, rpg_effect *effect) {
  const bool active = effect->active;
  if (!effect->object.live || effect->reported_active == active)
    return false;
  effect->reported_active = active;
  if (!rpg_call_own_hook(world, effect, active ? RPG_HOOK_ACTIVATE : RPG_HOOK_DEACTIVATE)) {
    effect->reported_active = !active;
    return false;
  }
  return true;
}

void rpg_effect_run_activity_hook(rpg_world *world, rpg_effect *effect) {
  if (effect->reported_active != effect->active) {
    RPG_TRACE(world, effect->owner, "effect", "%s '%s' %s", effect->type->definition.noun,
              rpg_effect_name(effect), effect->active ? "is active" : "is dormant");
  }
  if (!effect->active)
    rpg_effect_stop_runs_and_aura(world, effect);
  /* A hook that changes its own effect's activity cannot be re-entered for that change, so it runs
   * again here. Only once, since two hooks may undo each other for ever. */
  if (call_activity_hook(world, effect) && !effect->type->reentrant)
    (void)call_activity_hook(world, effect);
}

bool rpg_effects_test_conditions(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  bool turned = false;
  uint64_t visited = 0;
  const uint64_t newest = world->serial;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    rpg_effect *effect = link->effect;
    const rpg_formula *when = effect->type->when;
    visited++;
    if (!effect->object.live || effect->serial > newest || (when->mask & changed) == 0)
      continue;
    effect->unsettled = false;
    if ((rpg_effect_evaluate(world, effect, when, 0) != 0) == effect->condition_holds)
      continue;
    const rpg_handover handover = rpg_effect_set_condition(world, effect, !effect->condition_holds);
    rpg_timing_pass_on_next_firing(world, handover);
    rpg_handover_run_hooks(world, handover);
    turned = true;
  }
  rpg_charge_cache_miss(world, visited);
  return turned;
}

bool rpg_has_condition_to_turn(rpg_world *world, const rpg_entity *entity) {
  uint64_t visited = 0;
  bool turns = false;
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    const rpg_effect *effect = link->effect;
    visited++;
    turns = turns ||
            (!effect->unsettled && (rpg_effect_evaluate(world, effect, effect->type->when, 0) !=
                                    0) != effect->condition_holds);
  }
  rpg_charge_cache_miss(world, visited);
  return turns;
}

void rpg_effects_note_unsettled(rpg_world *world, const rpg_entity *entity) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(entity, RPG_LIST_CONDITIONAL), node) {
    rpg_effect *effect = link->effect;
    const bool holds = rpg_effect_evaluate(world, effect, effect->type->when, 0) != 0;
    effect->unsettled = holds != effect->condition_holds;
  }
}
