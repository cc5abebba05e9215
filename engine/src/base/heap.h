/* The world's block of memory, and its allocator.
 *
 * It is one range, of three times the memory limit, that holds everything that
 * changes during play, this allocator's own state included. Copying [heap, heap + extent) back to
 * the same address therefore brings back an earlier world.
 *
 * A call checks the memory limit once, before it changes anything. A call that can grow the world
 * asks rpg_heap_admit() first, and so does each round of a loop whose rounds allocate. After that
 * check rpg_alloc() cannot fail: the check also sees to headroom for one step, which is a doubling
 * of every array, a place in the step's work lists for every small block, and a margin. A hook that
 * nests is another step; core/growth.h is for a call that can take more. Scripts' blocks are
 * refused at the limit itself, and need none. */
#ifndef RPG_HEAP_H
#define RPG_HEAP_H

#include "rpg/allocators.h"

typedef struct rpg_heap rpg_heap;
/* Blocks that are counted together, lie together and can be freed all at once. */
typedef struct rpg_zone rpg_zone;

#define RPG_HEAP_MIN_LIMIT ((uint64_t)1 << 20)
/* List links are 32-bit distances in units of 8 bytes, so no range is longer than 16 GiB. With
 * 32-bit addresses it is 1 GiB, so that the sum of two sizes or distances cannot overflow. */
#define RPG_HEAP_RANGE_BITS (SIZE_MAX > UINT32_MAX ? 34 : 30)
#define RPG_HEAP_MAX_RANGE ((uint64_t)1 << RPG_HEAP_RANGE_BITS)
#define RPG_HEAP_MAX_LIMIT (RPG_HEAP_MAX_RANGE / 4)

/* Null if the limit is out of range or memory is out. The heap is first in the range. A null
 * `allocator` is the system. */
rpg_heap *rpg_heap_create(uint64_t limit, const rpg_allocator *allocator);
void rpg_heap_destroy(rpg_heap *heap);
/* Whether the heap is under its limit, with its headroom ready. */
bool rpg_heap_admit(rpg_heap *heap);
/* The same, and whether a block of `size` bytes fits under the limit too: the check for a step
 * whose size the caller chooses, which no headroom can cover. */
bool rpg_heap_admit_block(rpg_heap *heap, size_t size);
/* Whether the headroom is ready, even if the limit has been reached. */
bool rpg_heap_has_headroom(rpg_heap *heap);
/* For saving a full world, and for a load, which holds two states of play at once. Until the
 * second call, what is in use now does not count, and there is half the limit more for working
 * memory. */
void rpg_heap_raise_limit(rpg_heap *heap);
void rpg_heap_restore_limit(rpg_heap *heap);
/* Exempts `bytes` from the limit, up to half the limit. False if that cap applied. */
bool rpg_heap_exempt(rpg_heap *heap, size_t bytes);
/* The bytes from the start of the range that are in use. All beyond them are zero. */
size_t rpg_heap_extent(const rpg_heap *heap);
/* The bytes that are left under the limit. */
size_t rpg_heap_room(const rpg_heap *heap);
/* Lets the heap tell slow growth from a burst. */
void rpg_heap_note_tick(rpg_heap *heap);
/* Null, or the first invariant of the allocator's that is broken. */
const char *rpg_heap_check(const rpg_heap *heap);
/* For tests: the limit counts as reached from the `count`th allocation from now, until this is
 * called with 0. Returns whether the previous countdown ran out. */
bool rpg_heap_exhaust_after(rpg_heap *heap, uint64_t count);

/* A heap has room for 8 zones at a time; the ninth is null. */
rpg_zone *rpg_zone_create(rpg_heap *heap);
/* For an empty zone. It will list all its runs, which slows it a little, so that destroying it need
 * not walk the heap. */
void rpg_zone_make_temporary(rpg_zone *zone);
/* Frees every block in it. */
void rpg_zone_destroy(rpg_zone *zone);
/* Whether the headroom allows for its arrays and its small blocks, as it does in a new zone. One
 * that grows only through rpg_try_resize(), or not at all, needs none. */
void rpg_zone_keep_headroom(rpg_zone *zone, bool keeps);
/* The bytes in its blocks, each rounded up to the size class of its span. */
size_t rpg_zone_bytes(const rpg_zone *zone);

/* Calls `visit` for each of its blocks, with the size of the block's class. */
typedef void rpg_block_fn(void *context, const void *block, size_t size);
void rpg_zone_visit(const rpg_zone *zone, rpg_block_fn *visit, void *context);

/* For reading a block whatever it holds. */
#ifdef __GNUC__
typedef uint64_t __attribute__((may_alias)) rpg_any_word;
#else
typedef uint64_t rpg_any_word;
#endif

/* Zeroed, aligned to 8 bytes, never null. A block is freed with the size that it was asked for. */
void *rpg_alloc(rpg_zone *zone, size_t size);
/* Null is ignored. */
void rpg_free(rpg_zone *zone, void *block, size_t size);
/* Looks up a size with which the block may be freed, where the true one is no longer known. */
size_t rpg_size_to_free(const rpg_zone *zone, const void *block);
/* Keeps the contents and zeroes what is added. `block` may be null. */
void *rpg_resize(rpg_zone *zone, void *block, size_t old_size, size_t new_size);
/* As lua_Alloc: zeroes nothing, frees at size 0, and gives null rather than pass the limit. */
void *rpg_try_resize(rpg_zone *zone, void *block, size_t old_size, size_t new_size);
/* So many new blocks of one small size, on the same terms. Gives how many it has had. */
size_t rpg_try_alloc_many(rpg_zone *zone, size_t size, void **blocks, size_t count);

/* ---- Restoring: what an image needs in order to be written back over the heap ---- */

/* The part of a heap that lies outside its range, and so is never rolled back. While it is held, it
 * also tells the heap from a later one at the same address. */
typedef struct rpg_heap_anchor rpg_heap_anchor;

const rpg_heap_anchor *rpg_heap_anchor_of(const rpg_heap *heap);
/* Good while the anchor is held. */
const rpg_allocator *rpg_heap_allocator(const rpg_heap_anchor *anchor);
rpg_heap_anchor *rpg_heap_retain_anchor(const rpg_heap *heap);
/* On any thread, even after the heap is destroyed. */
void rpg_heap_release_anchor(rpg_heap_anchor *anchor);

/* False, with nothing done, if the anchor is another heap's. Otherwise all beyond `extent` is zero,
 * and the caller writes all before it and then calls rpg_heap_end_restore(). */
bool rpg_heap_begin_restore(rpg_heap *heap, const rpg_heap_anchor *anchor, size_t extent);
/* Poisons what is free. The slack of live blocks stays open: their exact sizes are kept nowhere. */
void rpg_heap_end_restore(rpg_heap *heap);

#endif
