/* An overload puts work off fairly, and loses none.
 *
 * Each scene is played without a limit, with a low one, and with a low one through a save and a
 * load in every tick. */
#include "scene.h"

#include <stdio.h>

enum { TICK_INSTRUCTIONS = 10000, WORKERS = 12, PLAYER = WORKERS + 1 };

/* A tick has time for about three calls of `toil`, while the world is `busy`. */
static const char content[] =
    "rpg.var('busy', true); rpg.var('done', 0); rpg.var('sum', 0); rpg.var('up', false)\n"
    "rpg.event('ping'); rpg.event('input')\n"
    "function toil(e, amount)\n"
    "  for _ = 1, rpg.world.busy and 4000 or 0 do end\n"
    "  e.done, e.sum = e.done + 1, e.sum + (amount or 0)\n"
    "end\n"
    "function tick(self, share) toil(self.owner, share * self.stacks) end\n"
    "function crowd(each) for _, e in ipairs(rpg.entities('worker')) do each(e) end end\n"
    "rpg.rule('obey', { on = 'input', run = function(e) e.done = e.done + 1 end })\n";

static const char people[] =
    "for i = 1, 12 do rpg.spawn('worker', { tags = { 'worker' }, x = 10 * i }) end\n"
    "rpg.spawn('player', { x = -100 })\n";

static void open_limited(scene *self, uint64_t limit, const char *rules, const char *start) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_ONE;
  def.world.limits.tick_instructions = limit;
  def.world.limits.tick_events = 100;
  open_scene_with(self, &def);
  run_script(self, content);
  run_script(self, rules);
  run_script(self, people);
  run_script(self, start);
}

static void reload(scene *self) {
  rpg_saved saved;
  rpg_saved again;
  OK(rpg_save(self->world, &saved));
  OK(rpg_load(self->world, saved.text, saved.size, NULL));
  OK(rpg_save(self->world, &again));
  assert_string_equal(again.text, saved.text);
  rpg_saved_free(&saved);
  rpg_saved_free(&again);
}

/* Unbroken, overloaded, and overloaded with loads. */
typedef struct trio {
  scene scenes[3];
} trio;

static void open_trio(trio *self, const char *rules, const char *start) {
  for (int i = 0; i < 3; i++)
    open_limited(&self->scenes[i], i == 0 ? 0 : TICK_INSTRUCTIONS, rules, start);
}

static void tell(trio *self, const char *code) {
  for (int i = 0; i < 3; i++)
    run_script(&self->scenes[i], code);
}

static void play(trio *self, int ticks) {
  for (int tick = 0; tick < ticks; tick++) {
    uint64_t checksums[3];
    reload(&self->scenes[2]);
    for (int i = 0; i < 3; i++) {
      run_ticks(&self->scenes[i], 1);
      OK(rpg_world_check(self->scenes[i].world));
      OK(rpg_checksum(self->scenes[i].world, &checksums[i]));
    }
    assert_int_equal(checksums[1], checksums[2]);
  }
}

static void close_trio(trio *self) {
  assert_int_equal(rpg_reports(self->scenes[0].world).count, 0);
  assert_int_equal(rpg_reports(self->scenes[1].world).count, 1);
  assert_int_equal(rpg_reports(self->scenes[1].world).items[0].code, RPG_ERROR_OVERLOAD);
  for (int i = 0; i < 3; i++)
    rpg_runtime_destroy(self->scenes[i].runtime);
}

/* ---- Nothing is lost ---- */

static void assert_caught_up(trio *self) {
  tell(self, "rpg.world.busy = false");
  play(self, 12);
  for (uint64_t worker = 1; worker <= WORKERS; worker++) {
    assert_true(value_of(&self->scenes[0], worker, "done") > 0);
    assert_int_equal(value_of(&self->scenes[1], worker, "done"),
                     value_of(&self->scenes[0], worker, "done"));
    assert_int_equal(value_of(&self->scenes[1], worker, "sum"),
                     value_of(&self->scenes[0], worker, "sum"));
  }
  close_trio(self);
}

static void assert_loses_none(const char *rules, const char *start) {
  trio all;
  open_trio(&all, rules, start);
  play(&all, 30);
  assert_caught_up(&all);
}

