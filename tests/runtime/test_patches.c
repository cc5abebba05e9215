/* A game goes on after its script has been edited (patches.lua), by a load and by a reload. */
#include "rpg/rpg.h"

#include <lauxlib.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { TICKS_BEFORE = 2, TICKS_AFTER = 20, TEXT_SIZE = 2048 };

typedef struct patch {
  const char *name, *before, *after, *prints, *lost;
} patch;

typedef struct game {
  const patch *patch;
  const char *script;
  rpg_runtime *runtime;
  rpg_world *world;
  char printed[TEXT_SIZE], logged[TEXT_SIZE];
} game;

static void keep_printed(void *context, const char *line, size_t length) {
  char *printed = ((game *)context)->printed;
  size_t end = strlen(printed);
  snprintf(printed + end, TEXT_SIZE - end, "%s%.*s", end > 0 ? " " : "", (int)length - 1, line);
  for (char *tab = printed; (tab = strchr(tab, '\t')) != NULL;)
    *tab = ' ';
}

static void keep_logged(void *context, rpg_log_level level, const char *message) {
  (void)level;
  char *logged = ((game *)context)->logged;
  snprintf(logged + strlen(logged), TEXT_SIZE - strlen(logged), "%s\n", message);
}

static rpg_status read_script(void *context, const char *path, rpg_bytes *contents) {
  const game *self = context;
  *contents = (rpg_bytes){self->script, strlen(self->script)};
  return strcmp(path, "scene.lua") == 0 ? RPG_OK : RPG_ERROR_UNKNOWN;
}

static void must(const game *self, rpg_status status) {
  if (status != RPG_OK)
    fail_msg("%s: %s", self->patch->name, rpg_error_message(self->world));
}

static void expect_text(const game *self, const char *text, const char *part) {
  if (!strstr(text, part))
    fail_msg("%s: '%s' lacks '%s'", self->patch->name, text, part);
}

static void run_ticks(game *self, int count) {
  while (count-- > 0)
    must(self, rpg_runtime_tick(self->runtime));
}

static void open_game(game *self, const patch *edit, const char *script, bool is_module) {
  *self = (game){.patch = edit, .script = script};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_INT(1);
  def.context = self;
  def.print = keep_printed;
  def.log = keep_logged;
  def.load_file = read_script;
  assert_int_equal(rpg_runtime_create(&def, &self->runtime), RPG_OK);
  self->world = rpg_runtime_world(self->runtime);
  must(self, rpg_runtime_add_folder(self->runtime, "."));
  const char *text = is_module ? "require 'scene'" : script;
  must(self, rpg_runtime_start_text(self->runtime, "main", (rpg_bytes){text, strlen(text)}));
}

static void play_to_the_end(game *self) {
  self->printed[0] = '\0';
  run_ticks(self, TICKS_AFTER);
  if (strcmp(self->printed, self->patch->prints) != 0 || self->logged[0] != '\0')
    fail_msg("%s: it printed '%s' and logged '%s'", self->patch->name, self->printed, self->logged);
}

static uint64_t checksum_of(const game *self) {
  uint64_t checksum = 0;
  must(self, rpg_checksum(self->world, &checksum));
  return checksum;
}

/* The load changes nothing, and each option for the rule's runs lets it through. */
static void expect_refusal(game *self, const rpg_saved *save) {
  static const char *const rules[] = {"quest"};
  const uint64_t before = checksum_of(self);
  if (rpg_load(self->world, save->text, save->size, NULL) != RPG_ERROR_UNKNOWN)
    fail_msg("%s: the load was not refused", self->patch->name);
  expect_text(self, rpg_error_message(self->world), "rule 'quest'");
  expect_text(self, rpg_error_message(self->world), self->patch->lost);
  assert_int_equal(checksum_of(self), before);
  for (int restarts = 0; restarts < 2; restarts++) {
    rpg_load_def def = rpg_default_load_def();
    *(restarts ? &def.restart_runs : &def.drop_runs) = (rpg_text_list){rules, 1};
    must(self, rpg_load(self->world, save->text, save->size, &def));
    run_ticks(self, TICKS_AFTER);
    assert_int_equal(self->printed[0] != '\0', restarts);
  }
}

static void load_after(const patch *edit, bool is_module) {
  game self;
  rpg_saved save;
  open_game(&self, edit, edit->before, is_module);
  run_ticks(&self, TICKS_BEFORE);
  must(&self, rpg_save(self.world, &save));
  rpg_runtime_destroy(self.runtime);
  open_game(&self, edit, edit->after, is_module);
  if (edit->lost) {
    expect_refusal(&self, &save);
  } else {
    must(&self, rpg_load(self.world, save.text, save.size, NULL));
    play_to_the_end(&self);
  }
  rpg_saved_free(&save);
  rpg_runtime_destroy(self.runtime);
}

static void load_main_script(const patch *edit) { load_after(edit, false); }

static void load_module(const patch *edit) { load_after(edit, true); }

/* The reloaded world is then one that the edited script can load. */
static void reload(const patch *edit) {
  game self;
  game loaded;
  rpg_saved save;
  open_game(&self, edit, edit->before, true);
  run_ticks(&self, TICKS_BEFORE);
  self.script = edit->after;
  must(&self, rpg_runtime_reload(self.runtime, "scene"));
  if (edit->lost) {
    expect_text(&self, self.logged, "rule 'quest' cannot go on");
    expect_text(&self, self.logged, edit->lost);
  }
  must(&self, rpg_save(self.world, &save));
  open_game(&loaded, edit, edit->after, true);
  must(&loaded, rpg_load(loaded.world, save.text, save.size, NULL));
  assert_int_equal(checksum_of(&loaded), checksum_of(&self));
  if (edit->lost) {
    run_ticks(&self, TICKS_AFTER);
    assert_true(self.printed[0] != '\0');
  } else {
    play_to_the_end(&self);
    play_to_the_end(&loaded);
  }
  rpg_saved_free(&save);
  rpg_runtime_destroy(self.runtime);
  rpg_runtime_destroy(loaded.runtime);
}

/* The table keeps the string. */
static const char *text_of(lua_State *lua, const char *field) {
  lua_getfield(lua, -1, field);
  const char *text = lua_tostring(lua, -1);
  lua_pop(lua, 1);
  return text;
}

static void try_cases(void (*check)(const patch *)) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  if (luaL_dofile(lua, "tests/runtime/patches.lua"))
    fail_msg("%s", lua_tostring(lua, -1));
  assert_true(lua_rawlen(lua, -1) > 0);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) == LUA_TTABLE; i++, lua_pop(lua, 1))
    check(&(patch){text_of(lua, "name"), text_of(lua, "before"), text_of(lua, "after"),
                   text_of(lua, "prints"), text_of(lua, "lost")});
  lua_close(lua);
}

static void an_edited_main_script_loads_its_save(void **state) {
  (void)state;
  try_cases(load_main_script);
}

static void an_edited_module_loads_its_save(void **state) {
  (void)state;
  try_cases(load_module);
}

static void an_edited_module_is_reloaded_by_the_same_rules(void **state) {
  (void)state;
  try_cases(reload);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_edited_main_script_loads_its_save),
      cmocka_unit_test(an_edited_module_loads_its_save),
      cmocka_unit_test(an_edited_module_is_reloaded_by_the_same_rules)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
