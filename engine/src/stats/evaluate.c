#include "stats/evaluate.h"

#include "effects/effect.h"
#include "stats/change.h"
#include "stats/pooled.h"

#include <stdlib.h>

/* Deeper chains of stats are worked from the far end, so the C stack stays small. */
enum { MAX_DEPTH = 24 };

/* ---- Gathering the modifiers ---- */

/* One that cannot be folded in as it comes: a `more`, or one that is local to an item. */
typedef struct rpg_term {
  uint32_t gear; /* its slot; 0 unless the term is local */
  uint16_t part, operation;
  rpg_number value;
} rpg_term;

/* Of several `base` or `set` modifiers, the one that is winning. */
typedef struct winner {
  const rpg_modifier *modifier;
  rpg_number value;
} winner;

/* What operations other than `add` and `inc` come to. Most stats have none. */
typedef struct rarer_tally {
  winner base, set[RPG_PART_INC + 1];
  rpg_wide final;
  rpg_number at_least, at_most;
} rarer_tally;

typedef struct tally {
  rpg_number own_base;
  rpg_wide add, inc;
  bool has_rarer; /* until then `rarer` is not initialised */
  rarer_tally rarer;
} tally;

static rarer_tally *open_rarer(tally *sums) {
  static const rarer_tally NOTHING = {.at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX};
  if (!sums->has_rarer) {
    sums->has_rarer = true;
    sums->rarer = NOTHING;
  }
  return &sums->rarer;
}

static void contest(const tally *sums, winner *best, const rpg_modifier *modifier,
                    rpg_number value) {
  if (best->modifier != NULL) {
    const rpg_number priority = modifier->spec->priority;
    const rpg_number to_beat = best->modifier->spec->priority;
    const bool wins_tie =
        rpg_modifier_stat(modifier)->is_boolean
            ? value != sums->own_base
            : rpg_modifier_serial(modifier) >= rpg_modifier_serial(best->modifier);
    if (priority < to_beat || (priority == to_beat && !wins_tie)) {
      return;
    }
  }
  *best = (winner){modifier, value};
}

static void count_in(rpg_world *world, tally *sums, const rpg_modifier *modifier,
                     const rpg_effect *effect, rpg_number value) {
  const rpg_modifier_spec *spec = modifier->spec;
  const bool is_local = spec->item_scope ||
                        (spec->operation == RPG_OP_ADD && effect != NULL && effect->scales_locally);
  if (is_local || spec->operation == RPG_OP_MORE) {
    const uint32_t gear = is_local ? ((const rpg_object *)rpg_effect_gear(effect))->slot : 0;
    RPG_PUSH(world->zone, world->evaluation.terms,
             (rpg_term){gear, (uint16_t)spec->part, (uint16_t)spec->operation, value});
    return;
  }
  if (spec->operation == RPG_OP_ADD || spec->operation == RPG_OP_INC) {
    rpg_sum_add(spec->operation == RPG_OP_ADD ? &sums->add : &sums->inc, value);
    return;
  }
  rarer_tally *rarer = open_rarer(sums);
  switch (spec->operation) {
  case RPG_OP_FINAL:
    rpg_sum_add(&rarer->final, value);
    break;
  case RPG_OP_AT_LEAST:
    rarer->at_least = rpg_max(rarer->at_least, value);
    break;
  case RPG_OP_AT_MOST:
    rarer->at_most = rpg_min(rarer->at_most, value);
    break;
  case RPG_OP_BASE:
    contest(sums, &rarer->base, modifier, value);
    break;
  case RPG_OP_SET:
    contest(sums, &rarer->set[spec->part], modifier, value);
    break;
  case RPG_OP_ADD: /* these three are counted above */
  case RPG_OP_INC:
  case RPG_OP_MORE:
  case RPG_OPERATIONS:
    break;
  }
}

static rpg_verdict judge(rpg_context *context, const rpg_modifier_spec *spec,
                         const rpg_tags *tags) {
  if (context->effect != NULL && !context->effect->active) {
    return RPG_VERDICT_DORMANT;
  }
  if (spec->only != NULL && (tags == NULL || !rpg_tags_cover(tags, spec->only))) {
    return RPG_VERDICT_LACKS_TAG;
  }
  return spec->when == NULL || rpg_run_in(context, spec->when) != 0 ? RPG_VERDICT_ACTIVE
                                                                    : RPG_VERDICT_SUSPENDED;
}

