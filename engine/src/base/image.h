/* An image: an immutable copy of a heap, outside its range.
 * It is a tree of reference-counted pages that shares
 * every unchanged page and subtree with the image that it was taken against.
 *
 * Taking and restoring belong to the heap's thread. All else works on any thread, while the heap
 * changes and after it is destroyed. An address is one in the live range; it is never followed. */
#ifndef RPG_IMAGE_H
#define RPG_IMAGE_H

#include "base/heap.h"

typedef struct rpg_image rpg_image;

/* `previous` may be null. Null, with nothing changed, if memory is out. */
rpg_image *rpg_image_take(const rpg_heap *heap, const rpg_image *previous);
rpg_image *rpg_image_retain(rpg_image *image);
/* Null is ignored. */
void rpg_image_release(rpg_image *image);
bool rpg_image_is_of(const rpg_image *image, const rpg_heap *heap);
/* Its heap's. Good while the image is held. */
const rpg_allocator *rpg_image_allocator(const rpg_image *image);
/* Makes the heap what it was, byte for byte. False, with nothing changed, if it is not the heap
 * that the image was taken of. */
bool rpg_image_restore(const rpg_image *image, rpg_heap *heap);

/* Copies the bytes that were at `address`. False if any of them is outside the extent. */
bool rpg_image_read(const rpg_image *image, const void *address, void *out, size_t size);
/* Whether both images hold these bytes in the very same pages. True proves them equal without
 * reading them; false proves nothing. */
bool rpg_image_shares(const rpg_image *one, const rpg_image *other, const void *address,
                      size_t size);
/* Whether they are of one heap and hold the same bytes, shared or not. */
bool rpg_image_equal(const rpg_image *one, const rpg_image *other);

/* The memory that `image` holds and `other` (which may be null) does not, at a cost in proportion
 * to it. Where each of a row of images was taken against the one before, the sum of this over
 * neighbours is exactly what the row holds, and stays so whichever images are dropped from it. */
size_t rpg_image_bytes_beyond(const rpg_image *image, const rpg_image *other);

#endif
