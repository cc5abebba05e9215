/* Counting the pages that a sample touches, and pricing them. */
#include "budget/cache_misses.h"

enum { CACHED_HEAP = 32 << 20, PAGE_SIZE_BITS = 12 };
/* In instructions. A call pays only a part, so that by default it may wait for about a second. */
enum { MISS_COST = 8, CALLERS_PART = 6 };
/* A new short string is compared with its neighbours in Lua's table of them, and moved with them.
 */
enum { MISSES_PER_STRING = 8 };
/* Any loop has moved on to a few other pages since the last sample. */
enum { USUAL_MISSES = 4 };
/* Lua's own instructions in one that a budget check counts. */
enum { STEPS_PER_INSTRUCTION = 3 };

static void touch(const rpg_sandbox *sandbox, const void *address) {
  rpg_cache_misses *self = &sandbox->state->cache_misses;
  const uint32_t page = (uint32_t)(((uintptr_t)address - sandbox->block_start) >> PAGE_SIZE_BITS);
  uint32_t *recent = &self->recent_pages[page % RPG_RECENT_PAGES];
  self->misses += *recent != page;
  *recent = page;
}

void rpg_watch_for_miss(const rpg_sandbox *sandbox, rpgv_indexing indexing) {
  rpg_cache_misses *self = &sandbox->state->cache_misses;
  if (!self->is_heap_large)
    return;
  self->steps++;
  if (indexing.object.tag == RPGV_TABLE || rpgv_type(indexing.object) == LUA_TUSERDATA)
    touch(sandbox, indexing.object.as.object);
  const void *slot = rpgv_first_slot(indexing);
  if (slot != NULL)
    touch(sandbox, slot);
}

void rpg_charge_scattered_work(const rpg_sandbox *sandbox, uint64_t misses) {
  if (sandbox->state->cache_misses.is_heap_large)
    rpg_charge_overhead(sandbox->world, misses * MISS_COST, 0);
}

void rpg_charge_misses(const rpg_sandbox *sandbox, uint64_t instructions) {
  rpg_cache_misses *self = &sandbox->state->cache_misses;
  if (self->is_heap_large && self->steps > 0) {
    const uint64_t seen = self->misses > USUAL_MISSES ? self->misses - USUAL_MISSES : 0;
    const uint64_t misses = seen * instructions * STEPS_PER_INSTRUCTION / self->steps;
    rpg_charge_overhead(sandbox->world, misses * MISS_COST, misses * MISS_COST / CALLERS_PART);
  }
  if (self->short_strings < instructions) /* or else the main script made them */
    rpg_charge_scattered_work(sandbox, self->short_strings * MISSES_PER_STRING);
  self->short_strings = 0;
  self->is_heap_large = rpg_world_memory(sandbox->world).script > CACHED_HEAP;
  self->steps = self->misses = 0;
}
