/* A cache: a world does the same without one, with an empty one and with a full one. */
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

#define SHEET_HEADER "name,stat,op,min,max\n"
#define LONG_NAME "a_name_too_long_for_lua_to_intern_as_a_short_string"

/* ---- Worlds whose files are in memory ---- */

typedef struct stage {
  scene scene; /* first, so that the context of the callbacks is both */
  const char *module, *sheet;
} stage;

static rpg_status load_file(void *context, const char *path, rpg_bytes *contents) {
  const stage *self = context;
  const char *text = strcmp(path, "content.lua") == 0 ? self->module
                     : strstr(path, ".csv")           ? self->sheet
                                                      : NULL;
  *contents = (rpg_bytes){text, text ? strlen(text) : 0};
  return text ? RPG_OK : RPG_ERROR_UNKNOWN;
}

static void open_stage(stage *self, rpg_cache *cache, rpg_limits limits) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits = limits;
  def.context = self;
  def.print = keep_printed;
  def.log = keep_logged;
  def.load_file = load_file;
  def.cache = cache;
  open_scene_with(&self->scene, &def);
  OK(rpg_runtime_add_folder(self->scene.runtime, "."));
}

static rpg_limits default_limits(void) { return rpg_default_world_def().limits; }

static int open_cache(void **state) { return rpg_cache_create(NULL, (rpg_cache **)state); }

static int close_cache(void **state) {
  rpg_cache_release(*state);
  return 0;
}

/* ---- Comparing ---- */

typedef struct outcome {
  rpg_status status;
  rpg_memory_use memory;
  char said[8192]; /* what was printed and logged, and the error */
} outcome;

static outcome run_once(stage files, rpg_cache *cache, rpg_limits limits, const char *script) {
  open_stage(&files, cache, limits);
  scene *self = &files.scene;
  outcome result = {.status = try_script(self, script)};
  while (result.status == RPG_OK && rpg_runtime_wants_tick(self->runtime))
    result.status = rpg_runtime_tick(self->runtime);
  result.memory = rpg_world_memory(self->world);
  (void)snprintf(result.said, sizeof result.said, "%s%.4000s", self->said,
                 result.status == RPG_OK ? "" : rpg_error_message(self->world));
  OK(rpg_world_check(self->world));
  rpg_runtime_destroy(self->runtime);
  return result;
}

/* Without the cache, and twice with it. */
static outcome run_alike(stage files, rpg_cache *cache, rpg_limits limits, const char *script) {
  const outcome alone = run_once(files, NULL, limits, script);
  for (int round = 0; round < 2; round++) {
    const outcome shared = run_once(files, cache, limits, script);
    assert_int_equal(shared.status, alone.status);
    assert_string_equal(shared.said, alone.said);
    assert_int_equal(shared.memory.engine, alone.memory.engine);
    assert_int_equal(shared.memory.script, alone.memory.script);
  }
  return alone;
}

static void assert_says(stage files, rpg_cache *cache, const char *script, const char *words) {
  const outcome result = run_alike(files, cache, default_limits(), script);
  assert_mentions(result.said, words);
}

/* ---- The same results ---- */

static rpg_runtime *play_arena(rpg_cache *cache) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.cache = cache;
  scene self;
  open_scene_with(&self, &def);
  OK(rpg_runtime_start_recording(self.runtime));
  OK(rpg_runtime_run_file(self.runtime, "examples/arena.lua"));
  run_ticks(&self, 300);
  return self.runtime;
}

static void assert_are_twins(rpg_runtime *first, rpg_runtime *second) {
  rpg_runtime *const runtimes[] = {first, second};
  rpg_memory_use memory[2];
  uint64_t checksums[2];
  rpg_saved saves[2];
  for (int i = 0; i < 2; i++) {
    rpg_world *world = rpg_runtime_world(runtimes[i]);
    memory[i] = rpg_world_memory(world);
    OK(rpg_checksum(world, &checksums[i]));
    OK(rpg_save(world, &saves[i]));
  }
  assert_int_equal(memory[0].engine, memory[1].engine);
  if (UINTPTR_MAX > UINT32_MAX) /* or blocks are not aligned, and tables grow at other moments */
    assert_memory_equal(&memory[0], &memory[1], sizeof *memory);
  assert_int_equal(checksums[0], checksums[1]);
  assert_string_equal(saves[0].text, saves[1].text);
  for (int i = 0; i < 2; i++)
    rpg_saved_free(&saves[i]);
}

static void the_arena_is_the_same_world(void **state) {
  enum { FILES = 8 };
  for (uint64_t round = 0; round < 2; round++) {
    rpg_runtime *alone = play_arena(NULL);
    rpg_runtime *shared = play_arena(*state);
    assert_are_twins(alone, shared);
    const rpg_cache_use use = rpg_cache_usage(*state);
    assert_int_equal(use.entries, FILES);
    assert_int_equal(use.misses, FILES);
    assert_int_equal(use.hits, round * FILES);
    rpg_runtime_destroy(alone);
    rpg_runtime_destroy(shared);
  }
}

