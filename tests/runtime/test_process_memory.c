/* The process itself runs out of memory, at each allocation of a call in turn.
 *
 * The call must say so and change nothing, or else do all its work. The sanitizers see what it
 * leaks. The linker puts the functions below in place of the allocators; test_allocation.c is about
 * the world's block. */
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef __ELF__
int main(void) { return 77; }
#else

#define SAVE "tests/samples/siege.json"
#define RECORDING "tests/samples/ambush.rpgrec"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */
static long allocations_to_failure; /* 0: none will fail */

static bool fails(void) { return allocations_to_failure > 0 && --allocations_to_failure == 0; }

#define WRAP(type, name, parameters, arguments)                                                    \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters { return fails() ? (type)0 : __real_##name arguments; }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *block, size_t size), (block, size))
WRAP(void *, rpg_platform_reserve, (size_t size), (size))
WRAP(void *, rpg_platform_reserve_at, (uintptr_t address, size_t size), (address, size))
WRAP(bool, rpg_platform_commit, (void *start, size_t size), (start, size))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */

typedef struct trial {
  scene scene;
  const char *path; /* in the build folder */
  long failing;
  uint64_t checksum;
} trial;

static uint64_t checksum_of(rpg_world *world) {
  uint64_t checksum = 0;
  OK(rpg_checksum(world, &checksum));
  return checksum;
}

static void fail_next(trial *self) { allocations_to_failure = ++self->failing; }

/* False once a call has had all that it asked for. */
static bool has_run_out(trial *self) {
  const bool has_failed = allocations_to_failure == 0;
  allocations_to_failure = 0;
  if (!has_failed) {
    assert_true(self->failing > 1);
    self->failing = 0;
  }
  return has_failed;
}

static bool was_refused(trial *self, rpg_status status, rpg_status expected) {
  if (!has_run_out(self)) {
    OK(status);
    return false;
  }
  assert_int_equal(status, expected);
  assert_mentions(rpg_error_message(self->scene.world), "memory");
  assert_int_equal(checksum_of(self->scene.world), self->checksum);
  return true;
}

/* Makes the call until it succeeds. Each failure must give `expected`, and leave the world alone.
 */
#define UNTIL_DONE(self, expected, call)                                                           \
  for ((self)->checksum = checksum_of((self)->scene.world), fail_next(self);                       \
       was_refused(self, call, expected); fail_next(self))

static int open_trial(void **state) {
  trial *self = calloc(1, sizeof *self);
  self->path = *state;
  *state = self;
  open_scene(&self->scene);
  return 0;
}

static int close_trial(void **state) {
  trial *self = *state;
  allocations_to_failure = 0;
  OK(rpg_world_check(self->scene.world));
  rpg_runtime_destroy(self->scene.runtime);
  free(self);
  return 0;
}

static void load_the_siege(scene *siege) {
  OK(rpg_runtime_add_folder(siege->runtime, "tests/samples"));
  run_script(siege, "rpg.reset({ tick_rate = 4 }); require 'siege_content'");
  OK(rpg_load_file(siege->world, SAVE, NULL));
}

static void a_runtime_is_made_whole_or_not_at_all(void **state) {
  trial *self = *state;
  for (bool goes_on = true; goes_on;) {
    rpg_runtime *runtime = NULL;
    fail_next(self);
    const rpg_status status = rpg_runtime_create(NULL, &runtime);
    goes_on = has_run_out(self);
    assert_int_equal(status, runtime ? RPG_OK : RPG_ERROR_LIMIT);
    if (runtime || !goes_on)
      OK(try_script(&(scene){.runtime = runtime}, "assert(rpg.spawn('hero').id == 1)"));
    rpg_runtime_destroy(runtime);
  }
}

