/* A uniform grid over x, y and z, for range queries. It is built by the first query, and its cell
 * size follows the radii that are asked for; neither has any bearing on a query's result. */
#ifndef RPG_GRID_H
#define RPG_GRID_H

#include "world/entity.h"

enum { RPG_AXES = 3 };

/* A box of cells, both corners included. */
typedef struct rpg_cell_box {
  uint64_t low[RPG_AXES], high[RPG_AXES];
} rpg_cell_box;

typedef struct rpg_grid {
  rpg_map cells;
  rpg_cell_box bounds;  /* of every cell used since it was built, so a flat map has one layer */
  int shift;            /* a cell is 2^shift steps wide; 0 while there is no grid */
  uint64_t waste;       /* work that cells of a fitting size would have saved */
  rpg_sort_buffer hits; /* of the last query: entities, with squared distance and number as keys */
} rpg_grid;

/* The key of the cell that holds this position. */
uint64_t rpg_grid_key(const rpg_grid *grid, rpg_point position);
void rpg_grid_add(rpg_world *world, rpg_entity *entity);
void rpg_grid_remove(rpg_world *world, rpg_entity *entity);
void rpg_grid_move(rpg_world *world, rpg_entity *entity, rpg_point position);
/* The living within `radius`, in no order. Good until the next query. */
rpg_sort_buffer *rpg_grid_query(rpg_world *world, rpg_point centre, rpg_number radius);

#endif
