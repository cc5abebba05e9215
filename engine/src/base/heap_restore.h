/* What an image needs from the heap in order to be written back over it. */
#ifndef RPG_HEAP_RESTORE_H
#define RPG_HEAP_RESTORE_H

#include "base/heap.h"

/* The part of a heap that lies outside its range, and so is never rolled back. While it is held, it
 * also tells the heap from a later one at the same address. */
typedef struct rpg_heap_anchor rpg_heap_anchor;

const rpg_heap_anchor *rpg_heap_anchor_of(const rpg_heap *heap);
rpg_heap_anchor *rpg_heap_retain_anchor(const rpg_heap *heap);
/* On any thread, even after the heap is destroyed. */
void rpg_heap_release_anchor(rpg_heap_anchor *anchor);

/* False, with nothing done, if the anchor is another heap's. Otherwise all beyond `extent` is zero,
 * and the caller writes all before it and then calls rpg_heap_end_restore(). */
bool rpg_heap_begin_restore(rpg_heap *heap, const rpg_heap_anchor *anchor, size_t extent);
/* Poisons what is free. The slack of live blocks stays open: their exact sizes are kept nowhere. */
void rpg_heap_end_restore(rpg_heap *heap);

#endif