static void firings_are_made_up(void **state) {
  (void)state;
  static const char *const options[] = {
      "period = 1",
      "period = 1, duration = 25",
      "period = 1.3, duration = 11.5, partial = true",
      "period = 1, duration = 4, max_stacks = 4, expire = 'one'",
      "period = 1.5, duration = 2.6, max_stacks = 4, expire = 'one', partial = true",
  };
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    char rules[256];
    (void)snprintf(rules, sizeof rules, "rpg.buff('work', { %s, on_tick = tick })", options[i]);
    assert_loses_none(rules, "crowd(function(e) for _ = 1, 4 do e:apply('work') end end)");
  }
}

static void firings_outlast_a_pause_a_new_beat_and_a_new_leader(void **state) {
  (void)state;
  static const char *const changes[][2] = {
      {"crowd(function(e) e:buffs()[1].paused = true end)",
       "crowd(function(e) e:buffs()[1].paused = false end)"},
      {"crowd(function(e) e:apply('work') end)", ""},
      {"crowd(function(e) e:apply('better') end)", ""},
  };
  for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
    trio all;
    open_trio(&all,
              "for strength, name in ipairs({ 'work', 'better' }) do rpg.buff(name, { period = 1,\n"
              "  reset_period = true, group = 'g', strength = strength, on_tick = tick }) end",
              "crowd(function(e) e:apply('work') end)");
    play(&all, 8);
    tell(&all, changes[i][0]);
    play(&all, 3);
    tell(&all, changes[i][1]);
    play(&all, 3);
    assert_caught_up(&all);
  }
}

#define WATCHING(value)                                                                            \
  "rpg.trait('eyes', { each = 'worker', watch = { " value " = function(self)\n"                    \
  "  toil(self.owner, self.owner." value ") end } })\n"

static void steps_of_motions_are_made_up(void **state) {
  (void)state;
  assert_loses_none("rpg.resource('mp', { max = 1000, start = 0, regen = 1 })\n" WATCHING("mp"),
                    "");
  assert_loses_none(WATCHING("y"), "crowd(function(e) e:chase('y', 1000, { rate = 2 }) end)");
  assert_loses_none(WATCHING("y"), "crowd(function(e) e:chase('y', 'z + 9', { rate = 2 }) end)");
  assert_loses_none(WATCHING("y"), "crowd(function(e) e:chase('y', 100, { duration = 20 }) end)");
  assert_loses_none("rpg.ability('dash', { cooldown = 40 })\n" WATCHING("dash_ready_in"),
                    "crowd(function(e) e.dash_ready_in = 40 end)");
}

static void runs_hear_every_event_that_they_wait_for(void **state) {
  (void)state;
  assert_loses_none("rpg.rule('ears', { each = 'worker', run = function(e) for i = 1, 3 do\n"
                    "  toil(e, i * rpg.wait_event('ping', { of = rpg.world }).n) end end })",
                    "for n = 1, 3 do rpg.world:emit_after(2, 'ping', { n = n }) end");
}

static void a_wait_does_not_run_out_untested(void **state) {
  (void)state;
  assert_loses_none("function is_up(e) for _ = 1, e.up and 4000 or 0 do end return e.up end\n"
                    "rpg.trait('alarm', { each = true, on_ping = function(self)\n"
                    "  self.owner.up = true end })\n"
                    "rpg.rule('watch', { each = 'worker', run = function(e)\n"
                    "  toil(e, rpg.wait_until(is_up, 11 - rpg.now()) and 1 or 0) end })",
                    "crowd(function(e) e:emit_after(10, 'ping') end)");
}

static void a_crowd_of_built_in_events_is_heard(void **state) {
  (void)state;
  scene self;
  open_limited(&self, 0,
               "rpg.resource('hp', { max = 1000, life = true })\n"
               "rpg.rule('storm', { each = 'worker', run = function(e)\n"
               "  for _ = 1, 20 do e:take_damage(1) end end })\n"
               "rpg.rule('ouch', { on = 'took_damage', run = function(e)\n"
               "  e.done = e.done + 1\n"
               "  if e.up then e:take_damage(0.001); e:take_damage(0.001) end end })",
               "");
  run_ticks(&self, 1);
  assert_int_equal(value_of(&self, WORKERS, "done"), RPG_INT(20));
  assert_int_equal(rpg_reports(self.world).count, 0);

  /* One that causes itself is still cut off. */
  run_script(&self, "local e = rpg.find('player'); e.up = true; e:take_damage(1)");
  run_ticks(&self, 2);
  assert_int_equal(rpg_reports(self.world).items[0].code, RPG_ERROR_OVERLOAD);
  assert_true(rpg_is_idle(self.world));
  rpg_runtime_destroy(self.runtime);
}

