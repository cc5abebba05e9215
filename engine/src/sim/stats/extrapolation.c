/* Skipping a motion's steps: how many can be skipped, and what they come to. */
#include "core/clock.h"
#include "sim/stats/change.h"
#include "sim/stats/motion.h"

#include <assert.h>

/* A timer costs about as much as a step. The most keeps rpg_motion_advance() within 64 bits. */
enum { FEWEST_STEPS = 2, MOST_STEPS = 1 << 29 };

/* ---- The arithmetic ---- */

void rpg_motion_set_speed(const rpg_world *world, rpg_motion *motion, rpg_number speed) {
  const rpg_number rate = world->settings.tick_rate;
  const int64_t fraction = speed % rate * RPG_ONE;
  motion->stride =
      rpg_add(RPG_INT(rpg_min(speed / rate, RPG_NUMBER_MAX / RPG_ONE)), fraction / rate);
  motion->excess = fraction % rate;
}

rpg_number rpg_motion_advance(rpg_motion *motion, rpg_number tick_rate, int64_t steps) {
  const int64_t fraction = steps * motion->excess + motion->remainder;
  const int64_t carried = (fraction + tick_rate / 2) / tick_rate;
  motion->remainder = fraction - carried * tick_rate;
  return rpg_add(steps * motion->stride, carried);
}

rpg_number rpg_chase_position(const rpg_chasing *chase, int64_t elapsed) {
  const rpg_number way = rpg_subtract(chase->goal, chase->start);
  return elapsed < chase->ticks ? rpg_add(chase->start, rpg_scale(way, elapsed, chase->ticks))
                                : chase->goal;
}

rpg_number rpg_motion_extrapolate(rpg_motion *motion, rpg_number tick_rate, rpg_number stored,
                                  int64_t tick) {
  const int64_t steps = tick - motion->moved_until;
  motion->moved_until = tick;
  if (motion->kind == RPG_MOTION_BY_DURATION) {
    rpg_chasing *chase = (rpg_chasing *)motion;
    chase->elapsed += steps;
    return rpg_chase_position(chase, chase->elapsed);
  }
  const rpg_number way = rpg_motion_advance(motion, tick_rate, steps);
  return motion->descends ? stored - way : stored + way;
}

/* ---- Beginning ---- */

static bool is_coordinate(const rpg_motion *motion) {
  return motion->value->kind == RPG_VALUE_BUILT_IN;
}

/* Other entities read the world's values, and range queries read positions, without narrowing the
 * motion's range. */
static bool may_skip_steps(const rpg_world *world, const rpg_motion *motion, const rpg_cell *cell) {
  const bool grid_is_in_use =
      world->auras.all.first != NULL || world->motions.last_search >= world->now - 1;
  /* A regeneration that has stopped has no motion, and a chase's step starts it again. It starts a
   * cooldown likewise. */
  const bool may_start_another =
      rpg_is_chase(motion) && (motion->value->regen != NULL || motion->value->cooldown != NULL);
  const bool is_alone = rpg_list_last(cell->motions) == cell->motions.first && !may_start_another;
  return !motion->is_observed && motion->steps_owed == 0 && is_alone &&
         !rpg_is_world(motion->entity) && !(is_coordinate(motion) && grid_is_in_use);
}

/* The way that it can go before it reaches a level, its goal or a bound of its resource. */
static rpg_number free_distance(const rpg_motion *motion, const rpg_cell *cell, rpg_course course) {
  const bool is_resource = motion->value->kind == RPG_VALUE_RESOURCE;
  const rpg_number low = rpg_max(motion->low, is_resource ? -1 : RPG_NUMBER_MIN);
  const rpg_number high = rpg_min(motion->high, is_resource ? cell->maximum + 1 : RPG_NUMBER_MAX);
  if (course.from <= low || course.from >= high)
    return 0;
  const rpg_number floor = is_resource ? rpg_max(low, 0) : low;
  const rpg_number way = course.to < course.from
                             ? rpg_subtract(course.from, rpg_max(course.to, floor))
                             : rpg_subtract(rpg_min(course.to, high), course.from);
  return rpg_max(0, way - 1);
}

static int64_t steps_by_rate(const rpg_world *world, rpg_motion *motion, rpg_number way,
                             rpg_number speed) {
  const rpg_number rate = world->settings.tick_rate;
  int64_t steps = rpg_min(rpg_scale(way, rate, speed) / RPG_ONE, MOST_STEPS);
  const int64_t remainder = motion->remainder;
  /* The estimate is rounded, and can be one too many. */
  while (steps >= FEWEST_STEPS && rpg_motion_advance(motion, rate, steps) > way) {
    motion->remainder = remainder;
    steps--;
  }
  motion->remainder = remainder;
  return steps;
}

static int64_t steps_by_duration(const rpg_chasing *chase, rpg_number from, rpg_number way) {
  const int64_t left = chase->ticks - chase->elapsed - 1;
  const rpg_number whole_way = (rpg_number)rpg_magnitude(rpg_subtract(chase->goal, chase->start));
  if (from != rpg_chase_position(chase, chase->elapsed) || way < 2)
    return 0;
  /* Less what the rounding of two positions, and of the quotient, can add. */
  return rpg_min(rpg_scale(way - 1, chase->ticks, whole_way) - 1, left);
}

