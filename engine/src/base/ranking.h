/* Things put in order by numeric keys: how work gathered in any order gets the promised one. */
#ifndef RPG_RANKING_H
#define RPG_RANKING_H

#include "base/array.h"

typedef struct rpg_ranked {
  void *item;
  uint64_t keys[3]; /* compared in turn */
} rpg_ranked;

typedef RPG_ARRAY(rpg_ranked) rpg_ranking;

static inline bool rpg_ranked_precedes(const rpg_ranked *a, const rpg_ranked *b) {
  if (a->keys[0] != b->keys[0]) {
    return a->keys[0] < b->keys[0];
  }
  return a->keys[1] != b->keys[1] ? a->keys[1] < b->keys[1] : a->keys[2] < b->keys[2];
}

/* Stable, and linear when the order is nearly right already. It merges in the array's own spare
 * capacity, so a ranking that is kept stops allocating. */
void rpg_ranking_sort(rpg_zone *zone, rpg_ranking *ranking);

/* For a ranking that is kept as a binary heap, with its least item first. */
void rpg_ranking_push_heap(rpg_zone *zone, rpg_ranking *heap, rpg_ranked item);
rpg_ranked rpg_ranking_pop_heap(rpg_ranking *heap);

#endif
