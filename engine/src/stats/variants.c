#include "stats/variants.h"

/* A look-up walks the block, so one that has grown this large starts over. */
enum { MOST_BYTES = 2048 };

rpg_variant *rpg_variant_add(rpg_world *world, rpg_entity *entity, rpg_cell *cell,
                             rpg_variant_key key, size_t size) {
  size += sizeof(rpg_variant);
  rpg_variant *outdated = rpg_variant_find(entity, cell, key);
  if (outdated != NULL && outdated->size >= size) {
    return outdated;
  }
  rpg_map_entry *entry = rpg_roster_entry(world, entity, rpg_variants_key(cell));
  rpg_variants *all = entry->pointer;
  const bool keeps_others = (cell->flags & RPG_CELL_HAS_VARIANTS) != 0 && outdated == NULL &&
                            all->used + size <= MOST_BYTES;
  const size_t used = keeps_others ? all->used : 0;
  if (all == NULL || used + size > all->room) {
    all = entry->pointer = rpg_resize(world->zone, all, all == NULL ? 0 : sizeof *all + all->room,
                                      sizeof *all + used + size);
    all->room = (uint32_t)(used + size);
  }
  all->used = (uint32_t)(used + size);
  cell->flags |= RPG_CELL_HAS_VARIANTS;
  rpg_variant *variant = (rpg_variant *)((char *)all->contents + used);
  *variant = (rpg_variant){.key = key, .size = (uint32_t)size};
  return variant;
}

void rpg_variants_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_VARIANTS) {
    const rpg_variants *all = entry->pointer;
    rpg_free(world->zone, entry->pointer, all == NULL ? 0 : sizeof *all + all->room);
    entry->pointer = NULL;
  }
  for (uint32_t i = 0; i < entity->cell_count; i++) {
    rpg_cell_clear(&entity->cells[i], RPG_CELL_HAS_VARIANTS);
  }
}
