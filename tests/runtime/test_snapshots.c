/* Snapshots, diffs and the history, of a world with scripts. */
#include "rpg/internal/lua.h"
#include "rpg/internal/tooling.h"
#include "scene.h"

#include <lauxlib.h>
#include <pthread.h>
#include <stdio.h>

static const char content[] =
    "rpg.var('rage', 0); rpg.stat('max_hp', { base = 100 })\n"
    "rpg.stat('attack', { base = '10 + rage + world.rage' })\n"
    "rpg.resource('hp', { max = 'max_hp', life = true, each = 'mortal' })\n"
    "rpg.buff('ward', { duration = 1, shield = 5, params = { size = 20 }, max_stacks = 3,\n"
    "  modifiers = { { 'max_hp', add = 'size' } } })\n"
    "rpg.buff('mark')\n"
    "hero = rpg.spawn('hero', { tags = { 'mortal' } }); rock = rpg.spawn('rock', { x = 3 })";

static int open_content(void **state) {
  scene *self = *state = test_malloc(sizeof *self);
  open_scene(self);
  run_script(self, content);
  return 0;
}

static int close_content(void **state) {
  rpg_runtime_destroy(((scene *)*state)->runtime);
  test_free(*state);
  return 0;
}

static rpg_number value_in(scene *self, const rpg_snapshot *snapshot, uint64_t entity,
                           const char *name) {
  rpg_number value = 0;
  OK(rpg_snapshot_get(snapshot, entity, rpg_intern(self->world, name), &value));
  return value;
}

static void a_snapshot_has_stats_that_no_one_had_read(void **state) {
  scene *self = *state;
  rpg_snapshot *bare = NULL;
  run_script(self, "unchanging = string.rep('x', 1 << 20)");
  run_script(self, "collectgarbage()"); /* so that no cycle is under way, and marking pages */
  OK(rpg_take_snapshot(self->world, RPG_SNAPSHOT_BARE, &bare));
  rpg_snapshot *first = take(self);
  run_script(self, "hero.rage = 2; rpg.world.rage = 30; rock:apply('ward')");
  rpg_snapshot *second = take(self);
  assert_int_equal(value_in(self, bare, 1, "attack"), RPG_NONE);
  assert_int_equal(value_in(self, bare, 1, "hp"), RPG_INT(100));
  assert_int_equal(value_in(self, first, 1, "attack"), RPG_INT(10));
  assert_int_equal(value_in(self, second, 1, "attack"), RPG_INT(42));
  assert_int_equal(value_in(self, second, 2, "max_hp"), RPG_INT(120));
  assert_int_equal(value_in(self, second, 2, "x"), RPG_INT(3));
  assert_int_equal(value_in(self, second, 2, "hp"), 0);
  assert_int_equal(rpg_snapshot_get(first, 3, rpg_intern(self->world, "x"), NULL), RPG_ERROR_STALE);
  assert_int_equal(rpg_snapshot_get(first, 1, rpg_intern(self->world, "new"), NULL),
                   RPG_ERROR_UNKNOWN);
  assert_true(rpg_snapshot_bytes(second, first) < rpg_snapshot_bytes(second, NULL) / 4);
  rpg_snapshot_release(bare);
  rpg_snapshot_release(first);
  rpg_snapshot_release(second);
}

