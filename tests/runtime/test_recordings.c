/* Recordings, replays and the sync test. */
#include "scene.h"

#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"

#include <stdio.h>

static rpg_status start_replay(scene *self, const char *file) {
  char message[RPG_RECORDING_MESSAGE_SIZE];
  rpg_recording *recording = NULL;
  if (rpg_recording_read_file(file, &recording, message) != RPG_OK)
    fail_msg("%s", message);
  open_scene_in(self, rpg_recording_settings(recording));
  rpg_status status = rpg_runtime_start_replay(self->runtime, recording);
  rpg_recording_free(recording);
  return status;
}

static rpg_status finish_replay(scene *self) {
  rpg_status status = RPG_OK;
  while (status == RPG_OK && rpg_runtime_is_replaying(self->runtime))
    status = rpg_runtime_tick(self->runtime);
  return status;
}

static void line_of_sight(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context, (void)world;
  call->results[0] =
      (rpg_plain){.type = RPG_PLAIN_BOOLEAN, .number = call->arguments[0].entity == 1};
  call->results[1] = (rpg_plain){.type = RPG_PLAIN_NUMBER, .number = RPG_ONE / 4};
  call->result_count = 2;
}

static void order(scene *self, int64_t tick, uint64_t entity, const char *cry) {
  const rpg_input_field fields[] = {{"target", {.type = RPG_PLAIN_ENTITY, .entity = 3 - entity}},
                                    {"delay", {.type = RPG_PLAIN_NUMBER, .number = RPG_ONE / 20}},
                                    {"cry", {.type = RPG_PLAIN_TEXT, .text = cry}}};
  rpg_input_def input = event_input(tick, "order", fields);
  input.entity = entity;
  input.field_count = 3;
  OK(rpg_runtime_add_input(self->runtime, &input));
}

/* As tests/samples/ambush.rpgrec was made. When its checksums change, set its version to 1 and
 * write it again, over itself, with `rpgrun replay --record`. */
static void record_the_ambush(scene *self, const char *path) {
  open_scene(self);
  OK(rpg_runtime_add_host_function(self->runtime, "line_of_sight", line_of_sight, NULL));
  OK(rpg_runtime_start_recording(self->runtime));
  OK(rpg_runtime_set_arguments(self->runtime,
                               (rpg_text_list){(const char *[]){"ambush.lua", "hero"}, 2}));
  OK(rpg_runtime_run_file(self->runtime, "tests/samples/ambush.lua"));
  order(self, 2, 1, "看招");
  order(self, 4, 2, "growl");
  order(self, 12, 1, "again");
  run_ticks(self, 8);
  rpg_input_def stronger = event_input(0, "attack", NULL);
  stronger.kind = RPG_INPUT_ASSIGNMENT;
  stronger.value = RPG_INT(41) / 2;
  OK(rpg_runtime_apply_input(self->runtime, &stronger));
  OK(apply_code(self, "rpg.find('wolf'):apply('poisoned')"));
  run_ticks(self, 12);
  run_script(self, "print(rpg.find('hero').attack)");
  OK(rpg_runtime_write_recording(self->runtime, path));
}

static void a_replay_needs_no_host_and_the_sample_opens_whole(void **state) {
  const char *path = *state;
  scene live;
  record_the_ambush(&live, path);
  assert_mentions(live.said, "growl\tfalse\t100\nagain");
  const char *files[] = {path, "tests/samples/ambush.rpgrec"};
  for (int i = 0; i < 2; i++) {
    scene again;
    OK(start_replay(&again, files[i]));
    OK(finish_replay(&again));
    assert_string_equal(again.said, live.said);
    assert_int_equal(rpg_now(again.world), 20);
    assert_int_equal(value_of(&again, 2, "hp"), value_of(&live, 2, "hp"));
    rpg_runtime_destroy(again.runtime);
  }
  FAILS(live, rpg_runtime_start_recording(live.runtime), RPG_ERROR_STATE, "before the first");
  rpg_runtime_destroy(live.runtime);
}

static void a_replay_can_be_scrubbed_and_sync_tested(void **state) {
  (void)state;
  scene self;
  OK(start_replay(&self, "tests/samples/ambush.rpgrec"));
  run_ticks(&self, 3);
  rpg_snapshot *early = take(&self);
  OK(finish_replay(&self));
  OK(rpg_restore(self.world, early, NULL));
  OK(rpg_runtime_set_sync_test(self.runtime, true));
  assert_true(rpg_runtime_is_replaying(self.runtime));
  OK(finish_replay(&self));

  OK(rpg_restore(self.world, early, NULL));
  OK(apply_code(&self, "rpg.find('hero').data.cheat = true"));
  FAILS(self, finish_replay(&self), RPG_ERROR_DESYNC, "at tick 4");
  rpg_snapshot_release(early);
  rpg_runtime_destroy(self.runtime);
}

