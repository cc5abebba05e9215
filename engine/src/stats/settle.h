/* One call, one change. A call that may alter several things holds the entity; when the last hold
 * goes, its effects' conditions are tested, its resources follow and its watchers run. An entity
 * that changes while nothing holds it is settled as the API call returns. */
#ifndef RPG_SETTLE_H
#define RPG_SETTLE_H

#include "world/world.h"

void rpg_settle(rpg_world *world, rpg_entity *entity);
/* Those that changed without a hold, oldest first. */
void rpg_settle_all(rpg_world *world);

static inline void rpg_hold(rpg_entity *entity) { entity->holds++; }

static inline void rpg_unhold(rpg_world *world, rpg_entity *entity) {
  if (--entity->holds == 0 && entity->changed[RPG_CHANNEL_SETTLE] != 0) {
    rpg_settle(world, entity);
  }
}

#endif