static void a_view_outlasts_its_world(void **state) {
  scene *self = *state;
  run_script(self, "hero:apply('ward', { source = rock, stacks = 2 })\n"
                   "rpg.display{ of = hero, text = 'HP {hp}', values = { top = 'max_hp' } }");
  rpg_snapshot *snapshot = take(self);
  rpg_runtime_destroy(self->runtime);
  open_scene(self);
  FAILS(*self, rpg_restore(self->world, snapshot, NULL), RPG_ERROR_ARGUMENT, "another world");
  rpg_entity_key keys[1];
  assert_int_equal(rpg_snapshot_entities(snapshot, keys, 1), 2);
  rpg_entity_view *hero = NULL;
  OK(rpg_snapshot_view(snapshot, keys[0].number, &hero));
  rpg_snapshot_release(snapshot);

  assert_string_equal(hero->name, "hero");
  assert_string_equal(hero->tags.items[0], "mortal");
  const rpg_value_view *life = &hero->values[hero->value_count - 1];
  assert_string_equal(life->name, "hp");
  assert_int_equal(life->max, RPG_INT(120));
  assert_int_equal(hero->effect_count, 1);
  const rpg_effect_view *ward = hero->effects;
  assert_string_equal(ward->name, "ward");
  assert_true(ward->source == 2 && ward->stacks == 2 && ward->expiry == 60);
  assert_true(ward->shield == RPG_INT(5) && ward->params[0].value == RPG_INT(20));
  assert_int_equal(hero->display_count, 1);
  assert_string_equal(hero->displays[0].text, "HP 100");
  assert_string_equal(hero->displays[0].values[0].name, "top");
  rpg_entity_view_free(hero);
}

/* Runs the code and a tick, and checks the diff from `before`, which it releases. */
static void assert_diff(scene *self, rpg_snapshot *before, const char *code, const char *expected) {
  run_script(self, code);
  run_ticks(self, 1);
  rpg_snapshot *after = take(self);
  rpg_diff *diff = NULL;
  OK(rpg_snapshot_diff(before, after, &diff));
  rpg_snapshot_release(before);
  rpg_snapshot_release(after);
  char text[256] = "";
  for (const rpg_difference *item = diff->items; item < diff->items + diff->count; item++) {
    const rpg_diff_side *side = item->kind == RPG_DIFF_REMOVED ? &item->before : &item->after;
    snprintf(text + strlen(text), sizeof text - strlen(text), "%c%s ", "-+~"[item->kind],
             side -> value ? side -> value -> name
                           : side -> effect
             ? side -> effect -> name
             : side -> display
             ? side -> display -> text
             : side -> entity -> name);
  }
  rpg_diff_free(diff);
  assert_string_equal(text, expected);
}

static void a_diff_lists_removals_first_and_only_what_differs(void **state) {
  scene *self = *state;
  assert_diff(self, NULL, "", "+world +hero +rock ");
  assert_diff(self, take(self), "hero.rage = 1; hero.rage = 0", "");
  assert_diff(self, take(self), "hero.rage = 1; hero:apply('mark')", "+mark ~hero ~rage ~attack ");
  assert_diff(self, take(self), "hero:apply('ward'); hero:remove_buff('mark')",
              "-mark +ward ~hero ~max_hp ~hp ");
  assert_diff(self, take(self), "hero:buff('ward').shield = 3", "~hero ~ward ");
  assert_diff(self, take(self), "rpg.display{ of = rock, text = '{x}' }", "+3 ~rock ");
  assert_diff(self, take(self), "rock.x = 4; rock:add_tag('mortal')", "+hp ~rock ~x ~4 ");
  assert_diff(self, take(self), "rock:add_tag('grey')", "~rock ");
  assert_diff(self, take(self), "rpg.spawn('wolf'); rock:despawn()", "-rock +wolf ");
  assert_diff(self, take(self), "rpg.var('v', 1)", "+v +v +v ~world ~hero ~wolf ");
}

static void a_restore_tells_who_went_and_who_came_back(void **state) {
  scene *self = *state;
  rpg_snapshot *start = take(self);
  run_script(self, "rock:despawn(); rpg.spawn('wolf')");
  rpg_snapshot *with_wolf = take(self);
  rpg_restoration told;
  OK(rpg_restore(self->world, start, &told));
  assert_true(told.went_count == 1 && told.went[0].number == 3);
  assert_true(told.came_back_count == 1 && told.came_back[0].number == 2);
  assert_true(rpg_is_live(self->world, RPG_HANDLE(told.came_back[0].id)));

  run_script(self, "assert(rock.valid); rock:despawn(); rpg.spawn('bear')");
  OK(rpg_restore(self->world, with_wolf, &told));
  assert_true(told.went_count == 1 && told.came_back_count == 1 && told.came_back[0].number == 3);
  OK(rpg_world_check(self->world));
  rpg_snapshot_release(start);
  rpg_snapshot_release(with_wolf);
}