static void a_recording_follows_undo_and_redo(void **state) {
  const char *path = *state;
  scene self;
  open_scene(&self);
  OK(rpg_runtime_start_recording(self.runtime));
  run_script(&self, "print('start')");
  rpg_snapshot *start = take(&self);
  OK(apply_code(&self, "print('kept'); rpg.spawn('a')"));
  run_ticks(&self, 2);
  rpg_snapshot *kept = take(&self);
  OK(rpg_restore(self.world, start, NULL));
  OK(apply_code(&self, "print('undone'); rpg.spawn('b')"));
  run_ticks(&self, 5);
  OK(rpg_restore(self.world, kept, NULL));
  run_ticks(&self, 1);
  OK(rpg_runtime_write_recording(self.runtime, path));
  rpg_snapshot_release(start);
  rpg_snapshot_release(kept);
  rpg_runtime_destroy(self.runtime);

  OK(start_replay(&self, path));
  OK(finish_replay(&self));
  assert_string_equal(self.said, "start\nkept\n");
  assert_int_equal(rpg_now(self.world), 3);
  rpg_runtime_destroy(self.runtime);
}

static void an_import_is_recorded_and_comes_again_after_a_restore(void **state) {
  const char *path = *state;
  scene home;
  open_scene(&home);
  run_script(&home,
             "rpg.buff('old'); rpg.buff('poison', { duration = 5 }); local e = rpg.spawn('ann')"
             "e:apply('old'); e:apply('poison')");
  const rpg_entity_id ann = rpg_entity_by_number(home.world, 1);
  rpg_saved exported;
  OK(rpg_export(home.world, (rpg_entity_list){&ann, 1}, &exported));
  rpg_runtime_destroy(home.runtime);

  scene self;
  open_scene(&self);
  OK(rpg_runtime_start_recording(self.runtime));
  run_script(&self,
             "rpg.buff('venom', { duration = 5 }); rpg.event('imported')"
             "rpg.trait('greeting', { each = true, on_imported = function(self)"
             "  print(rpg.now(), self.owner.name, self.owner:buff('venom').remaining) end })");
  rpg_load_def patch = rpg_default_load_def();
  patch.renamings = &(rpg_renaming){"poison", "venom"};
  patch.renaming_count = 1;
  patch.drop = (rpg_text_list){(const char *[]){"old"}, 1};
  rpg_import_def options = rpg_default_import_def();
  options.elapsed = RPG_ONE / 2;
  options.patch = &patch;
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_IMPORT;
  input.tick = 3;
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "export is missing");
  input.exported = exported.text;
  input.import_options = &options;
  OK(rpg_runtime_add_input(self.runtime, &input));
  rpg_saved_free(&exported);
  rpg_snapshot *start = take(&self);
  run_ticks(&self, 4);
  OK(rpg_restore(self.world, start, NULL));
  assert_true(RPG_IS_NULL(rpg_entity_by_number(self.world, 1)));
  run_ticks(&self, 4);
  assert_string_equal(self.said, "2\tann\t4.5\n2\tann\t4.5\n");
  OK(rpg_runtime_write_recording(self.runtime, path));
  rpg_snapshot_release(start);
  rpg_runtime_destroy(self.runtime);

  OK(start_replay(&self, path));
  OK(finish_replay(&self));
  assert_string_equal(self.said, "2\tann\t4.5\n");
  rpg_runtime_destroy(self.runtime);
}

static void refuse(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context, (void)world;
  call->error = "no path";
}

static void a_host_functions_error_is_replayed_and_its_absence_follows(void **state) {
  const char *path = *state;
  scene self;
  open_scene(&self);
  OK(rpg_runtime_add_host_function(self.runtime, "walk", refuse, NULL));
  OK(rpg_runtime_start_recording(self.runtime));
  run_script(&self, "print(pcall(rpg.host.walk))");
  OK(rpg_runtime_write_recording(self.runtime, path));
  rpg_runtime_destroy(self.runtime);

  OK(start_replay(&self, path));
  assert_string_equal(self.said, "false\trpg.host.walk: no path\n");
  FAILS(self, try_script(&self, "rpg.host.walk()"), RPG_ERROR_SCRIPT, "host does not have it");
  rpg_recording *recording = NULL;
  OK(rpg_recording_read_file(path, &recording, NULL));
  FAILS(self, rpg_runtime_start_replay(self.runtime, recording), RPG_ERROR_STATE, "run nothing");
  rpg_recording_free(recording);
  rpg_runtime_destroy(self.runtime);
}