static void gather(rpg_world *world, rpg_entity *entity, rpg_list modifiers, uint32_t cycle,
                   rpg_appraisal *appraisal, tally *sums) {
  rpg_context context = rpg_context_of(world, entity, NULL);
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    const rpg_modifier_spec *spec = modifier->spec;
    context.effect = rpg_modifier_effect(modifier);
    count++;
    if (spec->is_plain && appraisal->witness == NULL &&
        (context.effect == NULL || (context.effect->active && !context.effect->scales_locally))) {
      rpg_sum_add(spec->operation == RPG_OP_ADD ? &sums->add : &sums->inc, spec->constant);
      continue;
    }
    const bool in_cycle = cycle != 0 && spec->newest_input != 0 &&
                          rpg_modifier_is_in_cycle(world, entity, modifier, cycle);
    appraisal->inputs |= spec->inputs;
    if (in_cycle && appraisal->acyclic) {
      continue;
    }
    context.cycle = in_cycle ? cycle : 0;
    const rpg_verdict verdict = judge(&context, spec, appraisal->tags);
    if (verdict != RPG_VERDICT_ACTIVE && appraisal->witness == NULL) {
      continue;
    }
    const rpg_number value = spec->formula ? rpg_run_in(&context, spec->formula) : spec->constant;
    if (verdict == RPG_VERDICT_ACTIVE) {
      count_in(world, sums, modifier, context.effect, value);
    }
    if (appraisal->witness != NULL) {
      appraisal->witness(appraisal, modifier, verdict, value);
    }
  }
  rpg_charge_walk(world, count);
}

/* ---- Folding them ---- */

/* Local terms come first, item by item; then each part's `more`s, smallest first. */
static int compare_terms(const void *left, const void *right) {
  const rpg_term *a = left;
  const rpg_term *b = right;
  if (a->gear != b->gear) {
    return a->gear > b->gear ? -1 : 1;
  }
  if (a->operation != b->operation) {
    return a->operation < b->operation ? -1 : 1;
  }
  return (a->value > b->value) - (a->value < b->value);
}

static rpg_number increased(rpg_number value, rpg_number by) {
  return by == 0 ? value : rpg_multiply(value, rpg_max(0, rpg_add(RPG_ONE, by)));
}

/* Folds the item whose terms begin at `term` into one `add`, and gives the term after them. */
static const rpg_term *fold_item(const rpg_term *term, const rpg_term *end, rpg_wide *add) {
  const uint32_t gear = term->gear;
  rpg_wide flat = {0};
  rpg_wide inc = {0};
  for (; term < end && term->gear == gear && term->operation != RPG_OP_MORE; term++) {
    rpg_sum_add(term->operation == RPG_OP_ADD ? &flat : &inc, term->value);
  }
  rpg_number value = increased(rpg_sum_total(flat), rpg_sum_total(inc));
  for (; term < end && term->gear == gear; term++) {
    value = increased(value, term->value);
  }
  rpg_sum_add(add, value);
  return term;
}

static rpg_number with_more(rpg_number value, const rpg_term *term, const rpg_term *end,
                            rpg_part part) {
  for (; term < end; term++) {
    value = term->part == part ? increased(value, term->value) : value;
  }
  return value;
}

static rpg_number or_set(rpg_number value, winner set) {
  return set.modifier == NULL ? value : set.value;
}

RPG_OUT_OF_LINE static void fold(tally *sums, rpg_term *terms, size_t count,
                                 rpg_appraisal *appraisal) {
  rarer_tally *rarer = open_rarer(sums);
  const rpg_term *term = terms;
  const rpg_term *end = terms + count;
  if (count > 1) {
    qsort(terms, count, sizeof *terms, compare_terms);
  }
  while (term < end && term->gear != 0) {
    term = fold_item(term, end, &sums->add);
  }
  rpg_sum_add(&sums->add, or_set(sums->own_base, rarer->base));
  appraisal->flat = or_set(with_more(rpg_sum_total(sums->add), term, end, RPG_PART_FLAT),
                           rarer->set[RPG_PART_FLAT]);
  appraisal->inc = or_set(with_more(rpg_sum_total(sums->inc), term, end, RPG_PART_INC),
                          rarer->set[RPG_PART_INC]);
  rpg_sum_add(&rarer->final,
              with_more(increased(appraisal->flat, appraisal->inc), term, end, RPG_PART_WHOLE));
  appraisal->value = or_set(rpg_clamp(rpg_sum_total(rarer->final), rarer->at_least, rarer->at_most),
                            rarer->set[RPG_PART_WHOLE]);
}