/* ---- Nobody starves ---- */

/* The overload never ends. Each worker gets its turns all the same, and an event of the player's
 * waits no more than `delay` ticks, however long it has lasted. */
static void assert_is_fair(const char *rules, const char *start, int delay) {
  trio all;
  open_trio(&all, rules, start);
  scene *busy = &all.scenes[1];
  for (int sent = 1; sent <= 6; sent++) {
    play(&all, 10);
    tell(&all, "rpg.find('player'):emit('input')");
    play(&all, 1 + delay);
    assert_int_equal(value_of(busy, PLAYER, "done"), RPG_INT(sent));
  }
  const rpg_number oldest = value_of(busy, 1, "done");
  assert_true(oldest >= RPG_INT(5));
  for (uint64_t worker = 2; worker <= WORKERS; worker++)
    assert_in_range(value_of(busy, worker, "done"), oldest * 2 / 3, oldest * 3 / 2);
  close_trio(&all);
}

static void every_step_takes_its_work_in_turn(void **state) {
  (void)state;
  assert_is_fair("rpg.trait('work', { each = 'worker', period = 1, on_tick = tick })", "", 0);
  assert_is_fair(WATCHING("y"), "crowd(function(e) e:chase('y', 1000, { rate = 1 }) end)", 0);
  assert_is_fair("rpg.trait('echo', { each = 'worker', on_ping = function(self)\n"
                 "  toil(self.owner); self.owner:emit_after(1, 'ping') end })",
                 "crowd(function(e) e:emit_after(1, 'ping') end)", 0);
  assert_is_fair("rpg.rule('poll', { each = 'worker', when = function(e) toil(e) end,\n"
                 "  run = function() end })",
                 "", 0);
  assert_is_fair("rpg.rule('poll', { each = 'worker', run = function(e)\n"
                 "  rpg.wait_until(function() toil(e) end) end })",
                 "", 0);
  assert_is_fair(
      "rpg.buff('glow', {})\n"
      "rpg.trait('lamp', { each = 'worker',\n"
      "  aura = { buff = 'glow', radius = 1, affects = 'all' },\n"
      "  on_receiving_buff = function(self, ev) toil(self.owner); ev.cancel = true end })",
      "", 0);
}

static void costly_rules_do_not_let_the_queue_grow(void **state) {
  (void)state;
  assert_is_fair("rpg.trait('work', { each = 'worker', period = 1,\n"
                 "  on_tick = function(self) self.owner:emit('ping') end })\n"
                 "rpg.rule('work', { on = 'ping', run = function(e) toil(e) end })",
                 "", 4);
}

static void a_busy_step_leaves_time_for_the_later_ones(void **state) {
  (void)state;
  trio all;
  open_trio(
      &all,
      WATCHING("y") "rpg.buff('glow', {})\n"
                    "rpg.buff('lamp', { aura = { buff = 'glow', radius = 1, affects = 'all' },\n"
                    "  period = 1, on_tick = function(self) self.owner:emit('input') end })\n"
                    "rpg.rule('lit', { each = true, when = \"has('glow')\", run = function(e)\n"
                    "  rpg.wait_until('done > 1'); e:emit_after(1, 'input') end })",
      "crowd(function(e) e:chase('y', 1000, { rate = 1 }) end)\n"
      "rpg.find('player'):apply('lamp')");
  play(&all, 10);
  assert_int_equal(value_of(&all.scenes[0], PLAYER, "done"), RPG_INT(11));
  assert_int_equal(value_of(&all.scenes[1], PLAYER, "done"), RPG_INT(11));
  close_trio(&all);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(firings_are_made_up),
      cmocka_unit_test(firings_outlast_a_pause_a_new_beat_and_a_new_leader),
      cmocka_unit_test(steps_of_motions_are_made_up),
      cmocka_unit_test(runs_hear_every_event_that_they_wait_for),
      cmocka_unit_test(a_wait_does_not_run_out_untested),
      cmocka_unit_test(a_crowd_of_built_in_events_is_heard),
      cmocka_unit_test(every_step_takes_its_work_in_turn),
      cmocka_unit_test(costly_rules_do_not_let_the_queue_grow),
      cmocka_unit_test(a_busy_step_leaves_time_for_the_later_ones)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
