/* The allocator's zones and blocks, and its integrity check.
 * A small block lies in a span of one size class; a large one is a run of pages. */
#include "base/heap_layout.h"
#include "base/hints.h"

#include <assert.h>
#include <string.h>

enum { SPAN_MAX_PAGES = 32 };

static bool is_small(size_t size) { return size <= RPG_SMALL_MAX; }

static uint8_t zone_index(const rpg_zone *zone) { return (uint8_t)(zone - zone->heap->zones); }

/* False once the countdown of rpg_heap_exhaust_after() has run out. */
static inline bool count_allocation(const rpg_zone *zone) {
  rpg_heap_anchor *anchor = zone->heap->anchor;
  if (anchor->countdown && --anchor->countdown == 0) {
    anchor->exhausted = true;
    anchor->allowed_pages = 0;
  }
  return !anchor->exhausted;
}

/* For a run that is in no bin's list. */
static void note_closed(rpg_zone *zone, rpg_page first) {
  if (zone->is_temporary)
    rpg_run_link(zone->heap->table, &zone->closed, first);
}

static void forget_closed(rpg_zone *zone, rpg_page first) {
  if (zone->is_temporary)
    rpg_run_unlink(zone->heap->table, &zone->closed, first);
}

/* ---- Spans ---- */

static bool packs_well(uint32_t pages, size_t block_size) {
  return (uint32_t)rpg_page_bytes(pages) % (uint32_t)block_size <= rpg_page_bytes(pages) / 16;
}

/* It holds two blocks at least, so that no span goes from full to empty at once. To pack well it
 * may be longer, but at most doubles its bin, since in a small heap most bins need little. */
static uint32_t shortest_span(const rpg_bin *bin, size_t block_size) {
  uint32_t pages = rpg_pages_for(2 * block_size);
  while (pages < bin->pages && !packs_well(pages, block_size))
    pages++;
  return pages;
}

/* Spans grow with their bin, so that a rare size takes little room and a common one few spans. */
static uint32_t span_length(const rpg_bin *bin, size_t block_size, uint32_t shortest,
                            uint32_t available) {
  uint32_t pages = (uint32_t)(block_size * RPG_SPAN_MAX_BLOCKS / RPG_PAGE_SIZE);
  pages = pages < available ? pages : available;
  pages = pages < bin->pages / 16 ? pages : bin->pages / 16;
  while (pages > shortest && !packs_well(pages, block_size))
    pages--;
  return pages > shortest ? pages : shortest;
}

static void count_lists(rpg_zone *zone, uint32_t old_pages, uint32_t new_pages) {
  zone->list_pages += new_pages - old_pages;
  zone->heap->list_pages += zone->keeps_headroom ? new_pages - old_pages : 0;
}

/* Gives a bin that has no free block a new span. */
RPG_OUT_OF_LINE static bool open_span(rpg_zone *zone, unsigned size_class, bool within_limit) {
  rpg_heap *heap = zone->heap;
  rpg_bin *bin = &zone->bins[size_class];
  size_t block_size = rpg_class_size(size_class);
  uint32_t shortest = shortest_span(bin, block_size);
  uint32_t pages = span_length(bin, block_size, shortest, SPAN_MAX_PAGES);
  /* Near the limit a span is short, so that one size class does not take the others' last room. */
  if (within_limit && !rpg_pages_have_room(heap, pages + SPAN_MAX_PAGES, shortest)) {
    pages = shortest;
    if (!rpg_pages_have_room(heap, pages, pages))
      return false;
  }
  /* A short hole is better than fresh pages, and so are the empty spans of a small heap. */
  if (rpg_pages_would_prefault(heap, pages) && !rpg_pool_find(heap, shortest))
    rpg_spans_drop_empty(heap);
  rpg_page hole = rpg_pool_find(heap, pages);
  if (!hole && (hole = rpg_pool_find(heap, shortest)) != 0 && heap->table[hole].pages < pages)
    pages = span_length(bin, block_size, shortest, heap->table[hole].pages);
  rpg_page first = rpg_pages_take(heap, hole, pages, RPG_RUN_SPAN);
  if (!first)
    return false;
  rpg_run *span = &heap->table[first];
  for (uint32_t page = 1; page < pages; page++)
    span[page].pages_back = page;
  span->zone = zone_index(zone);
  span->size_class = (uint8_t)size_class;
  span->blocks = (uint8_t)(rpg_page_bytes(pages) / block_size);
  span->free_blocks = rpg_span_all_blocks(span);
  span->reciprocal = UINT32_MAX / (uint32_t)block_size + 1;
  rpg_run_link(heap->table, &bin->open, first);
  bin->pages += pages;
  count_lists(zone, 0, rpg_list_pages(span));
  return true;
}

