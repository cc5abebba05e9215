/* Values that move a little each tick: chases and regeneration. One costs a tick nothing unless it
 * has somewhere to go; the settle that gives it somewhere wakes it. */
#ifndef RPG_MOTION_H
#define RPG_MOTION_H

#include "stats/value.h"

typedef enum rpg_motion_kind {
  RPG_MOTION_REGENERATION,
  RPG_MOTION_BY_RATE,
  RPG_MOTION_BY_DURATION
} rpg_motion_kind;

typedef struct rpg_motion {
  rpg_object object;
  rpg_node in_entity;
  rpg_entity *entity;
  rpg_value *value;
  rpg_motion_kind kind;
  bool awake; /* it is in the world's list, which holds a reference */
  uint64_t serial;
  const rpg_formula *target, *rate;
  int64_t remainder; /* what rounding has left over from earlier ticks, so that nothing drifts */
  rpg_number start, goal;
  int64_t elapsed, ticks;
  rpg_region region;
} rpg_motion;

/* Asleep, and without formulas. A regeneration is marked on its resource's cell. */
rpg_motion *rpg_motion_create(rpg_world *world, rpg_entity *entity, rpg_value *value,
                              rpg_motion_kind kind);
/* As rpg_chase(), inside a call; the chase is asleep. */
rpg_status rpg_chase_create(rpg_world *world, rpg_entity_id entity, rpg_name name,
                            const rpg_chase_def *def, rpg_motion **made);
void rpg_motion_wake(rpg_world *world, rpg_motion *motion);
void rpg_motion_end(rpg_world *world, rpg_motion *motion);
/* What a chase by rate sleeps on. */
rpg_mask rpg_motion_inputs(const rpg_world *world, const rpg_motion *motion);
void rpg_motions_wake(rpg_world *world, rpg_entity *entity, rpg_mask changed);
/* `awake` is the world's chases, oldest first, or its regenerations, by entity and resource. */
void rpg_motions_step(rpg_world *world, rpg_ranking *awake);
void rpg_motions_stop(rpg_world *world, rpg_entity *entity);
void rpg_regeneration_stop(rpg_world *world, rpg_entity *entity, const rpg_value *resource);
void rpg_motion_free(rpg_world *world, rpg_object *object);

#endif
