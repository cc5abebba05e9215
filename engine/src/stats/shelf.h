/* A read in a large world waits for memory, not for the processor. So a small table says, by id,
 * where each entity's cells lie, and a cached value is read without a visit to its entity. */
#ifndef RPG_SHELF_H
#define RPG_SHELF_H

#include "stats/cell.h"

static inline rpg_shelf rpg_shelf_for(const rpg_world *world, const rpg_entity *entity) {
  const uint32_t generation = rpg_objects_handle(&world->objects, entity).generation;
  return entity->readable ? (rpg_shelf){entity->cells, entity->cell_count, generation}
                          : (rpg_shelf){0};
}

static inline rpg_shelf *rpg_shelf_of(const rpg_world *world, const rpg_entity *entity) {
  return &world->shelves.items[entity->object.slot / RPG_ID_TABLES];
}

/* After its cells have moved or changed in number, or it has become readable or ceased to be. */
static inline void rpg_shelf_update(rpg_world *world, const rpg_entity *entity) {
  *rpg_shelf_of(world, entity) = rpg_shelf_for(world, entity);
}

/* The value's cell, if it is fresh and lies where it was found last; else null. */
static RPG_INLINE const rpg_cell *rpg_shelved_cell(const rpg_world *world, rpg_entity_id id,
                                                   const rpg_value *value) {
  const uint32_t row = id.index / RPG_ID_TABLES;
  if (row >= world->shelves.count) {
    return NULL;
  }
  const rpg_shelf *shelf = &world->shelves.items[row];
  if (shelf->generation != id.generation || value->cell_hint >= shelf->cell_count) {
    return NULL;
  }
  const rpg_cell *cell = &shelf->cells[value->cell_hint];
  return cell->key == value->key && (cell->flags & RPG_CELL_STALE) == 0 ? cell : NULL;
}

#endif
