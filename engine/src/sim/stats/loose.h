/* Loose modifiers: those of one rpg_modify() call, which belong to no effect. */
#ifndef RPG_LOOSE_H
#define RPG_LOOSE_H

#include "sim/stats/modifier.h"

/* One block: a link for each spec follows it, and then the specs. */
typedef struct rpg_loose_modifiers {
  rpg_object object;
  rpg_node in_entity;
  rpg_entity *entity;
  uint64_t serial;
  const char *label;
  rpg_modifier_specs specs;
  rpg_modifier_links links;
  rpg_region region; /* of its formulas and its label */
} rpg_loose_modifiers;

/* Compiles and links them, without settling. */
rpg_status rpg_loose_modifiers_add(rpg_world *world, rpg_entity *entity, rpg_modifier_list defs,
                                   const char *label, rpg_loose_modifiers **added);
void rpg_loose_modifiers_remove(rpg_world *world, rpg_object *object);
void rpg_loose_modifiers_free(rpg_world *world, rpg_object *object);

#endif
