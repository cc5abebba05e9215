/* Blocks, growing arrays and arenas, from the host's allocator or from malloc(). */
#include "base/host_memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CHUNK_SIZE = 16384 };

/* ---- Blocks ---- */

/* Lies just before its block. */
typedef struct header {
  _Alignas(max_align_t) rpg_allocator allocator;
  size_t size; /* with the header */
} header;

#define MAX_BLOCK_SIZE (SIZE_MAX / 2)

static bool is_system(const rpg_allocator *allocator) {
  return allocator == NULL || allocator->reallocate == NULL;
}

static void *begin_block(header *memory, const rpg_allocator *allocator, size_t size) {
  if (memory == NULL)
    return NULL;
  *memory = (header){allocator == NULL ? (rpg_allocator){0} : *allocator, size};
  return memory + 1;
}

void *rpg_host_alloc(const rpg_allocator *allocator, size_t count, size_t size) {
  if (size != 0 && count > MAX_BLOCK_SIZE / size)
    return NULL;
  const size_t whole = sizeof(header) + count * size;
  if (is_system(allocator)) /* calloc() need not touch fresh pages */
    return begin_block(calloc(1, whole), allocator, whole);
  void *block = rpg_host_resize(allocator, NULL, count * size);
  return block == NULL ? NULL : memset(block, 0, count * size);
}

void *rpg_host_resize(const rpg_allocator *allocator, void *block, size_t size) {
  if (size > MAX_BLOCK_SIZE)
    return NULL;
  header *old = block == NULL ? NULL : (header *)block - 1;
  const size_t whole = sizeof(header) + size;
  header *moved = is_system(allocator)
                      ? realloc(old, whole)
                      : allocator->reallocate(allocator->context, old, old ? old->size : 0, whole);
  return begin_block(moved, allocator, whole);
}

void rpg_host_free(void *block) {
  if (block == NULL)
    return;
  header *ended = (header *)block - 1;
  if (is_system(&ended->allocator))
    free(ended);
  else
    (void)ended->allocator.reallocate(ended->allocator.context, ended, ended->size, 0);
}

char *rpg_host_copy_text(const rpg_allocator *allocator, const char *text) {
  const size_t size = strlen(text) + 1;
  char *copy = rpg_host_resize(allocator, NULL, size);
  return copy == NULL ? NULL : memcpy(copy, text, size);
}

/* ---- Arrays ---- */

void *rpg_room_for_one_more(const rpg_allocator *allocator, void *items, size_t count,
                            size_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  const size_t grown = *capacity == 0 ? FIRST_CAPACITY : *capacity * 2;
  void *moved = rpg_host_resize(allocator, items, grown * item_size);
  if (moved != NULL)
    *capacity = grown;
  return moved;
}

/* ---- Arenas ---- */

typedef struct rpg_arena_chunk {
  struct rpg_arena_chunk *older;
  size_t capacity;
  uint64_t words[];
} rpg_arena_chunk;

bool rpg_arena_reserve(rpg_arena *arena, size_t bytes) {
  if (arena->newest != NULL && bytes <= arena->newest->capacity - arena->used)
    return true;
  const size_t capacity = bytes > CHUNK_SIZE ? bytes : CHUNK_SIZE;
  rpg_arena_chunk *chunk = rpg_host_resize(arena->allocator, NULL, sizeof *chunk + capacity);
  if (chunk == NULL)
    return false;
  chunk->older = arena->newest;
  chunk->capacity = capacity;
  arena->newest = chunk;
  arena->used = 0;
  return true;
}

void *rpg_arena_alloc(rpg_arena *arena, size_t count, size_t size) {
  const bool overflows = size != 0 && count > SIZE_MAX / 2 / size;
  const size_t bytes = (count * size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
  if (overflows || !rpg_arena_reserve(arena, bytes)) {
    arena->failed = true;
    return NULL;
  }
  arena->used += bytes;
  return memset((char *)arena->newest->words + arena->used - bytes, 0, bytes);
}

void *rpg_arena_copy(rpg_arena *arena, const void *bytes, size_t size) {
  void *copy = rpg_arena_alloc(arena, size + 1, 1);
  return copy == NULL || size == 0 ? copy : memcpy(copy, bytes, size);
}

void rpg_arena_rewind(rpg_arena *arena, rpg_arena mark) {
  while (arena->newest != mark.newest) {
    rpg_arena_chunk *chunk = arena->newest;
    arena->newest = chunk->older;
    rpg_host_free(chunk);
  }
  arena->used = mark.used;
}
