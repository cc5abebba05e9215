#include "base/ranking.h"

#include <string.h>

static size_t ordered_length(const rpg_ranked *items, size_t count) {
  size_t length = 1;
  while (length < count && !rpg_ranked_precedes(&items[length], &items[length - 1])) {
    length++;
  }
  return length;
}

static void merge(rpg_ranked *items, size_t middle, size_t count, rpg_ranked *spare) {
  memcpy(spare, items, middle * sizeof *items);
  size_t left = 0;
  size_t right = middle;
  for (size_t out = 0; left < middle; out++) {
    const bool from_right = right < count && rpg_ranked_precedes(&items[right], &spare[left]);
    items[out] = from_right ? items[right++] : spare[left++];
  }
}

void rpg_ranking_sort(rpg_zone *zone, rpg_ranking *ranking) {
  const size_t count = ranking->count;
  while (ordered_length(ranking->items, count) < count) {
    RPG_RESERVE(zone, *ranking, count * 2);
    for (size_t start = 0; start < count;) {
      rpg_ranked *items = ranking->items + start;
      size_t length = ordered_length(items, count - start);
      if (start + length < count) {
        const size_t middle = length;
        length += ordered_length(items + middle, count - start - middle);
        merge(items, middle, length, ranking->items + count);
      }
      start += length;
    }
  }
}

void rpg_ranking_push_heap(rpg_zone *zone, rpg_ranking *heap, rpg_ranked item) {
  uint32_t at = heap->count;
  RPG_PUSH(zone, *heap, item);
  for (; at > 0 && rpg_ranked_precedes(&item, &heap->items[(at - 1) / 2]); at = (at - 1) / 2) {
    heap->items[at] = heap->items[(at - 1) / 2];
  }
  heap->items[at] = item;
}

rpg_ranked rpg_ranking_pop_heap(rpg_ranking *heap) {
  rpg_ranked *items = heap->items;
  const rpg_ranked least = items[0];
  const rpg_ranked last = items[--heap->count];
  uint32_t at = 0;
  for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
    child += child + 1 < heap->count && rpg_ranked_precedes(&items[child + 1], &items[child]);
    if (!rpg_ranked_precedes(&items[child], &last)) {
      break;
    }
    items[at] = items[child];
    at = child;
  }
  items[at] = last;
  return least;
}