bool rpg_motion_try_to_extrapolate(rpg_world *world, rpg_motion *motion, rpg_course course,
                                   int64_t first) {
  rpg_cell *cell = rpg_cell_of(motion->entity, motion->value);
  if ((motion->entity->any_interest & motion->value->bit) == 0)
    rpg_motion_note_notified(motion, true); /* it has no readers to notify */
  if (!may_skip_steps(world, motion, cell))
    return false;
  const rpg_number way = free_distance(motion, cell, course);
  if (motion->kind != RPG_MOTION_BY_DURATION && way / FEWEST_STEPS < motion->stride)
    return false;
  const int64_t steps = motion->kind == RPG_MOTION_BY_DURATION
                            ? steps_by_duration((const rpg_chasing *)motion, course.from, way)
                            : steps_by_rate(world, motion, way, course.speed);
  if (steps < FEWEST_STEPS)
    return false;
  motion->state = RPG_MOTION_EXTRAPOLATED;
  motion->moved_until = first - 1;
  motion->descends = course.to < course.from;
  cell->flags |= RPG_CELL_STALE;
  if (!motion->descends)
    rpg_cell_clear(cell, RPG_CELL_OVERFULL);
  rpg_wheel_set(&world->motions.timers, &motion->timer,
                rpg_tick_after(world, first - world->now + steps), world->now);
  if (is_coordinate(motion))
    rpg_list_append(&world->motions.of_coordinates, &((rpg_chasing *)motion)->in_world);
  return true;
}

/* ---- Catching up ---- */

bool rpg_motion_has_stepped(const rpg_world *world, rpg_motion *motion) {
  const rpg_sort_item rank = rpg_motion_rank(motion);
  return !rpg_sort_item_precedes(&world->motions.cursor, &rank);
}

void rpg_motion_catch_up(rpg_world *world, rpg_motion *motion) {
  if (motion->state != RPG_MOTION_EXTRAPOLATED || motion->moved_until == world->now)
    return;
  const int64_t tick = world->now - !rpg_motion_has_stepped(world, motion);
  const rpg_number rate = world->settings.tick_rate;
  if (is_coordinate(motion)) {
    const uint32_t which = motion->value->definition.index;
    const rpg_number stored = rpg_built_in_of(motion->entity, which);
    (void)rpg_store_built_in(world, motion->entity, which,
                             rpg_motion_extrapolate(motion, rate, stored, tick));
  } else {
    rpg_cell *cell = rpg_cell_of(motion->entity, motion->value);
    assert((cell->flags & RPG_CELL_STALE) != 0);
    cell->value = rpg_motion_extrapolate(motion, rate, cell->value, tick);
  }
}

void rpg_motions_catch_up(rpg_world *world, const rpg_entity *entity) {
  for (rpg_list_kind kind = RPG_LIST_MOTIONS; kind <= RPG_LIST_COOLDOWNS; kind++)
    RPG_EACH (rpg_motion, motion, rpg_keyed_list_of(entity, kind), in_entity)
      rpg_motion_catch_up(world, motion);
}

/* ---- Going back to steps ---- */

void rpg_motion_stop_extrapolating(rpg_world *world, rpg_motion *motion) {
  if (motion->state != RPG_MOTION_EXTRAPOLATED)
    return;
  motion->state = RPG_MOTION_STEPPING;
  rpg_wheel_cancel(&world->motions.timers, &motion->timer);
  if (is_coordinate(motion))
    rpg_list_remove(&world->motions.of_coordinates, &((rpg_chasing *)motion)->in_world);
  else
    rpg_cell_clear(rpg_cell_of(motion->entity, motion->value), RPG_CELL_STALE);
}

/* The value has caught up, and may have been written to since. */
void rpg_motion_resume_steps(rpg_world *world, rpg_motion *motion) {
  if (motion->state != RPG_MOTION_EXTRAPOLATED)
    return;
  rpg_motion_stop_extrapolating(world, motion);
  if (motion->listed)
    return; /* its timer has brought it into this pass */
  rpg_motions *motions = &world->motions;
  motion->listed = true;
  rpg_retain(motion);
  if (motions->in_pass && !rpg_motion_has_stepped(world, motion))
    rpg_push_heap(world->zone, &motions->late, rpg_motion_rank(motion));
  else
    RPG_PUSH(world->zone, motions->stepping, rpg_motion_rank(motion));
}

void rpg_motions_update_grid(rpg_world *world) {
  world->motions.last_search = world->now;
  uint64_t visited = 0;
  RPG_EACH (rpg_chasing, chase, world->motions.of_coordinates, in_world) {
    visited++;
    rpg_motion_catch_up(world, &chase->motion);
    rpg_motion_resume_steps(world, &chase->motion);
  }
  rpg_charge_cache_miss(world, visited);
}

void rpg_motion_narrow(rpg_world *world, rpg_motion *motion, rpg_number number, rpg_number level) {
  const bool is_exact = level == RPG_NONE || level == number;
  bool is_in_its_way = is_exact;
  if ((is_exact || level < number) && (is_exact ? number : level) > motion->low) {
    motion->low = is_exact ? number : level;
    is_in_its_way |= motion->descends;
  }
  if ((is_exact || level > number) && (is_exact ? number : level) < motion->high) {
    motion->high = is_exact ? number : level;
    is_in_its_way |= !motion->descends;
  }
  if (is_in_its_way)
    rpg_motion_resume_steps(world, motion);
}

void rpg_observe(rpg_world *world, const rpg_entity *entity, rpg_value *value) {
  value->readers.has_observers = value->readers.has_keen = true;
  const rpg_cell *cell = rpg_is_derived(value) ? NULL : rpg_current_cell(world, entity, value);
  if (cell != NULL && cell->motions.first != NULL) {
    rpg_first_motion(cell)->is_observed = true;
    rpg_motion_resume_steps(world, rpg_first_motion(cell));
  }
}
