/* Areas and relations from C, and across a snapshot. */
#include "rpg/engine.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)

static rpg_entity_id spawn(rpg_world *world, int team, int x) {
  const rpg_named_number values[] = {{rpg_intern(world, "team"), RPG_INT(team)},
                                     {rpg_intern(world, "x"), RPG_INT(x)}};
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "unit";
  def.values = (rpg_number_list){values, 2};
  rpg_entity_id entity;
  OK(rpg_spawn(world, &def, &entity));
  return entity;
}

static void assert_finds(rpg_world *world, const rpg_area_def *area, rpg_entity_id entity) {
  rpg_entity_list found;
  OK(rpg_query_area(world, area, &found));
  assert_int_equal(found.count, 1);
  assert_true(RPG_SAME(found.items[0], entity));
}

static void a_restore_brings_back_the_relations_that_queries_follow(void **state) {
  (void)state;
  rpg_world *world = NULL;
  OK(rpg_world_create(NULL, &world));
  const rpg_entity_id sheep = spawn(world, 3, 2);
  const rpg_entity_id orc = spawn(world, 2, 4);
  (void)spawn(world, 2, -1);
  rpg_area_def beam = rpg_default_area_def();
  beam.from = spawn(world, 1, 0);
  beam.radius = RPG_INT(10);
  beam.toward_entity = orc;
  beam.width = RPG_ONE;
  beam.affects = RPG_AFFECTS_ENEMIES;
  beam.limit = 1;
  OK(rpg_set_relation(world, RPG_INT(1), RPG_INT(3), RPG_RELATION_NEUTRAL));
  assert_finds(world, &beam, orc);

  rpg_snapshot *snapshot = NULL;
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshot));
  OK(rpg_set_relation(world, RPG_INT(3), RPG_INT(1), RPG_RELATION_ENEMIES));
  assert_finds(world, &beam, sheep);
  OK(rpg_restore(world, snapshot, NULL));
  assert_finds(world, &beam, orc);

  assert_int_equal(rpg_set_relation(world, 0, RPG_ONE, (rpg_relation)3), RPG_ERROR_ARGUMENT);
  beam.toward.y = RPG_NONE;
  assert_int_equal(rpg_query_area(world, &beam, NULL), RPG_ERROR_ARGUMENT);
  rpg_snapshot_release(snapshot);
  rpg_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_restore_brings_back_the_relations_that_queries_follow)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
