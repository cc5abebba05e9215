/* Creating, resetting and destroying a world. */
#ifndef RPG_CREATION_H
#define RPG_CREATION_H

#include "core/world.h"

/* Gives the world an empty state of play, in a new zone. The old zone is the caller's to destroy.
 */
void rpg_world_begin_play(rpg_world *world);
/* RPG_ERROR_STATE if a runtime owns the world, and so must do the ticking. */
rpg_status rpg_need_no_runtime(rpg_world *world);
/* Gives entities what definitions could not, if there is memory for it now. */
void rpg_entities_catch_up(rpg_world *world);

#endif
