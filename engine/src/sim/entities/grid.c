/* Maintaining and searching the spatial grid. */
#include "sim/entities/grid.h"
#include "core/world.h"
#include "sim/stats/motion.h"

#include <assert.h>

enum { MIN_SHIFT = 10, MAX_SHIFT = 62, KEY_BITS = 21, KEY_SPAN = 1 << KEY_BITS };
/* What rebuilding costs for each entity, in the units of a query's work. */
enum { REBUILD_COST = 8 };

static uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* Biased, so that the shift is of an unsigned number and keeps the order. */
static uint64_t cell_along(rpg_number coordinate, int shift) {
  return ((uint64_t)coordinate ^ UINT64_C(1) << 63) >> shift;
}

/* Cells KEY_SPAN apart share a key. Every query tests the positions that it finds. */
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
  grid->waste = grid->search_waste = 0;
  grid->bounds = (rpg_cell_box){.low = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
  RPG_EACH (rpg_entity, entity, world->entities.all, in_world)
    rpg_grid_add(world, entity);
}

/* False if no cell within `radius` along each axis has been used. */
static RPG_INLINE bool find_cells_around(const rpg_grid *grid, const rpg_number centre[RPG_AXES],
                                         rpg_number radius, rpg_cell_box *box) {
  for (int axis = 0; axis < RPG_AXES; axis++) {
    box->low[axis] = greater(cell_along(rpg_subtract(centre[axis], radius), grid->shift),
                             grid->bounds.low[axis]);
    box->high[axis] =
        rpg_lesser(cell_along(rpg_add(centre[axis], radius), grid->shift), grid->bounds.high[axis]);
    if (box->low[axis] > box->high[axis])
      return false;
  }
  return true;
}

/* ---- Everything within a radius ---- */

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
  if (!find_cells_around(grid, centre, query->radius, &box))
    return;
  uint64_t volume = 1;
  for (int axis = 0; axis < RPG_AXES; axis++)
    volume *= rpg_lesser(box.high[axis] - box.low[axis] + 1, KEY_SPAN);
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
  const uint64_t rebuild_cost = (uint64_t)world->entities.count * REBUILD_COST;
  if (grid->shift == 0 || (grid->waste > rebuild_cost && shift != grid->shift))
    rebuild(world, shift);
  search query = {centre, radius, rpg_squared_reach(radius), 0};
  search_cells(world, &query);
  const uint64_t fair_work = 32 + (uint64_t)grid->hits.count * 8;
  if (query.work > fair_work && shift != grid->shift)
    grid->waste += query.work - fair_work;
  rpg_charge(world, RPG_CALL_COST + 2 * (uint64_t)grid->hits.count);
  rpg_charge_cache_miss(world, query.work); /* it follows the size of the cells */
  return &grid->hits;
}

/* ---- The nearest in an area ----
 * A best-first search. One heap holds boxes of cells and entities, by their distance from the
 * origin. A box that comes to the top is halved, or opened if it is one cell; an entity that does
 * is the next result. So a search visits only the cells along its area, up to its limit. */

enum { ENTITIES_PER_CELL = 4, BOX_COST = 4, HIT_COST = 4, FEW_BOXES = 32 };

/* In the last key. At equal distances boxes come first, since one may hold an older entity. */
#define AFTER_BOXES (UINT64_C(1) << 63)

typedef struct area_search {
  rpg_world *world;
  const rpg_area *area;
  rpg_entity_filter *filter;
  const void *context;
  rpg_sort_buffer heap; /* a box's item is the grid, and its last key its place in `boxes` */
  uint64_t work;
} area_search;

/* Takes the largest cells that hold a few entities each, on average. Entities on one spot count as
 * one, since no size would part them. */
static void fit_to_spacing(rpg_world *world) {
  rpg_grid *grid = &world->grid;
  const int before = grid->shift;
  rebuild(world, MIN_SHIFT);
  const uint64_t spots = grid->cells.count;
  int fitting = MIN_SHIFT;
  for (int too_large = MAX_SHIFT + 1; too_large - fitting > 1;) {
    rebuild(world, (fitting + too_large) / 2);
    if ((uint64_t)grid->cells.count * ENTITIES_PER_CELL >= spots)
      fitting = grid->shift;
    else
      too_large = grid->shift;
  }
  if (grid->shift != fitting)
    rebuild(world, fitting);
  grid->confirmed_shift = fitting == before ? fitting : 0;
}

/* Measuring takes several rebuilds, so it waits for searches to have wasted as much; and longer
 * if it changed nothing the last time. */
static bool is_due_for_fitting(const rpg_world *world) {
  const rpg_grid *grid = &world->grid;
  const uint64_t patience = grid->shift == grid->confirmed_shift ? 16 : 2;
  return grid->shift == 0 ||
         grid->search_waste > (uint64_t)world->entities.count * REBUILD_COST * patience;
}

/* The inverse of cell_along() at a shift of 0. */
static rpg_number coordinate_at(uint64_t biased) {
  const uint64_t zero = cell_along(0, 0);
  return biased >= zero ? (rpg_number)(biased - zero) : -(rpg_number)(zero - biased - 1) - 1;
}

static void offer_entity(area_search *self, rpg_entity *entity) {
  rpg_wide squared;
  self->work++;
  if (entity->alive && rpg_area_contains(self->area, entity->position, &squared) &&
      self->filter(entity, self->context)) {
    rpg_push_heap(
        self->world->zone, &self->heap,
        (rpg_sort_item){entity, {squared.high, squared.low, AFTER_BOXES | entity->number}});
  }
}