RPG_OUT_OF_LINE static void drop_span(rpg_heap *heap, rpg_bin *bin, rpg_page first) {
  assert(rpg_span_is_empty(&heap->table[first]));
  rpg_run_unlink(heap->table, &bin->open, first);
  bin->pages -= heap->table[first].pages;
  count_lists(&heap->zones[heap->table[first].zone], rpg_list_pages(&heap->table[first]), 0);
  rpg_pages_give_back(heap, first);
  rpg_pages_settle(heap);
}

static inline void drop_kept_span(rpg_heap *heap, rpg_bin *bin) {
  if (bin->open && rpg_span_is_empty(&heap->table[bin->open]))
    drop_span(heap, bin, bin->open);
}

void rpg_spans_drop_empty(rpg_heap *heap) {
  for (rpg_zone *zone = heap->zones; zone < heap->zones + RPG_ZONE_COUNT; zone++)
    for (; zone->emptied_bins; zone->emptied_bins &= zone->emptied_bins - 1)
      drop_kept_span(heap, &zone->bins[rpg_lowest_bit(zone->emptied_bins)]);
}

/* A full span has a free block again. It goes first, since it was touched last. */
RPG_OUT_OF_LINE static void reopen_span(rpg_zone *zone, rpg_bin *bin, rpg_page first) {
  forget_closed(zone, first);
  drop_kept_span(zone->heap, bin);
  rpg_run_link(zone->heap->table, &bin->open, first);
}

/* ---- Small blocks ---- */

/* For a bin that has no free block: the class to take one from, or RPG_CLASS_COUNT. In a small heap
 * most of a rare size's first span would stay empty, so it takes a somewhat larger block. */
RPG_OUT_OF_LINE static unsigned find_open_bin(rpg_zone *zone, unsigned size_class,
                                              bool within_limit) {
  const bool borrows = zone->bins[size_class].pages == 0 && rpg_pages_are_few(zone->heap);
  const size_t most = borrows ? rpg_class_size(size_class) * 3 / 2 : 0;
  const unsigned end = most < RPG_SMALL_MAX ? rpg_class_of(most + 1) : RPG_CLASS_COUNT;
  for (unsigned larger = size_class + 1; larger < end; larger++)
    if (zone->bins[larger].open)
      return larger;
  return open_span(zone, size_class, within_limit) ? size_class : RPG_CLASS_COUNT;
}

/* The others of the bin's first span have been taken. */
static RPG_INLINE void leave_free(rpg_zone *zone, rpg_bin *bin, uint64_t free_blocks) {
  rpg_page first = bin->open;
  zone->heap->table[first].free_blocks = free_blocks;
  if (!free_blocks) {
    rpg_run_unlink(zone->heap->table, &bin->open, first);
    note_closed(zone, first);
  }
}

static inline void *take_small(rpg_zone *zone, size_t size, bool within_limit) {
  rpg_heap *heap = zone->heap;
  unsigned size_class = rpg_class_of(size);
  if (!zone->bins[size_class].open &&
      (size_class = find_open_bin(zone, size_class, within_limit)) == RPG_CLASS_COUNT)
    return NULL;
  size_t block_size = rpg_class_size(size_class);
  rpg_bin *bin = &zone->bins[size_class];
  rpg_page first = bin->open;
  uint64_t free_blocks = heap->table[first].free_blocks;
  assert(heap->table[first].size_class == size_class);
  char *block = rpg_page_address(heap, first) + rpg_lowest_bit(free_blocks) * block_size;
  leave_free(zone, bin, free_blocks & (free_blocks - 1));
  zone->bytes += block_size;
  RPG_PREFETCH(block + 2 * block_size); /* likely the one after next, and cold */
  RPG_UNPOISON(block, size);
  return block;
}

