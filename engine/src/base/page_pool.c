/* The page pool: slabs, and a lock-free list of returned pages. */
#include "base/page_pool.h"

#include "base/heap_poison.h"
#include "base/platform.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* One large page. Twice as much is reserved, so that it can be aligned. */
#define SLAB_SIZE RPG_PLATFORM_LARGE_PAGE

/* In the first cache line of its own memory. */
typedef struct slab {
  struct slab *older;
  void *reservation;
} slab;

typedef struct spare_page {
  struct spare_page *next;
} spare_page;

struct rpg_page_pool {
  atomic_size_t references;
  size_t page_size;
  slab *newest;
  size_t used; /* of the newest */
  spare_page *spare;
  /* Others only add to this list and the taker only empties it, so it needs no lock. */
  _Atomic(spare_page *) given_back;
};

rpg_page_pool *rpg_page_pool_create(size_t page_size) {
  assert(page_size % RPG_CACHE_LINE == 0);
  rpg_page_pool *pool = calloc(1, sizeof *pool);
  if (pool) {
    atomic_init(&pool->references, 1);
    atomic_init(&pool->given_back, NULL);
    pool->page_size = page_size;
    pool->used = SLAB_SIZE;
  }
  return pool;
}

static bool add_slab(rpg_page_pool *pool) {
  char *reservation = rpg_platform_reserve(2 * SLAB_SIZE);
  if (!reservation)
    return false;
  slab *added = (void *)(reservation + -(uintptr_t)reservation % SLAB_SIZE);
  if (!rpg_platform_commit(added, SLAB_SIZE)) {
    rpg_platform_release(reservation, 2 * SLAB_SIZE);
    return false;
  }
  rpg_platform_prefer_large_pages(added, SLAB_SIZE, true);
  *added = (slab){pool->newest, reservation};
  pool->newest = added;
  pool->used = RPG_CACHE_LINE;
  return true;
}

void *rpg_page_pool_take(rpg_page_pool *pool) {
  if (!pool->spare && atomic_load_explicit(&pool->given_back, memory_order_relaxed))
    pool->spare = atomic_exchange_explicit(&pool->given_back, NULL, memory_order_acquire);
  spare_page *page = pool->spare;
  if (page) {
    pool->spare = page->next;
    RPG_UNPOISON(page, pool->page_size);
    return page;
  }
  if (pool->used + pool->page_size > SLAB_SIZE && !add_slab(pool))
    return NULL;
  pool->used += pool->page_size;
  return (char *)pool->newest + pool->used - pool->page_size;
}

void rpg_page_pool_give_back(rpg_page_pool *pool, void *page) {
  spare_page *spare = page;
  RPG_POISON(spare + 1, pool->page_size - sizeof *spare);
  spare->next = atomic_load_explicit(&pool->given_back, memory_order_relaxed);
  while (!atomic_compare_exchange_weak_explicit(&pool->given_back, &spare->next, spare,
                                                memory_order_release, memory_order_relaxed)) {
  }
}

rpg_page_pool *rpg_page_pool_retain(rpg_page_pool *pool) {
  atomic_fetch_add_explicit(&pool->references, 1, memory_order_relaxed);
  return pool;
}

void rpg_page_pool_release(rpg_page_pool *pool) {
  if (pool && atomic_fetch_sub_explicit(&pool->references, 1, memory_order_acq_rel) == 1) {
    for (slab *next = pool->newest; next;) {
      const slab ended = *next;
      RPG_UNPOISON(next, SLAB_SIZE);
      rpg_platform_release(ended.reservation, 2 * SLAB_SIZE);
      next = ended.older;
    }
    free(pool);
  }
}