static void what_a_host_adds_is_added_once(void **state) {
  trial *self = *state;
  scene *game = &self->scene;
  int calls = 0;
  run_script(game, "rpg.event('order'); rpg.spawn('hero')\n"
                   "rpg.rule('obey', { on = 'order', run = function(_, ev) print(ev.cry) end })");
  const rpg_name order = rpg_intern(game->world, "order");
  const rpg_input_field cry = {"cry", {.type = RPG_PLAIN_TEXT, .text = "charge"}};
  const rpg_input_def input = event_input(1, "order", &cry);
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_runtime_add_folder(game->runtime, "tests/samples")) {}
  UNTIL_DONE(self, RPG_ERROR_LIMIT,
             rpg_runtime_add_host_function(game->runtime, "count", count_calls, &calls)) {}
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_subscribe(game->world, RPG_NOTICE_EVENT, order)) {}
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_runtime_add_input(game->runtime, &input)) {}
  run_ticks(game, 1);
  run_script(game, "print(rpg.host.count())");
  assert_string_equal(game->said, "charge\n1\n");
  rpg_notice_list notices;
  OK(rpg_poll(game->world, &notices));
  assert_int_equal(notices.count, 1);
}

static void a_report_without_room_for_its_text_is_still_counted(void **state) {
  trial *self = *state;
  scene *game = &self->scene;
  run_script(game, "rpg.rule('fault', { run = error })");
  fail_next(self);
  run_ticks(game, 1);
  assert_true(has_run_out(self));
  assert_int_equal(rpg_reports(game->world).count, 1);
  assert_int_equal(rpg_reports(game->world).items[0].code, RPG_ERROR_SCRIPT);
}

static void a_notice_arrives_whole_or_is_counted_as_dropped(void **state) {
  trial *self = *state;
  scene *game = &self->scene;
  run_script(game, "rpg.event('sound')\n"
                   "while true do rpg.tick(); rpg.world:emit('sound', { file = 'bell.ogg' }) end");
  OK(rpg_subscribe(game->world, RPG_NOTICE_EVENT, (rpg_name){0}));
  for (bool is_lost = true; is_lost;) {
    fail_next(self);
    run_ticks(game, 1);
    is_lost = has_run_out(self);
    rpg_notice_list notices;
    OK(rpg_poll(game->world, &notices));
    assert_int_equal(notices.dropped, is_lost);
    assert_int_equal(notices.count, !is_lost);
    if (!is_lost)
      assert_string_equal(notices.items[0].event->fields.items[0].text, "bell.ogg");
  }
}

static void a_save_or_checksum_is_right_or_refused(void **state) {
  trial *self = *state;
  rpg_world *world = self->scene.world;
  load_the_siege(&self->scene);
  /* More than one chunk of working memory, in each of the kinds that a save asks for. */
  run_script(&self->scene, "local data = rpg.entity(1).data\n"
                           "data.bytes, data.long = ('\\255'):rep(20000), {}\n"
                           "for i = 1, 600 do data.long[i] = i % 6 == 0 and {} or i end");
  uint64_t checksum = 0;
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_checksum(world, &checksum)) {}
  assert_int_equal(checksum, self->checksum);
  rpg_saved saved;
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_save(world, &saved)) { assert_null(saved.text); }
  OK(rpg_load(world, saved.text, saved.size, NULL));
  assert_int_equal(checksum_of(world), checksum);
  rpg_saved_free(&saved);
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_load_file(world, SAVE, NULL)) {}
  assert_int_not_equal(checksum_of(world), checksum);
}

static void a_load_that_lacks_memory_does_not_blame_the_save(void **state) {
  trial *self = *state;
  rpg_world *world = self->scene.world;
  rpg_saved saved;
  /* The large table has an index. */
  run_script(&self->scene, "local data = rpg.spawn('hero').data; data.tiny = 0.000002\n"
                           "for i = 1, 40 do data['key' .. i] = i end");
  OK(rpg_save(world, &saved));
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_load(world, saved.text, saved.size, NULL)) {}
  run_script(&self->scene, "assert(rpg.find('hero').data.tiny == 0.000002)");
  rpg_saved_free(&saved);
}

