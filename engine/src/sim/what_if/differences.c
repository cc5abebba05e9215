/* Finding the stats that a what-if changes, without visiting the others.
 *
 * The cache shows which of the stats that have a cell are affected. Those without one have no
 * modifier of their own, so they can differ only through their own formulas or their tags: an index
 * of the definitions leads to them. */
#include "sim/stats/evaluate.h"
#include "sim/what_if/what_if.h"

#include <string.h>

/* ---- The index of dependants ---- */

enum { BY_EFFECTS = 1, BY_VALUE, BY_TAG };

static uint64_t key_of(unsigned kind, uint32_t index) { return (uint64_t)index << 2 | kind; }

static void index_formula(rpg_world *world, rpg_value *stat, const rpg_formula *formula,
                          uint64_t *count) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    const bool is_own = input.source < RPG_INPUT_WORLD;
    if (is_own || input.source == RPG_INPUT_HAS || input.source == RPG_INPUT_STACKS_OF) {
      rpg_age_index_add(world->zone, &world->what_ifs.dependants,
                        is_own ? key_of(BY_VALUE, input.index) : key_of(BY_EFFECTS, 0),
                        (rpg_aged){stat, ++*count});
    }
  }
}

static void build_index(rpg_world *world) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  uint64_t count = 0;
  rpg_age_index_free(world->zone, &what_ifs->dependants);
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_VALUE); i++) {
    rpg_value *stat = rpg_value_at(world, i);
    if (!rpg_is_derived(stat))
      continue;
    index_formula(world, stat, stat->base, &count);
    index_formula(world, stat, stat->min, &count);
    index_formula(world, stat, stat->max, &count);
    for (uint32_t tag = 0; tag < stat->tags->count; tag++) {
      rpg_age_index_add(world->zone, &what_ifs->dependants,
                        key_of(BY_TAG, stat->tags->names[tag].index), (rpg_aged){stat, ++count});
    }
  }
  rpg_charge_cache_miss(world, count);
  what_ifs->is_indexed = true;
}

static const rpg_age_list *dependants_of(rpg_world *world, uint64_t key) {
  if (!world->what_ifs.is_indexed)
    build_index(world);
  return rpg_age_index_find(&world->what_ifs.dependants, key);
}

const rpg_age_list *rpg_stats_made_of(rpg_world *world, const rpg_value *value) {
  return dependants_of(world, key_of(BY_VALUE, value->definition.index));
}

const rpg_age_list *rpg_stats_with_tag(rpg_world *world, const rpg_symbol *tag) {
  return dependants_of(world, key_of(BY_TAG, tag->name.index));
}

/* ---- The candidates ---- */

typedef struct search {
  rpg_world *world;
  rpg_sort_buffer stats; /* that may differ, with their indices as keys */
  rpg_map tags;          /* those that have been followed */
  rpg_mask changed;
} search;

static void add_stat(search *self, rpg_value *stat) {
  if (stat->last_search != self->world->searches) {
    stat->last_search = self->world->searches;
    RPG_PUSH(self->world->zone, self->stats, (rpg_sort_item){stat, {stat->definition.index}});
    self->changed |= stat->bit;
  }
}

static void add_dependants(search *self, uint64_t key) {
  const rpg_age_list *list = dependants_of(self->world, key);
  for (uint32_t i = 0; list != NULL && i < list->members.count; i++)
    add_stat(self, list->members.items[i].item);
}

static void add_target(search *self, const rpg_modifier_spec *spec) {
  if (spec->stat != NULL)
    add_stat(self, spec->stat);
  else if (rpg_map_put(self->world->zone, &self->tags, key_of(BY_TAG, spec->tag->name.index))
               ->count++ == 0)
    add_dependants(self, key_of(BY_TAG, spec->tag->name.index));
}

static void add_changed_by(search *self, const rpg_undo *undo) {
  rpg_modifier_specs specs = {0};
  if (undo->kind <= RPG_UNDO_UPDATE_EFFECT) {
    specs = ((const rpg_effect *)undo->subject)->type->modifiers;
    if ((self->changed & RPG_MASK_EFFECT_LIST) == 0)
      add_dependants(self, key_of(BY_EFFECTS, 0));
    self->changed |= RPG_MASK_EFFECTS | RPG_MASK_EFFECT_LIST;
  } else if (undo->kind == RPG_UNDO_ADD_MODIFIERS) {
    specs = ((const rpg_loose_modifiers *)undo->subject)->specs;
  } else if (undo->kind == RPG_UNDO_WRITE_RESOURCE) {
    const rpg_value *resource = undo->subject;
    add_dependants(self, key_of(BY_VALUE, resource->definition.index));
    self->changed |= resource->bit;
  }
  for (uint32_t i = 0; i < specs.count; i++)
    add_target(self, &specs.items[i]);
}

