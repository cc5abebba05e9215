/* Taking, reading, comparing and restoring images of a heap. */
#include "base/image.h"

#include "base/heap_poison.h"
#include "base/host_memory.h"
#include "base/number.h"
#include "base/page_pool.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

/* Every tree is tall enough for the longest range, so a node has the same place in all the images
 * that share it. Pages are at level 0. A null node stands for zeros. */
enum {
  /* Shorter pages are slower to compare; longer ones copy much that did not change. */
  PAGE_BITS = 11,
  BRANCH_BITS = 3,
  PAGE_BYTES = 1 << PAGE_BITS,
  BRANCH_WIDTH = 1 << BRANCH_BITS,
  ROOT_LEVEL = (RPG_HEAP_RANGE_BITS - PAGE_BITS + BRANCH_BITS - 1) / BRANCH_BITS,
};

_Static_assert((uint64_t)PAGE_BYTES << (BRANCH_BITS * ROOT_LEVEL) >= RPG_HEAP_MAX_RANGE,
               "the root covers every range");

typedef struct node {
  atomic_size_t references;
} node;

typedef struct page {
  node base;
  _Alignas(RPG_CACHE_LINE) char bytes[PAGE_BYTES];
} page;

typedef struct branch {
  node base;
  node *children[BRANCH_WIDTH];
} branch;

struct rpg_image {
  node base;
  node *root;
  rpg_page_pool *pool; /* of every image that it shares a node with */
  rpg_heap_anchor *anchor;
  uintptr_t start;
  size_t extent;
};

/* How many bytes of the range each child of a branch covers. The root's own span would be too much
 * for a 32-bit size_t. */
static size_t child_span(int level) {
  assert(level > 0 && level <= ROOT_LEVEL);
  return (size_t)PAGE_BYTES << (BRANCH_BITS * (level - 1));
}

static size_t node_size(int level) { return level ? sizeof(branch) : sizeof(page); }

static const char *bytes_of(const node *leaf) { return ((const page *)leaf)->bytes; }

static node *child_of(const node *parent, size_t index) {
  return parent ? ((const branch *)parent)->children[index] : NULL;
}

/* Ignores null. */
static void *begin_node(void *memory) {
  node *created = memory;
  if (created)
    atomic_init(&created->references, 1);
  return created;
}

static void retain_node(node *held) {
  if (held)
    atomic_fetch_add_explicit(&held->references, 1, memory_order_relaxed);
}

static bool was_last_reference(node *held) {
  return held && atomic_fetch_sub_explicit(&held->references, 1, memory_order_acq_rel) == 1;
}

static void release_node(rpg_page_pool *pool, node *held, int level) {
  if (!was_last_reference(held))
    return;
  if (!level) {
    rpg_page_pool_give_back(pool, held);
    return;
  }
  for (size_t i = 0; i < BRANCH_WIDTH; i++)
    release_node(pool, child_of(held, i), level - 1);
  rpg_host_free(held);
}

/* ---- Taking ---- */

#ifdef RPG_POISONING
/* Free blocks are copied too. The reads are volatile, or they would become a checked memcpy. */
__attribute__((no_sanitize_address)) static void read_poisoned(uint64_t *out, const void *live) {
  for (size_t i = 0; i < PAGE_BYTES / sizeof *out; i++)
    out[i] = ((const volatile uint64_t *)live)[i];
}
#endif

/* These two give `previous` itself, with no new reference, if the live bytes still match it: an
 * unchanged subtree is only read. */
static bool take_page(rpg_page_pool *pool, const void *live, node *previous, node **taken) {
  static const char zeros[PAGE_BYTES] = {0};
#ifdef RPG_POISONING
  uint64_t readable[PAGE_BYTES / sizeof(uint64_t)];
  read_poisoned(readable, live);
  live = readable;
#endif
  if (previous && memcmp(live, bytes_of(previous), PAGE_BYTES) == 0) {
    *taken = previous;
  } else if (memcmp(live, zeros, PAGE_BYTES) == 0) {
    *taken = NULL;
  } else {
    page *copy = begin_node(rpg_page_pool_take(pool));
    if (!copy)
      return false;
    memcpy(copy->bytes, live, PAGE_BYTES);
    *taken = &copy->base;
  }
  return true;
}

static bool take_branch(rpg_page_pool *pool, const char *live, size_t size, int level,
                        node *previous, node **taken) {
  node *children[BRANCH_WIDTH] = {0};
  size_t step = child_span(level);
  size_t count = 0;
  bool complete = true;
  for (size_t offset = 0; complete && offset < size; offset += step, count++) {
    node *before = child_of(previous, count);
    complete = level == 1 ? take_page(pool, live + offset, before, &children[count])
                          : take_branch(pool, live + offset, rpg_lesser_size(size - offset, step),
                                        level - 1, before, &children[count]);
  }
  bool changed = false;
  bool blank = true;
  for (size_t i = 0; i < BRANCH_WIDTH; i++) {
    changed |= children[i] != child_of(previous, i);
    blank &= !children[i];
  }
  if (complete && (blank || !changed)) {
    *taken = blank ? NULL : previous;
    return true;
  }
  const rpg_allocator *allocator = rpg_page_pool_allocator(pool);
  branch *created = complete ? begin_node(rpg_host_resize(allocator, NULL, sizeof *created)) : NULL;
  for (size_t i = 0; i < count; i++) {
    bool borrowed = children[i] == child_of(previous, i);
    if (created && borrowed)
      retain_node(children[i]);
    else if (!created && !borrowed)
      release_node(pool, children[i], level - 1);
  }
  if (!created)
    return false;
  memcpy(created->children, children, sizeof children);
  *taken = &created->base;
  return true;
}