static int take_from_lua(lua_State *lua) {
  rpg_snapshot *snapshot = NULL;
  scene *self = lua_touserdata(lua, 1);
  FAILS(*self, rpg_take_snapshot(self->world, RPG_SNAPSHOT_BARE, &snapshot), RPG_ERROR_STATE,
        "while a script is running");
  return 0;
}

static void a_world_that_is_not_all_in_its_block_is_refused(void **state) {
  scene *self = *state;
  OK(rpg_runtime_start_function(self->runtime, take_from_lua, self));
  scene attached = {0};
  OK(rpg_world_create(NULL, &attached.world));
  rpg_snapshot *snapshot = take(&attached);
  lua_State *lua = luaL_newstate();
  rpg_lua_open(lua, attached.world, NULL);
  FAILS(attached, rpg_restore(attached.world, snapshot, NULL), RPG_ERROR_STATE, "own Lua state");
  lua_close(lua);
  rpg_world_destroy(attached.world);
  rpg_snapshot_release(snapshot);
}

/* Gives null if a read goes wrong. */
static void *read_over_and_over(void *snapshot) {
  bool is_right = true;
  for (int i = 0; is_right && i < 500; i++) {
    rpg_diff *diff = NULL;
    is_right = rpg_snapshot_diff(NULL, snapshot, &diff) == RPG_OK && diff->count == 3 &&
               diff->items[2].after.entity->values[1].value == RPG_INT(3);
    rpg_diff_free(diff);
  }
  rpg_snapshot_release(snapshot);
  return is_right ? snapshot : NULL;
}

static void another_thread_reads_while_the_world_ticks(void **state) {
  scene *self = *state;
  pthread_t reader;
  assert_int_equal(pthread_create(&reader, NULL, read_over_and_over, take(self)), 0);
  run_script(self, "while true do rock.x = rock.x + 1; rpg.spawn('rat'); rpg.tick() end");
  for (int i = 0; i < 100; i++) {
    run_ticks(self, 1);
    rpg_snapshot_release(take(self));
  }
  void *result = NULL;
  assert_int_equal(pthread_join(reader, &result), 0);
  assert_non_null(result);
}

/* ---- The history ---- */

static void drag(scene *self, rpg_history *history, int x) {
  OK(rpg_set(self->world, rpg_entity_by_number(self->world, 1), rpg_intern(self->world, "x"),
             RPG_INT(x)));
  OK(rpg_history_preview(history, "dragging"));
}

static void fifty_previews_and_a_commit_are_one_step(void **state) {
  scene *self = *state;
  rpg_history *history = NULL;
  OK(rpg_history_create(self->world, NULL, &history));
  FAILS(*self, rpg_history_undo(history, NULL), RPG_ERROR_STATE, "nothing to undo");
  for (int x = 0; x < 50; x++)
    drag(self, history, x);
  OK(rpg_history_commit(history, "drag"));
  OK(rpg_history_commit(history, "nothing"));
  run_script(self, "secret = 1");
  OK(rpg_history_commit(history, "script"));
  assert_int_equal(rpg_history_inspect(history).count, 3);

  OK(rpg_history_undo(history, NULL));
  assert_string_equal(rpg_history_inspect(history).present.label, "drag");
  drag(self, history, 7);
  OK(rpg_history_undo(history, NULL));
  assert_int_equal(value_of(self, 1, "x"), RPG_INT(49));

  drag(self, history, 7);
  drag(self, history, 49);
  OK(rpg_history_commit(history, "there and back"));
  OK(rpg_history_redo(history, NULL));
  run_script(self, "assert(secret == 1)");
  FAILS(*self, rpg_history_redo(history, NULL), RPG_ERROR_STATE, "nothing to redo");

  OK(rpg_history_jump(history, 0, NULL));
  run_script(self, "assert(secret == nil and hero.x == 0); hero.hp = 1");
  OK(rpg_history_commit(history, "another way"));
  rpg_history_info info = rpg_history_inspect(history);
  assert_true(info.count == 2 && info.can_undo && !info.can_redo);
  rpg_history_destroy(history);
}

