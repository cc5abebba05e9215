/* The longest tick that each runaway script of heavy_ticks.lua can cause at the default limits.
 * An argument selects the cases that have it in their names. */
#include "measure.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 128 };
#define MOST_SECONDS 1.3

/* The script prints the name of its case once that is set up, and nothing if it has no more. */
static void keep_name(void *name, const char *text, size_t length) {
  snprintf(name, NAME_SIZE, "%.*s", (int)length - 1, text);
}

static bool time_case(int number, const char *filter) {
  char name[NAME_SIZE] = "";
  char argument[16];
  snprintf(argument, sizeof argument, "%d", number);
  rpg_runtime_def def = rpg_default_runtime_def();
  def.context = name;
  def.print = keep_name;
  rpg_runtime *runtime = NULL;
  bench_must(NULL, rpg_runtime_create(&def, &runtime));
  const rpg_world *world = rpg_runtime_world(runtime);
  const char *const arguments[] = {"heavy_ticks.lua", argument, filter};
  bench_must(world, rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, 3}));
  bench_must(world, rpg_runtime_start_file(runtime, "tests/bench/heavy_ticks.lua"));
  double longest = 0;
  while (rpg_runtime_wants_tick(runtime)) {
    const bool is_set_up = name[0] != '\0';
    const double start = bench_cpu();
    bench_ticks(runtime, 1);
    const double seconds = is_set_up ? bench_cpu() - start : 0;
    longest = seconds > longest ? seconds : longest;
  }
  if (name[0] != '\0')
    bench_figure(name, longest, "s", MOST_SECONDS);
  rpg_runtime_destroy(runtime);
  return name[0] != '\0';
}

int main(int count, char **arguments) {
  for (int number = 1; time_case(number, count > 1 ? arguments[1] : "");)
    number++;
  return bench_verdict();
}
