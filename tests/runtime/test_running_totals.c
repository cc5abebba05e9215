/* Running totals give a stat the same inputs as a walk of its modifiers does. */
#include "core/world.h"
#include "scene.h"
#include "sim/stats/cell.h"

static const char content[] =
    "rpg.var('level', 1); rpg.var('mood', 1); rpg.var('up', true); rpg.stat('attack')\n"
    "rpg.buff('moody', { when = 'up', modifiers = { { 'attack', add = 'mood' } } })\n"
    "few, many = rpg.spawn('few'), rpg.spawn('many')\n"
    "for _ = 1, 40 do many:modify({ 'attack', final = 1 }) end\n"
    "function both(change) for _, e in ipairs({ few, many }) do change(e) end end\n";

static rpg_mask inputs_of_attack(scene *self, uint64_t number) {
  (void)value_of(self, number, "attack");
  rpg_entity *entity = rpg_entity_numbered(self->world, number);
  assert_int_equal(entity->has_totals, number == 2);
  const rpg_symbol *attack = rpg_symbol_of(self->world, "attack");
  return rpg_cell_of(entity, (rpg_value *)attack->value)->inputs;
}

static rpg_mask inputs_after(scene *self, const char *change) {
  run_script(self, change);
  const rpg_mask walked = inputs_of_attack(self, 1);
  assert_int_equal(inputs_of_attack(self, 2), walked);
  return walked;
}

static void an_input_lasts_as_long_as_a_modifier_that_names_it(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  static const char add[] =
      "both(function(e) table.insert(e.data, e:modify({ 'attack', add = 'level' })) end)";
  static const char remove[] = "both(function(e) table.remove(e.data):remove() end)";
  (void)value_of(&self, 2, "attack");
  const rpg_mask level = inputs_after(&self, add);
  assert_int_not_equal(level, 0);
  assert_int_equal(inputs_after(&self, add), level);
  assert_int_equal(inputs_after(&self, remove), level);
  assert_int_equal(inputs_after(&self, remove), 0);

  const rpg_mask mood = inputs_after(&self, "both(function(e) e.up = false; e:apply('moody') end)");
  assert_int_not_equal(mood, 0);
  assert_int_equal(inputs_after(&self, "both(function(e) e.up = true end)"), mood);
  assert_int_equal(inputs_after(&self, "both(function(e) e.up = false end)"), mood);
  assert_int_equal(inputs_after(&self, "both(function(e) e:remove_buff('moody') end)"), 0);
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_input_lasts_as_long_as_a_modifier_that_names_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
