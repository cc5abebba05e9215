#include "stats/cell.h"

#include "stats/shelf.h"

#include <string.h>

static unsigned first_not_below(const rpg_entity *entity, unsigned key) {
  unsigned low = 0;
  unsigned high = entity->cell_count;
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    if (entity->cells[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

rpg_cell *rpg_cell_search(const rpg_entity *entity, unsigned key) {
  const unsigned at = first_not_below(entity, key);
  return at < entity->cell_count && entity->cells[at].key == key ? &entity->cells[at] : NULL;
}

RPG_OUT_OF_LINE rpg_cell *rpg_cell_find(const rpg_entity *entity, rpg_value *value) {
  rpg_cell *cell = rpg_cell_search(entity, value->key);
  if (cell != NULL) {
    value->cell_hint = (uint16_t)(cell - entity->cells);
  }
  return cell;
}

rpg_cell *rpg_cell_open(rpg_world *world, rpg_entity *entity, unsigned key, unsigned flags) {
  const unsigned at = first_not_below(entity, key);
  const unsigned count = entity->cell_count;
  if (at < count && entity->cells[at].key == key) {
    return &entity->cells[at];
  }
  if (count == entity->cell_capacity) {
    /* Slowly: there are many entities, and each soon has all the cells that it will ever use. */
    const size_t capacity = (size_t)rpg_min(count + 1 + count / 8, UINT16_MAX);
    entity->cells = rpg_resize(world->zone, entity->cells, count * sizeof(rpg_cell),
                               capacity * sizeof(rpg_cell));
    entity->cell_capacity = (uint16_t)capacity;
  }
  memmove(&entity->cells[at + 1], &entity->cells[at], (count - at) * sizeof(rpg_cell));
  entity->cell_count++;
  entity->cell_bits |= rpg_value_bit(key / RPG_FACETS);
  entity->cells[at] = (rpg_cell){.key = (uint16_t)key, .flags = (uint16_t)flags};
  rpg_shelf_update(world, entity);
  return &entity->cells[at];
}

void rpg_cells_trim(rpg_world *world, rpg_entity *entity) {
  const size_t size = entity->cell_count * sizeof(rpg_cell);
  rpg_cell *cells = size == 0 ? NULL : memcpy(rpg_alloc(world->zone, size), entity->cells, size);
  rpg_free(world->zone, entity->cells, entity->cell_capacity * sizeof(rpg_cell));
  entity->cells = cells;
  entity->cell_capacity = entity->cell_count;
  rpg_shelf_update(world, entity);
}

void rpg_cells_free(rpg_world *world, rpg_entity *entity) {
  rpg_free(world->zone, entity->cells, entity->cell_capacity * sizeof(rpg_cell));
  entity->cells = NULL;
  entity->cell_count = entity->cell_capacity = 0;
  rpg_shelf_update(world, entity);
}
