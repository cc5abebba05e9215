/* Beginning and ending a what-if, so that the entity's cache and its listeners are as they were. */
#include "sim/what_if/what_if.h"

#include "sim/entities/lifecycle.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"
#include "sim/what_if/deferral.h"

#include <string.h>

/* ---- The cache ----
 * A stat passes a change on to the channels only if it is known. So each stat that was known must
 * be so again afterwards, and since nothing has changed, its old result still holds. */

/* Reads the stat, if the cell is that of a stat's plain value. That may add cells. */
static void refresh(rpg_world *world, rpg_entity *entity, const rpg_cell *cell) {
  if (cell->key % RPG_FACETS == RPG_FACET_VALUE && rpg_is_derived(rpg_cell_value(world, cell)))
    (void)rpg_read(world, entity, rpg_cell_value(world, cell));
}

static void refresh_all(rpg_world *world, rpg_entity *entity) {
  for (uint32_t i = 0; i < entity->cell_count; i++)
    if (!rpg_is_fresh(&entity->cells[i]))
      refresh(world, entity, &entity->cells[i]);
}

static void copy_cache(rpg_world *world, rpg_entity *entity) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  refresh_all(world, entity);
  rpg_charge_cache_miss(world, entity->cell_count / 4);
  RPG_RESERVE(world->zone, what_ifs->cells, (size_t)what_ifs->cells.count + entity->cell_count + 1);
  if (entity->cell_count > 0)
    memcpy(what_ifs->cells.items + what_ifs->cells.count, entity->cells,
           entity->cell_count * sizeof(rpg_cell));
  what_ifs->cells.count += entity->cell_count;
}

static void restore_cache(rpg_world *world, const rpg_supposition *self, bool was_shed) {
  bool is_fresh = true;
  for (rpg_cell_change change = rpg_first_cell_change(world, self);
       rpg_next_cell_change(&change);) {
    rpg_cell *cell = change.cell;
    was_shed |= cell == NULL;
    if (cell == NULL || rpg_is_fresh(cell))
      continue;
    if (change.was != NULL && rpg_is_fresh(change.was)) {
      cell->value = change.was->value;
      cell->inputs = change.was->inputs;
      cell->flags |= RPG_CELL_KNOWN | (change.was->flags & RPG_CELL_BY_SITUATION);
      rpg_cell_clear(cell, RPG_CELL_STALE);
    }
    is_fresh &= change.was != NULL;
  }
  if (!is_fresh) /* A constant stat was known without a cell, and may have one now. */
    refresh_all(world, self->entity);
  self->entity->cache_shed |= was_shed; /* Only a real change may clear that. */
}

/* ---- The channels ---- */

/* The what-if settles the entity itself, and so keeps that channel. */
static rpg_muting mute(rpg_world *world, rpg_entity *entity) {
  rpg_muting were = {.unsettled = entity->changed[RPG_CHANNEL_SETTLE],
                     .logged_inputs = world->change_log.inputs,
                     .has_tag_modifiers = entity->has_tag_modifiers,
                     .has_shed_cache = entity->cache_shed};
  memcpy(were.interest, entity->interest, sizeof were.interest);
  memset(entity->interest, 0, sizeof entity->interest);
  entity->interest[RPG_CHANNEL_SETTLE] = were.interest[RPG_CHANNEL_SETTLE];
  entity->changed[RPG_CHANNEL_SETTLE] = 0;
  world->change_log.inputs = 0;
  entity->holds++;
  return were;
}

static void unmute(rpg_world *world, rpg_entity *entity, const rpg_muting *were) {
  for (rpg_channel channel = 0; channel < RPG_CHANNELS; channel++)
    entity->interest[channel] |= were->interest[channel];
  entity->changed[RPG_CHANNEL_SETTLE] = were->unsettled;
  world->change_log.inputs |= were->logged_inputs;
  /* The first modifier by tag tells everyone, which the first real one has yet to do. */
  entity->has_tag_modifiers = were->has_tag_modifiers;
  entity->holds--;
}

/* ---- Suppositions ---- */

void rpg_open_supposition(rpg_world *world, rpg_supposition *self, rpg_entity *entity) {
  *self = (rpg_supposition){
      .outer = world->what_ifs.innermost, .entity = entity, .region.zone = world->zone};
  world->what_ifs.innermost = self;
  world->calls.frozen++;
}

static void begin_changes(rpg_world *world, rpg_supposition *self) {
  self->has_begun = true;
  self->first_undo = world->what_ifs.undo_log.count;
  self->first_cell = world->what_ifs.cells.count;
  self->serial = world->serial;
  self->buried = world->objects.graveyard.count;
  copy_cache(world, self->entity);
  self->muting = mute(world, self->entity);
}

static void end_changes(rpg_world *world, const rpg_supposition *self) {
  rpg_undo_supposed(world);
  world->serial = self->serial;
  restore_cache(world, self, self->muting.has_shed_cache);
  world->what_ifs.cells.count = self->first_cell;
  rpg_objects_sweep_after(world, self->buried);
  unmute(world, self->entity, &self->muting);
}

void rpg_close_supposition(rpg_world *world, const rpg_supposition *self) {
  while (world->what_ifs.innermost != self->outer) {
    const rpg_supposition *innermost = world->what_ifs.innermost;
    if (innermost->has_begun)
      end_changes(world, innermost);
    world->calls.frozen--;
    world->what_ifs.innermost = innermost->outer;
    rpg_region_free(innermost->region);
  }
}

static rpg_status need_budget(rpg_world *world) {
  return rpg_budget_is_blown(&world->calls.budget)
             ? rpg_fail(world, RPG_ERROR_BUDGET, "ran too long without waiting")
             : RPG_OK;
}

