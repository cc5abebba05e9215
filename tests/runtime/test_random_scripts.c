/* Random scripts (random_script.lua), saved or reloaded at every tick, must go on unchanged.
 *
 * RPG_SCRIPT_SEEDS says how many to try, and RPG_SCRIPT_FIRST_SEED from where. Every fifth
 * is also tried attached to a host's own Lua state. */
#include "rpg/attached.h"
#include "rpg/rpg.h"

#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TICKS = 48, DEFAULT_SEEDS = 20 };

typedef struct text {
  char *data; /* terminated */
  size_t size;
} text;

static void append(text *self, const char *more, size_t size) {
  char *grown = realloc(self->data, self->size + size + 1);
  if (grown == NULL)
    abort();
  memcpy(grown + self->size, more, size);
  self->data = grown;
  self->size += size;
  self->data[self->size] = '\0';
}

static text joined(const char *first, const char *second) {
  text result = {0};
  append(&result, first, strlen(first));
  append(&result, second, strlen(second));
  return result;
}

/* One seed's script, and what its unbroken run did. The arrays go by tick. */
typedef struct trial {
  long seed;
  bool is_module; /* or else the main script */
  bool is_attached;
  text script, patched;
  text printed[TICKS + 1];
  uint64_t checksums[TICKS + 1];
  rpg_saved saves[TICKS + 1]; /* only after save_every_tick() */
} trial;

/* A runtime, or a Lua state of the host's, that has run one of a trial's two scripts. */
typedef struct game {
  const trial *trial;
  const text *script;
  rpg_runtime *runtime;
  lua_State *lua;
  rpg_world *world;
  text printed; /* in the latest tick */
  text logged;
  const char *last_break; /* such as "a load" */
  int64_t break_tick;
} game;

/* The scripts go to stderr directly, since cmocka cuts a long message short. */
static void fail_game(const game *self, const char *what, const char *detail) {
  const trial *tried = self->trial;
  fprintf(stderr, "---- The script ----\n%s\n", tried->script.data);
  if (self->script == &tried->patched)
    fprintf(stderr, "---- The patched script ----\n%s\n", tried->patched.data);
  fprintf(stderr, "---- The log ----\n%s\n", self->logged.data);
  fail_msg("seed %ld as %s%s, tick %d, after %s at tick %d: %s%s", tried->seed,
           tried->is_module ? "a module" : "the main script",
           tried->is_attached ? ", attached" : "", (int)rpg_now(self->world), self->last_break,
           (int)self->break_tick, what, detail);
}

static void expect_ok(const game *self, rpg_status status) {
  if (status != RPG_OK)
    fail_game(self, "a call failed: ", rpg_error_message(self->world));
  const rpg_report_list reports = rpg_reports(self->world);
  if (reports.count > 0)
    fail_game(self, "an error was reported: ", reports.items[0].message);
}

/* ---- Games ---- */

static void keep_printed(void *context, const char *line, size_t length) {
  append(&((game *)context)->printed, line, length);
}

static void keep_logged(void *context, rpg_log_level level, const char *message) {
  (void)level;
  append(&((game *)context)->logged, message, strlen(message));
  append(&((game *)context)->logged, "\n", 1);
}

static rpg_status read_script(void *context, const char *path, rpg_bytes *contents) {
  const game *self = context;
  *contents = (rpg_bytes){self->script->data, self->script->size};
  return strcmp(path, "scripts/scene.lua") == 0 ? RPG_OK : RPG_ERROR_UNKNOWN;
}

static void open_runtime(game *self, rpg_bytes main_script) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.seed = (uint64_t)self->trial->seed;
  def.context = self;
  def.print = keep_printed;
  def.log = keep_logged;
  def.load_file = read_script;
  assert_int_equal(rpg_runtime_create(&def, &self->runtime), RPG_OK);
  self->world = rpg_runtime_world(self->runtime);
  expect_ok(self, rpg_runtime_add_folder(self->runtime, "scripts"));
  expect_ok(self, rpg_runtime_start_text(self->runtime, "main.lua", main_script));
}

static int write_line(lua_State *lua) {
  size_t length = 0;
  const char *line = luaL_checklstring(lua, 1, &length);
  keep_printed(lua_touserdata(lua, lua_upvalueindex(1)), line, length);
  return 0;
}

static void run_in_host(game *self, const char *code) {
  if (luaL_dostring(self->lua, code))
    fail_game(self, "the host's call failed: ", lua_tostring(self->lua, -1));
}

