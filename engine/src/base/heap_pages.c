/* The allocator's pages: headroom, runs of pages, the memory limit, and restoring. */
#include "base/heap_layout.h"
#include "base/host_memory.h"
#include "base/platform.h"

#include <assert.h>
#include <string.h>

/* ---- Headroom ----
 * It lies above the top. Where a load or fragmentation has left too little there, a free run will
 * do. */

enum {
  RANGE_PER_LIMIT = 3,
  PAGES_PER_MIB = (1 << 20) / RPG_PAGE_SIZE,
  PAGES_PER_LARGE_PAGE = RPG_PLATFORM_LARGE_PAGE / RPG_PAGE_SIZE,
  LEAST_MARGIN_PAGES = PAGES_PER_MIB / 2,
  /* Headroom is secured at least this far ahead, to keep system calls rare. */
  READY_STEP_PAGES = 4 * PAGES_PER_MIB,
};

static uint32_t at_most(uint64_t value, uint32_t most) {
  return value < most ? (uint32_t)value : most;
}

/* Where the top would be if every array were doubled beside its old self. */
static uint32_t reach_from(const rpg_heap *heap, rpg_page top) {
  return top + 2 * heap->array_pages;
}

/* No script runs while the limit is raised, and a load checks the limit as its lists grow. */
static uint32_t list_room(const rpg_heap *heap) {
  return heap->anchor->allowed_pages > heap->anchor->limit_pages ? 0 : heap->list_pages;
}

/* For what a step allocates besides its arrays and its lists. */
static uint32_t margin(const rpg_heap_anchor *anchor) {
  const uint32_t share = anchor->limit_pages / 16;
  return share > LEAST_MARGIN_PAGES ? share : LEAST_MARGIN_PAGES;
}

/* Enough for a top that is half as high again, and for the table's own pages. */
static uint32_t table_pages_for(const rpg_heap_anchor *anchor, rpg_page top) {
  return rpg_pages_for(at_most(top + top / 2 + 64, rpg_pages_for(anchor->range.size)) *
                       sizeof(rpg_run));
}

/* Pages are compared before they become bytes, which 32 bits might not hold. */
static bool is_in_range(const rpg_heap_anchor *anchor, rpg_page end) {
  return end <= anchor->range.size / RPG_PAGE_SIZE;
}

static bool secure(rpg_heap_anchor *anchor, rpg_page end) {
  return is_in_range(anchor, end) && rpg_range_secure(&anchor->range, rpg_page_bytes(end));
}

static bool secure_headroom(rpg_heap_anchor *anchor, uint32_t reach) {
  const uint32_t end = reach + margin(anchor);
  if (!secure(anchor, end + table_pages_for(anchor, end)))
    return false;
  anchor->ready_reach = reach;
  return true;
}

/* The answer does not depend on what was secured before, or a rollback could change it. */
static bool secure_reach(rpg_heap_anchor *anchor, uint32_t reach) {
  return reach <= anchor->ready_reach ||
         secure_headroom(anchor, reach + reach / 4 + READY_STEP_PAGES) ||
         secure_headroom(anchor, reach + reach / 16) || secure_headroom(anchor, reach);
}

/* Secures the headroom above `top`, but for the lists if a free run would hold those. False if the
 * range or the system has too little. */
static bool make_ready(rpg_heap *heap, rpg_page top) {
  const uint32_t reach = reach_from(heap, top);
  return secure_reach(heap->anchor, reach + list_room(heap)) ||
         (list_room(heap) > 0 && rpg_pool_find(heap, list_room(heap)) != 0 &&
          secure_reach(heap->anchor, reach));
}

/* Makes pages [0, end) usable. */
static bool commit(rpg_heap *heap, rpg_page end) {
  return is_in_range(heap->anchor, end) &&
         rpg_range_commit(&heap->anchor->range, rpg_page_bytes(end));
}

/* Zeroes pages [end, dirty_top) and takes them out of the extent. */
static void trim_extent(rpg_heap *heap, rpg_page end) {
  assert(end <= heap->dirty_top);
  size_t size = rpg_page_bytes(heap->dirty_top - end);
  RPG_UNPOISON(rpg_page_address(heap, end), size);
  rpg_range_zero(&heap->anchor->range, rpg_page_bytes(end), size);
  heap->dirty_top = end;
}

/* ---- Large pages ----
 * The first touch of a large page takes as long as several ticks. That pays while the world is
 * being filled, but loses a frame when the heap grows slowly, so slow growth uses small pages. So
 * does a small heap, which would leave most of a large page unused. */

