/* An entity with gear, traits and abilities spans some hundred cache lines, and has left the cache
 * by the next time that it acts. Fetched link by link, they would take longer than the action
 * itself. So a step fetches for a batch of its entities at once, one level of links at a time, and
 * waits for memory only once for each level. None of it changes what the world does. */
#ifndef RPG_PREFETCH_H
#define RPG_PREFETCH_H

#include "core/world.h"

/* Items of a step's work. Their entities fit the processor's own cache. */
enum { RPG_PREFETCH_BATCH = 16 };

typedef struct rpg_prefetch_batch {
  uint32_t count;
  const rpg_entity *entities[2 * RPG_PREFETCH_BATCH];
  bool will_act[RPG_PREFETCH_BATCH];
} rpg_prefetch_batch;

/* Whether its entities are large, and together too large for the cache. */
bool rpg_prefetching_pays(const rpg_world *world);

/* One that `will_act` is likely to run scripts, and to hit whom it hit last. */
static inline void rpg_prefetch_add(rpg_prefetch_batch *batch, const rpg_entity *entity,
                                    bool will_act) {
  rpg_prefetch(entity, sizeof *entity);
  batch->will_act[batch->count] = will_act;
  batch->entities[batch->count++] = entity;
}

void rpg_prefetch_entities(const rpg_world *world, rpg_prefetch_batch *batch);

#endif
