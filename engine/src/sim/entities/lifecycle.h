/* The lives of entities and of all other objects: creating, ending and freeing them. */
#ifndef RPG_LIFECYCLE_H
#define RPG_LIFECYCLE_H

#include "core/world.h"

/* Bare: no resources, traits or rules yet. Number 0 is the world's entity. */
rpg_entity *rpg_entity_create(rpg_world *world, const char *name, uint64_t number, bool host_owned);
void rpg_entity_set_readable(rpg_world *world, rpg_entity *entity, bool readable);
/* Brings its resources, traits and ongoing rules into line with its tags. `given` is as for
 * rpg_resources_fill(), which the caller ends with. */
void rpg_entity_enrol(rpg_world *world, rpg_entity *entity, const rpg_number_list *given);
/* The part of despawning that runs no script: it is no longer valid, and no query finds it. */
void rpg_entity_leave(rpg_world *world, rpg_entity *entity);
/* Called when the queue has run the entity's `despawned` event. */
void rpg_entity_depart(rpg_world *world, rpg_entity *entity);
/* At the end of a tick: frees the values of the entities that were despawned in it. */
void rpg_entities_forget_departed(rpg_world *world);

/* Frees what nothing refers to, but for the first `kept` of the graveyard. No engine frame may be
 * holding a pointer without a reference. */
void rpg_objects_sweep_after(rpg_world *world, uint32_t kept);

static inline void rpg_objects_sweep(rpg_world *world) { rpg_objects_sweep_after(world, 0); }

/* Whether rpg_remove() takes it. */
bool rpg_object_is_removable(const rpg_object *object);
/* As rpg_remove(), inside a call. */
void rpg_object_remove(rpg_world *world, rpg_object *object);

#endif
