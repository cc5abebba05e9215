/* Rolling affixes from C: limits, tags, kept and forced affixes, and their odds. */
#include "rpg/engine.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)

static void define_affix(rpg_world *world, const char *name, rpg_affix_kind kind,
                         rpg_tag_weight weight) {
  rpg_affix_def def = rpg_default_affix_def();
  def.effect.name = name;
  def.effect.tags = (rpg_text_list){&name, 1};
  def.kind = kind;
  def.weights = &weight;
  def.weight_count = 1;
  OK(rpg_define_affix(world, &def));
}

static int create_world(void **state) {
  rpg_world *world = NULL;
  OK(rpg_world_create(NULL, &world));
  rpg_item_def ring = rpg_default_item_def();
  ring.effect.name = "ring";
  OK(rpg_define_item(world, &ring));
  define_affix(world, "hot", RPG_AFFIX_PREFIX, (rpg_tag_weight){NULL, RPG_INT(50)});
  define_affix(world, "quick", RPG_AFFIX_PREFIX, (rpg_tag_weight){NULL, RPG_INT(50)});
  define_affix(world, "ice", RPG_AFFIX_SUFFIX, (rpg_tag_weight){NULL, RPG_INT(1)});
  define_affix(world, "kings", RPG_AFFIX_SUFFIX, (rpg_tag_weight){"rare", RPG_INT(3)});
  *state = world;
  return 0;
}

static int destroy_world(void **state) {
  rpg_world_destroy(*state);
  return 0;
}

static void test_a_borrowed_item_gains_an_affix_as_the_odds_say(void **state) {
  rpg_world *world = *state;
  const rpg_name rare = rpg_intern(world, "rare");
  rpg_roll_def def = rpg_default_roll_def();
  def.item.base = rpg_intern(world, "ring");
  def.draws = 1;
  def.max_prefixes = 1;
  def.tags = (rpg_name_list){&rare, 1};
  def.forced_tag = rpg_intern(world, "hot");
  OK(rpg_roll_affixes(world, &def, &def.item));
  assert_int_equal(rpg_roll_affixes(world, &def, NULL), RPG_REFUSED_UNAVAILABLE);

  def.forced_tag = (rpg_name){0, 0};
  rpg_affix_chance_list odds;
  OK(rpg_affix_odds(world, &def, &odds));
  assert_int_equal(odds.count, 3);
  assert_string_equal(rpg_name_text(world, odds.items[2].name), "kings");
  assert_true(odds.items[0].chance == 1);
  assert_int_equal(rpg_number_of(odds.items[2].chance), RPG_ONE * 3 / 4);

  def.draws = 9;
  OK(rpg_roll_affixes(world, &def, &def.item));
  assert_int_equal(def.item.affix_count, 3);
  assert_string_equal(rpg_name_text(world, def.item.affixes[0].name), "hot");
  def.max_suffixes = 1;
  assert_int_equal(rpg_roll_affixes(world, &def, NULL), RPG_REFUSED_FULL);
  assert_int_equal(rpg_affix_odds(world, &def, NULL), RPG_REFUSED_FULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
      test_a_borrowed_item_gains_an_affix_as_the_odds_say, create_world, destroy_world)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
