#include "stats/motion.h"

#include "stats/evaluate.h"
#include "stats/resource.h"
#include "world/clock.h"
#include "world/entering.h"

rpg_motion *rpg_motion_create(rpg_world *world, rpg_entity *entity, rpg_value *value,
                              rpg_motion_kind kind) {
  rpg_motion *motion = rpg_object_create(world, RPG_OBJECT_MOTION, sizeof *motion);
  motion->entity = entity;
  motion->value = value;
  motion->kind = kind;
  rpg_roster_join(world, entity, rpg_key(RPG_ROSTER_MOTIONS, 0, 0), &motion->in_entity);
  if (kind == RPG_MOTION_REGENERATION) {
    rpg_cell_open(world, entity, value->key, 0)->flags |= RPG_CELL_REGENERATING;
  } else {
    motion->serial = rpg_next_serial(world);
  }
  return motion;
}

void rpg_motion_end(rpg_world *world, rpg_motion *motion) {
  if (motion->kind == RPG_MOTION_REGENERATION) {
    rpg_cell_clear(rpg_cell_of(motion->entity, motion->value), RPG_CELL_REGENERATING);
  }
  rpg_roster_leave(motion->entity, rpg_key(RPG_ROSTER_MOTIONS, 0, 0), &motion->in_entity);
  rpg_object_end(world, &motion->object);
}

void rpg_motion_free(rpg_world *world, rpg_object *object) {
  rpg_region_free(((rpg_motion *)object)->region);
  rpg_free(world->zone, object, sizeof(rpg_motion));
}

void rpg_motions_stop(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_motion, motion, rpg_roster_of(entity, RPG_ROSTER_MOTIONS), in_entity) {
    rpg_motion_end(world, motion);
  }
}

void rpg_regeneration_stop(rpg_world *world, rpg_entity *entity, const rpg_value *resource) {
  RPG_EACH (rpg_motion, motion, rpg_roster_of(entity, RPG_ROSTER_MOTIONS), in_entity) {
    if (motion->value == resource && motion->kind == RPG_MOTION_REGENERATION) {
      rpg_motion_end(world, motion);
    }
  }
}

/* ---- Where each is heading ---- */

typedef struct heading {
  rpg_number from, to;
  rpg_number speed; /* a second; 0 if it cannot move */
} heading;

static bool is_moving(heading course) { return course.speed > 0 && course.from != course.to; }

static heading regeneration_heading(rpg_world *world, rpg_entity *entity, rpg_value *resource) {
  const rpg_number rate = rpg_evaluate(world, entity, NULL, resource->regen, 0);
  const rpg_cell *cell = rpg_resource_cell(entity, resource);
  if (cell == NULL || !entity->alive) {
    return (heading){0};
  }
  return (heading){cell->value, rate > 0 ? cell->maximum : 0, rate > 0 ? rate : -rate};
}

static heading chase_heading(rpg_world *world, const rpg_motion *chase) {
  rpg_entity *entity = chase->entity;
  heading course = {rpg_read(world, entity, chase->value),
                    rpg_evaluate(world, entity, NULL, chase->target, 0),
                    rpg_evaluate(world, entity, NULL, chase->rate, 0)};
  if (chase->value->kind == RPG_VALUE_RESOURCE) {
    const rpg_cell *cell = rpg_resource_cell(entity, chase->value);
    course.to = rpg_clamp(course.to, 0, cell == NULL ? 0 : cell->maximum);
    course.speed = rpg_is_life_of_corpse(entity, chase->value) ? 0 : course.speed;
  }
  return course;
}

static heading heading_of(rpg_world *world, const rpg_motion *motion) {
  return motion->kind == RPG_MOTION_REGENERATION
             ? regeneration_heading(world, motion->entity, motion->value)
             : chase_heading(world, motion);
}

/* ---- Waking ---- */

void rpg_motion_wake(rpg_world *world, rpg_motion *motion) {
  motion->awake = true;
  rpg_retain(motion);
  if (motion->kind == RPG_MOTION_REGENERATION) {
    RPG_PUSH(world->zone, world->regenerations,
             (rpg_ranked){motion, {motion->entity->number, motion->value->key}});
  } else {
    RPG_PUSH(world->zone, world->chases, (rpg_ranked){motion, {motion->serial}});
  }
}

rpg_mask rpg_motion_inputs(const rpg_world *world, const rpg_motion *motion) {
  return rpg_inputs_of(motion->target) | rpg_inputs_of(motion->rate) | motion->value->bit |
         motion->value->inputs | rpg_built_in(world, RPG_VALUE_ALIVE)->bit;
}

void rpg_motions_wake(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    const rpg_cell *cell = resource->regen == NULL ? NULL : rpg_resource_cell(entity, resource);
    if (cell != NULL && (cell->flags & RPG_CELL_REGENERATING) == 0 &&
        is_moving(regeneration_heading(world, entity, resource))) {
      rpg_motion_wake(world, rpg_motion_create(world, entity, resource, RPG_MOTION_REGENERATION));
    }
  }
  uint64_t visited = 0;
  RPG_EACH (rpg_motion, motion, rpg_roster_of(entity, RPG_ROSTER_MOTIONS), in_entity) {
    visited++;
    if (!motion->awake && (rpg_motion_inputs(world, motion) & changed) != 0 &&
        is_moving(heading_of(world, motion))) {
      rpg_motion_wake(world, motion);
    }
  }
  rpg_charge_walk(world, visited);
}

/* ---- Stepping ---- */

