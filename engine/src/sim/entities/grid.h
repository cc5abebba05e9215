/* A uniform grid over x, y and z, for range queries.
 *
 * The first query builds it, and its cell size follows the radii that are asked for. Neither
 * affects a query's result. */
#ifndef RPG_GRID_H
#define RPG_GRID_H

#include "core/world.h"

/* The key of the cell that holds this position. */
uint64_t rpg_grid_key(const rpg_grid *grid, rpg_point position);
void rpg_grid_add(rpg_world *world, rpg_entity *entity);
void rpg_grid_remove(rpg_world *world, rpg_entity *entity);
void rpg_grid_move(rpg_world *world, rpg_entity *entity, rpg_point position);
/* The living within `radius`, in no order. Good until the next query. */
rpg_sort_buffer *rpg_grid_query(rpg_world *world, rpg_point centre, rpg_number radius);

#endif
