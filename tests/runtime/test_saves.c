/* Saves of a scene that uses every kind of saved state: whole, damaged, and short of memory. */
#include "core/world.h"
#include "rpg/rpg.h"

#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SAMPLE "tests/samples/siege.json"
#define RAID "tests/released/0.1.0/raid"

enum { TICKS = 50, TICKS_COMPARED = 12, DAMAGES_PER_VALUE = 1 };

static void succeed(rpg_world *world, rpg_status status) {
  if (status != RPG_OK)
    fail_msg("%s: %s", rpg_status_name(status), rpg_error_message(world));
}

static void run(rpg_runtime *runtime, const char *code) {
  succeed(rpg_runtime_world(runtime),
          rpg_runtime_start_text(runtime, "test", (rpg_bytes){code, strlen(code)}));
}

static rpg_runtime *open_content(void) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_INT(4);
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_OK);
  assert_int_equal(rpg_runtime_add_folder(runtime, "tests/samples"), RPG_OK);
  run(runtime, "siege = require 'siege_content'");
  return runtime;
}

static uint64_t checksum_of(rpg_world *world) {
  uint64_t checksum = 0;
  succeed(world, rpg_checksum(world, &checksum));
  return checksum;
}

static rpg_saved save_of(rpg_world *world) {
  rpg_saved saved;
  succeed(world, rpg_save(world, &saved));
  return saved;
}

/* Even steps are the scene's moves, which leave events in the queue; odd steps are ticks. */
static void take_step(rpg_runtime *runtime, int step) {
  if (step % 2 == 0)
    run(runtime, "siege.move()");
  else
    succeed(rpg_runtime_world(runtime), rpg_runtime_tick(runtime));
  rpg_report_list reports = rpg_reports(rpg_runtime_world(runtime));
  if (reports.count > 0)
    fail_msg("%s", reports.items[0].message);
}

static void assert_saves_as(rpg_world *world, const rpg_saved *expected, int from, int step) {
  rpg_saved saved = save_of(world);
  size_t at = 0;
  while (saved.text[at] == expected->text[at] && saved.text[at] != '\0')
    at++;
  if (saved.text[at] != expected->text[at]) {
    at = at < 200 ? 0 : at - 200;
    fail_msg("loaded at step %d, step %d has\n%.400s\nin place of\n%.400s", from, step,
             saved.text + at, expected->text + at);
  }
  rpg_saved_free(&saved);
}

static void a_fresh_runtime_goes_on_from_every_step_as_the_first_did(void **state) {
  (void)state;
  enum { STEPS = 2 * TICKS };
  rpg_saved saves[STEPS];
  uint64_t checksums[STEPS];
  rpg_runtime *first = open_content();
  run(first, "siege.begin()");
  for (int step = 0; step < STEPS; step++) {
    saves[step] = save_of(rpg_runtime_world(first));
    checksums[step] = checksum_of(rpg_runtime_world(first));
    take_step(first, step);
  }
  rpg_runtime_destroy(first);

  for (int from = 0; from < STEPS; from++) {
    rpg_runtime *runtime = open_content();
    rpg_world *world = rpg_runtime_world(runtime);
    succeed(world, rpg_load(world, saves[from].text, saves[from].size, NULL));
    assert_saves_as(world, &saves[from], from, from);
    /* The check reads values, which could hide one that a load failed to follow. */
    if (from % 4 < 2)
      succeed(world, rpg_world_check(world));
    for (int step = from; step < STEPS && step <= from + 2 * TICKS_COMPARED; step++) {
      if (checksum_of(world) != checksums[step])
        assert_saves_as(world, &saves[step], from, step);
      assert_int_equal(checksum_of(world), checksums[step]);
      take_step(runtime, step);
    }
    succeed(world, rpg_world_check(world));
    rpg_runtime_destroy(runtime);
  }
  for (int step = 0; step < STEPS; step++)
    rpg_saved_free(&saves[step]);
}

static rpg_runtime *open_sample(void) {
  rpg_runtime *runtime = open_content();
  succeed(rpg_runtime_world(runtime), rpg_load_file(rpg_runtime_world(runtime), SAMPLE, NULL));
  return runtime;
}

