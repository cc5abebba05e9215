/* How time and memory grow with the world. Ten times the work should take about ten times as long;
 * a hidden square would take a hundred. */
#include "measure.h"

#include <stdio.h>

enum { SCRIPT_SIZE = 2048, AT_MOST_FOR_TENFOLD = 30 };

static const struct {
  const char *what, *set_up, *work; /* both see the size as N */
} TENFOLD[] = {
    {"buffs on one entity: applied, expired, cleared",
     "rpg.stat('attack'); e = rpg.spawn('e')\n"
     "rpg.buff('b', { instances = 'many', duration = 1, modifiers = { { 'attack', add = 1 } } })",
     "for _ = 1, N do e:apply('b') end; assert(e.attack == N); rpg.tick(60)\n"
     "for _ = 1, N do e:apply('b') end; assert(e:clear_buffs() == N)"},
    {"the same, each raising a resource's maximum",
     "rpg.stat('max_hp'); rpg.resource('hp', { max = 'max_hp' }); e = rpg.spawn('e')\n"
     "rpg.buff('b', { instances = 'many', duration = 1, modifiers = { { 'max_hp', add = 1 } } })",
     "for _ = 1, N do e:apply('b') end; assert(e.max_hp == N); rpg.tick(60)\n"
     "for _ = 1, N do e:apply('b') end; assert(e:clear_buffs() == N)"},
    {"the same, all different and with hooks",
     "rpg.event('ping'); e = rpg.spawn('e')\n"
     "for i = 1, N do rpg.buff('b' .. i, { duration = 1, on_ping = function() end }) end",
     "for i = 1, N do e:apply('b' .. i) end; rpg.tick(60)\n"
     "for i = 1, N do e:apply('b' .. i) end; assert(e:clear_buffs() == N)"},
    {"entities moving, among an aura for every 20",
     "rpg.buff('glow'); rpg.buff('torch', { aura = { buff = 'glow', radius = 5 } })\n"
     "local side = math.floor(math.sqrt(N) * 2)\n"
     "for i = 1, N do\n"
     "  local e = rpg.spawn('e', { x = rpg.random(side), y = rpg.random(side) })\n"
     "  e:chase('x', rpg.random(side), { rate = 10 })\n"
     "  if i % 20 == 0 then e:apply('torch') end\n"
     "end; rpg.tick()",
     "rpg.tick(20)"},
    {"affixes declared, and 100 items rolled", "rpg.stat('attack'); rpg.item('axe')",
     "for i = 1, N do\n"
     "  rpg.affix('a' .. i, { kind = i % 2 == 0 and 'prefix' or 'suffix', params = { n = { 1, 9 } "
     "},\n"
     "    modifiers = { { 'attack', add = 'n' } } })\n"
     "end\n"
     "for _ = 1, 100 do assert(#rpg.roll('axe', { affixes = 6 }).affixes == 6) end"},
};

static rpg_runtime *runtime_of_size(int size, const char *set_up) {
  char script[SCRIPT_SIZE];
  (void)snprintf(script, sizeof script, "N = %d\n%s", size, set_up);
  return bench_runtime(script);
}

static double milliseconds_at(int size, const char *set_up, const char *work) {
  double best = 0;
  for (int round = 0; round < 3; round++) {
    rpg_runtime *runtime = runtime_of_size(size, set_up);
    const double start = bench_cpu();
    bench_run(runtime, work);
    const double taken = (bench_cpu() - start) * 1000;
    best = round == 0 || taken < best ? taken : best;
    rpg_runtime_destroy(runtime);
  }
  return best;
}

static void tick_a_thousand(void *runtime) { bench_ticks(runtime, 1000); }

static void measure_idle_ticks(void) {
  static const char SET_UP[] =
      "rpg.stat('max_hp', { base = 9 }); rpg.resource('hp', { max = 'max_hp', regen = 1 })\n"
      "rpg.rule('low', { each = true, when = 'hp < 1', run = print })\n"
      "rpg.buff('blessed', { duration = 1e6 })\n"
      "for _ = 1, N do rpg.spawn('e'):apply('blessed') end; rpg.tick()";
  rpg_runtime *large = runtime_of_size(1000000, SET_UP);
  rpg_runtime *small = runtime_of_size(100, SET_UP);
  bench_ratio("an idle tick: 1,000,000 entities / 100", (bench_case){tick_a_thousand, large, 1000},
              (bench_case){tick_a_thousand, small, 1000}, 2);
  rpg_runtime_destroy(large);
  rpg_runtime_destroy(small);
}

static rpg_memory_use memory_after(rpg_runtime *runtime, const char *script) {
  bench_run(runtime, script);
  bench_run(runtime, "collectgarbage()");
  return rpg_world_memory(rpg_runtime_world(runtime));
}

static void measure_memory(void) {
  enum { ENTITIES = 100000 };
  rpg_runtime *runtime = runtime_of_size(
      ENTITIES,
      "for i = 1, 300 do rpg.stat('s' .. i) end\n"
      "for i = 1, 3 do\n"
      "  rpg.buff('b' .. i, { duration = 600, modifiers = { { 's' .. i * 30, add = 1 } } })\n"
      "end");
  const rpg_memory_use empty = memory_after(runtime, "");
  const rpg_memory_use filled = memory_after(
      runtime, "local bases = {}\n"
               "for i = 1, 8 do bases['s' .. i * 30] = i end\n"
               "for _ = 1, N do\n"
               "  local e = rpg.spawn('unit', bases); e:apply('b1'); e:apply('b2'); e:apply('b3')\n"
               "end");
  const rpg_memory_use waiting = memory_after(
      runtime,
      "rpg.rule('r', { each = true, run = function() rpg.wait(600) end })\n"
      "rpg.tick(9000) -- until the queue has given back what starting them all at once took");
  bench_figure("an entity with 8 of 300 stats and 3 buffs, in the engine",
               (double)(filled.engine - empty.engine) / ENTITIES, "bytes", 1024);
  bench_figure("a waiting run, with its rule's state, in engine and Lua",
               (double)(waiting.engine + waiting.script - filled.engine - filled.script) / ENTITIES,
               "bytes", 1434);
  rpg_runtime_destroy(runtime);
}

int main(void) {
  measure_memory();
  measure_idle_ticks();
  printf("100,000 / 10,000:\n");
  for (size_t i = 0; i < sizeof TENFOLD / sizeof *TENFOLD; i++) {
    const double small = milliseconds_at(10000, TENFOLD[i].set_up, TENFOLD[i].work);
    const double large = milliseconds_at(100000, TENFOLD[i].set_up, TENFOLD[i].work);
    bench_row(TENFOLD[i].what, large, small, "ms", AT_MOST_FOR_TENFOLD);
  }
  return bench_verdict();
}
