/* The allocator's own structures, shared by its files.
 *
 * The range is cut into pages, and pages [0, top) into runs: the heap's header, the table that
 * describes the runs, large blocks, spans of small blocks, and free runs. Nothing is ever written
 * into a free block, so freeing dirties only the table, and snapshots share the rest. */
#ifndef RPG_HEAP_LAYOUT_H
#define RPG_HEAP_LAYOUT_H

#include "base/heap.h"
#include "base/heap_poison.h"
#include "base/range.h"

#include <assert.h>
#include <stdatomic.h>

enum {
  RPG_PAGE_SIZE = 1024,
  RPG_ZONE_COUNT = 8,
  RPG_POOL_LISTS = 64,
  RPG_SPAN_MAX_BLOCKS = 64,
  RPG_SMALL_MIN = RPG_PAGE_SIZE / RPG_SPAN_MAX_BLOCKS,
  RPG_SMALL_MAX = 2048,
  RPG_CLASS_COUNT = 63,
};

/* A page's number. Page 0 is the header, which is in no list, so 0 also means none. */
typedef uint32_t rpg_page;

typedef enum rpg_run_kind {
  RPG_RUN_FREE,
  RPG_RUN_OWN, /* the header or the table */
  RPG_RUN_LARGE,
  RPG_RUN_SPAN,
} rpg_run_kind;

/* The table has one for each page. It is whole for the first page of a run; `pages_back` also holds
 * for the last page, and for every page of a span. */
typedef struct rpg_run {
  uint64_t free_blocks; /* span: a bit for each block */
  uint32_t pages_back;  /* to the first page of the run */
  uint32_t reciprocal;  /* span: 2^32 / block size, rounded up */
  uint32_t pages;
  rpg_page next, previous; /* in a list of the pool, of a bin or of a zone */
  uint8_t kind, zone;
  uint8_t size_class, blocks; /* span */
} rpg_run;

/* The spans of one zone and one size class. */
typedef struct rpg_bin {
  rpg_page open;  /* lists those with a free block; an empty one is kept only while it is alone */
  uint32_t pages; /* in all of them */
} rpg_bin;

struct rpg_zone {
  rpg_heap *heap; /* null while the zone is not in use */
  size_t bytes;
  uint32_t large_pages, list_pages; /* the second: see rpg_list_pages() */
  rpg_page closed; /* if it is temporary: lists its full spans and its large blocks */
  bool keeps_headroom, is_temporary;
  uint64_t emptied_bins; /* a bit for each that may be keeping an empty span */
  rpg_bin bins[RPG_CLASS_COUNT];
};

struct rpg_heap_anchor {
  uint32_t allowed_pages; /* the limit, which may be raised; 0 once the countdown has run out */
  uint32_t ready_reach;   /* a reach up to this has its headroom secured */
  uint64_t countdown;     /* allocations until it runs out; 0 if there is none, or it has */
  bool exhausted;
  uint32_t limit_pages;
  rpg_page chosen_top; /* up to here, the size of the system's pages has been chosen */
  rpg_page top_after_tick;
  rpg_range range;
  atomic_size_t references;
};

struct rpg_heap {
  rpg_heap_anchor *anchor;
  rpg_run *table;
  uint32_t used_pages;   /* in large blocks and spans */
  uint32_t exempt_pages; /* so many of those do not count towards the limit */
  uint32_t array_pages;  /* in the large blocks of zones that keep headroom */
  uint32_t list_pages;   /* of those zones */
  rpg_page top;          /* the run before it is never free */
  rpg_page dirty_top;    /* the extent */
  uint64_t filled_lists;
  rpg_page pool[RPG_POOL_LISTS]; /* free runs by length; no two of them are neighbours */
  rpg_zone zones[RPG_ZONE_COUNT];
};

static inline size_t rpg_page_bytes(uint32_t pages) { return (size_t)pages * RPG_PAGE_SIZE; }

static inline uint32_t rpg_pages_for(size_t bytes) {
  return (uint32_t)((bytes + RPG_PAGE_SIZE - 1) / RPG_PAGE_SIZE);
}

static inline char *rpg_page_address(rpg_heap *heap, rpg_page page) {
  return (char *)heap + rpg_page_bytes(page);
}

static inline rpg_page rpg_page_of(const rpg_heap *heap, const void *address) {
  return (rpg_page)((size_t)((const char *)address - (const char *)heap) / RPG_PAGE_SIZE);
}

