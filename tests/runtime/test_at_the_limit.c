/* What the host asks of a world that has reached one of its limits. */
#include "core/world.h"
#include "scene.h"

static const char content[] =
    "rpg.stat('strength', { base = 5 }); rpg.stat('attack', { base = '2 * strength' })\n"
    "rpg.buff('rage', { instances = 'many' }); hero = rpg.spawn('hero', { strength = 7 })";

static void close_the_door(const scene *self) {
  (void)rpg_heap_exhaust_after(self->world->heap, 1);
  (void)rpg_intern(self->world, "the last straw");
}

static void a_snapshot_leaves_a_stat_unread(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  const rpg_name attack = rpg_intern(self.world, "attack");
  close_the_door(&self);
  for (int round = 0; round < 2; round++) {
    rpg_snapshot *snapshot = take(&self);
    rpg_number value = 0;
    OK(rpg_snapshot_get(snapshot, 1, attack, &value));
    assert_int_equal(value, round == 0 ? RPG_NONE : RPG_INT(14));
    rpg_snapshot_release(snapshot);
    (void)rpg_heap_exhaust_after(self.world->heap, 0);
  }
  rpg_runtime_destroy(self.runtime);
}

static void giving_back_cached_stats_keeps_loose_modifiers(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "rpg.stat('luck', { base = 1 }); rpg.stat('fate', { base = 'luck' })\n"
                    "rpg.stat('doom', { base = 'fate' }); hero = rpg.spawn('hero')\n"
                    "hero:modify { { 'luck', add = 2 }, { 'doom', inc = 1 } }");
  const rpg_entity *hero = rpg_entity_numbered(self.world, 1);
  const unsigned cells = hero->cell_count;
  close_the_door(&self);
  assert_int_equal(value_of(&self, 1, "doom"), RPG_INT(6));
  assert_int_equal(hero->cell_count, cells);
  assert_int_equal(value_of(&self, 1, "luck"), RPG_INT(3));
  (void)rpg_heap_exhaust_after(self.world->heap, 0);
  OK(rpg_world_check(self.world));
  rpg_runtime_destroy(self.runtime);
}

static void the_first_notice_of_a_value_is_counted_as_dropped(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  OK(rpg_subscribe(self.world, RPG_NOTICE_VALUE, rpg_intern(self.world, "attack")));
  close_the_door(&self);
  run_ticks(&self, 1);
  rpg_notice_list notices;
  OK(rpg_poll(self.world, &notices));
  assert_int_equal(notices.count, 0);
  assert_int_equal(notices.dropped, 2); /* the world's and the hero's */
  rpg_runtime_destroy(self.runtime);
}

static void a_save_with_more_effects_than_fit_is_refused(void **state) {
  (void)state;
  scene roomy;
  open_scene(&roomy);
  run_script(&roomy, content);
  run_script(&roomy, "for _ = 1, 3 do hero:apply('rage') end");
  rpg_saved saved;
  OK(rpg_save(roomy.world, &saved));

  scene tight = {0};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.effects_per_entity = 2;
  open_scene_with(&tight, &def);
  run_script(&tight, content);
  FAILS(tight, rpg_load(tight.world, saved.text, saved.size, NULL), RPG_ERROR_LIMIT, "effects");
  run_script(&tight, "assert(hero.valid and #hero:buffs() == 0)");
  rpg_saved_free(&saved);
  rpg_runtime_destroy(roomy.runtime);
  rpg_runtime_destroy(tight.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_snapshot_leaves_a_stat_unread),
      cmocka_unit_test(giving_back_cached_stats_keeps_loose_modifiers),
      cmocka_unit_test(the_first_notice_of_a_value_is_counted_as_dropped),
      cmocka_unit_test(a_save_with_more_effects_than_fit_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
