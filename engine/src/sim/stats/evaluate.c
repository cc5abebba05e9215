/* Gathering a stat's modifiers, and folding them into its value. */
#include "sim/stats/evaluate.h"

#include "sim/effects/effect.h"
#include "sim/stats/cell.h"
#include "sim/stats/cycles.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/summed.h"

#include <stdlib.h>
#include <string.h>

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

/* What a stat's modifiers come to, besides its terms. */
typedef struct tally {
  rpg_number own_base;
  rpg_wide add, inc, final;
  winner base, set[RPG_PART_INC + 1];
  rpg_number at_least, at_most;
  const rpg_product *more; /* or null: many `more`s of the whole, besides those among the terms */
} tally;

/* One holder's specs lie in the order in which they were written. */
static bool is_newer(const rpg_modifier *modifier, const rpg_modifier *other) {
  const uint64_t serial = rpg_modifier_serial(modifier);
  const uint64_t other_serial = rpg_modifier_serial(other);
  return serial != other_serial ? serial > other_serial : modifier->spec > other->spec;
}

static void keep_winner(const tally *sums, winner *best, const rpg_modifier *modifier,
                        rpg_number value) {
  if (best->modifier != NULL) {
    const rpg_number priority = modifier->spec->priority;
    const rpg_number best_priority = best->modifier->spec->priority;
    const rpg_value *stat = modifier->spec->stat;
    const bool wins_tie = stat != NULL && stat->is_boolean ? value != sums->own_base
                                                           : is_newer(modifier, best->modifier);
    if (priority < best_priority || (priority == best_priority && !wins_tie))
      return;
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
    RPG_PUSH(world->zone, world->evaluator.terms,
             (rpg_term){gear, (uint16_t)spec->part, (uint16_t)spec->operation, value});
    return;
  }
  switch (spec->operation) {
  case RPG_OP_ADD:
    rpg_sum_add(&sums->add, value);
    break;
  case RPG_OP_INC:
    rpg_sum_add(&sums->inc, value);
    break;
  case RPG_OP_FINAL:
    rpg_sum_add(&sums->final, value);
    break;
  case RPG_OP_AT_LEAST:
    sums->at_least = rpg_max(sums->at_least, value);
    break;
  case RPG_OP_AT_MOST:
    sums->at_most = rpg_min(sums->at_most, value);
    break;
  case RPG_OP_BASE:
    keep_winner(sums, &sums->base, modifier, value);
    break;
  case RPG_OP_SET:
    keep_winner(sums, &sums->set[spec->part], modifier, value);
    break;
  case RPG_OP_MORE: /* a term, counted above */
  case RPG_OPERATIONS:
    break;
  }
}

static rpg_verdict judge_filter(const rpg_world *world, const rpg_modifier_filter *filter,
                                rpg_situation situation) {
  const rpg_tags *tags = situation.tags == NULL ? world->names->no_tags : situation.tags;
  if (!rpg_tags_have_all(tags, filter->only))
    return RPG_VERDICT_LACKS_TAG;
  if (filter->any_of.count > 0 && !rpg_tags_have_any(tags, filter->any_of))
    return RPG_VERDICT_LACKS_ANY_TAG;
  if (rpg_tags_have_any(tags, filter->none_of))
    return RPG_VERDICT_HAS_TAG;
  return filter->needs_target && situation.target == NULL ? RPG_VERDICT_LACKS_TARGET
                                                          : RPG_VERDICT_ACTIVE;
}

static rpg_verdict judge(rpg_context *context, const rpg_modifier_spec *spec) {
  if (context->effect != NULL && !context->effect->active)
    return RPG_VERDICT_DORMANT;
  if (spec->filter != NULL) {
    context->world->evaluator.met |= RPG_MET_FILTER;
    const rpg_verdict verdict = judge_filter(context->world, spec->filter, context->situation);
    if (verdict != RPG_VERDICT_ACTIVE)
      return verdict;
  }
  return spec->when == NULL || rpg_run_in(context, spec->when) != 0 ? RPG_VERDICT_ACTIVE
                                                                    : RPG_VERDICT_SUSPENDED;
}

