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

/* ---- Arenas ---- */

/* Allocations that are freed all at once. But for its allocator, it starts as all zeros. */
typedef struct rpg_arena {
  const rpg_allocator *allocator; /* freeing does not read it */
  struct rpg_arena_chunk *newest;
  size_t used;
  bool failed;
} rpg_arena;

/* After this, allocations of so many bytes in all cannot fail. False if memory is out. */
bool rpg_arena_reserve(rpg_arena *arena, size_t bytes);
/* Zeroed. Null, with `failed` set, if memory is out. */
void *rpg_arena_alloc(rpg_arena *arena, size_t count, size_t size);
/* With a zero byte after them. Null, with `failed` set, if memory is out. */
void *rpg_arena_copy(rpg_arena *arena, const void *bytes, size_t size);
/* Gives back all that was allocated since the arena was as `mark`. */
void rpg_arena_rewind(rpg_arena *arena, rpg_arena mark);

static inline void rpg_arena_free(rpg_arena arena) { rpg_arena_rewind(&arena, (rpg_arena){0}); }

#endif
