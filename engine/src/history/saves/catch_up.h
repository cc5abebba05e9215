/* What a load leaves for the next tick, because it may run scripts. */
#ifndef RPG_CATCH_UP_H
#define RPG_CATCH_UP_H

#include "base/array.h"
#include "world/types.h"

typedef struct rpg_post_load_work {
  bool pending;
  RPG_ARRAY(rpg_handle) orphans;
} rpg_post_load_work;

/* The first step of that tick. It ends with the `loaded` event. */
void rpg_post_load_step(rpg_world *world);

#endif
