/* Abilities, steps and triggers as a game in C uses them. The world ticks 60 times a second. */
#include "embedding.h"

#include <stdio.h>

#define HERO rpg_find_entity(world, "hero")
#define WOLF rpg_find_entity(world, "wolf")
#define REFUSED(call, words)                                                                       \
  do {                                                                                             \
    assert_true(RPG_IS_ERROR(call));                                                               \
    assert_non_null(strstr(rpg_error_message(world), words));                                      \
  } while (false)

typedef struct call_log {
  int calls;
  rpg_entity_id caster;
  rpg_target target;
  char trace[1024];
} call_log;

static void note_use(void *context, rpg_world *world, rpg_call *call) {
  (void)world;
  call_log *seen = context;
  assert_int_equal(call->kind, RPG_CALL_ABILITY);
  seen->calls++;
  seen->caster = call->entity;
  seen->target = *call->target;
}

static void note_line(void *context, const rpg_trace_line *line) {
  call_log *seen = context;
  const size_t used = strlen(seen->trace);
  if (strcmp(line->topic, "ability") == 0)
    snprintf(seen->trace + used, sizeof seen->trace - used, "%d %s: %s\n", (int)line->tick,
             line->entity_name, line->text);
}

static void run_ticks(rpg_runtime *runtime, int count) {
  for (int i = 0; i < count; i++)
    assert_int_equal(rpg_runtime_tick(runtime), RPG_OK);
}

static rpg_number value_of(rpg_world *world, rpg_entity_id entity, const char *name) {
  rpg_number value = 0;
  OK(rpg_get(world, entity, NAME(name), &value));
  return value;
}

/* "dash" is open to all, and "bolt" is learned. They share "global". */
static rpg_world *define_abilities(rpg_runtime *runtime, call_log *seen) {
  static const char *const SHARED[] = {"global"};
  static const char *const FLAGS[] = {"stunned"};
  rpg_world *world = rpg_runtime_world(runtime);
  run_script(runtime, "rpg.flag('stunned')");
  rpg_cooldown_def global = rpg_default_cooldown_def();
  global.name = "global";
  global.duration = "0.5";
  global.starts_with_cast = true;
  OK(rpg_define_cooldown(world, &global));
  rpg_ability_def def = rpg_default_ability_def();
  def.name = "dash";
  def.cooldown = "4";
  def.charges = "2";
  def.shares = (rpg_text_list){SHARED, 1};
  def.on_use = rpg_register_callback(world, note_use, seen);
  OK(rpg_define_ability(world, &def));
  def.name = "bolt";
  def.learned = true;
  def.charges = NULL;
  def.cast_time = "1";
  def.range = "5";
  def.costs = &(rpg_named_formula){"hp", "10 * bolt_level"};
  def.cost_count = 1;
  def.interrupted_by = (rpg_text_list){FLAGS, 1};
  OK(rpg_define_ability(world, &def));
  return world;
}

static void a_callback_gets_the_caster_and_an_entity_a_point_or_neither(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  const rpg_target targets[] = {
      {.entity = WOLF}, {.is_point = true, .point.y = RPG_ONE}, {.is_point = false}};
  OK(rpg_learn_ability(world, HERO, NAME("bolt"), RPG_INT(2)));
  for (int i = 0; i < 3; i++) {
    OK(rpg_use_ability(world, HERO, NAME("bolt"), i < 2 ? &targets[i] : NULL, NULL));
    run_ticks(*state, 59);
    assert_int_equal(seen.calls, i);
    run_ticks(*state, 1);
    assert_int_equal(seen.calls, i + 1);
    assert_true(RPG_SAME(seen.caster, HERO) && RPG_SAME(seen.target.entity, targets[i].entity));
    assert_int_equal(seen.target.is_point, targets[i].is_point);
    assert_int_equal(seen.target.point.y, targets[i].point.y);
    OK(rpg_reset_cooldown(world, HERO, NAME("bolt")));
  }
  assert_int_equal(value_of(world, HERO, "hp"), RPG_INT(40));
}

static void assert_refusal(rpg_world *world, const rpg_target *target, rpg_status refusal) {
  rpg_name blockers[2] = {{0}};
  assert_int_equal(rpg_can_use_ability(world, HERO, NAME("bolt"), target, &blockers[0]), refusal);
  assert_int_equal(rpg_use_ability(world, HERO, NAME("bolt"), target, &blockers[1]), refusal);
  const rpg_name expected = refusal == RPG_REFUSED_BLOCKED ? NAME("stunned") : (rpg_name){0};
  assert_true(RPG_SAME(blockers[0], expected) && RPG_SAME(blockers[1], expected));
}

