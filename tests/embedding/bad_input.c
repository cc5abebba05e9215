/* Every function of <rpg/rpg.h>, with each argument wrong in turn, and from inside each kind of
 * callback. The calls are made from the headers, so a new function is tried without a word here. */
#include "bad_input.h"

#include "../runtime/embedding.h"
#include "rpg/internal/script.h"

#include <stdio.h>

#define NO_MESSAGE "no message was left"

typedef enum moment {
  AT_REST,
  IN_HOOK,
  IN_RULE,
  IN_PRINT,
  /* These may only read. */
  IN_LISTENER,
  IN_OBSERVER,
  IN_LOG,
  IN_TRACE,
  IN_HOST_FUNCTION,
  MOMENTS
} moment;

static const char *const MOMENT_NAMES[MOMENTS] = {
    "at rest",        "in a hook",  "in a rule",    "in print",          "in a listener",
    "in an observer", "in the log", "in the trace", "in a host function"};

/* What would pull the world from under a callback. */
#define ONLY_AT_REST                                                                               \
  " rpg_tick rpg_advance rpg_world_reset rpg_world_destroy rpg_restore rpg_take_snapshot"          \
  " rpg_history_create rpg_history_commit rpg_history_preview rpg_history_jump rpg_runtime_tick"   \
  " rpg_runtime_advance rpg_runtime_destroy rpg_runtime_start_text rpg_runtime_start_file"         \
  " rpg_runtime_run_file rpg_runtime_reload rpg_runtime_apply_input rpg_runtime_collect"           \
  " rpg_runtime_set_collector "

typedef struct bench {
  scene scene;
  const api_function *function;
  moment awaited; /* at which to try the function, once */
  bool is_armed;
  int failures;
} bench;

static void complain(bench *self, const char *circumstance, const char *problem) {
  print_error("%s, %s: %s\n", self->function->name, circumstance, problem);
  self->failures++;
}

/* These free their first argument, which the scene still needs. */
static bool frees(const api_function *function) {
  return strstr(function->name, "_destroy") || strstr(function->name, "_free");
}

static rpg_status try_call(bench *self, trial *attempt, const char *circumstance) {
  attempt->from = &self->scene;
  attempt->function = self->function->name;
  rpg_set_error(self->scene.world, RPG_ERROR_STATE, NO_MESSAGE);
  const rpg_status status = self->function->call(attempt);
  if (RPG_IS_ERROR(status) && attempt->has_world &&
      strcmp(rpg_error_message(self->scene.world), NO_MESSAGE) == 0)
    complain(self, circumstance, "an error without a message");
  tidy_up(attempt);
  rpg_abandon_reload(self->scene.world);
  return status;
}

/* ---- Wrong moments ---- */

static uint64_t checksum_of(rpg_world *world) {
  uint64_t checksum = 0;
  OK(rpg_checksum(world, &checksum));
  return checksum;
}

static void arrive(bench *self, moment now) {
  if (!self->is_armed || now != self->awaited)
    return;
  self->is_armed = false;
  const uint64_t before = checksum_of(self->scene.world);
  const rpg_status status = try_call(self, &(trial){.victim = -1}, MOMENT_NAMES[now]);
  if (is_among(self->function->name, ONLY_AT_REST) && status != RPG_ERROR_STATE)
    complain(self, MOMENT_NAMES[now], "it is not refused");
  if (now >= IN_LISTENER && checksum_of(self->scene.world) != before)
    complain(self, MOMENT_NAMES[now], "it changed the world");
}

static void on_call(void *context, rpg_world *world, rpg_call *call) {
  (void)world;
  bench *self = context;
  self->scene.event = call->kind == RPG_CALL_HOOK ? call->event : NULL;
  arrive(self, call->kind == RPG_CALL_HOOK ? IN_HOOK : IN_RULE);
  self->scene.event = NULL;
}

static void on_print(void *context, const char *text, size_t length) {
  (void)text, (void)length;
  arrive(context, IN_PRINT);
}

static void on_notice(void *context, rpg_world *world, const rpg_notice *notice) {
  (void)world, (void)notice;
  arrive(context, IN_LISTENER);
}

static void on_event(void *context, rpg_name name, rpg_entity_id subject, const rpg_event *event) {
  (void)name, (void)subject, (void)event;
  arrive(context, IN_OBSERVER);
}

static void on_log(void *context, rpg_log_level level, const char *message) {
  (void)level, (void)message;
  arrive(context, IN_LOG);
}

