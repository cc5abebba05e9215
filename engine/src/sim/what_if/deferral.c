/* Answering a what-if's reader from a projection, and making the change once that is not enough. */
#include "sim/what_if/deferral.h"

static rpg_deferral *deferral_of(const rpg_world *world) {
  return (rpg_deferral *)world->what_ifs.innermost;
}

/* ---- The two calls that do without rpg_need_world() ---- */

/* rpg_get() takes cached values straight from the cell index. */
static void hide_cells(rpg_world *world, const rpg_entity *entity) {
  *rpg_cell_index_of(world, entity) = (rpg_cell_index){0};
}

/* rpg_is_live() says whether the effects that go are still there. */
static void set_live(const rpg_swap *swap, bool is_live) {
  for (uint32_t i = 0; i < swap->count; i++)
    if (swap->parts[i].leaving != NULL)
      swap->parts[i].leaving->object.live = is_live;
}

static void stop_deferring(rpg_world *world, const rpg_deferral *self) {
  world->what_ifs.make_deferred = NULL;
  rpg_cell_index_update(world, self->supposition.entity);
  set_live(&self->swap, true);
}

/* ---- Projecting, and making ---- */

/* Which of the two a reader causes can depend on the caches of a binding, so rpg_defer() charges
 * one price for both. This turns what they have put on the meter since into overhead. */
static void count_as_overhead(rpg_world *world, uint64_t meter) {
  const uint64_t spent = world->calls.budget.meter - meter;
  world->calls.budget.meter = meter;
  rpg_charge_cache_miss(world, spent);
}

static bool project(rpg_world *world, rpg_deferral *self) {
  const uint64_t meter = world->calls.budget.meter;
  self->is_projected = rpg_project(world, self->supposition.entity, &self->swap, &self->projection);
  count_as_overhead(world, meter);
  return self->is_projected;
}

static rpg_status make(rpg_world *world) {
  rpg_deferral *self = deferral_of(world);
  const uint64_t meter = world->calls.budget.meter;
  stop_deferring(world, self);
  self->status = rpg_suppose_all(world, (rpg_change_list){self->change, 1}, true);
  count_as_overhead(world, meter);
  return self->status;
}

static void keep_deferring(rpg_world *world, const rpg_deferral *self) {
  world->what_ifs.make_deferred = make;
  hide_cells(world, self->supposition.entity);
}

/* ---- For what_if.c and rpg_get() ---- */

bool rpg_defer(rpg_world *world, rpg_deferral *self, const rpg_change *change) {
  const rpg_entity *entity = self->supposition.entity;
  self->id = RPG_ID(rpg_entity_id, world, entity);
  self->change = change;
  self->status = RPG_OK;
  self->is_projected = false;
  self->projection = (rpg_projection){.has_neighbours = true, .items = self->differences};
  if (!rpg_swap_of(world, entity, change, &self->swap))
    return false;
  rpg_charge(world, (uint64_t)self->swap.count * 2 * RPG_CALL_COST);
  /* The others' cached values are read without a word, so nothing may turn out to move them. */
  const bool reaches_others = rpg_keyed_list_of(entity, RPG_LIST_AURAS).first != NULL ||
                              rpg_keyed_list_of(entity, RPG_LIST_DEPENDANTS).first != NULL;
  if (reaches_others && !project(world, self))
    return false;
  set_live(&self->swap, false);
  keep_deferring(world, self);
  return true;
}

static const rpg_stat_difference *difference_in(const rpg_projection *projection, rpg_name name) {
  for (uint32_t i = 0; i < projection->count; i++)
    if (RPG_SAME(projection->items[i].name, name))
      return &projection->items[i];
  return NULL;
}

rpg_status rpg_get_projected(rpg_world *world, rpg_entity_id id, rpg_name name,
                             rpg_number *number) {
  rpg_deferral *self = deferral_of(world);
  world->what_ifs.make_deferred = NULL;
  if (!self->is_projected && !project(world, self)) {
    RPG_TRY(make(world));
    return rpg_get(world, id, name, number);
  }
  const rpg_stat_difference *difference =
      RPG_SAME(id, self->id) ? difference_in(&self->projection, name) : NULL;
  const rpg_status status = difference == NULL ? rpg_get(world, id, name, number) : RPG_OK;
  if (difference != NULL)
    RPG_OUT(number, difference->after);
  keep_deferring(world, self);
  return status;
}

rpg_status rpg_end_deferral(rpg_world *world, const rpg_deferral *self) {
  if (!self->supposition.has_begun)
    stop_deferring(world, self);
  return self->status;
}
