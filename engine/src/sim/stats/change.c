/* Writing values, and invalidating what depends on them. */
#include "sim/stats/change.h"

#include "sim/entities/change_log.h"
#include "sim/entities/grid.h"
#include "sim/stats/cell.h"
#include "sim/stats/cycles.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/scope.h"

#include <assert.h>

typedef struct rpg_spread {
  rpg_entity *entity;
  const rpg_value *value;
} rpg_spread;

void rpg_mark(rpg_world *world, rpg_entity *entity, rpg_channel channel, rpg_mask inputs) {
  bool needs_listing = entity->changed[channel] == 0;
  if (channel == RPG_CHANNEL_SETTLE) {
    /* One that is held is settled by the call that holds it. */
    needs_listing = entity->holds == 0 && !entity->settle_listed;
    entity->settle_listed |= needs_listing;
  }
  entity->changed[channel] |= inputs;
  if (needs_listing) {
    rpg_retain(entity);
    RPG_PUSH(world->zone, world->changes[channel], entity);
  }
}

void rpg_channel_drain(rpg_world *world, rpg_channel channel, rpg_list_kind kind,
                       rpg_changed_fn *visit) {
  rpg_entity_array *listed = &world->changes[channel];
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_entity *entity = listed->items[i];
    if (i + RPG_LOOK_AHEAD < listed->count)
      rpg_entity_prefetch_parts(listed->items[i + RPG_LOOK_AHEAD]);
    if (i + RPG_LOOK_AHEAD / 2 < listed->count) {
      /* The members of a keyed list are mostly made together, and so lie together. */
      const rpg_list members = rpg_keyed_list_of(listed->items[i + RPG_LOOK_AHEAD / 2], kind);
      rpg_prefetch(members.first, (size_t)8 * RPG_CACHE_LINE);
    }
    const rpg_mask changed = rpg_channel_take(world, channel, i);
    for (rpg_node *node = rpg_keyed_list_of(entity, kind).first; node != NULL;
         node = rpg_node_next(node))
      visit(world, node, changed);
  }
  listed->count = 0;
}

/* ---- Spreading ---- */

static bool any_names(const rpg_world *world, const rpg_entity *entity, rpg_list modifiers,
                      const rpg_value *input) {
  const rpg_running_totals *totals =
      entity->has_totals && modifiers.first != NULL
          ? rpg_totals_of(world, entity, RPG_CONTAINER(rpg_modifier, node, modifiers.first))
          : NULL;
  if (totals != NULL)
    return rpg_totals_name(totals, input);
  RPG_EACH (rpg_modifier, modifier, modifiers, node)
    if (rpg_formula_names(modifier->spec->formula, input) ||
        rpg_formula_names(modifier->spec->when, input))
      return true;
  return false;
}

/* Masks share bits, and a false match here would spread, so this looks at the formulas. */
static bool depends_on(const rpg_world *world, const rpg_entity *entity, const rpg_cell *cell,
                       const rpg_value *input) {
  const rpg_value *stat = rpg_cell_value(world, cell);
  bool depends = input == NULL || rpg_formula_names(stat->base, input) ||
                 rpg_formula_names(stat->min, input) || rpg_formula_names(stat->max, input) ||
                 any_names(world, entity, cell->modifiers, input);
  for (uint32_t i = 0; !depends && i < rpg_tags_to_gather(entity, stat); i++) {
    const rpg_cell *of_tag = rpg_tag_cell(entity, stat->tags->names[i]);
    depends = of_tag != NULL && any_names(world, entity, of_tag->modifiers, input);
  }
  return depends;
}

static void invalidate_facets(const rpg_entity *entity, rpg_cell *cell) {
  const unsigned next_stat = (unsigned)cell->key + RPG_FACETS;
  rpg_cell_clear(cell, RPG_CELL_KNOWN | RPG_CELL_BY_SITUATION | RPG_CELL_HAS_VARIANTS);
  for (; cell < entity->cells + entity->cell_count && cell->key < next_stat; cell++)
    cell->flags |= RPG_CELL_STALE;
}

