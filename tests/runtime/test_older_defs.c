/* Defs of an earlier release, which are shorter: read with defaults for the rest, or refused. */
#include "../released/0.1.0/defs.h"
#include "embedding.h"
#include "rpg/attached.h"
#include "rpg/internal/older_defs.h"

#include <lauxlib.h>
#include <stdlib.h>

RPG_DECLARE_CURRENT_DEF(input)
RPG_DECLARE_CURRENT_DEF(runtime)

/* 0.1.0 did not run on 32 bits, so there the defs that grew in the middle have no older layout. */
#define IS_64_BITS (sizeof(void *) == sizeof(uint64_t))

static void the_library_names_its_release(void **state) {
  (void)state;
  assert_string_equal(rpg_version(), RPG_VERSION); /* which CMake has from the project */
}

/* ---- Member by member ---- */

/* No two neighbouring bytes are alike, and none is zero: not in the padding either. */
static void scribble(void *def, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((unsigned char *)def)[i] = (unsigned char)(1 + i % 251);
  memcpy(def, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
}

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): they take members' names. */
/* `released_size` is what sizeof gave with the headers of 0.1.0. */
#define READ(kind, released_size, checks)                                                          \
  do {                                                                                             \
    first_##kind##_def old;                                                                        \
    rpg_##kind##_def room;                                                                         \
    const rpg_##kind##_def usual = rpg_default_##kind##_def();                                     \
    assert_true(!IS_64_BITS || sizeof old == (released_size));                                     \
    scribble(&old, sizeof old);                                                                    \
    assert_ptr_equal(rpg_current_##kind##_def((const void *)&old, &room), &room);                  \
    assert_int_equal(room.size, sizeof room);                                                      \
    checks;                                                                                        \
  } while (0)
#define KEPT(member) assert_memory_equal(&room.member, &old.member, sizeof old.member);
#define GAINED(member) assert_memory_equal(&room.member, &usual.member, sizeof usual.member);
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
#define TEXTS GAINED(label) GAINED(text)
/* clang-format off */
#define EFFECT KEPT(effect.name) KEPT(effect.modifiers) KEPT(effect.immune) KEPT(effect.shield.share) \
  KEPT(effect.shield.type) GAINED(effect.shield.given) KEPT(effect.period) KEPT(effect.aura) \
  GAINED(effect.partial) GAINED(effect.triggers) GAINED(effect.trigger_count) GAINED(effect.predictable)

static void a_def_that_grew_at_its_end_keeps_its_members(void **state) {
  (void)state;
  READ(chase, 32, KEPT(target) KEPT(duration) GAINED(follow));
  READ(damage_type, 40, KEPT(name) KEPT(taken) GAINED(tags) TEXTS);
  READ(flag, 32, KEPT(name) KEPT(base) TEXTS);
  READ(hit, 72, KEPT(amount) KEPT(raw) GAINED(roll) GAINED(ranges) GAINED(range_count));
  READ(input, 72, KEPT(kind) KEPT(code) GAINED(exported) GAINED(import_options));
  READ(load, 40, KEPT(renamings) KEPT(drop) GAINED(restart_runs) GAINED(drop_runs));
  READ(modifier, 88, KEPT(stat) KEPT(priority) GAINED(any_of) GAINED(none_of));
  READ(query, 32, KEPT(tags) KEPT(base) GAINED(target));
  READ(resource, 64, KEPT(name) KEPT(each) TEXTS);
  READ(rule, 80, KEPT(name) KEPT(run) TEXTS);
  READ(spawn, 120, KEPT(name) KEPT(user_id) TEXTS);
  READ(stat, 72, KEPT(name) KEPT(tags) TEXTS);
  READ(variable, 40, KEPT(name) KEPT(is_boolean) TEXTS);
  READ(world, 96, KEPT(tick_rate) KEPT(limits) GAINED(allocator) GAINED(stack_size));
}

static void a_def_that_grew_in_the_middle_keeps_its_members(void **state) {
  (void)state;
  if (!IS_64_BITS)
    skip();
  READ(affix, 360, EFFECT KEPT(kind) KEPT(weight) KEPT(text) GAINED(label));
  READ(buff, 344, EFFECT KEPT(duration) KEPT(live) KEPT(strength) TEXTS);
  READ(item, 312, EFFECT KEPT(slot) KEPT(max_suffixes) TEXTS);
  READ(trait, 304, EFFECT KEPT(each) GAINED(group) TEXTS);
  READ(runtime, 136, KEPT(world.limits) GAINED(world.allocator) GAINED(world.stack_size)
                     KEPT(context) KEPT(load_file) GAINED(cache));
}
/* clang-format on */

/* ---- Through the API ---- */

/* A def as a program for 0.1.0 has it. Under the sanitizers, a read beyond it is an error. */
#define FIRST(kind, ...)                                                                           \
  ((const void *)&(first_##kind##_def){.size = sizeof(first_##kind##_def), __VA_ARGS__})

static first_world_def first_world(uint64_t seed) {
  return (first_world_def){sizeof(first_world_def), RPG_INT(20), seed,
                           rpg_default_world_def().limits};
}

static void expect_first_world(const rpg_world *world, uint64_t seed) {
  const rpg_world_def settings = rpg_world_settings(world);
  assert_int_equal(settings.size, sizeof settings);
  assert_int_equal(settings.seed, seed);
  assert_int_equal(settings.tick_rate, RPG_INT(20));
  assert_int_equal(settings.stack_size, 0);
}

static void count_print(void *context, const char *text, size_t length) {
  (void)text;
  *(size_t *)context += length;
}

static void older_defs_create_worlds(void **state) {
  (void)state;
  const first_world_def def = first_world(7);
  rpg_world *world = NULL;
  assert_int_equal(rpg_world_create((const void *)&def, &world), RPG_OK);
  expect_first_world(world, 7);
  rpg_world_destroy(world);

  lua_State *lua = luaL_newstate();
  assert_int_equal(rpg_attached_create(lua, (const void *)&def), RPG_OK);
  expect_first_world(rpg_attached_world(lua), 7);
  lua_close(lua);

  if (!IS_64_BITS)
    return;
  size_t printed = 0;
  rpg_runtime *runtime = NULL;
  assert_int_equal(
      rpg_runtime_create(FIRST(runtime, .world = def, .context = &printed, .print = count_print),
                         &runtime),
      RPG_OK);
  expect_first_world(rpg_runtime_world(runtime), 7);
  run_script(runtime, "print('hello')");
  assert_true(printed >= strlen("hello"));
  rpg_runtime_destroy(runtime);
}

static rpg_number value_of(rpg_world *world, rpg_entity_id entity, const char *name) {
  rpg_number value = 0;
  OK(rpg_get(world, entity, NAME(name), &value));
  return value;
}

static const first_modifier_def FIRST_MODIFIERS[] = {
    {.size = sizeof(first_modifier_def), .stat = "attack", .operation = RPG_OP_ADD, .formula = "5"},
    {.size = sizeof(first_modifier_def),
     .stat = "attack",
     .operation = RPG_OP_MORE,
     .formula = "1"}};

static void older_defs_play(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  OK(rpg_define_stat(world, FIRST(stat, .name = "armor", .base = "3")));
  OK(rpg_define_flag(world, FIRST(flag, .name = "brave", .base = "true")));
  OK(rpg_define_variable(world, FIRST(variable, .name = "gold", .initial = RPG_INT(9))));
  OK(rpg_define_resource(world, FIRST(resource, .name = "mana", .max = "50", .start = RPG_NONE)));
  OK(rpg_define_damage_type(world, FIRST(damage_type, .name = "fire")));
  rpg_entity_id elf;
  OK(rpg_spawn(world, FIRST(spawn, .name = "elf"), &elf));
  OK(rpg_damage(world, elf, FIRST(hit, .amount = RPG_INT(30), .type = NAME("fire")), NULL));
  OK(rpg_modify(world, elf, (rpg_modifier_list){(const void *)FIRST_MODIFIERS, 2}, NULL, NULL));
  OK(rpg_runtime_apply_input(*state,
                             FIRST(input, .kind = RPG_INPUT_CODE, .code = "hero.gold = 4")));

  rpg_saved saved;
  OK(rpg_save(world, &saved));
  OK(rpg_load(world, saved.text, saved.size, FIRST(load, .renaming_count = 0)));
  rpg_saved_free(&saved);
  elf = rpg_entity_by_number(world, 3);
  assert_int_equal(value_of(world, elf, "armor"), RPG_INT(3));
  assert_int_equal(value_of(world, elf, "brave"), RPG_ONE);
  assert_int_equal(value_of(world, elf, "mana"), RPG_INT(50));
  assert_int_equal(value_of(world, elf, "hp"), RPG_INT(70));
  assert_int_equal(value_of(world, elf, "attack"), RPG_INT(30));
  assert_int_equal(value_of(world, elf, "gold"), RPG_INT(9));
  assert_int_equal(value_of(world, rpg_entity_by_number(world, 1), "gold"), RPG_INT(4));
}

static void count_run(void *context, rpg_world *world, rpg_call *call) {
  (void)world;
  *(int *)context += call->kind == RPG_CALL_START;
}

static void an_older_buff_has_its_lists_and_its_duration(void **state) {
  if (!IS_64_BITS)
    skip();
  rpg_world *world = rpg_runtime_world(*state);
  int runs = 0;
  const first_rule_def rule = {
      .size = sizeof rule, .on = "sound", .run = rpg_register_callback(world, count_run, &runs)};
  const first_effect_def effect = {.name = "fury",
                                   .modifiers = {FIRST_MODIFIERS, 2},
                                   .rules = (first_rule_def[]){rule, rule},
                                   .rule_count = 2,
                                   .shield.share = RPG_ONE};
  OK(rpg_define_buff(world, FIRST(buff, .effect = effect, .duration = "0.05")));
  const rpg_entity_id hero = rpg_entity_by_number(world, 1);
  OK(rpg_apply(world, hero, NAME("fury"), NULL, NULL));
  OK(rpg_emit(world, hero, NAME("sound"), NULL));
  OK(rpg_runtime_tick(*state));
  assert_int_equal(runs, 2);
  assert_int_equal(value_of(world, hero, "attack"), RPG_INT(30));
  for (int tick = 0; tick < 3; tick++)
    OK(rpg_runtime_tick(*state));
  assert_int_equal(value_of(world, hero, "attack"), RPG_INT(10));
}

/* ---- Other sizes ---- */

static void a_def_may_end_at_any_later_member(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_buff_def def = rpg_default_buff_def();
  def.size = offsetof(rpg_buff_def, label);
  def.effect.name = "calm";
  def.text = "{not a formula";
  OK(rpg_define_buff(world, &def));
  def.size = sizeof def;
  def.effect.name = "calmer";
  assert_true(RPG_IS_ERROR(rpg_define_buff(world, &def)));
}

static void a_size_of_no_release_is_refused(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  const uint32_t sizes[] = {0,
                            sizeof(uint32_t),
                            sizeof(first_stat_def) - sizeof(void *),
                            sizeof(first_stat_def) + 1,
                            sizeof(rpg_stat_def) - 1,
                            sizeof(rpg_stat_def) + sizeof(uint64_t),
                            UINT32_MAX - 7};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    rpg_stat_def def = rpg_default_stat_def();
    def.name = "luck";
    def.size = sizes[i];
    assert_int_equal(rpg_define_stat(world, &def), RPG_ERROR_ARGUMENT);
    assert_non_null(strstr(rpg_error_message(world), "of this release or an earlier one"));
  }
  assert_false(rpg_is_defined(world, RPG_DEFINITION_VALUE, NAME("luck")));

  rpg_buff_def buff = rpg_default_buff_def();
  buff.effect.name = "calm";
  buff.size = sizeof(first_buff_def) + sizeof(uint64_t); /* it would end before `strength` */
  assert_int_equal(rpg_define_buff(world, &buff), RPG_ERROR_ARGUMENT);

  rpg_runtime_def outer = rpg_default_runtime_def();
  outer.world.size = sizeof(uint64_t);
  assert_int_equal(rpg_runtime_create(&outer, &(rpg_runtime *){NULL}), RPG_ERROR_ARGUMENT);
}

static void the_defs_of_one_list_have_one_size(void **state) {
  rpg_world *world = rpg_runtime_world(*state);
  rpg_modifier_def defs[] = {rpg_default_modifier_def(), rpg_default_modifier_def()};
  defs[0].stat = defs[1].stat = "attack";
  defs[1].size = sizeof(first_modifier_def);
  assert_int_equal(
      rpg_modify(world, rpg_entity_by_number(world, 1), (rpg_modifier_list){defs, 2}, NULL, NULL),
      RPG_ERROR_ARGUMENT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_library_names_its_release),
      cmocka_unit_test(a_def_that_grew_at_its_end_keeps_its_members),
      cmocka_unit_test(a_def_that_grew_in_the_middle_keeps_its_members),
      cmocka_unit_test(older_defs_create_worlds),
      RUNTIME_TEST(older_defs_play),
      RUNTIME_TEST(an_older_buff_has_its_lists_and_its_duration),
      RUNTIME_TEST(a_def_may_end_at_any_later_member),
      RUNTIME_TEST(a_size_of_no_release_is_refused),
      RUNTIME_TEST(the_defs_of_one_list_have_one_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