static inline void free_small(rpg_zone *zone, void *block) {
  rpg_heap *heap = zone->heap;
  rpg_page page = rpg_page_of(heap, block);
  rpg_page first = page - heap->table[page].pages_back;
  rpg_run *span = &heap->table[first];
  unsigned size_class = span->size_class;
  size_t block_size = rpg_class_size(size_class);
  uint64_t offset = (uint64_t)((char *)block - rpg_page_address(heap, first));
  uint64_t was_free = span->free_blocks;
  assert(span->kind == RPG_RUN_SPAN && span->zone == zone_index(zone));
  assert(offset % block_size == 0);
  assert((was_free >> offset / block_size & 1) == 0);
  span->free_blocks = was_free | (uint64_t)1 << (offset * span->reciprocal >> 32);
  zone->bytes -= block_size;
  RPG_POISON(block, block_size);
  if (!was_free)
    reopen_span(zone, &zone->bins[size_class], first);
  else if (rpg_span_is_empty(span) && (span->next || span->previous))
    drop_span(heap, &zone->bins[size_class], first);
  else if (rpg_span_is_empty(span))
    zone->emptied_bins |= (uint64_t)1 << size_class;
}

/* ---- Large blocks ---- */

static void count_large(rpg_zone *zone, uint32_t old_pages, uint32_t new_pages) {
  zone->large_pages += new_pages - old_pages;
  zone->heap->array_pages += zone->keeps_headroom ? new_pages - old_pages : 0;
}

RPG_OUT_OF_LINE static void *take_large(rpg_zone *zone, size_t size) {
  rpg_heap *heap = zone->heap;
  uint32_t pages = rpg_pages_for(size);
  rpg_page first = rpg_pages_take(heap, rpg_pool_find(heap, pages), pages, RPG_RUN_LARGE);
  if (!first)
    return NULL;
  heap->table[first].zone = zone_index(zone);
  zone->bytes += rpg_page_bytes(pages);
  count_large(zone, 0, pages);
  note_closed(zone, first);
  RPG_UNPOISON(rpg_page_address(heap, first), size);
  return rpg_page_address(heap, first);
}

RPG_OUT_OF_LINE static void free_large(rpg_zone *zone, void *block, size_t size) {
  assert(zone->heap->table[rpg_page_of(zone->heap, block)].kind == RPG_RUN_LARGE);
  assert(zone->heap->table[rpg_page_of(zone->heap, block)].pages == rpg_pages_for(size));
  zone->bytes -= rpg_page_bytes(rpg_pages_for(size));
  count_large(zone, rpg_pages_for(size), 0);
  forget_closed(zone, rpg_page_of(zone->heap, block));
  rpg_pages_give_back(zone->heap, rpg_page_of(zone->heap, block));
  rpg_pages_settle(zone->heap);
}

/* ---- Blocks of any size ---- */

static size_t rounded_size(size_t size) {
  return is_small(size) ? rpg_class_size(rpg_class_of(size)) : rpg_page_bytes(rpg_pages_for(size));
}

static inline void give_back(rpg_zone *zone, void *block, size_t size) {
#ifdef RPG_POISONING
  /* Has the sanitizer report a second free. */
  if (size)
    (void)*(volatile char *)block;
#endif
  assert(size <= rpg_size_to_free(zone, block));
  if (is_small(size))
    free_small(zone, block);
  else
    free_large(zone, block, size);
}

static bool resize_in_place(rpg_zone *zone, void *block, size_t old_size, size_t new_size,
                            bool within_limit) {
  size_t old_rounded = rounded_size(old_size);
  size_t new_rounded = rounded_size(new_size);
  if (old_rounded != new_rounded && (is_small(old_size) || is_small(new_size) ||
                                     !rpg_pages_resize(zone->heap, rpg_page_of(zone->heap, block),
                                                       rpg_pages_for(new_size), within_limit)))
    return false;
  zone->bytes = zone->bytes - old_rounded + new_rounded;
  if (!is_small(new_size))
    count_large(zone, rpg_pages_for(old_size), rpg_pages_for(new_size));
  RPG_POISON(block, new_rounded);
  RPG_UNPOISON(block, new_size);
  return true;
}

/* Whether a block may become the large block of `new_size`. Only what it gains counts. */
static bool may_grow_large(rpg_heap *heap, size_t old_size, size_t new_size) {
  uint32_t pages = rpg_pages_for(new_size);
  uint32_t added = pages - (is_small(old_size) ? 0 : rpg_pages_for(old_size));
  return !added || rpg_pages_have_room(heap, added, pages);
}

