/* Events, values and displays as a host hears of them. */
#include "embedding.h"

static rpg_notice_list tick_and_poll(rpg_runtime *runtime, size_t expected) {
  rpg_world *world = rpg_runtime_world(runtime);
  rpg_notice_list notices;
  OK(rpg_runtime_tick(runtime));
  OK(rpg_poll(world, &notices));
  assert_int_equal(notices.count, expected);
  assert_int_equal(notices.dropped, 0);
  return notices;
}

static void a_scripts_plain_fields_reach_the_host(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  OK(rpg_set_user_id(world, rpg_find_entity(world, "hero"), 77));
  run_script(*state, "hero:emit('sound', { name = 'cl' .. hero.name, volume = 0.5, loud = true,"
                     "  at = wolf, list = {}, nan = 0/0, [1] = 2 })"
                     "wolf:take_damage(1); hero:despawn()");
  const rpg_notice *notice = tick_and_poll(*state, 1).items;
  OK(rpg_runtime_tick(*state));
  OK(rpg_runtime_collect(*state, SIZE_MAX, NULL));
  assert_int_equal(notice->user_id, 77);
  assert_int_equal(notice->position.x, RPG_INT(3));
  const rpg_field_list fields = notice->event->fields;
  assert_int_equal(fields.count, 4);
  assert_string_equal(rpg_find_field(fields, NAME("name"))->text, "clhero");
  assert_int_equal(rpg_find_field(fields, NAME("volume"))->number, RPG_ONE / 2);
  assert_int_equal(rpg_find_field(fields, NAME("loud"))->type, RPG_FIELD_BOOLEAN);
  assert_true(RPG_SAME(rpg_find_field(fields, NAME("at"))->entity, rpg_find_entity(world, "wolf")));
  assert_null(rpg_find_field(fields, NAME("list")));
}

static void built_in_events_are_copied_whole(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, (rpg_name){0}));
  run_script(*state, "wolf:take_damage(130, { source = hero, tags = { 'bite' } })");
  const rpg_notice_list notices = tick_and_poll(*state, 4);
  const char *const order[] = {"took_damage", "dealt_damage", "died", "killed"};
  for (size_t i = 0; i < notices.count; i++) {
    const rpg_event *hit = notices.items[i].event;
    assert_string_equal(rpg_name_text(world, notices.items[i].name), order[i]);
    assert_int_equal(hit->parts[0], RPG_INT(100));
    assert_int_equal(hit->excess, RPG_INT(30));
    assert_string_equal(rpg_name_text(world, hit->tags.items[0]), "bite");
  }
  OK(rpg_unsubscribe(world, RPG_NOTICE_EVENT, (rpg_name){0}));
  run_script(*state, "wolf:revive()");
  tick_and_poll(*state, 0);
}

static void a_value_is_noticed_once_a_tick_if_it_differs(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_VALUE, NAME("attack")));
  const rpg_notice *first = tick_and_poll(*state, 3).items; /* the world's entity has one too */
  assert_true(first->old_value == RPG_NONE && first->new_value == RPG_INT(10));
  run_script(*state, "wolf:apply('rage'):remove(); hero:apply('rage'); hero.hp = 1");
  const rpg_notice *raised = tick_and_poll(*state, 1).items;
  assert_true(raised->old_value == RPG_INT(10) && raised->new_value == rpg_number_of(12.5));
  tick_and_poll(*state, 0);
  assert_false(rpg_is_idle(world));
  assert_int_equal(tick_and_poll(*state, 1).items->new_value, RPG_INT(10));
  assert_true(rpg_is_idle(world));
  run_script(*state, "rpg.spawn('imp', { attack = 4 })");
  assert_int_equal(tick_and_poll(*state, 1).items->new_value, RPG_INT(4));
}

static void subscriptions_outlast_a_reset(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_VALUE, NAME("hp")));
  run_script(*state, "rpg.reset()");
  tick_and_poll(*state, 0);
  run_script(*state, "rpg.resource('hp', { max = 7, each = 'beast' })"
                     "rpg.spawn('rock'); rpg.spawn('wolf', { tags = { 'beast' } })");
  assert_int_equal(tick_and_poll(*state, 1).items->new_value, RPG_INT(7));
}

