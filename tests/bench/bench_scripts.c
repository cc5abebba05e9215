/* What scripts pay: a field read, and the battle workload's growth and worst ticks. */
#include "measure.h"
#include "rpg/internal/tooling.h"

#include <lauxlib.h>
#include <stdlib.h>

/* The heap grows to its full size in the first few cycles of the collector. */
enum { READS = 1000000, GROWING_TICKS = 4000, TICKS = 12000, WARM_UP = 300 };

static int bare_index(lua_State *lua) {
  lua_pushinteger(lua, *(const lua_Integer *)lua_touserdata(lua, 1));
  return 1;
}

static int define_bare(lua_State *lua) {
  *(lua_Integer *)lua_newuserdatauv(lua, sizeof(lua_Integer), 0) = 10;
  lua_newtable(lua);
  lua_pushcfunction(lua, bare_index);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setglobal(lua, "bare");
  return 0;
}

static void read_entity(void *runtime) { bench_run(runtime, "read(entity)"); }
static void read_bare(void *runtime) { bench_run(runtime, "read(bare)"); }

static void measure_field_read(void) {
  rpg_runtime *runtime = bench_runtime(
      "rpg.stat('attack'); entity = rpg.spawn('e', { attack = 10 })\n"
      "function read(e) local sum = 0; for _ = 1, 1000000 do sum = sum + e.attack end end");
  bench_must(NULL, rpg_runtime_start_function(runtime, define_bare, NULL));
  bench_ratio("e.attack / a bare userdata __index", (bench_case){read_entity, runtime, READS},
              (bench_case){read_bare, runtime, READS}, 1.3);
  rpg_runtime_destroy(runtime);
}

typedef struct battle {
  double mean, median, tail,
      worst;        /* processor microseconds a tick; the tail is the 99.9th percentile */
  double megabytes; /* at the most */
} battle;

static rpg_runtime *start_battle(const char *entities) {
  const char *arguments[] = {"battle.lua", entities, "1000000"};
  rpg_runtime *runtime = bench_runtime("");
  rpg_world *world = rpg_runtime_world(runtime);
  bench_must(world, rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, 3}));
  bench_must(world, rpg_runtime_start_file(runtime, "tests/bench/workloads/battle.lua"));
  for (int tick = 0; tick < WARM_UP; tick++) {
    bench_must(world, rpg_runtime_tick(runtime));
  }
  return runtime;
}

static battle play(rpg_runtime *runtime, int ticks) {
  rpg_world *world = rpg_runtime_world(runtime);
  double times[TICKS];
  battle result = {0};
  for (int tick = 0; tick < ticks; tick++) {
    const double start = bench_cpu();
    bench_must(world, rpg_runtime_tick(runtime));
    times[tick] = (bench_cpu() - start) * 1e6;
    result.mean += times[tick] / ticks;
    const double megabytes = (double)rpg_world_memory(world).range / 1e6;
    result.megabytes = megabytes > result.megabytes ? megabytes : result.megabytes;
  }
  qsort(times, (size_t)ticks, sizeof *times, bench_compare_doubles);
  result.median = times[ticks / 2];
  result.tail = times[ticks * 999 / 1000];
  result.worst = times[ticks - 1];
  return result;
}

int main(void) {
  measure_field_read();
  rpg_runtime *runtime = start_battle("10000");
  const battle small = play(runtime, GROWING_TICKS);
  const battle steady = play(runtime, TICKS);
  rpg_runtime_destroy(runtime);
  bench_row("battle: 99.9th percentile tick / median", steady.tail, steady.median, "us", 4);
  bench_row("battle: worst tick / median", steady.worst, steady.median, "us", 0);
  bench_row("battle: 99.9th percentile / median, while the heap grows", small.tail, small.median,
            "us", 4);
  runtime = start_battle("100000");
  const battle large = play(runtime, GROWING_TICKS);
  rpg_runtime_destroy(runtime);
  bench_row("battle: a tick with 100,000 entities / 10,000", large.mean, small.mean, "us", 20);
  bench_row("battle: memory with 100,000 entities / 10,000", large.megabytes, small.megabytes, "MB",
            11);
  return bench_verdict();
}
