/* What a game's loop uses: real time, many entities at once, its own data, and the collector. */
#include "embedding.h"

#include <math.h>

static void real_time_becomes_ticks_without_drift(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_pacing pacing;
  for (int frame = 0; frame < 600; frame++) {
    OK(rpg_runtime_advance(*state, 1.0 / 60, &pacing));
    assert_int_equal(pacing.ticks, 1);
  }
  for (int frame = 0; frame < 1440; frame++)
    OK(rpg_runtime_advance(*state, 1.0 / 144, NULL));
  assert_int_equal(rpg_now(world), 1200);
  OK(rpg_runtime_advance(*state, 2.5 / 60, &pacing));
  assert_true(pacing.ticks == 2 && fabs(pacing.fraction - 0.5) < 1e-6 && pacing.dropped == 0);
}

static void a_long_frame_is_cut_short(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_pacing pacing;
  OK(rpg_runtime_advance(*state, 10, &pacing));
  assert_true(pacing.ticks == 15 && pacing.dropped == 9.75);
  OK(rpg_set_catch_up(world, 0.001));
  OK(rpg_pace(world, 10, &pacing));
  assert_true(pacing.ticks == 1 && rpg_now(world) == 15);
}

static void advancing_resumes_the_main_script_and_ends_at_a_stop(void **state) {
  run_script(*state, "rpg.tick(4); rpg.stop()");
  rpg_pacing pacing;
  assert_int_equal(rpg_runtime_advance(*state, 0.2, &pacing), RPG_OK);
  assert_int_equal(pacing.ticks, 4);
}

static void positions_move_as_one_change(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.var('seen', 0); imp = rpg.spawn('imp')"
                     "hero:watch('x', function() hero.seen = hero.y + wolf.x end)");
  const rpg_entity_id ids[] = {rpg_find_entity(world, "hero"), rpg_find_entity(world, "imp"),
                               rpg_find_entity(world, "wolf")};
  const rpg_entity_list all = {ids, 3};
  OK(rpg_despawn(world, ids[1]));
  OK(rpg_runtime_tick(*state));
  rpg_point points[3];
  OK(rpg_get_positions(world, all, points));
  assert_true(points[0].x == RPG_INT(3) && points[1].x == RPG_NONE);

  points[0] = (rpg_point){RPG_INT(1), RPG_INT(20), 0};
  points[2].x = rpg_number_of((double)NAN);
  assert_int_equal(rpg_set_positions(world, all, points), RPG_ERROR_ARGUMENT);
  run_script(*state, "assert(hero.x == 3)");
  points[2].x = rpg_number_of(300.5);
  OK(rpg_set_positions(world, all, points));
  run_script(*state, "assert(rpg.near({ x = 300, y = 0 }, 1)[1] == wolf)");
  rpg_number seen[3];
  OK(rpg_get_many(world, all, NAME("seen"), seen));
  assert_true(seen[0] == rpg_number_of(320.5) && seen[1] == RPG_NONE && seen[2] == 0);
}

static void plain_numbers_go_in_and_out(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  double exact = 0;
  int64_t whole = 0;
  OK(rpg_set(world, hero, NAME("x"), rpg_number_of(-2.5)));
  OK(rpg_get_double(world, hero, NAME("x"), &exact));
  OK(rpg_get_int(world, hero, NAME("x"), &whole));
  assert_true(exact == -2.5 && whole == -3);
  rpg_apply_def forever = rpg_default_apply_def();
  forever.duration = rpg_number_of((double)INFINITY);
  assert_int_equal(rpg_apply(world, hero, NAME("rage"), &forever, NULL), RPG_ERROR_ARGUMENT);
}