static void offer_box(area_search *self, rpg_cell_box box) {
  rpg_grid *grid = &self->world->grid;
  const rpg_area *area = self->area;
  rpg_number low[RPG_AXES];
  rpg_number high[RPG_AXES];
  for (int axis = 0; axis < RPG_AXES; axis++) {
    const rpg_number origin = area->origin[axis];
    const rpg_number first = coordinate_at(box.low[axis] << grid->shift);
    const rpg_number last = coordinate_at(((box.high[axis] + 1) << grid->shift) - 1);
    low[axis] = rpg_max(first, rpg_subtract(origin, area->reach)) - origin;
    high[axis] = rpg_min(last, rpg_add(origin, area->reach)) - origin;
  }
  rpg_wide squared;
  self->work += BOX_COST;
  if (rpg_area_may_overlap(area, low, high, &squared)) {
    rpg_push_heap(self->world->zone, &self->heap,
                  (rpg_sort_item){grid, {squared.high, squared.low, grid->boxes.count}});
    RPG_PUSH(self->world->zone, grid->boxes, box);
  }
}

static void open_cell(area_search *self, const uint64_t cell[RPG_AXES]) {
  const rpg_grid *grid = &self->world->grid;
  const rpg_point corner = {coordinate_at(cell[0] << grid->shift),
                            coordinate_at(cell[1] << grid->shift),
                            coordinate_at(cell[2] << grid->shift)};
  const rpg_list members = rpg_map_list(&grid->cells, cell_key(cell[0], cell[1], cell[2]));
  RPG_EACH (rpg_entity, entity, members, in_cell) {
    /* The search may come to another cell with this key. */
    if (share_cell(grid, entity->position, corner))
      offer_entity(self, entity);
    else
      self->work++;
  }
}

static void open_box(area_search *self, rpg_cell_box box) {
  int longest = 0;
  for (int axis = 1; axis < RPG_AXES; axis++)
    if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest])
      longest = axis;
  if (box.low[longest] == box.high[longest]) {
    open_cell(self, box.low);
    return;
  }
  rpg_cell_box upper = box;
  box.high[longest] = box.low[longest] + (box.high[longest] - box.low[longest]) / 2;
  upper.low[longest] = box.high[longest] + 1;
  offer_box(self, box);
  offer_box(self, upper);
}

/* Starts the search again without boxes. */
static void offer_every_entity(area_search *self) {
  rpg_grid *grid = &self->world->grid;
  self->heap.count = grid->hits.count = grid->boxes.count = 0;
  RPG_EACH (rpg_entity, entity, self->world->entities.all, in_world)
    offer_entity(self, entity);
}

static void take_nearest(area_search *self, size_t limit) {
  rpg_world *world = self->world;
  rpg_grid *grid = &world->grid;
  while (self->heap.count > 0 && grid->hits.count < limit) {
    const rpg_sort_item nearest = rpg_pop_heap(&self->heap);
    if (nearest.keys[2] >= AFTER_BOXES)
      RPG_PUSH(world->zone, grid->hits, nearest);
    else if (grid->boxes.count > FEW_BOXES + world->entities.count / 4)
      offer_every_entity(self); /* which costs less than going on through empty space */
    else
      open_box(self, grid->boxes.items[nearest.keys[2]]);
  }
}

/* The whole of a circle needs no order of visits, and has a quicker loop. */
static void search_whole_circle(area_search *self) {
  const rpg_number *origin = self->area->origin;
  rpg_sort_buffer *hits =
      rpg_grid_query(self->world, (rpg_point){origin[0], origin[1], origin[2]}, self->area->reach);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < hits->count; i++)
    if (self->filter(hits->items[i].item, self->context))
      hits->items[kept++] = hits->items[i];
  hits->count = kept;
  rpg_sort(self->world->zone, hits);
}

static void search_best_first(area_search *self, size_t limit) {
  rpg_world *world = self->world;
  rpg_grid *grid = &world->grid;
  grid->hits.count = grid->boxes.count = 0;
  rpg_motions_update_grid(world);
  if (is_due_for_fitting(world))
    fit_to_spacing(world);
  rpg_cell_box box;
  if (!find_cells_around(grid, self->area->origin, self->area->reach, &box))
    return;
  self->heap = rpg_borrow_sort_buffer(world);
  offer_box(self, box);
  take_nearest(self, limit);
  rpg_return_sort_buffer(world, self->heap);
  const uint64_t fair_work = (FEW_BOXES + (uint64_t)grid->hits.count) * 2 * BOX_COST;
  if (self->work > fair_work)
    grid->search_waste += self->work - fair_work;
}

const rpg_sort_buffer *rpg_grid_search(rpg_world *world, const rpg_area *area, size_t limit,
                                       rpg_entity_filter *filter, const void *context) {
  area_search self = {.world = world, .area = area, .filter = filter, .context = context};
  /* rpg_grid_query() saturates its offsets, so at the greatest radius it takes what lies beyond. */
  if (area->shape == RPG_AREA_CIRCLE && limit >= world->entities.count &&
      area->reach < RPG_NUMBER_MAX)
    search_whole_circle(&self);
  else
    search_best_first(&self, limit);
  assert(world->grid.hits.count <= limit);
  rpg_charge(world, (uint64_t)(1 + world->grid.hits.count) * HIT_COST);
  rpg_charge_cache_miss(world, self.work);
  return &world->grid.hits;
}