/* Begins one for each of the others that the entity's auras concern. */
static rpg_status suppose_neighbours(rpg_world *world, rpg_supposition *self) {
  const rpg_sort_buffer neighbours = rpg_list_aura_neighbours(world, self->entity);
  rpg_status status = RPG_OK;
  for (uint32_t i = 0; status == RPG_OK && i < neighbours.count; i++) {
    status = need_budget(world);
    status = status == RPG_OK ? rpg_admit(world) : status;
    if (status == RPG_OK) {
      rpg_charge(world, (uint64_t)4 * RPG_CALL_COST);
      rpg_supposition *other = RPG_REGION_NEW(&self->region, rpg_supposition, 1);
      rpg_open_supposition(world, other, neighbours.items[i].item);
      begin_changes(world, other);
      rpg_follow_auras_of(world, self->entity);
      rpg_settle_supposed(world);
    }
  }
  rpg_return_sort_buffer(world, neighbours);
  return status;
}

rpg_status rpg_suppose_all(rpg_world *world, rpg_change_list changes, bool has_neighbours) {
  rpg_supposition *self = world->what_ifs.innermost;
  begin_changes(world, self);
  if (self->has_switched_aura)
    rpg_settle_supposed(world);
  rpg_status status = RPG_OK;
  for (size_t i = 0; status == RPG_OK && i < changes.count; i++) {
    status = need_budget(world);
    status = status == RPG_OK ? rpg_suppose(world, &changes.items[i]) : status;
    rpg_settle_supposed(world);
  }
  return status == RPG_OK && has_neighbours && self->has_changed_aura
             ? suppose_neighbours(world, self)
             : status;
}

/* ---- The API ---- */

static rpg_status find_subject(rpg_world *world, rpg_entity_id id, rpg_change_list changes,
                               rpg_entity **entity) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_items(world, changes.items, changes.count, "changes"));
  if (world->definitions.reload != NULL)
    return rpg_fail(world, RPG_ERROR_STATE, "cannot use what_if while a module is being reloaded");
  RPG_TRY(rpg_entity_to_change(world, id, entity));
  if (rpg_is_world(*entity))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "what_if is for an entity, not for the world");
  return rpg_admit(world);
}

RPG_OUT_OF_LINE static bool list_by_projection(rpg_world *world, rpg_entity *entity,
                                               const rpg_change *change) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  rpg_swap swap;
  if (!rpg_swap_of(world, entity, change, &swap))
    return false;
  RPG_RESERVE(world->zone, what_ifs->differences, RPG_MOST_PROJECTED);
  rpg_projection projection = {.items = what_ifs->differences.items};
  const bool holds = rpg_project(world, entity, &swap, &projection);
  what_ifs->differences.count = projection.stat_count;
  return holds;
}

static rpg_status list_by_undo_log(rpg_world *world, rpg_entity *entity, rpg_change_list changes) {
  rpg_supposition self;
  rpg_open_supposition(world, &self, entity);
  const rpg_status status = rpg_suppose_all(world, changes, false);
  const rpg_sort_buffer stats =
      status == RPG_OK ? rpg_differences_begin(world) : (rpg_sort_buffer){0};
  rpg_close_supposition(world, &self);
  if (status == RPG_OK)
    rpg_differences_end(world, entity, stats);
  return status;
}

RPG_OUT_OF_LINE static rpg_status read_changed(rpg_world *world, rpg_entity *entity,
                                               rpg_change_list changes, rpg_what_if_fn *read,
                                               void *context) {
  rpg_deferral deferral;
  rpg_open_supposition(world, &deferral.supposition, entity);
  const bool is_deferred = changes.count == 1 && rpg_defer(world, &deferral, changes.items);
  rpg_status status = is_deferred ? RPG_OK : rpg_suppose_all(world, changes, true);
  if (status == RPG_OK)
    read(context, world, RPG_ID(rpg_entity_id, world, entity));
  if (is_deferred)
    status = rpg_end_deferral(world, &deferral);
  rpg_close_supposition(world, &deferral.supposition);
  return status;
}

/* A null `read` lists the differences. */
static rpg_status answer(rpg_world *world, rpg_entity *entity, rpg_change_list changes,
                         rpg_what_if_fn *read, void *context) {
  if (read != NULL)
    return read_changed(world, entity, changes, read, context);
  return changes.count == 1 && list_by_projection(world, entity, changes.items)
             ? RPG_OK
             : list_by_undo_log(world, entity, changes);
}

/* Auras that have yet to act are supposed to first, so that a change gets no credit for them. */
static rpg_status run(rpg_world *world, rpg_entity_id id, rpg_change_list changes,
                      rpg_what_if_fn *read, void *context) {
  rpg_entity *entity = NULL;
  RPG_TRY(find_subject(world, id, changes, &entity));
  if (!rpg_auras_may_be_behind(world, entity))
    return answer(world, entity, changes, read, context);
  rpg_supposition baseline;
  rpg_open_supposition(world, &baseline, entity);
  baseline.has_switched_aura = true;
  rpg_status status = rpg_suppose_all(world, (rpg_change_list){0}, true);
  status = status == RPG_OK ? answer(world, entity, changes, read, context) : status;
  rpg_close_supposition(world, &baseline);
  return status;
}

rpg_status rpg_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                       rpg_stat_difference_list *differences) {
  RPG_TRY(run(world, entity, changes, NULL, NULL));
  RPG_OUT(differences, (rpg_stat_difference_list){world->what_ifs.differences.items,
                                                  world->what_ifs.differences.count});
  return RPG_OK;
}

rpg_status rpg_read_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                            rpg_what_if_fn *read, void *context) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, read != NULL, "the function"));
  return run(world, entity, changes, read, context);
}