/* Gives how many there are. */
static uint64_t gather(rpg_world *world, rpg_entity *entity, rpg_list modifiers, rpg_cycles cycles,
                       rpg_evaluation *evaluation, tally *sums) {
  rpg_context context = rpg_context_of(world, entity, NULL);
  context.situation = evaluation->situation;
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    const rpg_modifier_spec *spec = modifier->spec;
    context.effect = rpg_modifier_effect(modifier);
    count++;
    evaluation->inputs |= spec->inputs;
    context.without = (rpg_cycles){0};
    const bool may_be_in_cycle = cycles.of_conversions != 0 && spec->newest_input != 0;
    if (may_be_in_cycle) {
      context.without = rpg_modifier_cycles(world, entity, spec, cycles);
      if ((evaluation->unconverted && context.without.of_conversions != 0) ||
          (evaluation->unconditional && context.without.of_conditions != 0))
        continue;
    }
    const rpg_verdict verdict = judge(&context, spec);
    if (verdict != RPG_VERDICT_ACTIVE && evaluation->visitor == NULL)
      continue;
    if (may_be_in_cycle) {
      /* Only a `when` leaves the conditional modifiers out, with all that it reads. */
      context.without.of_conditions = evaluation->unconditional ? cycles.of_conditions : 0;
    }
    const rpg_number value = spec->formula ? rpg_run_in(&context, spec->formula) : spec->constant;
    if (verdict == RPG_VERDICT_ACTIVE)
      count_in(world, sums, modifier, context.effect, value);
    if (evaluation->visitor != NULL)
      evaluation->visitor(evaluation, modifier, verdict, value);
  }
  rpg_charge_walk(world, count);
  evaluation->walked += count;
  return count;
}

/* ---- Folding them ---- */

