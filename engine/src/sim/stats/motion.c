/* Creating, waking and stepping motions, and the API for chases. */
#include "sim/stats/motion.h"

#include "core/arguments.h"
#include "core/backlog.h"
#include "core/clock.h"
#include "sim/abilities/cooldown.h"
#include "sim/effects/activity.h"
#include "sim/entities/api_entry.h"
#include "sim/entities/prefetch.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"
#include "sim/stats/watcher.h"

#include <assert.h>

static const rpg_sort_item AFTER_ALL = {.keys = {UINT64_MAX}};

void rpg_motions_begin_play(rpg_world *world) {
  world->motions.timers = (rpg_wheel){.zone = world->zone};
  world->motions.cursor = AFTER_ALL;
  world->motions.last_search = INT64_MIN;
}

/* ---- Creating and ending ---- */

static rpg_list_key keyed_list_of(const rpg_motion *motion) {
  return rpg_key(motion->kind == RPG_MOTION_COOLDOWN ? RPG_LIST_COOLDOWNS : RPG_LIST_MOTIONS, 0, 0);
}

static size_t size_of(const rpg_motion *motion) {
  return rpg_is_chase(motion) ? sizeof(rpg_chasing) : sizeof(rpg_motion);
}

rpg_motion *rpg_motion_on(const rpg_entity *entity, rpg_value *value, rpg_motion_kind kind) {
  const rpg_cell *cell = rpg_cell_of(entity, value);
  const bool wants_chase = rpg_is_chase(&(rpg_motion){.kind = (uint8_t)kind});
  RPG_EACH (rpg_motion, motion, cell == NULL ? (rpg_list){NULL} : cell->motions, in_cell)
    if (wants_chase ? rpg_is_chase(motion) : motion->kind == kind)
      return motion;
  return NULL;
}

/* The motion takes steps until one has notified all readers, which then narrow its range anew. */
static void forget_readers(rpg_world *world, rpg_motion *motion) {
  rpg_motion_catch_up(world, motion);
  rpg_motion_resume_steps(world, motion);
  motion->low = motion->high = 0;
  motion->is_observed = true;
}

/* A coordinate lies in the entity. Its cell is there only for its motion, and always stale. */
static rpg_cell *open_cell(rpg_world *world, rpg_entity *entity, rpg_value *value) {
  rpg_cell *cell = rpg_cell_of(entity, value);
  if (cell == NULL) {
    const bool is_coordinate = value->kind == RPG_VALUE_BUILT_IN;
    cell = rpg_cell_open(world, entity, value->key, is_coordinate ? RPG_CELL_STALE : 0);
    cell->value = value->kind == RPG_VALUE_VARIABLE ? value->initial : 0;
  }
  return cell;
}

/* Sets `inputs`, by which a settle finds it. */
static void listen_to_inputs(rpg_world *world, rpg_motion *motion) {
  rpg_value *value = motion->value;
  const rpg_mask bounds = value->inputs | rpg_built_in(world, RPG_VALUE_ALIVE)->bit;
  if (motion->kind == RPG_MOTION_COOLDOWN) {
    motion->inputs = rpg_keen_bit(rpg_cooldown_rate_stat(world));
  } else if (motion->kind == RPG_MOTION_BY_RATE) {
    const rpg_chasing *chase = (const rpg_chasing *)motion;
    motion->inputs =
        rpg_inputs_of(chase->target) | rpg_inputs_of(chase->rate) | rpg_keen_bit(value) | bounds;
  } else {
    motion->inputs = value->kind == RPG_VALUE_RESOURCE ? bounds : 0;
  }
  rpg_take_interest(motion->entity, RPG_CHANNEL_SETTLE, motion->inputs);
}

rpg_motion *rpg_motion_create(rpg_world *world, rpg_entity *entity, rpg_value *value,
                              rpg_motion_kind kind) {
  rpg_motion *motion =
      rpg_object_create(world, RPG_OBJECT_MOTION, size_of(&(rpg_motion){.kind = (uint8_t)kind}));
  motion->entity = entity;
  motion->value = value;
  motion->kind = (uint8_t)kind;
  motion->serial = kind == RPG_MOTION_REGENERATION ? 0 : rpg_next_serial(world);
  rpg_motion_note_notified(motion, !value->readers.has_formulas);
  motion->is_observed = value->readers.has_observers;
  rpg_list_prepend(rpg_keyed_list_open(world, entity, keyed_list_of(motion)), &motion->in_entity);
  rpg_cell *cell = open_cell(world, entity, value);
  if (cell->motions.first != NULL)
    forget_readers(world, rpg_first_motion(cell));
  rpg_list_append(&cell->motions, &motion->in_cell);
  if (!rpg_is_chase(motion))
    listen_to_inputs(world, motion);
  return motion;
}

