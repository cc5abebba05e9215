/* From an entity's aura targets to its buffs. Targets are freed at once, so none is kept across a
 * hook. */
#include "core/backlog.h"
#include "sim/effects/activity.h"
#include "sim/effects/apply.h"
#include "sim/entities/entering.h"
#include "sim/stats/settle.h"

static rpg_entity *carrier_of(const rpg_aura_target *aura_target) {
  return aura_target->aura->effect->owner;
}

static rpg_number_list params_of(const rpg_aura_target *aura_target) {
  return (rpg_number_list){aura_target->aura->params,
                           aura_target->aura->effect->type->aura.param_count};
}

static rpg_list aura_targets_on(const rpg_entity *entity, const rpg_effect_type *buff) {
  return rpg_keyed_list_at(entity, rpg_key(RPG_LIST_AURA_TARGETS, buff->index, 0));
}

bool rpg_aura_target_is_served(const rpg_aura_target *aura_target, const rpg_effect_type *buff) {
  if (buff->instances != RPG_INSTANCES_MANY)
    return rpg_event_instance_for(aura_target->entity, buff, carrier_of(aura_target)) != NULL;
  RPG_EACH (rpg_effect, instance, rpg_instances_of(aura_target->entity, buff), in_instances)
    if (instance->by_aura && instance->source == carrier_of(aura_target))
      return true;
  return false;
}

/* ---- The strongest carrier ---- */

static void draft_for(rpg_world *world, const rpg_aura_target *aura_target, rpg_effect_type *buff,
                      rpg_draft *draft) {
  rpg_draft_begin(world, draft, aura_target->entity, buff, NULL, carrier_of(aura_target),
                  params_of(aura_target));
}

static int compare_strength(rpg_world *world, const rpg_aura_target *a, const rpg_aura_target *b,
                            rpg_effect_type *buff) {
  rpg_draft first = {0};
  rpg_draft second = {0};
  draft_for(world, a, buff, &first);
  draft_for(world, b, buff, &second);
  rpg_number mine = rpg_effect_evaluate(world, &first.effect, buff->strength, 0);
  rpg_number theirs = rpg_effect_evaluate(world, &second.effect, buff->strength, 0);
  for (uint32_t i = 0; buff->strength == NULL && mine == theirs && i < buff->param_count; i++) {
    mine = first.numbers[i];
    theirs = second.numbers[i];
  }
  return (mine > theirs) - (mine < theirs);
}

static bool outranks(rpg_world *world, const rpg_aura_target *a, const rpg_aura_target *b,
                     rpg_effect_type *buff) {
  const int stronger = compare_strength(world, a, b, buff);
  if (stronger != 0)
    return stronger > 0;
  if ((a->until == 0) != (b->until == 0))
    return a->until == 0;
  return a->aura->effect->serial < b->aura->effect->serial;
}

/* The best of the aura targets that one instance stands for: all, or else one carrier's. */
static rpg_aura_target *best_aura_target(rpg_world *world, const rpg_entity *entity,
                                         rpg_effect_type *buff, const rpg_entity *carrier) {
  rpg_aura_target *best = NULL;
  RPG_EACH (rpg_aura_target, aura_target, aura_targets_on(entity, buff), in_entity) {
    rpg_charge(world, 4);
    const bool counts =
        aura_target->aura->effect->object.live &&
        (buff->instances == RPG_INSTANCES_ONE || carrier_of(aura_target) == carrier);
    if (counts && (best == NULL || outranks(world, aura_target, best, buff)))
      best = aura_target;
  }
  return best;
}

/* ---- Reconciling ---- */

