/* The hash map: open addressing with linear probing. */
#include "base/map.h"

#include <assert.h>
#include <string.h>

enum { ALWAYS_KEPT = 256 };

/* Most maps are an entity's few lists, so a tiny one may fill up: probing it all costs nothing. */
static bool is_full(const rpg_map *map) {
  return map->count == map->capacity - map->capacity / 8 * 2;
}

static rpg_map_entry *vacancy_for(const rpg_map *map, uint64_t key) {
  uint32_t at = rpg_map_home(key, map->capacity);
  while (map->entries[at].key != 0)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static void resize(rpg_zone *zone, rpg_map *map, uint32_t capacity) {
  assert((capacity & (capacity - 1)) == 0 && capacity > map->count);
  rpg_map old = *map;
  map->capacity = capacity;
  map->entries = rpg_alloc(zone, map->capacity * sizeof *map->entries);
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key != 0)
      *vacancy_for(map, old.entries[i].key) = old.entries[i];
  rpg_map_free(zone, &old);
}

size_t rpg_map_growth(const rpg_map *map) {
  return is_full(map) ? (size_t)map->capacity * 2 * sizeof *map->entries : 0;
}

rpg_map_entry *rpg_map_put(rpg_zone *zone, rpg_map *map, uint64_t key) {
  assert(key != 0);
  rpg_map_entry *entry = rpg_map_find(map, key);
  if (entry != NULL)
    return entry;
  if (is_full(map))
    resize(zone, map, map->capacity == 0 ? 2 : map->capacity * 2);
  entry = vacancy_for(map, key);
  *entry = (rpg_map_entry){.key = key};
  map->count++;
  return entry;
}

void rpg_map_erase(rpg_map *map, rpg_map_entry *entry) {
  assert(entry >= map->entries && entry < map->entries + map->capacity && entry->key != 0);
  const uint32_t mask = map->capacity - 1;
  uint32_t hole = (uint32_t)(entry - map->entries);
  *entry = (rpg_map_entry){0};
  map->count--;
  /* Entries that probed past the hole move back into it, so that there are no tombstones. */
  for (uint32_t at = (hole + 1) & mask; map->entries[at].key != 0; at = (at + 1) & mask) {
    const uint32_t home = rpg_map_home(map->entries[at].key, map->capacity);
    if (((at - home) & mask) >= ((at - hole) & mask)) {
      map->entries[hole] = map->entries[at];
      map->entries[at] = (rpg_map_entry){0};
      hole = at;
    }
  }
}

void rpg_map_shrink(rpg_zone *zone, rpg_map *map) {
  enum { MOST_ROOM_FOR_AN_ENTRY = 8 };
  uint32_t capacity = map->capacity;
  while (capacity / MOST_ROOM_FOR_AN_ENTRY > map->count + 1)
    capacity /= 2;
  if (capacity != map->capacity)
    resize(zone, map, capacity);
}

void rpg_map_unlist(rpg_map *map, uint64_t key, rpg_node *node) {
  rpg_map_entry *entry = rpg_map_find(map, key);
  rpg_list_remove(&entry->list, node);
  if (entry->list.first == NULL)
    rpg_map_erase(map, entry);
}

void rpg_map_clear(rpg_zone *zone, rpg_map *map) {
  enum { MOST_ROOM_FOR_AN_ENTRY = 32 };
  if (map->count == 0)
    return;
  if (map->capacity > ALWAYS_KEPT && map->capacity / MOST_ROOM_FOR_AN_ENTRY > map->count) {
    rpg_map_free(zone, map);
    return;
  }
  memset(map->entries, 0, map->capacity * sizeof *map->entries);
  map->count = 0;
}

void rpg_map_free_if_unused(rpg_zone *zone, rpg_map *map) {
  assert(map->count == 0);
  if (map->capacity > ALWAYS_KEPT && map->entries[0].count++ != 0)
    rpg_map_free(zone, map);
}

void rpg_map_free(rpg_zone *zone, rpg_map *map) {
  rpg_free(zone, map->entries, map->capacity * sizeof *map->entries);
  *map = (rpg_map){0};
}
