/* The runtime as a game uses it. */
#include "rpg/internal/tooling.h"
#include "rpg/rpg.h"

#include <lua.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

typedef struct game {
  rpg_runtime *runtime;
  char printed[256];
  rpg_status reentry;
} game;

static void keep_printed(void *context, const char *text, size_t length) {
  game *host = context;
  size_t used = strlen(host->printed);
  const rpg_script_file_list missing = rpg_runtime_missing_files(host->runtime);
  const char *module = missing.count > 0 ? missing.items[0].module : NULL;
  snprintf(host->printed + used, sizeof host->printed - used, "%s>%.*s", module ? module : "",
           (int)length, text);
  host->reentry = rpg_runtime_tick(host->runtime);
}

static rpg_bytes bytes_of(const char *text) { return (rpg_bytes){text, strlen(text)}; }

static rpg_status load_packed(void *context, const char *path, rpg_bytes *contents) {
  (void)context;
  static const char *const pack[][2] = {
      {"pack/main.lua", "require 'unix'; require 'windows'; require 'other'"},
      {"pack/unix.lua", "local a = 1\nreturn a\n"},
      {"pack/windows.lua", "\xEF\xBB\xBFlocal a = 1\r\nreturn a\r\n"},
      {"pack/other.lua", "local a = 2\nreturn a\n"},
      {"pack/outer.lua", "seek(1); pcall(require, 'deep.inner'); rpg.tick(); seek(3)"},
      {"pack/deep/inner.lua", "seek(2); error('late')"},
  };
  for (size_t i = 0; i < sizeof pack / sizeof *pack; i++)
    if (strcmp(path, pack[i][0]) == 0) {
      *contents = bytes_of(pack[i][1]);
      return RPG_OK;
    }
  return strcmp(path, "pack/damaged.lua") == 0 ? RPG_ERROR_FILE : RPG_ERROR_UNKNOWN;
}

static int open_game(void **state) {
  game *host = *state = test_calloc(1, sizeof(game));
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = 8 << 20;
  def.context = host;
  def.print = keep_printed;
  def.load_file = load_packed;
  assert_int_equal(rpg_runtime_create(&def, &host->runtime), RPG_OK);
  return (int)rpg_runtime_add_folder(host->runtime, "pack");
}

static int close_game(void **state) {
  rpg_runtime_destroy(((game *)*state)->runtime);
  test_free(*state);
  return 0;
}

static rpg_status start(const game *host, const char *code) {
  return rpg_runtime_start_text(host->runtime, "test", bytes_of(code));
}

static void assert_error_has(const game *host, const char *words) {
  if (!strstr(rpg_runtime_error_message(host->runtime), words))
    fail_msg("'%s' lacks '%s'", rpg_runtime_error_message(host->runtime), words);
}

static void the_host_gives_each_tick(void **state) {
  game *host = *state;
  assert_true(rpg_runtime_is_repeatable(host->runtime));
  assert_int_equal(start(host, "rpg.tick(0); print(rpg.now()); rpg.tick(2); error('late')"),
                   RPG_OK);
  assert_int_equal(host->reentry, RPG_ERROR_STATE);
  assert_int_equal(start(host, "print 'second'"), RPG_ERROR_STATE);
  assert_int_equal(rpg_runtime_tick(host->runtime), RPG_OK);
  assert_true(rpg_runtime_wants_tick(host->runtime));
  assert_int_equal(rpg_runtime_tick(host->runtime), RPG_ERROR_SCRIPT);
  assert_error_has(host, "test:1: late");
  assert_false(rpg_runtime_wants_tick(host->runtime));
  assert_int_equal(rpg_runtime_tick(host->runtime), RPG_OK);
  assert_int_equal(start(host, "print(rpg.now())"), RPG_OK);
  assert_string_equal(host->printed, ">0\n>3\n");
}

static void loaded_files_are_listed_with_their_hashes(void **state) {
  game *host = *state;
  assert_int_equal(rpg_runtime_start_file(host->runtime, "pack/main.lua"), RPG_OK);
  assert_int_equal(start(host, "rpg.reset(); require 'unix'; collectgarbage()"), RPG_OK);
  rpg_script_file_list files = rpg_runtime_files(host->runtime);
  assert_int_equal(files.count, 5);
  assert_string_equal(files.items[0].name, "main.lua");
  assert_string_equal(files.items[1].name, "unix.lua");
  assert_string_equal(files.items[1].path, "pack/unix.lua");
  assert_int_equal(files.items[1].hash, files.items[2].hash);
  assert_int_not_equal(files.items[1].hash, files.items[3].hash);
}