static int do_nothing(struct lua_State *lua) {
  (void)lua;
  return 0;
}

static void a_recording_that_would_lack_something_is_not_written(void **state) {
  const char *path = *state;
  scene self;
  open_scene(&self);
  FAILS(self, rpg_runtime_write_recording(self.runtime, path), RPG_ERROR_STATE, "not recording");
  OK(rpg_runtime_start_recording(self.runtime));
  OK(rpg_runtime_set_arguments(self.runtime, (rpg_text_list){(const char *[]){"\xff"}, 1}));
  FAILS(self, rpg_runtime_write_recording(self.runtime, path), RPG_ERROR_STATE, "not UTF-8");
  OK(rpg_runtime_start_function(self.runtime, do_nothing, NULL));
  FAILS(self, rpg_runtime_write_recording(self.runtime, path), RPG_ERROR_STATE, "a C function");
  rpg_runtime_destroy(self.runtime);
}

/* Recordings hold its results, so they may never change. */
static void the_quick_checksum_is_fixed_and_covers_stacks(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "rpg.var('gold', 0); rpg.buff('rage', { duration = 5, max_stacks = 3 })\n"
                    "rage = rpg.spawn('hero', { x = 2, gold = 7 }):apply('rage')");
  assert_int_equal(rpg_quick_checksum(self.world), 0x76e52376);
  run_script(&self, "rage:add_stacks(1)");
  assert_int_not_equal(rpg_quick_checksum(self.world), 0x76e52376);
  rpg_runtime_destroy(self.runtime);
}

/* ---- The sync test ---- */

static void assert_desync(const char *use, const char *words) {
  scene self;
  open_scene(&self);
  int calls = 0;
  OK(rpg_runtime_add_host_function(self.runtime, "count", count_calls, &calls));
  OK(rpg_runtime_set_sync_test(self.runtime, true));
  char code[512];
  snprintf(
      code, sizeof code,
      "rpg.var('gold', 0); rpg.var('up', false); rpg.buff('rage', { max_stacks = 2, duration = 1 })"
      "local hero = rpg.spawn('hero'); rpg.tick(3); local n = rpg.host.count(); %s",
      use);
  run_script(&self, code);
  run_ticks(&self, 2);
  FAILS(self, rpg_runtime_tick(self.runtime), RPG_ERROR_DESYNC, words);
  assert_mentions(rpg_runtime_error_message(self.runtime), "tick 3 ");
  assert_mentions(rpg_runtime_error_message(self.runtime),
                  "rpg.host.count gave [1], then rpg.host.count gave [2]");
  rpg_runtime_destroy(self.runtime);
}

static void the_sync_test_catches_a_host_function_that_keeps_state(void **state) {
  (void)state;
  assert_desync("hero.gold = n", "gold of hero (id 1) was 1, then 2");
  assert_desync("hero.data.luck = n", ".luck = 1, then");
  assert_desync("hero.up = n == 1", "up of hero (id 1) was true, then false");
  assert_desync("hero:apply('rage', { stacks = n })",
                "rage of hero (id 1) was 1 stacks until tick 63, then 2 stacks");
  assert_desync("rpg.display({ of = hero, text = 'a' .. n })", "was \"a1\", then \"a2\"");
  assert_desync("rpg.world.data[n == 1 and 'f' or 'n'] = n == 1 and load('') or n",
                "the checksum was");
  assert_desync("", "again: rpg.host.count");
}

/* A module and its sheet, as a game's file loader has them now. */
typedef struct shelf {
  scene self; /* first, for the callbacks of a scene */
  const char *module;
  rpg_bytes sheet;
} shelf;

static rpg_status load_from_shelf(void *context, const char *path, rpg_bytes *contents) {
  const shelf *files = context;
  const bool is_module = strcmp(path, "rules.lua") == 0;
  *contents = is_module ? (rpg_bytes){files->module, strlen(files->module)} : files->sheet;
  return is_module || (strcmp(path, "pay.csv") == 0 && contents->data) ? RPG_OK : RPG_ERROR_UNKNOWN;
}