static void open_attached(game *self, rpg_bytes main_script) {
  rpg_world_def def = rpg_default_world_def();
  def.seed = (uint64_t)self->trial->seed;
  self->lua = luaL_newstate();
  luaL_openlibs(self->lua);
  assert_int_equal(rpg_attached_create(self->lua, &def), RPG_OK);
  self->world = rpg_attached_world(self->lua);
  rpg_set_log(self->world, keep_logged, self);
  assert_int_equal(luaL_loadfile(self->lua, "tests/runtime/random_script_host.lua"), LUA_OK);
  lua_pushlightuserdata(self->lua, self);
  lua_pushcclosure(self->lua, write_line, 1);
  lua_pushstring(self->lua, self->script->data);
  lua_call(self->lua, 2, 0);
  run_in_host(self, main_script.data);
}

static void open_game(game *self, const trial *tried, const text *script) {
  static const char requiring[] = "require('scene')()";
  *self = (game){.trial = tried,
                 .script = script,
                 .printed = joined("", ""),
                 .logged = joined("", ""),
                 .last_break = "the start"};
  (tried->is_attached ? open_attached : open_runtime)(
      self, tried->is_module ? (rpg_bytes){requiring, sizeof requiring - 1}
                             : (rpg_bytes){script->data, script->size});
}

static void close_game(game *self) {
  expect_ok(self, rpg_world_check(self->world));
  if (self->lua)
    lua_close(self->lua);
  else
    rpg_runtime_destroy(self->runtime);
  free(self->printed.data);
  free(self->logged.data);
}

static uint64_t checksum_of(const game *self) {
  uint64_t checksum = 0;
  expect_ok(self, rpg_checksum(self->world, &checksum));
  return checksum;
}

static void expect_same_checksum(const game *self) {
  if (checksum_of(self) != self->trial->checksums[rpg_now(self->world)])
    fail_game(self, "the checksum is not that of the unbroken run", "");
}

static void run_tick(game *self) {
  self->printed.size = 0;
  self->printed.data[0] = '\0';
  expect_ok(self, self->lua ? rpg_tick(self->world) : rpg_runtime_tick(self->runtime));
}

static void expect_same_output_until(game *self, int64_t last_tick) {
  while (rpg_now(self->world) < last_tick) {
    run_tick(self);
    const char *expected = self->trial->printed[rpg_now(self->world)].data;
    if (strcmp(self->printed.data, expected) != 0) {
      char both[4096];
      snprintf(both, sizeof both, "%.2000sin place of\n%.2000s", self->printed.data, expected);
      fail_game(self, "it printed\n", both);
    }
  }
}

static void load(game *self, const rpg_saved *save, int tick) {
  self->last_break = "loading the save made";
  self->break_tick = tick;
  expect_ok(self, rpg_load(self->world, save->text, save->size, NULL));
  assert_int_equal(rpg_now(self->world), tick);
}

/* ---- Trials ---- */

static void generate(trial *self) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  if (luaL_dofile(lua, "tests/runtime/random_script.lua"))
    fail_msg("%s", lua_tostring(lua, -1));
  lua_pushinteger(lua, self->seed);
  if (lua_pcall(lua, 1, 2, 0) != LUA_OK)
    fail_msg("seed %ld: %s", self->seed, lua_tostring(lua, -1));
  const char *ending = self->is_module ? "return start\n" : "start()\n";
  self->script = joined(lua_tostring(lua, -2), ending);
  self->patched = joined(lua_tostring(lua, -1), ending);
  lua_close(lua);
}

static void open_trial(trial *self) {
  generate(self);
  game unbroken;
  open_game(&unbroken, self, &self->script);
  self->checksums[0] = checksum_of(&unbroken);
  bool has_printed = false;
  for (int tick = 1; tick <= TICKS; tick++) {
    run_tick(&unbroken);
    self->printed[tick] = joined(unbroken.printed.data, "");
    self->checksums[tick] = checksum_of(&unbroken);
    has_printed |= unbroken.printed.size > 0;
  }
  if (!has_printed)
    fail_game(&unbroken, "it printed nothing to compare", "");
  close_game(&unbroken);
}

static void close_trial(trial *self) {
  for (int tick = 0; tick <= TICKS; tick++) {
    free(self->printed[tick].data);
    rpg_saved_free(&self->saves[tick]);
  }
  free(self->script.data);
  free(self->patched.data);
}