static void a_load_replaces_displays_and_shows_values_anew(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_set_user_id(world, rpg_find_entity(world, "hero"), 77));
  OK(rpg_set_component(world, rpg_find_entity(world, "hero"), NAME("body"), "a", 1));
  OK(rpg_subscribe(world, RPG_NOTICE_DISPLAY, (rpg_name){0}));
  OK(rpg_subscribe(world, RPG_NOTICE_VALUE, NAME("x")));
  run_script(*state, "rpg.display{ of = hero, text = '{hp}' }; saved = rpg.save()");
  tick_and_poll(*state, 4);
  run_script(*state, "rpg.load(saved)");
  const rpg_notice *notices = tick_and_poll(*state, 5).items;
  assert_true(!notices[0].shown->valid && notices[1].shown->valid);
  assert_true(notices[3].old_value == RPG_NONE && notices[3].user_id == 77);
  const rpg_entity_id hero = rpg_entity_by_user_id(world, 77);
  assert_true(RPG_SAME(hero, notices[3].entity));
  assert_int_equal(rpg_component_size(world, hero, NAME("body")), 0);
}

static void displays_come_change_and_go(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_DISPLAY, NAME("hud")));
  run_script(*state,
             "bar = rpg.display{ of = hero, text = '{hp // 10}', values = { m = 'max_hp' } }"
             "rpg.display{ kind = 'icon' }; hero.hp = 55");
  const rpg_notice *notices = tick_and_poll(*state, 2).items;
  assert_string_equal(notices[0].shown->text, "10");
  assert_string_equal(notices[1].shown->text, "5");
  assert_int_equal(notices[1].shown->values[0].value, RPG_INT(100));
  run_script(*state, "hero.hp = 54");
  tick_and_poll(*state, 0);
  run_script(*state, "bar:remove()");
  assert_false(tick_and_poll(*state, 1).items->shown->valid);
}

typedef struct ear {
  int heard;
  rpg_status change;
} ear;

static void listen_and_meddle(void *context, rpg_world *world, const rpg_notice *notice) {
  ear *listener = context;
  listener->heard++;
  listener->change = rpg_despawn(world, notice->entity);
}

static void a_listener_takes_the_place_of_polling(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  ear listener = {0};
  rpg_set_listener(world, listen_and_meddle, &listener);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  run_script(*state, "hero:emit('sound'); hero:emit_after(0, 'sound', { name = 'late' })");
  tick_and_poll(*state, 0);
  assert_int_equal(listener.heard, 2);
  assert_int_equal(listener.change, RPG_ERROR_STATE);
}

static void a_repeated_tick_repeats_its_keys(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const rpg_entity_id hero = rpg_find_entity(world, "hero");
  const rpg_name step = NAME("step");
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  OK(rpg_subscribe(world, RPG_NOTICE_VALUE, NAME("x")));
  OK(rpg_set_component(world, hero, step, "a", 1));
  run_script(*state,
             "rpg.rule('noisy', { when = function() return rpg.now() == 2 end, run = function()"
             "  if late then rpg.spawn('imp'); hero:emit('sound', { name = 'whoosh' }) end"
             "  for _ = 1, 2 do hero:emit('sound', { name = 'clang', volume = late and 2 }) end"
             "  hero.x = 4 end })");
  tick_and_poll(*state, 3);
  rpg_snapshot *before = NULL;
  OK(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &before));
  OK(rpg_set_component(world, hero, step, "b", 1));
  rpg_notice first[3];
  memcpy(first, tick_and_poll(*state, 3).items, sizeof first);
  assert_true(first[0].key != first[1].key && !first[0].resimulating);

  OK(rpg_restore(world, before, NULL));
  rpg_snapshot_release(before);
  char kept = 0;
  OK(rpg_get_component(world, hero, step, &kept, 1));
  assert_int_equal(kept, 'a');
  run_script(*state, "late = true");
  const rpg_notice *again = tick_and_poll(*state, 5).items;
  assert_true(again[0].key != first[0].key && again[0].key != first[1].key);
  assert_true(again[1].key == first[0].key && again[2].key == first[1].key);
  assert_true(again[4].key == first[2].key && again[4].old_value == RPG_INT(3));
  assert_true(again[0].resimulating && again[4].resimulating);
  run_script(*state, "hero:emit('sound')");
  assert_false(tick_and_poll(*state, 1).items->resimulating);
}

