/* What scripts pay: a field read, and the battle workload's growth and worst ticks. */
#include "measure.h"
#include "rpg/internal/tooling.h"

#include <lauxlib.h>
#include <stdlib.h>

/* The heap grows to its full size in the first few cycles of the collector. */
enum { READS = 100000, GROWING_TICKS = 4000, TICKS = 16000, WARM_UP = 300, REPLAYS = 3 };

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
      "function read(e) local sum = 0; for _ = 1, 100000 do sum = sum + e.attack end end");
  bench_must(NULL, rpg_runtime_start_function(runtime, define_bare, NULL));
  bench_ratio("e.attack / a bare userdata __index", (bench_case){read_entity, runtime, READS},
              (bench_case){read_bare, runtime, READS}, 1.3);
  rpg_runtime_destroy(runtime);
}

/* Processor microseconds for each tick. */
typedef struct battle {
  double times[TICKS];
  double megabytes; /* at the most */
} battle;

/* Each play of the battle is the same, tick for tick, so a tick's best time is its own cost: what
 * is left out is the machine's noise. */
static void play(const char *entities, int ticks, battle *best) {
  const char *arguments[] = {"battle.lua", entities, "1000000"};
  rpg_runtime *runtime = bench_runtime("");
  rpg_world *world = rpg_runtime_world(runtime);
  bench_must(world, rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, 3}));
  bench_must(world, rpg_runtime_start_file(runtime, "tests/bench/workloads/battle.lua"));
  bench_ticks(runtime, WARM_UP);
  for (int tick = 0; tick < ticks; tick++) {
    const double start = bench_cpu();
    bench_must(world, rpg_runtime_tick(runtime));
    const double taken = (bench_cpu() - start) * 1e6;
    best->times[tick] =
        best->times[tick] == 0 || taken < best->times[tick] ? taken : best->times[tick];
    const double megabytes = (double)rpg_world_memory(world).range / 1e6;
    best->megabytes =
        tick < GROWING_TICKS && megabytes > best->megabytes ? megabytes : best->megabytes;
  }
  rpg_runtime_destroy(runtime);
}

typedef struct spread {
  double mean, median, tail, worst; /* the tail is the 99.9th percentile */
} spread;

static spread spread_of(const battle *played, int ticks) {
  battle sorted = *played;
  qsort(sorted.times, (size_t)ticks, sizeof *sorted.times, bench_compare_doubles);
  spread result = {0, sorted.times[ticks / 2], sorted.times[ticks * 999 / 1000],
                   sorted.times[ticks - 1]};
  for (int tick = 0; tick < ticks; tick++)
    result.mean += sorted.times[tick] / ticks;
  return result;
}

int main(void) {
  measure_field_read();
  battle small = {0};
  play("10000", TICKS, &small);
  const spread once = spread_of(&small, TICKS);
  const double small_mean = spread_of(&small, GROWING_TICKS).mean;
  for (int replay = 1; replay < REPLAYS; replay++)
    play("10000", TICKS, &small);
  const spread all = spread_of(&small, TICKS);
  const spread growing = spread_of(&small, GROWING_TICKS);
  bench_row("battle: 99.9th percentile tick / median", all.tail, all.median, "us", 4);
  bench_row("the same while the heap grows", growing.tail, growing.median, "us", 4);
  bench_row("the same in one play, with the machine's noise", once.tail, once.median, "us", 0);
  bench_row("battle: worst tick / median", all.worst, all.median, "us", 0);
  battle large = {0};
  play("100000", GROWING_TICKS, &large);
  bench_row("battle: a tick with 100,000 entities / 10,000", spread_of(&large, GROWING_TICKS).mean,
            small_mean, "us", 20);
  bench_row("battle: memory with 100,000 entities / 10,000", large.megabytes, small.megabytes, "MB",
            11);
  return bench_verdict();
}