/* In a run of its own, which shows that saving changes nothing. */
static void save_every_tick(trial *self, game *saver) {
  open_game(saver, self, &self->script);
  for (int tick = 0; tick <= TICKS; tick++) {
    expect_same_output_until(saver, tick);
    saver->last_break = "saving";
    saver->break_tick = tick;
    expect_ok(saver, rpg_save(saver->world, &self->saves[tick]));
    expect_same_checksum(saver);
  }
}

static long setting(const char *name, long otherwise) {
  const char *value = getenv(name);
  return value == NULL ? otherwise : strtol(value, NULL, 10);
}

/* Even seeds are modules, whose loading ends before `start` is called. */
static void try_seeds(void (*check)(trial *), bool needs_module) {
  const long first = setting("RPG_SCRIPT_FIRST_SEED", 1);
  const long count = setting("RPG_SCRIPT_SEEDS", DEFAULT_SEEDS);
  assert_true(count > 0);
  for (long seed = first; seed < first + count; seed++) {
    for (int is_attached = 0; is_attached <= (seed % 5 == 0); is_attached++) {
      trial tried = {seed, needs_module || seed % 2 == 0, .is_attached = is_attached};
      open_trial(&tried);
      check(&tried);
      close_trial(&tried);
    }
  }
}

/* ---- Checks ---- */

/* Each runtime loads what the one before saved, so every save but the first is of a loaded world.
 * It then plays on to the end, where a fault that the next load would mend can show. */
static void relay(trial *self) {
  game runner;
  open_game(&runner, self, &self->script);
  expect_ok(&runner, rpg_save(runner.world, &self->saves[0]));
  close_game(&runner);
  for (int tick = 0; tick < TICKS; tick++) {
    open_game(&runner, self, &self->script);
    load(&runner, &self->saves[tick], tick);
    expect_same_checksum(&runner);
    expect_same_output_until(&runner, tick + 1);
    expect_same_checksum(&runner);
    expect_ok(&runner, rpg_save(runner.world, &self->saves[tick + 1]));
    expect_same_output_until(&runner, TICKS);
    expect_same_checksum(&runner);
    close_game(&runner);
  }
}

/* Latest first, so that each load has to undo what came after its save. */
static void quick_load(trial *self) {
  game player;
  save_every_tick(self, &player);
  for (int tick = TICKS - 1; tick >= 0; tick--) {
    load(&player, &self->saves[tick], tick);
    expect_same_checksum(&player);
    expect_same_output_until(&player, TICKS);
    expect_same_checksum(&player);
  }
  close_game(&player);
}

static void reload(trial *self) {
  game player;
  open_game(&player, self, &self->script);
  for (int tick = 0; tick < TICKS; tick++) {
    player.last_break = "a reload";
    player.break_tick = tick;
    if (player.lua)
      run_in_host(&player, "rpg.reload('scene')");
    else
      expect_ok(&player, rpg_runtime_reload(player.runtime, "scene"));
    expect_same_checksum(&player);
    expect_same_output_until(&player, tick + 1);
    expect_same_checksum(&player);
  }
  close_game(&player);
}

/* New definitions may change the checksum, so only the output is compared. */
static void load_patched(trial *self) {
  game player;
  open_game(&player, self, &self->patched);
  expect_same_output_until(&player, TICKS); /* or the patch is not harmless */
  close_game(&player);
  save_every_tick(self, &player);
  close_game(&player);
  for (int tick = 0; tick < TICKS; tick++) {
    open_game(&player, self, &self->patched);
    load(&player, &self->saves[tick], tick);
    expect_same_output_until(&player, TICKS);
    close_game(&player);
  }
}

static void a_save_goes_on_the_same_in_a_new_runtime(void **state) {
  (void)state;
  try_seeds(relay, false);
}

static void a_save_goes_on_the_same_in_a_runtime_that_has_run_further(void **state) {
  (void)state;
  try_seeds(quick_load, false);
}

static void reloading_an_unchanged_module_changes_nothing(void **state) {
  (void)state;
  try_seeds(reload, true);
}

static void a_save_goes_on_the_same_after_a_harmless_patch(void **state) {
  (void)state;
  try_seeds(load_patched, false);
}

/* An argument is a pattern for the tests to run, such as "*patch". */
int main(int argc, char **argv) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_save_goes_on_the_same_in_a_new_runtime),
      cmocka_unit_test(a_save_goes_on_the_same_in_a_runtime_that_has_run_further),
      cmocka_unit_test(reloading_an_unchanged_module_changes_nothing),
      cmocka_unit_test(a_save_goes_on_the_same_after_a_harmless_patch)};
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
