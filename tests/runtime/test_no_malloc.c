/* A world in the host's buffer makes nothing call malloc(): not the library, Lua or the C library.
 *
 * This program replaces malloc() for the whole process. What the C library takes for a FILE or for
 * iconv() is its own, so the linker puts those calls in wrappers that stop the count. */
#include "scene.h"

#include "rpg/internal/tooling.h"

#include <stdio.h>
#include <stdlib.h>

#if !defined(__GLIBC__) || defined(RPG_TEST_IS_SANITIZED) /* a sanitizer replaces it too */
int main(void) { return 77; }
#else

#include <iconv.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are reserved */
static long allocations, excuses;

#define COUNT(name, parameters, arguments)                                                         \
  void *__libc_##name parameters;                                                                  \
  __attribute__((visibility("default"))) void *name parameters {                                   \
    allocations += excuses == 0;                                                                   \
    return __libc_##name arguments;                                                                \
  }

COUNT(malloc, (size_t size), (size))
COUNT(calloc, (size_t count, size_t size), (count, size))
COUNT(realloc, (void *block, size_t size), (block, size))

#define EXCUSE(type, name, parameters, arguments)                                                  \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters {                                                                  \
    excuses++;                                                                                     \
    type result = __real_##name arguments;                                                         \
    excuses--;                                                                                     \
    return result;                                                                                 \
  }

EXCUSE(FILE *, fopen, (const char *path, const char *mode), (path, mode))
EXCUSE(FILE *, fopen64, (const char *path, const char *mode), (path, mode))
EXCUSE(size_t, fread, (void *to, size_t size, size_t count, FILE *file), (to, size, count, file))
EXCUSE(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *file),
       (from, size, count, file))
EXCUSE(iconv_t, iconv_open, (const char *to, const char *from), (to, from))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,cppcoreguidelines-avoid-non-const-global-*) */

#define BUFFER_SIZE ((size_t)64 << 20)

/* Its tables are long enough for the C library's sort to allocate. */
static const char GUEST[] =
    "rpg.event('order')\n"
    "rpg.rule('obey', { on = 'order', run = function(e, ev)\n"
    "  local count = rpg.host.count(); rpg.wait(0.1); e.data.cry = ev.cry .. count\n"
    "end })\n"
    "local data = rpg.entity(1).data\n"
    "for i = 1, 300 do data['key' .. i] = { ('%.3f'):format(i / 7) } end\n"
    "for _ in pairs(data) do end\n";

typedef struct paths {
  char recording[FILENAME_MAX], save[FILENAME_MAX];
} paths;

static void move_a_fighter(scene *game) {
  const rpg_entity_id fighter = rpg_entity_by_number(game->world, 1);
  rpg_saved exported;
  OK(rpg_export(game->world, (rpg_entity_list){&fighter, 1}, &exported));
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_IMPORT;
  input.exported = exported.text;
  OK(rpg_runtime_apply_input(game->runtime, &input));
  rpg_saved_free(&exported);
}

static uint64_t play_and_record(rpg_allocator allocator, const paths *files) {
  rpg_cache_def cache = rpg_default_cache_def();
  cache.allocator = allocator;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = BUFFER_SIZE / 8;
  def.world.allocator = allocator;
  OK(rpg_cache_create(&cache, &def.cache));
  scene game;
  open_scene_with(&game, &def);
  rpg_cache_release(def.cache);
  rpg_runtime_set_print(game.runtime, NULL, NULL);
  int calls = 0;
  OK(rpg_runtime_add_host_function(game.runtime, "count", count_calls, &calls));
  OK(rpg_runtime_start_recording(game.runtime));
  OK(rpg_runtime_run_file(game.runtime, "examples/arena.lua"));
  run_script(&game, GUEST);
  const rpg_input_field cry = {"cry", {.type = RPG_PLAIN_TEXT, .text = "charge"}};
  const rpg_input_def input = event_input(2, "order", &cry);
  OK(rpg_runtime_add_input(game.runtime, &input));
  run_ticks(&game, 3);
  move_a_fighter(&game);
  OK(rpg_runtime_reload(game.runtime, "arena.buffs"));
  OK(rpg_runtime_set_sync_test(game.runtime, true));
  run_ticks(&game, 10);
  assert_int_equal(calls, 1);
  assert_int_equal(rpg_reports(game.world).count, 0);
  OK(rpg_runtime_write_recording(game.runtime, files->recording));
  OK(rpg_save_file(game.world, files->save, NULL));
  uint64_t checksum = 0;
  OK(rpg_checksum(game.world, &checksum));
  OK(rpg_world_check(game.world));
  rpg_runtime_destroy(game.runtime);
  return checksum;
}

static uint64_t replay_and_load(rpg_allocator allocator, const paths *files) {
  rpg_recording *recording = NULL;
  OK(rpg_recording_read_file_using(&allocator, files->recording, &recording, NULL));
  scene game;
  open_scene_in(&game, rpg_recording_settings(recording));
  rpg_runtime_set_print(game.runtime, NULL, NULL);
  OK(rpg_runtime_start_replay(game.runtime, recording));
  rpg_recording_free(recording);
  while (rpg_runtime_is_replaying(game.runtime))
    OK(rpg_runtime_tick(game.runtime));
  run_ticks(&game, 5);
  OK(rpg_load_file(game.world, files->save, NULL));
  uint64_t checksum = 0;
  OK(rpg_checksum(game.world, &checksum));
  rpg_runtime_destroy(game.runtime);
  return checksum;
}

static void a_whole_life_takes_nothing_from_malloc(void **state) {
  void *buffer = malloc(BUFFER_SIZE);
  rpg_allocator allocator;
  OK(rpg_buffer_allocator(buffer, BUFFER_SIZE, &allocator));
  allocations = 0;
  const uint64_t checksum = play_and_record(allocator, *state);
  assert_int_equal(replay_and_load(allocator, *state), checksum);
  assert_int_equal(allocations, 0);
  assert_non_null(allocator.reallocate(allocator.context, NULL, 0, BUFFER_SIZE - 1024));
  free(buffer);
}

static void the_count_sees_into_the_c_library(void **state) {
  (void)state;
  allocations = 0;
  FILE *stream = tmpfile();
  assert_true(allocations > 0);
  fclose(stream);
}

int main(int count, char **words) {
  (void)count;
  paths files; /* in the build folder */
  snprintf(files.recording, sizeof files.recording, "%s.rpgrec", words[0]);
  snprintf(files.save, sizeof files.save, "%s.json", words[0]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(a_whole_life_takes_nothing_from_malloc, &files),
      cmocka_unit_test(the_count_sees_into_the_c_library)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
