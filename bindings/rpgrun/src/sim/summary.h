/* What a job's runs say about each figure. A seed that failed on either side counts on neither. */
#ifndef RPGRUN_SIM_SUMMARY_H
#define RPGRUN_SIM_SUMMARY_H

#include "sim/job.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct estimate {
  double value;
  double low, high;
  bool has_interval;
} estimate;

/* Between the two nearest ranks, as spreadsheets do. */
double percentile(const double *sorted, size_t count, double percent);

typedef struct finding {
  const figure *about;
  estimate sides[MOST_SIDES]; /* a share for outcomes and uptimes, else the mean of a run */
  estimate difference;        /* the second side less the first, seed by seed */
  double *sorted[MOST_SIDES]; /* each run's value, of the duration and metrics; else null */
} finding;

typedef struct finding_list {
  const finding *items;
  size_t count;
} finding_list;

typedef struct summary {
  const job *of;
  size_t run_count; /* of each side; without any there are no findings */
  finding *findings;
  size_t finding_count;
} summary;

/* It borrows the job, whose trials are sorted. */
summary summarise(const job *whole);
void free_summary(summary *made);
/* Those of the kinds from `first` to `last`. */
finding_list findings_of(const summary *made, figure_kind first, figure_kind last);
bool is_share(const finding *found);
/* Whether the difference's interval leaves out 0. */
bool is_clear_difference(const finding *found);
/* The `most` largest, largest first; the caller frees the list. */
const finding **largest_findings(finding_list list, size_t most, size_t *count);
/* An object for each figure, in order, for write_job(). */
json_t *summary_to_json(const summary *made);

#endif
