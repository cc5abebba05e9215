/* Regions, as linked lists of blocks. */
#include "base/region.h"

#include <string.h>

typedef struct rpg_region_block {
  _Alignas(8) struct rpg_region_block *next; /* what follows is aligned as any block is */
} rpg_region_block;

void *rpg_region_alloc(rpg_region *region, size_t size) {
  if (size == 0)
    return NULL;
  rpg_region_block *block = rpg_alloc(region->zone, sizeof *block + size);
  block->next = region->blocks;
  region->blocks = block;
  return block + 1;
}

void *rpg_region_copy(rpg_region *region, const void *bytes, size_t size) {
  return size == 0 ? NULL : memcpy(rpg_region_alloc(region, size), bytes, size);
}

const char *rpg_region_text(rpg_region *region, const char *text) {
  return text == NULL ? NULL : rpg_region_copy(region, text, strlen(text) + 1);
}

void rpg_region_free(rpg_region region) {
  while (region.blocks != NULL) {
    rpg_region_block *block = region.blocks;
    region.blocks = block->next;
    rpg_free(region.zone, block, rpg_size_to_free(region.zone, block));
  }
}