void rpg_motion_end(rpg_world *world, rpg_motion *motion) {
  rpg_motion_catch_up(world, motion);
  rpg_motion_stop_extrapolating(world, motion);
  rpg_list_remove(&rpg_cell_of(motion->entity, motion->value)->motions, &motion->in_cell);
  rpg_keyed_list_leave(motion->entity, keyed_list_of(motion), &motion->in_entity);
  rpg_object_end(world, &motion->object);
}

void rpg_motion_free(rpg_world *world, rpg_object *object) {
  const rpg_motion *motion = (const rpg_motion *)object;
  assert(!rpg_timer_is_set(&motion->timer));
  if (rpg_is_chase(motion))
    rpg_region_free(((const rpg_chasing *)motion)->region);
  rpg_free(world->zone, object, size_of(motion));
}

void rpg_motions_stop(rpg_world *world, rpg_entity *entity) {
  for (rpg_list_kind kind = RPG_LIST_MOTIONS; kind <= RPG_LIST_COOLDOWNS; kind++)
    RPG_EACH (rpg_motion, motion, rpg_keyed_list_of(entity, kind), in_entity)
      rpg_motion_end(world, motion);
}

void rpg_motions_redefine(rpg_world *world, rpg_entity *entity) {
  for (rpg_list_kind kind = RPG_LIST_MOTIONS; kind <= RPG_LIST_COOLDOWNS; kind++) {
    RPG_EACH (rpg_motion, motion, rpg_keyed_list_of(entity, kind), in_entity) {
      rpg_value *value = motion->value;
      forget_readers(world, motion);
      if (motion->kind == RPG_MOTION_COOLDOWN
              ? value->cooldown == NULL
              : motion->kind == RPG_MOTION_REGENERATION &&
                    (value->regen == NULL || !rpg_has_resource(entity, value)))
        rpg_motion_end(world, motion);
      else
        listen_to_inputs(world, motion);
    }
  }
}

/* ---- Where each is heading ---- */

static bool is_moving(rpg_course course) { return course.speed > 0 && course.from != course.to; }

static rpg_course regeneration_course(rpg_world *world, rpg_entity *entity, rpg_value *resource) {
  const rpg_number rate = rpg_evaluate(world, entity, NULL, resource->regen, 0);
  const rpg_cell *cell = rpg_resource_cell(world, entity, resource);
  if (cell == NULL || !entity->alive)
    return (rpg_course){0};
  return (rpg_course){cell->value, rate > 0 ? cell->maximum : 0, rate > 0 ? rate : -rate};
}

/* Nothing moves a resource that its entity lacks, or a corpse's life. */
static bool is_stuck(const rpg_entity *entity, rpg_value *value) {
  return value->kind == RPG_VALUE_RESOURCE &&
         (!rpg_has_resource(entity, value) || rpg_is_life_of_corpse(entity, value));
}

static rpg_course chase_course(rpg_world *world, const rpg_chasing *chase) {
  rpg_entity *entity = chase->motion.entity;
  rpg_value *value = chase->motion.value;
  rpg_course course = {rpg_read(world, entity, value),
                       rpg_evaluate(world, entity, NULL, chase->target, 0),
                       rpg_evaluate(world, entity, NULL, chase->rate, 0)};
  if (value->kind == RPG_VALUE_RESOURCE) {
    const rpg_cell *cell = rpg_resource_cell(world, entity, value);
    course.to = rpg_clamp(course.to, 0, cell == NULL ? 0 : cell->maximum);
    course.speed = rpg_is_life_of_corpse(entity, value) ? 0 : course.speed;
  }
  return course;
}

static rpg_course course_of(rpg_world *world, const rpg_motion *motion) {
  switch (motion->kind) {
  case RPG_MOTION_REGENERATION:
    return regeneration_course(world, motion->entity, motion->value);
  case RPG_MOTION_COOLDOWN:
    return (rpg_course){rpg_read(world, motion->entity, motion->value), 0,
                        rpg_cooldown_rate(world, motion->entity, motion->value)};
  default:
    return chase_course(world, (const rpg_chasing *)motion);
  }
}

/* ---- Waking ---- */

