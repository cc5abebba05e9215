/* The page pool: slabs, and a lock-free list of returned pages. */
#include "base/page_pool.h"

#include "base/heap_poison.h"
#include "base/host_memory.h"
#include "base/platform.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdint.h>

#define SMALL_SLAB ((size_t)64 << 10)
/* Twice as much is reserved, so that it can be aligned. */
#define LARGE_SLAB RPG_PLATFORM_LARGE_PAGE

/* In the first cache line of its own memory. */
typedef struct slab {
  struct slab *older;
  void *memory; /* a small one's block, or a large one's reservation */
  size_t size;
} slab;

typedef struct spare_page {
  struct spare_page *next;
} spare_page;

struct rpg_page_pool {
  atomic_size_t references;
  rpg_allocator allocator;
  size_t page_size;
  slab *newest;
  size_t left;  /* of the newest */
  size_t bytes; /* of all slabs */
  spare_page *spare;
  /* Others only add to this list and the taker only empties it, so it needs no lock. */
  _Atomic(spare_page *) given_back;
};

rpg_page_pool *rpg_page_pool_create(size_t page_size, const rpg_allocator *allocator) {
  assert(page_size % RPG_CACHE_LINE == 0 && page_size < SMALL_SLAB);
  rpg_page_pool *pool = rpg_host_alloc(allocator, 1, sizeof *pool);
  if (pool) {
    atomic_init(&pool->references, 1);
    atomic_init(&pool->given_back, NULL);
    pool->allocator = *allocator;
    pool->page_size = page_size;
  }
  return pool;
}

const rpg_allocator *rpg_page_pool_allocator(const rpg_page_pool *pool) { return &pool->allocator; }

static slab *make_small_slab(const rpg_allocator *allocator) {
  char *block = rpg_host_resize(allocator, NULL, SMALL_SLAB + RPG_CACHE_LINE);
  if (!block)
    return NULL;
  slab *made = (void *)(block + -(uintptr_t)block % RPG_CACHE_LINE);
  *made = (slab){.memory = block, .size = SMALL_SLAB};
  return made;
}

static slab *make_large_slab(void) {
  char *reservation = rpg_platform_reserve(2 * LARGE_SLAB);
  if (!reservation)
    return NULL;
  slab *made = (void *)(reservation + -(uintptr_t)reservation % LARGE_SLAB);
  if (!rpg_platform_commit(made, LARGE_SLAB)) {
    rpg_platform_release(reservation, 2 * LARGE_SLAB);
    return NULL;
  }
  rpg_platform_prefer_large_pages(made, LARGE_SLAB, true);
  *made = (slab){.memory = reservation, .size = LARGE_SLAB};
  return made;
}

static void free_slab(slab *ended) {
  RPG_UNPOISON(ended, ended->size);
  if (ended->size == LARGE_SLAB)
    rpg_platform_release(ended->memory, 2 * LARGE_SLAB);
  else
    rpg_host_free(ended->memory);
}

static bool add_slab(rpg_page_pool *pool) {
  const bool is_large =
      RPG_PLATFORM_HAS_LARGE_PAGES && pool->bytes >= LARGE_SLAB && !pool->allocator.reallocate;
  slab *added = is_large ? make_large_slab() : make_small_slab(&pool->allocator);
  if (!added)
    return false;
  added->older = pool->newest;
  pool->newest = added;
  pool->bytes += added->size;
  pool->left = added->size - RPG_CACHE_LINE;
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
  if (pool->left < pool->page_size && !add_slab(pool))
    return NULL;
  char *fresh = (char *)pool->newest + pool->newest->size - pool->left;
  pool->left -= pool->page_size;
  return fresh;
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
    while (pool->newest) {
      slab *ended = pool->newest;
      pool->newest = ended->older;
      free_slab(ended);
    }
    rpg_host_free(pool);
  }
}
