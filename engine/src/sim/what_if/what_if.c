/* Beginning and ending a what-if, so that the entity's cache and its listeners are as they were. */
#include "sim/what_if/what_if.h"

#include "sim/entities/lifecycle.h"
#include "sim/stats/change.h"
#include "sim/stats/evaluate.h"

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

static void begin(rpg_world *world, rpg_supposition *self, rpg_entity *entity) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  *self = (rpg_supposition){.outer = what_ifs->innermost,
                            .entity = entity,
                            .first_undo = what_ifs->undo_log.count,
                            .first_cell = what_ifs->cells.count,
                            .region.zone = world->zone,
                            .serial = world->serial,
                            .buried = world->objects.graveyard.count};
  copy_cache(world, entity);
  self->muting = mute(world, entity);
  what_ifs->innermost = self;
  world->calls.frozen++;
}

static void end_innermost(rpg_world *world) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  const rpg_supposition *self = what_ifs->innermost;
  rpg_undo_supposed(world);
  world->serial = self->serial;
  restore_cache(world, self, self->muting.has_shed_cache);
  what_ifs->cells.count = self->first_cell;
  rpg_objects_sweep_after(world, self->buried);
  rpg_region_free(self->region);
  world->calls.frozen--;
  what_ifs->innermost = self->outer;
  unmute(world, self->entity, &self->muting);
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
      begin(world, RPG_REGION_NEW(&self->region, rpg_supposition, 1), neighbours.items[i].item);
      rpg_follow_auras_of(world, self->entity);
      rpg_settle_supposed(world);
    }
  }
  rpg_return_sort_buffer(world, neighbours);
  return status;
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

/* A null `read` lists the differences. */
static rpg_status run(rpg_world *world, rpg_entity *entity, rpg_change_list changes,
                      rpg_what_if_fn *read, void *context) {
  rpg_supposition self;
  begin(world, &self, entity);
  rpg_status status = RPG_OK;
  for (size_t i = 0; status == RPG_OK && i < changes.count; i++) {
    status = need_budget(world);
    status = status == RPG_OK ? rpg_suppose(world, &changes.items[i]) : status;
    rpg_settle_supposed(world);
  }
  if (status == RPG_OK && read != NULL && self.has_changed_aura)
    status = suppose_neighbours(world, &self);
  rpg_sort_buffer stats = {0};
  if (status == RPG_OK && read != NULL)
    read(context, world, RPG_ID(rpg_entity_id, world, entity));
  else if (status == RPG_OK)
    stats = rpg_differences_begin(world);

  while (world->what_ifs.innermost != self.outer)
    end_innermost(world);
  if (status == RPG_OK && read == NULL)
    rpg_differences_end(world, entity, stats);
  return status;
}

rpg_status rpg_what_if(rpg_world *world, rpg_entity_id entity, rpg_change_list changes,
                       rpg_stat_difference_list *differences) {
  rpg_entity *subject = NULL;
  RPG_TRY(find_subject(world, entity, changes, &subject));
  if (changes.count != 1 || !rpg_project_equipment(world, subject, changes.items))
    RPG_TRY(run(world, subject, changes, NULL, NULL));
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
  return run(world, subject, changes, read, context);
}
