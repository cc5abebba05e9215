/* Creating, invalidating and freeing the cells of tags. */
#include "sim/stats/tag_cells.h"

#include "sim/stats/change.h"

enum { CELLS_OF_A_TAG = 2 };

static rpg_cell *open_cell(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag) {
  rpg_map_entry *entry =
      rpg_keyed_list_entry(world, entity, rpg_key(RPG_KEPT_TAG_CELLS, 0, tag->name.index));
  if (entry->pointer == NULL) {
    rpg_cell *cells = entry->pointer = rpg_alloc(world->zone, CELLS_OF_A_TAG * sizeof *cells);
    cells[0].flags = RPG_CELL_HAS_SUMS;
    cells[1] = (rpg_cell){.key = RPG_FACET_SUMMED, .flags = RPG_CELL_SUMMED};
  }
  return entry->pointer;
}

rpg_cell *rpg_invalidate_tag(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag) {
  if (!entity->has_tag_modifiers) {
    /* Until now its constant stats were read without a cell, so any of them may be known. */
    entity->has_tag_modifiers = true;
    rpg_invalidate_all(world, entity);
  }
  rpg_charge_walk(world, entity->cell_count);
  for (uint32_t i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_KNOWN) != 0 &&
        rpg_tags_have(rpg_cell_value(world, cell)->tags, tag))
      (void)rpg_invalidate(world, entity, rpg_cell_value(world, cell));
  }
  if (entity->cache_shed)
    rpg_invalidate_all(world, entity);
  return open_cell(world, entity, tag);
}

void rpg_tag_cells_free_empty(rpg_world *world, rpg_entity *entity) {
  uint32_t at = 0;
  for (rpg_map_entry *entry = rpg_keyed_list_next(entity, RPG_KEPT_TAG_CELLS, &at); entry != NULL;
       entry = rpg_keyed_list_next(entity, RPG_KEPT_TAG_CELLS, &at)) {
    rpg_cell *cells = entry->pointer;
    if (cells[0].modifiers.first == NULL && cells[1].modifiers.first == NULL) {
      rpg_free(world->zone, cells, CELLS_OF_A_TAG * sizeof *cells);
      rpg_map_erase(&entity->keyed_lists, entry);
      at--; /* another entry may have moved into its place */
    }
  }
}

void rpg_tag_cells_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    rpg_free(world->zone, entry->pointer, CELLS_OF_A_TAG * sizeof(rpg_cell));
}
