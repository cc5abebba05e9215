/* An index from keys to lists of items, each list oldest first.
 * Items are added in order of age,
 * and are removed in any order, in logarithmic time. It starts as all zeros.
 *
 * A removed item leaves a gap, and a list is closed up once half of it is gaps. */
#ifndef RPG_AGE_INDEX_H
#define RPG_AGE_INDEX_H

#include "base/array.h"
#include "base/map.h"

typedef struct rpg_aged {
  void *item; /* null: a gap */
  uint64_t age;
} rpg_aged;

/* Never empty. The members at `first` and at the end are no gaps. */
typedef struct rpg_age_list {
  RPG_ARRAY(rpg_aged) members;
  uint32_t first, count;
} rpg_age_list;

typedef struct rpg_age_index {
  rpg_map lists;
} rpg_age_index;

/* Null if nothing has that key. */
static inline const rpg_age_list *rpg_age_index_find(const rpg_age_index *index, uint64_t key) {
  return rpg_map_get(&index->lists, key);
}

/* The position after the last member that is older than `age`. */
uint32_t rpg_age_list_place(const rpg_age_list *list, uint64_t age);

/* `member` is newer than any other with that key. */
void rpg_age_index_add(rpg_zone *zone, rpg_age_index *index, uint64_t key, rpg_aged member);
void rpg_age_index_remove(rpg_zone *zone, rpg_age_index *index, uint64_t key, uint64_t age);
void rpg_age_index_free(rpg_zone *zone, rpg_age_index *index);

/* For the integrity check: whether the member is listed, and how many are under all keys. */
bool rpg_age_index_has(const rpg_age_index *index, uint64_t key, rpg_aged member);
size_t rpg_age_index_count(const rpg_age_index *index);

#endif