static uint64_t play_arena(bool listening) {
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(NULL, &runtime), RPG_OK);
  rpg_world *world = rpg_runtime_world(runtime);
  OK(rpg_runtime_run_file(runtime, "examples/arena.lua"));
  if (listening) {
    OK(rpg_subscribe(world, RPG_NOTICE_EVENT, (rpg_name){0}));
    OK(rpg_subscribe(world, RPG_NOTICE_VALUE, NAME("speed")));
    OK(rpg_set_component(world, rpg_entity_by_number(world, 1), NAME("step"), "a", 1));
  }
  for (int tick = 0; tick < 600; tick++)
    OK(rpg_runtime_tick(runtime));
  rpg_notice_list notices;
  OK(rpg_poll(world, &notices));
  assert_true((notices.count > 20) == listening);
  uint64_t checksum = 0;
  OK(rpg_checksum(world, &checksum));
  rpg_runtime_destroy(runtime);
  return checksum;
}

static void listening_changes_nothing(void **state) {
  (void)state;
  assert_int_equal(play_arena(true), play_arena(false));
}

static void the_sync_test_adds_no_notices(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  OK(rpg_runtime_set_sync_test(*state, true));
  run_script(*state, "hero:emit_after(0, 'sound')");
  assert_false(tick_and_poll(*state, 1).items->resimulating);
}

static void what_is_never_polled_is_bounded(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  run_script(*state, "local name = ('x'):rep(1 << 20)"
                     "for _ = 1, 70 do hero:emit('sound', { name = name }) end");
  rpg_notice_list notices;
  OK(rpg_poll(world, &notices));
  assert_int_equal(notices.count, 63);
  assert_int_equal(notices.dropped, 7);
}

static void count_notice(void *count, rpg_world *world, const rpg_notice *notice) {
  (void)world, (void)notice;
  ++*(int *)count;
}

static void count_drops(void *count, rpg_log_level level, const char *message) {
  *(int *)count += level == RPG_LOG_WARNING && strstr(message, "notices were dropped") != NULL;
}

static void a_listener_has_no_count_of_drops_so_the_log_is_warned(void **state) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = 256 << 20; /* more than the default on 32 bits */
  rpg_runtime_destroy(*state);
  assert_int_equal(rpg_runtime_create(&def, (rpg_runtime **)state), RPG_OK);
  run_script(*state, "rpg.event('sound'); hero = rpg.spawn('hero')");
  rpg_world *world = rpg_runtime_world(*state);
  int notices = 0;
  int warnings = 0;
  OK(rpg_subscribe(world, RPG_NOTICE_EVENT, NAME("sound")));
  rpg_set_listener(world, count_notice, &notices);
  rpg_set_log(world, count_drops, &warnings);
  run_script(*state, "hero:emit('sound', { name = ('x'):rep(64 << 20) }); hero:emit('sound')");
  OK(rpg_runtime_tick(*state));
  assert_int_equal(notices, 1);
  assert_int_equal(warnings, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      RUNTIME_TEST(a_scripts_plain_fields_reach_the_host),
      RUNTIME_TEST(built_in_events_are_copied_whole),
      RUNTIME_TEST(a_value_is_noticed_once_a_tick_if_it_differs),
      RUNTIME_TEST(a_listener_has_no_count_of_drops_so_the_log_is_warned),
      RUNTIME_TEST(subscriptions_outlast_a_reset),
      RUNTIME_TEST(a_load_replaces_displays_and_shows_values_anew),
      RUNTIME_TEST(displays_come_change_and_go),
      RUNTIME_TEST(a_listener_takes_the_place_of_polling),
      RUNTIME_TEST(a_repeated_tick_repeats_its_keys),
      cmocka_unit_test(listening_changes_nothing),
      RUNTIME_TEST(the_sync_test_adds_no_notices),
      RUNTIME_TEST(what_is_never_polled_is_bounded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
