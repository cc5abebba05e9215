/* A hash map from 64-bit keys other than 0.
 * It starts as all zeros; entries move when it changes. Its
 * order follows its keys' bits, so whatever is gathered from it is sorted before it is used. */
#ifndef RPG_MAP_H
#define RPG_MAP_H

#include "base/heap.h"
#include "base/list.h"

typedef struct rpg_map_entry {
  uint64_t key; /* 0: vacant */
  union {
    void *pointer;
    rpg_list list;
    uint64_t count;
  };
} rpg_map_entry;

typedef struct rpg_map {
  rpg_map_entry *entries;
  uint32_t count, capacity;
} rpg_map;

static inline uint32_t rpg_map_home(uint64_t key, uint32_t capacity) {
  const uint64_t mixed = (key ^ (key >> 29)) * UINT64_C(0x9E3779B97F4A7C15);
  return (uint32_t)(mixed >> 32) & (capacity - 1);
}

static inline rpg_map_entry *rpg_map_find(const rpg_map *map, uint64_t key) {
  uint32_t at = rpg_map_home(key, map->capacity);
  for (uint32_t probes = map->capacity; probes > 0; probes--) {
    rpg_map_entry *entry = &map->entries[at];
    if (entry->key == key)
      return entry;
    if (entry->key == 0)
      break;
    at = (at + 1) & (map->capacity - 1);
  }
  return NULL;
}

static inline void *rpg_map_get(const rpg_map *map, uint64_t key) {
  const rpg_map_entry *entry = rpg_map_find(map, key);
  return entry == NULL ? NULL : entry->pointer;
}

static inline rpg_list rpg_map_list(const rpg_map *map, uint64_t key) {
  const rpg_map_entry *entry = rpg_map_find(map, key);
  return entry == NULL ? (rpg_list){NULL} : entry->list;
}

/* Finds the entry, or adds it with a value of zero. */
rpg_map_entry *rpg_map_put(rpg_zone *zone, rpg_map *map, uint64_t key);
/* The bytes that adding an entry would allocate. */
size_t rpg_map_growth(const rpg_map *map);
void rpg_map_erase(rpg_map *map, rpg_map_entry *entry);
/* After erasing: gives back room if most of it is unused, so that a walk meets few vacancies. */
void rpg_map_shrink(rpg_zone *zone, rpg_map *map);
/* Takes the node out of the key's list, and the key out of the map if that was the last. */
void rpg_map_unlist(rpg_map *map, uint64_t key, rpg_node *node);
/* Keeps its room for the next use, unless this one took little of it. */
void rpg_map_clear(rpg_zone *zone, rpg_map *map);
/* For a map that is cleared after each use: frees a large one that has had none since this was last
 * called. It leaves a mark in a vacant entry, which clearing wipes out. */
void rpg_map_free_if_unused(rpg_zone *zone, rpg_map *map);
void rpg_map_free(rpg_zone *zone, rpg_map *map);

#endif
