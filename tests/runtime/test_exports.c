/* Exports and imports from C: user ids, the world's limits, and notices. */
#include "scene.h"

static const char content[] =
    "rpg.event('go'); rpg.buff('mark', { instances = 'many' })\n"
    "rpg.rule('wait', { on = 'go', run = function() rpg.wait(99) end })\n"
    "function populate(name)\n"
    "  local e = rpg.spawn(name)\n"
    "  e:emit('go'); e:emit_after(99, 'go'); rpg.display({ of = e, text = '{name}' })\n"
    "  return e\n"
    "end";

static rpg_saved export_of(const char *script, uint64_t user_id) {
  scene home;
  open_scene(&home);
  run_script(&home, content);
  run_script(&home, script);
  run_ticks(&home, 1);
  const rpg_entity_id first = rpg_entity_by_number(home.world, 1);
  OK(rpg_set_user_id(home.world, first, user_id));
  rpg_saved exported;
  OK(rpg_export(home.world, (rpg_entity_list){&first, 1}, &exported));
  rpg_runtime_destroy(home.runtime);
  return exported;
}

static uint64_t checksum_of(const scene *self) {
  uint64_t checksum = 0;
  OK(rpg_checksum(self->world, &checksum));
  return checksum;
}

static rpg_status import(const scene *self, const rpg_saved *exported) {
  const uint64_t before = checksum_of(self);
  const rpg_status status = rpg_import(self->world, exported->text, exported->size, NULL, NULL);
  assert_int_equal(checksum_of(self) == before, status != RPG_OK);
  return status;
}

static void a_user_id_that_is_there_already_is_refused(void **state) {
  (void)state;
  rpg_saved exported = export_of("populate('ann')", 77);
  scene self;
  open_scene(&self);
  run_script(&self, content);
  rpg_entity_list arrived;
  OK(rpg_import(self.world, exported.text, exported.size, NULL, &arrived));
  const rpg_entity_id ann = arrived.items[0];
  assert_true(RPG_SAME(rpg_entity_by_user_id(self.world, 77), ann));
  FAILS(self, import(&self, &exported), RPG_ERROR_DUPLICATE, "'ann' (id 1) has user id 77");
  OK(rpg_despawn(self.world, ann));
  OK(import(&self, &exported));
  OK(rpg_world_check(self.world));
  rpg_saved_free(&exported);
  rpg_runtime_destroy(self.runtime);
}

static void a_move_is_whole_or_refused_and_the_host_hears_of_it(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  run_script(&self, "rpg.stat('attack')\n"
                    "local ann, bob = populate('ann'), populate('bob')\n"
                    "ann:modify({ 'attack', add = 1 })\n"
                    "bob:apply('mark', { source = ann }); bob:emit('go', { with = ann })");
  const rpg_entity_id ann = rpg_entity_by_number(self.world, 1);
  OK(rpg_set_user_id(self.world, ann, 77));
  OK(rpg_subscribe(self.world, RPG_NOTICE_EVENT, rpg_intern(self.world, "despawned")));
  rpg_saved exported;
  assert_int_equal(rpg_export_and_despawn(self.world, (rpg_entity_list){&ann, 1}, &exported),
                   RPG_REFUSED_BUSY);
  assert_null(exported.text);
  run_ticks(&self, 1);
  OK(rpg_export_and_despawn(self.world, (rpg_entity_list){&ann, 1}, &exported));
  OK(rpg_world_check(self.world));
  run_ticks(&self, 1);
  rpg_notice_list notices;
  OK(rpg_poll(self.world, &notices));
  assert_int_equal(notices.count, 1);
  assert_int_equal(notices.items[0].user_id, 77);
  OK(import(&self, &exported));
  OK(rpg_world_check(self.world));
  rpg_saved_free(&exported);
  rpg_runtime_destroy(self.runtime);
}

static void the_residents_count_towards_each_limit(void **state) {
  (void)state;
  static const char *const NOUNS[] = {"entities", "timers", "waiting runs", "displays"};
  rpg_saved exported = export_of("populate('ann')", 0);
  for (size_t i = 0; i < sizeof NOUNS / sizeof *NOUNS; i++) {
    rpg_runtime_def def = rpg_default_runtime_def();
    rpg_limits *limits = &def.world.limits;
    *(uint32_t *[]){&limits->entities, &limits->timers, &limits->waiting_runs,
                    &limits->displays}[i] = 2;
    scene self;
    open_scene_with(&self, &def);
    run_script(&self, content);
    run_script(&self, "populate('resident')");
    run_ticks(&self, 1);
    OK(import(&self, &exported));
    FAILS(self, import(&self, &exported), RPG_ERROR_LIMIT, NOUNS[i]);
    OK(rpg_world_check(self.world));
    rpg_runtime_destroy(self.runtime);
  }
  rpg_saved_free(&exported);
}

static void imports_fill_the_memory_and_then_are_refused_whole(void **state) {
  (void)state;
  static const char *const SCRIPTS[] = {
      "local e = populate('ann'); for i = 1, 3000 do e.data[i] = { i } end",
      "local e = populate('ann'); for _ = 1, 900 do e:apply('mark') end",
      "populate('ann').data.text = ('x'):rep(900000)"};
  for (size_t i = 0; i < sizeof SCRIPTS / sizeof *SCRIPTS; i++) {
    rpg_saved exported = export_of(SCRIPTS[i], 0);
    rpg_runtime_def def = rpg_default_runtime_def();
    def.world.limits.memory = 3 << 20;
    scene self;
    open_scene_with(&self, &def);
    run_script(&self, content);
    int count = 0;
    while (count < 100 && import(&self, &exported) == RPG_OK)
      count++;
    assert_in_range(count, 1, 99);
    FAILS(self, import(&self, &exported), RPG_ERROR_LIMIT, "memory");
    OK(rpg_world_check(self.world));
    rpg_saved_free(&exported);
    rpg_runtime_destroy(self.runtime);
  }
}

static void the_host_hears_once_of_a_display_that_arrives(void **state) {
  (void)state;
  rpg_saved exported = export_of("populate('ann')", 77);
  scene self;
  open_scene(&self);
  run_script(&self, content);
  OK(rpg_subscribe(self.world, RPG_NOTICE_DISPLAY, (rpg_name){0, 0}));
  OK(import(&self, &exported));
  assert_int_equal(import(&self, &exported), RPG_ERROR_DUPLICATE);
  rpg_notice_list notices;
  OK(rpg_poll(self.world, &notices));
  assert_int_equal(notices.count, 1);
  assert_int_equal(notices.items[0].kind, RPG_NOTICE_DISPLAY);
  rpg_saved_free(&exported);
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_user_id_that_is_there_already_is_refused),
      cmocka_unit_test(a_move_is_whole_or_refused_and_the_host_hears_of_it),
      cmocka_unit_test(the_residents_count_towards_each_limit),
      cmocka_unit_test(imports_fill_the_memory_and_then_are_refused_whole),
      cmocka_unit_test(the_host_hears_once_of_a_display_that_arrives)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