void rpg_motion_wake(rpg_world *world, rpg_motion *motion) {
  assert(motion->state == RPG_MOTION_ASLEEP);
  rpg_motions *motions = &world->motions;
  const rpg_sort_item rank = rpg_motion_rank(motion);
  motion->state = RPG_MOTION_STEPPING;
  motion->listed = true;
  rpg_retain(motion);
  /* One that wakes among those of its own group first moves in the next tick. */
  if (motions->in_pass && rank.keys[0] > motions->cursor.keys[0])
    rpg_push_heap(world->zone, &motions->late, rank);
  else
    RPG_PUSH(world->zone, motions->stepping, rank);
}

/* A cooldown that is this close to its end has reached it. */
static rpg_number slack_of(const rpg_motion *motion) {
  return motion->kind == RPG_MOTION_COOLDOWN ? rpg_multiply(motion->stride, RPG_TICK_TOLERANCE) : 0;
}

/* Gives the motion the speed of its course. True if it then needs no step in tick `first`. */
static bool set_out(rpg_world *world, rpg_motion *motion, rpg_course course, int64_t first) {
  rpg_motion_set_speed(world, motion, course.speed);
  const rpg_number slack = slack_of(motion);
  course.to += slack;
  return (slack == 0 || course.from > slack) &&
         rpg_motion_try_to_extrapolate(world, motion, course, first);
}

void rpg_motion_start(rpg_world *world, rpg_motion *motion) {
  const rpg_course course = world->motions.in_pass ? (rpg_course){0} : course_of(world, motion);
  if (!is_moving(course) ||
      !set_out(world, motion, course, world->now + rpg_motion_has_stepped(world, motion)))
    rpg_motion_wake(world, motion);
}

static void reconsider(rpg_world *world, rpg_list motions, rpg_mask changed) {
  uint64_t visited = 0;
  RPG_EACH (rpg_motion, motion, motions, in_entity) {
    visited++;
    if ((motion->inputs & changed) == 0)
      continue;
    if (motion->state == RPG_MOTION_ASLEEP && is_moving(course_of(world, motion)))
      rpg_motion_wake(world, motion);
    rpg_motion_catch_up(world, motion);
    rpg_motion_resume_steps(world, motion);
  }
  rpg_charge_cache_miss(world, visited);
}

void rpg_motions_wake(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  for (uint32_t i = 0; i < world->definitions.resources.count; i++) {
    rpg_value *resource = world->definitions.resources.items[i];
    if (resource->regen != NULL && (rpg_resource_settle_inputs(world, resource) & changed) != 0 &&
        rpg_has_resource(entity, resource) &&
        rpg_motion_on(entity, resource, RPG_MOTION_REGENERATION) == NULL &&
        is_moving(regeneration_course(world, entity, resource)))
      rpg_motion_wake(world, rpg_motion_create(world, entity, resource, RPG_MOTION_REGENERATION));
  }
  reconsider(world, rpg_keyed_list_of(entity, RPG_LIST_MOTIONS), changed);
  if (rpg_keyed_list_may_exist(entity, rpg_key(RPG_LIST_COOLDOWNS, 0, 0)) &&
      (rpg_cooldown_rate_stat(world)->bit & changed) != 0)
    reconsider(world, rpg_keyed_list_of(entity, RPG_LIST_COOLDOWNS), changed);
}

/* ---- Stepping ---- */

/* A step out of the motion's range must notify every formula, so that all read again and narrow the
 * range anew. The cell's no-notify range would suppress that, so it is emptied. */
static void widen_if_left(rpg_motion *motion, rpg_number next) {
  rpg_cell *cell = rpg_cell_of(motion->entity, motion->value);
  if ((next <= motion->low || next >= motion->high) &&
      rpg_list_last(cell->motions) == cell->motions.first)
    cell->no_notify = (rpg_no_notify_range){0};
}

