/* The mean of a hit: the weighted sum of dry runs over the outcomes of its dice. */
#include "sim/combat/expected.h"

#include "base/text.h"
#include "base/wide.h"
#include "core/arguments.h"
#include "core/growth.h"
#include "sim/combat/linearity.h"
#include "sim/combat/outcomes.h"
#include "sim/entities/api_entry.h"

#include <assert.h>
#include <string.h>

/* A line of the breakdown: a step, or one of the engine's stages. */
typedef struct row {
  const char *name;
  const rpg_effect *effect; /* null for a stage */
  rpg_number change;        /* to the amount, in the run in progress */
  bool has_fired;           /* likewise */
  rpg_wide mean_change;     /* a weighted sum, in two's complement */
  rpg_number chance;        /* the weight of the runs in which it fired */
} row;

struct rpg_hit_averager {
  rpg_outcomes outcomes;
  rpg_growth growth;
  RPG_ARRAY(row) rows;
  row refused_row;                   /* stands in for those that there is no memory for */
  RPG_ARRAY(const char *) uncounted; /* the labels of hooks */
  uint32_t part_count;
  bool is_affine;

  /* The run in progress, as its latest step left it. A cancelled hit has nothing. */
  uint32_t next_row;
  rpg_number amount;
  rpg_number parts[RPG_MAX_DAMAGE_TYPES];

  /* The sums of the sweep's finished runs. */
  rpg_number hit_chance;
  rpg_wide mean_parts[RPG_MAX_DAMAGE_TYPES];
};

/* ---- Weighted sums ---- */

static void add_weighted(rpg_wide *sum, rpg_number number, rpg_number weight) {
  const rpg_wide term = rpg_wide_product(rpg_magnitude(number), (uint64_t)weight);
  const rpg_wide negated = rpg_wide_add((rpg_wide){~term.low, ~term.high}, rpg_widen(1));
  *sum = rpg_wide_add(*sum, number < 0 ? negated : term);
}

/* Of a sum that is not negative. */
static rpg_number mean_of(rpg_wide sum) {
  const rpg_wide mean =
      rpg_wide_shift_right(rpg_wide_add(sum, rpg_widen(RPG_WHOLE_WEIGHT / 2)), RPG_WEIGHT_BITS);
  return mean.high != 0 ? RPG_NUMBER_MAX : rpg_signed(mean.low, false);
}

static rpg_number share_of(rpg_number weight) {
  return rpg_scale(weight, RPG_ONE, RPG_WHOLE_WEIGHT);
}

/* ---- During a run ---- */

/* Runs meet the steps in one order, but may stop early or pass a stage by. */
static row *find_row(rpg_world *world, rpg_hit_averager *self, const char *name,
                     const rpg_effect *effect) {
  uint32_t at = self->next_row;
  while (at < self->rows.count &&
         (self->rows.items[at].name != name || self->rows.items[at].effect != effect))
    at++;
  rpg_charge_walk(world, at - self->next_row);
  if (at == self->rows.count) {
    if (!rpg_may_grow(world, &self->growth, 0))
      return &self->refused_row;
    at = self->next_row;
    RPG_RESERVE(world->zone, self->rows, (size_t)self->rows.count + 1);
    row *place = &self->rows.items[at];
    memmove(place + 1, place, (self->rows.count++ - at) * sizeof *place);
    *place = (row){.name = name, .effect = effect};
  }
  self->next_row = at + 1;
  return &self->rows.items[at];
}

static void record_change(rpg_hit_averager *self, row *step, const rpg_event *hit) {
  assert(hit->part_count == self->part_count);
  const rpg_number amount = hit->cancel ? 0 : hit->amount;
  step->has_fired = true;
  step->change = amount - self->amount;
  self->amount = amount;
  memcpy(self->parts, hit->parts, self->part_count * sizeof *self->parts);
}

/* Whether a mean stands for a range in this run, and nothing has yet shown that it cannot. */
static bool needs_proof(const rpg_hit_averager *self) {
  return self->is_affine && self->outcomes.values > 1;
}

void rpg_average_stage(rpg_world *world, const rpg_event_instance *hit, rpg_hit_stage stage) {
  rpg_hit_averager *self = rpg_dry_run_of(hit)->averager;
  if (needs_proof(self) && stage == RPG_STAGE_SCALE)
    self->is_affine = rpg_scaling_was_affine(world, hit, self->parts);
  else if (needs_proof(self) && stage == RPG_STAGE_TAKEN)
    self->is_affine = rpg_mitigation_was_affine(world, hit, self->parts);
  record_change(self, find_row(world, self, rpg_stage_name(stage), NULL), &hit->event);
}