static void refusals_come_in_their_order(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  const rpg_target wolf = {.entity = WOLF};
  run_script(*state, "wolf.x = 50; rpg.ability('wait', { cast_time = 9 })"
                     "rpg.use_ability(hero, 'dash'); rpg.use_ability(hero, 'wait')"
                     "hero.hp = 10; stun = hero:modify({ 'stunned', set = true })");
  assert_refusal(world, &wolf, RPG_REFUSED_BLOCKED);
  run_script(*state, "stun:remove()");
  assert_refusal(world, &wolf, RPG_REFUSED_CASTING);
  OK(rpg_interrupt(world, HERO, NULL));
  assert_int_equal(rpg_interrupt(world, HERO, NULL), RPG_REFUSED_IDLE);
  assert_refusal(world, &wolf, RPG_REFUSED_UNLEARNED);
  OK(rpg_learn_ability(world, HERO, NAME("bolt"), RPG_ONE));
  assert_refusal(world, &wolf, RPG_REFUSED_COOLDOWN);
  OK(rpg_reset_cooldown(world, HERO, NAME("global")));
  assert_refusal(world, &wolf, RPG_REFUSED_COST);
  run_script(*state, "hero.hp = 11");
  assert_refusal(world, &wolf, RPG_REFUSED_RANGE);
  OK(rpg_despawn(world, wolf.entity));
  assert_refusal(world, &wolf, RPG_REFUSED_TARGET);
  run_script(*state, "wolf = nil; collectgarbage()");
  run_ticks(*state, 3);
  assert_refusal(world, &wolf, RPG_REFUSED_TARGET);
  run_script(*state, "hero.hp = 0");
  assert_refusal(world, &wolf, RPG_REFUSED_DEAD);
  assert_int_equal(seen.calls, 1);
}

static void a_list_has_what_an_action_bar_shows(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  rpg_ability_list list;
  OK(rpg_use_ability(world, HERO, NAME("dash"), NULL, NULL));
  run_ticks(*state, 90);
  OK(rpg_list_abilities(world, HERO, &list));
  assert_int_equal(list.count, 1);
  const rpg_ability_info dash = list.items[0];
  assert_true(RPG_SAME(dash.name, NAME("dash")) && dash.readiness == RPG_OK);
  assert_true(dash.level == RPG_NONE && dash.charges == RPG_ONE && dash.max_charges == RPG_INT(2));
  assert_true(dash.cooldown == RPG_INT(4) && dash.ready_in == RPG_INT(5) / 2);

  OK(rpg_learn_ability(world, HERO, NAME("bolt"), RPG_INT(3)));
  OK(rpg_use_ability(world, HERO, NAME("bolt"), NULL, NULL));
  OK(rpg_list_abilities(world, HERO, &list));
  assert_int_equal(list.count, 2);
  assert_true(!list.items[0].is_casting && list.items[0].readiness == RPG_REFUSED_CASTING);
  assert_true(list.items[1].is_casting && list.items[1].level == RPG_INT(3));
  rpg_ability_info bolt;
  run_script(*state, "hero:modify({ 'stunned', set = true })");
  OK(rpg_inspect_ability(world, HERO, NAME("bolt"), &bolt));
  assert_true(!bolt.is_casting && RPG_SAME(bolt.blocker, NAME("stunned")));
}

static rpg_ability_view viewed(const rpg_snapshot *snapshot, const char *name, size_t count) {
  rpg_entity_view *view = NULL;
  rpg_ability_view found = {0};
  assert_int_equal(rpg_snapshot_view(snapshot, 1, &view), RPG_OK);
  assert_int_equal(view->ability_count, count);
  for (size_t i = 0; i < count; i++)
    found = strcmp(view->abilities[i].name, name) == 0 ? view->abilities[i] : found;
  rpg_entity_view_free(view);
  return found;
}