static void a_recording_is_the_same_file(void **state) {
  const char *path = *state;
  char texts[3][32768] = {{0}};
  rpg_cache *cache = NULL;
  OK(rpg_cache_create(NULL, &cache));
  for (int i = 0; i < 3; i++) {
    rpg_runtime *runtime = play_arena(i == 0 ? NULL : cache);
    OK(rpg_runtime_write_recording(runtime, path));
    rpg_runtime_destroy(runtime);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_in_range(fread(texts[i], 1, sizeof *texts, file), 1, sizeof *texts - 1);
    assert_int_equal(fclose(file), 0);
    assert_string_equal(texts[i], texts[0]);
  }
  rpg_cache_release(cache);
}

static void errors_and_warnings_are_the_same(void **state) {
  static const char define[] = "rpg.stat('attack'); rpg.affix_table('a.csv')";
  assert_says((stage){.module = "\nlocal = 1"}, *state, "require 'content'",
              "content.lua:2: <name> expected");
  assert_says((stage){.module = "local t\nreturn t.x"}, *state, "require 'content'",
              "content.lua:2: attempt to index a nil value (local 't')");
  assert_says((stage){.sheet = SHEET_HEADER "Keen,attack,add,2,1\nDull,atack,add,1,2\n"}, *state,
              define, "the sheet has 2 problems");
  assert_says((stage){.sheet = "name,stat,op,min,mox\nKeen,attack,add,1,2\n"}, *state, define,
              "did you mean 'max'?");
}

/* The first world's objection must not stay with the sheet. */
static void a_sheet_is_checked_against_each_world(void **state) {
  const stage files = {.sheet = SHEET_HEADER "Keen,attack,add,1,2\nSwift,speed,add,1,2\n"};
  assert_says(files, *state,
              "rpg.stat('attack'); local _, why = pcall(rpg.affix_table, 'a.csv')\n"
              "assert(why:find('a.csv:3: column B')); print(#rpg.definitions('affix'), 'defined')\n"
              "assert(not rpg.definition('affix', 'Keen'))",
              "0\tdefined");
  assert_says(files, *state,
              "rpg.stat('attack'); rpg.stat('speed'); print(#rpg.affix_table('a.csv'), 'defined')",
              "2\tdefined");
}

static void budgets_run_out_alike(void **state) {
  const stage files = {.module = "return #rpg.read_table('a.csv')",
                       .sheet = SHEET_HEADER "Keen,attack,add,1,2\n"};
  int loaded = 0;
  int stopped = 0;
  rpg_limits limits = default_limits();
  for (limits.call_instructions = 1000; limits.call_instructions < 4000;
       limits.call_instructions += 150) {
    const outcome result = run_alike(
        files, *state, limits,
        "rpg.rule('late', { when = 'true', run = function() print(require 'content', 'rows') end })"
        "rpg.tick(2)");
    loaded += strstr(result.said, "1\trows") != NULL;
    stopped += strstr(result.said, "over its budget") != NULL;
  }
  assert_true(loaded > 0 && stopped > 0);
}

static void a_script_from_a_world_without_a_budget_has_budget_checks(void **state) {
  static const char script[] =
      "rpg.rule('long', { when = 'true', run = function() for _ = 1, 1e5 do end print 'done' end })"
      "rpg.tick(2)";
  rpg_limits limits = default_limits();
  limits.call_instructions = 0;
  const outcome unlimited = run_alike((stage){0}, *state, limits, script);
  assert_mentions(unlimited.said, "done");
  limits.call_instructions = 10000;
  const outcome limited = run_alike((stage){0}, *state, limits, script);
  assert_mentions(limited.said, "over its budget");
}

