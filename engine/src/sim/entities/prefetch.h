/* Prefetching the entities that a step of the tick is about to visit.
 *
 * An entity with gear, traits and abilities spans about a hundred cache lines, and has left the
 * cache by the next time that it acts. Fetched pointer by pointer, they would take longer than the
 * action itself. So a step fetches a batch of entities at once, and waits for memory only once for
 * each level of pointers. */
#ifndef RPG_PREFETCH_H
#define RPG_PREFETCH_H

#include "core/world.h"

/* How many entities are fetched at once. That many fit the processor's own cache. */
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

typedef void rpg_prefetch_item_fn(rpg_prefetch_batch *batch, const void *item);
/* Fetches the batch of `world->due` that starts at `from`. `add` adds one item's entity. */
void rpg_prefetch_due(const rpg_world *world, uint32_t from, rpg_prefetch_item_fn *add);

#endif