/* What fold() comes to when there is nothing but the two sums. */
static RPG_INLINE void fold_sums(tally *sums, rpg_appraisal *appraisal) {
  rpg_sum_add(&sums->add, sums->own_base);
  appraisal->flat = rpg_sum_total(sums->add);
  appraisal->inc = rpg_sum_total(sums->inc);
  appraisal->value = increased(appraisal->flat, appraisal->inc);
}

/* One of the stat's own formulas. `cycle` is as in an rpg_context. */
static RPG_INLINE rpg_number run_own(rpg_world *world, rpg_entity *entity, uint32_t cycle,
                                     const rpg_formula *formula) {
  if (formula->is_constant) {
    return formula->constant;
  }
  rpg_context context = rpg_context_of(world, entity, NULL);
  context.cycle = cycle;
  return rpg_run_in(&context, formula);
}

static RPG_INLINE rpg_number base_of(rpg_world *world, rpg_entity *entity, uint32_t cycle,
                                     const rpg_value *stat, const rpg_cell *cell) {
  if (cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0) {
    return cell->base;
  }
  return stat->base == NULL ? 0 : run_own(world, entity, cycle, stat->base);
}

static RPG_INLINE rpg_number bounded(rpg_world *world, rpg_entity *entity, uint32_t cycle,
                                     const rpg_value *stat, rpg_number value) {
  value = stat->min == NULL ? value : rpg_max(value, run_own(world, entity, cycle, stat->min));
  value = stat->max == NULL ? value : rpg_min(value, run_own(world, entity, cycle, stat->max));
  switch (stat->round) {
  case RPG_ROUND_FLOOR:
    return rpg_floor(value);
  case RPG_ROUND_CEIL:
    return rpg_ceil(value);
  case RPG_ROUND_NEAREST:
    return rpg_round(value);
  default:
    return value;
  }
}

/* The pool goes first, since running a formula may move its cell. */
static RPG_INLINE void begin_tally(rpg_world *world, rpg_cell *pool, tally *sums) {
  sums->has_rarer = false;
  sums->add = sums->inc = (rpg_wide){0};
  if (pool != NULL && (pool->flags & RPG_CELL_SUMMED) != 0) {
    rpg_sum_add(&sums->add, pool->value);
    rpg_sum_add(&sums->inc, pool->inc);
  } else if (pool != NULL) {
    rpg_pooled_add_up(world, pool, &sums->add, &sums->inc);
  }
}

void rpg_appraise(rpg_world *world, rpg_entity *entity, rpg_value *stat, rpg_appraisal *appraisal) {
  uint32_t cycle = 0;
  if (entity->backward_modifiers != 0) {
    if (entity->cycles_stale) {
      rpg_cycles_find(world, entity);
    }
    cycle = rpg_cycle_of(entity, stat);
  }
  const uint32_t own_cycle = appraisal->acyclic ? cycle : 0;

  rpg_cell *cell = rpg_cell_of(entity, stat);
  rpg_cell *pool = rpg_pool_of(cell);
  const bool walks_pool = pool != NULL && appraisal->witness != NULL;
  const rpg_list pooled = walks_pool ? pool->modifiers : (rpg_list){NULL};
  const rpg_list modifiers = cell == NULL ? (rpg_list){NULL} : cell->modifiers;
  appraisal->inputs = stat->inputs | (pool == NULL ? 0 : pool->inputs);
  tally sums;
  begin_tally(world, walks_pool ? NULL : pool, &sums);
  if (appraisal->base == RPG_NONE) {
    appraisal->base = base_of(world, entity, own_cycle, stat, cell);
  }
  sums.own_base = appraisal->base;

  rpg_evaluation *evaluation = &world->evaluation;
  const uint32_t first_term = evaluation->terms.count;
  if (modifiers.first != NULL) {
    gather(world, entity, modifiers, cycle, appraisal, &sums);
  }
  if (pooled.first != NULL) {
    gather(world, entity, pooled, cycle, appraisal, &sums);
  }
  const uint32_t term_count = evaluation->terms.count - first_term;
  if (term_count == 0 && !sums.has_rarer) {
    fold_sums(&sums, appraisal);
  } else {
    rpg_term none;
    fold(&sums, term_count == 0 ? &none : evaluation->terms.items + first_term, term_count,
         appraisal);
    evaluation->terms.count = first_term;
  }
  appraisal->value = bounded(world, entity, own_cycle, stat, appraisal->value);
}

/* ---- The cache ---- */

typedef struct rpg_pending_stat {
  rpg_entity *entity;
  rpg_value *stat;
  rpg_facet facet;
} rpg_pending_stat;

