/* Values that move at a steady rate: chases, regeneration and cooldowns.
 *
 * A motion is defined by its step, once a tick. Most steps make no difference to anything, since
 * the formulas that read the value only compare it with a level that is still far off. So a motion
 * keeps the range in which that holds, and while its steps stay inside, it is *extrapolated*: it
 * sleeps on a timer, its cell is marked stale, and a read works the skipped steps out from the
 * clock. Whatever could bend its path or make a step matter has it take steps again.
 *
 * Extrapolating gives exactly what the steps would, so scripts and saves cannot tell the two apart.
 */
#ifndef RPG_MOTION_H
#define RPG_MOTION_H

#include "sim/stats/cell.h"

typedef enum rpg_motion_kind {
  RPG_MOTION_REGENERATION,
  RPG_MOTION_BY_RATE,
  RPG_MOTION_BY_DURATION,
  RPG_MOTION_COOLDOWN
} rpg_motion_kind;

typedef enum rpg_motion_state {
  RPG_MOTION_ASLEEP, /* it has nowhere to go, until a settle gives it somewhere */
  RPG_MOTION_STEPPING,
  RPG_MOTION_EXTRAPOLATED
} rpg_motion_state;

typedef struct rpg_motion {
  rpg_object object;
  rpg_node in_entity, in_cell;
  rpg_entity *entity;
  rpg_value *value;
  uint8_t kind, state;
  bool listed;      /* for a pass, or in one */
  bool is_observed; /* something that is no formula follows each change */
  rpg_mask inputs;  /* what its course depends on */
  uint64_t serial;
  rpg_number low, high; /* strictly between these, no formula can come out differently */
  int64_t remainder;    /* what rounding has left over from earlier steps, so that nothing drifts */

  /* While it is extrapolated. */
  rpg_timer timer;
  int64_t moved_until; /* the tick of the last step that the value holds */
  rpg_number stride;   /* a step, rounded down */
  int64_t excess;      /* what a step adds to `remainder` */
  bool descends;

  bool follows;        /* a chase by rate that outlasts its arrival at a constant target */
  uint32_t steps_owed; /* of earlier ticks, which an overload has put off */
} rpg_motion;

/* The two kinds of chase have more. */
typedef struct rpg_chasing {
  rpg_motion motion;
  rpg_node in_world; /* while it extrapolates a coordinate */
  const rpg_formula *target, *rate;
  rpg_number start, goal;
  int64_t elapsed, ticks;
  rpg_region region;
} rpg_chasing;

static inline bool rpg_is_chase(const rpg_motion *motion) {
  return motion->kind == RPG_MOTION_BY_RATE || motion->kind == RPG_MOTION_BY_DURATION;
}

/* Of a cell that is no stat's; or null. A motion is extrapolated only while it is alone there. */
static inline rpg_motion *rpg_first_motion(const rpg_cell *cell) {
  return RPG_CONTAINER(rpg_motion, in_cell, cell->motions.first);
}

/* Null if there is none. Either kind of chase finds the other too. */
rpg_motion *rpg_motion_on(const rpg_entity *entity, rpg_value *value, rpg_motion_kind kind);

/* ---- Creating and stepping (motion.c) ---- */

void rpg_motions_begin_play(rpg_world *world);
/* Asleep. A chase is still without its formulas. */
rpg_motion *rpg_motion_create(rpg_world *world, rpg_entity *entity, rpg_value *value,
                              rpg_motion_kind kind);
void rpg_motion_wake(rpg_world *world, rpg_motion *motion);
/* As rpg_motion_wake(), for one by rate whose course is known: it may need no step to set out. */
void rpg_motion_start(rpg_world *world, rpg_motion *motion);
void rpg_motion_end(rpg_world *world, rpg_motion *motion);
void rpg_motion_free(rpg_world *world, rpg_object *object);
void rpg_motions_stop(rpg_world *world, rpg_entity *entity);
/* From a settle: wakes those that now have somewhere to go, or may have another course. */
void rpg_motions_wake(rpg_world *world, rpg_entity *entity, rpg_mask changed);
/* After a reload, which may have changed any course and added any reader. */
void rpg_motions_redefine(rpg_world *world, rpg_entity *entity);