enum { SMALL_HEAP_PAGES = 2 * PAGES_PER_LARGE_PAGE };

bool rpg_pages_are_few(const rpg_heap *heap) { return heap->top <= SMALL_HEAP_PAGES; }

void rpg_heap_note_tick(rpg_heap *heap) { heap->anchor->top_after_tick = heap->dirty_top; }

/* The extent has grown, and its new pages have yet to be written to. */
static void choose_page_size(rpg_heap *heap) {
  rpg_heap_anchor *anchor = heap->anchor;
  if (heap->dirty_top <= anchor->chosen_top)
    return;
  const rpg_range *range = &anchor->range;
  const size_t fresh = rpg_page_bytes(anchor->chosen_top);
  const bool is_burst = heap->dirty_top >= anchor->top_after_tick + PAGES_PER_LARGE_PAGE;
  rpg_range_prefer_large_pages(range, 0, fresh, true);
  rpg_range_prefer_large_pages(range, fresh, range->size - fresh, is_burst);
  anchor->chosen_top =
      (heap->dirty_top + PAGES_PER_LARGE_PAGE - 1) / PAGES_PER_LARGE_PAGE * PAGES_PER_LARGE_PAGE;
}

#define PREFAULT_SIZE (RPG_PLATFORM_GRAIN / 2)

/* A small heap fills each stretch of that size that its top enters. A long run may be left
 * untouched, so the stretches that it passes over are left too. */
static size_t last_stretch(rpg_page top) {
  return (rpg_page_bytes(top) - 1) / PREFAULT_SIZE * PREFAULT_SIZE;
}

bool rpg_pages_would_prefault(const rpg_heap *heap, uint32_t pages) {
  const rpg_page top = heap->top + pages;
  return top <= SMALL_HEAP_PAGES && last_stretch(top) >= rpg_page_bytes(heap->dirty_top);
}

/* ---- Describing runs ---- */

enum {
  /* How many runs are tried in the one list whose runs may be too short. */
  SEARCH_LENGTH = 8,
  /* Less than this above the top is not worth clearing only to dirty it again. */
  TRIM_MIN_PAGES = (2 << 20) / RPG_PAGE_SIZE,
};

static void set_length(rpg_heap *heap, rpg_page first, uint32_t pages) {
  heap->table[first].pages = pages;
  heap->table[first + pages - 1].pages_back = pages - 1;
}

static void describe(rpg_heap *heap, rpg_page first, uint32_t pages, rpg_run_kind kind) {
  heap->table[first] = (rpg_run){.kind = (uint8_t)kind};
  set_length(heap, first, pages);
}

static void raise_top(rpg_heap *heap, uint32_t pages) {
  assert(rpg_page_bytes(heap->top + pages) <= heap->anchor->range.committed);
  RPG_POISON(rpg_page_address(heap, heap->top), rpg_page_bytes(pages));
  heap->top += pages;
  if (heap->dirty_top < heap->top) {
    if (rpg_pages_would_prefault(heap, 0))
      rpg_range_prefault(&heap->anchor->range, last_stretch(heap->top), PREFAULT_SIZE);
    heap->dirty_top = heap->top;
    choose_page_size(heap);
  }
}

/* ---- The pool ---- */

/* One list for each length below 16, then two for each doubling. */
unsigned rpg_pool_list(uint32_t pages) {
  if (pages < 16)
    return pages;
  unsigned list = 16;
  for (; pages >= 32; pages /= 2)
    list += 2;
  return list + (pages >= 24);
}

static void pool_add(rpg_heap *heap, rpg_page first, uint32_t pages) {
  unsigned list = rpg_pool_list(pages);
  describe(heap, first, pages, RPG_RUN_FREE);
  rpg_run_link(heap->table, &heap->pool[list], first);
  heap->filled_lists |= (uint64_t)1 << list;
}

/* Takes the start of a free run out of the pool. */
static void pool_remove(rpg_heap *heap, rpg_page first, uint32_t pages) {
  uint32_t length = heap->table[first].pages;
  assert(heap->table[first].kind == RPG_RUN_FREE && pages <= length);
  unsigned list = rpg_pool_list(length);
  rpg_run_unlink(heap->table, &heap->pool[list], first);
  if (!heap->pool[list])
    heap->filled_lists &= ~((uint64_t)1 << list);
  if (pages < length)
    pool_add(heap, first + pages, length - pages);
}

