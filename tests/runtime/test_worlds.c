/* Several worlds in one process, and a world that cannot be created. */
#include "scene.h"

static const char content[] = "rpg.stat('attack', { base = 10 }); rpg.buff('ward', {})";

typedef struct ids {
  rpg_entity_id entity;
  rpg_effect_id effect;
} ids;

static ids populate(scene *self) {
  ids made;
  open_scene(self);
  run_script(self, content);
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "hero";
  OK(rpg_spawn(self->world, &def, &made.entity));
  OK(rpg_apply(self->world, made.entity, rpg_intern(self->world, "ward"), NULL, &made.effect));
  return made;
}

static void assert_are_stale(scene *self, ids foreign) {
  rpg_world *world = self->world;
  FAILS(*self, rpg_get(world, foreign.entity, rpg_intern(world, "attack"), NULL), RPG_ERROR_STALE,
        "another world");
  assert_int_equal(rpg_despawn(world, foreign.entity), RPG_REFUSED_GONE);
  assert_int_equal(rpg_inspect_effect(world, foreign.effect, NULL), RPG_ERROR_STALE);
  assert_int_equal(rpg_remove(world, RPG_HANDLE(foreign.effect)), RPG_REFUSED_GONE);
}

static void an_id_is_stale_in_another_world(void **state) {
  (void)state;
  scene first;
  scene second;
  const ids of_first = populate(&first);
  const ids of_second = populate(&second);
  assert_are_stale(&first, of_second);
  assert_are_stale(&second, of_first);

  rpg_saved saved[2];
  uint64_t checksums[2];
  OK(rpg_save(first.world, &saved[0]));
  OK(rpg_save(second.world, &saved[1]));
  OK(rpg_checksum(first.world, &checksums[0]));
  OK(rpg_checksum(second.world, &checksums[1]));
  assert_string_equal(saved[0].text, saved[1].text);
  assert_int_equal(checksums[0], checksums[1]);
  rpg_saved_free(&saved[0]);
  rpg_saved_free(&saved[1]);
  rpg_runtime_destroy(second.runtime);

  /* The next world is likely to lie where the one that is gone did. */
  (void)populate(&second);
  assert_are_stale(&second, of_second);
  rpg_runtime_destroy(first.runtime);
  rpg_runtime_destroy(second.runtime);
}

static void assert_refused(rpg_runtime_def def, const char *words) {
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_ERROR_ARGUMENT);
  assert_mentions(rpg_error_message(NULL), words);
  assert_mentions(rpg_runtime_error_message(runtime), words);
}

static void a_failed_creation_gives_its_cause(void **state) {
  (void)state;
  assert_refused((rpg_runtime_def){0}, "rpg_default_runtime_def");
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.nesting = 49;
  assert_refused(def, "limits.nesting");
  def.world.limits.memory = 64;
  assert_refused(def, "limits.memory");
  def.world.tick_rate = 0;
  assert_refused(def, "tick_rate");

  rpg_world *world = NULL;
  OK(rpg_world_create(NULL, &world));
  assert_string_equal(rpg_error_message(NULL), "the world is null");
  OK(rpg_world_destroy(world));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_id_is_stale_in_another_world),
                                     cmocka_unit_test(a_failed_creation_gives_its_cause)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
