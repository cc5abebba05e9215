/* Spawn plans and archetypes. */
#ifndef RPG_SPAWN_H
#define RPG_SPAWN_H

#include "core/definitions.h"

/* Spawn options that have been checked, with an archetype's folded in. */
typedef struct rpg_spawn_plan {
  const rpg_tags *tags;
  rpg_number_list values;
  rpg_name_list traits, buffs;
  const rpg_item *items;
  size_t item_count;
} rpg_spawn_plan;

typedef struct rpg_archetype {
  rpg_definition definition;
  rpg_spawn_plan plan;
} rpg_archetype;

/* Whether each item is defined and has a slot to go in. */
rpg_status rpg_check_spawn_items(rpg_world *world, const rpg_item *items, size_t count);

#endif
