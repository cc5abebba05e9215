/* Saves that a release wrote load, and go on to print what that release printed. */
#include "scene.h"

#include <stdio.h>

typedef struct path {
  char text[64];
} path;

static path path_of(const char *name, const char *extension) {
  path made;
  snprintf(made.text, sizeof made.text, "tests/released/0.1.0/%s.%s", name, extension);
  return made;
}

static void save_and_load(rpg_world *world) {
  rpg_saved saved;
  OK(rpg_save(world, &saved));
  assert_mentions(saved.text, "\"version\": 2");
  OK(rpg_load(world, saved.text, saved.size, NULL));
  rpg_saved_free(&saved);
}

static void assert_goes_on(const char *name, int ticks) {
  scene self;
  char expected[sizeof self.said] = "";
  FILE *file = fopen(path_of(name, "txt").text, "r");
  assert_non_null(file);
  assert_in_range(fread(expected, 1, sizeof expected - 1, file), 1, sizeof expected - 2);
  fclose(file);
  for (int is_saved_again = 0; is_saved_again < 2; is_saved_again++) {
    open_scene(&self);
    OK(rpg_runtime_run_file(self.runtime, path_of(name, "lua").text));
    OK(rpg_load_file(self.world, path_of(name, "json").text, NULL));
    if (is_saved_again)
      save_and_load(self.world);
    OK(rpg_world_check(self.world));
    run_ticks(&self, ticks);
    assert_string_equal(self.said, expected);
    OK(rpg_world_check(self.world));
    rpg_runtime_destroy(self.runtime);
  }
}

static void a_world_with_the_whole_library_goes_on(void **state) {
  (void)state;
  assert_goes_on("camp", 600);
}

static void casts_and_channels_keep_targets_of_every_kind(void **state) {
  (void)state;
  assert_goes_on("raid", 300);
}

static void abilities_are_renamed_and_dropped_by_their_own_names(void **state) {
  (void)state;
  static const char *const gone[] = {"drain", "9 lives", "herald", "daze", "clock"};
  scene self;
  open_scene(&self);
  run_script(
      &self,
      "rpg.resource('hp', { max = 100, life = true }); rpg.resource('mana', { max = 100 })\n"
      "require('rpg.abilities').define('frost', { cast_time = 1, cooldown = 2, charges = 2,\n"
      "  on_use = function(e, at) if at == 'north' then print(rpg.now(), e.name) end end })");
  rpg_load_def def = rpg_default_load_def();
  def.renamings = &(rpg_renaming){"ice lance", "frost"};
  def.renaming_count = 1;
  def.drop = (rpg_text_list){gone, sizeof gone / sizeof *gone};
  OK(rpg_load_file(self.world, path_of("raid", "json").text, &def));
  run_ticks(&self, 90);
  OK(apply_code(&self, "print(rpg.find('at text').frost_ready_in)"));
  assert_string_equal(self.said, "60\tat text\n1\n");
  OK(rpg_world_check(self.world));
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_world_with_the_whole_library_goes_on),
      cmocka_unit_test(casts_and_channels_keep_targets_of_every_kind),
      cmocka_unit_test(abilities_are_renamed_and_dropped_by_their_own_names)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
