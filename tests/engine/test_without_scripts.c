/* A whole game in C, linked to the engine alone: definitions, a hook and a rule that waits. */
#include "rpg/engine.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define OK(...) assert_int_equal((__VA_ARGS__), RPG_OK)

static void halve_damage(void *context, rpg_world *world, rpg_call *call) {
  (void)context;
  OK(rpg_event_set_amount(world, call->event, call->event->amount / 2));
}

/* Guards at once, then heals twice, a second apart. `state` counts the steps. */
static void last_stand(void *context, rpg_world *world, rpg_call *call) {
  if (call->kind == RPG_CALL_ABORT) {
    ++*(int *)context;
    return;
  }
  if (call->kind == RPG_CALL_START) {
    rpg_effect_id guard;
    OK(rpg_apply(world, call->entity, rpg_intern(world, "guard"), NULL, &guard));
    OK(rpg_own(world, RPG_HANDLE(guard)));
  } else {
    rpg_heal_def heal = rpg_default_heal_def();
    heal.amount = RPG_INT(20);
    OK(rpg_heal(world, call->entity, &heal, NULL));
  }
  if (call->state++ < 2)
    OK(rpg_wait(world, RPG_ONE, RPG_WAIT_IGNORE_CONDITIONS));
}

static void define_values(rpg_world *world) {
  rpg_stat_def attack = rpg_default_stat_def();
  attack.name = "attack";
  attack.base = "10";
  OK(rpg_define_stat(world, &attack));
  rpg_resource_def hp = rpg_default_resource_def();
  hp.name = "hp";
  hp.max = "100";
  hp.life = true;
  OK(rpg_define_resource(world, &hp));
}

static void define_content(rpg_world *world, int *aborts) {
  rpg_modifier_def sharp = rpg_default_modifier_def();
  sharp.stat = "attack";
  sharp.operation = RPG_OP_ADD;
  sharp.value = RPG_INT(8);
  rpg_item_def sword = rpg_default_item_def();
  sword.effect.name = "sword";
  sword.effect.modifiers = (rpg_modifier_list){&sharp, 1};
  sword.slot = "hand";
  OK(rpg_define_item(world, &sword));

  rpg_spawn_def knight = rpg_default_spawn_def();
  knight.name = "knight";
  knight.items = &(rpg_item){.base = rpg_intern(world, "sword"), .level = RPG_ONE};
  knight.item_count = 1;
  OK(rpg_define_archetype(world, &knight, NULL));

  rpg_buff_def guard = rpg_default_buff_def();
  guard.effect.name = "guard";
  guard.effect.hooks =
      &(rpg_named_callback){"taking_damage", rpg_register_callback(world, halve_damage, NULL)};
  guard.effect.hook_count = 1;
  OK(rpg_define_buff(world, &guard));

  rpg_rule_def rule = rpg_default_rule_def();
  rule.name = "last stand";
  rule.each = RPG_EVERY_ENTITY;
  rule.when = (rpg_condition_list){&(rpg_condition_def){.formula = "hp < 30"}, 1};
  rule.run = rpg_register_callback(world, last_stand, aborts);
  OK(rpg_define_rule(world, &rule));
}

static int64_t read_int(rpg_world *world, rpg_entity_id entity, const char *name) {
  int64_t value = 0;
  OK(rpg_get_int(world, entity, rpg_intern(world, name), &value));
  return value;
}

static void hit(rpg_world *world, rpg_entity_id target, int amount) {
  rpg_hit_def def = rpg_default_hit_def();
  def.amount = RPG_INT(amount);
  OK(rpg_damage(world, target, &def, NULL));
}

static void a_game_needs_no_scripts(void **state) {
  (void)state;
  rpg_world *world = NULL;
  int aborts = 0;
  OK(rpg_world_create(NULL, &world));
  OK(rpg_set_catch_up(world, 10));
  define_values(world);
  define_content(world, &aborts);
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "hero";
  def.archetype = rpg_intern(world, "knight");
  rpg_entity_id hero;
  OK(rpg_spawn(world, &def, &hero));
  assert_int_equal(read_int(world, hero, "attack"), 18);

  hit(world, hero, 80);
  OK(rpg_tick(world));
  hit(world, hero, 10);
  assert_int_equal(read_int(world, hero, "hp"), 15);
  OK(rpg_advance(world, 1, NULL));
  assert_int_equal(read_int(world, hero, "hp"), 35);
  OK(rpg_advance(world, 1, NULL));
  hit(world, hero, 40); /* the run has ended, and its guard with it */
  assert_int_equal(read_int(world, hero, "hp"), 15);

  OK(rpg_tick(world));
  OK(rpg_despawn(world, hero));
  assert_int_equal(aborts, 1);
  assert_int_equal(rpg_reports(world).count, 0);
  OK(rpg_world_check(world));
  rpg_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_game_needs_no_scripts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
