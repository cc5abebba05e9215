#include "sim/stats/variants.h"

/* A look-up walks the block, so one that has grown this large starts over. */
enum { MOST_BYTES = 8192, MOST_BYTES_OF_ONE = UINT16_MAX - MOST_BYTES };

rpg_variant *rpg_variant_add(rpg_world *world, rpg_entity *entity, rpg_cell *cell,
                             rpg_variant_key key, size_t size) {
  rpg_variant *outdated = rpg_variant_find(entity, cell, key);
  if (outdated != NULL && outdated->size >= size)
    return outdated;
  if (size > MOST_BYTES_OF_ONE)
    return NULL;
  const size_t added = sizeof(rpg_variant) + size;
  rpg_map_entry *entry = rpg_keyed_list_entry(world, entity, rpg_variants_key(cell));
  rpg_variants *all = entry->pointer;
  const bool keeps_others = (cell->flags & RPG_CELL_HAS_VARIANTS) != 0 && outdated == NULL &&
                            all->used + added <= MOST_BYTES;
  const size_t used = keeps_others ? all->used : 0;
  const size_t count = keeps_others ? all->count : 0;
  if (all == NULL || used + added > all->room) {
    all = entry->pointer = rpg_resize(world->zone, all, all == NULL ? 0 : sizeof *all + all->room,
                                      sizeof *all + used + added);
    all->room = (uint16_t)(used + added);
  }
  rpg_variant *variant = &all->items[count];
  const size_t earlier_contents = used - count * sizeof *variant;
  memmove(variant + 1, variant, earlier_contents);
  for (size_t i = 0; i < count; i++)
    all->items[i].distance += (uint16_t)sizeof *variant;
  *variant = (rpg_variant){key, (uint16_t)(sizeof *variant + earlier_contents), (uint16_t)size, 0};
  all->count = (uint16_t)(count + 1);
  all->used = (uint16_t)(used + added);
  cell->flags |= RPG_CELL_HAS_VARIANTS;
  return variant;
}

void rpg_variants_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_VARIANTS) {
    const rpg_variants *all = entry->pointer;
    rpg_free(world->zone, entry->pointer, all == NULL ? 0 : sizeof *all + all->room);
    entry->pointer = NULL;
  }
  for (uint32_t i = 0; i < entity->cell_count; i++)
    rpg_cell_clear(&entity->cells[i], RPG_CELL_HAS_VARIANTS);
}
