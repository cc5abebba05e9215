/* Working out the stats that moving modifiers reach. */
#include "sim/what_if/projection.h"

#include "sim/stats/resource.h"
#include "sim/stats/tally.h"
#include "sim/what_if/what_if.h"

#include <string.h>

/* With more of any it gives up. */
enum { MOST_STATS = 64, MOST_MOVES = 64, MOST_TERMS = 64 };

/* A modifier's coming to one stat, or going from it. */
typedef struct move {
  const rpg_modifier_spec *spec;
  const rpg_moving_part *part;
  struct reached *target;
  const struct move *next; /* of the same stat */
} move;

typedef struct reached {
  rpg_value *stat;
  const move *moves;
  rpg_number before, after;
  bool is_met, is_ordered; /* the walk has come to it, and has left it */
  bool has_moving_tally;   /* one of its linked modifiers reads a reached stat */
} reached;

typedef struct projection {
  rpg_world *world;
  rpg_entity *entity;
  uint64_t first_search; /* a reached stat's `last_search` is this, plus its place in `stats` */
  bool has_given_up;
  uint32_t stat_count, move_count, ordered_count, edge_count;
  rpg_mask reached_bits, changed_bits;
  rpg_mask move_inputs; /* of the modifiers' formulas */
  reached stats[MOST_STATS];
  reached *order[MOST_STATS]; /* each before those that it is made of */
  move moves[MOST_MOVES];
} projection;

/* ---- The stats that the modifiers name ---- */

/* Null if there are too many. */
static reached *reach(projection *self, rpg_value *stat) {
  if (stat->last_search >= self->first_search)
    return &self->stats[stat->last_search - self->first_search];
  /* One with implied tags reads others with them, from results that are cached apart. */
  if (self->stat_count == MOST_STATS || stat->implied_tags != NULL) {
    self->has_given_up = true;
    return NULL;
  }
  stat->last_search = ++self->world->searches;
  self->reached_bits |= stat->bit;
  self->stats[self->stat_count] = (reached){.stat = stat};
  return &self->stats[self->stat_count++];
}

static void add_move(projection *self, rpg_value *stat, const rpg_modifier_spec *spec,
                     const rpg_moving_part *part) {
  reached *target = reach(self, stat);
  if (target == NULL || self->move_count == MOST_MOVES) {
    self->has_given_up = true;
    return;
  }
  self->moves[self->move_count] = (move){spec, part, target, target->moves};
  target->moves = &self->moves[self->move_count++];
}

/* A tally has only the winner of the other operations, and so none can be taken out of it. */
static bool is_reversible(rpg_operation operation) {
  return operation == RPG_OP_ADD || operation == RPG_OP_INC || operation == RPG_OP_MORE ||
         operation == RPG_OP_FINAL;
}

static void add_moves(projection *self, const rpg_moving_part *part) {
  const rpg_modifier_specs specs = part->type->modifiers;
  for (const rpg_modifier_spec *spec = specs.items; spec != specs.items + specs.count; spec++) {
    self->has_given_up |= !is_reversible(spec->operation);
    self->move_inputs |= spec->inputs;
    if (spec->stat != NULL) {
      add_move(self, spec->stat, spec, part);
      continue;
    }
    const rpg_age_list *tagged = rpg_stats_with_tag(self->world, spec->tag);
    for (uint32_t i = 0; tagged != NULL && i < tagged->count && !self->has_given_up; i++)
      add_move(self, tagged->members.items[i].item, spec, part);
  }
}

/* ---- The stats that are made of those ---- */

/* Whether the formula, which may be null, reads the entity's `value`; or if that is null, any stat
 * that is reached. It gives up at `flat` and `inc`, which are cached apart. */
static bool reads(projection *self, const rpg_formula *formula, const rpg_value *value) {
  bool is_read = false;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (input.source < RPG_INPUT_WORLD &&
        (value != NULL
             ? input.index == value->definition.index
             : rpg_value_at(self->world, input.index)->last_search >= self->first_search)) {
      self->has_given_up |= input.source != RPG_INPUT_OWN;
      is_read = true;
    }
  }
  return is_read;
}

static bool modifier_reads(projection *self, const rpg_modifier_spec *spec,
                           const rpg_value *value) {
  if ((spec->inputs & value->bit) == 0)
    return false;
  const bool is_condition = reads(self, spec->when, value);
  return reads(self, spec->formula, value) || is_condition;
}