static void a_missing_file_names_the_module_that_sought_it(void **state) {
  game *host = *state;
  assert_int_equal(start(host, "function seek(n) pcall(require, 'absent'); print(n) end "
                               "require 'outer'; seek(4)"),
                   RPG_OK);
  assert_int_equal(rpg_runtime_tick(host->runtime), RPG_OK);
  assert_string_equal(host->printed, "outer>1\ndeep.inner>2\nouter>3\n>4\n");
}

static void failures_have_a_status_and_a_cause(void **state) {
  game *host = *state;
  assert_int_equal(rpg_runtime_start_file(host->runtime, "absent.lua"), RPG_ERROR_FILE);
  assert_error_has(host, "cannot read 'absent.lua'");
  assert_int_equal(start(host, "require 'damaged'"), RPG_ERROR_SCRIPT);
  assert_error_has(host, "cannot read 'pack/damaged.lua'");
  assert_int_equal(start(host, "local t = {} while true do t = { t } end"), RPG_ERROR_LIMIT);
  assert_int_equal(start(host, "rpg.spawn('survivor')"), RPG_OK);
  assert_int_equal(rpg_world_check(rpg_runtime_world(host->runtime)), RPG_OK);
}

static void null_arguments_are_refused(void **state) {
  game *host = *state;
  assert_int_equal(rpg_runtime_create(NULL, NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_runtime_tick(NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_runtime_start_file(NULL, "a"), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_runtime_start_file(host->runtime, NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_runtime_start_text(host->runtime, "a", (rpg_bytes){0}), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_runtime_add_folder(host->runtime, NULL), RPG_ERROR_ARGUMENT);
}

static void worlds_share_nothing(void **state) {
  rpg_runtime *other = NULL;
  assert_int_equal(start(*state, "leak = true; string.upper = nil; rpg.stat('luck')"), RPG_OK);
  assert_int_equal(rpg_runtime_create(NULL, &other), RPG_OK);
  rpg_bytes check = bytes_of("assert(not leak and ('a'):upper() == 'A'); rpg.stat('luck')");
  assert_int_equal(rpg_runtime_start_text(other, "other", check), RPG_OK);
  rpg_runtime_destroy(other);
}

static void a_budget_of_zero_lets_a_call_run_on(void **state) {
  (void)state;
  for (uint64_t budget = 0; budget <= 1000; budget += 1000) {
    rpg_runtime_def def = rpg_default_runtime_def();
    def.world.limits.call_instructions = budget;
    game host = {0};
    assert_int_equal(rpg_runtime_create(&def, &host.runtime), RPG_OK);
    assert_int_equal(start(&host, "rpg.buff('slow', { on_start = function() for _ = 1, 9999 do end "
                                  "end }); rpg.spawn('e'):apply('slow')"),
                     RPG_OK);
    assert_int_equal(rpg_reports(rpg_runtime_world(host.runtime)).count, budget != 0);
    rpg_runtime_destroy(host.runtime);
  }
}

static int count_keys_outside_the_block(lua_State *lua) {
  int *count = lua_touserdata(lua, 1);
  for (lua_pushnil(lua); lua_next(lua, LUA_REGISTRYINDEX); lua_pop(lua, 1)) {
    const uint64_t key = (uintptr_t)lua_touserdata(lua, -2);
    *count += key != 0 && key >> 32 != (uint64_t)(uintptr_t)lua >> 32;
  }
  return 0;
}

/* Such a key would have the collector go in another order in another process. */
static void no_key_of_the_registry_differs_between_processes(void **state) {
  game *host = *state;
  int count = 0;
  assert_int_equal(start(host, "pcall(require, 'missing'); tostring(pairs {})"), RPG_OK);
  assert_int_equal(rpg_runtime_start_function(host->runtime, count_keys_outside_the_block, &count),
                   RPG_OK);
  assert_int_equal(count, 0);
}

#define IN_A_GAME(test) cmocka_unit_test_setup_teardown(test, open_game, close_game)

int main(void) {
  const struct CMUnitTest tests[] = {
      IN_A_GAME(the_host_gives_each_tick),
      IN_A_GAME(loaded_files_are_listed_with_their_hashes),
      IN_A_GAME(a_missing_file_names_the_module_that_sought_it),
      IN_A_GAME(failures_have_a_status_and_a_cause),
      IN_A_GAME(null_arguments_are_refused),
      IN_A_GAME(worlds_share_nothing),
      cmocka_unit_test(a_budget_of_zero_lets_a_call_run_on),
      IN_A_GAME(no_key_of_the_registry_differs_between_processes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
