/* What going back in time costs, in the battle workload with 200 entities. Times are medians. */
#include "core/world.h"
#include "measure.h"

#include <stdlib.h>
#include <string.h>

enum { TICKS = 600, WARM_UP = 300, ROLLBACK = 8, MOST_BYTES = 16 << 20 };

static double median_microseconds(double seconds[TICKS]) {
  qsort(seconds, TICKS, sizeof *seconds, bench_compare_doubles);
  return seconds[TICKS / 2] * 1e6;
}

static rpg_runtime *start_battle(void) {
  const char *arguments[] = {"battle.lua", "200", "1000000"};
  rpg_runtime *runtime = bench_runtime("");
  rpg_world *world = rpg_runtime_world(runtime);
  bench_must(world, rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, 3}));
  bench_must(world, rpg_runtime_start_file(runtime, "tests/bench/workloads/battle.lua"));
  bench_ticks(runtime, WARM_UP);
  return runtime;
}

/* The best case for a copy: always into the same buffer, which stays in the cache. */
static double time_copies(void) {
  static char buffer[MOST_BYTES];
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  rpg_runtime *runtime = start_battle();
  rpg_world *world = rpg_runtime_world(runtime);
  double seconds[TICKS];
  for (int tick = 0; tick < TICKS; tick++) {
    bench_ticks(runtime, 1);
    const size_t size = rpg_world_memory(world).range;
    bench_must(world, size <= sizeof buffer ? RPG_OK : RPG_ERROR_LIMIT);
    const double start = bench_now();
    copy(buffer, world->heap, size);
    seconds[tick] = bench_now() - start;
  }
  rpg_runtime_destroy(runtime);
  return median_microseconds(seconds);
}

typedef struct takes {
  double microseconds;
  double held, copies; /* megabytes: what they add to the ones before, and whole */
} takes;

/* A snapshot after each tick, of which the newest `kept` stay. Releasing is timed too. */
static takes time_takes(rpg_snapshot_kind kind, int kept) {
  rpg_runtime *runtime = start_battle();
  rpg_world *world = rpg_runtime_world(runtime);
  rpg_snapshot *ring[TICKS] = {0};
  double seconds[TICKS];
  takes result = {0};
  for (int tick = 0; tick < TICKS; tick++) {
    bench_ticks(runtime, 1);
    const double start = bench_now();
    rpg_snapshot_release(ring[tick % kept]);
    bench_must(world, rpg_take_snapshot(world, kind, &ring[tick % kept]));
    seconds[tick] = bench_now() - start;
    result.held +=
        (double)rpg_snapshot_bytes(ring[tick % kept], ring[(tick + kept - 1) % kept]) / 1e6;
    result.copies += (double)rpg_world_memory(world).range / 1e6;
  }
  for (int i = 0; i < kept; i++)
    rpg_snapshot_release(ring[i]);
  rpg_runtime_destroy(runtime);
  result.microseconds = median_microseconds(seconds);
  return result;
}

static void measure_rollback(void) {
  rpg_runtime *runtime = start_battle();
  rpg_world *world = rpg_runtime_world(runtime);
  double first[TICKS];
  double again[TICKS];
  for (int round = 0; round < TICKS; round++) {
    rpg_snapshot *snapshot = NULL;
    bench_must(world, rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshot));
    const double start = bench_now();
    bench_ticks(runtime, ROLLBACK);
    const double middle = bench_now();
    bench_must(world, rpg_restore(world, snapshot, NULL));
    bench_ticks(runtime, ROLLBACK);
    again[round] = bench_now() - middle;
    first[round] = middle - start;
    rpg_snapshot_release(snapshot);
  }
  rpg_runtime_destroy(runtime);
  bench_row("a restore and 8 ticks / the 8 ticks alone", median_microseconds(again),
            median_microseconds(first), "us", 0);
}

int main(void) {
  const takes all = time_takes(RPG_SNAPSHOT_BARE, TICKS);
  bench_row("a snapshot, keeping 600 / a memcpy", all.microseconds, time_copies(), "us", 1.5);
  bench_row("a snapshot, keeping 8 / a memcpy",
            time_takes(RPG_SNAPSHOT_BARE, ROLLBACK).microseconds, time_copies(), "us", 1.5);
  bench_row("a readable one, keeping 8 / a memcpy",
            time_takes(RPG_SNAPSHOT_READABLE, ROLLBACK).microseconds, time_copies(), "us", 0);
  bench_row("600 snapshots / 600 copies", all.held, all.copies, "MB", 1.0 / 3);
  measure_rollback();
  return bench_verdict();
}