static void the_sample_opens_whole_however_it_is_laid_out(void **state) {
  (void)state;
  rpg_runtime *runtime = open_sample();
  rpg_world *world = rpg_runtime_world(runtime);
  json_t *sample = json_load_file(SAMPLE, 0, NULL);
  rpg_saved saved = save_of(world);
  json_t *saved_again = json_loads(saved.text, 0, NULL);
  assert_true(json_equal(sample, saved_again));
  run(runtime, "local mage, guard = rpg.find('mage'), rpg.find('guard')\n"
               "assert(rpg.now() == 38 and mage:base('attack') == 12.5 and mage:item('hand').base "
               "== 'sword')\n"
               "assert(mage.data.shared == guard.data.shared and mage.data.likes[guard] == 1)");

  char *sorted = json_dumps(sample, JSON_SORT_KEYS | JSON_COMPACT | JSON_ENSURE_ASCII);
  succeed(world, rpg_load(world, sorted, strlen(sorted), NULL));
  assert_saves_as(world, &saved, 0, 0);
  free(sorted);
  json_decref(sample);
  json_decref(saved_again);
  rpg_saved_free(&saved);
  rpg_runtime_destroy(runtime);
}

/* Version 2 also says that it covers the scripts' variables, and gives their tables' ages and
 * layouts. */
static void drop_news(json_t *save) {
  json_t *script = json_object_get(save, "script");
  json_object_del(script, "has_variables");
  json_object_del(script, "oldest_keys");
  for (size_t i = 0; i < json_array_size(json_object_get(script, "objects")); i++)
    json_object_del(json_array_get(json_object_get(script, "objects"), i), "layout");
}

static void a_save_of_version_1_opens_whole(void **state) {
  (void)state;
  static const char path[] = "tests/released/0.1.0/siege.json";
  rpg_runtime *runtime = open_content();
  rpg_world *world = rpg_runtime_world(runtime);
  succeed(world, rpg_load_file(world, path, NULL));
  json_t *old = json_load_file(path, 0, NULL);
  json_object_set_new(old, "version", json_integer(2));
  rpg_saved saved = save_of(world);
  json_t *saved_again = json_loads(saved.text, 0, NULL);
  drop_news(old);
  drop_news(saved_again);

  assert_true(json_equal(old, saved_again));
  json_decref(old);
  json_decref(saved_again);
  rpg_saved_free(&saved);
  rpg_runtime_destroy(runtime);
}

/* ---- Damage ---- */

typedef struct trial {
  rpg_runtime *runtime;
  json_t *root, *damages;
  size_t turn, refused, accepted;
  uint64_t checksum;
} trial;

static void try_to_load(trial *test) {
  rpg_world *world = rpg_runtime_world(test->runtime);
  char *text = json_dumps(test->root, JSON_COMPACT);
  rpg_status status = rpg_load(world, text, strlen(text), NULL);
  free(text);
  if (status != RPG_OK) {
    assert_true(status == RPG_ERROR_FILE || status == RPG_ERROR_UNKNOWN);
    if (!strstr(rpg_error_message(world), "save"))
      fail_msg("%s", rpg_error_message(world));
    assert_int_equal(checksum_of(world), test->checksum);
    test->refused++;
    return;
  }
  succeed(world, rpg_world_check(world));
  for (int tick = 0; tick < 3; tick++)
    succeed(world, rpg_runtime_tick(test->runtime));
  succeed(world, rpg_world_check(world));
  test->checksum = checksum_of(world);
  test->accepted++;
}

static void put_child(json_t *parent, const char *key, size_t index, json_t *child) {
  if (key && json_is_null(child))
    json_object_del(parent, key);
  else if (key)
    json_object_set(parent, key, child);
  else
    json_array_set(parent, index, child);
}

static void damage_within(trial *test, json_t *parent) {
  json_t *children = json_copy(parent);
  void *member = json_object_iter(children);
  for (size_t i = 0; member || i < json_array_size(children); i++) {
    const char *key = json_object_iter_key(member);
    json_t *child = key ? json_object_iter_value(member) : json_array_get(children, i);
    for (int round = 0; round < DAMAGES_PER_VALUE; round++) {
      put_child(parent, key, i,
                json_array_get(test->damages, test->turn++ % json_array_size(test->damages)));
      try_to_load(test);
    }
    put_child(parent, key, i, child);
    damage_within(test, child);
    member = json_object_iter_next(children, member);
  }
  json_decref(children);
}

/* Frees both. */
static void damage_each_value(rpg_runtime *runtime, json_t *root) {
  trial test = {.runtime = runtime,
                .root = root,
                .damages = json_loads("[null, 0, 1, 2, 3, 7, -1, 9000000000000, 0.5, true, \"hp\", "
                                      "\"ward\", {}]",
                                      0, NULL)};
  test.checksum = checksum_of(rpg_runtime_world(test.runtime));
  damage_within(&test, test.root);
  assert_true(test.refused > 100 && test.accepted > 40);
  json_decref(test.root);
  json_decref(test.damages);
  rpg_runtime_destroy(test.runtime);
}