static void add_invalidated(search *self, const rpg_supposition *supposition) {
  for (rpg_cell_change change = rpg_first_cell_change(self->world, supposition);
       rpg_next_cell_change(&change);) {
    const rpg_cell *was = change.was;
    if (was != NULL && rpg_is_fresh(was) &&
        (change.cell == NULL || !rpg_is_fresh(change.cell) || change.cell->value != was->value))
      add_stat(self, rpg_cell_value(self->world, was));
  }
}

/* A modifier by tag whose formulas read something reaches stats that have no cell. */
static void add_reached_by_tag(search *self, const rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS) {
    RPG_EACH (rpg_modifier, modifier, ((const rpg_cell *)entry->pointer)->modifiers, node)
      if ((modifier->spec->inputs & self->changed) != 0)
        add_target(self, modifier->spec);
  }
}

/* In order of definition. */
static rpg_sort_buffer find_candidates(rpg_world *world, const rpg_supposition *supposition) {
  const rpg_what_ifs *what_ifs = &world->what_ifs;
  world->searches++;
  search self = {.world = world, .stats = rpg_borrow_sort_buffer(world)};
  add_invalidated(&self, supposition); /* first, since these are most, and come in order */
  for (uint32_t i = supposition->first_undo; i < what_ifs->undo_log.count; i++)
    add_changed_by(&self, &what_ifs->undo_log.items[i]);
  uint32_t followed = 0;
  do {
    for (; followed < self.stats.count; followed++) {
      const rpg_value *stat = self.stats.items[followed].item;
      if (stat->readers.has_formulas)
        add_dependants(&self, key_of(BY_VALUE, stat->definition.index));
    }
    if (supposition->entity->has_tag_modifiers)
      add_reached_by_tag(&self, supposition->entity);
  } while (followed < self.stats.count);
  rpg_map_clear(world->zone, &self.tags);
  rpg_sort(world->zone, &self.stats);
  return self.stats;
}

/* ---- Their values ---- */

/* A result that is not kept need not be taken back. */
static rpg_number supposed_value(rpg_world *world, rpg_entity *entity, rpg_value *stat) {
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  if (cell != NULL && rpg_is_fresh(cell))
    return cell->value;
  rpg_evaluation evaluation = rpg_plain_evaluation();
  rpg_evaluate_stat(world, entity, stat, &evaluation);
  return evaluation.value;
}

rpg_sort_buffer rpg_differences_begin(rpg_world *world) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  const rpg_sort_buffer stats = find_candidates(world, what_ifs->innermost);
  rpg_charge_cache_miss(world, (uint64_t)stats.count * RPG_CALL_COST); /* cells choose them */
  RPG_RESERVE(world->zone, what_ifs->differences, stats.count);
  /* Newest first: those that it is made of are cached by then. */
  for (uint32_t i = stats.count; i-- > 0;) {
    what_ifs->differences.items[i].after =
        supposed_value(world, what_ifs->innermost->entity, stats.items[i].item);
  }
  return stats;
}

void rpg_differences_end(rpg_world *world, rpg_entity *entity, rpg_sort_buffer stats) {
  rpg_stat_difference *differences = world->what_ifs.differences.items;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < stats.count; i++) {
    rpg_value *stat = stats.items[i].item;
    const rpg_number before = rpg_read_without_caching(world, entity, stat);
    if (before != differences[i].after) {
      differences[kept++] = (rpg_stat_difference){stat->definition.symbol->name, before,
                                                  differences[i].after, stat->is_boolean};
    }
  }
  world->what_ifs.differences.count = kept;
  rpg_charge(world, (uint64_t)kept * RPG_CALL_COST);
  rpg_return_sort_buffer(world, stats);
}

static uint32_t order_of(const rpg_world *world, const rpg_stat_difference *difference) {
  const rpg_value *stat =
      rpg_definition_named(world->names, RPG_DEFINITION_VALUE, difference->name);
  return stat->key;
}

/* Merges the two lists from their ends, into the room behind its own. */
void rpg_differences_rebase(rpg_world *world, rpg_stat_difference_list others) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  size_t own = what_ifs->differences.count;
  const size_t end = own + others.count;
  RPG_RESERVE(world->zone, what_ifs->differences, end + 1);
  rpg_stat_difference *items = what_ifs->differences.items;
  size_t first = end;
  while (own > 0 || others.count > 0) {
    const uint32_t own_key = own > 0 ? order_of(world, &items[own - 1]) : 0;
    const uint32_t other_key =
        others.count > 0 ? order_of(world, &others.items[others.count - 1]) : 0;
    rpg_stat_difference merged =
        own_key >= other_key ? items[--own] : others.items[others.count - 1];
    if (own_key < other_key)
      merged.after = merged.before;
    if (own_key <= other_key)
      merged.before = others.items[--others.count].after;
    if (merged.before != merged.after)
      items[--first] = merged;
  }
  memmove(items, items + first, (end - first) * sizeof *items);
  what_ifs->differences.count = (uint32_t)(end - first);
}