static void a_snapshot_shows_cooldowns_as_the_clock_has_them(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  rpg_snapshot *snapshots[3];
  OK(rpg_learn_ability(world, HERO, NAME("bolt"), RPG_INT(3)));
  OK(rpg_use_ability(world, HERO, NAME("dash"), NULL, NULL));
  run_ticks(*state, 15);
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &snapshots[0]));
  run_ticks(*state, 45);
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &snapshots[1]));
  run_ticks(*state, 60);
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshots[2]));

  assert_int_equal(viewed(snapshots[0], "global", 3).ready_in, RPG_ONE / 4);
  const rpg_ability_view bolt = viewed(snapshots[1], "bolt", 2);
  const rpg_ability_view dash = viewed(snapshots[1], "dash", 2);
  assert_true(bolt.level == RPG_INT(3) && bolt.charges == RPG_ONE && bolt.ready_in == 0);
  assert_true(dash.level == RPG_NONE && dash.charges == RPG_ONE && dash.spent == RPG_ONE);
  assert_true(dash.cooldown == RPG_INT(4) && dash.ready_in == RPG_INT(3));
  assert_int_equal(viewed(snapshots[2], "dash", 2).ready_in, RPG_INT(2));

  /* Nothing was written between these two. */
  rpg_diff *diff = NULL;
  OK(rpg_snapshot_diff(snapshots[1], snapshots[2], &diff));
  assert_true(diff->count > 0 && diff->items[0].entity == 1);
  rpg_diff_free(diff);

  OK(rpg_restore(world, snapshots[0], NULL));
  run_ticks(*state, 224);
  assert_int_equal(value_of(world, HERO, "dash_charges"), RPG_ONE);
  run_ticks(*state, 1);
  assert_int_equal(value_of(world, HERO, "dash_charges"), RPG_INT(2));
  for (int i = 0; i < 3; i++)
    rpg_snapshot_release(snapshots[i]);
}

static void the_trace_tells_each_step_of_an_ability(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  const rpg_target wolf = {.entity = WOLF};
  rpg_set_trace(world, note_line, &seen);
  assert_int_equal(rpg_use_ability(world, HERO, NAME("bolt"), &wolf, NULL), RPG_REFUSED_UNLEARNED);
  OK(rpg_learn_ability(world, HERO, NAME("bolt"), RPG_ONE));
  OK(rpg_use_ability(world, HERO, NAME("bolt"), NULL, NULL));
  OK(rpg_interrupt(world, HERO, "moved"));
  run_ticks(*state, 40);
  OK(rpg_use_ability(world, HERO, NAME("bolt"), &wolf, NULL));
  run_ticks(*state, 300);
  rpg_set_trace(world, NULL, NULL);
  assert_string_equal(seen.trace, "0 hero: 'bolt' refused: unlearned\n"
                                  "0 hero: began to cast 'bolt'\n"
                                  "0 hero: 'bolt' interrupted: moved\n"
                                  "30 hero: 'global' has a charge back\n"
                                  "40 hero: began to cast 'bolt' on wolf\n"
                                  "70 hero: 'global' has a charge back\n"
                                  "100 hero: used 'bolt' on wolf\n"
                                  "340 hero: 'bolt' has a charge back\n");
}

static rpg_status define_trait(rpg_world *world, const rpg_trigger_def *triggers, size_t count) {
  rpg_trait_def trait = rpg_default_trait_def();
  trait.effect.name = "fierce";
  trait.effect.triggers = triggers;
  trait.effect.trigger_count = count;
  trait.each = RPG_EVERY_ENTITY;
  return rpg_define_trait(world, &trait);
}

static void a_rolled_hit_goes_as_it_is_explained(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_trigger_def triggers[] = {rpg_default_trigger_def(), rpg_default_trigger_def()};
  triggers[0].name = "swing";
  triggers[0].changes = (rpg_event_changes_def){.roll_min = "attack", .roll_max = "attack"};
  triggers[1].on = "dealt_damage";
  triggers[1].apply.buff = "rage";
  OK(define_trait(world, triggers, 2));
  rpg_hit_def hit = rpg_default_hit_def();
  hit.amount = RPG_ONE;
  hit.source = HERO;
  hit.roll = true;
  rpg_hit_explanation explanation;
  OK(rpg_explain_damage(world, WOLF, &hit, &explanation));
  assert_true(explanation.outcome == RPG_OK && explanation.removed == RPG_INT(11));
  const rpg_explained_step swing = explanation.steps[1];
  assert_string_equal(swing.name, "swing");
  assert_string_equal(swing.from, "fierce");
  assert_true(swing.before == RPG_ONE && swing.after == RPG_INT(11) &&
              swing.parts[0] == swing.after);
  assert_non_null(strstr(explanation.text, "applies 'rage' to hero"));

  OK(rpg_damage(world, WOLF, &hit, NULL));
  assert_int_equal(value_of(world, WOLF, "hp"), RPG_INT(89));
  hit.ranges = &(rpg_damage_range){NAME("untyped"), RPG_INT(4), RPG_INT(4)};
  hit.range_count = 1;
  OK(rpg_damage(world, WOLF, &hit, NULL));
  assert_int_equal(value_of(world, WOLF, "hp"), RPG_INT(89 - 1 - 5));
}

