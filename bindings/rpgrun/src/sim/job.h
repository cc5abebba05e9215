/* A simulation's raw results: what each seed gave, as exact numbers. Every statistic is made from
 * these in order of seed, so it cannot depend on threads, or on how the seeds were split. */
#ifndef RPGRUN_SIM_JOB_H
#define RPGRUN_SIM_JOB_H

#include "sim/figures.h"

#include <jansson.h>
#include <stdio.h>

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
  size_t trial_count, trial_capacity;
} job;

void add_sample(run_result *result, size_t index, rpg_number value);
/* The job takes over what the trial holds. */
void add_trial(job *whole, const trial *added);
void sort_trials(job *whole);
bool has_failed(const trial *tried);
/* False if the scenario knows this file by another hash. */
bool note_file(scenario *side, const char *name, const char *hash);
void free_trial(trial *tried);
void free_job(job *whole);

/* As one line of JSON. It takes over `figures`, which is for other programs to read. */
void write_job(const job *whole, json_t *figures, FILE *stream);
/* Merges in each job that the files hold ("-" is standard input), and sorts the trials. False once
 * it has said what is wrong. */
bool read_jobs(job *whole, rpg_text_list paths);

#endif
