/* Mistakes that only C can make, since the script API has no way to say them. */
#include "rpg/engine.h"
#include "rpg/internal/script.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* These use a variable named `world`. */
#define NAME(text) rpg_intern(world, text)
#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)
#define FAILS(call, status, words)                                                                 \
  do {                                                                                             \
    assert_int_equal(call, status);                                                                \
    if (strstr(rpg_error_message(world), words) == NULL)                                           \
      fail_msg("'%s' lacks '%s'", rpg_error_message(world), words);                                \
  } while (false)

static int open_world(void **state) {
  rpg_world *world = NULL;
  OK(rpg_world_create(NULL, &world));
  rpg_stat_def attack = rpg_default_stat_def();
  attack.name = "attack";
  OK(rpg_define_stat(world, &attack));
  rpg_resource_def hp = rpg_default_resource_def();
  hp.name = "hp";
  hp.max = "100";
  hp.life = true;
  OK(rpg_define_resource(world, &hp));
  rpg_variable_def up = rpg_default_variable_def();
  up.name = "up";
  up.is_boolean = true;
  OK(rpg_define_variable(world, &up));
  OK(rpg_define_event(world, "ping", NULL));
  rpg_spawn_def hero = rpg_default_spawn_def();
  hero.name = "hero";
  OK(rpg_spawn(world, &hero, NULL));
  *state = world;
  return 0;
}

static int close_world(void **state) {
  OK(rpg_world_check(*state));
  return rpg_world_destroy(*state);
}

static void only_what_is_stored_can_be_assigned(void **state) {
  rpg_world *world = *state;
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  FAILS(rpg_set(world, hero, NAME("attack"), 0), RPG_ERROR_ARGUMENT, "'attack'");
  FAILS(rpg_set(world, hero, NAME("alive"), 0), RPG_ERROR_ARGUMENT, "'alive'");
  FAILS(rpg_set(world, hero, NAME("up"), RPG_INT(2)), RPG_ERROR_ARGUMENT, "'up' is a boolean");
  FAILS(rpg_remove(world, RPG_HANDLE(hero)), RPG_ERROR_ARGUMENT, "can be removed");
}

static void count_call(void *context, rpg_world *world, rpg_call *call) {
  (void)world, (void)call;
  ++*(int *)context;
}

static void a_def_may_not_contradict_itself(void **state) {
  rpg_world *world = *state;
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  const rpg_modifier_def aimless = rpg_default_modifier_def();
  FAILS(rpg_modify(world, hero, (rpg_modifier_list){&aimless, 1}, NULL, NULL), RPG_ERROR_ARGUMENT,
        "either a stat or a tag");

  rpg_rule_def rule = rpg_default_rule_def();
  rule.each = "player";
  rule.run = rpg_register_callback(world, count_call, NULL);
  assert_int_equal(rpg_register_callback(world, count_call, NULL).handler, rule.run.handler);
  rpg_buff_def buff = rpg_default_buff_def();
  buff.effect.name = "rage";
  buff.effect.rules = &rule;
  buff.effect.rule_count = 1;
  FAILS(rpg_define_buff(world, &buff), RPG_ERROR_ARGUMENT, "takes no `each`");
  rule.each = NULL;
  buff.effect.shield = (rpg_shield_def){.amount = "5", .resource = "hp", .share = RPG_ONE};
  FAILS(rpg_define_buff(world, &buff), RPG_ERROR_ARGUMENT, "either an amount or a resource");
  buff.effect.shield.resource = NULL;
  OK(rpg_define_buff(world, &buff));

  rpg_apply_def none = rpg_default_apply_def();
  none.stacks = 0;
  FAILS(rpg_apply(world, hero, NAME("rage"), &none, NULL), RPG_ERROR_ARGUMENT, "at least 1");

  rpg_chase_def endless = rpg_default_chase_def();
  endless.target = "5";
  FAILS(rpg_chase(world, hero, NAME("x"), &endless), RPG_ERROR_ARGUMENT, "a rate or a duration");

  rpg_emit_def emit = rpg_default_emit_def();
  emit.fields = (rpg_field_list){
      &(rpg_field){.name = NAME("cry"), .type = RPG_FIELD_TEXT, .text = "\xff"}, 1};
  FAILS(rpg_emit(world, hero, NAME("ping"), &emit), RPG_ERROR_ARGUMENT, "UTF-8");
}

static void overreach(void *context, rpg_world *world, rpg_call *call) {
  if (call->kind == RPG_CALL_START) {
    FAILS(rpg_own(world, RPG_HANDLE(call->entity)), RPG_ERROR_ARGUMENT, "own");
    OK(rpg_wait(world, 0, RPG_WAIT_IGNORE_CONDITIONS));
    FAILS(rpg_wait(world, 0, RPG_WAIT_IGNORE_CONDITIONS), RPG_ERROR_STATE, "must now return");
  }
  ++*(int *)context;
}

static void interfere(void *world, rpg_name name, rpg_entity_id subject, const rpg_event *event) {
  (void)name, (void)subject;
  FAILS(rpg_event_cancel(world, event), RPG_ERROR_STATE, "cannot be cancelled from here");
}

static void a_rule_and_an_observer_keep_to_their_parts(void **state) {
  rpg_world *world = *state;
  int calls = 0;
  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "greedy";
  rule.on = "ping";
  rule.run = rpg_register_callback(world, overreach, &calls);
  rpg_set_observer(world, interfere, world);
  OK(rpg_define_rule(world, &rule));
  OK(rpg_emit(world, rpg_find_entity(world, "hero"), NAME("ping"), NULL));
  OK(rpg_tick(world));
  OK(rpg_tick(world));
  assert_int_equal(calls, 2); /* the start, and one resumption */
}

static void a_formula_reads_the_fields_of_a_hosts_event(void **state) {
  rpg_world *world = *state;
  int runs = 0;
  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "loud";
  rule.on = "ping";
  rule.when =
      (rpg_condition_list){&(rpg_condition_def){.formula = "ev.volume - ev.damping > 5"}, 1};
  rule.run = rpg_register_callback(world, count_call, &runs);
  OK(rpg_define_rule(world, &rule));
  for (int volume = 5; volume <= 7; volume++) {
    rpg_emit_def emit = rpg_default_emit_def();
    emit.fields =
        (rpg_field_list){&(rpg_field){.name = NAME("volume"), .number = RPG_INT(volume)}, 1};
    OK(rpg_emit(world, rpg_find_entity(world, "hero"), NAME("ping"), &emit));
  }
  OK(rpg_tick(world));
  assert_int_equal(runs, 2);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_world, close_world)
  const struct CMUnitTest tests[] = {TEST(only_what_is_stored_can_be_assigned),
                                     TEST(a_def_may_not_contradict_itself),
                                     TEST(a_rule_and_an_observer_keep_to_their_parts),
                                     TEST(a_formula_reads_the_fields_of_a_hosts_event)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
