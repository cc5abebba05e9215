/* A cache of compiled scripts and parsed sheets, which runtimes share through their defs.
 *
 * A runtime still reads each file, and is given an entry only if that was made from the same bytes.
 * It does the same with a cache as without, down to the memory that its world uses.
 *
 * Any number of threads may use one cache at once. */
#ifndef RPG_CACHE_H
#define RPG_CACHE_H

#include "rpg/allocators.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_cache rpg_cache;

typedef struct rpg_cache_def {
  uint32_t size;           /* set by rpg_default_cache_def() */
  size_t capacity;         /* in bytes; beyond it, the entries that were used least recently go */
  rpg_allocator allocator; /* called on the runtimes' threads, until the cache is freed */
} rpg_cache_def;

RPG_API rpg_cache_def rpg_default_cache_def(void);

/* `def` may be null for the defaults. On an error, rpg_error_message(NULL) gives the cause. */
RPG_API rpg_status rpg_cache_create(const rpg_cache_def *def, rpg_cache **cache);
/* The cache is freed once the runtimes that were given it are destroyed too. Null is ignored. */
RPG_API void rpg_cache_release(rpg_cache *cache);

typedef struct rpg_cache_use {
  size_t entries, bytes;
  uint64_t hits, misses; /* scripts and sheets that were found; that had to be compiled or parsed */
} rpg_cache_use;

/* All zeros for null. */
RPG_API rpg_cache_use rpg_cache_usage(rpg_cache *cache);

#ifdef __cplusplus
}
#endif
#endif