/* `block` may be null, with an `old_size` of 0. */
RPG_OUT_OF_LINE static void *reallocate(rpg_zone *zone, void *block, size_t old_size,
                                        size_t new_size, bool within_limit) {
  if (new_size > RPG_HEAP_MAX_RANGE ||
      (within_limit && !is_small(new_size) && !may_grow_large(zone->heap, old_size, new_size)))
    return NULL;
  if (block && resize_in_place(zone, block, old_size, new_size, within_limit))
    return block;
  void *moved =
      is_small(new_size) ? take_small(zone, new_size, within_limit) : take_large(zone, new_size);
  if (moved && block) {
    memcpy(moved, block, old_size < new_size ? old_size : new_size);
    give_back(zone, block, old_size);
  }
  return moved;
}

void *rpg_alloc(rpg_zone *zone, size_t size) {
  if (!is_small(size))
    return rpg_resize(zone, NULL, 0, size);
  count_allocation(zone);
  void *block = take_small(zone, size, false);
  return block ? memset(block, 0, size) : NULL;
}

void rpg_free(rpg_zone *zone, void *block, size_t size) {
  if (block)
    give_back(zone, block, size);
}

size_t rpg_size_to_free(const rpg_zone *zone, const void *block) {
  const rpg_run *page = &zone->heap->table[rpg_page_of(zone->heap, block)];
  const rpg_run *run = page - page->pages_back;
  return run->kind == RPG_RUN_SPAN ? rpg_class_size(run->size_class) : rpg_page_bytes(run->pages);
}

void *rpg_resize(rpg_zone *zone, void *block, size_t old_size, size_t new_size) {
  size_t kept = block ? old_size : 0;
  if (new_size > kept)
    count_allocation(zone);
  const char *zeros = rpg_page_address(zone->heap, zone->heap->dirty_top);
  char *resized = reallocate(zone, block, kept, new_size, false);
  /* What lay beyond the extent is zero already, and takes no memory while it is left alone. */
  if (resized && new_size > kept && resized + kept < zeros) {
    const char *end = resized + new_size < zeros ? resized + new_size : zeros;
    memset(resized + kept, 0, (size_t)(end - (resized + kept)));
  }
  return resized;
}

void *rpg_try_resize(rpg_zone *zone, void *block, size_t old_size, size_t new_size) {
  if (!new_size) {
    rpg_free(zone, block, old_size);
    return NULL;
  }
  /* With no block, Lua passes the kind of object as the old size. */
  size_t kept = block ? old_size : 0;
  bool grows = new_size > kept;
  if (grows && !count_allocation(zone))
    return NULL;
  if (!block && is_small(new_size))
    return take_small(zone, new_size, true);
  return reallocate(zone, block, kept, new_size, grows);
}

RPG_INLINE_AT_LINK size_t rpg_try_alloc_many(rpg_zone *zone, size_t size, void **blocks,
                                             size_t count) {
  assert(is_small(size));
  rpg_heap *heap = zone->heap;
  const unsigned size_class = rpg_class_of(size);
  const size_t block_size = rpg_class_size(size_class);
  rpg_bin *bin = &zone->bins[size_class];
  size_t taken = 0;
  while (taken < count && count_allocation(zone) &&
         (bin->open || open_span(zone, size_class, true))) {
    const rpg_page first = bin->open;
    char *const start = rpg_page_address(heap, first);
    uint64_t free_blocks = heap->table[first].free_blocks;
    do {
      blocks[taken] = start + rpg_lowest_bit(free_blocks) * block_size;
      RPG_UNPOISON(blocks[taken], size);
      free_blocks &= free_blocks - 1;
    } while (++taken < count && free_blocks);
    leave_free(zone, bin, free_blocks);
  }
  zone->bytes += taken * block_size;
  return taken;
}

/* ---- Zones ---- */

rpg_zone *rpg_zone_create(rpg_heap *heap) {
  for (rpg_zone *zone = heap->zones; zone < heap->zones + RPG_ZONE_COUNT; zone++) {
    if (!zone->heap) {
      zone->heap = heap;
      zone->keeps_headroom = true;
      return zone;
    }
  }
  return NULL;
}

