/* Estimating each figure of a job, with 95% intervals. */
#include "sim/summary.h"

#include "support.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Statistics, by arithmetic and square roots alone, which every machine does alike ---- */

/* The 97.5th percentile of the normal distribution. */
#define NORMAL_QUANTILE 1.959963984540054

/* The same of Student's t, to six decimals: beyond the table, by the Cornish-Fisher expansion. */
static double student_quantile(size_t freedom) {
  static const double quantiles[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912,
                                     2.364624,  2.306004, 2.262157, 2.228139, 2.200985, 2.178813,
                                     2.160369,  2.144787, 2.131450, 2.119905, 2.109816, 2.100922};
  if (freedom <= sizeof quantiles / sizeof *quantiles)
    return quantiles[freedom - 1];
  double x = 1 / (double)freedom;
  return NORMAL_QUANTILE + x * (2.37227123 + x * (2.82249862 + x * (2.55584968 + x * 1.58953405)));
}

/* The sum of `amounts` over that of `weights`, or over `count` if that is null. For
 * student_estimate(), it also gives each run's residual; they sum to 0. */
static double ratio_of_sums(const double *amounts, const double *weights, size_t count,
                            double *residuals) {
  double amount = 0;
  double weight = 0;
  for (size_t i = 0; i < count; i++) {
    amount += amounts[i];
    weight += weights ? weights[i] : 1;
  }
  double ratio = weight > 0 ? amount / weight : 0;
  double mean_weight = weight / (double)count;
  for (size_t i = 0; i < count; i++)
    residuals[i] = weight > 0 ? (amounts[i] - ratio * (weights ? weights[i] : 1)) / mean_weight : 0;
  return ratio;
}

/* No interval for fewer than two runs. */
static estimate student_estimate(double value, const double *residuals, size_t count) {
  if (count < 2)
    return (estimate){value, value, value, false};
  double squares = 0;
  for (size_t i = 0; i < count; i++)
    squares += residuals[i] * residuals[i];
  double margin = student_quantile(count - 1) * sqrt(squares / (double)(count - 1) / (double)count);
  return (estimate){value, value - margin, value + margin, true};
}

/* A share. */
static estimate wilson_estimate(size_t hits, size_t count) {
  assert(count > 0 && hits <= count);
  double square = NORMAL_QUANTILE * NORMAL_QUANTILE;
  double share = (double)hits / (double)count;
  double centre = ((double)hits + square / 2) / ((double)count + square);
  double margin =
      NORMAL_QUANTILE * sqrt((double)hits * (1 - share) + square / 4) / ((double)count + square);
  return (estimate){share, hits > 0 ? centre - margin : 0, hits < count ? centre + margin : 1,
                    true};
}

/* The difference of two shares of the same runs, from those in which the two disagree. Bonett and
 * Price's interval: one run of each kind is added, so that it is never empty. */
static estimate paired_share_estimate(size_t gained, size_t lost, size_t count) {
  double runs = (double)count + 2;
  double up = ((double)gained + 1) / runs;
  double down = ((double)lost + 1) / runs;
  double centre = up - down;
  double margin = NORMAL_QUANTILE * sqrt((up + down - centre * centre) / runs);
  return (estimate){((double)gained - (double)lost) / (double)count, fmax(centre - margin, -1),
                    fmin(centre + margin, 1), true};
}

