/* The index of rules and traits by the tag in their `each`. */
#include "core/each_index.h"

#include "core/world.h"

/* No heap has room for 2^30 names. `slot` is 1 for every entity, or else 2 + a tag's index. */
static uint64_t key_of(rpg_each_list list, uint32_t slot) {
  return (uint64_t)list.kind << 62 | (uint64_t)list.index << 31 | slot;
}

/* `at` is a position in `tags`, or their count for every entity. */
static const rpg_age_list *listed_for(const rpg_world *world, rpg_each_list list,
                                      const rpg_tags *tags, uint32_t at) {
  return rpg_age_index_find(&world->definitions.by_each,
                            key_of(list, at == tags->count ? 1 : tags->names[at].index + 2));
}

void rpg_each_index_add(rpg_world *world, rpg_each_list list, const rpg_symbol *tag,
                        rpg_definition *definition) {
  rpg_age_index_add(world->definitions.zone, &world->definitions.by_each,
                    key_of(list, tag == NULL ? 1 : tag->name.index + 2),
                    (rpg_aged){definition, definition->position});
}

void rpg_each_index_gather(rpg_world *world, rpg_each_list list, const rpg_tags *tags,
                           rpg_sort_buffer *found) {
  for (uint32_t at = 0; at <= tags->count; at++) {
    const rpg_age_list *listed = listed_for(world, list, tags, at);
    for (uint32_t i = 0; listed != NULL && i < listed->members.count; i++) {
      const rpg_aged member = listed->members.items[i];
      RPG_PUSH(world->zone, *found, (rpg_sort_item){member.item, {member.age}});
    }
  }
  rpg_sort(world->zone, found);
  rpg_charge(world, found->count);
}

const rpg_definition *rpg_each_index_newest(const rpg_world *world, rpg_each_list list,
                                            const rpg_tags *tags) {
  rpg_aged newest = {0};
  for (uint32_t at = 0; at <= tags->count; at++) {
    const rpg_age_list *listed = listed_for(world, list, tags, at);
    if (listed != NULL && listed->members.items[listed->members.count - 1].age >= newest.age)
      newest = listed->members.items[listed->members.count - 1];
  }
  return newest.item;
}