static void walk_readers(projection *self, const rpg_value *value);

/* Depth first, so that a stat is ordered after all that read it. One that is met again before that
 * is in a cycle. */
static void walk_from(projection *self, reached *node) {
  if (node == NULL || node->is_ordered || self->has_given_up)
    return;
  self->has_given_up = node->is_met;
  node->is_met = true;
  if (node->stat->readers.end_stat != 0 && !self->has_given_up)
    walk_readers(self, node->stat);
  node->is_ordered = true;
  if (!self->has_given_up)
    self->order[self->ordered_count++] = node;
}

static void walk_to(projection *self, rpg_value *reader, bool is_by_linked_modifier) {
  reached *node = reach(self, reader);
  self->edge_count++;
  if (node != NULL)
    node->has_moving_tally |= is_by_linked_modifier;
  walk_from(self, node);
}

static void walk_by_modifiers(projection *self, rpg_list modifiers, const rpg_value *value) {
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    const rpg_modifier_spec *spec = modifier->spec;
    count++;
    if (!modifier_reads(self, spec, value))
      continue;
    if (spec->stat != NULL) {
      walk_to(self, spec->stat, true);
      continue;
    }
    const rpg_age_list *tagged = rpg_stats_with_tag(self->world, spec->tag);
    for (uint32_t i = 0; tagged != NULL && i < tagged->count && !self->has_given_up; i++)
      walk_to(self, tagged->members.items[i].item, true);
  }
  rpg_charge_cache_miss(self->world, count);
}

static void walk_by_cells(projection *self, const rpg_value *value) {
  rpg_world *world = self->world;
  const rpg_entity *entity = self->entity;
  const rpg_readership readers = value->readers;
  if (readers.first_stat >= rpg_definition_count(world, RPG_DEFINITION_VALUE))
    return; /* a definition that failed */
  const uint32_t first = rpg_cell_place(entity, rpg_value_at(world, readers.first_stat));
  uint32_t at = first;
  for (; at < entity->cell_count && entity->cells[at].key < readers.end_stat * RPG_FACETS; at++) {
    const rpg_cell *cell = &entity->cells[at];
    if (!rpg_is_fresh(cell) || (cell->inputs & value->bit) != 0)
      walk_by_modifiers(self, rpg_cell_modifiers(world, cell), value);
  }
  rpg_charge_cache_miss(world, (at - first) / 4);
}

static void walk_readers(projection *self, const rpg_value *value) {
  const rpg_age_list *made_of_it = rpg_stats_made_of(self->world, value);
  for (uint32_t i = 0; made_of_it != NULL && i < made_of_it->count && !self->has_given_up; i++) {
    rpg_value *stat = made_of_it->members.items[i].item;
    (void)reads(self, stat->base, value);
    (void)reads(self, stat->min, value);
    (void)reads(self, stat->max, value);
    walk_to(self, stat, false);
  }
  walk_by_cells(self, value);
  if (self->entity->has_tag_modifiers)
    RPG_EACH_ENTRY (entry, self->entity, RPG_KEPT_TAG_CELLS)
      walk_by_modifiers(self, ((const rpg_cell *)entry->pointer)->modifiers, value);
  for (uint32_t i = 0; (self->move_inputs & value->bit) != 0 && i < self->move_count; i++)
    if (modifier_reads(self, self->moves[i].spec, value))
      walk_to(self, self->moves[i].target->stat, false);
}

/* ---- Computing them ---- */

/* A stat's tally, with room to change it. */
typedef struct adjusted {
  rpg_stat_tally sums;
  uint32_t count;
  rpg_term terms[MOST_TERMS + MOST_MOVES];
} adjusted;

static void remove_term(adjusted *tally, rpg_term term) {
  uint32_t at = 0;
  while (at < tally->count && memcmp(&tally->terms[at], &term, sizeof term) != 0)
    at++;
  assert(at < tally->count);
  for (tally->count--; at < tally->count; at++)
    tally->terms[at] = tally->terms[at + 1];
}

