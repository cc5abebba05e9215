/* An overload falls at the same place in a loaded world as in the unbroken run. */
#include "core/world.h"
#include "scene.h"

enum { TICKS = 24, TICKS_AFTER_A_LOAD = 3 };

typedef struct outcome {
  uint64_t spent, checksum;
} outcome;

static void open_file(scene *self, const char *path, uint64_t tick_instructions) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.tick_instructions = tick_instructions;
  open_scene_with(self, &def);
  OK(rpg_runtime_run_file(self->runtime, path));
}

static outcome tick(scene *self) {
  run_ticks(self, 1);
  outcome after = {.spent = rpg_tick_spent(&self->world->calls.budget)};
  OK(rpg_checksum(self->world, &after.checksum));
  return after;
}

static bool has_overloaded(scene *self) {
  const rpg_report_list reports = rpg_reports(self->world);
  for (size_t i = 0; i < reports.count; i++)
    if (reports.items[i].code != RPG_ERROR_OVERLOAD)
      fail_msg("%s", reports.items[i].message);
  rpg_clear_reports(self->world);
  return reports.count > 0;
}

/* Equal instructions say more than equal checksums: no limit at all could part the two. Gives how
 * many ticks were overloaded. */
static int save_at_every_tick(const char *path, uint64_t tick_instructions) {
  scene unbroken;
  open_file(&unbroken, path, tick_instructions);
  rpg_saved saves[TICKS];
  outcome expected[TICKS];
  int overloads = 0;
  for (int now = 0; now < TICKS; now++) {
    OK(rpg_save(unbroken.world, &saves[now]));
    expected[now] = tick(&unbroken);
    overloads += has_overloaded(&unbroken);
  }
  rpg_runtime_destroy(unbroken.runtime);

  for (int saved = 0; saved < TICKS; saved++) {
    scene loaded;
    open_file(&loaded, path, tick_instructions);
    OK(rpg_load(loaded.world, saves[saved].text, saves[saved].size, NULL));
    for (int now = saved; now < TICKS && now < saved + TICKS_AFTER_A_LOAD; now++) {
      const outcome found = tick(&loaded);
      if (found.spent != expected[now].spent || found.checksum != expected[now].checksum) {
        fail_msg("saved at %d, tick %d differs: it took %d instructions, and unbroken %d", saved,
                 now + 1, (int)found.spent, (int)expected[now].spent);
      }
    }
    rpg_runtime_destroy(loaded.runtime);
    rpg_saved_free(&saves[saved]);
  }
  return overloads;
}

static void an_overloaded_run_goes_on_the_same(void **state) {
  (void)state;
  assert_int_equal(save_at_every_tick("tests/runtime/overloaded.lua", 4000), TICKS);
}

static void work_that_a_cache_can_spare_is_never_put_off(void **state) {
  (void)state;
  assert_true(save_at_every_tick("tests/runtime/overloaded_steps.lua", 4000) > TICKS / 2);
}

static void a_calm_run_is_charged_the_same(void **state) {
  (void)state;
  assert_int_equal(save_at_every_tick("tests/runtime/overloaded.lua", 1000000), 0);
}

/* Each entity's stat is cached as it is spawned, and a rule reads them all in one call. */
static void a_cold_cache_costs_a_loaded_world_no_rule(void **state) {
  (void)state;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.call_instructions = 10000;
  def.world.limits.tick_instructions = 50000;
  scene game;
  open_scene_with(&game, &def);
  run_script(&game,
             "rpg.var('level', 1); rpg.stat('power', { base = ('level + '):rep(100) .. 0 })\n"
             "local crowd = {}\n"
             "for i = 1, 400 do crowd[i] = rpg.spawn('e'); assert(crowd[i].power) end\n"
             "rpg.rule('census', { loop = true, run = function()\n"
             "  for i = 1, #crowd do assert(crowd[i].power == 100) end\n"
             "end })");
  (void)tick(&game);
  rpg_saved save;
  OK(rpg_save(game.world, &save));
  const outcome unbroken = tick(&game);
  OK(rpg_load(game.world, save.text, save.size, NULL));
  const outcome loaded = tick(&game);
  assert_false(has_overloaded(&game));
  assert_true(loaded.spent == unbroken.spent && loaded.checksum == unbroken.checksum);
  assert_true(game.world->calls.budget.refill_credit <
              2 * def.world.limits.tick_instructions - 10000);
  rpg_saved_free(&save);
  rpg_runtime_destroy(game.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_overloaded_run_goes_on_the_same),
                                     cmocka_unit_test(work_that_a_cache_can_spare_is_never_put_off),
                                     cmocka_unit_test(a_cold_cache_costs_a_loaded_world_no_rule),
                                     cmocka_unit_test(a_calm_run_is_charged_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
