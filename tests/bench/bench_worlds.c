/* What a small world costs among many in one process, with a cache and without. */
#include "measure.h"

#include <stdlib.h>

#define MIB 1048576.0

enum { WORLDS = 1000, TICKS = 600 };

typedef struct fleet {
  rpg_cache *cache;
  rpg_runtime *runtimes[WORLDS];
  double times[WORLDS]; /* processor milliseconds to make each, the system's included */
  double resident;      /* bytes by which they have grown the process */
} fleet;

static void add_world(fleet *self, int index) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.seed = (uint64_t)index + 1;
  def.cache = self->cache;
  rpg_runtime **runtime = &self->runtimes[index];
  const double resident = bench_process_bytes("VmRSS:");
  const double start = bench_cpu();
  bench_must(NULL, rpg_runtime_create(&def, runtime));
  bench_must(rpg_runtime_world(*runtime), rpg_runtime_run_file(*runtime, "examples/arena.lua"));
  self->times[index] = (bench_cpu() - start) * 1e3;
  self->resident += bench_process_bytes("VmRSS:") - resident;
}

/* What the system takes to give a world its memory, a page at a time. In a virtual machine that
 * depends on whether the hypervisor has taken the free pages back. */
static double time_to_fault_in(size_t size) {
  enum { BLOCKS = 100, PAGE_SIZE = 4096 };
  volatile char *bytes = malloc(BLOCKS * size);
  const double start = bench_cpu();
  for (size_t at = 0; bytes && at < BLOCKS * size; at += PAGE_SIZE)
    bytes[at] = 1;
  const double taken = (bench_cpu() - start) * 1e3 / BLOCKS;
  free((void *)bytes);
  return taken;
}

static void play(fleet *self) {
  const double resident = bench_process_bytes("VmRSS:");
  for (int i = 0; i < WORLDS; i++)
    bench_ticks(self->runtimes[i], TICKS);
  self->resident += bench_process_bytes("VmRSS:") - resident;
}

static double median_time(fleet *self) {
  qsort(self->times, WORLDS, sizeof *self->times, bench_compare_doubles);
  return self->times[WORLDS / 2];
}

int main(void) {
  fleet shared = {0};
  fleet alone = {0};
  bench_must(NULL, rpg_cache_create(NULL, &shared.cache));
  for (int i = 0; i < WORLDS; i++) { /* in turn, so that the machine's noise falls on both */
    add_world(&shared, i);
    add_world(&alone, i);
  }
  const double faulting = time_to_fault_in((size_t)(shared.resident / WORLDS));
  play(&shared);
  play(&alone);
  bench_row("making an arena world: with a cache / without", median_time(&shared),
            median_time(&alone), "ms", 0);
  bench_figure("the same with a cache", median_time(&shared), "ms", 2);
  if (shared.resident > 0) {
    bench_figure("only writing to as many fresh pages, one by one", faulting, "ms", 0);
    bench_figure("resident memory of one after 600 ticks, with a cache",
                 shared.resident / WORLDS / MIB, "MiB", 1.25);
    bench_figure("the same without", alone.resident / WORLDS / MIB, "MiB", 1.25);
  }
  bench_figure("the cache", (double)rpg_cache_usage(shared.cache).bytes / MIB, "MiB", 0);
  for (int i = 0; i < WORLDS; i++) {
    rpg_runtime_destroy(shared.runtimes[i]);
    rpg_runtime_destroy(alone.runtimes[i]);
  }
  rpg_cache_release(shared.cache);
  return bench_verdict();
}
