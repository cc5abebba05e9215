/* A tick that runs out of instructions leaves its work to the next, and a save holds that work. */
#include "scene.h"

static const char content[] =
    "rpg.var('up', false); rpg.var('done', 0); rpg.event('ping'); rpg.event('bell')\n"
    "function toil(e) for _ = 1, 20000 do end e.done = e.done + 1 end\n"
    "function crowd(each) for _ = 1, 12 do each(rpg.spawn('worker')) end end\n";

static void open_busy_scene(scene *self, const char *rules) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_ONE;
  def.world.limits.tick_instructions = 50000;
  open_scene_with(self, &def);
  run_script(self, content);
  run_script(self, rules);
}

static int64_t work_done(scene *self) {
  rpg_number sum = 0;
  for (uint64_t worker = 1; worker <= 12; worker++)
    sum += value_of(self, worker, "done");
  return sum / RPG_ONE;
}

static void assert_finishes(scene *self, int64_t work) {
  run_ticks(self, 20);
  assert_int_equal(work_done(self), work);
  assert_true(rpg_is_idle(self->world));
  OK(rpg_world_check(self->world));
}

/* After `ticks`, part of the work is done and the save has `held`. Both the world and its loaded
 * copy must then do the rest, once. */
static void assert_catches_up(const char *rules, const char *start, int ticks, const char *held,
                              int64_t work) {
  scene first;
  open_busy_scene(&first, rules);
  run_script(&first, start);
  run_ticks(&first, ticks);
  assert_in_range(work_done(&first), 1, work - 1);
  assert_int_equal(rpg_reports(first.world).items[0].code, RPG_ERROR_OVERLOAD);
  rpg_saved saved;
  OK(rpg_save(first.world, &saved));
  assert_mentions(saved.text, held);

  scene copy;
  open_busy_scene(&copy, rules);
  OK(rpg_load(copy.world, saved.text, saved.size, NULL));
  OK(rpg_world_check(copy.world));
  rpg_saved again;
  OK(rpg_save(copy.world, &again));
  assert_string_equal(again.text, saved.text);
  assert_finishes(&first, work);
  assert_finishes(&copy, work);
  rpg_saved_free(&saved);
  rpg_saved_free(&again);
  rpg_runtime_destroy(first.runtime);
  rpg_runtime_destroy(copy.runtime);
}

static void ongoing_rules_that_came_true(void **state) {
  (void)state;
  assert_catches_up("rpg.rule('work', { each = true, when = 'up', run = toil })",
                    "crowd(function(e) e.up = true end)", 1, "\"turn\": \"true_rule\"", 12);
}

static void timers_that_are_due(void **state) {
  (void)state;
  assert_catches_up(
      "rpg.trait('ears', { each = true, on_ping = function(self) toil(self.owner) end })",
      "crowd(function(e) e:emit_after(1, 'ping') end)", 1, "\"ticks_left\": 1", 12);
}

static void runs_whose_time_is_up(void **state) {
  (void)state;
  assert_catches_up("rpg.rule('work', { on = 'ping', on_load = 'restart', run = function(e)\n"
                    "  if not rpg.resumed() then rpg.wait(1) end toil(e) end })",
                    "crowd(function(e) e:emit('ping') end)", 2, "\"turn\": \"run\"", 12);
}

static void runs_whose_event_has_come(void **state) {
  (void)state;
  assert_catches_up("rpg.rule('work', { on = 'ping', on_load = 'restart', run = function(e)\n"
                    "  if not rpg.resumed() then rpg.wait_event('bell', { of = rpg.world }) end\n"
                    "  toil(e) end })",
                    "crowd(function(e) e:emit('ping') end); rpg.world:emit_after(2, 'bell')", 2,
                    "\"turn\": \"run\"", 12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ongoing_rules_that_came_true), cmocka_unit_test(timers_that_are_due),
      cmocka_unit_test(runs_whose_time_is_up), cmocka_unit_test(runs_whose_event_has_come)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