/* speed / tick rate, to the nearest step, carrying what is left over. */
static rpg_number stride(const rpg_world *world, rpg_motion *motion, rpg_number speed) {
  const rpg_number rate = world->settings.tick_rate;
  const int64_t fraction = speed % rate * RPG_ONE + motion->remainder;
  const int64_t steps = (fraction + rate / 2) / rate;
  motion->remainder = fraction - steps * rate;
  return rpg_add(RPG_INT(rpg_min(speed / rate, RPG_NUMBER_MAX / RPG_ONE)), steps);
}

static void step_by_rate(rpg_world *world, rpg_motion *motion) {
  heading course = heading_of(world, motion);
  if (is_moving(course)) {
    const rpg_number length = stride(world, motion, course.speed);
    course.from = course.from < course.to ? rpg_min(rpg_add(course.from, length), course.to)
                                          : rpg_max(rpg_subtract(course.from, length), course.to);
    (void)rpg_assign(world, motion->entity, motion->value, course.from);
  }
  const bool landed = course.from == course.to;
  if (!motion->object.live || (!landed && course.speed > 0)) {
    return;
  }
  if (motion->kind == RPG_MOTION_BY_RATE && !(landed && motion->target->is_constant)) {
    motion->remainder = 0;
    motion->awake = is_moving(heading_of(world, motion));
  } else if (motion->kind == RPG_MOTION_BY_RATE || !is_moving(heading_of(world, motion))) {
    rpg_motion_end(world, motion);
  }
}

static void step_by_duration(rpg_world *world, rpg_motion *chase) {
  rpg_number position = chase->goal;
  if (++chase->elapsed < chase->ticks) {
    const rpg_number way = rpg_subtract(chase->goal, chase->start);
    position = rpg_add(chase->start, rpg_scale(way, chase->elapsed, chase->ticks));
  } else {
    rpg_motion_end(world, chase);
  }
  (void)rpg_assign(world, chase->entity, chase->value, position);
}

void rpg_motions_step(rpg_world *world, rpg_ranking *awake) {
  const uint32_t due = awake->count; /* those that wake meanwhile first move in the next tick */
  if (due == 0) {
    return;
  }
  rpg_ranking_sort(world->zone, awake);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < awake->count; i++) {
    rpg_motion *motion = awake->items[i].item;
    bool stays = motion->object.live;
    if (i < due && stays && !rpg_tick_is_overloaded(world)) {
      rpg_begin_work(world);
      (motion->kind == RPG_MOTION_BY_DURATION ? step_by_duration : step_by_rate)(world, motion);
      stays = motion->object.live && motion->awake;
      (void)rpg_leave(world, RPG_OK);
    }
    if (stays) {
      awake->items[kept++] = awake->items[i];
    } else {
      rpg_release(world, motion);
    }
  }
  awake->count = kept;
}

/* ---- Chases ---- */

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

static void end_chase_of(rpg_world *world, rpg_entity *entity, const rpg_value *value) {
  RPG_EACH (rpg_motion, motion, rpg_roster_of(entity, RPG_ROSTER_MOTIONS), in_entity) {
    rpg_charge(world, 1);
    if (motion->value == value && motion->kind != RPG_MOTION_REGENERATION) {
      rpg_motion_end(world, motion);
    }
  }
}

static rpg_status chase(rpg_world *world, rpg_entity_id id, rpg_name name, const rpg_chase_def *def,
                        rpg_region *region, rpg_motion **made) {
  rpg_value *value = NULL;
  rpg_entity *entity = NULL;
  const rpg_formula *target = NULL;
  const rpg_formula *rate = NULL;
  const rpg_setting setting = {.region = region};
  RPG_TRY(find_chaseable(world, name, &value));
  RPG_TRY(rpg_need_pointer(world, def->target != NULL, "the target"));
  if ((def->rate == NULL) == (def->duration == RPG_NONE)) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a chase takes either a rate or a duration");
  }
  RPG_TRY(rpg_compile(world, &setting, def->target, RPG_TYPE_NUMBER, "target", &target));
  RPG_TRY(rpg_compile(world, &setting, def->rate, RPG_TYPE_NUMBER, "rate", &rate));
  RPG_TRY(rate != NULL
              ? rpg_need_not_negative(world, rate->is_constant ? rate->constant : 0, "rate")
              : rpg_need_not_negative(world, def->duration, "duration"));
  RPG_TRY(rpg_entity_to_change(world, id, &entity));

  end_chase_of(world, entity, value);
  rpg_motion *motion =
      rpg_motion_create(world, entity, value, rate ? RPG_MOTION_BY_RATE : RPG_MOTION_BY_DURATION);
  if (rate != NULL) {
    motion->target = target;
    motion->rate = rate;
    motion->region = *region;
    region->blocks = NULL;
    rpg_take_interest(entity, RPG_CHANNEL_SETTLE, rpg_motion_inputs(world, motion));
  } else {
    motion->start = rpg_read(world, entity, value);
    motion->goal = rpg_evaluate(world, entity, NULL, target, 0);
    motion->ticks = rpg_ticks(world, def->duration);
  }
  *made = motion;
  return RPG_OK;
}

rpg_status rpg_chase_create(rpg_world *world, rpg_entity_id entity, rpg_name name,
                            const rpg_chase_def *def, rpg_motion **made) {
  rpg_region region = {world->zone, NULL};
  const rpg_status status = chase(world, entity, name, def, &region, made);
  rpg_region_free(region);
  return status;
}

rpg_status rpg_chase(rpg_world *world, rpg_entity_id entity, rpg_name name,
                     const rpg_chase_def *def) {
  RPG_NEED_DEF(world, def);
  RPG_TRY(rpg_enter_to_grow(world));
  rpg_motion *motion = NULL;
  const rpg_status status = rpg_chase_create(world, entity, name, def, &motion);
  if (motion != NULL) {
    rpg_motion_wake(world, motion);
  }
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
