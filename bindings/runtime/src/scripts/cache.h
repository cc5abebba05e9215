/* What scripts and sheets are made into outside any world, and the cache that keeps it.
 *
 * A runtime without a cache makes the same entries, and frees each after use. So what a world
 * allocates and is charged never depends on a cache. */
#ifndef RPG_RUNTIME_SCRIPTS_CACHE_H
#define RPG_RUNTIME_SCRIPTS_CACHE_H

#include "rpg/cache.h"
#include "rpg/internal/derivation.h"
#include "rpg/internal/precompiling.h"
#include "rpg/world.h"

typedef struct rpg_cache_entry rpg_cache_entry;

/* Gives its argument, which may be null. */
rpg_cache *rpg_cache_retain(rpg_cache *cache);

/* As rpg_probe_lua(), but only once for a cache, which may be null. */
bool rpg_cache_probe_lua(rpg_cache *cache, const rpg_allocator *allocator, rpg_lua_facts *facts);

/* Finds or makes the result of a derivation; null if memory is out. `cache` may be null.
 *
 * The result lasts until the entry in `*held` is released. That is set before `derive` is called,
 * which may therefore be left by a jump. */
const void *rpg_cache_derive(rpg_cache *cache, const rpg_derivation *derivation,
                             const rpg_world_def *world, rpg_cache_entry **held);
/* Leaves null in `*held`, which may be null already. */
void rpg_cache_entry_release(rpg_cache_entry **held);

#endif
