/* Gathering a stat's modifiers, and computing its value. */
#include "sim/stats/evaluate.h"

#include "sim/effects/effect.h"
#include "sim/stats/cell.h"
#include "sim/stats/cycles.h"
#include "sim/stats/running_totals.h"
#include "sim/stats/summed.h"
#include "sim/stats/tally.h"

#include <string.h>

/* ---- Gathering the modifiers ---- */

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

bool rpg_modifier_counts(rpg_context *context, const rpg_modifier_spec *spec) {
  return judge(context, spec) == RPG_VERDICT_ACTIVE;
}

/* What one evaluation gathers with. */
typedef struct gathering {
  rpg_context context;
  const rpg_value *stat;
  rpg_cycles cycles; /* the stat's */
  rpg_evaluation *evaluation;
  rpg_stat_tally *sums;
} gathering;

/* Sets what the modifier's `when` reads without. False if the evaluation leaves it out. */
static RPG_INLINE bool enter_cycles(gathering *self, const rpg_modifier_spec *spec) {
  rpg_context *context = &self->context;
  context->without = (rpg_cycles){0};
  if (self->cycles.of_conversions == 0 || spec->newest_input == 0)
    return true;
  context->without = rpg_modifier_cycles(context->world, context->entity, spec, self->cycles);
  return !(self->evaluation->unconverted && context->without.of_conversions != 0) &&
         !(self->evaluation->unconditional && context->without.of_conditions != 0);
}

/* Only a `when` leaves the conditional modifiers out, with all that it reads. */
static RPG_INLINE void leave_when(gathering *self, const rpg_modifier_spec *spec) {
  if (self->cycles.of_conversions != 0 && spec->newest_input != 0) {
    self->context.without.of_conditions =
        self->evaluation->unconditional ? self->cycles.of_conditions : 0;
  }
}

static RPG_INLINE void gather_one(gathering *self, const rpg_modifier *modifier) {
  rpg_context *context = &self->context;
  rpg_evaluation *evaluation = self->evaluation;
  const rpg_modifier_spec *spec = modifier->spec;
  context->effect = rpg_modifier_effect(modifier);
  evaluation->inputs |= spec->inputs;
  if (!enter_cycles(self, spec))
    return;
  const rpg_verdict verdict = judge(context, spec);
  if (verdict != RPG_VERDICT_ACTIVE && evaluation->visitor == NULL)
    return;
  leave_when(self, spec);
  const rpg_number value = spec->formula ? rpg_run_in(context, spec->formula) : spec->constant;
  if (verdict == RPG_VERDICT_ACTIVE)
    rpg_tally_count(context->world, self->sums, modifier, context->effect, value);
  if (evaluation->visitor != NULL)
    evaluation->visitor(evaluation, modifier, verdict, value);
}

/* Gives how many there are. */
static uint64_t walk(gathering *self, rpg_list modifiers) {
  uint64_t count = 0;
  RPG_EACH (rpg_modifier, modifier, modifiers, node) {
    gather_one(self, modifier);
    count++;
  }
  rpg_charge_cache_miss(self->context.world, count);
  self->evaluation->walked += count;
  return count;
}

/* ---- Gathering them by groups (sim/stats/running_totals.h) ---- */

/* A smaller group is walked. */
enum { LEAST_FOR_SUBTOTAL = 4 };
/* The operation of a term whose `more` is in the tally's product as well. */
enum { IN_PRODUCT = RPG_OPERATIONS };

static void list_mores(rpg_world *world, const rpg_subtotal *subtotal, rpg_part part,
                       uint32_t member) {
  if (member >= subtotal->shares.count || subtotal->shares.items[member].best == RPG_NO_MEMBER)
    return;
  const rpg_number share = subtotal->shares.items[member].number;
  if (share != RPG_NONE)
    RPG_PUSH(world->zone, world->evaluator.terms, (rpg_term){0, (uint16_t)part, IN_PRODUCT, share});
  list_mores(world, subtotal, part, 2 * member + 1);
  list_mores(world, subtotal, part, 2 * member + 2);
}

