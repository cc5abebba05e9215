/* What a load leaves for the next tick, because it may run scripts. */
#ifndef RPG_POST_LOAD_H
#define RPG_POST_LOAD_H

#include "core/types.h"

/* The first step of that tick. It ends with the `loaded` event. */
void rpg_post_load_step(rpg_world *world);

#endif
