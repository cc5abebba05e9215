/* Holding and settling, which make all that one call does count as one change.
 *
 * A call that may alter several things holds the entity. When the last hold is released, the entity
 * settles: its effects' conditions are tested, its resources follow their maximum and its watchers
 * run. An entity that changes without a hold is settled as the API call returns. */
#ifndef RPG_SETTLE_H
#define RPG_SETTLE_H

#include "core/world.h"

#include <assert.h>

void rpg_settle(rpg_world *world, rpg_entity *entity);
/* Those that changed without a hold, oldest first. */
void rpg_settle_all(rpg_world *world);

static inline void rpg_hold(rpg_entity *entity) { entity->holds++; }

static inline void rpg_unhold(rpg_world *world, rpg_entity *entity) {
  assert(entity->holds > 0);
  if (--entity->holds == 0 && entity->changed[RPG_CHANNEL_SETTLE] != 0)
    rpg_settle(world, entity);
}

/* For a call that has changed an entity without holding it. While the world's entity is held, the
 * end of the call settles no one, since its readers must wait; but this entity must not. */
static inline void rpg_settle_directly(rpg_world *world, rpg_entity *entity) {
  if (world->entities.world->holds > 0) {
    rpg_hold(entity);
    rpg_unhold(world, entity);
  }
}

#endif
