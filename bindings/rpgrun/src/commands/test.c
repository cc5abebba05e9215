/* rpgrun test PATH... The part that speaks to luaunit is lua/run_suite.lua. */
#include "host.h"
#include "paths.h"
#include "rpg/internal/tooling.h"
#include "support.h"

#include <lauxlib.h>
#include <lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const rpg_embedded_file rpgrun_luaunit[], rpgrun_scripts[];

typedef struct tally {
  unsigned passed, failed, skipped;
} tally;

typedef struct suite {
  const char *path;
  tally counts;
} suite;

static void print_failure(suite *file, const char *test, const char *explanation) {
  file->counts.failed++;
  printf("FAILED %s%s%s\n", file->path, test ? ": " : "", test ? test : "");
  for (const char *line = explanation; *line;) {
    size_t length = strcspn(line, "\n");
    printf("    %.*s\n", (int)length, line);
    line += length + (line[length] == '\n');
  }
}

/* ---- What run_suite.lua is given ---- */

static int record_result(lua_State *lua) {
  static const char *const outcomes[] = {"passed", "skipped", "failed", NULL};
  suite *file = lua_touserdata(lua, lua_upvalueindex(1));
  int outcome = luaL_checkoption(lua, 1, NULL, outcomes);
  if (outcome == 0)
    file->counts.passed++;
  else if (outcome == 1)
    file->counts.skipped++;
  else
    print_failure(file, luaL_optstring(lua, 2, NULL), luaL_checkstring(lua, 3));
  return 0;
}

static int traceback(lua_State *lua) {
  luaL_traceback(lua, lua, luaL_optstring(lua, 1, NULL), (int)luaL_optinteger(lua, 2, 1));
  return 1;
}

static int return_nothing(lua_State *lua, int result, lua_KContext context) {
  (void)lua, (void)result, (void)context;
  return 0;
}

static int start_suite(lua_State *lua) {
  suite *file = lua_touserdata(lua, 1);
  const rpg_embedded_file *luaunit = rpg_find_embedded(rpgrun_luaunit, "luaunit.lua");
  const rpg_embedded_file *driver = rpg_find_embedded(rpgrun_scripts, "run_suite.lua");
  if (luaL_loadbuffer(lua, (const char *)driver->bytes, driver->size, "=rpgrun test") != LUA_OK)
    return lua_error(lua);
  lua_newtable(lua);
  rpg_runtime_push_file(lua, file->path);
  lua_setfield(lua, -2, "test_file");
  lua_pushlstring(lua, (const char *)luaunit->bytes, luaunit->size);
  lua_setfield(lua, -2, "luaunit_source");
  lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_setfield(lua, -2, "lasting_modules");
  lua_pushcfunction(lua, traceback);
  lua_setfield(lua, -2, "traceback");
  lua_pushlightuserdata(lua, file);
  lua_pushcclosure(lua, record_result, 1);
  lua_setfield(lua, -2, "record");
  lua_callk(lua, 1, 0, 0, return_nothing);
  return 0;
}

/* ---- Files ---- */

/* Tests cause errors on purpose, and one that is left untaken is shown with its test. */
static void log_warnings(void *context, rpg_log_level level, const char *message) {
  if (level == RPG_LOG_WARNING)
    log_to_standard_error(context, level, message);
}

static tally run_suite(const request *asked, const char *path) {
  suite file = {.path = path};
  rpg_runtime *runtime = open_runtime(asked, path, log_warnings);
  if (!runtime) {
    print_failure(&file, NULL, "it could not be given a world");
    return file.counts;
  }
  rpg_status status = rpg_runtime_set_arguments(runtime, (rpg_text_list){&path, 1});
  if (status == RPG_OK)
    status = rpg_runtime_start_function(runtime, start_suite, &file);
  while (status == RPG_OK && rpg_runtime_wants_tick(runtime))
    status = rpg_runtime_tick(runtime);
  if (status != RPG_OK)
    print_failure(&file, NULL, rpg_runtime_error_message(runtime));
  rpg_runtime_destroy(runtime);
  return file.counts;
}

static tally run_recording(const request *asked, const char *path) {
  suite file = {.path = path};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.log = log_warnings;
  char *failure = replay_file(asked, path, def);
  if (failure)
    print_failure(&file, NULL, failure);
  else
    file.counts.passed++;
  free(failure);
  return file.counts;
}

static bool is_test_file(const char *name) { return is_test_name(name) || is_recording_name(name); }

static enum exit_status run_suites(const request *asked, const path_list *files) {
  tally total = {0};
  bool lacks_tests = files->count == 0;
  if (lacks_tests)
    complain("no test found: tests are in files named test_*.lua");
  for (size_t i = 0; i < files->count; i++) {
    tally counts =
        (is_recording_name(files->items[i]) ? run_recording : run_suite)(asked, files->items[i]);
    if (counts.passed + counts.failed + counts.skipped == 0) {
      complain("no test found in '%s': tests are test... functions of global Test... tables",
               files->items[i]);
      lacks_tests = true;
    } else if (counts.failed == 0) {
      printf("ok     %s (%u)\n", files->items[i], counts.passed);
    }
    fflush(stdout);
    total.passed += counts.passed;
    total.failed += counts.failed;
    total.skipped += counts.skipped;
  }
  if (total.skipped > 0)
    printf("%u skipped\n", total.skipped);
  printf("%u passed, %u failed\n", total.passed, total.failed);
  return total.failed > 0 || lacks_tests ? STATUS_FAILED : STATUS_OK;
}

static enum exit_status run(const request *asked) {
  if (!rpg_find_embedded(rpgrun_luaunit, "luaunit.lua")) {
    complain("this rpgrun was built without luaunit, so it cannot run tests");
    return STATUS_USAGE;
  }
  path_list files = {0};
  bool are_found = collect_files(&files, asked->operands, is_test_file);
  enum exit_status status = are_found ? run_suites(asked, &files) : STATUS_USAGE;
  free_paths(&files);
  return status;
}

const command test_command = {
    .name = "test",
    .operands = "[PATH...]",
    .summary = "run each test_*.lua with luaunit",
    .details =
        "Runs each file, and each test_*.lua below each folder (default '.'), with luaunit,\n"
        "in a world of its own. An error that a test does not take with rpg.errors() fails\n"
        "it. Each *.rpgrec is a test too, which passes if it plays as it was recorded.\n"
        "The last line is 'N passed, N failed'; finding no test is a failure.",
    .example = "rpgrun test tests/lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD,
    .run = run,
};
