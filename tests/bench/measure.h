/* What the benchmarks share: timing two things in turn, and a line of the table. */
#ifndef RPG_BENCH_MEASURE_H
#define RPG_BENCH_MEASURE_H

#include <rpg/rpg.h>

typedef void bench_fn(void *context);

typedef struct bench_case {
  bench_fn *run;
  void *context;
  double operations; /* in one run */
} bench_case;

/* Seconds by the wall clock, for what is too short for processor time. */
double bench_now(void);
/* Processor seconds. */
double bench_cpu(void);
/* A field of /proc/self/status, such as "VmRSS:". 0 if the system does not say. */
double bench_process_bytes(const char *field);
int bench_compare_doubles(const void *a, const void *b);

/* The least nanoseconds an operation took, over several runs. */
double bench_time(bench_case timed);
/* Times both in turn, and prints them as bench_row() does. */
void bench_ratio(const char *what, bench_case ours, bench_case baseline, double at_most);
/* Prints two figures and their ratio, against its target if `at_most` is above 0. */
void bench_row(const char *what, double ours, double baseline, const char *unit, double at_most);
/* Prints a figure that has no baseline, likewise. */
void bench_figure(const char *what, double figure, const char *unit, double at_most);
/* The exit status: 1 if a target was missed. */
int bench_verdict(void);

/* Ends the program unless the status is RPG_OK. */
void bench_must(const rpg_world *world, rpg_status status);
/* Has run the script, which may call rpg.tick, to its end. */
rpg_runtime *bench_runtime(const char *script);
void bench_run(rpg_runtime *runtime, const char *script);
/* Ends the program if one fails. */
void bench_ticks(rpg_runtime *runtime, int count);

#endif
