/* Calls each function of the manual. With an argument, it is the first program of embedding.md. */
#include "manual.h"

#include "../runtime/embedding.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

static rpg_status read_from_pack(void *context, const char *path, rpg_bytes *contents) {
  static const char text[] = "assert(rpg.tick_rate() == 30)";
  (void)context;
  *contents = (rpg_bytes){text, sizeof text - 1};
  return strcmp(path, "packed.lua") == 0 ? RPG_OK : RPG_ERROR_UNKNOWN;
}

static void a_runtime_reads_from_a_pack_and_runs_frames(void **state) {
  (void)state;
  rpg_runtime *runtime = NULL;
  assert_int_equal(create_runtime(read_from_pack, &runtime), RPG_OK);
  rpg_world *world = rpg_runtime_world(runtime);
  OK(rpg_runtime_run_file(runtime, "packed.lua"));
  double blend = 0;
  OK(run_frame(runtime, 0.15, &blend));
  assert_int_equal(rpg_now(world), 4);
  assert_true(blend > 0.49 && blend < 0.51);
  rpg_runtime_destroy(runtime);
}

static void zones_share_a_cache(void **state) {
  (void)state;
  rpg_cache *cache = NULL;
  assert_int_equal(rpg_cache_create(NULL, &cache), RPG_OK);
  for (uint64_t seed = 1; seed <= 2; seed++) {
    rpg_runtime *zone = NULL;
    assert_int_equal(open_zone(cache, "zone.lua", seed, &zone), RPG_OK);
    rpg_runtime_destroy(zone);
  }
  const rpg_cache_use use = rpg_cache_usage(cache);
  assert_true(use.hits > 0 && use.hits == use.misses);
  rpg_cache_release(cache);
}

static void a_runtime_lies_in_a_buffer(void **state) {
  (void)state;
  const size_t size = (size_t)8 << 20;
  char *buffer = test_malloc(size);
  rpg_runtime *runtime = NULL;
  assert_int_equal(create_in_buffer(buffer, size, &runtime), RPG_OK);
  run_script(runtime, "rpg.spawn('hero')");
  assert_in_range((uintptr_t)rpg_runtime_world(runtime), (uintptr_t)buffer,
                  (uintptr_t)buffer + size);
  rpg_runtime_destroy(runtime);
  test_free(buffer);
}

static void a_wolf_is_moved_and_struck(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.archetype('wolf', { attack = 4 })"
                     "rpg.item('sword', { slot = 'hand', modifiers = { { 'attack', add = 5 } } })");
  const rpg_entity_id pack[] = {spawn_wolf(world, 7), spawn_wolf(world, 8)};
  const rpg_point places[] = {{RPG_INT(2), 0, 0}, {RPG_INT(6), 0, 0}};
  rpg_number attacks[2];
  exchange(world, (rpg_entity_list){pack, 2}, places, NAME("attack"), attacks);
  assert_int_equal(attacks[1], RPG_INT(4));
  arm_and_strike(world, pack[0], pack[1]);
  run_script(*state, "local struck = rpg.entity(4); assert(struck.x == 6 and struck.hp == 91)");
}

static void hear(const char *name, rpg_point where) {
  function_called();
  assert_string_equal(name, "clang");
  assert_int_equal(where.x, RPG_INT(3));
}

static void a_sound_is_played(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  run_script(*state, "hero:emit('sound', { name = 'clang' })");
  OK(rpg_runtime_tick(*state));
  expect_function_call(hear);
  play_sounds(world, hear);
}

static void inputs_and_host_functions_reach_scripts(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  bool night = true;
  OK(offer_sky(*state, &night));
  run_script(*state, "rpg.event('cast')"
                     "rpg.rule('c', { on = 'cast', run = function(_, ev) spell = ev.spell end })");
  OK(cast(*state, "frost"));
  OK(rpg_runtime_tick(*state));
  run_script(*state, "assert(spell == 'frost' and rpg.host.is_night() == true)");
}

static void drop_rates_are_printed(void **state) {
  const rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.item('gem'); require('rpg.loot').table('chest',"
                     "{ entries = { { item = 'gem', weight = 1 }, { weight = 7 } } })");
  FILE *file = tmpfile();
  char line[32] = "";
  assert_non_null(file);
  OK(print_drop_rates(*state, "chest", file));
  assert_int_equal(fseek(file, 0, SEEK_SET), 0);
  assert_non_null(fgets(line, sizeof line, file));
  assert_string_equal(line, "gem: 12.5000%\n");
  assert_int_equal(fclose(file), 0);
}

static void tick_until(rpg_runtime *runtime, int64_t tick) {
  rpg_world *world = rpg_runtime_world(runtime);
  while (rpg_now(world) < tick)
    OK(rpg_runtime_tick(runtime));
}

static void a_rule_in_c_waits(void **state) {
  define_bleeding_out(rpg_runtime_world(*state));
  run_script(*state, "wolf.hp = 5");
  tick_until(*state, 300);
  run_script(*state, "assert(wolf.hp == 5)");
  tick_until(*state, 301);
  run_script(*state, "assert(hero.alive and not wolf.alive)");
}

static void a_late_input_counts_after_a_rollback(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.event('attack')"
                     "rpg.rule('a', { on = 'attack', run = function(_, ev)"
                     "  ev.target:take_damage(rpg.now()) end })");
  rpg_snapshot *saved = NULL;
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &saved));
  tick_until(*state, 5);
  OK(order_attack(*state, 1, 3));
  OK(roll_back(*state, saved));
  run_script(*state, "assert(rpg.now() == 5 and wolf.hp == 97)");
}

static void count_message(void *count, rpg_log_level level, const char *message) {
  (void)level;
  (void)message;
  ++*(int *)count;
}

static void a_state_of_the_hosts_is_attached(void **state) {
  (void)state;
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  int messages = 0;
  rpg_world *world = attach(lua, count_message, &messages);
  assert_non_null(world);
  assert_false(luaL_dostring(lua, "require('rpg').rule('faulty', { run = error })"));
  OK(rpg_tick(world));
  assert_int_equal(messages, 1);
  lua_close(lua);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1)
    return first_program();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_runtime_reads_from_a_pack_and_runs_frames),
      cmocka_unit_test(zones_share_a_cache),
      cmocka_unit_test(a_runtime_lies_in_a_buffer),
      RUNTIME_TEST(a_wolf_is_moved_and_struck),
      RUNTIME_TEST(a_sound_is_played),
      RUNTIME_TEST(inputs_and_host_functions_reach_scripts),
      RUNTIME_TEST(drop_rates_are_printed),
      RUNTIME_TEST(a_rule_in_c_waits),
      RUNTIME_TEST(a_late_input_counts_after_a_rollback),
      cmocka_unit_test(a_state_of_the_hosts_is_attached),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
