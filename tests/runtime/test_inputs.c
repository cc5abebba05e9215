/* Inputs and host functions. */
#include "scene.h"

static const char content[] = "rpg.var('gold', 0); rpg.stat('luck'); rpg.event('say')\n"
                              "rpg.trait('ears', { each = true, on_say = function(self, ev)\n"
                              "  print(rpg.now(), ev.word or ev.whom and ev.whom.name)\n"
                              "end })\n"
                              "hero = rpg.spawn('hero')";

static void add_word(scene *self, int64_t tick, uint32_t player, const char *word) {
  rpg_input_field field = {"word", {.type = RPG_PLAIN_TEXT, .text = word}};
  rpg_input_def input = event_input(tick, "say", &field);
  input.player = player;
  OK(rpg_runtime_add_input(self->runtime, &input));
}

static void inputs_go_by_player_and_come_again_after_a_restore(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  rpg_snapshot *start = take(&self);
  add_word(&self, 3, 0, "last");
  add_word(&self, 2, 1, "guess");
  add_word(&self, 2, 0, "a");
  add_word(&self, 2, 0, "b");
  run_ticks(&self, 3);
  assert_string_equal(self.said, "1\ta\n1\tb\n1\tguess\n2\tlast\n");

  OK(rpg_runtime_remove_inputs(self.runtime, 2, 1));
  add_word(&self, 1, 1, "late");
  OK(rpg_restore(self.world, start, NULL));
  self.said[0] = '\0';
  run_ticks(&self, 2);
  assert_true(rpg_is_resimulating(self.world));
  run_ticks(&self, 1);
  assert_false(rpg_is_resimulating(self.world));
  assert_string_equal(self.said, "0\tlate\n1\ta\n1\tb\n2\tlast\n");

  OK(rpg_runtime_forget_inputs(self.runtime, 2));
  OK(rpg_restore(self.world, start, NULL));
  self.said[0] = '\0';
  run_ticks(&self, 3);
  assert_string_equal(self.said, "2\tlast\n");
  rpg_snapshot_release(start);
  rpg_runtime_destroy(self.runtime);
}

static void inputs_do_not_pile_up_in_a_game_without_snapshots(void **state) {
  (void)state;
  enum { BUFFER_SIZE = 10 << 20, INPUTS = 4000 };
  char word[4000] = "";
  memset(word, 'a', sizeof word - 1);
  void *buffer = test_malloc(BUFFER_SIZE);
  rpg_world_def def = rpg_default_world_def();
  def.limits.memory = 2 << 20;
  OK(rpg_buffer_allocator(buffer, BUFFER_SIZE, &def.allocator));
  scene self;
  open_scene_in(&self, def);
  run_script(&self,
             "rpg.var('heard', 0); rpg.event('say'); rpg.spawn('hero')\n"
             "rpg.rule('ears', { on = 'say', run = function(e) e.heard = e.heard + 1 end })");
  for (int tick = 1; tick <= INPUTS; tick++) {
    add_word(&self, tick, 0, word);
    run_ticks(&self, 1);
  }
  assert_int_equal(value_of(&self, 1, "heard"), RPG_INT(INPUTS));
  rpg_runtime_destroy(self.runtime);
  test_free(buffer);
}

static void a_load_that_goes_back_abandons_inputs_until_a_restore_undoes_it(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  run_ticks(&self, 1);
  OK(apply_code(&self, "quick = rpg.save()"));
  rpg_snapshot *start = take(&self);
  add_word(&self, 2, 0, "done");
  add_word(&self, 4, 0, "pending");
  run_ticks(&self, 2);
  OK(apply_code(&self, "rpg.load(quick)"));
  add_word(&self, 3, 0, "new");
  OK(rpg_runtime_remove_inputs(self.runtime, 2, 0));
  run_ticks(&self, 4);
  assert_string_equal(self.said, "1\tdone\n2\tnew\n");

  OK(rpg_restore(self.world, start, NULL));
  self.said[0] = '\0';
  run_ticks(&self, 4);
  assert_string_equal(self.said, "1\tdone\n3\tpending\n");

  OK(apply_code(&self, "rpg.reset()"));
  OK(rpg_runtime_forget_inputs(self.runtime, 0));
  OK(rpg_restore(self.world, start, NULL));
  self.said[0] = '\0';
  run_ticks(&self, 4);
  assert_string_equal(self.said, "");
  rpg_snapshot_release(start);
  rpg_runtime_destroy(self.runtime);
}

