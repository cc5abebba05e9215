/* Arrays and arenas outside any world's block. */
#ifndef RPG_HOST_MEMORY_H
#define RPG_HOST_MEMORY_H

#include "rpg/internal/host_memory.h"

/* Gives an array room for one more than `count` items, and returns where it now is. Null, with
 * nothing changed, if memory is out. */
void *rpg_room_for_one_more(const rpg_allocator *allocator, void *items, size_t count,
                            size_t *capacity, size_t item_size);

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
/* Gives back all that was allocated since the arena was as `mark`. */
void rpg_arena_rewind(rpg_arena *arena, rpg_arena mark);

static inline void rpg_arena_free(rpg_arena arena) { rpg_arena_rewind(&arena, (rpg_arena){0}); }

#endif
