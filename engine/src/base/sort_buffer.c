/* A natural merge sort and a binary heap over sort items. */
#include "base/sort_buffer.h"

#include "rpg/internal/sorting.h"

#include <assert.h>
#include <string.h>

static size_t ordered_length(const rpg_sort_item *items, size_t count) {
  size_t length = 1;
  while (length < count && !rpg_sort_item_precedes(&items[length], &items[length - 1]))
    length++;
  return length;
}

static void merge(rpg_sort_item *items, size_t middle, size_t count, rpg_sort_item *spare) {
  memcpy(spare, items, middle * sizeof *items);
  size_t left = 0;
  size_t right = middle;
  for (size_t out = 0; left < middle; out++) {
    const bool from_right = right < count && rpg_sort_item_precedes(&items[right], &spare[left]);
    items[out] = from_right ? items[right++] : spare[left++];
  }
}

int rpg_compare_sort_items(const void *left, const void *right) {
  return (int)rpg_sort_item_precedes(right, left) - (int)rpg_sort_item_precedes(left, right);
}

/* The headroom covers the items, but not the room to merge them in. */
static bool make_room_to_merge(rpg_zone *zone, rpg_sort_buffer *buffer) {
  const uint32_t wanted = 2 * buffer->count;
  if (wanted <= buffer->capacity)
    return true;
  const uint32_t capacity = wanted + wanted / 4;
  rpg_sort_item *items = rpg_try_resize(zone, buffer->items, buffer->capacity * sizeof *items,
                                        capacity * sizeof *items);
  if (items != NULL)
    *buffer = (rpg_sort_buffer){items, buffer->count, capacity};
  return items != NULL;
}

void rpg_sort(rpg_zone *zone, rpg_sort_buffer *buffer) {
  const size_t count = buffer->count;
  while (ordered_length(buffer->items, count) < count) {
    if (!make_room_to_merge(zone, buffer)) {
      rpg_stable_sort(buffer->items, count, sizeof *buffer->items, rpg_compare_sort_items);
      return;
    }
    for (size_t start = 0; start < count;) {
      rpg_sort_item *items = buffer->items + start;
      size_t length = ordered_length(items, count - start);
      if (start + length < count) {
        const size_t middle = length;
        length += ordered_length(items + middle, count - start - middle);
        merge(items, middle, length, buffer->items + count);
      }
      start += length;
    }
  }
}

void rpg_push_heap(rpg_zone *zone, rpg_sort_buffer *heap, rpg_sort_item item) {
  uint32_t at = heap->count;
  RPG_PUSH(zone, *heap, item);
  for (; at > 0 && rpg_sort_item_precedes(&item, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
    heap->items[at] = heap->items[(at - 1) / 2];
  heap->items[at] = item;
}

rpg_sort_item rpg_pop_heap(rpg_sort_buffer *heap) {
  assert(heap->count > 0);
  rpg_sort_item *items = heap->items;
  const rpg_sort_item least = items[0];
  const rpg_sort_item last = items[--heap->count];
  uint32_t at = 0;
  for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
    child += child + 1 < heap->count && rpg_sort_item_precedes(&items[child + 1], &items[child]);
    if (!rpg_sort_item_precedes(&items[child], &last))
      break;
    items[at] = items[child];
    at = child;
  }
  items[at] = last;
  return least;
}
