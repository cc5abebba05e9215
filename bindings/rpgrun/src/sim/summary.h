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

/* The figures are split by so many outcomes: the commonest. */
enum { MOST_SPLITS = 4 };

typedef struct finding {
  const figure *about;
  estimate sides[MOST_SIDES]; /* a share for outcomes and uptimes, else the mean of a run */
  estimate difference;        /* the second side less the first, seed by seed */
  double *sorted[MOST_SIDES]; /* each run's value, of the duration and metrics; else null */
  /* As `sides`, of the runs with each of the summary's `splits`. Not for an outcome itself. */
  estimate by_outcome[MOST_SIDES][MOST_SPLITS];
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
  const finding *splits[MOST_SPLITS]; /* outcomes; none if all runs ended alike */
  size_t split_count;
} summary;

/* It borrows the job, whose trials are sorted. */
summary summarise(const job *whole);
void free_summary(summary *made);
/* Those of the kinds from `first` to `last`. */
finding_list findings_of(const summary *made, figure_kind first, figure_kind last);
bool is_share(const finding *found);
/* The `most` largest, largest first; the caller frees the list. */
const finding **largest_findings(finding_list list, size_t most, size_t *count);
/* An object for each figure, in order, for write_job(). */
json_t *summary_to_json(const summary *made);

/* ---- A summary as tables of text, which the terminal and the page both show ---- */

enum { MOST_CELLS = 8, NUMBER_SIZE = 40 };

typedef enum topic {
  TOPIC_OUTCOMES,
  TOPIC_METRICS,
  TOPIC_METRICS_BY_OUTCOME, /* the table of metrics has no room for these columns */
  TOPIC_TEAMS,
  TOPIC_DEATHS,
  TOPIC_TYPES, /* first, as the key to the colours of the next */
  TOPIC_SOURCES,
  TOPIC_CAUSES,
  TOPIC_DAMAGE_TAKEN,
  TOPIC_HEALERS,
  TOPIC_HEALING_TAKEN,
  TOPIC_UPTIMES,
  TOPICS
} topic;

typedef struct table_row {
  const finding *found; /* null in the heading */
  char *label;
  char *cells[MOST_CELLS];
  size_t cell_count;
  bool is_marked; /* its difference is clear of 0, and large enough to show */
} table_row;

typedef struct table {
  table_row *rows; /* the heading, then the findings */
  size_t row_count;
  size_t left_out; /* the smallest findings, for want of room */
  char **notes;    /* lines that belong below it */
  size_t note_count;
} table;

table make_table(const summary *made, topic about, size_t most_rows);
void free_table(table *made);
/* With as many decimals as values of the size `scale` deserve. */
void write_amount(char text[NUMBER_SIZE], double value, double scale);
/* "1000 runs, seeds 1..1000, 2 failed". The caller frees it. */
char *describe_runs(const summary *made);
/* "Files that differ: buffs.lua, extra.csv (only in B)", of a comparison. The caller frees it. */
char *describe_differing_files(const job *whole);

/* Calls `show` for the first few runs that failed, and gives the number of the others. */
size_t visit_failures(const job *whole,
                      void (*show)(FILE *stream, int64_t seed, const char *cause,
                                   const char *words),
                      FILE *stream);

void print_summary(const summary *made);
void write_page(const summary *made, FILE *page);

#endif
