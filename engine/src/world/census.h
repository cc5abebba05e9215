/* Counting the references to addresses, outside the world: its headroom has no room for that. */
#ifndef RPG_CENSUS_H
#define RPG_CENSUS_H

#include "rpg/internal/host_memory.h"

typedef struct rpg_counted {
  void *address;
  uint64_t references;
} rpg_counted;

/* But for its allocator, it starts as all zeros. */
typedef struct rpg_census {
  const rpg_allocator *allocator;
  rpg_counted *items; /* in order of discovery */
  uint32_t *slots;    /* a hash table of 1 + each item's index, twice as long as `capacity` */
  uint32_t count, capacity;
  bool failed; /* memory ran out, and nothing is counted from then on */
} rpg_census;

/* Adds to the address's count. True if it is new. */
bool rpg_census_add(rpg_census *census, void *address, uint64_t references);
void rpg_census_free(const rpg_census *census);

#endif
