/* Traits: lasting effects that an entity has through an `each` or through grants. */
#ifndef RPG_TRAIT_H
#define RPG_TRAIT_H

#include "sim/effects/effect.h"

typedef struct rpg_trait_grant {
  rpg_object object;
  rpg_node in_trait;
  rpg_effect *trait; /* live for as long as the grant is */
} rpg_trait_grant;

/* Attached, but not started, and with nothing that holds it yet. */
rpg_status rpg_trait_add(rpg_world *world, rpg_entity *entity, rpg_effect_type *type,
                         rpg_number_list params, rpg_effect **trait);
rpg_trait_grant *rpg_grant_create(rpg_world *world, rpg_effect *trait);
/* `params` have been checked. `grant` may be null. */
rpg_status rpg_grant_trait(rpg_world *world, rpg_entity *entity, rpg_effect_type *type,
                           rpg_number_list params, rpg_trait_grant **grant);
/* Ends its grants. True if that has finished it. */
bool rpg_revoke_trait(rpg_world *world, const rpg_entity *entity, const rpg_effect_type *type);
void rpg_trait_end_grants(rpg_world *world, rpg_effect *trait);
/* Whether its `each` selects the entity, and that of no later trait in its group does. */
bool rpg_trait_selects(rpg_world *world, const rpg_effect_type *type, const rpg_entity *entity);
/* Gives the entity the traits that its tags call for, and takes away those they no longer do. */
void rpg_traits_enrol(rpg_world *world, rpg_entity *entity);

void rpg_grant_remove(rpg_world *world, rpg_object *object);

#endif