static void count_subtotal(gathering *self, const rpg_modifier_group *group,
                           const rpg_subtotal *subtotal) {
  const rpg_modifier_spec *spec = rpg_group_spec(group);
  rpg_stat_tally *sums = self->sums;
  rpg_wide *sum = spec->operation == RPG_OP_ADD     ? &sums->add
                  : spec->operation == RPG_OP_INC   ? &sums->inc
                  : spec->operation == RPG_OP_FINAL ? &sums->final
                                                    : NULL;
  const uint32_t best = subtotal->shares.items[0].best;
  if (sum != NULL) {
    *sum = rpg_wide_add(*sum, subtotal->sum);
  } else if (spec->operation == RPG_OP_MORE) {
    rpg_product_join(&sums->more[spec->part], &subtotal->product);
    if (sums->more[spec->part].count < RPG_LEAST_FOR_PRODUCT) {
      list_mores(self->context.world, subtotal, spec->part, 0);
      rpg_charge_cache_miss(self->context.world, subtotal->product.count);
    }
  } else if (best != RPG_NO_MEMBER) {
    rpg_tally_count(self->context.world, sums, group->members.items[best], NULL,
                    subtotal->shares.items[best].number);
  }
}

/* Each grouped `more` stays either in its part's product or, if there are few, among the terms. */
static void settle_mores(rpg_evaluator *evaluator, uint32_t first_term, rpg_stat_tally *sums) {
  uint32_t kept = first_term;
  for (uint32_t i = first_term; i < evaluator->terms.count; i++) {
    rpg_term term = evaluator->terms.items[i];
    if (term.operation == IN_PRODUCT && sums->more[term.part].count >= RPG_LEAST_FOR_PRODUCT)
      continue;
    term.operation = term.operation == IN_PRODUCT ? RPG_OP_MORE : term.operation;
    evaluator->terms.items[kept++] = term;
  }
  evaluator->terms.count = kept;
  bool has_product = false;
  for (int part = 0; part < RPG_PARTS; part++) {
    if (sums->more[part].count < RPG_LEAST_FOR_PRODUCT)
      sums->more[part] = (rpg_product){0};
    has_product |= sums->more[part].count > 0;
  }
  sums->more = has_product ? sums->more : NULL;
}

/* Out of line, since the reads recurse, and should not each have this much on the stack. */
RPG_OUT_OF_LINE static bool gather_subtotal(gathering *self, rpg_modifier_group *group) {
  rpg_context *context = &self->context;
  const rpg_modifier_spec *spec = rpg_group_spec(group);
  if (!enter_cycles(self, spec) ||
      (spec->filter != NULL &&
       judge_filter(context->world, spec->filter, context->situation) != RPG_VERDICT_ACTIVE))
    return true;
  rpg_group_inputs inputs;
  (void)rpg_group_inputs_of(spec, &inputs);
  rpg_group_values values = {.base = self->stat->is_boolean ? self->sums->own_base : 0};
  for (uint32_t i = 0; i < inputs.count; i++) {
    if (i == inputs.of_when)
      leave_when(self, spec);
    values.items[i] = rpg_context_read(&context->reader, inputs.items[i], RPG_NONE);
  }
  if (context->world->evaluator.postponed)
    return true;
  const rpg_subtotal *subtotal = rpg_group_subtotal(context->world, group, &values);
  if (subtotal != NULL)
    count_subtotal(self, group, subtotal);
  return subtotal != NULL;
}

/* This and those below give how many groups and single modifiers they have visited. */
static uint64_t gather_group(gathering *self, rpg_modifier_group *group) {
  if (!group->is_walked && group->members.count >= LEAST_FOR_SUBTOTAL &&
      gather_subtotal(self, group))
    return LEAST_FOR_SUBTOTAL;
  for (uint32_t i = 0; i < group->members.count; i++)
    gather_one(self, group->members.items[i]);
  return group->members.count;
}

