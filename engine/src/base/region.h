/* Regions: blocks that are freed together, so that a failed definition leaves nothing behind. */
#ifndef RPG_REGION_H
#define RPG_REGION_H

#include "base/heap.h"

typedef struct rpg_region {
  rpg_zone *zone;
  struct rpg_region_block *blocks;
} rpg_region;

/* Zeroed. Null for size 0. */
void *rpg_region_alloc(rpg_region *region, size_t size);
void *rpg_region_copy(rpg_region *region, const void *bytes, size_t size);
/* Null for null. */
const char *rpg_region_text(rpg_region *region, const char *text);
/* The region may lie in one of its own blocks. */
void rpg_region_free(rpg_region region);

#define RPG_REGION_NEW(region, type, count)                                                        \
  ((type *)rpg_region_alloc(region, sizeof(type) * (count)))

#endif