static void notify_world_readers(rpg_world *world, const rpg_value *value) {
  rpg_charge_cache_miss(world, world->world_readers.count);
  for (uint32_t i = 0; i < world->world_readers.count; i++) {
    rpg_entity *reader = world->world_readers.items[i];
    if ((reader->world_inputs & value->bit) != 0)
      RPG_PUSH(world->zone, world->evaluator.spreading, (rpg_spread){reader, value});
  }
}

/* For an entity whose cache was shed: its dependencies went with the cells, so any stat may be
 * stale. */
static void invalidate_all_cells(rpg_world *world, rpg_entity *entity) {
  if (entity->has_totals)
    rpg_totals_note_any_change(world, entity);
  entity->cache_shed = false;
  for (unsigned i = 0; i < entity->cell_count; i++)
    if ((entity->cells[i].flags & RPG_CELL_KNOWN) != 0)
      invalidate_facets(entity, &entity->cells[i]);
}

static bool holds_only_a_result(const rpg_world *world, const rpg_cell *cell) {
  return cell->key % RPG_FACETS < RPG_FACET_CYCLE && rpg_is_derived(rpg_cell_value(world, cell)) &&
         cell->modifiers.first == NULL &&
         (cell->flags & (RPG_CELL_HAS_BASE | RPG_CELL_HAS_SUMS)) == 0;
}

void rpg_shed_cache(rpg_world *world, rpg_entity *entity) {
  rpg_variants_free(world, entity);
  if (!rpg_is_world(entity)) {
    entity->cache_shed = true;
    rpg_cells_drop(world, entity, holds_only_a_result);
  }
}

static RPG_INLINE void notify(rpg_world *world, rpg_entity *entity, rpg_channel channel,
                              rpg_mask changed) {
  if ((entity->interest[channel] & changed) != 0)
    rpg_mark(world, entity, channel, changed);
}

static void notify_keen_channels(rpg_world *world, rpg_entity *entity, rpg_mask changed) {
  for (rpg_channel channel = 0; channel < RPG_CHANNELS; channel++)
    if (rpg_channel_wants_every_change(channel))
      notify(world, entity, channel, changed);
  if ((world->change_log.inputs & changed) != 0)
    rpg_log_change(world, entity);
}

static RPG_INLINE void notify_channels(rpg_world *world, rpg_entity *entity, rpg_mask changed,
                                       bool keen_too) {
  notify(world, entity, RPG_CHANNEL_WAITS, changed);
  notify(world, entity, RPG_CHANNEL_RULES, changed);
  if (keen_too)
    notify_keen_channels(world, entity, changed);
}

void rpg_invalidate_all(rpg_world *world, rpg_entity *entity) {
  invalidate_all_cells(world, entity);
  notify_channels(world, entity, entity->any_interest, true);
  for (uint32_t i = 0; rpg_is_world(entity) && i < world->world_readers.count; i++)
    rpg_invalidate_all(world, world->world_readers.items[i]);
}

static void spread_to_stats(rpg_world *world, rpg_entity *entity, const rpg_value *value,
                            rpg_mask bit, rpg_readership readers) {
  const uint32_t first = readers.first_stat < rpg_definition_count(world, RPG_DEFINITION_VALUE)
                             ? rpg_cell_place(entity, rpg_value_at(world, readers.first_stat))
                             : entity->cell_count; /* a definition that failed */
  const uint32_t end_key = readers.end_stat * RPG_FACETS;
  rpg_cell *const end = entity->cells + entity->cell_count;
  rpg_cell *cell = entity->cells + first;
  for (; cell < end && cell->key < end_key; cell++) {
    if ((cell->inputs & bit) != 0 && (cell->flags & RPG_CELL_KNOWN) != 0 &&
        depends_on(world, entity, cell, value)) {
      invalidate_facets(entity, cell);
      const rpg_value *stat = rpg_cell_value(world, cell);
      if ((entity->any_interest & stat->bit) != 0)
        RPG_PUSH(world->zone, world->evaluator.spreading, (rpg_spread){entity, stat});
    }
  }
  rpg_charge_cache_miss(world, (uint64_t)(cell - entity->cells - first) / 4);
}

