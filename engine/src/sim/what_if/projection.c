/* Working out the stats that moving modifiers reach. */
#include "sim/what_if/projection.h"

#include "sim/stats/resource.h"
#include "sim/stats/tally.h"
#include "sim/what_if/what_if.h"

#include <string.h>

/* With more of any it gives up. */
enum { MOST_STATS = RPG_MOST_PROJECTED, MOST_MOVES = 64, MOST_TERMS = 64 };

/* A modifier's coming to one stat, or going from it, where that is more than adding a number that
 * is known at once. */
typedef struct move {
  const rpg_modifier_spec *spec;
  const rpg_moving_part *part;
  struct reached *target;
  const struct move *next; /* of the same stat */
} move;

typedef struct reached {
  rpg_value *stat;
  const move *moves;
  rpg_narrow_sums added;
  bool is_met, is_ordered; /* the walk has come to it, and has left it */
  bool has_moving_tally;   /* one of its linked modifiers reads a reached stat */
  bool needs_full_fold;    /* for that, or for its `moves` */
  const rpg_kept_tally *tally;
  rpg_number before, after;
} reached;

typedef struct projection {
  rpg_world *world;
  rpg_entity *entity;
  uint64_t first_search; /* a reached stat's `last_search` is this, plus its place in `stats` */
  bool has_neighbours, has_given_up;
  uint32_t stat_count, move_count, ordered_count, edge_count, written_count;
  rpg_mask reached_bits, changed_bits;
  rpg_mask move_inputs; /* of the modifiers' formulas */
  reached stats[MOST_STATS];
  reached *order[MOST_STATS];         /* each before those that it is made of */
  const reached *written[MOST_STATS]; /* over their cells */
  move moves[MOST_MOVES];
} projection;

/* ---- The stats that the modifiers name ---- */

/* Null if there are too many. */
static RPG_INLINE reached *reach(projection *self, rpg_value *stat) {
  const uint32_t count = self->stat_count;
  if (stat->last_search >= self->first_search)
    return &self->stats[stat->last_search - self->first_search];
  /* One with implied tags reads others with them, from results that are cached apart. */
  if (count == MOST_STATS || stat->implied_tags != NULL) {
    self->has_given_up = true;
    return NULL;
  }
  stat->last_search = self->first_search + count;
  self->reached_bits |= stat->bit;
  self->stat_count++;
  reached *node = memset(&self->stats[count], 0, offsetof(reached, tally));
  node->stat = stat;
  return node;
}

/* Whether it goes into a sum, and not among the terms. */
static RPG_INLINE bool is_summand(const rpg_modifier_spec *spec, const rpg_moving_part *part) {
  return spec->operation != RPG_OP_MORE && !rpg_is_local(spec, part->scales_locally);
}

/* A tally has only the winner of the other operations, and so none can be taken out of it. */
static RPG_INLINE void add_summand(projection *self, reached *node, const rpg_modifier_spec *spec,
                                   const rpg_moving_part *part, rpg_number value) {
  rpg_number *sum = spec->operation == RPG_OP_ADD     ? &node->added.add
                    : spec->operation == RPG_OP_INC   ? &node->added.inc
                    : spec->operation == RPG_OP_FINAL ? &node->added.final
                                                      : NULL;
  if (sum != NULL && rpg_is_moderate(value) && rpg_is_moderate(*sum))
    *sum += part->leaving != NULL ? -value : value;
  else
    self->has_given_up = true;
}

/* Most modifiers always count, and are a constant or a param. RPG_NONE for any other. */
static RPG_INLINE rpg_number fixed_value(const rpg_modifier_spec *spec,
                                         const rpg_moving_part *part) {
  const rpg_formula *formula = spec->formula;
  if (spec->filter != NULL || spec->when != NULL)
    return RPG_NONE;
  if (formula == NULL)
    return spec->constant;
  return formula->is_one_input && formula->inputs[0].source == RPG_INPUT_EFFECT_NUMBER
             ? part->numbers[formula->inputs[0].index]
             : RPG_NONE;
}

static RPG_INLINE void add_move(projection *self, rpg_value *stat, const rpg_modifier_spec *spec,
                                const rpg_moving_part *part) {
  reached *target = reach(self, stat);
  if (target == NULL)
    return;
  const rpg_number value = fixed_value(spec, part);
  if (value != RPG_NONE && is_summand(spec, part)) {
    add_summand(self, target, spec, part, value);
  } else if (self->move_count < MOST_MOVES) {
    self->move_inputs |= spec->inputs;
    self->moves[self->move_count] = (move){spec, part, target, target->moves};
    target->needs_full_fold = true;
    target->moves = &self->moves[self->move_count++];
  } else {
    self->has_given_up = true;
  }
}