/* tests/embedding/bad_input.c tries the arguments themselves. */
static void wrong_members_of_a_def_are_errors(void **state) {
  call_log seen = {0};
  rpg_world *world = define_abilities(*state, &seen);
  const rpg_text_list no_items = {NULL, 1};
  const rpg_text_list null_item = {(const char *[]){NULL}, 1};
  const rpg_named_formula nameless = {NULL, "1"};
  const rpg_ability_def abilities[] = {
      {.cost_count = 1},
      {.costs = &nameless, .cost_count = 1},
      {.costs = (rpg_named_formula[]){{"hp", "1"}, {"hp", "2"}}, .cost_count = 2},
      {.tags = no_items},
      {.shares = no_items},
      {.shares = null_item},
      {.blocked_by = no_items},
      {.interrupted_by = null_item},
      {.on_use = {99, 0}},
      {.channel_period = "1"}};
  for (size_t i = 0; i < sizeof abilities / sizeof *abilities; i++) {
    rpg_ability_def def = abilities[i];
    def.size = sizeof def;
    def.name = "odd";
    REFUSED(rpg_define_ability(world, &def), "ability 'odd'");
    assert_int_equal(rpg_get(world, HERO, NAME("odd_charges"), NULL), RPG_ERROR_UNKNOWN);
  }
  const rpg_trigger_def triggers[] = {
      {.changes.roll_min = "1"},
      {.on = "dealing_damage", .changes.tags = no_items},
      {.on = "dealing_damage", .changes = {.convert = "1", .type = "untyped", .order = null_item}},
      {.on = "died", .heal.amount = "1", .to = (rpg_recipient)3},
      {.on = "died", .damage = {.amount = "1", .tags = null_item}},
      {.on = "died", .apply = {.buff = "rage", .param_count = 1}},
      {.on = "died", .apply = {.buff = "rage", .params = &nameless, .param_count = 1}},
      {.on = "died", .run = {99, 0}}};
  for (size_t i = 0; i < sizeof triggers / sizeof *triggers; i++) {
    rpg_trigger_def def = triggers[i];
    def.size = sizeof def;
    REFUSED(define_trait(world, &def, 1), "trait 'fierce'");
  }
  REFUSED(define_trait(world, NULL, 1), "trait 'fierce'");
  REFUSED(define_trait(world, &(rpg_trigger_def){.on = "died", .heal.amount = "1"}, 1), "fierce");

  const rpg_target both = {.entity = WOLF, .is_point = true};
  const rpg_target nowhere = {.is_point = true, .point.z = RPG_NONE};
  REFUSED(rpg_use_ability(world, HERO, NAME("dash"), &both, NULL), "not both");
  REFUSED(rpg_can_use_ability(world, HERO, NAME("dash"), &nowhere, NULL), "the target's z");
  rpg_hit_def hit = rpg_default_hit_def();
  hit.ranges = &(rpg_damage_range){NAME("untyped"), RPG_ONE, 0};
  hit.range_count = 1;
  REFUSED(rpg_damage(world, WOLF, &hit, NULL), "rolled");
  hit.roll = true;
  REFUSED(rpg_explain_damage(world, WOLF, &hit, NULL), "backwards");
  hit.range_count = 0;
  REFUSED(rpg_damage(world, WOLF, &hit, NULL), "source");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(a_callback_gets_the_caster_and_an_entity_a_point_or_neither),
      RUNTIME_TEST(refusals_come_in_their_order),
      RUNTIME_TEST(a_list_has_what_an_action_bar_shows),
      RUNTIME_TEST(a_snapshot_shows_cooldowns_as_the_clock_has_them),
      RUNTIME_TEST(the_trace_tells_each_step_of_an_ability),
      RUNTIME_TEST(a_rolled_hit_goes_as_it_is_explained),
      RUNTIME_TEST(wrong_members_of_a_def_are_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
