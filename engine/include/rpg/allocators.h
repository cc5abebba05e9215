/* Memory that the host supplies: through a function, or as one buffer. */
#ifndef RPG_ALLOCATORS_H
#define RPG_ALLOCATORS_H

#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As realloc(), with the size that `block` was asked for: 0 if it is null. A `new_size` of 0 frees
 * the block. Null, with the block unchanged, if memory is out. Blocks are aligned as malloc()'s
 * are, and need not be zeroed. It may not call into a world.
 *
 * It is called on every thread that uses the world, its snapshots or their views, and until the
 * last of these is freed. */
typedef void *rpg_reallocate_fn(void *context, void *block, size_t old_size, size_t new_size);

typedef struct rpg_allocator {
  rpg_reallocate_fn *reallocate; /* null: the system's memory */
  void *context;
} rpg_allocator;

/* Makes an allocator that hands out `size` bytes at `buffer`, and keeps its own state among them.
 * Any number of worlds and threads may share it. It needs no destroying: the buffer is the host's
 * again once all that came from it is freed. RPG_ERROR_ARGUMENT if a pointer is null, or the buffer
 * is under 4 KiB. */
RPG_API rpg_status rpg_buffer_allocator(void *buffer, size_t size, rpg_allocator *allocator);

#ifdef __cplusplus
}
#endif
#endif
