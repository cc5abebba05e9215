/* The cache of reads with tags. A stat's cell holds its plain value; what it comes to with other
 * tags is kept in one block for the stat, which is emptied whenever that cell becomes stale. */
#ifndef RPG_VARIANTS_H
#define RPG_VARIANTS_H

#include "sim/stats/cell.h"

#include <string.h>

typedef struct rpg_variant_key {
  uint32_t tags;   /* rpg_serial_for_filters(); 0 for none */
  uint16_t facet;  /* RPG_FACETS: the stat's modifiers as gathered, for a read from any base */
  uint16_t target; /* whether the read has one */
} rpg_variant_key;

typedef struct rpg_variant {
  rpg_variant_key key;
  uint16_t distance, size; /* of its contents, in bytes; the first is from here */
  /* 0; or, if it depends on the target, the one outermost read for which it holds. */
  uint32_t read;
} rpg_variant;

/* Their contents follow the last one, so that a search reads nothing but keys. */
typedef struct rpg_variants {
  uint16_t count;
  uint16_t used, room; /* bytes */
  _Alignas(rpg_number) rpg_variant items[];
} rpg_variants;

static inline void *rpg_variant_contents(const rpg_variant *variant) {
  return (char *)variant + variant->distance;
}

static inline rpg_number *rpg_variant_number(const rpg_variant *variant) {
  return rpg_variant_contents(variant);
}

static inline rpg_list_key rpg_variants_key(const rpg_cell *cell) {
  return rpg_key(RPG_KEPT_VARIANTS, (uint32_t)cell->key / RPG_FACETS, 0);
}

/* Null if there is none. */
static RPG_INLINE rpg_variant *rpg_variant_find(const rpg_entity *entity, const rpg_cell *cell,
                                                rpg_variant_key key) {
  if ((cell->flags & RPG_CELL_HAS_VARIANTS) == 0)
    return NULL;
  rpg_variants *all = rpg_map_get(&entity->keyed_lists, rpg_variants_key(cell));
  for (rpg_variant *variant = all->items; variant < all->items + all->count; variant++)
    if (memcmp(&variant->key, &key, sizeof key) == 0)
      return variant;

  return NULL;
}

/* Makes room for one with `size` bytes of contents, in place of any with that key. The stat's
 * others may be dropped for it. Null if it is too large to keep. */
rpg_variant *rpg_variant_add(rpg_world *world, rpg_entity *entity, rpg_cell *cell,
                             rpg_variant_key key, size_t size);
void rpg_variants_free(rpg_world *world, rpg_entity *entity);

#endif