static void a_user_id_names_one_entity(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "imp";
  def.user_id = UINT64_MAX;
  rpg_entity_id imp;
  OK(rpg_spawn(world, &def, &imp));
  assert_true(RPG_SAME(rpg_entity_by_user_id(world, UINT64_MAX), imp));
  assert_int_equal(rpg_spawn(world, &def, NULL), RPG_ERROR_DUPLICATE);
  assert_int_equal(rpg_set_user_id(world, hero, UINT64_MAX), RPG_ERROR_DUPLICATE);
  OK(rpg_despawn(world, imp));
  OK(rpg_set_user_id(world, hero, UINT64_MAX));
  OK(rpg_set_user_id(world, hero, 5));
  assert_true(RPG_IS_NULL(rpg_entity_by_user_id(world, UINT64_MAX)));
  assert_true(RPG_IS_NULL(rpg_entity_by_user_id(world, 0)));
  assert_true(RPG_SAME(rpg_entity_by_user_id(world, 5), hero));
}

static void components_are_copied_and_go_with_their_entity(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  static const char large[RPG_MAX_COMPONENT_SIZE] = "large";
  const rpg_name body = NAME("body");
  int read = 0;
  OK(rpg_set_component(world, hero, body, large, sizeof large));
  assert_int_equal(rpg_get_component(world, hero, body, &read, sizeof read), RPG_ERROR_ARGUMENT);
  OK(rpg_set_component(world, hero, body, &(int){7}, sizeof(int)));
  OK(rpg_get_component(world, hero, body, &read, sizeof read));
  assert_int_equal(read, 7);
  OK(rpg_remove_component(world, hero, body));
  assert_int_equal(rpg_component_size(world, hero, body), 0);
  assert_int_equal(rpg_remove_component(world, hero, body), RPG_REFUSED_GONE);

  const size_t before = rpg_world_memory(world).engine;
  OK(rpg_set_component(world, hero, body, large, sizeof large));
  OK(rpg_despawn(world, hero));
  assert_int_equal(rpg_component_size(world, hero, body), sizeof large);
  OK(rpg_runtime_tick(*state));
  assert_int_equal(rpg_get_component(world, hero, body, &read, sizeof read), RPG_ERROR_STALE);
  assert_true(rpg_world_memory(world).engine < before + sizeof large / 2);
}

static void the_host_decides_when_garbage_goes(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const char *const litter = "for i = 1, 50000 do local _ = { i } end";
  const size_t lot = (size_t)2 << 20;
  OK(rpg_runtime_set_collector(*state, false));
  run_script(*state, litter);
  assert_true(rpg_world_memory(world).script > lot);
  int steps = 0;
  for (bool finished = false; !finished || rpg_world_memory(world).script > lot; steps++) {
    assert_true(steps < 10000);
    OK(rpg_runtime_collect(*state, 16 << 10, &finished));
  }
  run_script(*state, litter);
  assert_true(rpg_world_memory(world).script > lot);
  OK(rpg_runtime_collect(*state, SIZE_MAX, NULL));
  OK(rpg_runtime_set_collector(*state, true));
  run_script(*state, litter);
  assert_true(rpg_world_memory(world).script < lot);
}

static void running_a_file_finds_its_modules(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.reset()");
  assert_int_equal(rpg_runtime_run_file(*state, "nowhere/main.lua"), RPG_ERROR_FILE);
  OK(rpg_runtime_run_file(*state, "examples/arena.lua"));
  assert_true(rpg_is_defined(world, RPG_DEFINITION_BUFF, NAME("burning")));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(real_time_becomes_ticks_without_drift),
      RUNTIME_TEST(a_long_frame_is_cut_short),
      RUNTIME_TEST(advancing_resumes_the_main_script_and_ends_at_a_stop),
      RUNTIME_TEST(positions_move_as_one_change),
      RUNTIME_TEST(plain_numbers_go_in_and_out),
      RUNTIME_TEST(a_user_id_names_one_entity),
      RUNTIME_TEST(components_are_copied_and_go_with_their_entity),
      RUNTIME_TEST(the_host_decides_when_garbage_goes),
      RUNTIME_TEST(running_a_file_finds_its_modules),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
