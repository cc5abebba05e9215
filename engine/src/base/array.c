#include "base/array.h"

void *rpg_array_grow(rpg_zone *zone, void *items, uint32_t *capacity, size_t item_size,
                     size_t needed) {
  const size_t doubled = *capacity < 2 ? 4 : (size_t)*capacity * 2;
  const size_t grown = needed > doubled ? needed : doubled;
  items = rpg_resize(zone, items, *capacity * item_size, grown * item_size);
  *capacity = (uint32_t)grown;
  return items;
}
