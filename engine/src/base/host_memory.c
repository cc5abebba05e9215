/* Growing arrays and arenas, on malloc(). */
#include "base/host_memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CHUNK_SIZE = 16384 };

void *rpg_room_for_one_more(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  const size_t grown = *capacity == 0 ? FIRST_CAPACITY : *capacity * 2;
  void *moved = realloc(items, grown * item_size);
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
  rpg_arena_chunk *chunk = malloc(sizeof *chunk + capacity);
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

void rpg_arena_rewind(rpg_arena *arena, rpg_arena mark) {
  while (arena->newest != mark.newest) {
    rpg_arena_chunk *chunk = arena->newest;
    arena->newest = chunk->older;
    free(chunk);
  }
  arena->used = mark.used;
}