static void retarget(rpg_world *world, rpg_effect *instance, const rpg_aura_target *aura_target) {
  rpg_effect_type *buff = instance->type;
  rpg_draft draft;
  draft_for(world, aura_target, buff, &draft);
  draft.effect.stacks = instance->stacks;
  draft.effect.max_stacks = instance->max_stacks;
  if (instance->source == carrier_of(aura_target)) {
    /* What it captured stands, and so do params that the aura does not give. */
    for (uint32_t i = 0; i < rpg_number_count(buff); i++)
      draft.numbers[i] = instance->numbers[i];
    rpg_params_write(buff, params_of(aura_target), draft.numbers);
  }
  rpg_effect_update(world, instance, &draft.effect);
  if (buff->group != NULL) {
    rpg_effect *acting = rpg_effect_acting_for(instance);
    rpg_effect_set_strength(world, instance,
                            rpg_effect_evaluate(world, instance, buff->strength, 0));
    rpg_handover_tell(world, rpg_effect_hand_over(world, instance, acting));
  }
}

/* Applies the buff for one aura target that lacks it. False when there is none left to try. */
static bool grant_next(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff) {
  rpg_aura_target *lacking = NULL;
  RPG_EACH (rpg_aura_target, aura_target, aura_targets_on(entity, buff), in_entity)
    if (aura_target->tried != world->auras.pass && aura_target->until == 0 &&
        !rpg_aura_target_is_served(aura_target, buff) &&
        (lacking == NULL || aura_target->aura->effect->serial < lacking->aura->effect->serial))
      lacking = aura_target;
  const rpg_aura_target *best =
      lacking ? best_aura_target(world, entity, buff, carrier_of(lacking)) : NULL;
  if (best == NULL)
    return false;
  RPG_EACH (rpg_aura_target, aura_target, aura_targets_on(entity, buff), in_entity)
    if (buff->instances == RPG_INSTANCES_ONE || carrier_of(aura_target) == carrier_of(best))
      aura_target->tried = world->auras.pass;
  rpg_named_number params[RPG_MAX_PARAMS]; /* a hook may finish the aura, and free its own */
  const size_t param_count = params_of(best).count;
  for (size_t i = 0; i < param_count; i++)
    params[i] = best->aura->params[i];
  const rpg_application application = {
      buff, carrier_of(best), 1, RPG_NONE, {params, param_count}, true, NULL};
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? rpg_buff_apply(world, entity, &application) : status;
  rpg_report_status(world, status, buff->definition.symbol->text, entity);
  world->auras.retrying |= status != RPG_OK;
  return true;
}

static void follow_aura_targets(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                                rpg_reason reason) {
  RPG_EACH (rpg_effect, instance, rpg_instances_of(entity, buff), in_instances) {
    if (!instance->object.live || !instance->by_aura)
      continue;
    const rpg_aura_target *best = best_aura_target(world, entity, buff, instance->source);
    if (best == NULL)
      (void)rpg_effect_finish(world, instance, reason);
    else
      retarget(world, instance, best);
  }
}

static bool has_time_to_grant(rpg_world *world, const rpg_entity *entity) {
  if (!rpg_has_time_for(world, RPG_OBJECT_ENTITY, entity)) {
    world->auras.stale = world->auras.retrying = true;
    return false;
  }
  rpg_backlog_forget(world, RPG_OBJECT_ENTITY, entity);
  return true;
}

void rpg_aura_reconcile(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                        rpg_reason reason, bool may_grant) {
  rpg_hold(entity);
  follow_aura_targets(world, entity, buff, reason);
  bool granted = false;
  while (may_grant && has_time_to_grant(world, entity) && grant_next(world, entity, buff))
    granted = true;
  if (granted) {
    /* A receiving_buff hook may have ended the aura before its buff was there to end with it. */
    follow_aura_targets(world, entity, buff, RPG_REASON_REMOVED);
  }
  rpg_unhold(world, entity);
}

void rpg_auras_replace_expired(rpg_world *world, const rpg_effect *buff) {
  if (!buff->object.live && buff->owner->alive &&
      aura_targets_on(buff->owner, buff->type).first != NULL) {
    world->auras.pass++; /* so that no aura target counts as tried */
    rpg_aura_reconcile(world, buff->owner, buff->type, RPG_REASON_REMOVED, true);
  }
}