static void open_on_shelf(shelf *files) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.context = files;
  def.log = keep_logged;
  def.load_file = load_from_shelf;
  open_scene_with(&files->self, &def);
}

static rpg_status replay_on_shelf(shelf *files, const char *path) {
  char text[8192];
  FILE *stream = fopen(path, "rb");
  assert_non_null(stream);
  const rpg_bytes read = {text, fread(text, 1, sizeof text, stream)};
  fclose(stream);
  rpg_recording *recording = NULL;
  OK(rpg_recording_read_text(read, NULL, &recording, NULL));
  rpg_runtime_destroy(files->self.runtime);
  open_on_shelf(files);
  OK(rpg_runtime_start_replay(files->self.runtime, recording));
  rpg_recording_free(recording);
  return finish_replay(&files->self);
}

#define PAYING(amount)                                                                             \
  "local pay = " amount "; rpg.var('gold', 0)"                                                     \
  "rpg.rule('pay', { loop = true, run = function(e) e.gold = e.gold + pay end })"

static void a_recording_holds_the_versions_that_reloads_have_replaced(void **state) {
  static const char utf16[] = "\xFF\xFEn\0\n\0"
                              "7\0";
  shelf files = {.module = PAYING("rpg.read_table('pay.csv')[1].n"),
                 .sheet = {utf16, sizeof utf16 - 1}};
  scene *self = &files.self;
  open_on_shelf(&files);
  OK(rpg_runtime_add_folder(self->runtime, "."));
  OK(rpg_runtime_start_recording(self->runtime));
  run_script(self, "require 'rules'");
  run_ticks(self, 1);
  files.sheet = (rpg_bytes){0};
  files.module = PAYING("20");
  OK(rpg_runtime_reload(self->runtime, "rules"));
  run_ticks(self, 1);
  files.module = PAYING("(");
  assert_int_equal(rpg_runtime_reload(self->runtime, "rules"), RPG_ERROR_SCRIPT);
  files.module = PAYING("300");
  OK(apply_code(self, "rpg.reload('rules')"));
  run_ticks(self, 1);
  OK(rpg_runtime_write_recording(self->runtime, *state));

  OK(replay_on_shelf(&files, *state));
  assert_int_equal(value_of(self, 0, "gold"), RPG_INT(327));
  assert_string_equal(self->said, "");
  files.module = PAYING("400");
  FAILS(*self, replay_on_shelf(&files, *state), RPG_ERROR_DESYNC, "tick 3");
  assert_string_equal(self->said, "'rules.lua' has changed since the recording was made\n");
  rpg_runtime_destroy(self->runtime);
}

static void the_sync_test_is_heard_once(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  OK(rpg_runtime_set_sync_test(self.runtime, true));
  run_script(
      &self,
      "rpg.rule('r', { loop = true, run = function() print('ran'); error('no', 0) end })\n"
      "rpg.tick(2); rpg.world.data.seen = rpg.errors()[1].count; print(rpg.world.data.seen)");
  run_ticks(&self, 2);
  assert_string_equal(self.said, "ran\nrule 'r', on world (id 0), tick 1: main:1: no\nran\n2\n");
  assert_int_equal(rpg_reports(self.world).count, 0);
  rpg_runtime_destroy(self.runtime);
}

int main(int count, char **words) {
  (void)count;
  char path[FILENAME_MAX]; /* in the build folder */
  snprintf(path, sizeof path, "%s.rpgrec", words[0]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(a_replay_needs_no_host_and_the_sample_opens_whole, path),
      cmocka_unit_test(a_replay_can_be_scrubbed_and_sync_tested),
      cmocka_unit_test_prestate(a_recording_follows_undo_and_redo, path),
      cmocka_unit_test_prestate(an_import_is_recorded_and_comes_again_after_a_restore, path),
      cmocka_unit_test_prestate(a_host_functions_error_is_replayed_and_its_absence_follows, path),
      cmocka_unit_test_prestate(a_recording_that_would_lack_something_is_not_written, path),
      cmocka_unit_test_prestate(a_recording_holds_the_versions_that_reloads_have_replaced, path),
      cmocka_unit_test(the_quick_checksum_is_fixed_and_covers_stacks),
      cmocka_unit_test(the_sync_test_catches_a_host_function_that_keeps_state),
      cmocka_unit_test(the_sync_test_is_heard_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
