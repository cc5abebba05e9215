/* Finding cycles among stats, as strongly connected components (Tarjan, without recursion). */
#include "sim/stats/cycles.h"

#include "sim/effects/effect.h"
#include "sim/stats/cell.h"
#include "sim/stats/change.h"
#include "sim/stats/running_totals.h"

typedef struct vertex {
  uint32_t stat; /* its index */
  uint32_t lowest;
  uint32_t first_edge; /* its unfollowed edges are the top of the edge stack, from here */
  bool placed;
} vertex;

/* A vertex is known by its order of discovery. */
typedef struct search {
  rpg_world *world;
  rpg_entity *entity;
  bool follows_conditions;
  bool met_condition; /* one that names a stat */
  RPG_ARRAY(vertex) vertices;
  rpg_map orders; /* a stat's index + 1 -> its vertex */
  RPG_ARRAY(uint32_t) path, unplaced;
  RPG_ARRAY(uint32_t) edges; /* to stats, by index */
} search;

rpg_value *rpg_stat_named(const rpg_world *world, const rpg_entity *entity, rpg_input input) {
  const bool is_own =
      input.source < RPG_INPUT_WORLD || (input.source == RPG_INPUT_WORLD && rpg_is_world(entity));
  rpg_value *value = is_own ? rpg_value_at(world, input.index) : NULL;
  return value != NULL && rpg_is_derived(value) ? value : NULL;
}

static void add_edges(search *self, const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_value *stat = rpg_stat_named(self->world, self->entity, formula->inputs[i]);
    if (stat != NULL)
      RPG_PUSH(self->world->zone, self->edges, stat->definition.index);
  }
}

static void add_modifier_edges(search *self, const rpg_cell *cell) {
  RPG_EACH (rpg_modifier, modifier, cell == NULL ? (rpg_list){NULL} : cell->modifiers, node) {
    const rpg_effect *effect = rpg_modifier_effect(modifier);
    if (effect == NULL || effect->active) {
      add_edges(self, modifier->spec->formula);
      const uint32_t edge_count = self->edges.count;
      add_edges(self, self->follows_conditions ? modifier->spec->when : NULL);
      self->met_condition |= self->edges.count > edge_count;
    }
  }
}

static void discover(search *self, uint32_t index) {
  rpg_zone *zone = self->world->zone;
  const uint32_t order = self->vertices.count;
  rpg_map_put(zone, &self->orders, (uint64_t)index + 1)->count = order;
  RPG_PUSH(zone, self->vertices, (vertex){index, order, self->edges.count, false});
  RPG_PUSH(zone, self->path, order);
  RPG_PUSH(zone, self->unplaced, order);
  rpg_value *stat = rpg_value_at(self->world, index);
  const rpg_cell *cell = rpg_cell_of(self->entity, stat);
  add_edges(self, cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0 ? NULL : stat->base);
  add_edges(self, stat->min);
  add_edges(self, stat->max);
  add_modifier_edges(self, cell);
  for (uint32_t i = 0; i < rpg_tags_to_gather(self->entity, stat); i++)
    add_modifier_edges(self, rpg_tag_cell(self->entity, stat->tags->names[i]));
}

static void place_component(search *self, uint32_t root) {
  for (uint32_t order = UINT32_MAX; order != root;) {
    order = self->unplaced.items[--self->unplaced.count];
    vertex *member = &self->vertices.items[order];
    member->placed = true;
    if (order != root) {
      const unsigned key = member->stat * RPG_FACETS + RPG_FACET_CYCLE;
      rpg_cell *cell = rpg_cell_open(self->world, self->entity, key, 0);
      cell->value = self->vertices.items[root].stat + 1;
      cell->cycle = self->follows_conditions ? cell->value : cell->cycle;
    }
  }
}

static void lower(vertex *from, uint32_t to) {
  from->lowest = to < from->lowest ? to : from->lowest;
}

/* Follows the edges that are on the stack, and all that they lead to. */
static void explore(search *self) {
  while (self->path.count > 0 || self->edges.count > 0) {
    const uint32_t order = self->path.count == 0 ? 0 : self->path.items[self->path.count - 1];
    vertex *here = self->path.count == 0 ? NULL : &self->vertices.items[order];
    if (here == NULL || self->edges.count > here->first_edge) {
      const uint32_t next = self->edges.items[--self->edges.count];
      const rpg_map_entry *known = rpg_map_find(&self->orders, (uint64_t)next + 1);
      if (known == NULL)
        discover(self, next);
      else if (here != NULL && !self->vertices.items[known->count].placed)
        lower(here, (uint32_t)known->count);
      continue;
    }
    self->path.count--;
    if (here->lowest == order)
      place_component(self, order);
    else
      lower(&self->vertices.items[self->path.items[self->path.count - 1]], here->lowest);
  }
}

/* Numbers the cycles of conversions, and with `follows_conditions` takes those for the wider ones
 * too. Says whether a condition led anywhere. */