static void snapshots_are_taken_read_and_restored_or_refused(void **state) {
  trial *self = *state;
  rpg_world *world = self->scene.world;
  rpg_snapshot *before = NULL;
  load_the_siege(&self->scene);
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &before)) {}
  const uint64_t checksum = self->checksum;
  run_script(&self->scene, "for _ = 1, 60 do rpg.spawn('imp'):apply('ward') end");
  rpg_snapshot *after = take(&self->scene);

  rpg_diff *diff = NULL;
  rpg_entity_view *view = NULL;
  for (rpg_status status = RPG_ERROR_LIMIT; status != RPG_OK;) {
    fail_next(self);
    status = rpg_snapshot_diff(before, after, &diff);
    status = status == RPG_OK ? rpg_snapshot_view(after, 1, &view) : status;
    assert_int_equal(status, has_run_out(self) ? RPG_ERROR_LIMIT : RPG_OK);
    if (status != RPG_OK) {
      rpg_diff_free(diff);
      diff = NULL;
    }
  }
  assert_int_equal(diff->count, 60);
  assert_string_equal(view->name, "mage");
  rpg_diff_free(diff);
  rpg_entity_view_free(view);

  rpg_restoration restoration;
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_restore(world, before, &restoration)) {}
  assert_int_equal(restoration.went_count, 60);
  assert_int_equal(checksum_of(world), checksum);
  rpg_snapshot_release(before);
  rpg_snapshot_release(after);
}

static void a_history_keeps_its_steps(void **state) {
  trial *self = *state;
  rpg_history *history = NULL;
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_history_create(self->scene.world, NULL, &history)) {
    assert_null(history);
  }
  const uint64_t first = self->checksum;
  run_script(&self->scene, "rpg.spawn('hero')");
  UNTIL_DONE(self, RPG_ERROR_LIMIT, rpg_history_commit(history, "spawn")) {
    assert_int_equal(rpg_history_inspect(history).count, 1);
  }
  assert_string_equal(rpg_history_inspect(history).present.label, "spawn");
  fail_next(self); /* an undo needs no memory */
  OK(rpg_history_undo(history, NULL));
  assert_true(has_run_out(self));
  assert_int_equal(checksum_of(self->scene.world), first);
  rpg_history_destroy(history);
}

static void a_sync_test_runs_a_tick_once_or_not_at_all(void **state) {
  trial *self = *state;
  scene *game = &self->scene;
  run_script(game, "rpg.rule('fault', { run = error }); rpg.var('gold', 0)\n"
                   "rpg.rule('mine', { loop = true, run = function(w) w.gold = w.gold + 1 end })");
  run_ticks(game, 1);
  OK(rpg_runtime_set_sync_test(game->runtime, true));
  for (bool goes_on = true; goes_on;) {
    const int64_t before = rpg_now(game->world);
    fail_next(self);
    const rpg_status status = rpg_runtime_tick(game->runtime);
    goes_on = has_run_out(self);
    assert_int_equal(status, goes_on ? RPG_ERROR_LIMIT : RPG_OK);
    assert_in_range(rpg_now(game->world), before + !goes_on, before + 1);
    assert_int_equal(value_of(game, 0, "gold"), RPG_INT(rpg_now(game->world)));
    assert_int_equal(rpg_reports(game->world).count, 1);
  }
}

static rpg_status replay(const char *path, rpg_runtime *runtime) {
  rpg_recording *recording = NULL;
  rpg_status status = rpg_recording_read_file(path, &recording, NULL);
  status = status == RPG_OK ? rpg_runtime_start_replay(runtime, recording) : status;
  rpg_recording_free(recording);
  while (status == RPG_OK && rpg_runtime_is_replaying(runtime))
    status = rpg_runtime_tick(runtime);
  return status;
}

