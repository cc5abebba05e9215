/* An entity's buffs as a whole: asking about them, and finishing many at once. */
#ifndef RPG_POOL_H
#define RPG_POOL_H

#include "effects/effect.h"

/* Whether a buff or trait of the entity's has this name or tag. */
bool rpg_pool_has(rpg_world *world, const rpg_entity *entity, const rpg_symbol *name_or_tag);
int64_t rpg_pool_stacks(rpg_world *world, const rpg_entity *entity, const rpg_symbol *buff);

/* Finishes the buffs that it died with: those no newer than `newest`. */
void rpg_pool_finish_at_death(rpg_world *world, rpg_entity *entity, uint64_t newest);
/* Finishes every effect of an entity that has been despawned. */
void rpg_pool_finish_all(rpg_world *world, rpg_entity *entity);

#endif
