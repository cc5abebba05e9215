/* Starting and stopping chases. */
#include "core/arguments.h"
#include "core/clock.h"
#include "sim/entities/entering.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/motion.h"

rpg_chase_def rpg_default_chase_def(void) {
  return (rpg_chase_def){.size = sizeof(rpg_chase_def), .duration = RPG_NONE};
}

static rpg_status find_chaseable(rpg_world *world, rpg_name name, rpg_value **value) {
  RPG_FIND_NAME(*value, world, RPG_DEFINITION_VALUE, name);
  if (rpg_is_derived(*value) || (*value)->is_boolean ||
      *value == rpg_built_in(world, RPG_VALUE_TEAM)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT,
                    "'%s' cannot be chased: only a number variable, a resource or a coordinate can",
                    rpg_value_name(*value));
  }
  return RPG_OK;
}

static void end_chase_of(rpg_world *world, const rpg_entity *entity, rpg_value *value) {
  rpg_motion *chase = rpg_motion_on(entity, value, RPG_MOTION_BY_RATE);
  if (chase != NULL)
    rpg_motion_end(world, chase);
}

static rpg_status chase(rpg_world *world, rpg_entity_id id, rpg_name name, const rpg_chase_def *def,
                        rpg_region *region, rpg_chasing **made) {
  rpg_value *value = NULL;
  rpg_entity *entity = NULL;
  const rpg_formula *target = NULL;
  const rpg_formula *rate = NULL;
  const rpg_setting setting = {.region = region};
  RPG_TRY(find_chaseable(world, name, &value));
  RPG_TRY(rpg_need_pointer(world, def->target != NULL, "the target"));
  if ((def->rate == NULL) == (def->duration == RPG_NONE))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a chase takes either a rate or a duration");
  RPG_TRY(rpg_compile(world, &setting, def->target, RPG_TYPE_NUMBER, "target", &target));
  RPG_TRY(rpg_compile(world, &setting, def->rate, RPG_TYPE_NUMBER, "rate", &rate));
  RPG_TRY(rate != NULL
              ? rpg_need_not_negative(world, rate->is_constant ? rate->constant : 0, "rate")
              : rpg_need_not_negative(world, def->duration, "duration"));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));

  end_chase_of(world, entity, value);
  rpg_chasing *motion = (rpg_chasing *)rpg_motion_create(
      world, entity, value, rate ? RPG_MOTION_BY_RATE : RPG_MOTION_BY_DURATION);
  if (rate != NULL) {
    motion->target = target;
    motion->rate = rate;
    motion->region = *region;
    region->blocks = NULL;
  } else {
    motion->start = rpg_read(world, entity, value);
    motion->goal = rpg_evaluate(world, entity, NULL, target, 0);
    motion->ticks = rpg_ticks(world, def->duration);
  }
  rpg_motion_listen(world, &motion->motion);
  *made = motion;
  return RPG_OK;
}

rpg_status rpg_chase_create(rpg_world *world, rpg_entity_id entity, rpg_name name,
                            const rpg_chase_def *def, rpg_chasing **made) {
  rpg_region region = {world->zone, NULL};
  const rpg_status status = chase(world, entity, name, def, &region, made);
  rpg_region_free(region);
  return status;
}

rpg_status rpg_chase(rpg_world *world, rpg_entity_id entity, rpg_name name,
                     const rpg_chase_def *def) {
  RPG_NEED_DEF(world, def);
  RPG_TRY(rpg_enter_to_grow(world));
  rpg_chasing *motion = NULL;
  const rpg_status status = rpg_chase_create(world, entity, name, def, &motion);
  if (motion != NULL)
    rpg_motion_wake(world, &motion->motion);
  return rpg_leave(world, status);
}

static rpg_status stop_chase(rpg_world *world, rpg_entity_id id, rpg_name name) {
  rpg_value *value = NULL;
  rpg_entity *entity = NULL;
  RPG_TRY(find_chaseable(world, name, &value));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));
  end_chase_of(world, entity, value);
  return RPG_OK;
}

rpg_status rpg_stop_chase(rpg_world *world, rpg_entity_id entity, rpg_name name) {
  RPG_TRY(rpg_enter(world));
  return rpg_leave(world, stop_chase(world, entity, name));
}
