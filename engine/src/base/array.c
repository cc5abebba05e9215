#include "base/array.h"

#include <string.h>

void *rpg_array_grow(rpg_zone *zone, void *items, uint32_t *capacity, size_t item_size,
                     size_t needed) {
  const size_t doubled = *capacity < 2 ? 4 : (size_t)*capacity * 2;
  const size_t grown = needed > doubled ? needed : doubled;
  items = rpg_resize(zone, items, *capacity * item_size, grown * item_size);
  *capacity = (uint32_t)grown;
  return items;
}

bool rpg_array_stayed_low(void *items, uint32_t count, uint32_t capacity, size_t item_size) {
  enum { LARGE = 4096 };
  static const uint64_t mark = 0;
  if (capacity < LARGE || count > 0) {
    return false;
  }
  void *place = (char *)items + capacity / 4 * item_size;
  const bool is_marked = memcmp(place, &mark, sizeof mark) == 0;
  memcpy(place, &mark, sizeof mark);
  return is_marked;
}
