/* The mean of a hit through the C API, for hits that scripts cannot ask about. */
#include "rpg/engine.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)

static void a_given_hit_without_a_source_has_a_mean(void **state) {
  (void)state;
  rpg_world *world = NULL;
  OK(rpg_world_create(NULL, &world));
  rpg_resource_def hp = rpg_default_resource_def();
  hp.name = "hp";
  hp.max = "10";
  hp.life = true;
  OK(rpg_define_resource(world, &hp));
  rpg_trigger_def dodge = rpg_default_trigger_def();
  dodge.name = "dodge";
  dodge.on = "incoming_damage";
  dodge.chance = "0.25";
  dodge.changes.cancel = true;
  rpg_buff_def nimble = rpg_default_buff_def();
  nimble.effect.name = "nimble";
  nimble.effect.triggers = &dodge;
  nimble.effect.trigger_count = 1;
  OK(rpg_define_buff(world, &nimble));
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "thief";
  rpg_entity_id thief;
  OK(rpg_spawn(world, &def, &thief));
  OK(rpg_apply(world, thief, rpg_intern(world, "nimble"), NULL, NULL));

  rpg_hit_def hit = rpg_default_hit_def();
  hit.amount = RPG_INT(40);
  rpg_hit_expectation mean;
  OK(rpg_expected_damage(world, thief, &hit, &mean));
  assert_int_equal(mean.amount, RPG_INT(30));
  assert_int_equal(mean.part_count, 1);
  assert_int_equal(mean.parts[0], RPG_INT(30));
  assert_int_equal(mean.hit_chance, RPG_ONE * 3 / 4);
  assert_true(mean.exact);
  assert_string_equal(mean.text, "the mean hit on thief: 30\n"
                                 "  given                    40\n"
                                 "  dodge                    30  nimble  (25% of hits)\n"
                                 "  = 30 untyped");

  OK(rpg_expected_damage(world, thief, &hit, NULL));
  assert_int_equal(rpg_expected_damage(NULL, thief, &hit, &mean), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_expected_damage(world, thief, NULL, &mean), RPG_ERROR_ARGUMENT);
  hit.roll = true;
  assert_int_equal(rpg_expected_damage(world, thief, &hit, &mean), RPG_ERROR_ARGUMENT);
  rpg_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_given_hit_without_a_source_has_a_mean)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
