/* Memory outside any world's block, for what belongs to the host or lasts for one call.
 * A restore leaves it alone. Unlike the block, it has no headroom: each allocation can fail. */
#ifndef RPG_INTERNAL_HOST_MEMORY_H
#define RPG_INTERNAL_HOST_MEMORY_H

#include "rpg/world.h"

/* Good for the life of the world. */
const rpg_allocator *rpg_allocator_of(const rpg_world *world);

/* As calloc(), realloc() and free(). A null `allocator` is the system's. A block remembers its
 * allocator, so it can outlive the world that it was made for. */
void *rpg_host_alloc(const rpg_allocator *allocator, size_t count, size_t size);
void *rpg_host_resize(const rpg_allocator *allocator, void *block, size_t size);
void rpg_host_free(void *block);

/* For a size that was worked out in 64 bits. What 32 cannot hold becomes a size that no allocator
 * gives, where a cast would make it a small one. */
static inline size_t rpg_saturated_size(uint64_t size) {
  return size < SIZE_MAX ? (size_t)size : SIZE_MAX;
}

/* Null if memory is out. */
char *rpg_host_copy_text(const rpg_allocator *allocator, const char *text);

/* Gives an array room for one more than its `count` items, and returns where it now is; or null,
 * with nothing changed. It doubles at each power of two, so no capacity is stored. */
static inline void *rpg_grow_array(const rpg_allocator *allocator, void *items, size_t count,
                                   size_t item_size) {
  const bool is_full = (count & (count - 1)) == 0;
  return is_full ? rpg_host_resize(allocator, items, (count ? 2 * count : 1) * item_size) : items;
}

#endif
