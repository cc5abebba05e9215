/* The address range of a heap: reserved from the system, or a block from the host's allocator. */
#ifndef RPG_RANGE_H
#define RPG_RANGE_H

#include "rpg/allocators.h"

/* Lua hashes the low 32 bits of an address. In a range that is aligned to this, tables are laid out
 * alike in every process. */
#define RPG_RANGE_ALIGNMENT ((uint64_t)4 << 30)

typedef struct rpg_range {
  char *start;
  size_t size;
  size_t committed; /* so many bytes are usable, and read as zero until they are written */
  rpg_allocator allocator;
  void *reservation;
} rpg_range;

/* Takes `most` bytes of address space, which is a multiple of RPG_PLATFORM_GRAIN. The size is one
 * grain less, whoever gives them. A null `allocator` is the system. False if memory is out. */
bool rpg_range_reserve(rpg_range *range, size_t most, const rpg_allocator *allocator);
void rpg_range_release(const rpg_range *range);

/* Makes the first `size` bytes usable. False if the range or the system has too few. */
bool rpg_range_commit(rpg_range *range, size_t size);
/* Makes sure that rpg_range_commit() will not fail up to `size`, and touches no memory. */
bool rpg_range_secure(rpg_range *range, size_t size);
/* As rpg_platform_prefault(). The host's memory was written to when it was committed. */
void rpg_range_prefault(const rpg_range *range, size_t offset, size_t size);
/* Zeroes committed bytes, and lets the system have their memory if it can. */
void rpg_range_zero(const rpg_range *range, size_t offset, size_t size);
/* As rpg_platform_prefer_large_pages(). The host's memory is left as the host has set it up. */
void rpg_range_prefer_large_pages(const rpg_range *range, size_t offset, size_t size, bool large);

#endif