static void on_trace(void *context, const rpg_trace_line *line) {
  (void)line;
  arrive(context, IN_TRACE);
}

static void on_host_call(void *context, rpg_world *world, rpg_host_call *call) {
  (void)world, (void)call;
  arrive(context, IN_HOST_FUNCTION);
}

/* Makes every kind of callback happen. A trial may have switched some off. */
static void provoke_callbacks(bench *self) {
  rpg_world *world = self->scene.world;
  rpg_set_listener(world, on_notice, self);
  rpg_set_observer(world, on_event, self);
  rpg_set_trace(world, on_trace, self);
  rpg_set_log(world, on_log, self);
  rpg_clear_reports(world);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  run_script(self->scene.runtime, "print(rpg.host.ask()); hero:emit('sound'); hero:take_damage(1)");
  OK(rpg_runtime_tick(self->scene.runtime));
}

/* ---- The scene ---- */

static void define_in_c(bench *self) {
  rpg_world *world = self->scene.world;
  self->scene.callback = rpg_register_callback(world, on_call, self);
  rpg_trait_def trait = rpg_default_trait_def();
  trait.effect.name = "hooked";
  trait.effect.hooks = &(rpg_named_callback){"taking_damage", self->scene.callback};
  trait.effect.hook_count = 1;
  trait.each = RPG_EVERY_ENTITY;
  OK(rpg_define_trait(world, &trait));
  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "listening";
  rule.on = "sound";
  rule.run = self->scene.callback;
  OK(rpg_define_rule(world, &rule));
}

static void open_scene(bench *self) {
  scene *made = &self->scene;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.context = self;
  def.print = on_print;
  assert_int_equal(rpg_runtime_create(&def, &made->runtime), RPG_OK);
  rpg_world *world = made->world = rpg_runtime_world(made->runtime);
  OK(rpg_runtime_add_host_function(made->runtime, "ask", on_host_call, self));
  run_script(
      made->runtime,
      "rpg.stat('attack'); rpg.resource('hp', { max = 9, life = true }); rpg.event('sound')"
      "rpg.buff('rage', { period = 1, heal = 1, shield = 0.5 }); rpg.trait('calm')"
      "rpg.item('sword', { slot = 'hand' }); rpg.spawn('doomed'); hero = rpg.spawn('hero')"
      "hero:equip(rpg.make('sword'))"
      "rpg.ability('dash', { learned = true, cooldown = 9 }); rpg.learn_ability(hero, 'dash')"
      "rpg.ability('pray', { cast_time = 9 }); rpg.use_ability(hero, 'pray')"
      "hero:modify({ 'dash_ready', set = true })" /* in spite of the cast */
      "rpg.rule('faulty', { on = 'sound', run = function() error('for the log') end })");
  define_in_c(self);
  made->hero = rpg_find_entity(world, "hero");
  made->despawned = rpg_find_entity(world, "doomed");
  OK(rpg_despawn(world, made->despawned));
  OK(rpg_runtime_tick(made->runtime));
  OK(rpg_apply(world, made->hero, NAME("rage"), NULL, &made->buff));
  OK(rpg_find_gear(world, made->hero, NAME("hand"), &made->gear));
  OK(rpg_set_component(world, made->hero, NAME("hp"), "", 1));
  const rpg_display_def display = rpg_default_display_def();
  OK(rpg_add_display(world, &display, &made->display));
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &made->start));
  OK(rpg_history_create(world, NULL, &made->history));
}

static void rewind_scene(bench *self) {
  rpg_world *world = self->scene.world;
  if (rpg_world_check(world) != RPG_OK)
    complain(self, "afterwards", rpg_error_message(world));
  OK(rpg_restore(world, self->scene.start, NULL));
}

static void close_scene(bench *self) {
  rpg_history_destroy(self->scene.history);
  rpg_snapshot_release(self->scene.start);
  assert_int_equal(rpg_runtime_destroy(self->scene.runtime), RPG_OK);
}

/* ---- The tests ---- */

