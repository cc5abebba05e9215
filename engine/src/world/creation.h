/* Creating, resetting and destroying a world. */
#ifndef RPG_CREATION_H
#define RPG_CREATION_H

#include "core/world.h"

/* Gives the world an empty state of play, in this new zone. The old one is the caller's to destroy.
 */
void rpg_world_begin_play(rpg_world *world, rpg_zone *zone);

#endif
