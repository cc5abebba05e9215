/* A uniform grid over x, y and z, for range queries.
 *
 * The first query builds it. Its cell size follows the radii that are asked for or, where a radius
 * says little of what a search will visit, the spacing of the entities. Neither affects a result.
 */
#ifndef RPG_GRID_H
#define RPG_GRID_H

#include "sim/entities/area.h"

/* The key of the cell that holds this position. */
uint64_t rpg_grid_key(const rpg_grid *grid, rpg_point position);
void rpg_grid_add(rpg_world *world, rpg_entity *entity);
void rpg_grid_remove(rpg_world *world, rpg_entity *entity);
void rpg_grid_move(rpg_world *world, rpg_entity *entity, rpg_point position);
/* The living within `radius`, in no order. Good until the next query. */
rpg_sort_buffer *rpg_grid_query(rpg_world *world, rpg_point centre, rpg_number radius);

typedef bool rpg_entity_filter(const rpg_entity *entity, const void *context);
/* The nearest `limit` of the living in the area that pass the filter: nearest first, then oldest.
 * Good until the next query. */
const rpg_sort_buffer *rpg_grid_search(rpg_world *world, const rpg_area *area, size_t limit,
                                       rpg_entity_filter *filter, const void *context);

#endif