/* `context` has an effect that stands for each part in turn. */
static void apply_move(adjusted *tally, const move *it, rpg_context *context, rpg_effect *holder) {
  const rpg_modifier_spec *spec = it->spec;
  holder->numbers = it->part->numbers;
  holder->scales_locally = it->part->scales_locally;
  if ((spec->filter != NULL || spec->when != NULL) && !rpg_modifier_counts(context, spec))
    return;
  const rpg_number value = spec->formula ? rpg_run_in(context, spec->formula) : spec->constant;
  const bool is_local = rpg_modifier_is_local(spec, holder);
  if (is_local || spec->operation == RPG_OP_MORE) {
    const rpg_term term = {is_local ? it->part->gear : 0, (uint16_t)spec->part,
                           (uint16_t)spec->operation, value};
    if (it->part->is_leaving)
      remove_term(tally, term);
    else
      rpg_terms_insert(tally->terms, tally->count++, term);
    return;
  }
  rpg_stat_tally *sums = &tally->sums;
  rpg_sum_add(spec->operation == RPG_OP_ADD   ? &sums->add
              : spec->operation == RPG_OP_INC ? &sums->inc
                                              : &sums->final,
              it->part->is_leaving ? -value : value);
}

/* False if it is too large, or memory is short. */
static bool copy_tally(projection *self, const reached *node, adjusted *tally) {
  static const rpg_kept_tally EMPTY = {
      .sums = {.at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX}};
  const rpg_kept_tally *kept =
      rpg_read_tally(self->world, self->entity, node->stat, node->has_moving_tally);
  kept = kept != NULL ? kept : &EMPTY;
  if (kept->lacks_product || kept->count > MOST_TERMS || self->entity->cache_shed)
    return false;
  tally->sums = kept->sums;
  for (tally->count = 0; tally->count < kept->count; tally->count++)
    tally->terms[tally->count] = kept->terms[tally->count];
  return true;
}

static rpg_number compute(projection *self, const reached *node, rpg_context *context,
                          rpg_effect *holder) {
  /* Which of a flag's modifiers wins depends on its base. */
  if (node->moves == NULL && (node->has_moving_tally || node->stat->is_boolean)) {
    rpg_evaluation evaluation = rpg_plain_evaluation();
    rpg_evaluate_stat(self->world, self->entity, node->stat, &evaluation);
    return evaluation.value;
  }
  adjusted tally;
  if (node->stat->is_boolean || !copy_tally(self, node, &tally)) {
    self->has_given_up = true;
    return node->before;
  }
  for (const move *it = node->moves; it != NULL; it = it->next)
    apply_move(&tally, it, context, holder);
  return rpg_fold_stat(self->world, self->entity, node->stat, &tally.sums, tally.terms,
                       tally.count);
}

/* The cell is gone if the cache has been shed. */
static void write_result(const projection *self, const reached *node, rpg_number value) {
  rpg_cell *cell = rpg_cell_of(self->entity, node->stat);
  if (cell != NULL)
    cell->value = value;
}

/* All are cached before any is written over, so no result that is kept can be a supposed one. */
static void read_before(projection *self) {
  for (reached *node = self->stats; node < self->stats + self->stat_count; node++) {
    const rpg_cell *cell = rpg_cell_of(self->entity, node->stat);
    if (cell == NULL)
      cell = rpg_cell_open(self->world, self->entity, node->stat->key, RPG_CELL_STALE);
    node->before = node->after =
        rpg_is_fresh(cell) ? cell->value : rpg_read(self->world, self->entity, node->stat);
  }
}

static void compute_all(projection *self) {
  rpg_effect holder = {.active = true, .stacks = 1};
  rpg_context context = rpg_context_of(self->world, self->entity, &holder);
  for (uint32_t i = self->ordered_count; i-- > 0 && !self->has_given_up;) {
    reached *node = self->order[i];
    if (node->moves != NULL || node->has_moving_tally ||
        (node->stat->inputs & self->changed_bits) != 0)
      node->after = compute(self, node, &context, &holder);
    if (node->after != node->before) {
      self->changed_bits |= node->stat->bit;
      write_result(self, node, node->after);
    }
  }
}

/* ---- Whether more would follow ---- */

static bool is_affected(projection *self, const rpg_formula *formula) {
  return (rpg_inputs_of(formula) & self->reached_bits) != 0 && reads(self, formula, NULL) &&
         !self->has_given_up;
}