static void a_damaged_save_is_refused_or_gives_a_sound_world(void **state) {
  (void)state;
  damage_each_value(open_sample(), json_load_file(SAMPLE, 0, NULL));
}

static void ignore_print(void *context, const char *text, size_t length) {
  (void)context, (void)text, (void)length;
}

static void so_is_one_with_damaged_stacks_closures_and_layouts(void **state) {
  (void)state;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.call_instructions = 20000; /* a damaged loop may have no end */
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_OK);
  succeed(rpg_runtime_world(runtime), rpg_runtime_run_file(runtime, "tests/samples/vigil.lua"));
  damage_each_value(runtime, json_load_file("tests/samples/vigil.json", 0, NULL));
}

static rpg_runtime *open_raid(void) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.print = ignore_print;
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_OK);
  succeed(rpg_runtime_world(runtime), rpg_runtime_run_file(runtime, RAID ".lua"));
  return runtime;
}

static void so_is_one_with_casts_and_cooldowns_of_either_version(void **state) {
  (void)state;
  damage_each_value(open_raid(), json_load_file(RAID ".json", 0, NULL));
  rpg_runtime *runtime = open_raid();
  run(runtime, "rpg.ability('jab', { cast_time = 0.02, cooldown = 0.01, range = 9 })\n"
               "rpg.trait('sore', { each = true, triggers = {\n"
               "  { on = 'cast_started', cooldown = 9, damage = 1 } } })\n"
               "for _ = 1, 3 do\n"
               "  rpg.use_ability(rpg.spawn('boxer'), 'jab', { x = 1 }); rpg.tick()\n"
               "end");
  while (rpg_runtime_wants_tick(runtime))
    succeed(rpg_runtime_world(runtime), rpg_runtime_tick(runtime));
  rpg_saved saved = save_of(rpg_runtime_world(runtime));
  static const char *const KEYS[] = {"ends_early", "cast_lead", "cooldown_leads",
                                     "trigger_cooldowns"};
  for (size_t i = 0; i < RPG_COUNT(KEYS); i++)
    assert_non_null(strstr(saved.text, KEYS[i]));
  damage_each_value(runtime, json_loads(saved.text, 0, NULL));
  rpg_saved_free(&saved);
}

/* ---- Memory ---- */

static void a_load_that_runs_out_of_memory_changes_nothing(void **state) {
  (void)state;
  rpg_runtime *runtime = open_sample();
  rpg_world *world = rpg_runtime_world(runtime);
  rpg_saved saved = save_of(world);
  run(runtime, "mage = rpg.entity(1) mage.data.mark = 1");
  uint64_t before = checksum_of(world);
  rpg_status status = RPG_ERROR_LIMIT;
  uint64_t allocations = 1;
  for (; status == RPG_ERROR_LIMIT; allocations += 3) {
    assert_int_equal(checksum_of(world), before);
    run(runtime, "assert(mage == rpg.entity(1) and mage.data.mark == 1)");
    rpg_heap_exhaust_after(world->heap, allocations);
    status = rpg_load(world, saved.text, saved.size, NULL);
    rpg_heap_exhaust_after(world->heap, 0);
  }
  succeed(world, status);
  assert_true(allocations > 100);
  succeed(world, rpg_world_check(world));
  run(runtime, "assert(mage == nil and rpg.entity(1).data.mark == nil)");
  rpg_saved_free(&saved);
  rpg_runtime_destroy(runtime);
}

static void loading_again_and_again_keeps_nothing_of_the_old_state(void **state) {
  (void)state;
  rpg_runtime *runtime = open_sample();
  rpg_world *world = rpg_runtime_world(runtime);
  rpg_memory_use use[2];
  for (int half = 0; half < 2; half++) {
    for (int round = 0; round < 20; round++) {
      succeed(world, rpg_load_file(world, SAMPLE, NULL));
      for (int step = 1; step < 8; step++)
        take_step(runtime, step);
    }
    run(runtime, "collectgarbage() collectgarbage()");
    use[half] = rpg_world_memory(world);
  }
  assert_int_equal(use[1].engine, use[0].engine);
  assert_in_range(use[1].script, 0, use[0].script + 2048);
  rpg_runtime_destroy(runtime);
}

/* ---- What only a host makes ---- */

