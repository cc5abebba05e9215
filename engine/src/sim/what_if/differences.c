/* Finding the stats that a what-if changes, without visiting the others.
 *
 * The cache shows which of the stats that have a cell are affected. Those without one have no
 * modifier of their own, so they can differ only through their own formulas or their tags: an index
 * of the definitions leads to them. */
#include "sim/stats/evaluate.h"
#include "sim/what_if/what_if.h"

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
  rpg_charge(world, count);
  what_ifs->is_indexed = true;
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
  const rpg_age_list *list = rpg_age_index_find(&self->world->what_ifs.dependants, key);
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

/* A stat without inputs can differ only by its modifiers, which the log has. */
static void add_invalidated(search *self, const rpg_supposition *supposition) {
  for (rpg_cell_change change = {0}; rpg_next_cell_change(self->world, supposition, &change);) {
    const rpg_cell *was = change.was;
    if (was != NULL && was->inputs != 0 && rpg_is_fresh(was) &&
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

void rpg_differences_begin(rpg_world *world) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  const rpg_supposition *supposition = what_ifs->innermost;
  rpg_entity *entity = supposition->entity;
  if (!what_ifs->is_indexed)
    build_index(world);
  world->searches++;
  search self = {.world = world, .stats = rpg_borrow_sort_buffer(world)};
  for (uint32_t i = supposition->first_undo; i < what_ifs->undo_log.count; i++)
    add_changed_by(&self, &what_ifs->undo_log.items[i]);
  add_invalidated(&self, supposition);
  uint32_t followed = 0;
  do {
    for (; followed < self.stats.count; followed++)
      add_dependants(&self, key_of(BY_VALUE, (uint32_t)self.stats.items[followed].keys[0]));
    if (entity->has_tag_modifiers)
      add_reached_by_tag(&self, entity);
  } while (followed < self.stats.count);
  rpg_map_clear(world->zone, &self.tags);

  rpg_sort(world->zone, &self.stats);
  rpg_charge(world, (uint64_t)self.stats.count * RPG_CALL_COST);
  what_ifs->differences.count = 0;
  for (uint32_t i = 0; i < self.stats.count; i++) {
    rpg_value *stat = self.stats.items[i].item;
    const rpg_number after = rpg_read_without_caching(world, entity, stat);
    RPG_PUSH(world->zone, what_ifs->differences,
             (rpg_stat_difference){stat->definition.symbol->name, 0, after, stat->is_boolean});
  }
  rpg_return_sort_buffer(world, self.stats);
}

void rpg_differences_end(rpg_world *world, rpg_entity *entity) {
  rpg_what_ifs *what_ifs = &world->what_ifs;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < what_ifs->differences.count; i++) {
    rpg_stat_difference difference = what_ifs->differences.items[i];
    rpg_value *stat = (rpg_value *)rpg_names_find(world->names, difference.name)
                          ->definitions[RPG_DEFINITION_VALUE];
    difference.before = rpg_read_without_caching(world, entity, stat);
    if (difference.before != difference.after)
      what_ifs->differences.items[kept++] = difference;
  }
  what_ifs->differences.count = kept;
}