static void step_by_rate(rpg_world *world, rpg_motion *motion) {
  rpg_course course = course_of(world, motion);
  if (is_moving(course)) {
    if (set_out(world, motion, course, world->now))
      return;
    const rpg_number slack = slack_of(motion);
    const rpg_number length = rpg_motion_advance(motion, world->settings.tick_rate, 1);
    if (motion->kind == RPG_MOTION_COOLDOWN && course.from - slack <= length) {
      rpg_cooldown_arrive(world, motion, length - course.from > slack ? length - course.from : 0);
      return;
    }
    course.from = course.from < course.to ? rpg_min(rpg_add(course.from, length), course.to)
                                          : rpg_max(rpg_subtract(course.from, length), course.to);
    widen_if_left(motion, course.from);
    (void)rpg_assign(world, motion->entity, motion->value, course.from);
  }
  const bool landed = course.from == course.to;
  if (!motion->object.live || (!landed && course.speed > 0))
    return;
  const bool has_arrived = motion->kind == RPG_MOTION_BY_RATE && landed && !motion->follows &&
                           ((const rpg_chasing *)motion)->target->is_constant;
  const bool goes_on = !has_arrived && is_moving(course_of(world, motion));
  if (has_arrived || (motion->kind == RPG_MOTION_REGENERATION && !goes_on)) {
    rpg_motion_end(world, motion);
  } else if (motion->kind != RPG_MOTION_REGENERATION) {
    motion->remainder = 0;
    motion->state = goes_on ? RPG_MOTION_STEPPING : RPG_MOTION_ASLEEP;
  }
}

static void step_by_duration(rpg_world *world, rpg_chasing *chase) {
  rpg_motion *motion = &chase->motion;
  const rpg_course course = {rpg_read(world, motion->entity, motion->value), chase->goal, 0};
  if (!is_stuck(motion->entity, motion->value) &&
      rpg_motion_try_to_extrapolate(world, motion, course, world->now))
    return;
  const rpg_number next = rpg_chase_position(chase, ++chase->elapsed);
  widen_if_left(motion, next);
  if (chase->elapsed == chase->ticks)
    rpg_motion_end(world, motion);
  (void)rpg_assign(world, motion->entity, motion->value, next);
}

static RPG_INLINE void step(rpg_world *world, rpg_motion *motion) {
  if (motion->kind == RPG_MOTION_BY_DURATION)
    step_by_duration(world, (rpg_chasing *)motion);
  else
    step_by_rate(world, motion);
}

static bool owes_steps(const rpg_world *world, const void *object) {
  (void)world;
  const rpg_motion *motion = object;
  return motion->object.live && motion->steps_owed > 0;
}

/* The motion stays listed for the pass, which is what may put it to sleep. */
static void take_owed_step(rpg_world *world, void *object) {
  rpg_motion *motion = object;
  rpg_begin_work(world);
  step(world, motion);
  motion->steps_owed = motion->state == RPG_MOTION_ASLEEP ? 0 : motion->steps_owed - 1;
  motion->state = RPG_MOTION_STEPPING;
  if (motion->steps_owed == 0)
    rpg_backlog_erase(world, RPG_OBJECT_MOTION, motion);
  (void)rpg_leave(world, RPG_OK);
}

/* The steps of earlier ticks come before any of this one. */
RPG_RARE static void catch_up_with_backlog(rpg_world *world) {
  static const rpg_recurring_work STEPS = {RPG_OBJECT_MOTION, owes_steps, take_owed_step};
  rpg_sort(world->zone, &world->motions.stepping);
  rpg_backlog_catch_up(world, &STEPS, &world->motions.stepping);
}

/* Where its next step ends; RPG_NONE if it arrives with that. */
static rpg_number next_position(rpg_world *world, const rpg_motion *motion) {
  if (motion->kind == RPG_MOTION_BY_DURATION) {
    const rpg_chasing *chase = (const rpg_chasing *)motion;
    return chase->elapsed + 1 < chase->ticks ? rpg_chase_position(chase, chase->elapsed + 1)
                                             : RPG_NONE;
  }
  const rpg_course course = course_of(world, motion);
  if (!is_moving(course))
    return course.from;
  rpg_motion trial = *motion;
  rpg_motion_set_speed(world, &trial, course.speed);
  const rpg_number length = rpg_motion_advance(&trial, world->settings.tick_rate, 1);
  const rpg_number way = rpg_subtract(course.to, course.from);
  if ((rpg_number)rpg_magnitude(way) - slack_of(&trial) <= length)
    return RPG_NONE;
  return course.from + (way > 0 ? length : -length);
}

/* Whether its next step may run a script. An overload puts off only such a step, since any other
 * may be extrapolated in one run and taken in another, as after a load. */