static RPG_INLINE void spread_one_step(rpg_world *world, rpg_entity *entity, const rpg_value *value,
                                       rpg_mask bit) {
  static const rpg_readership ALL = {0, RPG_MAX_VALUES, true, true, true, true};
  const rpg_readership *readers = value == NULL ? &ALL : &value->readers;
  bool keen_too = readers->has_keen;
  if (entity->has_totals) {
    rpg_totals_note_change(world, entity,
                           value == NULL ? RPG_KEY_OF_EFFECTS
                                         : rpg_key_of_value(value->definition.index));
  }
  if (entity->cache_shed && (entity->stat_inputs & bit) != 0) {
    rpg_charge_cache_miss(world, entity->cell_count / 4U);
    invalidate_all_cells(world, entity);
    bit = entity->any_interest;
    keen_too = true;
  }
  notify_channels(world, entity, bit, keen_too);
  if (readers->end_stat != 0 && (entity->stat_inputs & bit) != 0 && entity->cell_count > 0)
    spread_to_stats(world, entity, value, bit, *readers);
  if (rpg_is_world(entity) && value != NULL && (entity->world_inputs & bit) != 0)
    notify_world_readers(world, value);
}

void rpg_spread_change(rpg_world *world, rpg_entity *entity, const rpg_value *value, rpg_mask bit) {
  rpg_evaluator *evaluator = &world->evaluator;
  for (;;) {
    spread_one_step(world, entity, value, bit);
    if (evaluator->spreading.count == 0)
      return;
    const rpg_spread next = evaluator->spreading.items[--evaluator->spreading.count];
    entity = next.entity;
    value = next.value;
    bit = value->bit;
  }
}

void rpg_spread_write(rpg_world *world, rpg_entity *entity, const rpg_value *value,
                      rpg_cell *cell) {
  const bool notifies_formulas = !rpg_no_notify_includes(cell->no_notify, cell->value);
  if (cell->motions.first != NULL)
    rpg_motion_note_notified(rpg_first_motion(cell), notifies_formulas);
  if (notifies_formulas) {
    /* Other entities' formulas read the world's values without narrowing anything. */
    cell->no_notify = rpg_is_world(entity) ? (rpg_no_notify_range){0} : RPG_NO_NOTIFY_EVERYWHERE;
  }
  if (notifies_formulas && value->readers.has_formulas)
    rpg_spread_change(world, entity, value, value->bit);
  else if (value->readers.has_keen)
    notify_keen_channels(world, entity, value->bit);
}

rpg_cell *rpg_invalidate(rpg_world *world, rpg_entity *entity, rpg_value *stat) {
  assert(rpg_is_derived(stat));
  rpg_cell *cell = rpg_cell_of(entity, stat);
  if (cell == NULL) {
    /* A constant stat is read without a cell, so it may be known. */
    cell = rpg_cell_open(world, entity, stat->key, RPG_CELL_KNOWN);
  }
  if ((cell->flags & RPG_CELL_KNOWN) != 0) {
    invalidate_facets(entity, cell);
    rpg_note_change(world, entity, stat);
  }
  return cell;
}

/* ---- The world's readers ---- */

static void drop_forgotten_readers(rpg_world *world) {
  rpg_entity_array *readers = &world->world_readers;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < readers->count; i++) {
    rpg_entity *reader = readers->items[i];
    if (reader->object.references > 1)
      readers->items[kept++] = reader;
    else
      rpg_release(world, reader);
  }
  readers->count = kept;
  RPG_RESERVE(world->zone, *readers, (size_t)kept * 2);
}

void rpg_note_world_read(rpg_world *world, rpg_entity *entity, const rpg_value *value) {
  rpg_entity *global = world->entities.world;
  if ((entity->world_inputs & value->bit) != 0 || entity == global)
    return;
  const bool is_new_reader = entity->world_inputs == 0;
  entity->world_inputs |= value->bit;
  global->world_inputs |= value->bit;
  global->any_interest |= value->bit;
  if (is_new_reader) {
    if (world->world_readers.count == world->world_readers.capacity)
      drop_forgotten_readers(world);
    rpg_retain(entity);
    RPG_PUSH(world->zone, world->world_readers, entity);
  }
}

