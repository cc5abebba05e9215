/* Runs of pages: the pool of free ones, the top, and the table that describes them. */
#include "base/heap_layout.h"

#include <string.h>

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
  RPG_POISON(rpg_page_address(heap, heap->top), rpg_page_bytes(pages));
  heap->top += pages;
  if (heap->dirty_top < heap->top) {
    heap->dirty_top = heap->top;
    rpg_range_choose_pages(heap);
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

/* Enough for a top that is half as high again, and for the table's own pages. */
static uint32_t table_pages_for(rpg_page top) {
  return rpg_pages_for((size_t)(top + top / 2 + 64) * sizeof(rpg_run));
}

static void move_table_to_top(rpg_heap *heap, uint32_t pages) {
  rpg_page first = heap->top;
  rpg_run *table = (void *)rpg_page_address(heap, first);
  raise_top(heap, pages);
  RPG_UNPOISON(table, rpg_page_bytes(pages));
  heap->table = memmove(table, heap->table, first * sizeof *table);
  describe(heap, first, pages, RPG_RUN_OWN);
}

void rpg_pages_start(rpg_heap *heap) {
  uint32_t header_pages = rpg_pages_for(sizeof *heap);
  uint32_t table_pages = table_pages_for(header_pages);
  heap->table = (void *)rpg_page_address(heap, header_pages);
  describe(heap, 0, header_pages, RPG_RUN_OWN);
  describe(heap, header_pages, table_pages, RPG_RUN_OWN);
  heap->dirty_top = heap->top = header_pages + table_pages;
}

/* Makes sure that the top can rise by `pages`. */
static bool prepare_top(rpg_heap *heap, uint32_t pages) {
  rpg_page end = heap->top + pages;
  if (end <= rpg_table_capacity(heap))
    return rpg_range_commit(heap, end);
  uint32_t table_pages = table_pages_for(end);
  if (!rpg_range_commit(heap, end + table_pages))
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
  uint32_t pages = table_pages_for(start);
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
static bool claim(rpg_heap *heap, rpg_page end, uint32_t pages) {
  if (end == heap->top) {
    if (end + pages > rpg_table_capacity(heap) || !rpg_range_make_ready(heap, end + pages))
      return false;
    raise_top(heap, pages);
    return true;
  }
  if (heap->table[end].kind != RPG_RUN_FREE || heap->table[end].pages < pages)
    return false;
  pool_remove(heap, end, pages);
  return true;
}

bool rpg_pages_resize(rpg_heap *heap, rpg_page first, uint32_t pages) {
  uint32_t old_pages = heap->table[first].pages;
  if (pages > old_pages && !claim(heap, first + old_pages, pages - old_pages))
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
  heap->used_pages -= pages;
  return release_and_poison(heap, first, first + pages);
}

void rpg_pages_settle(rpg_heap *heap) {
  lower_table(heap);
  /* A collector's heap halves in every cycle; only a deeper fall is taken to last. */
  if (heap->dirty_top - heap->top >= TRIM_MIN_PAGES && heap->top < heap->dirty_top / 4)
    rpg_range_trim(heap, heap->top);
}
