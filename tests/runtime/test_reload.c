/* Reloading from C, and the world's integrity through many reloads in the midst of play. */
#include "scene.h"

#include <stdio.h>

#define EDITIONS 300

static void assert_whole(scene *self, int edition) {
  if (rpg_world_check(self->world) != RPG_OK)
    fail_msg("edition %d: %s", edition, rpg_error_message(self->world));
}

static void begin(scene *self) {
  open_scene(self);
  rpg_set_log(self->world, NULL, NULL);
  OK(rpg_runtime_add_folder(self->runtime, "tests/runtime"));
  run_script(self, "rpg.reset{ tick_rate = 1 }; state = require 'edited_state'; state.begin()");
}

static void edit(scene *self, int edition) {
  char code[64];
  snprintf(code, sizeof code, "state.edit(%d)", edition);
  run_script(self, code);
}

static void the_world_stays_whole_whatever_is_edited(void **state) {
  (void)state;
  scene self;
  begin(&self);
  for (int edition = 1; edition <= EDITIONS; edition++) {
    run_script(&self, "state.play()");
    run_ticks(&self, edition % 3);
    assert_whole(&self, edition);
    edit(&self, edition);
    assert_whole(&self, edition);
    if (edition % 10 == 0)
      run_script(&self, "rpg.load((rpg.save()))");
    run_ticks(&self, edition % 2);
  }
  run_script(&self, "assert(state.reloads > state.edition / 2)\n"
                    "for _, e in ipairs(rpg.errors()) do assert(e.code == 'loop', e.message) end");
  rpg_runtime_destroy(self.runtime);
}

static size_t memory_after_reloads(scene *self, int count) {
  for (int i = 0; i < count; i++)
    OK(rpg_runtime_reload(self->runtime, "edited_content"));
  run_script(self, "collectgarbage()");
  rpg_memory_use use = rpg_world_memory(self->world);
  return use.engine + use.script;
}

static void reloads_do_not_pile_up(void **state) {
  (void)state;
  scene self;
  begin(&self);
  run_script(&self, "state.play()");
  size_t settled = memory_after_reloads(&self, 10);
  assert_in_range(memory_after_reloads(&self, 100), 0, settled + 2048);
  rpg_runtime_destroy(self.runtime);
}

static void a_restore_undoes_a_reload(void **state) {
  (void)state;
  scene self;
  begin(&self);
  run_script(&self, "state.play()");
  rpg_snapshot *before = NULL;
  uint64_t checksums[2];
  OK(rpg_take_snapshot(self.world, RPG_SNAPSHOT_READABLE, &before));
  for (int pass = 0; pass < 2; pass++) {
    run_ticks(&self, 5);
    OK(rpg_checksum(self.world, &checksums[pass]));
    for (int edition = 1; edition < 5; edition++)
      edit(&self, edition);
    OK(rpg_restore(self.world, before, NULL));
  }
  assert_int_equal(checksums[0], checksums[1]);
  rpg_snapshot_release(before);
  rpg_runtime_destroy(self.runtime);
}

static void the_host_reloads_while_the_script_waits(void **state) {
  (void)state;
  scene self;
  begin(&self);
  run_script(&self, "rpg.tick(2); print(rpg.now())");
  OK(rpg_runtime_reload(self.runtime, "edited_content"));
  FAILS(self, rpg_runtime_reload(self.runtime, "edited_contnet"), RPG_ERROR_SCRIPT,
        "did you mean 'edited_content'");
  FAILS(self, rpg_runtime_reload(self.runtime, NULL), RPG_ERROR_ARGUMENT, "null");
  run_ticks(&self, 2);
  assert_string_equal(self.said, "2\n");
  rpg_runtime_destroy(self.runtime);
}

static rpg_status define_luck(rpg_world *world, const char *base) {
  rpg_stat_def luck = rpg_default_stat_def();
  luck.name = "luck";
  luck.base = base;
  return rpg_define_stat(world, &luck);
}

static void a_game_without_scripts_has_modules_too(void **state) {
  (void)state;
  scene self = {0};
  OK(rpg_world_create(NULL, &self.world));
  OK(rpg_set_module(self.world, "balance"));
  OK(define_luck(self.world, "1"));
  OK(rpg_set_module(self.world, NULL));
  FAILS(self, rpg_commit_reload(self.world), RPG_ERROR_STATE, "no reload");
  for (int commits = 0; commits < 2; commits++) {
    OK(rpg_begin_reload(self.world, "balance"));
    FAILS(self, rpg_tick(self.world), RPG_ERROR_STATE, "being reloaded");
    OK(define_luck(self.world, "2"));
    if (commits)
      OK(rpg_commit_reload(self.world));
    else
      rpg_abandon_reload(self.world);
    assert_int_equal(value_of(&self, 0, "luck"), RPG_INT(1 + commits));
  }
  rpg_world_destroy(self.world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_world_stays_whole_whatever_is_edited),
      cmocka_unit_test(reloads_do_not_pile_up),
      cmocka_unit_test(a_restore_undoes_a_reload),
      cmocka_unit_test(the_host_reloads_while_the_script_waits),
      cmocka_unit_test(a_game_without_scripts_has_modules_too),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
