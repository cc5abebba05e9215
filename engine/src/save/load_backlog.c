/* Loading what an overload has put off (core/backlog.h). */
#include "core/backlog.h"
#include "save/loading.h"
#include "sim/effects/effect.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/motion.h"

static void *read_member(const rpg_branch *saved, const char *key, int list) {
  return rpg_branch_object(rpg_branch_member(saved, key), list);
}

/* Null if a patch has ended the motion, or left it nowhere to go. */
static rpg_motion *read_motion(const rpg_branch *saved, rpg_motion_kind kind) {
  const rpg_entity *entity = read_member(saved, "subject", RPG_SAVED_ENTITIES);
  rpg_value *value = rpg_load_definition_if_any(saved, RPG_DEFINITION_VALUE,
                                                rpg_branch_text(rpg_branch_member(saved, "value")));
  const int64_t steps = rpg_branch_integer(rpg_branch_member(saved, "steps"), 1, UINT32_MAX);
  if (!rpg_branch_is_sound(saved) || !rpg_is_valid(entity) || value == NULL ||
      rpg_is_derived(value))
    return NULL;
  rpg_motion *motion = rpg_motion_on(entity, value, kind);
  if (motion == NULL || motion->state != RPG_MOTION_STEPPING)
    return NULL;
  motion->steps_owed = (uint32_t)steps;
  return motion;
}

static void *read_effect(const rpg_branch *saved, bool for_aura) {
  rpg_effect *effect = read_member(saved, "effect", RPG_SAVED_EFFECTS);
  const bool fits = effect != NULL && effect->object.kind == RPG_OBJECT_EFFECT &&
                    (!for_aura || effect->type->aura.buff != NULL);
  return fits ? effect : NULL;
}

/* Null if it is left out. */
static rpg_object *read_object(const rpg_branch *saved, rpg_saved_work work) {
  rpg_trigger_context trigger_context;
  switch (work) {
  case RPG_WORK_EFFECT:
  case RPG_WORK_AURA:
    return read_effect(saved, work == RPG_WORK_AURA);
  case RPG_WORK_GRANTS:
    return read_member(saved, "subject", RPG_SAVED_ENTITIES);
  case RPG_WORK_TIMER:
    return read_member(saved, "timer", RPG_SAVED_TIMERS);
  case RPG_WORK_WAIT:
    return read_member(saved, "run", RPG_SAVED_RUNS);
  case RPG_WORK_RULE:
    return rpg_read_trigger_context(saved, &trigger_context)
               ? (rpg_object *)rpg_rule_instance_for(&trigger_context)
               : NULL;
  case RPG_WORK_REGENERATION:
    return (rpg_object *)read_motion(saved, RPG_MOTION_REGENERATION);
  case RPG_WORK_CHASE:
    return (rpg_object *)read_motion(saved, RPG_MOTION_BY_RATE);
  case RPG_WORK_COOLDOWN:
    return (rpg_object *)read_motion(saved, RPG_MOTION_COOLDOWN);
  }
  return NULL;
}

void *rpg_load_put_off(rpg_loading *loading, const rpg_branch *saved) {
  rpg_world *world = loading->world;
  (void)rpg_branch_has_only(saved, RPG_TRIGGER_CONTEXT_KEYS "work since timer run value steps ");
  const rpg_saved_work work = rpg_branch_choice(rpg_branch_member(saved, "work"), rpg_work_words);
  const int64_t since = rpg_branch_integer(rpg_branch_member(saved, "since"), 0, world->now);
  rpg_object *object = read_object(saved, work);
  if (object != NULL && object->live && rpg_branch_is_sound(saved))
    rpg_backlog_set(world, work == RPG_WORK_AURA ? RPG_BACKLOG_AURAS : object->kind, object, since);
  return object;
}
