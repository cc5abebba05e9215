#include "sim/job.h"

#include "messages.h"

#include <stdlib.h>
#include <string.h>

void add_sample(run_result *result, size_t index, rpg_number value) {
  size_t count = result->sample_count;
  if ((count & (count - 1)) == 0) /* the capacity is the next power of two */
    result->samples = reallocate(result->samples, (count > 0 ? 2 * count : 1) * sizeof(sample));
  result->samples[result->sample_count++] = (sample){index, value};
}

void add_trial(job *whole, const trial *added) {
  if (whole->trial_count == whole->trial_capacity) {
    whole->trial_capacity = 2 * whole->trial_capacity + 64;
    whole->trials = reallocate(whole->trials, whole->trial_capacity * sizeof *whole->trials);
  }
  whole->trials[whole->trial_count++] = *added;
}

static int compare_seeds(const void *left_trial, const void *right_trial) {
  const trial *left = left_trial;
  const trial *right = right_trial;
  return (left->seed > right->seed) - (left->seed < right->seed);
}

void sort_trials(job *whole) {
  if (whole->trial_count > 0)
    qsort(whole->trials, whole->trial_count, sizeof *whole->trials, compare_seeds);
}

bool has_failed(const trial *tried) { return tried->sides[0].failure || tried->sides[1].failure; }

bool note_file(scenario *side, const char *name, const char *hash) {
  const char *known = json_string_value(json_object_get(side->files, name));
  if (!known)
    json_object_set_new(side->files, name, json_string(hash));
  return !known || strcmp(known, hash) == 0;
}

void free_trial(trial *tried) {
  for (size_t side = 0; side < MOST_SIDES; side++) {
    free(tried->sides[side].samples);
    free(tried->sides[side].failure);
  }
}

void free_job(job *whole) {
  for (size_t i = 0; i < whole->trial_count; i++)
    free_trial(&whole->trials[i]);
  free(whole->trials);
  for (size_t side = 0; side < MOST_SIDES; side++) {
    free(whole->sides[side].script);
    free(whole->sides[side].command);
    json_decref(whole->sides[side].files);
  }
  json_decref(whole->settings);
  free_figures(&whole->figures);
}
