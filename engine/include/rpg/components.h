/* What a host keeps on an entity: a user id, and components. Scripts see neither.
 *
 * A component is plain bytes under a name. It lies in the world's block, so a restore rolls it
 * back. Bytes are not portable, so saves and checksums leave it out, and a load drops it. */
#ifndef RPG_COMPONENTS_H
#define RPG_COMPONENTS_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* 0 is none. RPG_ERROR_DUPLICATE if another entity has it, here and in rpg_spawn().
 * Refusal: gone. */
RPG_API rpg_status rpg_set_user_id(rpg_world *world, rpg_entity_id entity, uint64_t user_id);
/* Null if no entity has it, or the one that had it was despawned. */
RPG_API rpg_entity_id rpg_entity_by_user_id(const rpg_world *world, uint64_t user_id);

#define RPG_MAX_COMPONENT_SIZE 65536

/* Copies 1 to RPG_MAX_COMPONENT_SIZE bytes, in place of any that were there. Refusal: gone. */
RPG_API rpg_status rpg_set_component(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                     const void *data, size_t size);
/* Copies them out, for as long as the entity's values can be read. RPG_ERROR_UNKNOWN if it has no
 * such component; RPG_ERROR_ARGUMENT if `size` is not the component's. */
RPG_API rpg_status rpg_get_component(rpg_world *world, rpg_entity_id entity, rpg_name name,
                                     void *data, size_t size);
/* 0 if there is none to read. */
RPG_API size_t rpg_component_size(const rpg_world *world, rpg_entity_id entity, rpg_name name);
/* Refusal: gone, for the entity or the component. */
RPG_API rpg_status rpg_remove_component(rpg_world *world, rpg_entity_id entity, rpg_name name);

#ifdef __cplusplus
}
#endif
#endif
