/* Prefetching for runs that wake in a large world.
 *
 * What such a run needs has left the cache, and fetching it link by link would take longer than
 * running it. So a run keeps the addresses of its own state; one that loops and sleeps for longer
 * also keeps a footprint, the cache lines of the entities that it touches. The queue prefetches
 * them a few entries ahead.
 *
 * They are hints: an address that is wrong or out of date costs a little time, and nothing else. */
#ifndef RPG_FOOTPRINT_H
#define RPG_FOOTPRINT_H

#include "core/world.h"

/* Lines are fetched four at a time. */
enum { RPG_FOOTPRINT_LINES = 40, RPG_LINES_AT_A_TIME = 4 };

/* Each line is an offset from the start of the world's block. */
typedef struct rpg_footprint {
  uint32_t count;
  rpg_offset lines[RPG_FOOTPRINT_LINES];
} rpg_footprint;

typedef struct rpg_run_places {
  rpg_offset lines[RPG_RUN_PLACES];
} rpg_run_places;

/* Fewer waiting runs than this stay in the cache. */
#define RPG_RUNS_IN_CACHE 1000

/* A run's memory is noted anew after 0, 1, 4 and 16 rounds, and then after every 64. */
static inline bool rpg_footprint_is_due(unsigned rounds) {
  return rounds % 64 == 0 || (rounds <= 16 && (rounds == 1 || rounds == 4 || rounds == 16));
}

/* The run has begun a wait. */
void rpg_footprint_note(rpg_world *world, rpg_run *run, bool was_resumed);

static RPG_INLINE void rpg_places_prefetch(const rpg_world *world, const rpg_run_places *places) {
  const void *block = world->heap;
  for (unsigned i = 0; i < RPG_RUN_PLACES; i++)
    rpg_prefetch(rpg_offset_target(block, places->lines[i]), RPG_PLACE_SIZE);
}

static inline void rpg_footprint_prefetch(const rpg_world *world, const rpg_footprint *footprint) {
  const void *block = world->heap;
  const rpg_offset *end = footprint->lines + footprint->count;
  for (const rpg_offset *lines = footprint->lines; lines < end; lines += RPG_LINES_AT_A_TIME)
    for (unsigned i = 0; i < RPG_LINES_AT_A_TIME; i++)
      RPG_PREFETCH(rpg_offset_target(block, lines[i]));
}

#endif
