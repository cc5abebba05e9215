/* What a large save costs. Time stands beside Jansson's for the same text, which builds no world
 * and walks none; memory stands beside the file's size, where the system tells the peak. */
#include "measure.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH "build/release/bench_saves.json"
#define MB 1e6

enum { ROUNDS = 5 };

static const char CONTENT[] =
    "rpg.stat('attack')\n"
    "for i = 1, 3 do\n"
    "  rpg.buff('b' .. i, { duration = 1000, modifiers = { { 'attack', inc = 0.1 } } })\n"
    "end";
static const char CROWD[] = "for i = 1, 187000 do\n"
                            "  local e = rpg.spawn('e', { x = i })\n"
                            "  for n = 1, 3 do e:apply('b' .. n) end\n"
                            "  e.data.n = i\n"
                            "  if i % 10000 == 0 then rpg.tick() end\n"
                            "end";

/* Gives the bytes in use. */
static double reset_peak(void) {
  FILE *control = fopen("/proc/self/clear_refs", "w");
  if (!control)
    return 0;
  fputs("5", control);
  return fclose(control) == 0 ? bench_process_bytes("VmRSS:") : 0;
}

static double file_bytes(void) {
  FILE *file = fopen(PATH, "rb");
  const double bytes = file && fseek(file, 0, SEEK_END) == 0 ? (double)ftell(file) : 0;
  if (file)
    fclose(file);
  return bytes;
}

static void print_peak(const char *what, double before, double kept) {
  if (before > 0)
    bench_row(what, (bench_process_bytes("VmHWM:") - before - kept) / MB, file_bytes() / MB, "MB",
              2);
}

static void keep_least(double *least, double began) {
  const double taken = bench_cpu() - began;
  *least = *least == 0 || taken < *least ? taken : *least;
}

int main(void) {
  rpg_runtime *crowd = bench_runtime(CONTENT);
  rpg_world *world = rpg_runtime_world(crowd);
  bench_run(crowd, CROWD);
  double save = 0;
  double load = 0;
  double dump = 0;
  double parse = 0;
  for (int round = 0; round < ROUNDS; round++) {
    double before = round == 0 ? reset_peak() : 0;
    double began = bench_cpu();
    bench_must(world, rpg_save_file(world, PATH, NULL));
    keep_least(&save, began);
    print_peak("memory to write / the file", before, 0);

    rpg_runtime *fresh = bench_runtime(CONTENT);
    rpg_world *loaded = rpg_runtime_world(fresh);
    before = round == 0 ? reset_peak() : 0;
    began = bench_cpu();
    bench_must(loaded, rpg_load_file(loaded, PATH, NULL));
    keep_least(&load, began);
    const rpg_memory_use kept = rpg_world_memory(loaded);
    print_peak("memory to load, beyond the loaded world / the file", before,
               (double)(kept.engine + kept.script));
    rpg_runtime_destroy(fresh);
  }
  /* Last, since the allocator tidies up Jansson's freed nodes in whatever comes next. */
  for (int round = 0; round < ROUNDS; round++) {
    double began = bench_cpu();
    json_t *root = json_load_file(PATH, JSON_REJECT_DUPLICATES, NULL);
    keep_least(&parse, began);
    began = bench_cpu();
    if (json_dump_file(root, PATH, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) != 0)
      return 2;
    keep_least(&dump, began);
    json_decref(root);
  }
  bench_row("a whole save / Jansson writing a tree that it has", save * 1e3, dump * 1e3, "ms", 0.5);
  bench_row("a whole load / Jansson parsing the file", load * 1e3, parse * 1e3, "ms", 0.65);
  remove(PATH);
  rpg_runtime_destroy(crowd);
  return bench_verdict();
}