rpg_page rpg_pool_find(const rpg_heap *heap, uint32_t pages) {
  unsigned list = rpg_pool_list(pages);
  rpg_page first = heap->pool[list];
  for (int tried = 0; first && tried < SEARCH_LENGTH; tried++) {
    if (heap->table[first].pages >= pages)
      return first;
    first = heap->table[first].next;
  }
  uint64_t longer = heap->filled_lists & (UINT64_MAX << list << 1);
  return longer ? heap->pool[rpg_lowest_bit(longer)] : 0;
}

/* Where the free pages that end at `end` begin. */
static rpg_page free_start(const rpg_heap *heap, rpg_page end) {
  rpg_page before = rpg_run_before(heap, end);
  return heap->table[before].kind == RPG_RUN_FREE ? before : end;
}

/* Joins pages [first, end) to their free neighbours, or to the space above the top. */
static rpg_page release(rpg_heap *heap, rpg_page first, rpg_page end) {
  rpg_page start = free_start(heap, first);
  if (start < first)
    pool_remove(heap, start, first - start);
  if (end == heap->top) {
    heap->top = start;
    return end;
  }
  if (heap->table[end].kind == RPG_RUN_FREE) {
    uint32_t pages = heap->table[end].pages;
    pool_remove(heap, end, pages);
    end += pages;
  }
  pool_add(heap, start, end - start);
  return end;
}

static rpg_page release_and_poison(rpg_heap *heap, rpg_page first, rpg_page end) {
  RPG_POISON(rpg_page_address(heap, first), rpg_page_bytes(end - first));
  return release(heap, first, end);
}

/* ---- The table ----
 * It is a run like any other, so that it takes room in proportion to the extent. */

static void move_table_to_top(rpg_heap *heap, uint32_t pages) {
  rpg_page first = heap->top;
  rpg_run *table = (void *)rpg_page_address(heap, first);
  raise_top(heap, pages);
  RPG_UNPOISON(table, rpg_page_bytes(pages));
  heap->table = memmove(table, heap->table, first * sizeof *table);
  describe(heap, first, pages, RPG_RUN_OWN);
}

static void start_table(rpg_heap *heap) {
  uint32_t header_pages = rpg_pages_for(sizeof *heap);
  uint32_t table_pages = table_pages_for(heap->anchor, header_pages);
  heap->table = (void *)rpg_page_address(heap, header_pages);
  describe(heap, 0, header_pages, RPG_RUN_OWN);
  describe(heap, header_pages, table_pages, RPG_RUN_OWN);
  heap->dirty_top = heap->top = header_pages + table_pages;
}

/* Makes sure that the top can rise by `pages`. */
static bool prepare_top(rpg_heap *heap, uint32_t pages) {
  rpg_page end = heap->top + pages;
  if (end <= rpg_table_capacity(heap))
    return commit(heap, end);
  uint32_t table_pages = table_pages_for(heap->anchor, end);
  if (!commit(heap, end + table_pages))
    return false;
  rpg_page old = rpg_page_of(heap, heap->table);
  move_table_to_top(heap, table_pages);
  release_and_poison(heap, old, old + heap->table[old].pages);
  return true;
}

/* A table that is left as the last run would hold the top up for good. It moves only for a gain
 * that pays for the copy. */
static void lower_table(rpg_heap *heap) {
  rpg_page first = rpg_page_of(heap, heap->table);
  rpg_page end = heap->top;
  if (first + heap->table[first].pages != end)
    return;
  rpg_page start = free_start(heap, first);
  uint32_t pages = table_pages_for(heap->anchor, start);
  if (start + pages + (end - first) / 2 < end) {
    release(heap, first, end);
    move_table_to_top(heap, pages);
    RPG_POISON(rpg_page_address(heap, heap->top), rpg_page_bytes(end - heap->top));
  }
}

/* ---- Runs ---- */

rpg_page rpg_pages_take(rpg_heap *heap, rpg_page hole, uint32_t pages, rpg_run_kind kind) {
  rpg_page first = hole;
  if (hole) {
    pool_remove(heap, hole, pages);
  } else if (prepare_top(heap, pages)) {
    first = heap->top;
    raise_top(heap, pages);
  } else {
    return 0;
  }
  describe(heap, first, pages, kind);
  heap->used_pages += pages;
  return first;
}

/* Claims the pages that follow `end`, if they are free. */
static bool claim(rpg_heap *heap, rpg_page end, uint32_t pages, bool keeps_headroom) {
  if (end == heap->top) {
    if (end + pages > rpg_table_capacity(heap) ||
        (keeps_headroom && !make_ready(heap, end + pages)) || !commit(heap, end + pages))
      return false;
    raise_top(heap, pages);
    return true;
  }
  if (heap->table[end].kind != RPG_RUN_FREE || heap->table[end].pages < pages)
    return false;
  pool_remove(heap, end, pages);
  return true;
}

