/* Runs each case of the scripts in faults/ in a world of its own, under the host's limits.
 *
 * The world must come out whole. A case that escapes its limits fails by the test's timeout.  */
#include "rpg/rpg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { NAME_SIZE = 128, MIB = 1 << 20 };

/* A script prints the name of the case that it runs, and nothing once it has no more. */
static void keep_name(void *name, const char *text, size_t length) {
  snprintf(name, NAME_SIZE, "%.*s", (int)length - 1, text);
}

static bool run_case(const char *script, int number, rpg_limits limits) {
  char name[NAME_SIZE] = "";
  char argument[16];
  snprintf(argument, sizeof argument, "%d", number);
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits = limits;
  def.context = name;
  def.print = keep_name;
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_OK);
  assert_int_equal(rpg_runtime_add_folder(runtime, "tests/runtime/faults"), RPG_OK);
  const char *const arguments[] = {script, argument};
  assert_int_equal(rpg_runtime_set_arguments(runtime, (rpg_text_list){arguments, 2}), RPG_OK);

  rpg_world *world = rpg_runtime_world(runtime);
  rpg_status status = rpg_runtime_start_file(runtime, script);
  while (status == RPG_OK && rpg_runtime_wants_tick(runtime))
    status = rpg_runtime_tick(runtime);
  const size_t range = rpg_world_memory(world).range;
  if (status != RPG_OK || rpg_world_check(world) != RPG_OK)
    fail_msg("%s: %s", name, rpg_runtime_error_message(runtime));
  if (range > 4 * limits.memory)
    fail_msg("%s: it took %d MiB", name, (int)(range / MIB));
  rpg_runtime_destroy(runtime);
  return name[0] != '\0';
}

static void run_cases(const char *script, rpg_limits limits) {
  int count = 0;
  while (run_case(script, count + 1, limits))
    count++;
  assert_true(count > 0);
}

static rpg_limits with_budget(uint64_t instructions) {
  rpg_limits limits = rpg_default_world_def().limits;
  limits.call_instructions = instructions;
  limits.cascade_instructions = limits.tick_instructions = 10 * instructions;
  limits.memory = (uint64_t)256 * MIB;
  return limits;
}

static void there_is_no_way_round_the_budget(void **state) {
  (void)state;
  run_cases("tests/runtime/faults/escapes.lua", with_budget(500000));
}

static void engine_calls_pay_for_the_size_of_the_world(void **state) {
  (void)state;
  run_cases("tests/runtime/faults/costs.lua", with_budget(100000));
}

static void a_crowd_of_faulty_instances_is_cut_short(void **state) {
  (void)state;
  run_cases("tests/runtime/faults/crowds.lua", with_budget(100000));
}

static void the_host_sets_each_limit(void **state) {
  (void)state;
  rpg_limits limits = with_budget(100000);
  limits.nesting = 5;
  limits.cascade_calls = 60;
  limits.generations = 7;
  limits.tick_events = 80;
  limits.entities = 30;
  limits.waiting_runs = 11;
  limits.held_triggers = 12;
  limits.timers = 13;
  limits.displays = 14;
  limits.effects_per_entity = 15;
  run_cases("tests/runtime/faults/limits.lua", limits);
}

static void nothing_outgrows_the_memory_limit(void **state) {
  (void)state;
  rpg_limits limits = rpg_default_world_def().limits;
  limits.memory = (uint64_t)4 * MIB;
  run_cases("tests/runtime/faults/hogs.lua", limits);
}

static void garbage_is_collected_before_a_buffer_is_refused(void **state) {
  (void)state;
  rpg_limits limits = rpg_default_world_def().limits;
  limits.memory = (uint64_t)8 * MIB;
  run_cases("tests/runtime/faults/garbage.lua", limits);
}

static void a_large_heap_is_paid_for(void **state) {
  (void)state;
  rpg_limits limits = with_budget(500000);
  limits.memory = (uint64_t)64 * MIB;
  run_cases("tests/runtime/faults/large_heaps.lua", limits);
}

static void wrong_values_are_errors(void **state) {
  (void)state;
  run_cases("tests/runtime/faults/misuse.lua", rpg_default_world_def().limits);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(there_is_no_way_round_the_budget),
      cmocka_unit_test(engine_calls_pay_for_the_size_of_the_world),
      cmocka_unit_test(a_crowd_of_faulty_instances_is_cut_short),
      cmocka_unit_test(the_host_sets_each_limit),
      cmocka_unit_test(nothing_outgrows_the_memory_limit),
      cmocka_unit_test(garbage_is_collected_before_a_buffer_is_refused),
      cmocka_unit_test(a_large_heap_is_paid_for),
      cmocka_unit_test(wrong_values_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