static bool turns_a_condition(projection *self) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(self->entity, RPG_LIST_CONDITIONAL), node) {
    const rpg_effect *effect = link->effect;
    const rpg_formula *when = effect->type->when;
    rpg_charge(self->world, 1);
    if (effect->object.live && is_affected(self, when) &&
        (rpg_effect_evaluate(self->world, effect, when, 0) != 0) != effect->condition_holds)
      return true;
  }
  return false;
}

static bool has_aura_of(const projection *self, rpg_mask inputs) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(self->entity, RPG_LIST_AURAS), node) {
    rpg_charge(self->world, 1);
    if ((link->effect->type->aura.inputs & inputs) != 0)
      return true;
  }
  return false;
}

static bool would_follow_maximum(projection *self, rpg_value *resource) {
  if (!is_affected(self, resource->max) || !rpg_has_resource(self->entity, resource))
    return false;
  const rpg_number maximum = rpg_maximum(self->world, self->entity, resource);
  const rpg_cell *cell = rpg_current_cell(self->world, self->entity, resource);
  return maximum != cell->maximum &&
         rpg_min(rpg_resource_following(resource, cell, maximum), maximum) != cell->value;
}

/* By a stat, a condition, an aura or another resource's maximum. */
static bool is_read(projection *self, const rpg_value *resource) {
  const rpg_definitions *definitions = &self->world->definitions;
  const uint32_t edge_count = self->edge_count;
  if (resource->readers.end_stat != 0)
    walk_readers(self, resource);
  bool has_reader = self->edge_count > edge_count || has_aura_of(self, resource->bit);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(self->entity, RPG_LIST_CONDITIONAL), node)
    has_reader |= reads(self, link->effect->type->when, resource);
  for (uint32_t i = 0; i < definitions->resources.count; i++)
    has_reader |= reads(self, definitions->resources.items[i]->max, resource);
  rpg_charge_walk(self->world, definitions->resources.count);
  return has_reader;
}

static bool has_consequences(projection *self) {
  const rpg_definitions *definitions = &self->world->definitions;
  if (turns_a_condition(self) || has_aura_of(self, self->reached_bits))
    return true;
  rpg_charge_walk(self->world, definitions->resources.count);
  for (uint32_t i = 0; i < definitions->resources.count && !self->has_given_up; i++) {
    rpg_value *resource = definitions->resources.items[i];
    if (would_follow_maximum(self, resource) && is_read(self, resource))
      return true;
  }
  return self->has_given_up;
}

/* ---- The whole ---- */

/* Puts each result back, and lists those that differed in order of definition. */
static void take_back(projection *self, uint32_t count) {
  rpg_what_ifs *what_ifs = &self->world->what_ifs;
  uint32_t differing = 0;
  for (reached *node = self->stats; node < self->stats + count; node++) {
    write_result(self, node, node->before);
    if (node->after == node->before)
      continue;
    uint32_t at = differing++;
    for (; at > 0 && self->order[at - 1]->stat->key > node->stat->key; at--)
      self->order[at] = self->order[at - 1];
    self->order[at] = node;
  }
  RPG_RESERVE(self->world->zone, what_ifs->differences, differing);
  what_ifs->differences.count = differing;
  for (uint32_t i = 0; i < differing; i++) {
    const reached *node = self->order[i];
    what_ifs->differences.items[i] = (rpg_stat_difference){
        node->stat->definition.symbol->name, node->before, node->after, node->stat->is_boolean};
  }
}

bool rpg_project(rpg_world *world, rpg_entity *entity, const rpg_moving_part *parts, size_t count) {
  projection self;
  memset(&self, 0, offsetof(projection, stats));
  self.world = world;
  self.entity = entity;
  self.first_search = world->searches + 1;
  for (size_t i = 0; i < count && !self.has_given_up; i++)
    add_moves(&self, &parts[i]);
  for (uint32_t i = 0; i < self.stat_count; i++)
    walk_from(&self, &self.stats[i]);
  const uint32_t stat_count = self.stat_count;
  if (self.has_given_up)
    return false;
  rpg_charge(world, (uint64_t)stat_count * RPG_CALL_COST);
  read_before(&self);
  if (entity->cache_shed)
    return false;
  compute_all(&self);
  const bool holds = !self.has_given_up && !has_consequences(&self) && !entity->cache_shed;
  take_back(&self, stat_count);
  return holds;
}
