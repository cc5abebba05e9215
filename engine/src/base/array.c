/* Growing an array, and noticing that a large one is no longer used. */
#include "base/array.h"

#include <assert.h>
#include <string.h>

enum { LARGE = 4096 };

void *rpg_array_grow(rpg_zone *zone, void *items, uint32_t *capacity, size_t item_size,
                     size_t needed) {
  assert(needed > *capacity);
  const size_t had = *capacity;
  const size_t ample = had < 2 ? 4 : had < LARGE ? had * 2 : had + had / 4;
  const size_t grown = needed > ample ? needed : ample;
  items = rpg_resize(zone, items, *capacity * item_size, grown * item_size);
  *capacity = (uint32_t)grown;
  return items;
}

bool rpg_array_stayed_low(void *items, uint32_t count, uint32_t capacity, size_t item_size) {
  static const uint64_t mark = 0;
  if (capacity < LARGE || count > 0)
    return false;
  void *place = (char *)items + capacity / 4 * item_size;
  const bool is_marked = memcmp(place, &mark, sizeof mark) == 0;
  memcpy(place, &mark, sizeof mark);
  return is_marked;
}