static void a_hosts_entities_and_event_fields_are_kept(void **state) {
  (void)state;
  rpg_runtime *runtime = open_content();
  rpg_world *world = rpg_runtime_world(runtime);
  rpg_spawn_def spawn = rpg_default_spawn_def();
  spawn.name = "player";
  spawn.host_owned = true;
  spawn.user_id = UINT64_MAX;
  rpg_entity_id player;
  succeed(world, rpg_spawn(world, &spawn, &player));
  rpg_field fields[] = {
      {rpg_intern(world, "amount"), RPG_FIELD_NUMBER, RPG_NUMBER_MAX - 1, NULL, {0}},
      {rpg_intern(world, "why"), RPG_FIELD_TEXT, 0, "loot", {0}},
      {rpg_intern(world, "rare"), RPG_FIELD_BOOLEAN, RPG_ONE, NULL, {0}},
      {rpg_intern(world, "to"), RPG_FIELD_ENTITY, 0, NULL, player}};
  rpg_emit_def emit = rpg_default_emit_def();
  emit.fields = (rpg_field_list){fields, RPG_COUNT(fields)};
  succeed(world, rpg_emit_after(world, player, RPG_ONE, rpg_intern(world, "payday"), &emit, NULL));
  succeed(world, rpg_set(world, player, rpg_intern(world, "gold"), RPG_NUMBER_MIN + 1));
  rpg_saved saved = save_of(world);
  succeed(world, rpg_load(world, saved.text, saved.size, NULL));
  assert_saves_as(world, &saved, 0, 0);

  rpg_number gold = 0;
  assert_int_equal(rpg_get(world, player, rpg_intern(world, "gold"), &gold), RPG_ERROR_STALE);
  assert_non_null(strstr(rpg_error_message(world), "did not outlast a load"));
  succeed(world, rpg_get(world, rpg_entity_by_user_id(world, UINT64_MAX), rpg_intern(world, "gold"),
                         &gold));
  assert_int_equal(gold, RPG_NUMBER_MIN + 1);
  run(runtime, "assert(select(2, rpg.entity(1):despawn()) == 'protected')\n"
               "rpg.rule('seen', { on = 'payday', run = function(_, ev) seen = ev end })");
  for (int tick = 0; tick < 4; tick++)
    succeed(world, rpg_runtime_tick(runtime));
  run(runtime, "assert(seen.why == 'loot' and seen.rare == true and seen.to == rpg.entity(1))");
  rpg_saved_free(&saved);
  rpg_runtime_destroy(runtime);
}

static void a_finished_buff_keeps_a_source_that_no_script_has_seen(void **state) {
  (void)state;
  rpg_runtime *runtime = open_content();
  rpg_world *world = rpg_runtime_world(runtime);
  run(runtime, "rpg.buff('curse', { on_finish = function(self) rpg.world.data.last = self end })");
  rpg_spawn_def witch = rpg_default_spawn_def();
  witch.name = "witch";
  rpg_apply_def apply = rpg_default_apply_def();
  rpg_effect_id curse;
  succeed(world, rpg_spawn(world, &witch, &apply.source));
  succeed(world,
          rpg_apply(world, rpg_world_entity(world), rpg_intern(world, "curse"), &apply, &curse));
  succeed(world, rpg_remove(world, RPG_HANDLE(curse)));
  rpg_saved saved = save_of(world);
  succeed(world, rpg_load(world, saved.text, saved.size, NULL));
  assert_saves_as(world, &saved, 0, 0);
  run(runtime, "assert(rpg.world.data.last.source.name == 'witch')");
  rpg_saved_free(&saved);
  rpg_runtime_destroy(runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_fresh_runtime_goes_on_from_every_step_as_the_first_did),
      cmocka_unit_test(the_sample_opens_whole_however_it_is_laid_out),
      cmocka_unit_test(a_save_of_version_1_opens_whole),
      cmocka_unit_test(a_damaged_save_is_refused_or_gives_a_sound_world),
      cmocka_unit_test(so_is_one_with_damaged_stacks_closures_and_layouts),
      cmocka_unit_test(so_is_one_with_casts_and_cooldowns_of_either_version),
      cmocka_unit_test(a_load_that_runs_out_of_memory_changes_nothing),
      cmocka_unit_test(loading_again_and_again_keeps_nothing_of_the_old_state),
      cmocka_unit_test(a_finished_buff_keeps_a_source_that_no_script_has_seen),
      cmocka_unit_test(a_hosts_entities_and_event_fields_are_kept),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