static void a_replay_that_lacks_memory_is_no_desync(void **state) {
  trial *self = *state;
  rpg_world_def settings = rpg_default_world_def();
  settings.limits.memory = (uint64_t)1 << 30; /* the recording's, on 32 bits too */
  for (bool goes_on = true; goes_on;) {
    scene again;
    open_scene_in(&again, settings);
    fail_next(self);
    const rpg_status status = replay(RECORDING, again.runtime);
    goes_on = has_run_out(self);
    assert_true(status == RPG_OK || goes_on); /* the compiler asks twice */
    assert_int_not_equal(status, RPG_ERROR_DESYNC);
    self->failing += self->failing > 20 ? 6 : 0; /* each tick asks for the same */
    rpg_runtime_destroy(again.runtime);
  }
}

static void a_script_and_its_sheet_load_or_are_refused(void **state) {
  trial *self = *state;
  for (bool goes_on = true; goes_on;) {
    rpg_runtime_def def = rpg_default_runtime_def();
    OK(rpg_cache_create(NULL, &def.cache));
    scene game;
    open_scene_with(&game, &def);
    rpg_cache_release(def.cache);
    OK(rpg_runtime_add_folder(game.runtime, "examples/arena"));
    static const char script[] = "assert(#rpg.read_table('affixes.csv') == 132)";
    fail_next(self);
    const rpg_status status = try_script(&game, script);
    goes_on = has_run_out(self);
    if (status != RPG_OK) {
      assert_true(goes_on);
      assert_mentions(rpg_error_message(game.world), "not enough memory");
    }
    run_script(&game, script); /* the failure has left nothing wrong in the cache */
    rpg_runtime_destroy(game.runtime);
  }
}

static void a_recording_that_is_written_plays(void **state) {
  trial *self = *state;
  static const char script[] = "print(..., rpg.host.count())";
  for (bool goes_on = true; goes_on;) {
    scene live;
    open_scene(&live);
    int calls = 0;
    OK(rpg_runtime_add_host_function(live.runtime, "count", count_calls, &calls));
    OK(rpg_runtime_start_recording(live.runtime));
    fail_next(self);
    OK(rpg_runtime_set_arguments(live.runtime, (rpg_text_list){(const char *[]){"", "hero"}, 2}));
    if (try_script(&live, script) != RPG_OK) { /* it could not be compiled */
      assert_true(has_run_out(self));
      rpg_runtime_destroy(live.runtime);
      continue;
    }
    run_ticks(&live, 1);
    const rpg_status status = rpg_runtime_write_recording(live.runtime, self->path);
    goes_on = has_run_out(self);
    if (status == RPG_OK || !goes_on) {
      scene again;
      open_scene(&again);
      OK(replay(self->path, again.runtime));
      assert_string_equal(again.said, "hero\t1\n");
      rpg_runtime_destroy(again.runtime);
    } else if (status != RPG_ERROR_FILE) {
      FAILS(live, status, RPG_ERROR_STATE, "memory ran out");
    }
    rpg_runtime_destroy(live.runtime);
  }
}

int main(int count, char **words) {
  (void)count;
  char path[FILENAME_MAX];
  snprintf(path, sizeof path, "%s.rpgrec", words[0]);
#define TRIAL(name) cmocka_unit_test_prestate_setup_teardown(name, open_trial, close_trial, path)
  const struct CMUnitTest tests[] = {
      TRIAL(a_runtime_is_made_whole_or_not_at_all),
      TRIAL(what_a_host_adds_is_added_once),
      TRIAL(a_report_without_room_for_its_text_is_still_counted),
      TRIAL(a_notice_arrives_whole_or_is_counted_as_dropped),
      TRIAL(a_save_or_checksum_is_right_or_refused),
      TRIAL(a_load_that_lacks_memory_does_not_blame_the_save),
      TRIAL(snapshots_are_taken_read_and_restored_or_refused),
      TRIAL(a_history_keeps_its_steps),
      TRIAL(a_sync_test_runs_a_tick_once_or_not_at_all),
      TRIAL(a_replay_that_lacks_memory_is_no_desync),
      TRIAL(a_script_and_its_sheet_load_or_are_refused),
      TRIAL(a_recording_that_is_written_plays),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