/* Rows that differ only in their numbers share their compiled modifiers and text. */
static void tiers_outlast_the_first_of_them(void **state) {
#define TIER(name, stat, amount, text) name "," stat ",add," amount "," amount "," text "\n"
#define TIERS_HEADER "name,stat,op,min,max,text\n"
  stage files = {.module = "rpg.stat('attack'); rpg.stat('armor'); rpg.item('ring', { slot = 'x' })"
                           "rpg.affix_table('tiers.csv')",
                 .sheet = TIERS_HEADER TIER("a", "attack", "1", "+{value}")
                     TIER("b", "attack", "2", "+{value}") TIER("c", "attack", "4", "{value} more")
                         TIER("d", "armor", "8", "{value} more")};
  open_stage(&files, *state, default_limits());
  scene *self = &files.scene;
  run_script(self, "require 'content'; hero = rpg.spawn('hero')\n"
                   "function show(...)\n"
                   "  for _, name in ipairs { ... } do\n"
                   "    local item = { base = 'ring', affixes = { { name = name } } }\n"
                   "    hero:equip(item); print(hero.attack, hero.armor, rpg.describe(item)[1])\n"
                   "  end\n"
                   "end\n"
                   "show('a', 'c', 'd', 'b')");
  files.sheet =
      TIERS_HEADER TIER("b", "armor", "2", "={value}") TIER("e", "armor", "3", "={value}");
  size_t after_first = 0;
  for (int round = 0; round < 20; round++) {
    OK(rpg_runtime_reload(self->runtime, "content"));
    after_first = round == 1 ? rpg_world_memory(self->world).engine : after_first;
  }
  assert_int_equal(rpg_world_memory(self->world).engine, after_first);
  run_script(self, "show('e', 'b')");
  assert_string_equal(self->said, "1\t0\t+1\n4\t0\t4 more\n0\t8\t8 more\n2\t0\t+2\n"
                                  "0\t3\t=3\n0\t2\t=2\n");
  OK(rpg_world_check(self->world));
  rpg_runtime_destroy(self->runtime);
}

/* From the largest limit down, so that the cache has what a smaller world could not have made. */
static void memory_runs_out_alike(void **state) {
  enum { ROWS = sizeof(void *) == 8 ? 1100 : 1800, ROW_SIZE = 32 };
  char sheet[ROWS * ROW_SIZE] = SHEET_HEADER;
  for (int row = 0; row < ROWS; row++)
    (void)snprintf(sheet + strlen(sheet), ROW_SIZE, "a%d,attack,add,1,2\n", row);
  int whole = 0;
  int refused = 0;
  int full = 0; /* no room was left for the rest of the script */
  rpg_limits limits = default_limits();
  for (limits.memory = 3 << 20; limits.memory >= 1 << 20; limits.memory -= 256 << 10) {
    const outcome result =
        run_alike((stage){.sheet = sheet}, *state, limits,
                  "rpg.stat('attack'); local _, why = pcall(rpg.affix_table, 'a.csv')\n"
                  "collectgarbage(); print(#rpg.definitions('affix'), 'defined', why)");
    whole += strtol(result.said, NULL, 10) == ROWS;
    refused += strncmp(result.said, "0\tdefined", 9) == 0 && strstr(result.said, "memory");
    full += result.status == RPG_ERROR_LIMIT;
  }
  assert_true(whole > 0 && refused > 0 && full <= 1);
  assert_int_equal(whole + refused + full, 9);
}

/* ---- Nothing stale ---- */

static void a_changed_file_is_read_anew(void **state) {
  static const char script[] = "print(require 'content', rpg.read_table('a.csv')[1].hp)";
  assert_says((stage){.module = "return 1", .sheet = "hp\n2\n"}, *state, script, "1\t2");
  assert_says((stage){.module = "return 3", .sheet = "hp\n4\n"}, *state, script, "3\t4");
}

static void a_reload_changes_one_world(void **state) {
  static const char show[] = "print(rpg.definition('affix', 'Keen').params.value[2])";
  stage worlds[2];
  for (int i = 0; i < 2; i++) {
    worlds[i] = (stage){.module = "rpg.stat('attack'); rpg.affix_table('a.csv')",
                        .sheet = SHEET_HEADER "Keen,attack,add,1,2\n"};
    open_stage(&worlds[i], *state, default_limits());
    run_script(&worlds[i].scene, "require 'content'");
  }
  worlds[0].sheet = SHEET_HEADER "Keen,attack,add,1,7\n";
  OK(rpg_runtime_reload(worlds[0].scene.runtime, "content"));
  for (int i = 0; i < 2; i++) {
    run_script(&worlds[i].scene, show);
    assert_string_equal(worlds[i].scene.said, i == 0 ? "7\n" : "2\n");
    rpg_runtime_destroy(worlds[i].scene.runtime);
  }
}

static void options_and_names_tell_entries_apart(void **state) {
  const stage files = {.module = "error('here')", .sheet = "id;hp\n1;1.500\n2;7\n"};
  assert_says(files, *state,
              "local function row(options) return rpg.read_table('a.csv', options)[1] end\n"
              "print(row { decimal = '.' }.hp, row { decimal = ',' }.hp,\n"
              "  row { types = { hp = 'text' } }.hp, row { decimal = ',', skip = 1 }.hp,\n"
              "  row { decimal = ',', columns = { hp = 'life' } }.life,\n"
              "  row { decimal = ',', columns = { hp = 'mana' } }.mana)",
              "1.5\t1500\t1.500\t7\t1500\t1500");
  assert_says(files, *state, "rpg.affix_table('b.csv')", "b.csv:1: the required column 'name'");
  assert_says(files, *state, "require 'content'", "content.lua:1: here");
  assert_says(files, *state, files.module, "main:1: here");
}

