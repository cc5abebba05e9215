/* Finding entities by name and by tag.
 *
 * A look-up walks the world's entities, until such walks have cost more than an index would. So a
 * game that seldom asks pays no memory. A look-up is charged for what it finds, however it found
 * it, so that budgets run out at the same point in a loaded world. */
#ifndef RPG_ENTITY_INDEX_H
#define RPG_ENTITY_INDEX_H

#include "base/age_index.h"
#include "core/entity.h"

typedef struct rpg_entity_index {
  rpg_age_index by_name; /* by the name's hash */
  rpg_map by_tag;        /* the tag's index + 1 -> an rpg_map of entities by number */
  bool has_names, has_tags;
  uint64_t name_waste, tag_waste; /* entities that walks have passed over */
} rpg_entity_index;

/* For a valid entity other than the world's. It is added while it has no tags. */
void rpg_entity_index_add(rpg_world *world, rpg_entity *entity);
void rpg_entity_index_remove(rpg_world *world, rpg_entity *entity);
void rpg_entity_set_tags(rpg_world *world, rpg_entity *entity, const rpg_tags *tags);

/* The oldest valid one, or null. */
rpg_entity *rpg_entity_named(rpg_world *world, const char *name);
/* Fills an empty sort buffer with the valid entities that have the tag, oldest first. */
void rpg_entities_tagged(rpg_world *world, const rpg_symbol *tag, rpg_sort_buffer *found);

bool rpg_entity_index_is_sound(const rpg_world *world);

#endif