bool rpg_pages_resize(rpg_heap *heap, rpg_page first, uint32_t pages, bool keeps_headroom) {
  uint32_t old_pages = heap->table[first].pages;
  if (pages > old_pages && !claim(heap, first + old_pages, pages - old_pages, keeps_headroom))
    return false;
  set_length(heap, first, pages);
  heap->used_pages = heap->used_pages - old_pages + pages;
  if (pages < old_pages) {
    release_and_poison(heap, first + pages, first + old_pages);
    rpg_pages_settle(heap);
  }
  return true;
}

rpg_page rpg_pages_give_back(rpg_heap *heap, rpg_page first) {
  uint32_t pages = heap->table[first].pages;
  assert(heap->table[first].kind >= RPG_RUN_LARGE && pages <= heap->used_pages);
  heap->used_pages -= pages;
  return release_and_poison(heap, first, first + pages);
}

void rpg_pages_settle(rpg_heap *heap) {
  lower_table(heap);
  /* A garbage-collected heap halves in every cycle, so only a deeper fall is worth trimming. */
  if (heap->dirty_top - heap->top >= TRIM_MIN_PAGES && heap->top < heap->dirty_top / 4)
    trim_extent(heap, heap->top);
}

/* ---- The heap as a whole ---- */

static rpg_heap *start_heap(rpg_heap_anchor *anchor) {
  rpg_range *range = &anchor->range;
  rpg_range_prefer_large_pages(range, 0, range->size, false);
  if (!rpg_range_commit(range, RPG_PLATFORM_GRAIN))
    return NULL;
  rpg_range_prefault(range, 0, PREFAULT_SIZE);
  rpg_heap *heap = (void *)range->start;
  heap->anchor = anchor;
  start_table(heap);
  return make_ready(heap, heap->top) ? heap : NULL;
}

rpg_heap *rpg_heap_create(uint64_t limit, const rpg_allocator *allocator) {
  if (limit < RPG_HEAP_MIN_LIMIT || limit > RPG_HEAP_MAX_LIMIT)
    return NULL;
  rpg_heap_anchor *anchor = rpg_host_alloc(allocator, 1, sizeof *anchor);
  if (!anchor)
    return NULL;
  atomic_init(&anchor->references, 1);
  anchor->allowed_pages = anchor->limit_pages = rpg_pages_for((size_t)limit);
  anchor->chosen_top = SMALL_HEAP_PAGES;
  const size_t most = RANGE_PER_LIMIT * (size_t)limit / RPG_PLATFORM_GRAIN * RPG_PLATFORM_GRAIN;
  if (rpg_range_reserve(&anchor->range, most, allocator)) {
    rpg_heap *heap = start_heap(anchor);
    if (heap)
      return heap;
    rpg_range_release(&anchor->range);
  }
  rpg_host_free(anchor);
  return NULL;
}

void rpg_heap_destroy(rpg_heap *heap) {
  if (!heap)
    return;
  rpg_heap_anchor *anchor = heap->anchor;
  RPG_UNPOISON(heap, rpg_heap_extent(heap));
  rpg_range_release(&anchor->range);
  rpg_heap_release_anchor(anchor);
}

size_t rpg_heap_extent(const rpg_heap *heap) { return rpg_page_bytes(heap->dirty_top); }

/* ---- The allocation check ---- */

/* Whether a free run would hold the headroom, after `pages` were taken from it. */
static bool is_headroom_in_pool(const rpg_heap *heap, uint32_t pages) {
  return rpg_pool_find(heap, reach_from(heap, pages) + list_room(heap) + margin(heap->anchor)) != 0;
}

static bool fits(rpg_heap *heap, uint32_t added, uint32_t pages) {
  rpg_heap_anchor *anchor = heap->anchor;
  if (heap->used_pages + added > anchor->allowed_pages + heap->exempt_pages)
    return false;
  if (!pages || rpg_pool_find(heap, pages))
    return make_ready(heap, heap->top) || is_headroom_in_pool(heap, pages);
  rpg_page top = heap->top + pages;
  top += top > rpg_table_capacity(heap) ? table_pages_for(anchor, top) : 0;
  return make_ready(heap, top) || (is_headroom_in_pool(heap, 0) && secure(anchor, top));
}

bool rpg_pages_have_room(rpg_heap *heap, uint32_t added, uint32_t pages) {
  if (fits(heap, added, pages))
    return true;
  rpg_spans_drop_empty(heap);
  return fits(heap, added, pages);
}