RPG_OUT_OF_LINE static void add_moves_by_tag(projection *self, const rpg_modifier_spec *spec,
                                             const rpg_moving_part *part) {
  const rpg_age_list *tagged = rpg_stats_with_tag(self->world, spec->tag);
  for (uint32_t i = 0; tagged != NULL && i < tagged->count && !self->has_given_up; i++)
    add_move(self, tagged->members.items[i].item, spec, part);
}

RPG_OUT_OF_LINE static void add_moves(projection *self, const rpg_swap *swap) {
  for (const rpg_moving_part *part = swap->parts, *end = part + swap->count; part < end; part++) {
    const rpg_modifier_spec *spec = part->type->modifiers.items;
    for (uint32_t left = part->type->modifiers.count; left > 0; left--, spec++)
      if (spec->stat != NULL)
        add_move(self, spec->stat, spec, part);
      else
        add_moves_by_tag(self, spec, part);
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
static RPG_INLINE void walk_from(projection *self, reached *node) {
  if (node->is_met) {
    self->has_given_up |= !node->is_ordered;
    return;
  }
  node->is_met = true;
  if (node->stat->readers.end_stat != 0 && !self->has_given_up)
    walk_readers(self, node->stat);
  node->is_ordered = true;
  self->order[self->ordered_count++] = node;
}

static void walk_to(projection *self, rpg_value *reader, bool is_by_linked_modifier) {
  reached *node = reach(self, reader);
  self->edge_count++;
  if (node != NULL) {
    node->has_moving_tally |= is_by_linked_modifier;
    node->needs_full_fold |= is_by_linked_modifier;
    walk_from(self, node);
  }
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
  if (!value->readers.has_modifiers)
    return;
  walk_by_cells(self, value);
  if (self->entity->has_tag_modifiers)
    RPG_EACH_ENTRY (entry, self->entity, RPG_KEPT_TAG_CELLS)
      walk_by_modifiers(self, ((const rpg_cell *)entry->pointer)->modifiers, value);
  for (uint32_t i = 0; (self->move_inputs & value->bit) != 0 && i < self->move_count; i++)
    if (modifier_reads(self, self->moves[i].spec, value))
      walk_to(self, self->moves[i].target->stat, false);
}

/* ---- Computing them ---- */

/* A stat's terms, with room to change them. */
typedef struct terms {
  uint32_t count;
  rpg_term items[MOST_TERMS + MOST_MOVES];
} terms;

static void remove_term(terms *all, rpg_term term) {
  uint32_t at = 0;
  while (at < all->count && memcmp(&all->items[at], &term, sizeof term) != 0)
    at++;
  assert(at < all->count);
  for (all->count--; at < all->count; at++)
    all->items[at] = all->items[at + 1];
}

/* RPG_NONE if it does not count. */
static rpg_number evaluate_move(const projection *self, const move *it) {
  const rpg_effect holder = {.active = true, .stacks = 1, .numbers = it->part->numbers};
  rpg_context context = rpg_context_of(self->world, self->entity, &holder);
  if (!rpg_modifier_counts(&context, it->spec))
    return RPG_NONE;
  return it->spec->formula != NULL ? rpg_run_in(&context, it->spec->formula) : it->spec->constant;
}

static void apply_move(projection *self, terms *all, const move *it) {
  const rpg_modifier_spec *spec = it->spec;
  const rpg_number fixed = fixed_value(spec, it->part);
  const rpg_number value = fixed != RPG_NONE ? fixed : evaluate_move(self, it);
  if (value == RPG_NONE)
    return;
  const rpg_term term = {rpg_is_local(spec, it->part->scales_locally) ? it->part->gear : 0,
                         (uint16_t)spec->part, (uint16_t)spec->operation, value};
  if (is_summand(spec, it->part))
    add_summand(self, it->target, spec, it->part, value);
  else if (it->part->leaving != NULL)
    remove_term(all, term);
  else
    rpg_terms_insert(all->items, all->count++, term);
}

/* Before its bounds. A formula may shed the cache, and the tally with it. */
RPG_OUT_OF_LINE static rpg_number fold_with_moves(projection *self, const reached *node,
                                                  rpg_number base) {
  const rpg_kept_tally *kept =
      node->has_moving_tally ? rpg_read_tally(self->world, self->entity, node->stat, NULL, true)
                             : node->tally;
  self->has_given_up |= self->entity->cache_shed || node->stat->is_boolean || kept->lacks_product ||
                        kept->count > MOST_TERMS;
  if (self->has_given_up)
    return 0;
  terms all;
  for (all.count = 0; all.count < kept->count; all.count++)
    all.items[all.count] = kept->terms[all.count];
  for (const move *it = node->moves; it != NULL; it = it->next)
    apply_move(self, &all, it);
  return self->entity->cache_shed ? 0
                                  : rpg_fold_kept(kept, base, &node->added, all.items, all.count);
}

/* Which of a flag's modifiers wins depends on its base, so its tally is of no use. */
RPG_OUT_OF_LINE static rpg_number evaluate_flag(const projection *self, rpg_value *flag) {
  rpg_evaluation evaluation = rpg_plain_evaluation();
  rpg_evaluate_stat(self->world, self->entity, flag, &evaluation);
  return evaluation.value;
}

static rpg_number compute(projection *self, const reached *node, rpg_context *own) {
  rpg_value *stat = node->stat;
  const bool has_new_input = (stat->inputs & self->changed_bits) != 0;
  if (!node->needs_full_fold && !has_new_input &&
      (node->added.add | node->added.inc | node->added.final) == 0)
    return node->before;
  if (stat->is_boolean && node->moves == NULL)
    return evaluate_flag(self, stat);
  const rpg_number new_base = has_new_input ? rpg_base_in(own, stat) : 0;
  if (self->entity->cache_shed)
    return 0;
  const rpg_kept_tally *kept = node->tally;
  const rpg_number base = has_new_input ? new_base : kept->sums.own_base;
  return rpg_bounded_in(own, stat,
                        !node->needs_full_fold && kept->is_simple
                            ? rpg_fold_simple(kept, base, &node->added)
                            : fold_with_moves(self, node, base));
}

/* For the formulas that read it. The cell is gone if the cache has been shed. */
static void write_result(const projection *self, const reached *node, rpg_number value) {
  rpg_cell *cell = rpg_cell_of(self->entity, node->stat);
  if (cell != NULL)
    cell->value = value;
}

/* Gives the stat's cell, unless the cache is shed. Even a constant stat gets one. */
RPG_OUT_OF_LINE static const rpg_cell *refresh(const projection *self, rpg_value *stat) {
  (void)rpg_cell_open(self->world, self->entity, stat->key, RPG_CELL_STALE);
  (void)rpg_read(self->world, self->entity, stat);
  return rpg_cell_of(self->entity, stat);
}

/* All are cached before any is written over, so no result that is kept can be a supposed one. */
RPG_OUT_OF_LINE static void read_before(projection *self) {
  rpg_world *world = self->world;
  rpg_entity *entity = self->entity;
  for (reached *node = self->stats, *end = node + self->stat_count; node < end; node++) {
    const rpg_cell *cell = rpg_cell_of(entity, node->stat);
    if (cell == NULL || !rpg_is_fresh(cell))
      cell = refresh(self, node->stat);
    if (entity->cache_shed)
      return;
    node->before = cell->value;
    node->tally = rpg_read_tally(world, entity, node->stat, cell, false);
  }
}

RPG_OUT_OF_LINE static void compute_all(projection *self) {
  rpg_context own = rpg_context_of(self->world, self->entity, NULL);
  for (reached *const *next = self->order + self->ordered_count; next != self->order;) {
    reached *node = *--next;
    node->after = compute(self, node, &own);
    if (node->stat->readers.has_formulas && node->after != node->before) {
      self->changed_bits |= node->stat->bit;
      self->written[self->written_count++] = node;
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
    if ((link->effect->type->aura->inputs & inputs) != 0)
      return true;
  }
  return false;
}

/* Whether a live buff captures the value; or if that is null, any stat that is reached. */
static bool is_captured(const projection *self, const rpg_value *value) {
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(self->entity, RPG_LIST_DEPENDANTS), node) {
    const rpg_effect *buff = link->effect;
    const bool counts =
        rpg_follows_source(buff) && (self->has_neighbours || buff->owner == self->entity);
    rpg_charge(self->world, 1);
    for (uint32_t i = 0; counts && i < buff->type->capture_count; i++) {
      const rpg_value *captured = buff->type->captures[i];
      if (value != NULL ? captured == value : captured->last_search >= self->first_search)
        return true;
    }
  }
  return false;
}

/* What it would be, and is. */
static rpg_stat_difference follow_maximum(projection *self, rpg_value *resource) {
  const rpg_number maximum = rpg_maximum(self->world, self->entity, resource);
  const rpg_cell *cell = rpg_current_cell(self->world, self->entity, resource);
  return (rpg_stat_difference){
      .name = resource->definition.symbol->name,
      .before = cell->value,
      .after = maximum == cell->maximum
                   ? cell->value
                   : rpg_supposed_resource(self->entity, resource, cell, maximum)};
}

/* By a stat, a condition, an aura, a live buff or another resource's maximum. */
static bool is_read(projection *self, const rpg_value *resource) {
  const rpg_definitions *definitions = &self->world->definitions;
  const uint32_t edge_count = self->edge_count;
  if (resource->readers.end_stat != 0)
    walk_readers(self, resource);
  bool has_reader = self->edge_count > edge_count || has_aura_of(self, resource->bit) ||
                    is_captured(self, resource);
  RPG_EACH (rpg_link, link, rpg_keyed_list_of(self->entity, RPG_LIST_CONDITIONAL), node)
    has_reader |= reads(self, link->effect->type->when, resource);
  for (uint32_t i = 0; i < definitions->resources.count; i++)
    has_reader |= reads(self, definitions->resources.items[i]->max, resource);
  rpg_charge_walk(self->world, definitions->resources.count);
  return has_reader;
}

/* Lists the resources that would move. False if more would follow from one. */
static bool follow_maximums(projection *self, rpg_projection *result) {
  const rpg_definitions *definitions = &self->world->definitions;
  rpg_charge_walk(self->world, definitions->resources.count);
  for (uint32_t i = 0; i < definitions->resources.count && !self->has_given_up; i++) {
    rpg_value *resource = definitions->resources.items[i];
    if (!is_affected(self, resource->max) || !rpg_has_resource(self->entity, resource))
      continue;
    const rpg_stat_difference moved = follow_maximum(self, resource);
    if (moved.after == moved.before)
      continue;
    if (result->count == RPG_MOST_PROJECTED || is_read(self, resource))
      return false;
    result->items[result->count++] = moved;
  }
  return !self->has_given_up;
}

/* ---- The whole ---- */

RPG_OUT_OF_LINE static void list_differing(const projection *self, rpg_projection *result) {
  uint32_t sorted[MOST_STATS + 1]; /* from 1: each one's key, and below that its place */
  uint32_t count = sorted[0] = 0;
  for (uint32_t place = 0; place < self->stat_count; place++) {
    const reached *node = &self->stats[place];
    if (node->after == node->before)
      continue;
    const uint32_t entry = node->stat->key * MOST_STATS + place;
    uint32_t *at = &sorted[++count];
    for (; at[-1] > entry; at--)
      at[0] = at[-1];
    *at = entry;
  }
  for (uint32_t i = 0; i < count; i++) {
    const reached *node = &self->stats[sorted[i + 1] % MOST_STATS];
    result->items[i] = (rpg_stat_difference){node->stat->definition.symbol->name, node->before,
                                             node->after, node->stat->is_boolean};
  }
  result->stat_count = result->count = count;
}

bool rpg_project(rpg_world *world, rpg_entity *entity, const rpg_swap *swap,
                 rpg_projection *result) {
  projection self;
  memset(&self, 0, offsetof(projection, stats));
  self.world = world;
  self.entity = entity;
  self.has_neighbours = result->has_neighbours;
  self.first_search = world->searches + 1;
  world->searches += MOST_STATS;
  add_moves(&self, swap);
  for (uint32_t i = 0; i < self.stat_count; i++)
    walk_from(&self, &self.stats[i]);
  if (self.has_given_up)
    return false;
  rpg_charge(world, (uint64_t)self.stat_count * RPG_CALL_COST);
  read_before(&self);
  if (entity->cache_shed)
    return false;
  compute_all(&self);
  list_differing(&self, result);
  const bool holds = !self.has_given_up && !turns_a_condition(&self) &&
                     !has_aura_of(&self, self.reached_bits) && !is_captured(&self, NULL) &&
                     follow_maximums(&self, result) && !entity->cache_shed;
  for (uint32_t i = 0; i < self.written_count; i++)
    write_result(&self, self.written[i], self.written[i]->before);
  return holds;
}