void rpg_zone_keep_headroom(rpg_zone *zone, bool keeps) {
  zone->heap->array_pages -= zone->keeps_headroom ? zone->large_pages : 0;
  zone->heap->array_pages += keeps ? zone->large_pages : 0;
  zone->heap->list_pages -= zone->keeps_headroom ? zone->list_pages : 0;
  zone->heap->list_pages += keeps ? zone->list_pages : 0;
  zone->keeps_headroom = keeps;
}

void rpg_zone_make_temporary(rpg_zone *zone) {
  assert(zone->bytes == 0);
  zone->is_temporary = true;
}

static void give_back_list(rpg_heap *heap, rpg_page first) {
  for (rpg_page next = 0; first; first = next) {
    next = heap->table[first].next;
    rpg_pages_give_back(heap, first);
  }
}

static void give_back_listed_runs(const rpg_zone *zone) {
  give_back_list(zone->heap, zone->closed);
  for (unsigned size_class = 0; size_class < RPG_CLASS_COUNT; size_class++)
    give_back_list(zone->heap, zone->bins[size_class].open);
}

static void search_and_give_back_runs(const rpg_zone *zone) {
  rpg_heap *heap = zone->heap;
  for (rpg_page first = 0; first < heap->top;) {
    const rpg_run *run = &heap->table[first];
    bool has_blocks = run->kind == RPG_RUN_LARGE || run->kind == RPG_RUN_SPAN;
    first = has_blocks && run->zone == zone_index(zone) ? rpg_pages_give_back(heap, first)
                                                        : first + run->pages;
  }
}

void rpg_zone_destroy(rpg_zone *zone) {
  if (!zone)
    return;
  rpg_heap *heap = zone->heap;
  (zone->is_temporary ? give_back_listed_runs : search_and_give_back_runs)(zone);
  rpg_zone_keep_headroom(zone, false);
  memset(zone, 0, sizeof *zone);
  rpg_pages_settle(heap);
}

void rpg_zone_visit(const rpg_zone *zone, rpg_block_fn *visit, void *context) {
  rpg_heap *heap = zone->heap;
  for (rpg_page first = 0; first < heap->top; first += heap->table[first].pages) {
    const rpg_run *run = &heap->table[first];
    if (run->kind < RPG_RUN_LARGE || &heap->zones[run->zone] != zone)
      continue;
    const char *start = rpg_page_address(heap, first);
    if (run->kind == RPG_RUN_LARGE) {
      visit(context, start, rpg_page_bytes(run->pages));
      continue;
    }
    const size_t size = rpg_class_size(run->size_class);
    for (uint64_t used = ~run->free_blocks & rpg_span_all_blocks(run); used; used &= used - 1)
      visit(context, start + rpg_lowest_bit(used) * size, size);
  }
}

size_t rpg_zone_bytes(const rpg_zone *zone) { return zone->bytes; }

/* ---- The integrity check: recounts everything from the runs, then walks the lists ---- */

typedef struct tally {
  uint32_t used_pages, array_pages, list_pages, own_runs, free_runs, open_spans;
  size_t zone_bytes[RPG_ZONE_COUNT];
  uint32_t bin_pages[RPG_ZONE_COUNT][RPG_CLASS_COUNT];
} tally;

static const char *check_span(const rpg_run *span, tally *found) {
  if (span->size_class >= RPG_CLASS_COUNT)
    return "a span has no size class";
  size_t size = rpg_class_size(span->size_class);
  if (span->blocks < 2 || span->blocks > RPG_SPAN_MAX_BLOCKS ||
      span->blocks != rpg_page_bytes(span->pages) / size ||
      span->reciprocal != UINT32_MAX / size + 1)
    return "a span's blocks do not fit its size class";
  if (span->free_blocks & ~rpg_span_all_blocks(span))
    return "a span has a free block beyond its end";
  for (uint32_t page = 0; page < span->pages; page++)
    if (span[page].pages_back != page)
      return "a page does not lead to its span";
  for (uint64_t live = ~span->free_blocks & rpg_span_all_blocks(span); live; live &= live - 1)
    found->zone_bytes[span->zone] += size;
  found->bin_pages[span->zone][span->size_class] += span->pages;
  found->open_spans += span->free_blocks != 0;
  return NULL;
}

