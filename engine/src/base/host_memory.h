/* Arrays outside any world's block. */
#ifndef RPG_HOST_MEMORY_H
#define RPG_HOST_MEMORY_H

#include "rpg/internal/host_memory.h"

/* Gives an array room for one more than `count` items, and returns where it now is. Null, with
 * nothing changed, if memory is out. */
void *rpg_room_for_one_more(const rpg_allocator *allocator, void *items, size_t count,
                            size_t *capacity, size_t item_size);

#endif
