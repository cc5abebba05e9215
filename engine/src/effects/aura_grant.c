/* From an entity's covers to its buffs. Covers are freed at once, so none is kept across a hook. */
#include "effects/activity.h"
#include "effects/apply.h"
#include "stats/settle.h"
#include "world/backlog.h"
#include "world/entering.h"

static rpg_entity *carrier_of(const rpg_cover *cover) { return cover->aura->effect->owner; }

static rpg_number_list params_of(const rpg_cover *cover) {
  return (rpg_number_list){cover->aura->params, cover->aura->effect->type->aura.param_count};
}

static rpg_list covers_on(const rpg_entity *entity, const rpg_effect_type *buff) {
  return rpg_roster_at(entity, rpg_key(RPG_ROSTER_COVERS, buff->index, 0));
}

bool rpg_cover_is_served(const rpg_cover *cover, const rpg_effect_type *buff) {
  if (buff->instances != RPG_INSTANCES_MANY) {
    return rpg_instance_for(cover->entity, buff, carrier_of(cover)) != NULL;
  }
  RPG_EACH (rpg_effect, instance, rpg_instances_of(cover->entity, buff), in_instances) {
    if (instance->by_aura && instance->source == carrier_of(cover)) {
      return true;
    }
  }
  return false;
}

/* ---- The strongest carrier ---- */

static void draft_for(rpg_world *world, const rpg_cover *cover, rpg_effect_type *buff,
                      rpg_draft *draft) {
  rpg_draft_begin(world, draft, cover->entity, buff, NULL, carrier_of(cover), params_of(cover));
}

static int compare_strength(rpg_world *world, const rpg_cover *a, const rpg_cover *b,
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

static bool outranks(rpg_world *world, const rpg_cover *a, const rpg_cover *b,
                     rpg_effect_type *buff) {
  const int stronger = compare_strength(world, a, b, buff);
  if (stronger != 0) {
    return stronger > 0;
  }
  if ((a->until == 0) != (b->until == 0)) {
    return a->until == 0;
  }
  return a->aura->effect->serial < b->aura->effect->serial;
}

/* The best of the covers that one instance stands for: all, or else one carrier's. */
static rpg_cover *best_cover(rpg_world *world, const rpg_entity *entity, rpg_effect_type *buff,
                             const rpg_entity *carrier) {
  rpg_cover *best = NULL;
  RPG_EACH (rpg_cover, cover, covers_on(entity, buff), in_entity) {
    rpg_charge(world, 4);
    const bool counts = cover->aura->effect->object.live &&
                        (buff->instances == RPG_INSTANCES_ONE || carrier_of(cover) == carrier);
    if (counts && (best == NULL || outranks(world, cover, best, buff))) {
      best = cover;
    }
  }
  return best;
}

/* ---- Reconciling ---- */

static void retarget(rpg_world *world, rpg_effect *instance, const rpg_cover *cover) {
  rpg_effect_type *buff = instance->type;
  rpg_draft draft;
  draft_for(world, cover, buff, &draft);
  draft.effect.stacks = instance->stacks;
  draft.effect.max_stacks = instance->max_stacks;
  if (instance->source == carrier_of(cover)) {
    /* What it captured stands, and so do params that the aura does not give. */
    for (uint32_t i = 0; i < rpg_number_count(buff); i++) {
      draft.numbers[i] = instance->numbers[i];
    }
    rpg_params_write(buff, params_of(cover), draft.numbers);
  }
  rpg_effect_update(world, instance, &draft.effect);
  if (buff->group != NULL) {
    rpg_effect *acting = rpg_effect_acting_for(instance);
    rpg_effect_set_strength(world, instance,
                            rpg_effect_evaluate(world, instance, buff->strength, 0));
    rpg_handover_tell(world, rpg_effect_hand_over(world, instance, acting));
  }
}

/* Applies the buff for one cover that lacks it. False when there is none left to try. */
static bool grant_next(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff) {
  rpg_cover *lacking = NULL;
  RPG_EACH (rpg_cover, cover, covers_on(entity, buff), in_entity) {
    if (cover->tried != world->auras.pass && cover->until == 0 &&
        !rpg_cover_is_served(cover, buff) &&
        (lacking == NULL || cover->aura->effect->serial < lacking->aura->effect->serial)) {
      lacking = cover;
    }
  }
  const rpg_cover *best = lacking ? best_cover(world, entity, buff, carrier_of(lacking)) : NULL;
  if (best == NULL) {
    return false;
  }
  RPG_EACH (rpg_cover, cover, covers_on(entity, buff), in_entity) {
    if (buff->instances == RPG_INSTANCES_ONE || carrier_of(cover) == carrier_of(best)) {
      cover->tried = world->auras.pass;
    }
  }
  rpg_named_number params[RPG_MAX_PARAMS]; /* a hook may finish the aura, and free its own */
  const size_t param_count = params_of(best).count;
  for (size_t i = 0; i < param_count; i++) {
    params[i] = best->aura->params[i];
  }
  const rpg_application application = {
      buff, carrier_of(best), 1, RPG_NONE, {params, param_count}, true, NULL};
  rpg_status status = rpg_admit(world);
  status = status == RPG_OK ? rpg_buff_apply(world, entity, &application) : status;
  rpg_report_status(world, status, buff->definition.symbol->text, entity);
  world->auras.retrying |= status != RPG_OK;
  return true;
}

static void follow_covers(rpg_world *world, rpg_entity *entity, rpg_effect_type *buff,
                          rpg_reason reason) {
  RPG_EACH (rpg_effect, instance, rpg_instances_of(entity, buff), in_instances) {
    if (!instance->object.live || !instance->by_aura) {
      continue;
    }
    const rpg_cover *best = best_cover(world, entity, buff, instance->source);
    if (best == NULL) {
      (void)rpg_effect_finish(world, instance, reason);
    } else {
      retarget(world, instance, best);
    }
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
  follow_covers(world, entity, buff, reason);
  bool granted = false;
  while (may_grant && has_time_to_grant(world, entity) && grant_next(world, entity, buff)) {
    granted = true;
  }
  if (granted) {
    /* A receiving_buff hook may have ended the aura before its buff was there to end with it. */
    follow_covers(world, entity, buff, RPG_REASON_REMOVED);
  }
  rpg_unhold(world, entity);
}

void rpg_auras_replace_expired(rpg_world *world, const rpg_effect *buff) {
  if (!buff->object.live && buff->owner->alive &&
      covers_on(buff->owner, buff->type).first != NULL) {
    world->auras.pass++; /* so that no cover counts as tried */
    rpg_aura_reconcile(world, buff->owner, buff->type, RPG_REASON_REMOVED, true);
  }
}