static void a_reset_abandons_inputs_and_a_load_that_goes_forward_keeps_them(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  add_word(&self, 1, 0, "old");
  add_word(&self, 4, 0, "abandoned");
  run_ticks(&self, 3);
  OK(apply_code(&self, "later = rpg.save(); rpg.reset()"));
  run_script(&self, content);
  add_word(&self, 4, 0, "early");
  run_ticks(&self, 1);
  OK(apply_code(&self, "rpg.load(later)"));
  run_ticks(&self, 1);
  assert_string_equal(self.said, "0\told\n3\tearly\n");
  rpg_runtime_destroy(self.runtime);
}

static void a_scheduled_load_happens_once(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  OK(apply_code(&self, "quick = rpg.save()"));
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_CODE;
  input.tick = 3;
  input.code = "rpg.load(quick)";
  OK(rpg_runtime_add_input(self.runtime, &input));
  add_word(&self, 3, 1, "too late");
  run_ticks(&self, 7);
  assert_int_equal(rpg_now(self.world), 5);
  assert_string_equal(self.said, "");
  rpg_runtime_destroy(self.runtime);
}

static void assignments_entities_and_code_apply_at_once(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  rpg_input_def input = event_input(0, "gold", NULL);
  input.kind = RPG_INPUT_ASSIGNMENT;
  const rpg_number numbers[] = {1, -RPG_INT(7) / 2, RPG_NUMBER_MAX - 1, RPG_NUMBER_MIN};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    input.name = i % 2 ? "gold" : "luck";
    input.value = numbers[i];
    OK(rpg_runtime_apply_input(self.runtime, &input));
    assert_int_equal(value_of(&self, 1, input.name), numbers[i]);
  }
  input.entity = 9;
  assert_int_equal(rpg_runtime_apply_input(self.runtime, &input), RPG_REFUSED_GONE);

  OK(apply_code(&self, "rpg.spawn('wolf')"));
  rpg_input_field whom = {"whom", {.type = RPG_PLAIN_ENTITY, .entity = 2}};
  input = event_input(0, "say", &whom);
  OK(rpg_runtime_apply_input(self.runtime, &input));
  whom.value.entity = 9;
  OK(rpg_runtime_apply_input(self.runtime, &input));
  assert_string_equal(self.said, "0\twolf\n0\tnil\n");
  rpg_runtime_destroy(self.runtime);
}

static void a_wrong_input_is_an_error_or_a_report(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  rpg_input_def input = event_input(1, "sya", NULL);
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_UNKNOWN, "mean 'say'");
  input = event_input(0, "say", NULL);
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "1 or more");
  rpg_input_field field = {"word", {.type = RPG_PLAIN_TEXT}};
  input = event_input(1, "say", &field);
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "null text");
  field.value.text = "\xff";
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "UTF-8");
  FAILS(self, rpg_runtime_add_input(self.runtime, NULL), RPG_ERROR_ARGUMENT, "default_input");
  FAILS(self, apply_code(&self, "rpg.tick()"), RPG_ERROR_SCRIPT, "main script");
  assert_int_equal(rpg_runtime_add_input(NULL, &input), RPG_ERROR_ARGUMENT);

  input = event_input(1, "died", NULL);
  OK(rpg_runtime_add_input(self.runtime, &input));
  run_ticks(&self, 1);
  assert_int_equal(rpg_reports(self.world).count, 1);
  assert_mentions(self.said, "an input");
  rpg_runtime_destroy(self.runtime);
}

static void each_flaw_of_an_input_is_named(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, content);
  rpg_input_def input = event_input(1, "thunder", NULL);
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_UNKNOWN, "event 'thunder'");
  input.kind = RPG_INPUT_IMPORT + 1;
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "kind is none");
  rpg_input_field field = {"", {.type = RPG_PLAIN_NIL}};
  input = event_input(1, "say", &field);
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "has no name");
  char long_name[RPG_MAX_NAME_LENGTH + 2] = "";
  field = (rpg_input_field){memset(long_name, 'a', RPG_MAX_NAME_LENGTH + 1),
                            {RPG_PLAIN_NUMBER, 0, NULL, 0}};
  FAILS(self, rpg_runtime_apply_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "255");
  field = (rpg_input_field){"word", {.type = RPG_PLAIN_ENTITY + 1}};
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "'word' has none");
  input.field_count = RPG_MAX_INPUT_FIELDS + 1;
  FAILS(self, rpg_runtime_add_input(self.runtime, &input), RPG_ERROR_ARGUMENT, "too many fields");
  FAILS(self, apply_code(&self, "hero ="), RPG_ERROR_SCRIPT, "(input):1:");

  /* Its value was declared when it was added, and is not when it is due. */
  input = event_input(1, "gold", NULL);
  input.kind = RPG_INPUT_ASSIGNMENT;
  OK(rpg_runtime_add_input(self.runtime, &input));
  run_script(&self, "rpg.reset(); rpg.spawn('hero')");
  assert_string_equal(self.said, "");
  run_ticks(&self, 1);
  assert_mentions(self.said, "an input, tick 0: unknown stat 'gold'");
  rpg_runtime_destroy(self.runtime);
}

