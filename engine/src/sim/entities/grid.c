/* Maintaining and searching the spatial grid. */
#include "sim/entities/grid.h"
#include "core/world.h"
#include "sim/stats/motion.h"

enum { MIN_SHIFT = 10, MAX_SHIFT = 62, KEY_BITS = 21, KEY_SPAN = 1 << KEY_BITS };

static uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* Biased, so that the shift is of an unsigned number and keeps the order. */
static uint64_t cell_along(rpg_number coordinate, int shift) {
  return ((uint64_t)coordinate ^ UINT64_C(1) << 63) >> shift;
}

/* Cells KEY_SPAN apart share a key. A query spans fewer, and tests every distance anyway. */
static uint64_t cell_key(uint64_t x, uint64_t y, uint64_t z) {
  return UINT64_C(1) << 63 | x % KEY_SPAN << 2 * KEY_BITS | y % KEY_SPAN << KEY_BITS | z % KEY_SPAN;
}

uint64_t rpg_grid_key(const rpg_grid *grid, rpg_point position) {
  return cell_key(cell_along(position.x, grid->shift), cell_along(position.y, grid->shift),
                  cell_along(position.z, grid->shift));
}

static void widen_bounds(rpg_grid *grid, rpg_point position) {
  const rpg_number coordinates[RPG_AXES] = {position.x, position.y, position.z};
  for (int axis = 0; axis < RPG_AXES; axis++) {
    const uint64_t cell = cell_along(coordinates[axis], grid->shift);
    grid->bounds.low[axis] = rpg_lesser(grid->bounds.low[axis], cell);
    grid->bounds.high[axis] = greater(grid->bounds.high[axis], cell);
  }
}

void rpg_grid_add(rpg_world *world, rpg_entity *entity) {
  rpg_grid *grid = &world->grid;
  entity->in_grid = grid->shift != 0;
  if (entity->in_grid) {
    rpg_map_entry *cell =
        rpg_map_put(world->zone, &grid->cells, rpg_grid_key(grid, entity->position));
    rpg_list_append(&cell->list, &entity->in_cell);
    widen_bounds(grid, entity->position);
  }
}

static bool share_cell(const rpg_grid *grid, rpg_point a, rpg_point b) {
  return (uint64_t)((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z)) >> grid->shift == 0;
}

void rpg_grid_remove(rpg_world *world, rpg_entity *entity) {
  if (entity->in_grid) {
    rpg_map_unlist(&world->grid.cells, rpg_grid_key(&world->grid, entity->position),
                   &entity->in_cell);
    entity->in_grid = false;
  }
}

void rpg_grid_move(rpg_world *world, rpg_entity *entity, rpg_point position) {
  const rpg_grid *grid = &world->grid;
  const bool crosses = entity->in_grid && !share_cell(grid, position, entity->position);
  if (crosses)
    rpg_grid_remove(world, entity);
  entity->position = position;
  if (crosses)
    rpg_grid_add(world, entity);
}

static int fitting_shift(rpg_number radius) {
  int shift = MIN_SHIFT;
  while (shift < MAX_SHIFT && radius >> (shift + 1) != 0)
    shift++;
  return shift;
}

static void rebuild(rpg_world *world, int shift) {
  rpg_grid *grid = &world->grid;
  rpg_map_free(world->zone, &grid->cells);
  grid->shift = shift;
  grid->waste = 0;
  grid->bounds = (rpg_cell_box){.low = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    rpg_grid_add(world, entity);
}

typedef struct search {
  rpg_point centre;
  rpg_number radius;
  rpg_wide reach;
  uint64_t work;
} search;

static void search_cell(rpg_world *world, search *query, rpg_list cell) {
  query->work++;
  RPG_EACH (rpg_entity, entity, cell, in_cell) {
    query->work++;
    const rpg_number x = rpg_subtract(entity->position.x, query->centre.x);
    const rpg_number y = rpg_subtract(entity->position.y, query->centre.y);
    if (rpg_max(x, y) > query->radius || rpg_min(x, y) < -query->radius || !entity->alive)
      continue;
    const rpg_wide squared =
        rpg_squared_length(x, y, rpg_subtract(entity->position.z, query->centre.z));
    if (!rpg_wide_less(query->reach, squared)) {
      RPG_PUSH(world->zone, world->grid.hits,
               (rpg_sort_item){entity, {squared.high, squared.low, entity->number}});
    }
  }
}

static void search_cells(rpg_world *world, search *query) {
  const rpg_grid *grid = &world->grid;
  const rpg_number centre[RPG_AXES] = {query->centre.x, query->centre.y, query->centre.z};
  rpg_cell_box box;
  uint64_t volume = 1;
  for (int axis = 0; axis < RPG_AXES; axis++) {
    box.low[axis] = greater(cell_along(rpg_subtract(centre[axis], query->radius), grid->shift),
                            grid->bounds.low[axis]);
    box.high[axis] = rpg_lesser(cell_along(rpg_add(centre[axis], query->radius), grid->shift),
                                grid->bounds.high[axis]);
    if (box.low[axis] > box.high[axis])
      return;
    volume *= rpg_lesser(box.high[axis] - box.low[axis] + 1, KEY_SPAN);
  }
  if (volume > grid->cells.capacity || volume >= KEY_SPAN) {
    for (uint32_t i = 0; i < grid->cells.capacity; i++)
      search_cell(world, query, grid->cells.entries[i].list);
    return;
  }
  for (uint64_t z = box.low[2]; z <= box.high[2]; z++) {
    for (uint64_t x = box.low[0]; x <= box.high[0]; x++)
      for (uint64_t y = box.low[1]; y <= box.high[1]; y++)
        search_cell(world, query, rpg_map_list(&grid->cells, cell_key(x, y, z)));
  }
}

rpg_sort_buffer *rpg_grid_query(rpg_world *world, rpg_point centre, rpg_number radius) {
  rpg_grid *grid = &world->grid;
  grid->hits.count = 0;
  rpg_motions_update_grid(world);
  if (radius < 0)
    return &grid->hits;
  /* Rebuilding costs about as much as a few passes over the entities, so it waits until ill-fitting
   * cells have wasted that much. */
  const int shift = fitting_shift(radius);
  const uint64_t rebuild_cost = (uint64_t)world->entities.count * 8;
  if (grid->shift == 0 || (grid->waste > rebuild_cost && shift != grid->shift))
    rebuild(world, shift);
  search query = {centre, radius, rpg_squared_reach(radius), 0};
  search_cells(world, &query);
  const uint64_t fair_work = 32 + (uint64_t)grid->hits.count * 8;
  if (query.work > fair_work && shift != grid->shift)
    grid->waste += query.work - fair_work;
  rpg_charge(world, query.work);
  return &grid->hits;
}
