/* A game's questions to its scripts. */
#include "scene.h"

#include <stdio.h>

static const char content[] =
    "local loot, builds = require 'rpg.loot', require 'rpg.builds'\n"
    "rpg.stat('attack', { base = 10 }); rpg.stat('luck')\n"
    "rpg.item('axe', { slot = 'hand', modifiers = { { 'attack', add = 5 } } })\n"
    "rpg.item('maul', { slot = 'hand', modifiers = { { 'attack', add = 9 } } })\n"
    "loot.table('chest', { entries = { { item = 'axe', weight = 'luck' }, { weight = 3e7 } } })\n"
    "hero = rpg.spawn('hero', { luck = 1 })";

static const rpg_plain hero = {.type = RPG_PLAIN_ENTITY, .entity = 1};

static void say(scene *self, const rpg_plain *value, const char *after) {
  char text[64];
  if (value->type == RPG_PLAIN_TEXT)
    (void)snprintf(text, sizeof text, "%s%s", value->text, after);
  else if (value->type == RPG_PLAIN_ENTITY)
    (void)snprintf(text, sizeof text, "#%d%s", (int)value->entity, after);
  else
    (void)snprintf(text, sizeof text, "%g%s", rpg_number_to_double(value->number), after);
  keep_printed(self, text, strlen(text));
}

static void say_answer(void *context, const rpg_answer *answer) {
  scene *self = context;
  for (size_t i = 0; i < answer->key_count; i++)
    say(self, &answer->keys[i], ":");
  say(self, &answer->value, " ");
  assert_int_equal(rpg_despawn(self->world, rpg_entity_by_number(self->world, 1)), RPG_ERROR_STATE);
}

static rpg_status ask(scene *self, const char *code) {
  self->said[0] = '\0';
  return rpg_runtime_ask(self->runtime, code, &hero, 1, say_answer, self);
}

static void keep_real(void *context, const rpg_answer *answer) {
  *(double *)context = answer->real;
}

static void the_library_answers_and_the_world_stays_as_it_was(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  uint64_t before = 0;
  uint64_t after = 0;
  OK(rpg_checksum(self.world, &before));

  double chance = 0;
  OK(rpg_runtime_ask(self.runtime,
                     "return require('rpg.loot').drop_odds('chest', { finder = ... }).axe.chance",
                     &hero, 1, keep_real, &chance));
  assert_true(chance > 0.999999 / 30000001 && chance < 1.000001 / 30000001);
  OK(ask(&self,
         "return require('rpg.builds').best_gear(..., { 'axe', 'maul' }, 'attack').equipment"));
  assert_string_equal(self.said, "hand:maul ");
  OK(ask(
      &self,
      "mine = rpg.random(); return { [3] = { true }, [2] = ..., [1] = 0.5, f = print, x = 'y' }"));
  assert_string_equal(self.said, "1:0.5 2:#1 3:1:1 x:y ");
  OK(ask(&self, "return mine"));
  assert_string_equal(self.said, "");

  OK(rpg_checksum(self.world, &after));
  assert_int_equal(after, before);
  rpg_runtime_destroy(self.runtime);
}

static void a_faulty_question_gives_an_error_and_no_answer(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  FAILS(self, ask(&self, "return 1 +"), RPG_ERROR_SCRIPT, "(question):1:");
  FAILS(self, ask(&self, "hero:equip('axe')"), RPG_ERROR_SCRIPT, "cannot be changed");
  FAILS(self, ask(&self, "rpg.tick()"), RPG_ERROR_SCRIPT, "tick");
  FAILS(self, ask(&self, "require 'rpg.turns'"), RPG_ERROR_SCRIPT, "require it in a script");
  FAILS(self, ask(&self, "local t = { 1 }; t[2] = t; return t"), RPG_ERROR_SCRIPT, "tables within");
  assert_string_equal(self.said, "");
  FAILS(self, ask(&self, NULL), RPG_ERROR_ARGUMENT, "needs its code");
  run_script(&self, "require 'rpg.turns'; assert(hero.attack == 10)");
  rpg_runtime_destroy(self.runtime);
}

static void a_recording_holds_no_question(void **state) {
  const char *path = *state;
  scene self;
  int calls = 0;
  open_scene(&self);
  OK(rpg_runtime_add_host_function(self.runtime, "count", count_calls, &calls));
  OK(rpg_runtime_start_recording(self.runtime));
  OK(apply_code(&self, "rpg.spawn('hero')"));
  OK(ask(&self, "return rpg.host.count()"));
  assert_string_equal(self.said, "1 ");
  OK(apply_code(&self, "print('counted', rpg.host.count())"));
  run_ticks(&self, 1);
  OK(rpg_runtime_write_recording(self.runtime, path));
  rpg_runtime_destroy(self.runtime);

  rpg_recording *recording = NULL;
  char message[RPG_RECORDING_MESSAGE_SIZE];
  OK(rpg_recording_read_file(path, &recording, message));
  assert_int_equal(remove(path), 0);
  open_scene(&self);
  OK(rpg_runtime_start_replay(self.runtime, recording));
  run_ticks(&self, 1);
  assert_string_equal(self.said, "counted\t2\n");
  rpg_runtime_destroy(self.runtime);
  rpg_recording_free(recording);
}

int main(int count, char **words) {
  (void)count;
  char path[FILENAME_MAX]; /* in the build folder */
  (void)snprintf(path, sizeof path, "%s.rpgrec", words[0]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_library_answers_and_the_world_stays_as_it_was),
      cmocka_unit_test(a_faulty_question_gives_an_error_and_no_answer),
      cmocka_unit_test_prestate(a_recording_holds_no_question, path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