/* Local terms come first, item by item; then each part's `more`s, smallest first. */
static int compare_terms(const void *left, const void *right) {
  const rpg_term *a = left;
  const rpg_term *b = right;
  if (a->gear != b->gear)
    return a->gear > b->gear ? -1 : 1;
  if (a->operation != b->operation)
    return a->operation < b->operation ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

static rpg_number increased(rpg_number value, rpg_number by) {
  return by == 0 ? value : rpg_multiply(value, rpg_factor_of(by));
}

/* Folds the item whose terms begin at `term` into one `add`, and gives the term after them. */
static const rpg_term *fold_item(const rpg_term *term, const rpg_term *end, rpg_wide *add) {
  const uint32_t gear = term->gear;
  rpg_wide flat = {0};
  rpg_wide inc = {0};
  for (; term < end && term->gear == gear && term->operation != RPG_OP_MORE; term++)
    rpg_sum_add(term->operation == RPG_OP_ADD ? &flat : &inc, term->value);
  rpg_number value = increased(rpg_sum_total(flat), rpg_sum_total(inc));
  for (; term < end && term->gear == gear; term++)
    value = increased(value, term->value);
  rpg_sum_add(add, value);
  return term;
}

static rpg_number with_more(rpg_number value, const rpg_term *term, const rpg_term *end,
                            rpg_part part) {
  for (; term < end; term++)
    value = term->part == part ? increased(value, term->value) : value;
  return value;
}

RPG_RARE static rpg_number with_many_more(rpg_number value, const rpg_product *others,
                                          const rpg_term *terms, const rpg_term *end) {
  rpg_product product = others != NULL ? *others : (rpg_product){0};
  for (const rpg_term *term = terms; term < end; term++)
    if (term->part == RPG_PART_WHOLE)
      rpg_product_change(&product, rpg_factor_of(term->value), 1);
  return product.count >= RPG_LEAST_FOR_PRODUCT ? rpg_product_times(&product, value)
                                                : with_more(value, terms, end, RPG_PART_WHOLE);
}

static rpg_number or_set(rpg_number value, winner set) {
  return set.modifier == NULL ? value : set.value;
}

/* `terms` are in order. */
static void fold(tally *sums, const rpg_term *terms, size_t count, rpg_evaluation *evaluation) {
  const rpg_term *term = terms;
  const rpg_term *end = terms + count;
  while (term < end && term->gear != 0)
    term = fold_item(term, end, &sums->add);
  rpg_sum_add(&sums->add, or_set(sums->own_base, sums->base));
  evaluation->flat = or_set(with_more(rpg_sum_total(sums->add), term, end, RPG_PART_FLAT),
                            sums->set[RPG_PART_FLAT]);
  evaluation->inc =
      or_set(with_more(rpg_sum_total(sums->inc), term, end, RPG_PART_INC), sums->set[RPG_PART_INC]);
  const rpg_number whole = increased(evaluation->flat, evaluation->inc);
  rpg_sum_add(&sums->final, sums->more != NULL || end - term >= RPG_LEAST_FOR_PRODUCT
                                ? with_many_more(whole, sums->more, term, end)
                                : with_more(whole, term, end, RPG_PART_WHOLE));
  evaluation->value = or_set(rpg_clamp(rpg_sum_total(sums->final), sums->at_least, sums->at_most),
                             sums->set[RPG_PART_WHOLE]);
}

/* ---- Computing a stat ---- */

/* Runs one of the stat's own formulas. */
static RPG_INLINE rpg_number run_own(rpg_context *own, const rpg_formula *formula) {
  return formula->is_constant ? formula->constant : rpg_run_in(own, formula);
}

static rpg_number base_of(rpg_context *own, rpg_value *stat) {
  const rpg_cell *cell = rpg_cell_of(own->entity, stat);
  if (cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0)
    return cell->base;
  return stat->base == NULL ? 0 : run_own(own, stat->base);
}

static RPG_INLINE rpg_number bounded(rpg_context *own, const rpg_value *stat, rpg_number value) {
  value = stat->min == NULL ? value : rpg_max(value, run_own(own, stat->min));
  value = stat->max == NULL ? value : rpg_min(value, run_own(own, stat->max));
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

/* Gathers the modifiers of a stat's cell or a tag's. The sum cell goes first, since running a
 * formula may move a stat's cells. `only` is null, or the part of the list to walk. Gives the
 * length walked. */
static RPG_INLINE uint64_t gather_cell(rpg_world *world, rpg_entity *entity, rpg_cell *cell,
                                       const rpg_list *only, rpg_cycles cycles,
                                       rpg_evaluation *evaluation, tally *sums) {
  if (cell == NULL)
    return 0;
  const rpg_list modifiers = only != NULL ? *only : cell->modifiers;
  rpg_cell *sum_cell = rpg_sum_cell_of(cell);
  if (sum_cell != NULL) {
    evaluation->inputs |= sum_cell->inputs;
    if (evaluation->visitor != NULL) {
      (void)gather(world, entity, sum_cell->modifiers, cycles, evaluation, sums);
    } else if ((sum_cell->flags & RPG_CELL_SUMMED) != 0) {
      rpg_sum_add(&sums->add, sum_cell->value);
      rpg_sum_add(&sums->inc, sum_cell->inc);
    } else {
      rpg_summed_add_up(world, sum_cell, &sums->add, &sums->inc);
    }
  }
  return modifiers.first == NULL ? 0 : gather(world, entity, modifiers, cycles, evaluation, sums);
}

static RPG_INLINE void gather_cells(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                    const rpg_list *only, rpg_cycles cycles,
                                    rpg_evaluation *evaluation, tally *sums) {
  if (gather_cell(world, entity, rpg_cell_of(entity, stat), only, cycles, evaluation, sums) >=
      RPG_LEAST_FOR_TOTALS)
    rpg_totals_start(world, entity, stat);
  for (uint32_t i = 0; i < rpg_tags_to_gather(entity, stat); i++) {
    (void)gather_cell(world, entity, rpg_tag_cell(entity, stat->tags->names[i]), NULL, cycles,
                      evaluation, sums);
  }
}

/* The totals come last, since running another formula could change them. */
RPG_RARE static void gather_with_totals(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                        rpg_cycles cycles, rpg_evaluation *evaluation,
                                        tally *sums) {
  rpg_list others = {NULL};
  rpg_running_totals *totals =
      evaluation->visitor != NULL
          ? NULL
          : rpg_totals_for_read(world, entity, stat, cycles.of_conditions, &others);
  gather_cells(world, entity, stat, totals == NULL ? NULL : &others, cycles, evaluation, sums);
  if (totals == NULL)
    return;
  rpg_totals_update(world, entity, totals, evaluation->situation);
  evaluation->inputs |= totals->mask;
  sums->add = rpg_wide_add(sums->add, totals->add);
  sums->inc = rpg_wide_add(sums->inc, totals->inc);
  if (totals->more.count >= RPG_LEAST_FOR_PRODUCT) {
    sums->more = &totals->more;
    return;
  }
  rpg_totals_list_mores(world, entity, totals);
  for (uint32_t i = 0; i < totals->mores.count; i++) {
    RPG_PUSH(world->zone, world->evaluator.terms,
             (rpg_term){0, RPG_PART_WHOLE, RPG_OP_MORE, totals->mores.items[i]});
  }
  rpg_charge_walk(world, totals->mores.count);
}

static rpg_situation with_implied_tags(rpg_world *world, const rpg_value *stat,
                                       rpg_situation situation) {
  if (situation.tags == NULL) {
    situation.tags = stat->implied_tags;
  } else if (stat->implied_tags != NULL && situation.tags != stat->implied_tags) {
    rpg_report_status(world,
                      rpg_tags_add_names(world, &situation.tags, rpg_tags_list(stat->implied_tags)),
                      rpg_value_name(stat), NULL);
  }
  return situation;
}

struct rpg_gathered {
  tally sums;
  uint32_t count;
  rpg_term terms[];
};

static rpg_gathered *copy_gathered(rpg_world *world, const tally *sums, const rpg_term *terms,
                                   uint32_t count) {
  rpg_gathered *gathered = rpg_alloc(world->zone, sizeof *gathered + count * sizeof *terms);
  gathered->sums = *sums;
  gathered->count = count;
  memcpy(gathered->terms, terms, count * sizeof *terms);
  return gathered;
}

void rpg_gathered_free(rpg_world *world, rpg_gathered *gathered) {
  rpg_free(world->zone, gathered, sizeof *gathered + gathered->count * sizeof *gathered->terms);
}

static void gather_and_fold(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                            rpg_cycles cycles, rpg_evaluation *evaluation) {
  tally sums = {
      .own_base = evaluation->base, .at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX};
  rpg_evaluator *evaluator = &world->evaluator;
  const uint32_t first_term = evaluator->terms.count;
  if (entity->has_totals)
    gather_with_totals(world, entity, stat, cycles, evaluation, &sums);
  else
    gather_cells(world, entity, stat, NULL, cycles, evaluation, &sums);

  const uint32_t count = evaluator->terms.count - first_term;
  rpg_term none = {0}; /* so that the end of no terms can be computed */
  rpg_term *terms = count == 0 ? &none : evaluator->terms.items + first_term;
  if (count > 1)
    qsort(terms, count, sizeof *terms, compare_terms);
  if (evaluation->keeps_gathered &&
      sums.more == NULL) /* That product stays with the running totals. */
    evaluation->gathered = copy_gathered(world, &sums, terms, count);
  fold(&sums, terms, count, evaluation);
  evaluator->terms.count = first_term;
}

void rpg_evaluate_stat(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                       rpg_evaluation *evaluation) {
  rpg_context own = rpg_context_of(world, entity, NULL);
  rpg_cycles cycles = {0};
  if (entity->backward_modifiers != 0) {
    if (entity->cycles_stale)
      rpg_cycles_find(world, entity);
    cycles = rpg_cycles_of(entity, stat);
    own.without = (rpg_cycles){evaluation->unconverted ? cycles.of_conversions : 0,
                               evaluation->unconditional ? cycles.of_conditions : 0};
  }
  own.situation = evaluation->situation = with_implied_tags(world, stat, evaluation->situation);
  evaluation->inputs = stat->inputs;
  if (evaluation->base == RPG_NONE)
    evaluation->base = base_of(&own, stat);

  if (evaluation->gathered == NULL) {
    gather_and_fold(world, entity, stat, cycles, evaluation);
  } else {
    tally sums = evaluation->gathered->sums;
    sums.own_base = evaluation->base;
    fold(&sums, evaluation->gathered->terms, evaluation->gathered->count, evaluation);
  }
  evaluation->value = bounded(&own, stat, evaluation->value);
}
