/* A run that loops touches much the same memory in each round, and in a large world that memory has
 * left the cache by the next. Fetched link by link, it would take longer than the round itself. So
 * such a run keeps a list of its cache lines, and the queue asks for them all a few turns ahead.
 *
 * It is a hint: an address that is wrong or out of date costs a little time, and nothing else. */
#ifndef RPG_FOOTPRINT_H
#define RPG_FOOTPRINT_H

#include "world/world.h"

enum { RPG_FOOTPRINT_LINES = 46 };

typedef struct rpg_footprint {
  uint32_t rounds, count;
  uint32_t lines[RPG_FOOTPRINT_LINES]; /* counted from the start of the world's block */
} rpg_footprint;

/* Fewer waiting runs than this stay in the cache. */
#define RPG_RUNS_IN_CACHE 1000

/* The run has been resumed, and waits again for long enough to grow cold. */
void rpg_footprint_note_round(rpg_world *world, rpg_run *run);

static inline void rpg_footprint_prefetch(const rpg_world *world, const rpg_footprint *footprint) {
  for (uint32_t i = 0; i < footprint->count; i++) {
    RPG_PREFETCH((const char *)world->heap + (size_t)footprint->lines[i] * RPG_CACHE_LINE);
  }
}

#endif
