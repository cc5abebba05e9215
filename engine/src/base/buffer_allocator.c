/* An allocator inside one buffer of the host's: segregated free lists, with boundary tags. */
#include "rpg/allocators.h"

#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

/* The buffer is cut into chunks, and no two free ones are neighbours. */
typedef struct chunk {
  _Alignas(max_align_t) size_t size_before; /* of the chunk before it; 0 for the first */
  size_t size_and_use;                      /* the lowest bit is IN_USE */
  /* The block begins here, so only a free chunk has these. */
  _Alignas(max_align_t) struct chunk *next;
  struct chunk *previous;
} chunk;

enum { IN_USE = 1, LIST_COUNT = 64, LEAST_BUFFER = 4096, ALIGNMENT = _Alignof(max_align_t) };

#define TAG_SIZE offsetof(chunk, next)

/* At the start of the buffer. At its end lies a chunk of no size that is always in use. */
typedef struct free_lists {
  _Alignas(max_align_t) atomic_bool is_locked;
  chunk *lists[LIST_COUNT]; /* by the logarithm of the size */
} free_lists;

/* ---- Chunks ---- */

static size_t size_of(const chunk *self) { return self->size_and_use & ~(size_t)IN_USE; }
static bool is_free(const chunk *self) { return (self->size_and_use & IN_USE) == 0; }
static chunk *after(chunk *self) { return (void *)((char *)self + size_of(self)); }
static chunk *before(chunk *self) { return (void *)((char *)self - self->size_before); }

static void describe(chunk *self, size_t size, bool is_in_use) {
  self->size_and_use = size | is_in_use;
  after(self)->size_before = size;
}

static size_t chunk_size_for(size_t block_size) {
  const size_t size = (TAG_SIZE + block_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return size > sizeof(chunk) ? size : sizeof(chunk);
}

/* ---- The free lists ---- */

static unsigned list_of(size_t size) {
  unsigned list = 0;
  while ((size /= 2) != 0)
    list++;
  return list;
}

static void link_chunk(free_lists *spare, chunk *self) {
  chunk **list = &spare->lists[list_of(size_of(self))];
  self->previous = NULL;
  self->next = *list;
  if (*list)
    (*list)->previous = self;
  *list = self;
}

/* Gives its size. */
static size_t unlink_chunk(free_lists *spare, const chunk *self) {
  *(self->previous ? &self->previous->next : &spare->lists[list_of(size_of(self))]) = self->next;
  if (self->next)
    self->next->previous = self->previous;
  return size_of(self);
}

static void release(free_lists *spare, chunk *self) {
  assert(!is_free(self));
  size_t size = size_of(self);
  if (is_free(after(self)))
    size += unlink_chunk(spare, after(self));
  if (self->size_before != 0 && is_free(before(self))) {
    self = before(self);
    size += unlink_chunk(spare, self);
  }
  describe(self, size, false);
  link_chunk(spare, self);
}

/* Puts the first `size` of `available` unlisted bytes to use, and frees the rest. */
static void *use(free_lists *spare, chunk *self, size_t available, size_t size) {
  const size_t rest = available - size < sizeof(chunk) ? 0 : available - size;
  describe(self, available - rest, true);
  if (rest > 0) {
    describe(after(self), rest, true);
    release(spare, after(self));
  }
  return (char *)self + TAG_SIZE;
}

static void *take(free_lists *spare, size_t size) {
  for (unsigned list = list_of(size); list < LIST_COUNT; list++)
    for (chunk *found = spare->lists[list]; found; found = found->next)
      if (size_of(found) >= size)
        return use(spare, found, unlink_chunk(spare, found), size);
  return NULL;
}

static void *resize_in_place(free_lists *spare, chunk *self, size_t size) {
  const size_t beyond = is_free(after(self)) ? size_of(after(self)) : 0;
  if (size > size_of(self) + beyond)
    return NULL;
  if (beyond > 0)
    unlink_chunk(spare, after(self));
  return use(spare, self, size_of(self) + beyond, size);
}

/* ---- The allocator ---- */

/* A spin lock, since C11 promises no other. It is not held while a block is copied. */
static void lock(free_lists *spare) {
  while (atomic_exchange_explicit(&spare->is_locked, true, memory_order_acquire)) {
  }
}

static void unlock(free_lists *spare) {
  atomic_store_explicit(&spare->is_locked, false, memory_order_release);
}

static void *reallocate(void *context, void *block, size_t old_size, size_t new_size) {
  free_lists *spare = context;
  chunk *old = block ? (void *)((char *)block - TAG_SIZE) : NULL;
  void *result = NULL;
  if (new_size > SIZE_MAX / 2)
    return NULL;
  if (new_size > 0) {
    const size_t size = chunk_size_for(new_size);
    lock(spare);
    result = old ? resize_in_place(spare, old, size) : NULL;
    result = result ? result : take(spare, size);
    unlock(spare);
    if (!result || !old || result == block)
      return result;
    memcpy(result, block, old_size);
  }
  if (old) {
    lock(spare);
    release(spare, old);
    unlock(spare);
  }
  return result;
}

rpg_status rpg_buffer_allocator(void *buffer, size_t size, rpg_allocator *allocator) {
  if (!buffer || !allocator || size < LEAST_BUFFER || size > SIZE_MAX / 2)
    return RPG_ERROR_ARGUMENT;
  const size_t padding = -(uintptr_t)buffer % ALIGNMENT;
  free_lists *spare = memset((char *)buffer + padding, 0, sizeof *spare);
  atomic_init(&spare->is_locked, false);
  chunk *all = (void *)(spare + 1);
  all->size_before = 0;
  describe(all, (size - padding - sizeof *spare - sizeof *all) / ALIGNMENT * ALIGNMENT, false);
  after(all)->size_and_use = IN_USE;
  link_chunk(spare, all);
  *allocator = (rpg_allocator){reallocate, spare};
  return RPG_OK;
}
