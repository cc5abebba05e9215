#include "base/outside.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CHUNK_SIZE = 16384 };

void *rpg_room_for_one_more(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity) {
    return items;
  }
  const size_t grown = *capacity == 0 ? FIRST_CAPACITY : *capacity * 2;
  void *moved = realloc(items, grown * item_size);
  if (moved != NULL) {
    *capacity = grown;
  }
  return moved;
}

/* ---- Piles ---- */

typedef struct rpg_pile_chunk {
  struct rpg_pile_chunk *older;
  size_t capacity;
  uint64_t words[];
} rpg_pile_chunk;

static bool make_room(rpg_pile *pile, size_t bytes) {
  if (pile->newest != NULL && bytes <= pile->newest->capacity - pile->used) {
    return true;
  }
  const size_t capacity = bytes > CHUNK_SIZE ? bytes : CHUNK_SIZE;
  rpg_pile_chunk *chunk = malloc(sizeof *chunk + capacity);
  if (chunk == NULL) {
    return false;
  }
  chunk->older = pile->newest;
  chunk->capacity = capacity;
  pile->newest = chunk;
  pile->used = 0;
  return true;
}

void *rpg_pile_alloc(rpg_pile *pile, size_t count, size_t size) {
  const bool overflows = size != 0 && count > SIZE_MAX / 2 / size;
  const size_t bytes = (count * size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
  if (overflows || !make_room(pile, bytes)) {
    pile->failed = true;
    return NULL;
  }
  pile->used += bytes;
  return memset((char *)pile->newest->words + pile->used - bytes, 0, bytes);
}

void rpg_pile_rewind(rpg_pile *pile, rpg_pile mark) {
  while (pile->newest != mark.newest) {
    rpg_pile_chunk *chunk = pile->newest;
    pile->newest = chunk->older;
    free(chunk);
  }
  pile->used = mark.used;
}
