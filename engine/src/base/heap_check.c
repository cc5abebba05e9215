/* The allocator's integrity check: recounts everything from the runs, then walks the lists. */
#include "base/heap_layout.h"

typedef struct tally {
  uint32_t used_pages, own_runs, free_runs, open_spans;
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
  if (run->kind == RPG_RUN_SPAN)
    return check_span(run, found);
  found->zone_bytes[run->zone] += rpg_page_bytes(run->pages);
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
  if (heap->top > heap->dirty_top || heap->dirty_top > heap->anchor->committed_pages)
    return "the top or the extent is out of range";
  if (rpg_page_of(heap, heap->table) >= heap->top || rpg_table_capacity(heap) < heap->top)
    return "the table does not cover the heap";
  tally found = {0};
  for (rpg_page first = 0; first < heap->top; first += heap->table[first].pages) {
    const char *broken = check_run(heap, first, &found);
    if (broken)
      return broken;
  }
  if (found.own_runs != 2 || found.used_pages != heap->used_pages)
    return "the heap miscounts its pages";
  const char *broken = check_pool(heap, &found);
  return broken ? broken : check_zones(heap, &found);
}
