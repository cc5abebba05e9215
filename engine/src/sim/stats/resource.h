/* Resources: values that are spent and refilled, and that follow a maximum. */
#ifndef RPG_RESOURCE_H
#define RPG_RESOURCE_H

#include "sim/stats/change.h"
#include "sim/stats/scope.h"

/* `resource` may be null, here and below. */
static inline bool rpg_has_resource(const rpg_entity *entity, rpg_value *resource) {
  const rpg_cell *cell = resource == NULL ? NULL : rpg_cell_of(entity, resource);
  return cell != NULL && (cell->flags & RPG_CELL_PRESENT) != 0;
}

/* Up to date; null if the entity does not have the resource. */
static inline rpg_cell *rpg_resource_cell(rpg_world *world, const rpg_entity *entity,
                                          rpg_value *resource) {
  rpg_cell *cell = resource == NULL ? NULL : rpg_current_cell(world, entity, resource);
  return cell != NULL && (cell->flags & RPG_CELL_PRESENT) != 0 ? cell : NULL;
}

/* Null if nothing can hurt it. */
static inline rpg_cell *rpg_life_cell(rpg_world *world, const rpg_entity *entity) {
  return rpg_is_world(entity) ? NULL : rpg_resource_cell(world, entity, world->definitions.life);
}

/* Such a resource stays at 0 until its owner is revived. */
static inline bool rpg_is_life_of_corpse(const rpg_entity *entity, const rpg_value *resource) {
  return resource->is_life && !entity->alive;
}

/* As it is now, whether or not the resource has followed it yet. */
static inline rpg_number rpg_maximum(rpg_world *world, rpg_entity *entity,
                                     const rpg_value *resource) {
  return rpg_max(0, rpg_evaluate(world, entity, NULL, resource->max, RPG_NUMBER_MAX));
}

/* Writes the number as it is: no bounds, and no death. */
static RPG_INLINE void rpg_resource_write(rpg_world *world, rpg_entity *entity,
                                          const rpg_value *resource, rpg_cell *cell,
                                          rpg_number number) {
  if ((cell->flags & (RPG_CELL_UNFILLED | RPG_CELL_OVERFULL)) != 0)
    rpg_cell_clear(cell, RPG_CELL_UNFILLED | (number > cell->value ? RPG_CELL_OVERFULL : 0));
  rpg_cell_write(world, entity, resource, cell, number);
}

rpg_status rpg_need_assignable(rpg_world *world, const rpg_value *value);
/* Assigns any value that can be, as a script would: within its bounds, and with the death that it
 * may cause. RPG_REFUSED_DEAD for a corpse's life. */
rpg_status rpg_assign(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_number number);

rpg_mask rpg_resource_settle_inputs(const rpg_world *world, const rpg_value *resource);
/* Gives the entity the resources that its tags call for, unfilled, and takes away the others. */
void rpg_resources_enrol(rpg_world *world, rpg_entity *entity);
/* Sets the resources that nothing has written to yet: to what is `given` at a spawn, else to their
 * start. Until it is `final`, a later call does so again, against the maximum of its own time. */
void rpg_resources_fill(rpg_world *world, rpg_entity *entity, const rpg_number_list *given,
                        bool final);
/* An rpg_visit_fn: a resource has been declared. */
void rpg_resources_catch_up(rpg_world *world, rpg_entity *entity, void *unused);

/* What `on_max_change` makes of the cell's value, before the new maximum bounds it. */
rpg_number rpg_resource_following(const rpg_value *resource, const rpg_cell *cell,
                                  rpg_number maximum);
/* One round of a settle: whether any resource's maximum had moved. */
bool rpg_resources_follow(rpg_world *world, rpg_entity *entity, rpg_mask changed);
void rpg_resources_end_following(rpg_world *world, rpg_entity *entity);

#endif
