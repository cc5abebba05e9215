/* What a tool can ask about rules and auras. */
#include "embedding.h"

#include <stdio.h>

static rpg_explained_rule_list rules_of(rpg_world *world, rpg_entity_id entity, size_t count) {
  rpg_explained_rule_list rules;
  OK(rpg_explain_rules(world, entity, &rules));
  assert_int_equal(rules.count, count);
  return rules;
}

/* Runs the script, after which the hero has one rule. */
static void expect_after(rpg_runtime *runtime, const char *script, rpg_rule_state state,
                         const char *why) {
  rpg_world *world = rpg_runtime_world(runtime);
  run_script(runtime, script);
  while (rpg_runtime_wants_tick(runtime))
    OK(rpg_runtime_tick(runtime));
  const rpg_explained_rule *rule = rules_of(world, rpg_find_entity(world, "hero"), 1).items;
  assert_string_equal(rule->why, why);
  assert_int_equal(rule->state, state);
}

static void an_ongoing_rule_is_explained_in_each_state(void **state) {
  expect_after(*state,
               "rpg.rule('flee', { each = true, when = { 'alive', 'hp < 30' }, run = function()"
               "  rpg.wait(0.1); rpg.wait_until('hp < 5', 1)"
               "  rpg.wait_event('sound', { of = wolf }) end })",
               RPG_RULE_IDLE, "'hp < 30' is false: hp is 100");
  expect_after(*state, "hero.hp = 20", RPG_RULE_DUE, "it triggers in the next tick");
  expect_after(*state, "rpg.tick(4)", RPG_RULE_WAITING, "for 0.05 s more");
  expect_after(*state, "rpg.tick(3)", RPG_RULE_WAITING, "until 'hp < 5', at most 1 s more");
  expect_after(*state, "rpg.tick(60)", RPG_RULE_WAITING, "for 'sound' of wolf");
  expect_after(*state, "wolf:emit('sound'); rpg.tick()", RPG_RULE_IDLE,
               "it has triggered, and must turn false to do so again");
}

static void expect_false_part(rpg_runtime *runtime, const char *options, const char *why) {
  char script[512];
  snprintf(
      script, sizeof script,
      "rpg.reset(); rpg.var('a', 1); rpg.var('ab', 2); rpg.var('up', false); rpg.event('ping');"
      "rpg.buff('rage', { params = { need = 5 }, rules = { { run = print, %s } } })"
      "rpg.spawn('hero'):apply('rage')",
      options);
  expect_after(runtime, script, RPG_RULE_IDLE, why);
}

static void the_false_part_of_a_condition_is_named_with_its_inputs(void **state) {
  expect_false_part(*state, "when = 'alive and up and a > 3'", "'up' is false");
  expect_false_part(*state, "when = 'a > 0 and max(ab, a) + a > need'",
                    "'max(ab, a) + a > need' is false: ab is 2, a is 1, need is 5");
  expect_false_part(*state, "when = 'alive and up or a > 3'",
                    "'alive and up or a > 3' is false: alive is true, up is false, a is 1");
  expect_false_part(*state, "when = 'alive and (up or a > 3 and alive)'",
                    "'(up or a > 3 and alive)' is false: up is false, a is 1, alive is true");
  expect_false_part(
      *state, "when = 'world.a < stacks_of(\"rage\")'",
      "'world.a < stacks_of(\"rage\")' is false: world.a is 1, stacks_of(\"rage\") is 1");
  expect_false_part(*state, "when = 'alive and not（a＞0 and true）'",
                    "'not（a＞0 and true）' is false: a is 1");
  expect_false_part(*state, "on = 'ping', when = 'ev.loud and not alive'",
                    "it starts on 'ping', but 'not alive' is false: alive is true");
}

static void an_effects_event_rule_is_explained(void **state) {
  expect_after(*state,
               "rpg.buff('wary', { when = 'hp > 50', rules = { { on = 'sound', when = 'alive',"
               "  run = function() rpg.wait(1) end } } }); hero:apply('wary')",
               RPG_RULE_IDLE, "it starts on 'sound', if 'alive'");
  expect_after(*state, "hero:emit('sound'); hero:emit('sound'); rpg.tick()", RPG_RULE_WAITING,
               "for 1 s more (and 1 more)");
  expect_after(*state, "rpg.load((rpg.save()))", RPG_RULE_WAITING, "for 1 s more (and 1 more)");
  expect_after(*state, "rpg.load(rpg.save(), { on_load = { wary = 'restart' } })", RPG_RULE_WAITING,
               "to start again after a load (and 1 more)");
  expect_after(*state, "hero.hp = 1", RPG_RULE_OFF, "its effect is dormant");
}

static void explaining_calls_no_script_and_keeps_to_the_subject(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  expect_after(
      *state,
      "rpg.rule('dawn', { run = print }); rpg.rule('howl', { each = 'beast', run = print })"
      "rpg.rule('trap', { each = true, when = error, run = print })",
      RPG_RULE_IDLE, "its function has yet to be true");
  assert_string_equal(rules_of(world, rpg_world_entity(world), 1).items->label, "rule 'dawn'");
  assert_int_equal(rpg_explain_rules(NULL, rpg_world_entity(world), NULL), RPG_ERROR_ARGUMENT);
}

static void auras_are_listed_unless_dormant(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  run_script(*state, "rpg.buff('war cry', { when = 'hp > 50',"
                     "  aura = { buff = 'rage', radius = 'attack / 4' } })"
                     "hero:apply('war cry'); wolf:apply('war cry'); hero.hp = 1");
  const rpg_entity_id wolf = rpg_find_entity(world, "wolf");
  rpg_aura_list auras;
  OK(rpg_list_auras(world, &auras));
  assert_int_equal(auras.count, 1);
  assert_true(RPG_SAME(auras.items->carrier, wolf));
  assert_int_equal(auras.items->radius, RPG_INT(10) / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(an_ongoing_rule_is_explained_in_each_state),
      RUNTIME_TEST(the_false_part_of_a_condition_is_named_with_its_inputs),
      RUNTIME_TEST(an_effects_event_rule_is_explained),
      RUNTIME_TEST(explaining_calls_no_script_and_keeps_to_the_subject),
      RUNTIME_TEST(auras_are_listed_unless_dormant),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