/* ---- Gathering them by families (sim/stats/modifier_family.h) ---- */

RPG_OUT_OF_LINE static uint64_t keep_if_steady(const gathering *self, rpg_modifier_group *group) {
  rpg_world *world = self->context.world;
  rpg_entity *entity = self->context.entity;
  const rpg_modifier_filter *filter = rpg_group_spec(group)->filter;
  if (!rpg_group_is_steady(world, entity, group) ||
      (filter != NULL &&
       judge_filter(world, filter, self->context.situation) != RPG_VERDICT_ACTIVE))
    return 0;
  rpg_partial_tally own = rpg_empty_partial_tally(group->family->base);
  own.sums.more = own.more;
  gathering alone = *self;
  alone.sums = &own.sums;
  rpg_evaluator *evaluator = &world->evaluator;
  const uint32_t first = evaluator->terms.count;
  const uint64_t visited = gather_group(&alone, group);
  const uint32_t count = evaluator->terms.count - first;
  if (!evaluator->postponed && rpg_group_is_steady(world, entity, group))
    rpg_family_keep(world, entity, group, &own, count ? evaluator->terms.items + first : NULL,
                    count);
  evaluator->terms.count = first;
  return visited;
}

static uint64_t gather_mores(gathering *self, const rpg_modifier_family *family, int part,
                             uint32_t at) {
  if (at >= family->tree.count || family->tree.items[at].total.more[part].count == 0)
    return 0;
  const rpg_kept_group *kept = &family->tree.items[at];
  uint64_t count = kept->own.more[part].count > 0 ? gather_group(self, kept->group) : 0;
  count += gather_mores(self, family, part, 2 * at + 1);
  return count + gather_mores(self, family, part, 2 * at + 2);
}

/* A few `more`s each round the product before them, so their groups are visited after all. */
static uint64_t gather_tree(gathering *self, rpg_modifier_family *family) {
  rpg_world *world = self->context.world;
  const rpg_situation situation = self->context.situation;
  const rpg_modifier_filter *filter = rpg_family_spec(family)->filter;
  if (family->tree.count == 0 ||
      (filter != NULL &&
       judge_filter(world, &(rpg_modifier_filter){filter->only, filter->any_of, {0}, false},
                    situation) != RPG_VERDICT_ACTIVE))
    return 0;
  uint64_t count = 1;
  rpg_family_rule_out(world, family, situation.tags, true);
  const rpg_partial_tally *total = &family->tree.items[0].total;
  rpg_tally_join(world, self->sums, &total->sums);
  for (int part = 0; part < RPG_PARTS; part++)
    if (total->more[part].count >= RPG_LEAST_FOR_PRODUCT)
      rpg_product_join(&self->sums->more[part], &total->more[part]);
    else
      count += gather_mores(self, family, part, 0);
  rpg_family_rule_out(world, family, situation.tags, false);
  return count;
}

/* A what-if writes over cells without a notice, so the tree serves only reads for the cache. */
static bool may_use_tree(const gathering *self, rpg_modifier_family *family) {
  rpg_world *world = self->context.world;
  if (family->group_count < RPG_LEAST_FOR_TREE || rpg_in_what_if(world) ||
      (world->evaluator.depth == 0 && !self->evaluation->keeps_gathered))
    return false;
  const rpg_number base = self->stat->is_boolean ? self->sums->own_base : 0;
  if (base != family->base && !family->is_being_read) {
    rpg_family_drop_all(world, family);
    family->base = base;
  }
  return base == family->base;
}

