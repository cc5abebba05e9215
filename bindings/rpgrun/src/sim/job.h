/* A simulation's raw results: what each seed gave, as exact numbers.
 *
 * Every statistic is made from these in order of seed, so it cannot depend on threads, or on how
 * the seeds were split. */
#ifndef RPGRUN_SIM_JOB_H
#define RPGRUN_SIM_JOB_H

#include "command_line.h"
#include "rpg/base.h"

#include <jansson.h>
#include <stdio.h>

/* ---- Figures: what a run is measured by, each known by its index in a table ---- */

/* In the order of a report. */
typedef enum figure_kind {
  FIGURE_OUTCOME,  /* 1 in each run that ends with it */
  FIGURE_DURATION, /* simulated seconds */
  FIGURE_METRIC,   /* from rpg.metric */
  /* A team's name is its number. */
  FIGURE_TEAM_MEMBER, /* how many entities it has of the name that is the detail */
  FIGURE_TEAM_DAMAGE,
  FIGURE_TEAM_DAMAGE_TAKEN,
  FIGURE_TEAM_HEALING_TAKEN,
  FIGURE_TEAM_DEATHS,
  FIGURE_DEATHS,           /* of the entities of a name */
  FIGURE_DAMAGE_BY_SOURCE, /* life removed by the entities of a name */
  FIGURE_DAMAGE_BY_TYPE,
  FIGURE_DAMAGE,          /* by source; the detail is the type */
  FIGURE_DAMAGE_BY_CAUSE, /* the name of a definition; the detail is its kind, such as "buff" */
  FIGURE_DAMAGE_TAKEN,
  FIGURE_HEALING_BY_SOURCE, /* life restored */
  FIGURE_HEALING_TAKEN,
  FIGURE_UPTIME,   /* seconds that a buff was on the living; the detail is their name */
  FIGURE_LIFETIME, /* seconds that the entities of a name were alive */
  FIGURE_KINDS
} figure_kind;

typedef struct figure {
  figure_kind kind;
  const char *name, *detail; /* the detail is empty where it has none */
} figure;

/* Owns its texts. Starts as all zeros. */
typedef struct figure_table {
  figure *items;
  size_t count;
  json_t *indices; /* by kind, name and detail */
} figure_table;

/* Adds the figure if it is new. Its texts are as printable_copy() leaves them. */
size_t index_of_figure(figure_table *table, figure wanted);
/* The indices by kind, then by name; the caller frees them. All that is shown or saved goes in this
 * order, so that it does not matter which run came first. */
size_t *figures_in_order(const figure_table *table);
void free_figures(figure_table *table);

/* ---- Jobs ---- */

/* The script, and the one of --vs. */
enum { MOST_SIDES = 2 };

typedef struct sample {
  size_t figure;
  rpg_number value;
} sample;

/* Of one run. A figure that it leaves out is 0; one that it repeats is the sum. */
typedef struct run_result {
  sample *samples;
  size_t sample_count;
  char *failure; /* or null */
} run_result;

typedef struct trial {
  int64_t seed;
  run_result sides[MOST_SIDES];
} trial;

typedef struct scenario {
  char *script;
  char *command; /* the words after `rpgrun --seed N` that run it once */
  json_t *files; /* the hash of each, by name */
} scenario;

/* Starts as all zeros. */
typedef struct job {
  json_t *settings; /* what else decides a run */
  scenario sides[MOST_SIDES];
  size_t side_count;
  figure_table figures;
  trial *trials;
  size_t trial_count;
} job;

void sort_trials(job *whole);
bool has_failed(const trial *tried);
/* False if the scenario knows this file by another hash. */
bool note_file(scenario *side, const char *name, const char *hash);
void free_job(job *whole);

/* As one line of JSON. It takes over `figures`, which is for other programs to read. */
void write_job(const job *whole, json_t *figures, FILE *stream);
/* Merges in each job that the files hold ("-" is standard input), and sorts the trials. False once
 * it has said what is wrong. */
bool read_jobs(job *whole, rpg_text_list paths);

/* A job with the settings of the request, and no trials. The first operand is the script. */
job new_job(const request *asked);

/* ---- Running the seeds on threads, each in a world of its own ---- */

typedef enum job_ending {
  JOB_FINISHED,
  JOB_CUT_SHORT, /* by Ctrl-C, or for want of memory or threads; it has said which */
  /* The same, and a script that never ticks still holds its thread. The job is the caller's alone,
   * but the request is not: the program must end without freeing anything. */
  JOB_ABANDONED
} job_ending;

/* Adds a trial for each seed that finishes, and sorts them. */
job_ending run_trials(job *whole, const request *asked, int64_t first_seed, uint64_t seed_count);

#endif