rpg_image *rpg_image_take(const rpg_heap *heap, const rpg_image *previous) {
  bool follows = previous && rpg_image_is_of(previous, heap);
  const rpg_allocator *allocator = rpg_heap_allocator(rpg_heap_anchor_of(heap));
  rpg_image *image = begin_node(rpg_host_alloc(allocator, 1, sizeof *image));
  rpg_page_pool *pool = follows ? rpg_page_pool_retain(previous->pool)
                                : rpg_page_pool_create(sizeof(page), allocator);
  node *before = follows ? previous->root : NULL;
  size_t extent = rpg_heap_extent(heap);
  if (!image || !pool ||
      !take_branch(pool, (const char *)heap, extent, ROOT_LEVEL, before, &image->root)) {
    rpg_page_pool_release(pool);
    rpg_host_free(image);
    return NULL;
  }
  image->pool = pool;
  if (image->root == before)
    retain_node(before);
  image->anchor = rpg_heap_retain_anchor(heap);
  image->start = (uintptr_t)heap;
  image->extent = extent;
  return image;
}

rpg_image *rpg_image_retain(rpg_image *image) {
  retain_node(&image->base);
  return image;
}

void rpg_image_release(rpg_image *image) {
  if (image && was_last_reference(&image->base)) {
    release_node(image->pool, image->root, ROOT_LEVEL);
    rpg_page_pool_release(image->pool);
    rpg_heap_release_anchor(image->anchor);
    rpg_host_free(image);
  }
}

/* ---- Reading ---- */

/* In these walks `offset` counts from the node's first byte. */
static void copy_out(const node *from, int level, size_t offset, size_t size, char *out) {
  assert(level == ROOT_LEVEL || offset + size <= child_span(level + 1));
  if (!from) {
    memset(out, 0, size);
  } else if (!level) {
    memcpy(out, bytes_of(from) + offset, size);
  } else {
    size_t step = child_span(level);
    for (size_t index = offset / step, skip = offset % step; size; index++, skip = 0) {
      size_t part = rpg_lesser_size(size, step - skip);
      copy_out(child_of(from, index), level - 1, skip, part, out);
      out += part;
      size -= part;
    }
  }
}

static bool shares(const node *one, const node *other, int level, size_t offset, size_t size) {
  assert(level == ROOT_LEVEL || offset + size <= child_span(level + 1));
  if (one == other || !level)
    return one == other;
  size_t step = child_span(level);
  for (size_t index = offset / step, skip = offset % step; size; index++, skip = 0) {
    size_t part = rpg_lesser_size(size, step - skip);
    if (!shares(child_of(one, index), child_of(other, index), level - 1, skip, part))
      return false;
    size -= part;
  }
  return true;
}

/* Zeros are always a null node, so a node never equals null. */
static bool equal(const node *one, const node *other, int level) {
  if (one == other || !one || !other)
    return one == other;
  if (!level)
    return memcmp(bytes_of(one), bytes_of(other), PAGE_BYTES) == 0;
  for (size_t i = 0; i < BRANCH_WIDTH; i++)
    if (!equal(child_of(one, i), child_of(other, i), level - 1))
      return false;
  return true;
}

/* An address below the range wraps round to an offset beyond it. */
static size_t offset_of(const rpg_image *image, const void *address) {
  return (uintptr_t)address - image->start;
}

static bool contains(const rpg_image *image, const void *address, size_t size) {
  return size <= image->extent && offset_of(image, address) <= image->extent - size;
}

bool rpg_image_is_of(const rpg_image *image, const rpg_heap *heap) {
  return image->anchor == rpg_heap_anchor_of(heap);
}

const rpg_allocator *rpg_image_allocator(const rpg_image *image) {
  return rpg_heap_allocator(image->anchor);
}

bool rpg_image_restore(const rpg_image *image, rpg_heap *heap) {
  if (!rpg_heap_begin_restore(heap, image->anchor, image->extent))
    return false;
  copy_out(image->root, ROOT_LEVEL, 0, image->extent, (char *)heap);
  rpg_heap_end_restore(heap);
  return true;
}

bool rpg_image_read(const rpg_image *image, const void *address, void *out, size_t size) {
  if (!contains(image, address, size))
    return false;
  size_t offset = offset_of(image, address);
  const node *from = image->root;
  int level = ROOT_LEVEL;
  /* Most reads lie within one page, and the way down to it needs no walk. */
  for (; level && (offset & (child_span(level) - 1)) + size <= child_span(level); level--) {
    from = child_of(from, offset >> (PAGE_BITS + BRANCH_BITS * (level - 1)));
    offset &= child_span(level) - 1;
  }
  copy_out(from, level, offset, size, out);
  return true;
}

bool rpg_image_shares(const rpg_image *one, const rpg_image *other, const void *address,
                      size_t size) {
  return contains(one, address, size) && contains(other, address, size) &&
         shares(one->root, other->root, ROOT_LEVEL, offset_of(one, address), size);
}

bool rpg_image_equal(const rpg_image *one, const rpg_image *other) {
  return one->anchor == other->anchor && equal(one->root, other->root, ROOT_LEVEL);
}

/* ---- Accounting ---- */

static size_t bytes_beyond(const node *held, const node *other, int level) {
  if (!held || held == other)
    return 0;
  size_t bytes = node_size(level);
  for (size_t i = 0; level && i < BRANCH_WIDTH; i++)
    bytes += bytes_beyond(child_of(held, i), child_of(other, i), level - 1);
  return bytes;
}

size_t rpg_image_bytes_beyond(const rpg_image *image, const rpg_image *other) {
  if (image == other)
    return 0;
  return sizeof *image + bytes_beyond(image->root, other ? other->root : NULL, ROOT_LEVEL);
}