static uint64_t gather_family(gathering *self, rpg_modifier_family *family) {
  uint64_t count = 0;
  if (!may_use_tree(self, family)) {
    RPG_EACH (rpg_modifier_group, group, family->groups, node)
      count += gather_group(self, group);
    return count;
  }
  const bool is_nested = family->is_being_read;
  family->is_being_read = true;
  for (rpg_node *node = is_nested ? NULL : family->unkept_groups.first; node != NULL;) {
    rpg_modifier_group *group = RPG_CONTAINER(rpg_modifier_group, among_unkept, node);
    node = rpg_node_next(node);
    count += keep_if_steady(self, group);
  }
  count += gather_tree(self, family);
  RPG_EACH (rpg_modifier_group, group, family->unkept_groups, among_unkept)
    count += gather_group(self, group);
  family->is_being_read = is_nested;
  return count;
}

static uint64_t gather_families(gathering *self, const rpg_running_totals *totals, rpg_name tag) {
  uint64_t count = 0;
  RPG_EACH (rpg_family_listing, listing, rpg_map_list(&totals->by_tag, rpg_listing_key(tag)), node)
    if (rpg_is_first_listing(listing, self->context.situation.tags))
      count += gather_family(self, listing->family);
  return count;
}

/* False if the cell has no totals. */
RPG_RARE static bool gather_totals(gathering *self, rpg_list modifiers) {
  rpg_world *world = self->context.world;
  const rpg_running_totals *totals = rpg_totals_of(
      world, self->context.entity, RPG_CONTAINER(rpg_modifier, node, modifiers.first));
  if (totals == NULL)
    return false;
  self->evaluation->inputs |= totals->inputs;
  world->evaluator.met |= totals->filtered_count > 0 ? RPG_MET_FILTER : 0;
  uint64_t count = gather_families(self, totals, (rpg_name){0});
  const rpg_tags *tags = self->context.situation.tags;
  for (uint32_t i = 0; tags != NULL && i < tags->count; i++)
    count += gather_families(self, totals, tags->names[i]);
  rpg_charge_cache_miss(world, count);
  self->evaluation->walked += count;
  return true;
}

/* ---- Gathering a stat's cells ---- */

/* Of a stat's cell or a tag's. The sum cell goes first, since running a formula may move a stat's
 * cells. */
static RPG_INLINE void gather_cell(rpg_world *world, rpg_entity *entity, const rpg_value *stat,
                                   rpg_cell *cell, rpg_cycles cycles, rpg_evaluation *evaluation,
                                   rpg_stat_tally *sums) {
  if (cell == NULL)
    return;
  const rpg_list modifiers = cell->modifiers;
  rpg_list summed = {NULL};
  rpg_cell *sum_cell = rpg_sum_cell_of(cell);
  if (sum_cell != NULL) {
    if (evaluation->visitor != NULL) {
      summed = sum_cell->modifiers;
    } else if ((sum_cell->flags & RPG_CELL_SUMMED) != 0) {
      rpg_sum_add(&sums->add, sum_cell->value);
      rpg_sum_add(&sums->inc, sum_cell->inc);
    } else {
      rpg_summed_add_up(world, sum_cell, &sums->add, &sums->inc);
    }
  }
  if (modifiers.first == NULL && summed.first == NULL)
    return;
  gathering self = {rpg_context_of(world, entity, NULL), stat, cycles, evaluation, sums};
  self.context.situation = evaluation->situation;
  if (summed.first != NULL)
    (void)walk(&self, summed);
  if ((sums->more == NULL || !gather_totals(&self, modifiers)) &&
      walk(&self, modifiers) >= RPG_LEAST_FOR_TOTALS)
    rpg_totals_start(world, entity, modifiers);
}

/* ---- Computing a stat ---- */

/* Runs one of the stat's own formulas. */
static RPG_INLINE rpg_number run_own(rpg_context *own, const rpg_formula *formula) {
  return formula->is_constant ? formula->constant : rpg_run_in(own, formula);
}

static RPG_INLINE rpg_number base_of(rpg_context *own, const rpg_value *stat,
                                     const rpg_cell *cell) {
  if (cell != NULL && (cell->flags & RPG_CELL_HAS_BASE) != 0)
    return cell->base;
  return stat->base == NULL ? 0 : run_own(own, stat->base);
}

