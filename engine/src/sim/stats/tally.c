/* Counting modifiers into a tally, and applying it in the order of the operations. */
#include "sim/stats/tally.h"

#include "rpg/internal/sorting.h"

/* ---- Counting them ---- */

static void keep_winner(const rpg_stat_tally *sums, rpg_winner *best, const rpg_modifier *modifier,
                        rpg_number value) {
  if (best->modifier == NULL ||
      rpg_modifier_wins(modifier, value != sums->own_base, best->modifier))
    *best = (rpg_winner){modifier, value};
}

void rpg_tally_count(rpg_world *world, rpg_stat_tally *sums, const rpg_modifier *modifier,
                     const rpg_effect *effect, rpg_number value) {
  const rpg_modifier_spec *spec = modifier->spec;
  const bool is_local = rpg_modifier_is_local(spec, effect);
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

void rpg_terms_sort(rpg_term *terms, size_t count) {
  rpg_stable_sort(terms, count, sizeof *terms, compare_terms);
}

void rpg_terms_insert(rpg_term *terms, size_t count, rpg_term term) {
  for (; count > 0 && compare_terms(&term, &terms[count - 1]) < 0; count--)
    terms[count] = terms[count - 1];
  terms[count] = term;
}

static RPG_INLINE rpg_number increased(rpg_number value, rpg_number by) {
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

static rpg_number in_turn(rpg_number value, const rpg_term *term, const rpg_term *end,
                          rpg_part part) {
  for (; term < end; term++)
    value = term->part == part ? increased(value, term->value) : value;
  return value;
}

RPG_RARE static rpg_number with_many_more(const rpg_stat_tally *sums, rpg_number value,
                                          const rpg_term *terms, const rpg_term *end,
                                          rpg_part part) {
  rpg_product product = sums->more != NULL ? sums->more[part] : (rpg_product){0};
  uint32_t count = product.count;
  for (const rpg_term *term = terms; term < end; term++)
    count += term->part == part;
  if (count < RPG_LEAST_FOR_PRODUCT)
    return in_turn(value, terms, end, part);
  for (const rpg_term *term = terms; term < end; term++)
    if (term->part == part)
      rpg_product_change(&product, rpg_factor_of(term->value), 1);
  return rpg_product_times(&product, value);
}

static RPG_INLINE rpg_number with_more(const rpg_stat_tally *sums, rpg_number value,
                                       const rpg_term *terms, const rpg_term *end, rpg_part part) {
  if (sums->more == NULL && terms == end)
    return value;
  return sums->more != NULL || end - terms >= RPG_LEAST_FOR_PRODUCT
             ? with_many_more(sums, value, terms, end, part)
             : in_turn(value, terms, end, part);
}

static rpg_number or_set(rpg_number value, rpg_winner set) {
  return set.modifier == NULL ? value : set.value;
}

static RPG_INLINE rpg_number inc_of(const rpg_stat_tally *sums, const rpg_term *terms,
                                    const rpg_term *end) {
  return or_set(with_more(sums, rpg_sum_total(sums->inc), terms, end, RPG_PART_INC),
                sums->set[RPG_PART_INC]);
}

void rpg_tally_fold(rpg_stat_tally *sums, const rpg_term *terms, size_t count,
                    rpg_evaluation *evaluation) {
  const rpg_term *term = terms;
  const rpg_term *end = terms + count;
  while (term < end && term->gear != 0)
    term = fold_item(term, end, &sums->add);
  rpg_sum_add(&sums->add, or_set(sums->own_base, sums->base));
  evaluation->flat = or_set(with_more(sums, rpg_sum_total(sums->add), term, end, RPG_PART_FLAT),
                            sums->set[RPG_PART_FLAT]);
  evaluation->inc = inc_of(sums, term, end);
  const rpg_number whole = increased(evaluation->flat, evaluation->inc);
  rpg_sum_add(&sums->final, with_more(sums, whole, term, end, RPG_PART_WHOLE));
  evaluation->value = or_set(rpg_clamp(rpg_sum_total(sums->final), sums->at_least, sums->at_most),
                             sums->set[RPG_PART_WHOLE]);
}

/* ---- Keeping them ---- */

static bool has_only_sums(const rpg_stat_tally *sums) {
  bool has_winner = sums->base.modifier != NULL;
  for (int part = 0; part < RPG_PARTS; part++)
    has_winner |= sums->set[part].modifier != NULL;
  return !has_winner && sums->at_least == RPG_NUMBER_MIN && sums->at_most == RPG_NUMBER_MAX;
}

rpg_kept_tally *rpg_tally_keep(rpg_world *world, const rpg_stat_tally *sums, const rpg_term *terms,
                               uint32_t count) {
  rpg_kept_tally *kept = rpg_alloc(world->zone, sizeof *kept + count * sizeof *terms);
  const rpg_narrow_sums totals = {rpg_sum_total(sums->add), rpg_sum_total(sums->inc),
                                  rpg_sum_total(sums->final)};
  kept->sums = *sums;
  kept->sums.more = NULL;
  kept->lacks_product = sums->more != NULL;
  kept->totals = totals;
  kept->is_simple = has_only_sums(sums) && !kept->lacks_product && count < RPG_LEAST_FOR_PRODUCT &&
                    rpg_is_moderate(totals.add) && rpg_is_moderate(totals.inc) &&
                    rpg_is_moderate(totals.final);
  for (; kept->count < count; kept->count++) {
    const rpg_term term = kept->terms[kept->count] = terms[kept->count];
    kept->is_simple &= term.gear == 0 && term.part == RPG_PART_WHOLE && rpg_is_moderate(term.value);
  }
  return kept;
}

rpg_number rpg_fold_kept(const rpg_kept_tally *kept, rpg_number base, const rpg_narrow_sums *added,
                         const rpg_term *terms, size_t count) {
  rpg_stat_tally sums = kept->sums;
  sums.own_base = base;
  rpg_sum_add(&sums.add, added->add);
  rpg_sum_add(&sums.inc, added->inc);
  rpg_sum_add(&sums.final, added->final);
  rpg_evaluation evaluation;
  rpg_tally_fold(&sums, terms, count, &evaluation);
  return evaluation.value;
}

RPG_INLINE_AT_LINK rpg_number rpg_fold_simple(const rpg_kept_tally *kept, rpg_number base,
                                              const rpg_narrow_sums *added) {
  const rpg_number inc = kept->totals.inc + added->inc;
  const rpg_number final = kept->totals.final + added->final;
  rpg_number value = rpg_add(base, kept->totals.add + added->add);
  if (inc != 0)
    value = rpg_multiply(value, rpg_max(0, RPG_ONE + inc));
  for (size_t i = 0, count = kept->count; i < count; i++)
    value = rpg_multiply(value, rpg_max(0, RPG_ONE + kept->terms[i].value));
  return final == 0 ? value : rpg_add(value, final);
}

void rpg_kept_tally_free(rpg_world *world, rpg_kept_tally *tally) {
  if (tally != NULL)
    rpg_free(world->zone, tally, sizeof *tally + tally->count * sizeof *tally->terms);
}

/* ---- Reducing them ---- */

static bool is_exact(rpg_number sum) { return sum > RPG_NUMBER_MIN && sum < RPG_NUMBER_MAX; }

static void add_step(rpg_world *world, bool has_effect, rpg_operation operation, rpg_number value) {
  if (has_effect) {
    RPG_PUSH(world->zone, world->evaluator.terms,
             (rpg_term){.operation = (uint16_t)operation, .value = value});
  }
}

/* The `more`s of one part, and then its `set`. The terms are by index, as the array grows. */
static void add_steps_of_part(rpg_world *world, const rpg_stat_tally *sums, uint32_t first,
                              uint32_t end, rpg_part part) {
  for (uint32_t i = first; i < end; i++) {
    const rpg_term term = world->evaluator.terms.items[i];
    add_step(world, term.gear == 0 && term.part == part, RPG_OP_MORE, term.value);
  }
  if (part == RPG_PART_WHOLE) {
    add_step(world, rpg_sum_total(sums->final) != 0, RPG_OP_ADD, rpg_sum_total(sums->final));
    add_step(world, sums->at_least != RPG_NUMBER_MIN, RPG_OP_AT_LEAST, sums->at_least);
    add_step(world, sums->at_most != RPG_NUMBER_MAX, RPG_OP_AT_MOST, sums->at_most);
  }
  add_step(world, sums->set[part].modifier != NULL, RPG_OP_SET, sums->set[part].value);
}

rpg_gathered *rpg_tally_reduce(rpg_world *world, rpg_stat_tally sums, const rpg_term *terms,
                               size_t count) {
  const rpg_term *term = terms;
  while (term < terms + count && term->gear != 0)
    term = fold_item(term, terms + count, &sums.add);
  const rpg_number add = rpg_sum_total(sums.add);
  if (sums.more != NULL || count >= RPG_LEAST_FOR_PRODUCT || !is_exact(add) ||
      !is_exact(rpg_sum_total(sums.final)))
    return NULL;
  const rpg_number inc = inc_of(&sums, term, terms + count);

  rpg_evaluator *evaluator = &world->evaluator;
  const uint32_t end = evaluator->terms.count;
  add_step(world, sums.base.modifier != NULL, RPG_OP_SET, sums.base.value);
  add_step(world, add != 0, RPG_OP_ADD, add);
  add_steps_of_part(world, &sums, end - (uint32_t)count, end, RPG_PART_FLAT);
  add_step(world, inc != 0, RPG_OP_MORE, inc);
  add_steps_of_part(world, &sums, end - (uint32_t)count, end, RPG_PART_WHOLE);

  const uint32_t steps = evaluator->terms.count - end;
  rpg_gathered *gathered = rpg_alloc(world->zone, sizeof *gathered + steps * sizeof *terms);
  for (; gathered->count < steps; gathered->count++)
    gathered->steps[gathered->count] = evaluator->terms.items[end + gathered->count];
  evaluator->terms.count = end;
  return gathered;
}

rpg_number rpg_gathered_apply(const rpg_gathered *gathered, rpg_number base) {
  rpg_number value = base;
  for (const rpg_term *step = gathered->steps; step < gathered->steps + gathered->count; step++) {
    value = step->operation == RPG_OP_MORE       ? increased(value, step->value)
            : step->operation == RPG_OP_ADD      ? rpg_add(value, step->value)
            : step->operation == RPG_OP_AT_LEAST ? rpg_max(value, step->value)
            : step->operation == RPG_OP_AT_MOST  ? rpg_min(value, step->value)
                                                 : step->value;
  }
  return rpg_within_bounds(gathered->bounds, value);
}

void rpg_gathered_free(rpg_world *world, rpg_gathered *gathered) {
  rpg_free(world->zone, gathered, sizeof *gathered + gathered->count * sizeof *gathered->steps);
}