/* Loading bytecode makes a string for each use of a long name, where compiling made one. */
static void a_local_with_a_long_name_outlasts_a_reload(void **state) {
  stage files = {.module = "local " LONG_NAME " = 0\n"
                           "return { add = function() " LONG_NAME " = " LONG_NAME " + 5 end }"};
  open_stage(&files, *state, default_limits());
  run_script(&files.scene, "local content = require 'content'; rpg.tick(1); content.add()");
  run_ticks(&files.scene, 1);
  files.module = "local " LONG_NAME " = 0\n"
                 "return { get = function() return " LONG_NAME " end }";
  OK(rpg_runtime_reload(files.scene.runtime, "content"));
  run_script(&files.scene, "print(require('content').get())");
  assert_string_equal(files.scene.said, "5\n");
  rpg_runtime_destroy(files.scene.runtime);
}

/* ---- The cache itself ---- */

static void the_least_recently_used_entry_goes(void **state) {
  stage files = {0};
  run_once(files, *state, default_limits(), "return 1");
  rpg_cache_def def = rpg_default_cache_def();
  def.capacity = 2 * rpg_cache_usage(*state).bytes;
  rpg_cache *cache = NULL;
  OK(rpg_cache_create(&def, &cache));
  open_stage(&files, cache, default_limits());
  static const struct {
    const char *script;
    uint64_t hits;
  } steps[] = {{"return 1", 0}, {"return 2", 0}, {"return 1", 1},
               {"return 3", 1}, {"return 1", 2}, {"return 2", 2}};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    run_script(&files.scene, steps[i].script);
    assert_int_equal(rpg_cache_usage(cache).hits, steps[i].hits);
    assert_true(rpg_cache_usage(cache).bytes <= def.capacity);
  }
  rpg_cache_release(cache); /* the runtime still has it */
  run_script(&files.scene, "print 'on'");
  assert_string_equal(files.scene.said, "on\n");
  rpg_runtime_destroy(files.scene.runtime);
}

static void entries_come_from_its_allocator(void **state) {
  (void)state;
  max_align_t buffer[(96 << 10) / sizeof(max_align_t)] = {0};
  rpg_cache_def def = rpg_default_cache_def();
  OK(rpg_buffer_allocator(buffer, sizeof buffer, &def.allocator));
  for (int round = 0; round < 20; round++) { /* a leak would fill the buffer */
    rpg_cache *cache = NULL;
    OK(rpg_cache_create(&def, &cache));
    assert_says((stage){0}, cache, "print 'needle'", "needle");
    rpg_cache_release(cache);
  }
  size_t at = 0;
  while (at + 6 <= sizeof buffer && memcmp((char *)buffer + at, "needle", 6) != 0)
    at++;
  assert_true(at + 6 <= sizeof buffer);
}

static void wrong_arguments_are_refused(void **state) {
  (void)state;
  rpg_cache *cache = NULL;
  assert_int_equal(rpg_cache_create(NULL, NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_cache_create(&(rpg_cache_def){0}, &cache), RPG_ERROR_ARGUMENT);
  assert_mentions(rpg_error_message(NULL), "rpg_default_cache_def");
  assert_null(cache);
  assert_int_equal(rpg_cache_usage(NULL).entries, 0);
  rpg_cache_release(NULL);
}

#define CACHE_TEST(name) cmocka_unit_test_setup_teardown(name, open_cache, close_cache)

int main(int count, char **words) {
  (void)count;
  char path[FILENAME_MAX]; /* in the build folder */
  (void)snprintf(path, sizeof path, "%s.rpgrec", words[0]);
  const struct CMUnitTest tests[] = {
      CACHE_TEST(the_arena_is_the_same_world),
      cmocka_unit_test_prestate(a_recording_is_the_same_file, path),
      CACHE_TEST(errors_and_warnings_are_the_same),
      CACHE_TEST(a_sheet_is_checked_against_each_world),
      CACHE_TEST(budgets_run_out_alike),
      CACHE_TEST(a_script_from_a_world_without_a_budget_has_budget_checks),
      CACHE_TEST(memory_runs_out_alike),
      CACHE_TEST(tiers_outlast_the_first_of_them),
      CACHE_TEST(a_changed_file_is_read_anew),
      CACHE_TEST(a_reload_changes_one_world),
      CACHE_TEST(options_and_names_tell_entries_apart),
      CACHE_TEST(a_local_with_a_long_name_outlasts_a_reload),
      CACHE_TEST(the_least_recently_used_entry_goes),
      cmocka_unit_test(entries_come_from_its_allocator),
      cmocka_unit_test(wrong_arguments_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
