#ifndef RPG_HEAL_H
#define RPG_HEAL_H

#include "core/types.h"

/* `source` and `restored` may be null. */
rpg_status rpg_apply_heal(rpg_world *world, rpg_entity *target, rpg_number amount,
                          rpg_entity *source, const rpg_tags *tags, rpg_number *restored);

#endif
