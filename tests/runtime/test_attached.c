/* A host that has a Lua state of its own. */
#include "rpg/attached.h"
#include "rpg/engine.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct host {
  lua_State *lua;
  long allocations_left; /* below 0: no end */
  char logged[256];
} host;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  host *game = context;
  if (new_size == 0) {
    free(block);
    return NULL;
  }
  bool grows = !block || new_size > old_size;
  if (grows && game->allocations_left == 0)
    return NULL;
  game->allocations_left -= grows;
  return realloc(block, new_size);
}

static void keep_warning(void *context, const char *message, int continues) {
  (void)continues;
  host *game = context;
  size_t used = strlen(game->logged);
  snprintf(game->logged + used, sizeof game->logged - used, "%s", message);
}

static void keep_log(void *context, rpg_log_level level, const char *message) {
  (void)level;
  keep_warning(context, message, false);
}

static int open_host(void **state) {
  host *game = *state = test_calloc(1, sizeof(host));
  game->allocations_left = -1;
  game->lua = lua_newstate(allocate, game);
  lua_setwarnf(game->lua, keep_warning, game);
  luaL_openlibs(game->lua);
  return 0;
}

static int close_host(void **state) {
  lua_close(((host *)*state)->lua);
  test_free(*state);
  return 0;
}

static void run(const host *game, const char *script) {
  if (luaL_dostring(game->lua, script))
    fail_msg("%s", lua_tostring(game->lua, -1));
}

static void c_and_lua_share_one_world(void **state) {
  host *game = *state;
  assert_null(rpg_attached_world(game->lua));
  luaL_requiref(game->lua, "rpg", luaopen_rpg, true);
  lua_pop(game->lua, 1);
  run(game, "rpg.resource('hp', { max = 100, life = true })\n"
            "rpg.rule('decay', { each = true, run = function(e) e.hp = 70 end })\n"
            "hero = rpg.spawn('hero')");
  rpg_world *world = rpg_attached_world(game->lua);
  assert_int_equal(rpg_tick(world), RPG_OK);
  rpg_entity_id hero = rpg_find_entity(world, "hero");
  rpg_number life = 0;
  assert_int_equal(rpg_get(world, hero, rpg_intern(world, "hp"), &life), RPG_OK);
  assert_int_equal(life, RPG_INT(70));
  assert_int_equal(rpg_despawn(world, hero), RPG_OK);
  run(game, "assert(not hero.valid)");

  assert_true(lua_getallocf(game->lua, NULL) == allocate);
  assert_null(lua_gethook(game->lua));
  assert_int_equal(rpg_world_memory(world).script, 0);
  assert_int_equal(lua_gettop(game->lua), 0);
}

static void the_host_chooses_the_settings_once(void **state) {
  host *game = *state;
  rpg_world_def def = rpg_default_world_def();
  def.tick_rate = 0;
  assert_int_equal(rpg_attached_create(game->lua, &def), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_attached_create(NULL, NULL), RPG_ERROR_ARGUMENT);
  assert_null(rpg_attached_world(NULL));
  def.tick_rate = RPG_INT(7);
  assert_int_equal(rpg_attached_create(game->lua, &def), RPG_OK);
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_ERROR_STATE);
  assert_int_equal(lua_gettop(game->lua), 0);
  run(game, "assert(rpg == nil and require('rpg').tick_rate() == 7)");
}

static void the_log_is_the_warning_function_until_it_is_set(void **state) {
  host *game = *state;
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_OK);
  run(game,
      "rpg = require 'rpg'; rpg.rule('a', { run = function() error('one') end }); rpg.tick()");
  assert_ptr_equal(strstr(game->logged, "rpg: error: "), game->logged);
  assert_non_null(strstr(game->logged, "one"));

  game->logged[0] = '\0';
  rpg_set_log(rpg_attached_world(game->lua), keep_log, game);
  run(game, "rpg.rule('b', { run = function() error('two') end }); rpg.tick()");
  assert_null(strstr(game->logged, "rpg: error: "));
  assert_non_null(strstr(game->logged, "two"));
}

static void a_lack_of_memory_is_a_status_and_leaves_the_state_usable(void **state) {
  host *game = *state;
  long failures = 0;
  for (;; failures++) {
    game->allocations_left = failures * failures;
    rpg_status status = rpg_attached_create(game->lua, NULL);
    game->allocations_left = -1;
    if (status == RPG_OK)
      break;
    assert_int_equal(status, RPG_ERROR_LIMIT);
    assert_null(rpg_attached_world(game->lua));
    lua_gc(game->lua, LUA_GCCOLLECT);
  }
  assert_true(failures > 10);
  run(game, "assert(require('rpg').spawn('e').alive)");
}

