/* Creating, resetting and destroying a world. */
#ifndef RPG_CREATION_H
#define RPG_CREATION_H

#include "core/world.h"

/* Gives the world an empty state of play, in a new zone. The old zone is the caller's to destroy.
 */
void rpg_world_begin_play(rpg_world *world);

#endif