void rpg_average_trigger(rpg_context *context, const rpg_hook *hook, bool has_fired) {
  const rpg_event_instance *hit = context->event;
  rpg_hit_averager *self = rpg_dry_run_of(hit)->averager;
  rpg_trigger_spec *trigger = hook->trigger;
  if (needs_proof(self)) {
    self->is_affine = rpg_fires_regardless_of_amounts(trigger) &&
                      (!has_fired || rpg_step_was_affine(context, trigger, self->parts));
  }
  if (has_fired && trigger->acts)
    rpg_average_without(context->world, hit, hook);
  if (trigger->changes_event) {
    row *step = find_row(context->world, self, trigger->name, context->effect);
    if (has_fired)
      record_change(self, step, &hit->event);
  }
}

void rpg_average_without(rpg_world *world, const rpg_event_instance *hit, const rpg_hook *hook) {
  rpg_hit_averager *self = rpg_dry_run_of(hit)->averager;
  if (hit->event.cancel)
    return; /* nothing brings a cancelled hit back */
  rpg_charge_walk(world, self->uncounted.count);
  for (uint32_t i = 0; i < self->uncounted.count; i++)
    if (self->uncounted.items[i] == hook->site.label)
      return;
  RPG_PUSH(world->zone, self->uncounted, hook->site.label);
}

/* ---- Sweeping ---- */

static void add_run(rpg_hit_averager *self, bool has_landed) {
  const rpg_number weight = self->outcomes.weight;
  /* A part that is 0 skips its formulas, and takes its type out of the hit's tags. */
  self->is_affine &= !self->outcomes.may_roll_zero;
  self->hit_chance += has_landed ? weight : 0;
  for (uint32_t i = 0; has_landed && i < self->part_count; i++)
    if (self->parts[i] != 0)
      add_weighted(&self->mean_parts[i], self->parts[i], weight);
  for (row *step = self->rows.items; step < self->rows.items + self->next_row; step++) {
    if (step->has_fired) {
      add_weighted(&step->mean_change, step->change, weight);
      step->chance += weight;
      step->has_fired = false;
    }
  }
}

static rpg_status sweep(rpg_world *world, rpg_hit_averager *self, rpg_entity *target,
                        const rpg_hit *hit) {
  self->rows.count = 0;
  self->hit_chance = 0;
  memset(self->mean_parts, 0, self->part_count * sizeof *self->mean_parts);
  do {
    rpg_charge(world, RPG_CALL_COST + self->part_count);
    if (rpg_budget_is_blown(&world->calls.budget))
      return rpg_fail(world, RPG_ERROR_BUDGET, "ran too long without waiting");
    self->next_row = 0;
    self->amount = 0;
    add_run(self, rpg_run_dry(world, target, hit, NULL) == RPG_OK);
  } while (self->growth.status == RPG_OK && rpg_outcomes_next_run(&self->outcomes));
  return self->growth.status;
}

/* ---- The breakdown for people ----
 * It is written without printf, which would cost more than the runs of the usual hit. */

enum { NAME_WIDTH = 16, AMOUNT_WIDTH = 10 };

typedef struct writer {
  rpg_zone *zone;
  rpg_text text;
} writer;

static void put(writer *out, const char *text) {
  rpg_text_append(out->zone, &out->text, text, strlen(text));
}

static void put_padding(writer *out, const char *text, size_t width) {
  static const char SPACES[NAME_WIDTH + 1] = "                ";
  rpg_text_append(out->zone, &out->text, SPACES, width - rpg_lesser_size(strlen(text), width));
}

/* `amount` is the mean after the step, or RPG_NONE if the step leaves it as it was. */
static void write_row(writer *out, const row *step, rpg_number amount) {
  const rpg_digits digits = amount == RPG_NONE ? (rpg_digits){""} : rpg_digits_of(amount);
  put(out, "\n  ");
  put(out, step->name);
  put_padding(out, step->name, NAME_WIDTH);
  put(out, " ");
  put_padding(out, digits.text, AMOUNT_WIDTH);
  put(out, digits.text);
  if (step->effect == NULL)
    return;
  put(out, "  ");
  put(out, rpg_effect_name(step->effect));
  const rpg_number chance = share_of(step->chance);
  if (chance < RPG_ONE) {
    put(out, "  (");
    put(out, rpg_digits_of(chance * 100).text);
    put(out, "% of hits)");
  }
}

