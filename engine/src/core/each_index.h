/* Rules and traits by the tag in their `each`, so that an entity meets only those that select it.
 * A reload empties the index, and lists them again in their new order. */
#ifndef RPG_EACH_INDEX_H
#define RPG_EACH_INDEX_H

#include "core/definitions.h"
#include "core/entity.h"

/* One of the index's lists of definitions. */
typedef enum rpg_each_kind {
  RPG_EACH_ONGOING_RULES, /* 1 for those with an `each`, and 0 for the world's */
  RPG_EACH_EVENT_RULES,   /* by the event's index */
  RPG_EACH_TRAITS,
  RPG_EACH_TRAIT_GROUP /* by the index of the group's name */
} rpg_each_kind;

typedef struct rpg_each_list {
  rpg_each_kind kind;
  uint32_t index;
} rpg_each_list;

/* `definition` is the newest so far. A null `tag` stands for every entity. */
void rpg_each_index_add(rpg_world *world, rpg_each_list list, const rpg_symbol *tag,
                        rpg_definition *definition);
/* Adds to `found` those for every entity and those for one of `tags`, with their position as the
 * key, and sorts it. */
void rpg_each_index_gather(rpg_world *world, rpg_each_list list, const rpg_tags *tags,
                           rpg_sort_buffer *found);
/* The last that gathering would give, or null. */
const rpg_definition *rpg_each_index_newest(const rpg_world *world, rpg_each_list list,
                                            const rpg_tags *tags);

#endif
