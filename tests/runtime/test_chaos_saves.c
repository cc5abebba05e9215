/* Random play (engine/chaos.h) that is saved and loaded every few steps. */
#include "../engine/chaos.h"
#include "embedding.h"

#include <stdlib.h>

static void save_and_load(chaos *self, uint64_t seed, int step) {
  rpg_world *world = self->world;
  rpg_saved before;
  rpg_saved after;
  OK(rpg_save(world, &before));
  OK(rpg_load(world, before.text, before.size, NULL));
  self->was_loaded = true;
  OK(rpg_save(world, &after));
  size_t at = 0;
  while (before.text[at] == after.text[at] && before.text[at] != '\0')
    at++;
  if (before.text[at] != after.text[at]) {
    at = at < 200 ? 0 : at - 200;
    fail_msg("seed %d, step %d: the loaded world has\n%.400s\nin place of\n%.400s", (int)seed, step,
             after.text + at, before.text + at);
  }
  rpg_saved_free(&before);
  rpg_saved_free(&after);
}

static void play(uint64_t seed) {
  rpg_world_def def = rpg_default_world_def();
  def.seed = seed;
  def.tick_rate = RPG_ONE;
  def.limits.cascade_calls = 200;
  def.limits.generations = 4;
  def.limits.tick_events = 60;
  if (seed % 3 == 0)
    def.limits.tick_instructions = 64; /* most ticks are overloaded */
  chaos self = {0};
  assert_int_equal(rpg_world_create(&def, &self.world), RPG_OK);
  rpg_world *world = self.world;
  chaos_begin(&self);
  self.eagerness = 20;
  for (int step = 0; step < 200; step++) {
    if (step % 4 == 3)
      OK(rpg_tick(world));
    else
      chaos_act(&self);
    if (step % 9 == 8)
      save_and_load(&self, seed, step);
    if (self.fault != NULL || rpg_world_check(world) != RPG_OK)
      fail_msg("seed %d, step %d: %s; %s", (int)seed, step, self.fault ? self.fault : "",
               rpg_error_message(world));
  }
  rpg_world_destroy(world);
}

/* RPG_CHAOS_SEEDS asks for a longer run. */
static void a_load_gives_back_a_whole_world_that_saves_the_same(void **state) {
  (void)state;
  const char *wanted = getenv("RPG_CHAOS_SEEDS");
  const uint64_t seeds = wanted == NULL ? 10 : strtoull(wanted, NULL, 10);
  for (uint64_t seed = 1; seed <= seeds; seed++)
    play(seed);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_load_gives_back_a_whole_world_that_saves_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