static void write_rows(rpg_world *world, writer *out, rpg_hit_averager *self) {
  rpg_wide sum = {0};
  rpg_number before = 0;
  for (uint32_t i = 0; i < self->rows.count && rpg_may_grow(world, &self->growth, 0); i++) {
    const row *step = &self->rows.items[i];
    sum = rpg_wide_add(sum, step->mean_change);
    const rpg_number after = mean_of(sum);
    if (after != before || (step->effect != NULL && step->chance > 0))
      write_row(out, step, after == before ? RPG_NONE : after);
    before = after;
  }
}

static const char *write_breakdown(rpg_world *world, rpg_hit_averager *self, const rpg_hit *hit,
                                   const rpg_entity *target, const rpg_hit_expectation *mean,
                                   rpg_region *region) {
  writer out = {world->zone, {0}};
  put(&out, "the mean hit on ");
  put(&out, target->name);
  put(&out, hit->source != NULL ? " from " : "");
  put(&out, hit->source != NULL ? hit->source->name : "");
  put(&out, mean->exact ? ": " : ": about ");
  put(&out, rpg_digits_of(mean->amount).text);
  write_rows(world, &out, self);
  if (mean->amount > 0) {
    put(&out, "\n  = ");
    rpg_write_parts(world, &out.text, mean->parts, mean->part_count);
  }
  for (size_t i = 0; i < mean->uncounted.count && rpg_may_grow(world, &self->growth, 0); i++) {
    put(&out, "\n  not counted: ");
    put(&out, mean->uncounted.items[i]);
  }
  rpg_charge(world, out.text.length);
  return rpg_keep_text(world, &self->growth, region, &out.text);
}

/* ---- The call ---- */

static rpg_hit_expectation summarise(rpg_world *world, rpg_hit_averager *self, const rpg_hit *hit,
                                     const rpg_entity *target) {
  rpg_region *region = rpg_results_reuse(world, &world->results.explanation);
  rpg_number *parts = RPG_REGION_NEW(region, rpg_number, self->part_count);
  const char **uncounted = RPG_REGION_NEW(region, const char *, self->uncounted.count);
  rpg_hit_expectation mean = {.parts = parts,
                              .part_count = self->part_count,
                              .hit_chance = share_of(self->hit_chance),
                              .exact = self->outcomes.sweep != RPG_SWEEP_LATTICE,
                              .uncounted = {uncounted, self->uncounted.count}};
  /* Rounding the running total, not each part, makes the parts add up exactly. */
  rpg_wide sum = {0};
  for (uint32_t i = 0; i < self->part_count; i++) {
    sum = mean.amount < RPG_NUMBER_MAX ? rpg_wide_add(sum, self->mean_parts[i]) : sum;
    parts[i] = mean_of(sum) - mean.amount;
    mean.amount += parts[i];
  }
  for (uint32_t i = 0; i < self->uncounted.count && rpg_may_grow(world, &self->growth, 0); i++)
    uncounted[i] = rpg_region_text(region, self->uncounted.items[i]);
  mean.text = write_breakdown(world, self, hit, target, &mean, region);
  return mean;
}

rpg_status rpg_expected_damage(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                               rpg_hit_expectation *expectation) {
  RPG_ACCEPT_DEF(world, hit, def);
  rpg_hit hit;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_prepare_dry_run(world, id, def, &hit, &target));

  rpg_hit_averager self = {.outcomes = {.zone = world->zone},
                           .growth = rpg_growth_begin(world),
                           .part_count = rpg_definition_count(world, RPG_DEFINITION_DAMAGE_TYPE),
                           .is_affine = true};
  rpg_dry_run dry_run = {.averager = &self, .outcomes = &self.outcomes};
  hit.dry_run = &dry_run;
  rpg_status status = RPG_OK;
  rpg_outcomes_start(&self.outcomes);
  do {
    status = sweep(world, &self, target, &hit);
  } while (status == RPG_OK && rpg_outcomes_next_sweep(&self.outcomes, self.is_affine));
  if (status == RPG_OK && expectation != NULL) {
    *expectation = summarise(world, &self, &hit, target);
    status = rpg_end_result(world, &self.growth, &world->results.explanation);
  }
  rpg_outcomes_free(&self.outcomes);
  RPG_ARRAY_FREE(world->zone, self.rows);
  RPG_ARRAY_FREE(world->zone, self.uncounted);
  return status;
}