/* The result counts only if nothing beneath it was postponed. */
static rpg_number refresh(rpg_world *world, rpg_pending_stat wanted) {
  rpg_entity *entity = wanted.entity;
  rpg_appraisal appraisal = rpg_plain_appraisal();
  appraisal.acyclic = wanted.facet >= RPG_FACET_ACYCLIC;
  world->evaluation.refreshes++;
  world->evaluation.depth++;
  rpg_appraise(world, entity, wanted.stat, &appraisal);
  world->evaluation.depth--;
  if (world->evaluation.postponed) {
    return 0;
  }
  rpg_cell *cell = rpg_cell_of(entity, wanted.stat);
  if (cell == NULL) {
    cell = rpg_cell_open(world, entity, wanted.stat->key, RPG_CELL_STALE);
  }
  cell->flags |= RPG_CELL_KNOWN;
  cell->inputs = appraisal.inputs;
  entity->stat_inputs |= appraisal.inputs;
  entity->any_interest |= appraisal.inputs;
  if (wanted.facet != RPG_FACET_VALUE) {
    cell = rpg_cell_open(world, entity, (unsigned)wanted.stat->key + wanted.facet, 0);
  }
  const rpg_number facets[] = {appraisal.value, appraisal.flat, appraisal.inc};
  cell->value = facets[wanted.facet % RPG_FACET_ACYCLIC];
  rpg_cell_clear(cell, RPG_CELL_STALE);
  return cell->value;
}

RPG_OUT_OF_LINE static rpg_number refresh_from_the_top(rpg_world *world, rpg_pending_stat wanted) {
  rpg_evaluation *evaluation = &world->evaluation;
  const unsigned cell_count = wanted.entity->cell_count;
  evaluation->refreshes = 0;
  rpg_number value = refresh(world, wanted);
  while (evaluation->postponed) {
    while (evaluation->pending.count > 0) {
      evaluation->postponed = false;
      (void)refresh(world, evaluation->pending.items[evaluation->pending.count - 1]);
      evaluation->pending.count -= !evaluation->postponed;
    }
    value = refresh(world, wanted);
  }
  rpg_charge_walk(world, (uint64_t)evaluation->refreshes * 2);
  /* A read cannot be refused in the middle of a change, but its results need not be kept. */
  if (wanted.entity->cell_count > cell_count && !rpg_heap_admit(world->heap)) {
    rpg_shed_cache(world, wanted.entity);
  }
  return value;
}

static rpg_number read_built_in(const rpg_entity *entity, uint32_t which) {
  const rpg_number fields[RPG_BUILT_IN_VALUES] = {entity->alive ? RPG_ONE : 0, entity->position.x,
                                                  entity->position.y, entity->position.z,
                                                  entity->team};
  return fields[which];
}

rpg_number rpg_read_anew(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_cell *cell) {
  const rpg_cell *pool = rpg_pool_of(cell);
  if (pool == NULL || pool->inputs != 0 || (pool->flags & RPG_CELL_SUMMED) == 0 ||
      cell->modifiers.first != NULL || !value->is_constant) {
    return rpg_read_facet(world, entity, value, RPG_FACET_VALUE);
  }
  /* It reads nothing else, and all its modifiers are in two sums. */
  const rpg_number flat = rpg_add(base_of(world, entity, 0, value, cell), pool->value);
  cell->value = bounded(world, entity, 0, value, increased(flat, pool->inc));
  cell->inputs = 0;
  cell->flags = (uint16_t)((cell->flags & ~(unsigned)RPG_CELL_STALE) | RPG_CELL_KNOWN);
  return cell->value;
}

rpg_number rpg_read_facet(rpg_world *world, rpg_entity *entity, rpg_value *value, rpg_facet facet) {
  if (!rpg_is_derived(value)) {
    return value->kind == RPG_VALUE_BUILT_IN ? read_built_in(entity, value->definition.index) : 0;
  }
  if (facet != RPG_FACET_VALUE) {
    const rpg_cell *cell = rpg_cell_search(entity, (unsigned)value->key + facet);
    if (cell != NULL && (cell->flags & RPG_CELL_STALE) == 0) {
      return cell->value;
    }
  }
  rpg_evaluation *evaluation = &world->evaluation;
  const rpg_pending_stat wanted = {entity, value, facet};
  if (evaluation->depth == 0) {
    return refresh_from_the_top(world, wanted);
  }
  if (evaluation->depth == MAX_DEPTH && !evaluation->postponed) {
    RPG_PUSH(world->zone, evaluation->pending, wanted);
    evaluation->postponed = true;
  }
  return evaluation->postponed ? 0 : refresh(world, wanted);
}