/* ---- Writing ---- */

bool rpg_store_built_in(rpg_world *world, rpg_entity *entity, uint32_t which, rpg_number number) {
  rpg_point position = entity->position;
  rpg_number *field = which == RPG_VALUE_X   ? &position.x
                      : which == RPG_VALUE_Y ? &position.y
                      : which == RPG_VALUE_Z ? &position.z
                                             : &entity->team;
  if (*field == number)
    return false;
  *field = number;
  rpg_grid_move(world, entity, position);
  world->auras.stale = true;
  return true;
}

void rpg_store(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_number number) {
  rpg_cell *cell = rpg_current_cell(world, entity, value);
  if (value->kind == RPG_VALUE_BUILT_IN) {
    if (rpg_store_built_in(world, entity, value->definition.index, number)) {
      if (cell != NULL && cell->motions.first != NULL) {
        rpg_motion_resume_steps(world, rpg_first_motion(cell));
        rpg_motion_note_notified(rpg_first_motion(cell), true);
      }
      rpg_note_change(world, entity, value);
    }
    return;
  }
  if (cell == NULL && number != value->initial) {
    cell = rpg_cell_open(world, entity, value->key, 0);
    cell->value = value->initial;
  }
  if (cell != NULL)
    rpg_cell_write(world, entity, value, cell, number);
}

void rpg_store_base(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_number base) {
  rpg_cell *cell = rpg_invalidate(world, entity, stat);
  cell->base = base;
  cell->flags |= RPG_CELL_HAS_BASE;
  rpg_cycles_may_have_changed(world, entity, stat->inputs);
}

/* ---- The cells of tags ---- */

enum { CELLS_OF_A_TAG = 2 };

static rpg_cell *open_cell(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag) {
  rpg_map_entry *entry =
      rpg_keyed_list_entry(world, entity, rpg_key(RPG_KEPT_TAG_CELLS, 0, tag->name.index));
  if (entry->pointer == NULL) {
    rpg_cell *cells = entry->pointer = rpg_alloc(world->zone, CELLS_OF_A_TAG * sizeof *cells);
    cells[0].flags = RPG_CELL_HAS_SUMS;
    cells[1] = (rpg_cell){.key = RPG_FACET_SUMMED, .flags = RPG_CELL_SUMMED};
  }
  return entry->pointer;
}

rpg_cell *rpg_invalidate_tag(rpg_world *world, rpg_entity *entity, const rpg_symbol *tag) {
  if (!entity->has_tag_modifiers) {
    /* Until now its constant stats were read without a cell, so any of them may be known. */
    entity->has_tag_modifiers = true;
    rpg_invalidate_all(world, entity);
  }
  rpg_charge_cache_miss(world, entity->cell_count);
  for (uint32_t i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if ((cell->flags & RPG_CELL_KNOWN) != 0 &&
        rpg_tags_have(rpg_cell_value(world, cell)->tags, tag))
      (void)rpg_invalidate(world, entity, rpg_cell_value(world, cell));
  }
  if (entity->cache_shed)
    rpg_invalidate_all(world, entity);
  return open_cell(world, entity, tag);
}

void rpg_tag_cells_free_empty(rpg_world *world, rpg_entity *entity) {
  uint32_t at = 0;
  for (rpg_map_entry *entry = rpg_keyed_list_next(entity, RPG_KEPT_TAG_CELLS, &at); entry != NULL;
       entry = rpg_keyed_list_next(entity, RPG_KEPT_TAG_CELLS, &at)) {
    rpg_cell *cells = entry->pointer;
    if (cells[0].modifiers.first == NULL && cells[1].modifiers.first == NULL) {
      rpg_free(world->zone, cells, CELLS_OF_A_TAG * sizeof *cells);
      rpg_map_erase(&entity->keyed_lists, entry);
      at--; /* another entry may have moved into its place */
    }
  }
}

void rpg_tag_cells_free(rpg_world *world, rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    rpg_free(world->zone, entry->pointer, CELLS_OF_A_TAG * sizeof(rpg_cell));
}
