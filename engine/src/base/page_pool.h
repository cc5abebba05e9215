/* Memory for the pages of one heap's images.
 * They lie close together and on cache lines, which
 * speeds comparing them, and once they are many, in large pages of the system's, whose first touch
 * costs far less. A page that is given back is used again; its memory is freed when the pool ends.
 */
#ifndef RPG_PAGE_POOL_H
#define RPG_PAGE_POOL_H

#include "base/hints.h"
#include "rpg/allocators.h"

typedef struct rpg_page_pool rpg_page_pool;

/* `page_size` is a multiple of the cache line. Null if memory is out. */
rpg_page_pool *rpg_page_pool_create(size_t page_size, const rpg_allocator *allocator);
/* Good while the pool is held. */
const rpg_allocator *rpg_page_pool_allocator(const rpg_page_pool *pool);
/* On one thread at a time. Null if memory is out. */
void *rpg_page_pool_take(rpg_page_pool *pool);

/* These work on any thread. */
void rpg_page_pool_give_back(rpg_page_pool *pool, void *page);
rpg_page_pool *rpg_page_pool_retain(rpg_page_pool *pool);
/* Null is ignored. */
void rpg_page_pool_release(rpg_page_pool *pool);

#endif
