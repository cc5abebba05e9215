/* Events that are emitted later. */
#ifndef RPG_DELAY_H
#define RPG_DELAY_H

#include "core/world.h"

typedef struct rpg_delay {
  rpg_object object;
  rpg_node in_entity;
  rpg_timer timer;
  rpg_entity *entity;
  const rpg_event_type *type;
  rpg_event_instance *instance;
  uint64_t serial;
} rpg_delay;

/* Takes over the reference to `instance`. */
rpg_delay *rpg_delay_create(rpg_world *world, rpg_entity *entity, const rpg_event_type *type,
                            rpg_event_instance *instance, int64_t due);
/* Raises those that are due, oldest first. */
void rpg_delays_step(rpg_world *world);
void rpg_delay_remove(rpg_world *world, rpg_object *object);

#endif
