/* Runs a job's seeds on threads, each run in a world of its own. */
#ifndef RPGRUN_SIM_WORKERS_H
#define RPGRUN_SIM_WORKERS_H

#include "command_line.h"
#include "sim/job.h"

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