/* Until the pass, no motion has moved in the new tick. */
static inline void rpg_motions_begin_tick(rpg_world *world) {
  world->motions.cursor = (rpg_sort_item){0};
}

/* Chases and cooldowns, oldest first; then regeneration, by entity and resource. */
void rpg_motions_step(rpg_world *world);

/* As rpg_chase(), inside a call; the chase is asleep. */
rpg_status rpg_chase_create(rpg_world *world, rpg_entity_id entity, rpg_name name,
                            const rpg_chase_def *def, rpg_chasing **made);

/* ---- Extrapolating (extrapolation.c) ---- */

/* The motion's place in a pass. */
static inline rpg_sort_item rpg_motion_rank(rpg_motion *motion) {
  return motion->kind == RPG_MOTION_REGENERATION
             ? (rpg_sort_item){motion, {1, motion->entity->number, motion->value->key}}
             : (rpg_sort_item){motion, {0, motion->serial}};
}

/* Where a motion by rate is heading. */
typedef struct rpg_course {
  rpg_number from, to;
  rpg_number speed; /* a second; 0 if it cannot move */
} rpg_course;

/* Sets `stride` and `excess`. */
void rpg_motion_set_speed(const rpg_world *world, rpg_motion *motion, rpg_number speed);
/* How far that many steps go. Updates `remainder`. */
rpg_number rpg_motion_advance(rpg_motion *motion, rpg_number tick_rate, int64_t steps);
/* Of a chase by duration, after that many of its ticks. */
rpg_number rpg_chase_position(const rpg_chasing *chase, int64_t elapsed);
/* The value of an extrapolated motion in `tick`, given the one that is stored. It updates the
 * motion, and follows none of its pointers, so it serves for a copy out of a snapshot too. */
rpg_number rpg_motion_extrapolate(rpg_motion *motion, rpg_number tick_rate, rpg_number stored,
                                  int64_t tick);

/* In place of the steps from tick `first` on. False if the next steps must be taken. */
bool rpg_motion_try_to_extrapolate(rpg_world *world, rpg_motion *motion, rpg_course course,
                                   int64_t first);
/* Whether the pass of this tick has gone by the motion. */
bool rpg_motion_has_stepped(const rpg_world *world, rpg_motion *motion);
/* Stores the value that it has by now. Each ignores one that is not extrapolated. */
void rpg_motion_catch_up(rpg_world *world, rpg_motion *motion);
void rpg_motion_stop_extrapolating(rpg_world *world, rpg_motion *motion);
void rpg_motion_resume_steps(rpg_world *world, rpg_motion *motion);
void rpg_motions_catch_up(rpg_world *world, const rpg_entity *entity);
/* Before the grid is searched. */
void rpg_motions_update_grid(rpg_world *world);

/* A formula has read `number`. `level` is as for an rpg_reader. */
void rpg_motion_narrow(rpg_world *world, rpg_motion *motion, rpg_number number, rpg_number level);
/* A watcher, a live buff or the host has read the value, and must be notified of its next change.
 */
void rpg_observe(rpg_world *world, const rpg_entity *entity, rpg_value *value);

/* A write has notified the observers, and perhaps the formulas: all will read again. */
static inline void rpg_motion_note_notified(rpg_motion *motion, bool formulas_too) {
  motion->is_observed = false;
  if (formulas_too) {
    motion->low = INT64_MIN;
    motion->high = INT64_MAX;
  }
}

/* For a cell that is no stat's. */
static RPG_INLINE void rpg_cell_catch_up(rpg_world *world, const rpg_cell *cell) {
  if ((cell->flags & RPG_CELL_STALE) != 0 && cell->motions.first != NULL)
    rpg_motion_catch_up(world, rpg_first_motion(cell));
}

/* The cell of a value that is no stat, caught up; or null. */
static RPG_INLINE rpg_cell *rpg_current_cell(rpg_world *world, const rpg_entity *entity,
                                             rpg_value *value) {
  rpg_cell *cell = rpg_cell_of(entity, value);
  if (cell != NULL)
    rpg_cell_catch_up(world, cell);
  return cell;
}

static inline rpg_point rpg_position_of(rpg_world *world, const rpg_entity *entity) {
  if (world->motions.of_coordinates.first != NULL)
    rpg_motions_catch_up(world, entity);
  return entity->position;
}

#endif
