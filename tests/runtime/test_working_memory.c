/* What a tick needs for its own work is allocated once, and given back only when it lies idle. */
#include "scene.h"

#include "core/world.h"

static void open_scene_without_hooks(scene *self) {
  open_scene(self);
  run_script(self,
             "rpg.stat('attack', { base = 10 }); rpg.var('angle', 0)\n"
             "rpg.resource('hp', { max = 1e4, start = 100, regen = 8, life = true })\n"
             "rpg.buff('poison', { period = 0.5, damage = { amount = 'attack / 4' } })\n"
             "rpg.buff('glow', { modifiers = { { 'attack', inc = 0.1, when = 'hp < 200' } } })\n"
             "rpg.buff('torch', { aura = { buff = 'glow', radius = 9 } })\n"
             "rpg.rule('low', { each = true, when = 'hp < 0.1 * attack', run = print })\n"
             "for i = 1, 200 do\n"
             "  local e = rpg.spawn('e', { x = i })\n"
             "  e:apply('poison'); e:chase('angle', 1e6, { rate = 1 })\n"
             "  if i % 40 == 0 then e:apply('torch') end\n"
             "end");
  run_ticks(self, 3000); /* until each array has had its first use */
}

static void ticks_that_enter_no_script_allocate_nothing(void **state) {
  (void)state;
  scene self;
  open_scene_without_hooks(&self);
  (void)rpg_heap_exhaust_after(self.world->heap, 1);
  run_ticks(&self, 5000);
  assert_false(rpg_heap_exhaust_after(self.world->heap, 0));
  assert_true(value_of(&self, 1, "hp") > RPG_INT(400));
  rpg_runtime_destroy(self.runtime);
}

static void nor_do_those_that_update_auras_and_settle_many_entities(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(
      &self,
      "rpg.var('tide', 1); rpg.stat('attack'); rpg.resource('mana', { max = 'world.tide' })\n"
      "rpg.buff('glow', { params = { n = 0 }, modifiers = { { 'attack', add = 'n' } } })\n"
      "rpg.buff('torch', { aura = { buff = 'glow', radius = 9, params = { n = 'world.tide' } } })\n"
      "for _ = 1, 20 do rpg.spawn('e'):apply('torch') end\n"
      "rpg.world:chase('tide', 1e6, { rate = 60 })");
  run_ticks(&self, 10);
  (void)rpg_heap_exhaust_after(self.world->heap, 1);
  run_ticks(&self, 90);
  assert_false(rpg_heap_exhaust_after(self.world->heap, 0));
  assert_int_equal(value_of(&self, 20, "attack"), RPG_INT(101));
  rpg_runtime_destroy(self.runtime);
}

static void what_comes_and_goes_in_them_reuses_the_same_room(void **state) {
  (void)state;
  scene self;
  open_scene_without_hooks(&self);
  run_script(&self, "for _, e in ipairs(rpg.entities()) do e.hp = 1e4 end\n"
                    "rpg.entity(40):chase('x', 'angle % 2 * 100', { rate = 100 })");
  run_ticks(&self, 1000);
  const rpg_memory_use before = rpg_world_memory(self.world);
  const uint64_t serial = self.world->serial;
  run_ticks(&self, 3000);
  assert_true(self.world->serial > serial + 1000);
  assert_int_equal(rpg_world_memory(self.world).script, before.script);
  assert_int_equal(rpg_world_memory(self.world).range, before.range);
  rpg_runtime_destroy(self.runtime);
}

static size_t bytes_freed_by_idling(const char *run) {
  scene self;
  open_scene(&self);
  run_script(&self, run);
  run_script(&self,
             "rpg.rule('r', { each = true, run = run }); for _ = 1, 5000 do rpg.spawn('e') end");
  run_ticks(&self, 1);
  const size_t before = rpg_world_memory(self.world).engine;
  run_ticks(&self, 2 * 4096);
  const size_t after = rpg_world_memory(self.world).engine;
  OK(rpg_world_check(self.world));
  assert_int_equal(self.world->queue.entries.capacity == 0, after < before);
  rpg_runtime_destroy(self.runtime);
  return after < before ? before - after : 0;
}

static void only_what_a_past_burst_took_is_given_back(void **state) {
  (void)state;
  assert_true(bytes_freed_by_idling("function run() rpg.wait(1e4) end") >
              5000 * sizeof(rpg_queue_entry));
  assert_int_equal(bytes_freed_by_idling("function run() while true do rpg.wait(30) end end"), 0);
}

static void so_is_what_a_past_aura_took(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "rpg.buff('glow', {})\n"
                    "rpg.buff('torch', { aura = { buff = 'glow', radius = 9 } })\n"
                    "for i = 1, 1000 do\n"
                    "  local e = rpg.spawn('e')\n"
                    "  if i <= 20 then e:apply('torch') end\n"
                    "end");
  const rpg_auras *auras = &self.world->auras;
  for (int trim = 0; trim < 3; trim++) {
    run_script(&self, "for _, e in ipairs(rpg.entities()) do e.x = e.x + e.id % 2 * 100 end");
    run_ticks(&self, 1);
    run_script(&self, "for _, e in ipairs(rpg.entities()) do e.x = 0 end");
    run_ticks(&self, 4095);
    assert_true(auras->reconciled.capacity > 500 && auras->aura_targets_by_entity.capacity > 500);
  }
  run_ticks(&self, 2 * 4096);
  assert_int_equal(auras->reconciled.capacity + auras->aura_targets_by_entity.capacity, 0);
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ticks_that_enter_no_script_allocate_nothing),
      cmocka_unit_test(nor_do_those_that_update_auras_and_settle_many_entities),
      cmocka_unit_test(what_comes_and_goes_in_them_reuses_the_same_room),
      cmocka_unit_test(only_what_a_past_burst_took_is_given_back),
      cmocka_unit_test(so_is_what_a_past_aura_took)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