static void rules_read_the_fields_of_an_input(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "rpg.event('say'); rpg.spawn('hero')\n"
                    "rpg.rule('loud', { on = 'say', when = 'ev.volume > 5 and not ev.aside',\n"
                    "  run = function(_, ev) print(ev.volume, ev.word) end })");
  for (int volume = 5; volume <= 6; volume++) {
    const rpg_input_field fields[] = {
        {"word", {.type = RPG_PLAIN_NIL}},
        {"volume", {.type = RPG_PLAIN_NUMBER, .number = RPG_INT(volume)}}};
    rpg_input_def input = event_input(1, "say", fields);
    input.field_count = 2;
    OK(rpg_runtime_add_input(self.runtime, &input));
  }
  run_ticks(&self, 1);
  assert_string_equal(self.said, "6\tnil\n");
  rpg_runtime_destroy(self.runtime);
}

static void echo(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context, (void)world;
  call->result_count = call->argument_count;
  memcpy(call->results, call->arguments, call->argument_count * sizeof(rpg_plain));
}

static void meddle(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context;
  rpg_snapshot *snapshot = NULL;
  assert_int_equal(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshot), RPG_ERROR_STATE);
  assert_int_equal(rpg_despawn(world, rpg_entity_by_number(world, 1)), RPG_ERROR_STATE);
  call->error = rpg_error_message(world);
}

static void host_functions_take_and_give_plain_values(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  OK(rpg_runtime_add_host_function(self.runtime, "echo", echo, NULL));
  OK(rpg_runtime_add_host_function(self.runtime, "meddle", meddle, NULL));
  FAILS(self, rpg_runtime_add_host_function(self.runtime, "echo", echo, NULL), RPG_ERROR_DUPLICATE,
        "'echo'");
  run_script(&self, content);
  run_script(&self, "print(rpg.host.echo(1, 0.25, nil, false, 'a'))\n"
                    "print(rpg.host.echo(hero) == hero)");
  assert_string_equal(self.said, "1\t0.25\tnil\tfalse\ta\ntrue\n");
  FAILS(self, try_script(&self, "rpg.host.ecko()"), RPG_ERROR_SCRIPT,
        "main:1: unknown host function 'ecko' (did you mean 'echo'?)");
  FAILS(self, try_script(&self, "rpg.host.echo({})"), RPG_ERROR_SCRIPT, "got table");
  FAILS(self, try_script(&self, "rpg.host.echo(0 / 0)"), RPG_ERROR_SCRIPT, "out of range");
  FAILS(self, try_script(&self, "rpg.host.meddle()"), RPG_ERROR_SCRIPT, "cannot be changed");
  rpg_runtime_destroy(self.runtime);
}

static void answer_badly(void *context, rpg_world *world, rpg_host_call *call) {
  (void)context, (void)world;
  call->results[0] = (rpg_plain){.type = RPG_PLAIN_TEXT};
  call->result_count = (size_t)(call->arguments[0].number / RPG_ONE);
}

static void a_host_function_that_oversteps_is_a_script_error(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  OK(rpg_runtime_add_host_function(self.runtime, "give", answer_badly, NULL));
  FAILS(self, try_script(&self, "rpg.host.give(1)"), RPG_ERROR_SCRIPT, "or a null text");
  FAILS(self, try_script(&self, "rpg.host.give(17)"), RPG_ERROR_SCRIPT, "too many results");
  FAILS(self, try_script(&self, "rpg.host.give(table.unpack({}, 1, 17))"), RPG_ERROR_SCRIPT,
        "rpg.host.give takes at most 16 arguments");
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inputs_go_by_player_and_come_again_after_a_restore),
      cmocka_unit_test(inputs_do_not_pile_up_in_a_game_without_snapshots),
      cmocka_unit_test(a_load_that_goes_back_abandons_inputs_until_a_restore_undoes_it),
      cmocka_unit_test(a_reset_abandons_inputs_and_a_load_that_goes_forward_keeps_them),
      cmocka_unit_test(a_scheduled_load_happens_once),
      cmocka_unit_test(assignments_entities_and_code_apply_at_once),
      cmocka_unit_test(a_wrong_input_is_an_error_or_a_report),
      cmocka_unit_test(each_flaw_of_an_input_is_named),
      cmocka_unit_test(rules_read_the_fields_of_an_input),
      cmocka_unit_test(a_host_function_that_oversteps_is_a_script_error),
      cmocka_unit_test(host_functions_take_and_give_plain_values)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
