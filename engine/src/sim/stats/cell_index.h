/* The cell index: a table from an entity's id to its cells.
 *
 * A read in a large world is bound by cache misses. With the index, a cached value is read without
 * loading its entity. */
#ifndef RPG_CELL_INDEX_H
#define RPG_CELL_INDEX_H

#include "sim/stats/cell.h"

static inline rpg_cell_index rpg_cell_index_for(const rpg_world *world, const rpg_entity *entity) {
  const uint32_t generation = rpg_objects_handle(&world->objects, entity).generation;
  return entity->readable ? (rpg_cell_index){entity->cells, entity->cell_count, generation}
                          : (rpg_cell_index){0};
}

static inline rpg_cell_index *rpg_cell_index_of(const rpg_world *world, const rpg_entity *entity) {
  return &world->cell_indexes.items[entity->object.slot / RPG_ID_TABLES];
}

/* After its cells have moved or changed in number, or it has become readable or ceased to be. */
static inline void rpg_cell_index_update(rpg_world *world, const rpg_entity *entity) {
  *rpg_cell_index_of(world, entity) = rpg_cell_index_for(world, entity);
}

/* The value's cell, if it is fresh and lies where it was found last; else null. */
static RPG_INLINE const rpg_cell *rpg_indexed_cell(const rpg_world *world, rpg_entity_id id,
                                                   const rpg_value *value) {
  const uint32_t row = id.index / RPG_ID_TABLES;
  if (row >= world->cell_indexes.count)
    return NULL;
  const rpg_cell_index *cell_index = &world->cell_indexes.items[row];
  if (cell_index->generation != id.generation || value->cell_hint >= cell_index->cell_count)
    return NULL;
  const rpg_cell *cell = &cell_index->cells[value->cell_hint];
  return cell->key == value->key && (cell->flags & RPG_CELL_STALE) == 0 ? cell : NULL;
}

#endif
