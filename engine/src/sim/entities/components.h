/* User ids and components. An entity's components are entries of its map of keyed lists. */
#ifndef RPG_COMPONENTS_PRIVATE_H
#define RPG_COMPONENTS_PRIVATE_H

#include "core/world.h"

/* RPG_ERROR_DUPLICATE if an entity other than `taker`, which may be null, has it. */
rpg_status rpg_need_free_user_id(rpg_world *world, const rpg_entity *taker, uint64_t user_id);
/* The entity is valid, and the id free. */
void rpg_give_user_id(rpg_world *world, rpg_entity *entity, uint64_t user_id);
/* Frees the id for others. The entity still shows it. */
void rpg_retire_user_id(rpg_world *world, const rpg_entity *entity);

/* Of every valid entity's components; the same only within one world. */
uint64_t rpg_components_hash(const rpg_world *world);
void rpg_components_free(rpg_world *world, rpg_entity *entity);

#endif
