/* Labels, descriptions and translations through the C API. */
#include "embedding.h"

static rpg_status load(rpg_world *world, const char *sheet, const char *text) {
  return rpg_load_strings(world, sheet, (rpg_bytes){text, strlen(text)});
}

static const char *label_of_chill(rpg_world *world, const char *locale) {
  const char *label = NULL;
  OK(rpg_label(world, RPG_DEFINITION_BUFF, NAME("chill"), locale, &label));
  return label;
}

static rpg_world *world_with_chill(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_buff_def def = rpg_default_buff_def();
  def.effect.name = "chill";
  def.duration = "3";
  def.max_stacks = "5";
  def.label = "Chill";
  def.text = "-{stacks * 10}% speed";
  OK(rpg_define_buff(world, &def));
  OK(load(world, "ui",
          "key;de\nChill;Frost\n'-{stacks * 10}% speed;{stacks*10}% langsamer\n"
          "HP {hp};{hp} LP\n"));
  return world;
}

static void lines_have_a_text_a_key_and_numbers(void **state) {
  rpg_world *world = world_with_chill(state);
  rpg_describe_def def = rpg_default_describe_def();
  def.locale = "de_DE";
  def.stacks = 3;
  rpg_line line;
  OK(rpg_describe(world, RPG_DEFINITION_BUFF, NAME("chill"), &def, &line));
  assert_string_equal(line.text, "30% langsamer");
  assert_string_equal(line.key, "-{stacks * 10}% speed");
  assert_string_equal(line.name, "Frost");
  assert_int_equal(line.value_count, 1);
  assert_string_equal(line.values[0].formula, "stacks * 10");
  assert_int_equal(line.values[0].value, RPG_INT(30));

  rpg_effect_id chill;
  OK(rpg_apply(world, rpg_find_entity(world, "hero"), NAME("chill"), NULL, &chill));
  OK(rpg_describe_effect(world, chill, NULL, &line));
  assert_string_equal(line.text, "-10% speed");

  rpg_display_def shown = rpg_default_display_def();
  shown.of = rpg_find_entity(world, "hero");
  shown.text = "HP {hp}";
  rpg_display_id display;
  OK(rpg_add_display(world, &shown, &display));
  OK(rpg_describe_display(world, display, "de", &line));
  assert_string_equal(line.text, "100 LP");
}

static void a_sheet_replaces_its_namesake_unless_it_cannot_be_read(void **state) {
  rpg_world *world = world_with_chill(state);
  assert_int_equal(load(world, "ui", "id,de\nChill,Eis\n"), RPG_ERROR_FILE);
  assert_non_null(strstr(rpg_error_message(world), "no column 'key'"));
  assert_int_equal(load(world, "ui", ""), RPG_ERROR_FILE);
  assert_string_equal(label_of_chill(world, "de"), "Frost");
  const rpg_translation items[] = {
      {"Chill", "fr", "Froid {"}, {"Chill", "fr", "Gel"}, {"Chill", "FR", "Givre"}};
  OK(rpg_set_translations(world, "ui", (rpg_translation_list){items, 3}));
  assert_string_equal(label_of_chill(world, "fr"), "Gel");
  assert_string_equal(label_of_chill(world, "de"), "Chill");
}

static void the_hosts_strings_outlast_a_restore_and_a_reset(void **state) {
  rpg_world *world = world_with_chill(state);
  rpg_snapshot *before = NULL;
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &before));
  const size_t used = rpg_world_memory(world).engine;
  OK(load(world, "more", "key,sv\nChill,Kyla\n"));
  assert_int_equal(rpg_world_memory(world).engine, used);
  OK(rpg_restore(world, before, NULL));
  rpg_snapshot_release(before);
  assert_string_equal(label_of_chill(world, "sv"), "Kyla");
  run_script(*state, "rpg.reset(); rpg.buff('chill', { label = 'Chill' })");
  assert_string_equal(label_of_chill(world, "sv"), "Kyla");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(lines_have_a_text_a_key_and_numbers),
      RUNTIME_TEST(a_sheet_replaces_its_namesake_unless_it_cannot_be_read),
      RUNTIME_TEST(the_hosts_strings_outlast_a_restore_and_a_reset)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
