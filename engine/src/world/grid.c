#include "stats/motion.h"
#include "world/world.h"

enum { MIN_SHIFT = 10, MAX_SHIFT = 62 };

/* Biased, so that the shift is of an unsigned number and keeps the order. */
static uint64_t cell_along(rpg_number coordinate, int shift) {
  return ((uint64_t)coordinate ^ UINT64_C(1) << 63) >> shift;
}

/* Cells 2^31 apart share a key. A query spans fewer, and tests every distance anyway. */
static uint64_t cell_key(uint64_t column, uint64_t row) {
  return UINT64_C(1) << 63 | (column & INT32_MAX) << 31 | (row & INT32_MAX);
}

uint64_t rpg_grid_key(const rpg_grid *grid, rpg_point position) {
  return cell_key(cell_along(position.x, grid->shift), cell_along(position.y, grid->shift));
}

void rpg_grid_add(rpg_world *world, rpg_entity *entity) {
  rpg_grid *grid = &world->grid;
  entity->in_grid = grid->shift != 0;
  if (entity->in_grid) {
    rpg_map_entry *cell =
        rpg_map_put(world->zone, &grid->cells, rpg_grid_key(grid, entity->position));
    rpg_list_append(&cell->list, &entity->in_cell);
  }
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
  const bool crosses =
      entity->in_grid && rpg_grid_key(grid, position) != rpg_grid_key(grid, entity->position);
  if (crosses) {
    rpg_grid_remove(world, entity);
  }
  entity->position = position;
  if (crosses) {
    rpg_grid_add(world, entity);
  }
}

static int fitting_shift(rpg_number radius) {
  int shift = MIN_SHIFT;
  while (shift < MAX_SHIFT && radius >> (shift + 1) != 0) {
    shift++;
  }
  return shift;
}

static void rebuild(rpg_world *world, int shift) {
  rpg_grid *grid = &world->grid;
  rpg_map_free(world->zone, &grid->cells);
  grid->shift = shift;
  grid->waste = 0;
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world) {
    rpg_grid_add(world, entity);
  }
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
    if (rpg_max(x, y) > query->radius || rpg_min(x, y) < -query->radius || !entity->alive) {
      continue;
    }
    const rpg_wide squared =
        rpg_squared_length(x, y, rpg_subtract(entity->position.z, query->centre.z));
    if (!rpg_wide_less(query->reach, squared)) {
      RPG_PUSH(world->zone, world->grid.hits,
               (rpg_ranked){entity, {squared.high, squared.low, entity->number}});
    }
  }
}

static void search_cells(rpg_world *world, search *query) {
  const rpg_grid *grid = &world->grid;
  const uint64_t left = cell_along(rpg_subtract(query->centre.x, query->radius), grid->shift);
  const uint64_t top = cell_along(rpg_subtract(query->centre.y, query->radius), grid->shift);
  const uint64_t width =
      cell_along(rpg_add(query->centre.x, query->radius), grid->shift) - left + 1;
  const uint64_t height =
      cell_along(rpg_add(query->centre.y, query->radius), grid->shift) - top + 1;
  if (width > grid->cells.capacity / height) {
    for (uint32_t i = 0; i < grid->cells.capacity; i++) {
      search_cell(world, query, grid->cells.entries[i].list);
    }
    return;
  }
  for (uint64_t column = left; column < left + width; column++) {
    for (uint64_t row = top; row < top + height; row++) {
      search_cell(world, query, rpg_map_list(&grid->cells, cell_key(column, row)));
    }
  }
}

rpg_ranking *rpg_grid_query(rpg_world *world, rpg_point centre, rpg_number radius) {
  rpg_grid *grid = &world->grid;
  grid->hits.count = 0;
  rpg_motions_update_grid(world);
  if (radius < 0) {
    return &grid->hits;
  }
  /* Rebuilding costs about as much as a few passes over the entities, so it waits until ill-fitting
   * cells have wasted that much. */
  const int shift = fitting_shift(radius);
  const uint64_t rebuild_cost = (uint64_t)world->entities.count * 8;
  if (grid->shift == 0 || (grid->waste > rebuild_cost && shift != grid->shift)) {
    rebuild(world, shift);
  }
  search query = {centre, radius, rpg_squared_reach(radius), 0};
  search_cells(world, &query);
  const uint64_t fair_work = 32 + (uint64_t)grid->hits.count * 8;
  if (query.work > fair_work && shift != grid->shift) {
    grid->waste += query.work - fair_work;
  }
  rpg_charge(world, query.work);
  return &grid->hits;
}