double percentile(const double *sorted, size_t count, double percent) {
  assert(count > 0);
  double rank = (double)(count - 1) * percent / 100;
  size_t below = (size_t)rank;
  if (below + 1 >= count)
    return sorted[count - 1];
  return sorted[below] + (rank - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* ---- Summarising a job ---- */

/* A figure's values in the runs that have it. */
typedef struct column {
  struct entry {
    size_t run;
    rpg_number value;
  } * entries;
  size_t count;
} column;

typedef struct analysis {
  const job *whole;
  size_t run_count;
  column *columns[MOST_SIDES]; /* by the figure's index */
  json_t *lifetimes;           /* their indices, by name */
  double *values[MOST_SIDES], *residuals[MOST_SIDES], *weights;
  double *chosen_values, *chosen_weights, *chosen_residuals; /* of the runs with one outcome */
} analysis;

static void add_to_columns(column *columns, const run_result *result, size_t run) {
  for (size_t i = 0; i < result->sample_count; i++) {
    column *of = &columns[result->samples[i].figure];
    PUSH(of->entries, of->count, (struct entry){run, result->samples[i].value});
  }
}

static analysis start_analysis(const job *whole) {
  analysis work = {.whole = whole, .lifetimes = json_object()};
  for (size_t side = 0; side < MOST_SIDES; side++) {
    work.columns[side] = allocate(whole->figures.count * sizeof(column));
    work.values[side] = allocate(whole->trial_count * sizeof(double));
    work.residuals[side] = allocate(whole->trial_count * sizeof(double));
  }
  work.weights = allocate(whole->trial_count * sizeof(double));
  work.chosen_values = allocate(whole->trial_count * sizeof(double));
  work.chosen_weights = allocate(whole->trial_count * sizeof(double));
  work.chosen_residuals = allocate(whole->trial_count * sizeof(double));
  for (size_t i = 0; i < whole->trial_count; i++) {
    if (has_failed(&whole->trials[i]))
      continue;
    for (size_t side = 0; side < MOST_SIDES; side++)
      add_to_columns(work.columns[side], &whole->trials[i].sides[side], work.run_count);
    work.run_count++;
  }
  for (size_t i = 0; i < whole->figures.count; i++)
    if (whole->figures.items[i].kind == FIGURE_LIFETIME)
      json_object_set_new(work.lifetimes, whole->figures.items[i].name,
                          json_integer((json_int_t)i));
  return work;
}

static void end_analysis(analysis *work) {
  for (size_t side = 0; side < MOST_SIDES; side++) {
    for (size_t i = 0; i < work->whole->figures.count; i++)
      free(work->columns[side][i].entries);
    free(work->columns[side]);
    free(work->values[side]);
    free(work->residuals[side]);
  }
  free(work->weights);
  free(work->chosen_values);
  free(work->chosen_weights);
  free(work->chosen_residuals);
  json_decref(work->lifetimes);
}

/* A value for every run. A null column is all zeros. */
static void spread(const analysis *work, const column *of, double *values) {
  memset(values, 0, work->run_count * sizeof *values);
  for (size_t i = 0; of && i < of->count; i++)
    values[of->entries[i].run] += rpg_number_to_double(of->entries[i].value);
}

static int compare_values(const void *left_value, const void *right_value) {
  double left = *(const double *)left_value;
  double right = *(const double *)right_value;
  return (left > right) - (left < right);
}

/* Of any figure but an outcome. Only an uptime has weights. */
static estimate estimate_mean(const figure *about, const double *values, const double *weights,
                              size_t count, double *residuals) {
  bool is_uptime = about->kind == FIGURE_UPTIME;
  double value = ratio_of_sums(values, is_uptime ? weights : NULL, count, residuals);
  estimate made = student_estimate(value, residuals, count);
  if (about->kind != FIGURE_METRIC)
    made.low = fmax(made.low, 0);
  if (is_uptime)
    made.high = fmin(made.high, 1);
  return made;
}

static estimate estimate_side(const analysis *work, const figure *about, size_t side) {
  const double *values = work->values[side];
  if (about->kind == FIGURE_OUTCOME) {
    size_t hits = 0;
    for (size_t run = 0; run < work->run_count; run++)
      hits += values[run] > 0;
    return wilson_estimate(hits, work->run_count);
  }
  if (about->kind == FIGURE_UPTIME) {
    const json_t *index = json_object_get(work->lifetimes, about->detail);
    spread(work, index ? &work->columns[side][json_integer_value(index)] : NULL, work->weights);
  }
  return estimate_mean(about, values, work->weights, work->run_count, work->residuals[side]);
}

/* After estimate_side(), which leaves the weights. */
static estimate estimate_for_outcome(const analysis *work, const figure *about, size_t side,
                                     const figure *outcome) {
  const column *runs = &work->columns[side][outcome - work->whole->figures.items];
  size_t count = 0;
  /* A damaged file could give a run its outcome many times. */
  for (; count < runs->count && count < work->run_count; count++) {
    work->chosen_values[count] = work->values[side][runs->entries[count].run];
    work->chosen_weights[count] = work->weights[runs->entries[count].run];
  }
  return estimate_mean(about, work->chosen_values, work->chosen_weights, count,
                       work->chosen_residuals);
}

static estimate estimate_difference(const analysis *work, const finding *found) {
  size_t gained = 0;
  size_t lost = 0;
  for (size_t run = 0; run < work->run_count; run++) {
    gained += work->values[1][run] > work->values[0][run];
    lost += work->values[1][run] < work->values[0][run];
    work->residuals[1][run] -= work->residuals[0][run];
  }
  if (found->about->kind == FIGURE_OUTCOME)
    return paired_share_estimate(gained, lost, work->run_count);
  return student_estimate(found->sides[1].value - found->sides[0].value, work->residuals[1],
                          work->run_count);
}

static finding examine(const analysis *work, const summary *made, size_t index) {
  finding found = {.about = &work->whole->figures.items[index]};
  size_t size = work->run_count * sizeof(double);
  for (size_t side = 0; side < work->whole->side_count; side++) {
    spread(work, &work->columns[side][index], work->values[side]);
    found.sides[side] = estimate_side(work, found.about, side);
    for (size_t i = 0; i < made->split_count; i++)
      found.by_outcome[side][i] =
          estimate_for_outcome(work, found.about, side, made->splits[i]->about);
    if (found.about->kind == FIGURE_DURATION || found.about->kind == FIGURE_METRIC) {
      found.sorted[side] = memcpy(allocate(size), work->values[side], size);
      qsort(found.sorted[side], work->run_count, sizeof(double), compare_values);
    }
  }
  if (work->whole->side_count > 1)
    found.difference = estimate_difference(work, &found);
  return found;
}

static void choose_splits(summary *made) {
  finding_list outcomes = findings_of(made, FIGURE_OUTCOME, FIGURE_OUTCOME);
  const finding **commonest =
      largest_findings(outcomes, outcomes.count > 1 ? MOST_SPLITS : 0, &made->split_count);
  memcpy(made->splits, commonest, made->split_count * sizeof *commonest);
  free(commonest);
}

summary summarise(const job *whole) {
  analysis work = start_analysis(whole);
  summary made = {.of = whole,
                  .run_count = work.run_count,
                  .findings = allocate(whole->figures.count * sizeof(finding))};
  size_t *order = figures_in_order(&whole->figures);
  size_t count = made.run_count > 0 ? whole->figures.count : 0;
  size_t next = 0;
  for (; next < count && whole->figures.items[order[next]].kind == FIGURE_OUTCOME; next++)
    made.findings[made.finding_count++] = examine(&work, &made, order[next]);
  choose_splits(&made);
  for (; next < count; next++)
    made.findings[made.finding_count++] = examine(&work, &made, order[next]);
  free(order);
  end_analysis(&work);
  return made;
}

void free_summary(summary *made) {
  for (size_t i = 0; i < made->finding_count; i++)
    for (size_t side = 0; side < MOST_SIDES; side++)
      free(made->findings[i].sorted[side]);
  free(made->findings);
}

/* ---- Reading it ---- */

finding_list findings_of(const summary *made, figure_kind first, figure_kind last) {
  finding_list list = {made->findings, 0};
  for (size_t i = 0; i < made->finding_count; i++) {
    figure_kind kind = made->findings[i].about->kind;
    list.items += kind < first;
    list.count += kind >= first && kind <= last;
  }
  return list;
}

bool is_share(const finding *found) {
  return found->about->kind == FIGURE_OUTCOME || found->about->kind == FIGURE_UPTIME;
}

/* The larger of its sides. */
static double size_of_finding(const finding *found) {
  return fmax(found->sides[0].value, found->sides[1].value);
}

static int compare_sizes(const void *left_place, const void *right_place) {
  const finding *left = *(const finding *const *)left_place;
  const finding *right = *(const finding *const *)right_place;
  int order = compare_values(&(double){size_of_finding(right)}, &(double){size_of_finding(left)});
  return order != 0 ? order : (left > right) - (left < right);
}

const finding **largest_findings(finding_list list, size_t most, size_t *count) {
  const finding **largest = allocate(list.count * sizeof *largest);
  for (size_t i = 0; i < list.count; i++)
    largest[i] = &list.items[i];
  qsort(largest, list.count, sizeof *largest, compare_sizes);
  *count = list.count < most ? list.count : most;
  return largest;
}

static json_t *estimate_to_json(estimate made) {
  json_t *interval = made.has_interval ? json_pack("[ff]", made.low, made.high) : json_null();
  return json_pack("{sf so}", "mean", made.value, "interval", interval);
}

static json_t *side_to_json(const summary *made, const finding *found, size_t side) {
  static const struct {
    const char *name;
    double percent;
  } ranks[] = {{"min", 0},  {"p5", 5},   {"p25", 25}, {"p50", 50},
               {"p75", 75}, {"p95", 95}, {"max", 100}};
  json_t *object = estimate_to_json(found->sides[side]);
  for (size_t i = 0; found->sorted[side] && i < sizeof ranks / sizeof *ranks; i++)
    json_object_set_new(
        object, ranks[i].name,
        json_real(percentile(found->sorted[side], made->run_count, ranks[i].percent)));
  json_t *by_outcome = json_object();
  for (size_t i = 0; found->about->kind != FIGURE_OUTCOME && i < made->split_count; i++)
    if (made->splits[i]->sides[side].value > 0)
      json_object_set_new(by_outcome, made->splits[i]->about->name,
                          estimate_to_json(found->by_outcome[side][i]));
  if (json_object_size(by_outcome) > 0)
    json_object_set(object, "by_outcome", by_outcome);
  json_decref(by_outcome);
  return object;
}

json_t *summary_to_json(const summary *made) {
  json_t *list = json_array();
  for (size_t i = 0; i < made->of->figures.count; i++) {
    json_t *object = json_object();
    json_array_append_new(list, object);
    if (i >= made->finding_count)
      continue;
    json_object_update_new(object, side_to_json(made, &made->findings[i], 0));
    if (made->of->side_count > 1)
      json_object_update_new(
          object, json_pack("{so so}", "vs", side_to_json(made, &made->findings[i], 1),
                            "difference", estimate_to_json(made->findings[i].difference)));
  }
  return list;
}