/* Gives how many faults it was right to refuse. */
static int try_faults(bench *self, bool works_otherwise) {
  static const char *const fault_names[FAULTS] = {"good", "null", "stale", "garbage"};
  int refused = 0;
  for (int victim = 0; victim < self->function->parameter_count; victim++) {
    for (fault kind = FAULT_NULL; kind < (frees(self->function) ? FAULT_STALE : FAULTS); kind++) {
      char circumstance[64];
      snprintf(circumstance, sizeof circumstance, "argument %d %s", victim + 1, fault_names[kind]);
      trial attempt = {.victim = victim, .fault = kind};
      const uint64_t before = checksum_of(self->scene.world);
      const rpg_status status = try_call(self, &attempt, circumstance);
      if (self->function->has_status && attempt.must_fail && status == RPG_OK)
        complain(self, circumstance, "it is accepted");
      if (RPG_IS_ERROR(status) && checksum_of(self->scene.world) != before)
        complain(self, circumstance, "it failed, yet changed the world");
      refused += works_otherwise && attempt.must_fail && status != RPG_OK;
      rewind_scene(self);
    }
  }
  return refused;
}

static void a_bad_argument_is_a_status_and_a_message(void **state) {
  (void)state;
  bench self = {0};
  int refused = 0;
  for (self.function = api_functions; self.function->name != NULL; self.function++) {
    open_scene(&self);
    const bool works =
        !frees(self.function) && try_call(&self, &(trial){.victim = -1}, "at rest") == RPG_OK;
    rewind_scene(&self);
    refused += try_faults(&self, works);
    close_scene(&self);
  }
  print_message("%d functions; %d faults refused\n", (int)(self.function - api_functions), refused);
  assert_int_equal(self.failures, 0);
  assert_true(refused > 500); /* or the good arguments are good no more */
}

static void a_call_at_the_wrong_moment_is_refused(void **state) {
  (void)state;
  bench self = {0};
  for (self.function = api_functions; self.function->name != NULL; self.function++) {
    if (frees(self.function) && !is_among(self.function->name, ONLY_AT_REST))
      continue;
    open_scene(&self);
    for (self.awaited = IN_HOOK; self.awaited < MOMENTS; self.awaited++) {
      self.is_armed = true;
      provoke_callbacks(&self);
      if (self.is_armed)
        complain(&self, MOMENT_NAMES[self.awaited], "that moment never came");
      self.is_armed = false;
      rewind_scene(&self);
    }
    close_scene(&self);
  }
  assert_int_equal(self.failures, 0);
}

/* A runtime's world refuses these at any time, so they need a world of their own. */
static void meddle(void *context, rpg_world *world, rpg_call *call) {
  (void)call;
  ++*(int *)context;
  assert_int_equal(rpg_tick(world), RPG_ERROR_STATE);
  assert_int_equal(rpg_advance(world, 1, NULL), RPG_ERROR_STATE);
  assert_int_equal(rpg_world_reset(world, RPG_ONE, 1), RPG_ERROR_STATE);
  assert_int_equal(rpg_world_destroy(world), RPG_ERROR_STATE);
  assert_non_null(strstr(rpg_error_message(world), "cannot destroy the world from inside"));
}

static void a_bare_world_cannot_be_pulled_from_under_a_rule(void **state) {
  (void)state;
  rpg_world *world = NULL;
  int runs = 0;
  assert_int_equal(rpg_world_create(NULL, &world), RPG_OK);
  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "meddler";
  rule.when = (rpg_condition_list){&(rpg_condition_def){.formula = "true"}, 1};
  rule.run = rpg_register_callback(world, meddle, &runs);
  OK(rpg_define_rule(world, &rule));
  OK(rpg_tick(world));
  assert_int_equal(runs, 1);
  assert_int_equal(rpg_advance(world, -1, NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_world_reset(world, INT64_MAX, 1), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_world_destroy(world), RPG_OK);
}

static void a_runtimes_world_is_left_to_the_runtime(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  assert_int_equal(rpg_advance(world, 0, NULL), RPG_ERROR_STATE);
  assert_int_equal(rpg_tick(world), RPG_ERROR_STATE);
  assert_non_null(strstr(rpg_error_message(world), "rpg_runtime_tick"));
  assert_int_equal(rpg_world_reset(world, RPG_ONE, 1), RPG_ERROR_STATE);
  assert_int_equal(rpg_world_destroy(world), RPG_ERROR_STATE);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_bad_argument_is_a_status_and_a_message),
      cmocka_unit_test(a_call_at_the_wrong_moment_is_refused),
      cmocka_unit_test(a_bare_world_cannot_be_pulled_from_under_a_rule),
      RUNTIME_TEST(a_runtimes_world_is_left_to_the_runtime),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
