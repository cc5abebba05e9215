/* A census: an array, with an open-addressed index. */
#include "world/census.h"

#include "base/map.h"

enum { FIRST_CAPACITY = 256 };

/* The address's slot, or else the vacant one where it belongs. */
static uint32_t *slot_of(const rpg_census *census, const void *address) {
  const uint32_t length = 2 * census->capacity;
  uint32_t at = rpg_map_home((uintptr_t)address, length);
  while (census->slots[at] != 0 && census->items[census->slots[at] - 1].address != address)
    at = (at + 1) & (length - 1);
  return &census->slots[at];
}

static bool grow(rpg_census *census) {
  const uint32_t capacity = census->capacity == 0 ? FIRST_CAPACITY : 2 * census->capacity;
  rpg_counted *items = rpg_host_resize(census->allocator, census->items, capacity * sizeof *items);
  census->items = items == NULL ? census->items : items;
  rpg_host_free(census->slots);
  census->slots = rpg_host_alloc(census->allocator, capacity, 2 * sizeof *census->slots);
  if (items == NULL || census->slots == NULL)
    return false;
  census->capacity = capacity;
  for (uint32_t i = 0; i < census->count; i++)
    *slot_of(census, items[i].address) = i + 1;
  return true;
}

bool rpg_census_add(rpg_census *census, void *address, uint64_t references) {
  census->failed = census->failed || (census->count == census->capacity && !grow(census));
  if (census->failed)
    return false;
  uint32_t *slot = slot_of(census, address);
  const bool is_new = *slot == 0;
  if (is_new) {
    census->items[census->count++] = (rpg_counted){address, 0};
    *slot = census->count;
  }
  census->items[*slot - 1].references += references;
  return is_new;
}

void rpg_census_free(const rpg_census *census) {
  rpg_host_free(census->items);
  rpg_host_free(census->slots);
}
