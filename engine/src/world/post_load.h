/* What a load or an import must leave until its state is whole, because it may run scripts. */
#ifndef RPG_POST_LOAD_H
#define RPG_POST_LOAD_H

#include "core/world.h"

/* Lists an object that has lost the run or aura that would end it. */
void rpg_orphan(rpg_world *world, rpg_object *object);
/* Removes those that have been listed since there were `kept`. */
void rpg_orphans_remove(rpg_world *world, uint32_t kept);
/* Starts the effects that are new to it, and lets it die if it has no life left. */
void rpg_finish_catching_up(rpg_world *world, rpg_entity *entity);
/* Does both for a loaded world, and raises `loaded`. */
void rpg_post_load_step(rpg_world *world);

#endif
