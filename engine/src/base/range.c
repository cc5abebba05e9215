/* Reserving, committing and releasing a heap's range. */
#include "base/range.h"

#include "base/platform.h"
#include "base/process.h"

#include <assert.h>
#include <string.h>

/* A system page, on most systems. */
enum { HOST_ALIGNMENT = 4096 };

static bool is_from_host(const rpg_range *range) { return range->allocator.reallocate != NULL; }

static size_t reservation_size(const rpg_range *range) { return range->size + RPG_PLATFORM_GRAIN; }

/* Asks for aligned addresses by name: to cut one out of a larger reservation would take 4 GiB more.
 * They come from ever smaller address spaces, since systems have 36 to 47 bits and do not say so.
 */
static void *reserve_aligned(size_t size) {
  enum { MOST_SLOT_BITS = 14, LEAST_SLOT_BITS = 4, TRIES = 8 };
  for (int bits = MOST_SLOT_BITS; bits >= LEAST_SLOT_BITS; bits--) {
    for (int tried = 0; tried < TRIES; tried++) {
      const uint64_t slot = 1 + (rpg_process_next_placement() >> (32 - bits));
      void *start = rpg_platform_reserve_at((uintptr_t)(slot * RPG_RANGE_ALIGNMENT), size);
      if (start)
        return start;
    }
  }
  return NULL;
}

bool rpg_range_reserve(rpg_range *range, size_t most, const rpg_allocator *allocator) {
  assert(most > RPG_PLATFORM_GRAIN && most % RPG_PLATFORM_GRAIN == 0);
  *range = (rpg_range){.size = most - RPG_PLATFORM_GRAIN};
  char *reservation = NULL;
  if (allocator && allocator->reallocate) {
    range->allocator = *allocator;
    reservation = allocator->reallocate(allocator->context, NULL, 0, most);
  } else {
    reservation = UINTPTR_MAX > RPG_RANGE_ALIGNMENT ? reserve_aligned(most) : NULL;
    reservation = reservation ? reservation : rpg_platform_reserve(most);
  }
  if (!reservation)
    return false;
  range->reservation = reservation;
  range->start = reservation + -(uintptr_t)reservation % HOST_ALIGNMENT;
  return true;
}

void rpg_range_release(const rpg_range *range) {
  const rpg_allocator *allocator = &range->allocator;
  if (is_from_host(range))
    (void)allocator->reallocate(allocator->context, range->reservation, reservation_size(range), 0);
  else
    rpg_platform_release(range->reservation, reservation_size(range));
}

bool rpg_range_commit(rpg_range *range, size_t size) {
  if (size <= range->committed)
    return true;
  if (size > range->size)
    return false;
  const size_t end = size + -size % RPG_PLATFORM_GRAIN;
  if (is_from_host(range))
    memset(range->start + range->committed, 0, end - range->committed);
  else if (!rpg_platform_commit(range->start + range->committed, end - range->committed))
    return false;
  range->committed = end;
  return true;
}

bool rpg_range_secure(rpg_range *range, size_t size) {
  return is_from_host(range) ? size <= range->size : rpg_range_commit(range, size);
}

void rpg_range_prefault(const rpg_range *range, size_t offset, size_t size) {
  assert(offset + size <= range->committed);
  if (!is_from_host(range))
    rpg_platform_prefault(range->start + offset, size);
}

void rpg_range_zero(const rpg_range *range, size_t offset, size_t size) {
  assert(offset + size <= range->committed);
  if (is_from_host(range))
    memset(range->start + offset, 0, size);
  else
    rpg_platform_zero(range->start + offset, size);
}

void rpg_range_prefer_large_pages(const rpg_range *range, size_t offset, size_t size, bool large) {
  assert(offset + size <= range->size);
  if (!is_from_host(range))
    rpg_platform_prefer_large_pages(range->start + offset, size, large);
}