static const char *check_run(const rpg_heap *heap, rpg_page first, tally *found) {
  const rpg_run *run = &heap->table[first];
  if (!run->pages || run->pages > heap->top - first)
    return "a run is empty or passes the top";
  rpg_page end = first + run->pages;
  if (rpg_run_before(heap, end) != first)
    return "a run's last page does not lead to its first";
  if (run->kind == RPG_RUN_FREE) {
    found->free_runs++;
    bool unjoined = end == heap->top || heap->table[end].kind == RPG_RUN_FREE;
    return unjoined ? "a free run is not joined to the free pages after it" : NULL;
  }
  if (run->kind == RPG_RUN_OWN) {
    found->own_runs++;
    return NULL;
  }
  if (run->kind > RPG_RUN_SPAN || run->zone >= RPG_ZONE_COUNT ||
      heap->zones[run->zone].heap != heap)
    return "a run belongs to no zone";
  found->used_pages += run->pages;
  if (run->kind == RPG_RUN_SPAN) {
    found->list_pages += heap->zones[run->zone].keeps_headroom ? rpg_list_pages(run) : 0;
    return check_span(run, found);
  }
  found->zone_bytes[run->zone] += rpg_page_bytes(run->pages);
  found->array_pages += heap->zones[run->zone].keeps_headroom ? run->pages : 0;
  return NULL;
}

/* Checking the way back also rules out a cycle. */
static bool is_linked(const rpg_heap *heap, rpg_page previous, rpg_page first, rpg_run_kind kind) {
  return first < heap->top && heap->table[first].previous == previous &&
         heap->table[first].kind == kind;
}

static const char *check_pool(const rpg_heap *heap, tally *found) {
  for (unsigned list = 0; list < RPG_POOL_LISTS; list++) {
    if ((heap->filled_lists >> list & 1) != (heap->pool[list] != 0))
      return "the pool is wrong about which lists are filled";
    for (rpg_page previous = 0, first = heap->pool[list]; first; first = heap->table[first].next) {
      if (!is_linked(heap, previous, first, RPG_RUN_FREE) ||
          rpg_pool_list(heap->table[first].pages) != list)
        return "a list of the pool is broken";
      found->free_runs--;
      previous = first;
    }
  }
  return found->free_runs ? "a free run is not in the pool" : NULL;
}

static const char *check_bin(const rpg_heap *heap, unsigned zone, unsigned size_class,
                             tally *found) {
  const rpg_bin *bin = &heap->zones[zone].bins[size_class];
  for (rpg_page previous = 0, first = bin->open; first; first = heap->table[first].next) {
    const rpg_run *span = &heap->table[first];
    if (!is_linked(heap, previous, first, RPG_RUN_SPAN) || span->zone != zone ||
        span->size_class != size_class || !span->free_blocks)
      return "a bin's list is broken";
    if (rpg_span_is_empty(span) && (previous || span->next))
      return "an empty span is kept beside another";
    if (rpg_span_is_empty(span) && !(heap->zones[zone].emptied_bins >> size_class & 1))
      return "an empty span has not been noted";
    found->open_spans--;
    previous = first;
  }
  return bin->pages != found->bin_pages[zone][size_class] ? "a bin miscounts its pages" : NULL;
}

static const char *check_zones(const rpg_heap *heap, tally *found) {
  for (unsigned zone = 0; zone < RPG_ZONE_COUNT; zone++) {
    if (heap->zones[zone].bytes != found->zone_bytes[zone])
      return "a zone miscounts its bytes";
    for (unsigned size_class = 0; size_class < RPG_CLASS_COUNT; size_class++) {
      const char *broken = check_bin(heap, zone, size_class, found);
      if (broken)
        return broken;
    }
  }
  return found->open_spans ? "a span with a free block is not in its bin" : NULL;
}

const char *rpg_heap_check(const rpg_heap *heap) {
  if (heap->top > heap->dirty_top || rpg_heap_extent(heap) > heap->anchor->range.committed)
    return "the top or the extent is out of range";
  if (rpg_page_of(heap, heap->table) >= heap->top || rpg_table_capacity(heap) < heap->top)
    return "the table does not cover the heap";
  tally found = {0};
  for (rpg_page first = 0; first < heap->top; first += heap->table[first].pages) {
    const char *broken = check_run(heap, first, &found);
    if (broken)
      return broken;
  }
  if (found.own_runs != 2 || found.used_pages != heap->used_pages ||
      found.array_pages != heap->array_pages || found.list_pages != heap->list_pages)
    return "the heap miscounts its pages";
  const char *broken = check_pool(heap, &found);
  return broken ? broken : check_zones(heap, &found);
}