size_t rpg_heap_room(const rpg_heap *heap) {
  const uint32_t allowed = heap->anchor->limit_pages + heap->exempt_pages;
  return allowed > heap->used_pages ? rpg_page_bytes(allowed - heap->used_pages) : 0;
}

bool rpg_heap_has_headroom(rpg_heap *heap) {
  return make_ready(heap, heap->top) || is_headroom_in_pool(heap, 0);
}

bool rpg_heap_admit(rpg_heap *heap) {
  const rpg_heap_anchor *anchor = heap->anchor;
  return (heap->used_pages < anchor->allowed_pages &&
          reach_from(heap, heap->top) + heap->list_pages <= anchor->ready_reach) ||
         rpg_pages_have_room(heap, 1, 0);
}

bool rpg_heap_admit_block(rpg_heap *heap, size_t size) {
  return size <= RPG_HEAP_MAX_LIMIT && rpg_heap_admit(heap) &&
         rpg_pages_have_room(heap, rpg_pages_for(size), rpg_pages_for(size));
}

/* The range may be spent before this is reached. */
void rpg_heap_raise_limit(rpg_heap *heap) {
  rpg_heap_anchor *anchor = heap->anchor;
  const uint32_t room = anchor->limit_pages + anchor->limit_pages / 2;
  anchor->allowed_pages =
      anchor->exhausted ? 0 : at_most(heap->used_pages, room) + room - heap->exempt_pages;
}

void rpg_heap_restore_limit(rpg_heap *heap) {
  rpg_heap_anchor *anchor = heap->anchor;
  anchor->allowed_pages = anchor->exhausted ? 0 : anchor->limit_pages;
}

bool rpg_heap_exempt(rpg_heap *heap, size_t bytes) {
  heap->exempt_pages = at_most(bytes / RPG_PAGE_SIZE, heap->anchor->limit_pages / 2);
  return heap->exempt_pages == bytes / RPG_PAGE_SIZE;
}

bool rpg_heap_exhaust_after(rpg_heap *heap, uint64_t count) {
  rpg_heap_anchor *anchor = heap->anchor;
  bool ran_out = anchor->exhausted;
  anchor->countdown = count;
  anchor->exhausted = false;
  anchor->allowed_pages = anchor->limit_pages;
  return ran_out;
}

/* ---- Restoring ---- */

const rpg_heap_anchor *rpg_heap_anchor_of(const rpg_heap *heap) { return heap->anchor; }

const rpg_allocator *rpg_heap_allocator(const rpg_heap_anchor *anchor) {
  return &anchor->range.allocator;
}

rpg_heap_anchor *rpg_heap_retain_anchor(const rpg_heap *heap) {
  atomic_fetch_add_explicit(&heap->anchor->references, 1, memory_order_relaxed);
  return heap->anchor;
}

void rpg_heap_release_anchor(rpg_heap_anchor *anchor) {
  if (atomic_fetch_sub_explicit(&anchor->references, 1, memory_order_acq_rel) == 1)
    rpg_host_free(anchor);
}

bool rpg_heap_begin_restore(rpg_heap *heap, const rpg_heap_anchor *anchor, size_t extent) {
  if (anchor != heap->anchor)
    return false;
  assert(extent <= anchor->range.committed); /* nothing is ever decommitted */
  if (extent < rpg_heap_extent(heap))
    trim_extent(heap, rpg_pages_for(extent));
  RPG_UNPOISON(heap, extent);
  return true;
}

#ifdef RPG_POISONING
static void poison_span(char *start, const rpg_run *span) {
  size_t size = rpg_class_size(span->size_class);
  for (uint64_t blocks = span->free_blocks; blocks; blocks &= blocks - 1)
    RPG_POISON(start + rpg_lowest_bit(blocks) * size, size);
  RPG_POISON(start + span->blocks * size, rpg_page_bytes(span->pages) - span->blocks * size);
}
#endif

void rpg_heap_end_restore(rpg_heap *heap) {
#ifdef RPG_POISONING
  for (rpg_page first = 0; first < heap->top; first += heap->table[first].pages) {
    const rpg_run *run = &heap->table[first];
    if (run->kind == RPG_RUN_FREE)
      RPG_POISON(rpg_page_address(heap, first), rpg_page_bytes(run->pages));
    else if (run->kind == RPG_RUN_SPAN)
      poison_span(rpg_page_address(heap, first), run);
  }
#endif
  RPG_POISON(rpg_page_address(heap, heap->top), rpg_page_bytes(heap->dirty_top - heap->top));
}