static bool find(rpg_world *world, rpg_entity *entity, bool follows_conditions) {
  search self = {.world = world, .entity = entity, .follows_conditions = follows_conditions};
  /* Every cycle has a modifier in it, and so passes through a stat that the modifier reads. */
  for (uint32_t i = 0; i < entity->cell_count; i++) {
    rpg_cell *cell = &entity->cells[i];
    if (cell->key % RPG_FACETS == RPG_FACET_CYCLE) {
      cell->value = 0;
      cell->cycle = follows_conditions ? 0 : cell->cycle;
    } else if (rpg_is_derived(rpg_cell_value(world, cell))) {
      add_modifier_edges(&self, cell);
    }
  }
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_TAG_CELLS)
    add_modifier_edges(&self, entry->pointer);
  explore(&self);
  rpg_charge_cache_miss(world,
                        (uint64_t)entity->cell_count + self.vertices.count + self.edges.capacity);
  RPG_ARRAY_FREE(world->zone, self.vertices);
  rpg_map_free(world->zone, &self.orders);
  RPG_ARRAY_FREE(world->zone, self.path);
  RPG_ARRAY_FREE(world->zone, self.unplaced);
  RPG_ARRAY_FREE(world->zone, self.edges);
  return self.met_condition;
}

void rpg_cycles_find(rpg_world *world, rpg_entity *entity) {
  if (find(world, entity, true))
    (void)find(world, entity, false);
  entity->cycles_stale = false;
}

static bool names_a_stat(const rpg_world *world, const rpg_entity *entity,
                         const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if (rpg_stat_named(world, entity, formula->inputs[i]) != NULL)
      return true;
  return false;
}

/* A long list is not searched to its end. */
static bool may_read_a_stat(const rpg_cell *cell) {
  uint32_t count = 0;
  RPG_EACH (rpg_modifier, modifier, cell == NULL ? (rpg_list){NULL} : cell->modifiers, node)
    if (modifier->spec->newest_input != 0 || ++count == RPG_LEAST_FOR_TOTALS)
      return true;
  return false;
}

static bool may_lead_on(const rpg_world *world, const rpg_entity *entity, rpg_value *stat) {
  bool may = names_a_stat(world, entity, stat->base) || names_a_stat(world, entity, stat->min) ||
             names_a_stat(world, entity, stat->max) || may_read_a_stat(rpg_cell_of(entity, stat));
  for (uint32_t i = 0; !may && i < rpg_tags_to_gather(entity, stat); i++)
    may = may_read_a_stat(rpg_tag_cell(entity, stat->tags->names[i]));
  return may;
}

static bool may_lead_back(const rpg_world *world, const rpg_entity *entity,
                          const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    rpg_value *stat = rpg_stat_named(world, entity, formula->inputs[i]);
    if (stat != NULL && may_lead_on(world, entity, stat))
      return true;
  }
  return false;
}

bool rpg_may_be_in_cycle(const rpg_world *world, const rpg_entity *entity,
                         const rpg_modifier_spec *spec) {
  return may_lead_back(world, entity, spec->formula) || may_lead_back(world, entity, spec->when);
}

void rpg_cycles_may_have_changed(rpg_world *world, rpg_entity *entity, rpg_mask inputs) {
  if (inputs == 0 || entity->backward_modifiers == 0)
    return;
  /* A cycle can close through a formula that was never read, where no change would spread. */
  entity->cycles_stale = true;
  if (entity->has_totals)
    rpg_totals_note_change(world, entity, RPG_KEY_OF_STATS);
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if (cell->inputs != 0 && (cell->flags & RPG_CELL_KNOWN) != 0)
      (void)rpg_invalidate(world, entity, rpg_cell_value(world, cell));
  }
}

rpg_cycles rpg_cycles_of(const rpg_entity *entity, const rpg_value *stat) {
  const rpg_cell *cell = rpg_cell_search(entity, (unsigned)stat->key + RPG_FACET_CYCLE);
  const uint32_t own = stat->definition.index + 1;
  return (rpg_cycles){cell != NULL && cell->value != 0 ? (uint32_t)cell->value : own,
                      cell != NULL && cell->cycle != 0 ? (uint32_t)cell->cycle : own};
}

rpg_facet rpg_facet_without(const rpg_entity *entity, const rpg_value *stat, rpg_cycles cycles) {
  const rpg_cycles own = rpg_cycles_of(entity, stat);
  return (own.of_conversions == cycles.of_conversions ? RPG_FACET_UNCONVERTED : 0) +
         (own.of_conditions == cycles.of_conditions ? RPG_FACET_UNCONDITIONAL : 0);
}

static bool leads_into(const rpg_world *world, const rpg_entity *entity, const rpg_formula *formula,
                       rpg_cycles cycles) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_value *stat = rpg_stat_named(world, entity, formula->inputs[i]);
    if (stat != NULL && rpg_facet_without(entity, stat, cycles) != 0)
      return true;
  }
  return false;
}

rpg_cycles rpg_modifier_cycles(const rpg_world *world, const rpg_entity *entity,
                               const rpg_modifier_spec *spec, rpg_cycles cycles) {
  const bool converts = leads_into(world, entity, spec->formula,
                                   (rpg_cycles){.of_conversions = cycles.of_conversions});
  const bool is_conditional =
      leads_into(world, entity, spec->when, (rpg_cycles){.of_conditions = cycles.of_conditions});
  return (rpg_cycles){converts ? cycles.of_conversions : 0,
                      is_conditional ? cycles.of_conditions : 0};
}
