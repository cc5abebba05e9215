#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A shared machine is slow for seconds at a time, so the best round is sought for that long. */
enum { FEWEST_ROUNDS = 15, LEAST_SECONDS = 3 };

static int misses; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

double bench_now(void) {
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  return (double)(now.tv_sec % 100000) + (double)now.tv_nsec * 1e-9;
}

double bench_cpu(void) { return (double)clock() / CLOCKS_PER_SEC; }

double bench_process_bytes(const char *field) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  double bytes = 0;
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, field, strlen(field)) == 0)
      bytes = strtod(line + strlen(field), NULL) * 1024;
  if (status)
    fclose(status);
  return bytes;
}

int bench_compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double faster_of(double best, bench_case timed) {
  const double start = bench_now();
  timed.run(timed.context);
  const double taken = (bench_now() - start) * 1e9 / timed.operations;
  return best == 0 || taken < best ? taken : best;
}

static bool goes_on(int round, double began) {
  return round < FEWEST_ROUNDS || bench_cpu() < began + LEAST_SECONDS;
}

double bench_time(bench_case timed) {
  const double began = bench_cpu();
  double best = 0;
  for (int round = 0; goes_on(round, began); round++)
    best = faster_of(best, timed);
  return best;
}

void bench_ratio(const char *what, bench_case ours, bench_case baseline, double at_most) {
  const double began = bench_cpu();
  double best[2] = {0};
  for (int round = 0; goes_on(round, began); round++) {
    best[0] = faster_of(best[0], ours);
    best[1] = faster_of(best[1], baseline);
  }
  bench_row(what, best[0], best[1], "ns", at_most);
}

static void print_target(double figure, double at_most) {
  if (at_most > 0) {
    printf("  (at most %g%s)", at_most, figure > at_most ? ": MISSED" : "");
    misses += figure > at_most;
  }
  printf("\n");
  (void)fflush(stdout);
}

void bench_row(const char *what, double ours, double baseline, const char *unit, double at_most) {
  printf("%-58s %9.2f / %9.2f %-5s = %6.2f", what, ours, baseline, unit, ours / baseline);
  print_target(ours / baseline, at_most);
}

void bench_figure(const char *what, double figure, const char *unit, double at_most) {
  printf("%-58s %9.2f %s", what, figure, unit);
  print_target(figure, at_most);
}

int bench_verdict(void) { return misses > 0; }

void bench_must(const rpg_world *world, rpg_status status) {
  if (status != RPG_OK) {
    (void)fprintf(stderr, "%s: %s\n", rpg_status_name(status), rpg_error_message(world));
    exit(2);
  }
}

void bench_run(rpg_runtime *runtime, const char *script) {
  rpg_status status = rpg_runtime_start_text(runtime, "bench", (rpg_bytes){script, strlen(script)});
  while (status == RPG_OK && rpg_runtime_wants_tick(runtime))
    status = rpg_runtime_tick(runtime);
  const rpg_report_list reports = rpg_reports(rpg_runtime_world(runtime));
  if (status != RPG_OK || reports.count > 0) {
    (void)fprintf(stderr, "%s\n",
                  status ? rpg_runtime_error_message(runtime) : reports.items[0].message);
    exit(2);
  }
}

rpg_runtime *bench_runtime(const char *script) {
  rpg_runtime *runtime = NULL;
  bench_must(NULL, rpg_runtime_create(NULL, &runtime));
  bench_run(runtime, script);
  return runtime;
}

void bench_ticks(rpg_runtime *runtime, int count) {
  const rpg_world *world = rpg_runtime_world(runtime);
  for (int i = 0; i < count; i++)
    bench_must(world, rpg_runtime_tick(runtime));
}