static void a_preview_that_no_diff_shows_is_still_a_step(void **state) {
  static const char *const edits[] = {
      "hero.data.note = 1", "hero:modify { 'attack', add = 5, when = 'rage > 9' }",
      "hero:emit_after(9, 'ping')", "hero:chase('x', 5, { rate = 1 })", NULL};
  scene *self = *state;
  run_script(self, "rpg.event('ping')");
  rpg_history *history = NULL;
  OK(rpg_history_create(self->world, NULL, &history));
  for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
    if (edits[i] != NULL)
      run_script(self, edits[i]);
    else
      OK(rpg_set_component(self->world, rpg_entity_by_number(self->world, 1),
                           rpg_intern(self->world, "tint"), &i, sizeof i));
    OK(rpg_history_preview(history, "editing"));
    OK(rpg_history_commit(history, "edit"));
    assert_int_equal(rpg_history_inspect(history).count, i + 2);
  }

  run_script(self, "secret = 2");
  OK(rpg_history_preview(history, "editing"));
  OK(rpg_history_commit(history, "unseen"));
  OK(rpg_history_undo(history, NULL));
  OK(rpg_history_redo(history, NULL));
  run_script(self, "assert(secret == 2)");
  rpg_history_destroy(history);
}

static void the_memory_limit_drops_the_oldest_steps(void **state) {
  scene *self = *state;
  rpg_history_def def = rpg_default_history_def();
  def.memory = rpg_world_memory(self->world).range / 4 * 5;
  rpg_history *history = NULL;
  OK(rpg_history_create(self->world, &def, &history));
  for (int i = 0; i < 100; i++) {
    run_ticks(self, 1);
    drag(self, history, i + 1);
    OK(rpg_history_commit(history, "step"));
  }
  rpg_history_info info = rpg_history_inspect(history);
  assert_true(info.count > 1 && info.dropped > 0 && info.count + info.dropped == 101);
  size_t bytes = 0;
  for (size_t i = 0; i < info.count; i++)
    bytes += rpg_snapshot_bytes(info.steps[i].snapshot, i ? info.steps[i - 1].snapshot : NULL);
  assert_true(info.bytes == bytes && bytes <= def.memory);
  OK(rpg_history_jump(history, 0, NULL));
  assert_int_equal(value_of(self, 1, "x"), RPG_INT(info.dropped));
  rpg_history_destroy(history);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_content, close_content)

static void a_diff_lists_a_resource_that_was_lost_between_two_that_stay(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "rpg.resource('mana', { max = 9, each = 'mage' }); rpg.var('gold', 0)\n"
                    "hero = rpg.spawn('hero', { tags = { 'mage' } })");
  rpg_snapshot *before = take(&self);
  run_script(&self, "hero:remove_tag('mage')");
  rpg_snapshot *after = take(&self);
  rpg_diff *diff = NULL;
  OK(rpg_snapshot_diff(before, after, &diff));
  assert_int_equal(diff->count, 2); /* the value, and its entity */
  assert_int_equal(diff->items[0].kind, RPG_DIFF_REMOVED);
  assert_string_equal(diff->items[0].before.value->name, "mana");
  rpg_diff_free(diff);
  rpg_snapshot_release(before);
  rpg_snapshot_release(after);
  rpg_runtime_destroy(self.runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_diff_lists_a_resource_that_was_lost_between_two_that_stay),
      TEST(a_snapshot_has_stats_that_no_one_had_read),
      TEST(a_view_outlasts_its_world),
      TEST(a_diff_lists_removals_first_and_only_what_differs),
      TEST(a_restore_tells_who_went_and_who_came_back),
      TEST(a_world_that_is_not_all_in_its_block_is_refused),
      TEST(another_thread_reads_while_the_world_ticks),
      TEST(fifty_previews_and_a_commit_are_one_step),
      TEST(a_preview_that_no_diff_shows_is_still_a_step),
      TEST(the_memory_limit_drops_the_oldest_steps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