/* The first page of the run that ends at `end`. */
static inline rpg_page rpg_run_before(const rpg_heap *heap, rpg_page end) {
  return end - 1 - heap->table[end - 1].pages_back;
}

/* How many pages the table can describe. */
static inline uint32_t rpg_table_capacity(const rpg_heap *heap) {
  return heap->table[rpg_page_of(heap, heap->table)].pages *
         (uint32_t)(RPG_PAGE_SIZE / sizeof(rpg_run));
}

/* Size classes go in steps of 8 from 16 to 256, of 32 up to 1024, and of 128 up to 2048. */
static inline unsigned rpg_class_of(size_t size) {
  assert(size <= RPG_SMALL_MAX);
  if (size <= 256)
    return size <= RPG_SMALL_MIN ? 0 : (unsigned)(size - 9) / 8;
  return size <= 1024 ? 31 + (unsigned)(size - 257) / 32 : 55 + (unsigned)(size - 1025) / 128;
}

static inline size_t rpg_class_size(size_t size_class) {
  if (size_class <= 30)
    return RPG_SMALL_MIN + size_class * 8;
  return size_class <= 54 ? 256 + (size_class - 30) * 32 : 1024 + (size_class - 54) * 128;
}

static inline uint64_t rpg_span_all_blocks(const rpg_run *span) {
  return UINT64_MAX >> (RPG_SPAN_MAX_BLOCKS - span->blocks);
}

/* The headroom for listing a span's blocks. One step can have an object in two sort buffers, a
 * result, the graveyard and the deferred work, with their spare room; a smaller one is in fewer. */
static inline uint32_t rpg_list_pages(const rpg_run *span) {
  enum { MOST_FOR_A_BLOCK = 128 };
  const uint32_t most = rpg_pages_for((size_t)span->blocks * MOST_FOR_A_BLOCK);
  return most < span->pages ? most : span->pages;
}

static inline bool rpg_span_is_empty(const rpg_run *span) {
  return span->free_blocks == rpg_span_all_blocks(span);
}

static inline unsigned rpg_lowest_bit(uint64_t bits) {
  assert(bits != 0);
#ifdef __GNUC__
  return (unsigned)__builtin_ctzll(bits);
#else
  unsigned index = 0;
  while (!(bits >> index & 1))
    index++;
  return index;
#endif
}

static inline void rpg_run_link(rpg_run *table, rpg_page *list, rpg_page first) {
  table[first].previous = 0;
  table[first].next = *list;
  if (*list)
    table[*list].previous = first;
  *list = first;
}

static inline void rpg_run_unlink(rpg_run *table, rpg_page *list, rpg_page first) {
  const rpg_run *run = &table[first];
  *(run->previous ? &table[run->previous].next : list) = run->next;
  if (run->next)
    table[run->next].previous = run->previous;
}

/* ---- heap_pages.c ---- */

/* Whether `added` more pages stay within the limit, and a new run of `pages` leaves the headroom.
 */
bool rpg_pages_have_room(rpg_heap *heap, uint32_t added, uint32_t pages);

/* Whether it is a small heap, in which the memory that lies unused matters most. */
bool rpg_pages_are_few(const rpg_heap *heap);
/* Whether a small heap would take more of the system's memory to put a run at its top. */
bool rpg_pages_would_prefault(const rpg_heap *heap, uint32_t pages);

/* Which of the pool's lists holds free runs of this length. */
unsigned rpg_pool_list(uint32_t pages);
/* A free run of at least this length, or 0. */
rpg_page rpg_pool_find(const rpg_heap *heap, uint32_t pages);
/* A poisoned run from the start of the free run `hole`, or from the top if that is 0. Gives 0 if
 * the range is spent. This and rpg_pages_settle() may move the table. */
rpg_page rpg_pages_take(rpg_heap *heap, rpg_page hole, uint32_t pages, rpg_run_kind kind);
/* Changes a run's length if that can be done where it lies, which shrinking always can. With
 * `keeps_headroom` it does not grow into the headroom. */
bool rpg_pages_resize(rpg_heap *heap, rpg_page first, uint32_t pages, bool keeps_headroom);
/* Frees a run, and returns the end of the free run that it became part of. */
rpg_page rpg_pages_give_back(rpg_heap *heap, rpg_page first);
/* After runs were given back: lets the extent come down. */
void rpg_pages_settle(rpg_heap *heap);

/* ---- heap.c: blocks ---- */

/* Gives back the empty spans that bins keep at hand. */
void rpg_spans_drop_empty(rpg_heap *heap);

#endif
