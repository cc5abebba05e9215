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

/* Begins one for another entity, inside `self`. */
static rpg_status begin_neighbour(rpg_world *world, rpg_supposition *self, rpg_entity *neighbour) {
  RPG_TRY(need_budget(world));
  RPG_TRY(rpg_admit(world));
  rpg_charge(world, (uint64_t)4 * RPG_CALL_COST);
  rpg_supposition *other = RPG_REGION_NEW(&self->region, rpg_supposition, 1);
  rpg_open_supposition(world, other, neighbour);
  begin_changes(world, other);
  return RPG_OK;
}

static rpg_status follow_auras(rpg_world *world, rpg_supposition *self) {
  const rpg_sort_buffer neighbours = rpg_list_aura_neighbours(world, self->entity);
  rpg_status status = RPG_OK;
  for (uint32_t i = 0; status == RPG_OK && i < neighbours.count; i++) {
    status = begin_neighbour(world, self, neighbours.items[i].item);
    if (status == RPG_OK) {
      rpg_follow_auras_of(world, self->entity);
      rpg_settle_supposed(world);
    }
  }
  rpg_return_sort_buffer(world, neighbours);
  return status;
}

/* As in a tick, all read their source before any is written. */
static rpg_status follow_live_buffs(rpg_world *world, rpg_supposition *self, bool has_neighbours) {
  const rpg_recapture *first = NULL;
  RPG_TRY(rpg_list_recaptures(world, has_neighbours, &first));
  for (const rpg_recapture *it = first; it != NULL; it = it->next) {
    if (it->buff->owner == self->entity) {
      RPG_TRY(rpg_admit(world));
      rpg_suppose_numbers(world, it->buff, it->numbers);
    }
  }
  rpg_settle_supposed(world);
  for (const rpg_recapture *it = first; it != NULL; it = it->next) {
    if (it->buff->owner != self->entity) {
      RPG_TRY(begin_neighbour(world, self, it->buff->owner));
      rpg_suppose_numbers(world, it->buff, it->numbers);
      rpg_settle_supposed(world);
    }
  }
  return RPG_OK;
}

rpg_status rpg_suppose_all(rpg_world *world, rpg_change_list changes, bool has_neighbours) {
  rpg_supposition *self = world->what_ifs.innermost;
  begin_changes(world, self);
  self->has_switched_aura = rpg_auras_may_be_behind(world, self->entity);
  for (size_t i = 0; i < changes.count; i++) {
    RPG_TRY(need_budget(world));
    const rpg_status status = rpg_suppose(world, &changes.items[i]);
    rpg_settle_supposed(world);
    RPG_TRY(status);
  }
  RPG_TRY(follow_live_buffs(world, self, has_neighbours));
  return has_neighbours && self->has_changed_aura ? follow_auras(world, self) : RPG_OK;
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

/* Whether the next tick would change something through the entity even without a change. */
static bool is_behind(rpg_world *world, rpg_entity *entity) {
  return rpg_auras_may_be_behind(world, entity) || rpg_live_buffs_are_behind(world, entity);
}

/* So that the changes get no credit for what would happen anyway. */
static rpg_status list_against_no_change(rpg_world *world, rpg_entity *entity,
                                         rpg_change_list changes) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  RPG_TRY(list_by_undo_log(world, entity, (rpg_change_list){0}));
  rpg_region region = {world->zone, NULL};
  const size_t count = what_ifs->differences.count;
  const rpg_stat_difference_list anyway = {
      rpg_region_copy(&region, what_ifs->differences.items, count * sizeof *anyway.items), count};
  const rpg_status status = list_by_undo_log(world, entity, changes);
  if (status == RPG_OK)
    rpg_differences_rebase(world, anyway);
  rpg_region_free(region);
  return status;
}

rpg_status rpg_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                       rpg_stat_difference_list *differences) {
  rpg_entity *subject = NULL;
  RPG_TRY(find_subject(world, entity, changes, &subject));
  if (is_behind(world, subject))
    RPG_TRY(list_against_no_change(world, subject, changes));
  else if (changes.count != 1 || !list_by_projection(world, subject, changes.items))
    RPG_TRY(list_by_undo_log(world, subject, changes));
  RPG_OUT(differences, (rpg_stat_difference_list){world->what_ifs.differences.items,
                                                  world->what_ifs.differences.count});
  return RPG_OK;
}

rpg_status rpg_read_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                            rpg_what_if_fn *read, void *context) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, read != NULL, "the function"));
  rpg_entity *subject = NULL;
  RPG_TRY(find_subject(world, entity, changes, &subject));
  rpg_deferral deferral;
  rpg_open_supposition(world, &deferral.supposition, subject);
  const bool is_deferred = changes.count == 1 && !is_behind(world, subject) &&
                           rpg_defer(world, &deferral, changes.items);
  rpg_status status = is_deferred ? RPG_OK : rpg_suppose_all(world, changes, true);
  if (status == RPG_OK)
    read(context, world, entity);
  if (is_deferred)
    status = rpg_end_deferral(world, &deferral);
  rpg_close_supposition(world, &deferral.supposition);
  return status;
}
