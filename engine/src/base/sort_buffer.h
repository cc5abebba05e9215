/* Sorting by numeric keys, which gives work that was gathered in any order a defined one. */
#ifndef RPG_SORT_BUFFER_H
#define RPG_SORT_BUFFER_H

#include "base/array.h"

typedef struct rpg_sort_item {
  void *item;
  uint64_t keys[3]; /* most significant first */
} rpg_sort_item;

typedef RPG_ARRAY(rpg_sort_item) rpg_sort_buffer;

static inline bool rpg_sort_item_precedes(const rpg_sort_item *a, const rpg_sort_item *b) {
  if (a->keys[0] != b->keys[0])
    return a->keys[0] < b->keys[0];
  return a->keys[1] != b->keys[1] ? a->keys[1] < b->keys[1] : a->keys[2] < b->keys[2];
}

/* An rpg_compare_fn. */
int rpg_compare_sort_items(const void *left, const void *right);

/* Stable, and linear when the order is nearly right already. It merges in the array's own spare
 * capacity, so a sort buffer that is kept stops allocating. At the limit it sorts in place. */
void rpg_sort(rpg_zone *zone, rpg_sort_buffer *buffer);

/* For a sort buffer that is kept as a binary heap, with its least item first. */
void rpg_push_heap(rpg_zone *zone, rpg_sort_buffer *heap, rpg_sort_item item);
rpg_sort_item rpg_pop_heap(rpg_sort_buffer *heap);

#endif
