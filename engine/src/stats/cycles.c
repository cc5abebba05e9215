/* Finds the cycles among one entity's stats: the strongly connected components (by Tarjan's method,
 * without recursion) of the graph in which a stat leads to the stats that its formulas name. */
#include "effects/effect.h"
#include "stats/change.h"
#include "stats/modifier.h"

typedef struct vertex {
  uint32_t order; /* of discovery, from 1 */
  uint32_t lowest;
  uint32_t first_edge; /* its unfollowed edges are the top of the edge stack, from here */
  bool placed;
} vertex;

typedef struct search {
  rpg_world *world;
  rpg_entity *entity;
  vertex *vertices;
  uint32_t discovered;
  RPG_ARRAY(uint32_t) path, unplaced, edges;
} search;

/* The stat that the input names on this entity, or null. */
static const rpg_value *stat_named(const rpg_world *world, const rpg_entity *entity,
                                   rpg_input input) {
  const bool is_own =
      input.source < RPG_INPUT_WORLD || (input.source == RPG_INPUT_WORLD && rpg_is_world(entity));
  const rpg_value *value = is_own ? rpg_value_at(world, input.index) : NULL;
  return value != NULL && rpg_is_derived(value) ? value : NULL;
}

static void add_edges(search *self, const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_value *stat = stat_named(self->world, self->entity, formula->inputs[i]);
    if (stat != NULL) {
      RPG_PUSH(self->world->zone, self->edges, stat->definition.index);
    }
  }
}

static void discover(search *self, uint32_t index) {
  const uint32_t order = ++self->discovered;
  self->vertices[index] = (vertex){order, order, self->edges.count, false};
  RPG_PUSH(self->world->zone, self->path, index);
  RPG_PUSH(self->world->zone, self->unplaced, index);

  rpg_value *stat = rpg_value_at(self->world, index);
  const rpg_cell *cell = rpg_cell_of(self->entity, stat);
  add_edges(self, cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0 ? NULL : stat->base);
  add_edges(self, stat->min);
  add_edges(self, stat->max);
  RPG_EACH (rpg_modifier, modifier, cell == NULL ? (rpg_list){NULL} : cell->modifiers, node) {
    const rpg_effect *effect = rpg_modifier_effect(modifier);
    if (effect == NULL || effect->active) {
      add_edges(self, modifier->spec->formula);
      add_edges(self, modifier->spec->when);
    }
  }
}

static void place_component(search *self, uint32_t root) {
  for (uint32_t member = UINT32_MAX; member != root;) {
    member = self->unplaced.items[--self->unplaced.count];
    self->vertices[member].placed = true;
    if (member != root) {
      const unsigned key = member * RPG_FACETS + RPG_FACET_CYCLE;
      rpg_cell_open(self->world, self->entity, key, 0)->value = root + 1;
    }
  }
}

static void lower(vertex *from, uint32_t to) {
  from->lowest = to < from->lowest ? to : from->lowest;
}

static void explore(search *self, uint32_t start) {
  discover(self, start);
  while (self->path.count > 0) {
    const uint32_t index = self->path.items[self->path.count - 1];
    vertex *here = &self->vertices[index];
    if (self->edges.count > here->first_edge) {
      const uint32_t next = self->edges.items[--self->edges.count];
      if (self->vertices[next].order == 0) {
        discover(self, next);
      } else if (!self->vertices[next].placed) {
        lower(here, self->vertices[next].order);
      }
      continue;
    }
    self->path.count--;
    if (here->lowest == here->order) {
      place_component(self, index);
    } else {
      lower(&self->vertices[self->path.items[self->path.count - 1]], here->lowest);
    }
  }
}

void rpg_cycles_find(rpg_world *world, rpg_entity *entity) {
  const size_t size = rpg_definition_count(world, RPG_DEFINITION_VALUE) * sizeof(vertex);
  search self = {.world = world, .entity = entity, .vertices = rpg_alloc(world->zone, size)};
  for (unsigned i = 0; i < entity->cell_count; i++) {
    if (entity->cells[i].key % RPG_FACETS == RPG_FACET_CYCLE) {
      entity->cells[i].value = 0;
    }
  }
  /* Cells that are added meanwhile only push the others on, so none is missed. */
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const uint32_t index = entity->cells[i].key / RPG_FACETS;
    if (entity->cells[i].modifiers.first != NULL && self.vertices[index].order == 0) {
      explore(&self, index);
    }
  }
  entity->cycles_stale = false;
  rpg_charge(world, size / sizeof(vertex) + self.edges.capacity);
  rpg_free(world->zone, self.vertices, size);
  RPG_ARRAY_FREE(world->zone, self.path);
  RPG_ARRAY_FREE(world->zone, self.unplaced);
  RPG_ARRAY_FREE(world->zone, self.edges);
}

void rpg_cycles_may_have_changed(rpg_world *world, rpg_entity *entity, rpg_mask inputs) {
  if (inputs == 0 || entity->backward_modifiers == 0) {
    return;
  }
  /* A cycle can close through a formula that was never read, where no change would spread. */
  entity->cycles_stale = true;
  for (unsigned i = 0; i < entity->cell_count; i++) {
    const rpg_cell *cell = &entity->cells[i];
    if (cell->inputs != 0 && (cell->flags & RPG_CELL_KNOWN) != 0) {
      (void)rpg_invalidate(world, entity, rpg_value_at(world, cell->key / RPG_FACETS));
    }
  }
}

uint32_t rpg_cycle_of(const rpg_entity *entity, const rpg_value *stat) {
  const rpg_cell *cell = rpg_cell_search(entity, (unsigned)stat->key + RPG_FACET_CYCLE);
  return cell != NULL && cell->value != 0 ? (uint32_t)cell->value : stat->definition.index + 1;
}

static bool leads_into(const rpg_world *world, const rpg_entity *entity, const rpg_formula *formula,
                       uint32_t cycle) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_value *stat = stat_named(world, entity, formula->inputs[i]);
    if (stat != NULL && rpg_cycle_of(entity, stat) == cycle) {
      return true;
    }
  }
  return false;
}

bool rpg_modifier_is_in_cycle(const rpg_world *world, const rpg_entity *entity,
                              const rpg_modifier *modifier, uint32_t cycle) {
  return leads_into(world, entity, modifier->spec->formula, cycle) ||
         leads_into(world, entity, modifier->spec->when, cycle);
}
