/* An entity's buffs as a whole: asking about them, and finishing many at once. */
#ifndef RPG_POOL_H
#define RPG_POOL_H

#include "sim/effects/effect.h"

/* Whether a buff or trait of the entity's has this name or tag. */
bool rpg_has_buff_or_trait(rpg_world *world, rpg_entity *entity, const rpg_symbol *name_or_tag);
int64_t rpg_count_stacks(rpg_world *world, const rpg_entity *entity, const rpg_symbol *buff);

/* At a death, marks the buffs that end with it; when its hooks have run, finishes them. */
void rpg_buffs_mark_at_death(rpg_world *world, rpg_entity *entity);
void rpg_buffs_finish_marked(rpg_world *world, rpg_entity *entity);
/* Finishes every effect of an entity that has been despawned. */
void rpg_effects_finish_all(rpg_world *world, rpg_entity *entity);

#endif