RPG_RARE static bool may_run_scripts(rpg_world *world, const rpg_motion *motion) {
  rpg_entity *entity = motion->entity;
  const rpg_number next = next_position(world, motion);
  if (next == RPG_NONE || rpg_is_world(entity))
    return true;
  const rpg_number present = rpg_read(world, entity, motion->value);
  rpg_begin_work(world);
  rpg_store(world, entity, motion->value, next);
  const bool is_heard =
      rpg_has_watcher_due(world, entity) || rpg_has_condition_to_turn(world, entity);
  rpg_store(world, entity, motion->value, present);
  (void)rpg_leave(world, RPG_OK);
  return is_heard;
}

static bool must_wait(rpg_world *world, const rpg_motion *motion) {
  return motion->steps_owed > 0 ||
         (rpg_step_is_out_of_time(world) && may_run_scripts(world, motion) &&
          rpg_tick_is_overloaded(world));
}

static void step_in_pass(rpg_world *world, rpg_sort_item rank) {
  rpg_motion *motion = rank.item;
  rpg_motion_catch_up(world, motion);
  rpg_motion_stop_extrapolating(world, motion);
  world->motions.cursor = rank;
  if (motion->object.live && must_wait(world, motion)) {
    motion->steps_owed += motion->steps_owed < UINT32_MAX;
    rpg_put_off(world, RPG_OBJECT_MOTION, motion);
  } else if (motion->object.live) {
    rpg_begin_work(world);
    step(world, motion);
    /* Settling may wake it again, so it is off the list by then unless it stays. */
    motion->listed = motion->state == RPG_MOTION_STEPPING;
    const bool stays = motion->listed;
    (void)rpg_leave(world, RPG_OK);
    if (!stays) {
      rpg_release(world, motion);
      return;
    }
  }
  if (motion->object.live)
    RPG_PUSH(world->zone, world->motions.stepping, rank);
  else
    rpg_release(world, motion);
}

static void look_ahead(const rpg_sort_buffer *due, uint32_t from) {
  if (from + RPG_LOOK_AHEAD < due->count) {
    rpg_prefetch(((const rpg_motion *)due->items[from + RPG_LOOK_AHEAD].item)->entity,
                 RPG_ENTITY_HOT_BYTES + RPG_CACHE_LINE);
  }
}

static void add_to_batch(rpg_prefetch_batch *batch, const void *motion) {
  rpg_prefetch_add(batch, ((const rpg_motion *)motion)->entity, false);
}

void rpg_motions_step(rpg_world *world) {
  rpg_motions *motions = &world->motions;
  rpg_wheel_advance(&motions->timers, world->now);
  for (rpg_node *taken = rpg_wheel_take(&motions->timers, world->now); taken != NULL;) {
    rpg_motion *motion = RPG_CONTAINER(rpg_motion, timer, rpg_wheel_pop(&motions->timers, &taken));
    motion->listed = true;
    RPG_PUSH(world->zone, motions->stepping, rpg_motion_rank(rpg_retain(motion)));
  }
  if (motions->stepping.count > 0) {
    rpg_begin_step(world, RPG_STEP_MOTIONS);
    if (rpg_has_backlog(world, RPG_OBJECT_MOTION))
      catch_up_with_backlog(world);
    rpg_sort_buffer *due = &world->due;
    assert(world->due.count == 0);
    const rpg_sort_buffer spare = *due;
    *due = motions->stepping;
    motions->stepping = spare;
    rpg_sort(world->zone, due);
    motions->in_pass = true;
    const bool prefetches = rpg_prefetching_pays(world);
    for (uint32_t at = 0; at < due->count || motions->late.count > 0;) {
      const bool is_late =
          motions->late.count > 0 &&
          (at == due->count || rpg_sort_item_precedes(&motions->late.items[0], &due->items[at]));
      look_ahead(due, at);
      if (prefetches && !is_late && at % RPG_PREFETCH_BATCH == 0)
        rpg_prefetch_due(world, at, add_to_batch);
      step_in_pass(world, is_late ? rpg_pop_heap(&motions->late) : due->items[at++]);
    }
    motions->in_pass = false;
    due->count = 0;
  }
  motions->cursor = AFTER_ALL;
}

/* ---- Starting and stopping chases ---- */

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
  if (def->follow && def->rate == NULL)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "'follow' needs a rate, not a duration");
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
    motion->motion.follows = def->follow;
    motion->region = *region;
    region->blocks = NULL;
  } else {
    motion->start = rpg_read(world, entity, value);
    motion->goal = rpg_evaluate(world, entity, NULL, target, 0);
    motion->ticks = rpg_ticks(world, def->duration);
  }
  listen_to_inputs(world, &motion->motion);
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
  RPG_ACCEPT_DEF(world, chase, def);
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