static void scripts_can_save_and_load(void **state) {
  host *game = *state;
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_OK);
  run(game, "local rpg = require 'rpg'\n"
            "local e = rpg.spawn('e', { x = 2 })\n"
            "e.data.friends = { e }\n"
            "local text, checksum = rpg.save(), rpg.checksum()\n"
            "e.x, e.data = 5, {}\n"
            "rpg.load(text)\n"
            "assert(e.x == 2 and e.data.friends[1] == e and rpg.checksum() == checksum)");
}

static int tick_from_c(lua_State *lua) {
  assert_int_equal(rpg_tick(rpg_attached_world(lua)), RPG_OK);
  return 0;
}

static void a_tick_from_c_ends_the_loading_of_a_script_that_is_still_running(void **state) {
  host *game = *state;
  luaL_requiref(game->lua, "rpg", luaopen_rpg, true);
  lua_register(game->lua, "frame", tick_from_c);
  run(game, "local beats = 0\n"
            "rpg.rule('heart', { loop = true, run = function() beats = beats + 1 end })\n"
            "frame(); frame()\n"
            "assert(rpg.save():find('beats') and beats == 2)");
}

/* Each allocation of Lua's fails in turn. */
static void a_load_is_done_whole_or_memory_is_out(void **state) {
  host *game = *state;
  luaL_requiref(game->lua, "rpg", luaopen_rpg, true);
  run(game,
      "local bag = { sword = 1, shield = 2 }\n"
      "rpg.rule('r', { run = function()\n"
      "  for name in pairs(bag) do Last, bag[name] = name, { name }; rpg.wait() end\n"
      "end })\n"
      "rpg.tick(); local save, saved = rpg.save(), rpg.checksum()\n"
      "rpg.tick(); local later = rpg.checksum()\n"
      "function load_game() rpg.load(save) end\n"
      "function check(has_loaded) assert(rpg.checksum() == (has_loaded and saved or later)) end");
  int result = LUA_ERRMEM;
  long failures = 0;
  for (; result != LUA_OK; failures++) {
    lua_settop(game->lua, 0);
    lua_getglobal(game->lua, "load_game");
    game->allocations_left = failures;
    result = lua_pcall(game->lua, 0, 0, 0);
    game->allocations_left = -1;
    run(game, result == LUA_OK ? "check(true)" : "check(false)");
  }
  assert_true(failures > 20);
}

static void the_hosts_own_loaders_stay(void **state) {
  host *game = *state;
  run(game, "package.preload['rpg.loot'] = function() return 'mine' end");
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_OK);
  run(game, "assert(require('rpg.loot') == 'mine' and type(require('rpg.turns')) == 'table')\n"
            "local _, message = pcall(package.preload['rpg.turns'], 'rpg.nothing')\n"
            "assert(message:find('not in rpg.s standard library'), message)");
}

static void a_sheet_is_read_whole_or_memory_is_out(void **state) {
  host *game = *state;
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_OK);
  run(game, "function read() return #require('rpg').read_table('tests/attached/prices.csv') end");
  int result = LUA_ERRMEM;
  long failures = 0;
  for (; result != LUA_OK; failures++) {
    lua_settop(game->lua, 0);
    lua_gc(game->lua, LUA_GCCOLLECT); /* or strings that were made before need no memory */
    lua_getglobal(game->lua, "read");
    game->allocations_left = failures;
    result = lua_pcall(game->lua, 0, 1, 0);
    game->allocations_left = -1;
    assert_true(result == LUA_OK || strstr(lua_tostring(game->lua, -1), "not enough memory"));
  }
  assert_true(failures > 5);
  assert_int_equal(lua_tointeger(game->lua, -1), 1);
}

static void what_only_a_host_has_cannot_be_saved(void **state) {
  host *game = *state;
  assert_int_equal(rpg_attached_create(game->lua, NULL), RPG_OK);
  run(game,
      "local rpg = require 'rpg'\n"
      "for what, value in pairs({ thread = coroutine.create(print), userdata = io.stdout }) do\n"
      "  rpg.world.data.kept = value\n"
      "  local _, message = pcall(rpg.save)\n"
      "  assert(message:find('data.kept is a ' .. what), message)\n"
      "end");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_host, close_host)
  const struct CMUnitTest tests[] = {
      TEST(c_and_lua_share_one_world),
      TEST(scripts_can_save_and_load),
      TEST(a_tick_from_c_ends_the_loading_of_a_script_that_is_still_running),
      TEST(a_load_is_done_whole_or_memory_is_out),
      TEST(the_hosts_own_loaders_stay),
      TEST(a_sheet_is_read_whole_or_memory_is_out),
      TEST(what_only_a_host_has_cannot_be_saved),
      TEST(the_host_chooses_the_settings_once),
      TEST(the_log_is_the_warning_function_until_it_is_set),
      TEST(a_lack_of_memory_is_a_status_and_leaves_the_state_usable),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
