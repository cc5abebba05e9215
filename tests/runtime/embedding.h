/* What the tests of the game's API share: a runtime as cmocka's state, and short ways to use it. */
#ifndef RPG_TESTS_EMBEDDING_H
#define RPG_TESTS_EMBEDDING_H

#include "rpg/rpg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* These use a variable named `world`. */
#define NAME(text) rpg_intern(world, text)
#define OK(...) expect_ok(world, (__VA_ARGS__), #__VA_ARGS__)

static inline void expect_ok(const rpg_world *world, rpg_status status, const char *call) {
  if (status != RPG_OK)
    fail_msg("%s gave %s: %s", call, rpg_status_name(status), rpg_error_message(world));
}

static inline void run_script(rpg_runtime *runtime, const char *text) {
  const rpg_world *world = rpg_runtime_world(runtime);
  OK(rpg_runtime_start_text(runtime, "test", (rpg_bytes){text, strlen(text)}));
}

static inline int open_runtime(void **state) {
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(NULL, &runtime), RPG_OK);
  run_script(runtime,
             "rpg.stat('max_hp', { base = 100 }); rpg.stat('attack', { base = 10 })"
             "rpg.resource('hp', { max = 'max_hp', life = true }); rpg.event('sound')"
             "rpg.buff('rage', { duration = 0.05, modifiers = { { 'attack', more = 0.25 } } })"
             "hero = rpg.spawn('hero', { x = 3 }); wolf = rpg.spawn('wolf')");
  *state = runtime;
  return 0;
}

static inline int close_runtime(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_world_check(world));
  assert_int_equal(rpg_reports(world).count, 0);
  rpg_runtime_destroy(*state);
  return 0;
}

#define RUNTIME_TEST(name) cmocka_unit_test_setup_teardown(name, open_runtime, close_runtime)

#endif