static RPG_INLINE bool may_have_modifiers(const rpg_entity *entity, const rpg_value *stat,
                                          const rpg_cell *cell) {
  return (cell != NULL &&
          (cell->modifiers.first != NULL || (cell->flags & RPG_CELL_HAS_SUMS) != 0)) ||
         rpg_tags_to_gather(entity, stat) > 0;
}

static RPG_INLINE rpg_bounds bounds_of(rpg_context *own, const rpg_value *stat) {
  const rpg_number least = stat->min == NULL ? RPG_NUMBER_MIN : run_own(own, stat->min);
  const rpg_number most = stat->max == NULL ? RPG_NUMBER_MAX : run_own(own, stat->max);
  return (rpg_bounds){least, most, stat->round};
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

RPG_OUT_OF_LINE static void gather_and_fold(rpg_world *world, rpg_entity *entity, rpg_value *stat,
                                            rpg_cycles cycles, rpg_evaluation *evaluation) {
  rpg_stat_tally sums = {
      .own_base = evaluation->base, .at_least = RPG_NUMBER_MIN, .at_most = RPG_NUMBER_MAX};
  rpg_product grouped_mores[RPG_PARTS];
  if (entity->has_totals && evaluation->visitor == NULL)
    sums.more = memset(grouped_mores, 0, sizeof grouped_mores);
  rpg_evaluator *evaluator = &world->evaluator;
  const uint32_t first_term = evaluator->terms.count;
  gather_cell(world, entity, stat, rpg_cell_of(entity, stat), cycles, evaluation, &sums);
  for (uint32_t i = 0; i < rpg_tags_to_gather(entity, stat); i++) {
    gather_cell(world, entity, stat, rpg_tag_cell(entity, stat->tags->names[i]), cycles, evaluation,
                &sums);
  }
  if (sums.more != NULL)
    settle_mores(evaluator, first_term, &sums);

  const uint32_t count = evaluator->terms.count - first_term;
  rpg_term none = {0}; /* so that the end of no terms can be computed */
  rpg_term *terms = count == 0 ? &none : evaluator->terms.items + first_term;
  if (count > 1)
    rpg_terms_sort(terms, count);
  if (evaluation->keeps_gathered && evaluation->walked > 0 &&
      (evaluator->met & RPG_MET_TARGET) == 0) {
    evaluation->gathered = rpg_tally_reduce(world, sums, terms, count);
    terms = count == 0 ? &none : evaluator->terms.items + first_term;
  }
  if (evaluation->keeps_tally)
    evaluation->tally = rpg_tally_keep(world, &sums, terms, count);
  else
    rpg_tally_fold(&sums, terms, count, evaluation);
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
  const rpg_cell *cell = rpg_cell_of(entity, stat);
  const bool is_modified = may_have_modifiers(entity, stat, cell);
  if (evaluation->base == RPG_NONE)
    evaluation->base = base_of(&own, stat, cell);

  if (is_modified)
    gather_and_fold(world, entity, stat, cycles, evaluation);
  else
    evaluation->value = evaluation->flat = evaluation->base;
  const rpg_bounds bounds = bounds_of(&own, stat);
  evaluation->value = rpg_within_bounds(bounds, evaluation->value);
  if (evaluation->keeps_gathered && evaluation->gathered != NULL)
    evaluation->gathered->bounds = bounds;
}

rpg_number rpg_base_in(rpg_context *own, rpg_value *stat) {
  return base_of(own, stat, rpg_cell_of(own->entity, stat));
}

RPG_INLINE_AT_LINK rpg_number rpg_bounded_in(rpg_context *own, const rpg_value *stat,
                                             rpg_number value) {
  const bool has_bounds = stat->min != NULL || stat->max != NULL || stat->round != RPG_ROUND_NONE;
  return has_bounds ? rpg_within_bounds(bounds_of(own, stat), value) : value;
}
