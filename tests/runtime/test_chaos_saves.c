/* Random play (engine/chaos.h) that is saved and loaded, or exported and imported, every few steps.
 */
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

static void begin(chaos *self, uint64_t seed) {
  rpg_world_def def = rpg_default_world_def();
  def.seed = seed;
  def.tick_rate = RPG_ONE;
  def.limits.cascade_calls = 200;
  def.limits.generations = 4;
  def.limits.tick_events = 60;
  if (seed % 3 == 0)
    def.limits.tick_instructions = 64; /* most ticks are overloaded */
  *self = (chaos){0};
  assert_int_equal(rpg_world_create(&def, &self->world), RPG_OK);
  chaos_begin(self);
}

static uint64_t checksum_of(rpg_world *world) {
  uint64_t checksum = 0;
  OK(rpg_checksum(world, &checksum));
  return checksum;
}

static void expect_sound(const chaos *self, uint64_t seed, int step) {
  if (self->fault != NULL || rpg_world_check(self->world) != RPG_OK)
    fail_msg("seed %d, step %d: %s; %s", (int)seed, step, self->fault ? self->fault : "",
             rpg_error_message(self->world));
}

static void arrive(chaos *self, const rpg_saved *exported, size_t count, int step) {
  rpg_world *world = self->world;
  rpg_import_def def = rpg_default_import_def();
  def.elapsed = RPG_INT(step % 4 * (step % 5));
  rpg_entity_list arrived;
  self->was_loaded = true;
  OK(rpg_import(world, exported->text, exported->size, &def, &arrived));
  assert_int_equal(arrived.count, count);
}

static void leave(chaos *self, rpg_entity_list party, uint64_t seed, int step) {
  const uint64_t before = checksum_of(self->world);
  rpg_saved exported;
  const rpg_status status = rpg_export_and_despawn(self->world, party, &exported);
  assert_true(status == RPG_OK || status == RPG_REFUSED_BUSY);
  assert_int_equal(checksum_of(self->world) == before, status == RPG_REFUSED_BUSY);
  rpg_saved_free(&exported);
  expect_sound(self, seed, step);
}

/* Up to three entities go to a new world and back to their own: as copies, or after leaving it. */
static void export_and_import(chaos *self, uint64_t seed, int step) {
  rpg_world *world = self->world;
  rpg_entity_list party;
  OK(rpg_list_entities(world, (rpg_name){0}, &party));
  if (party.count == 0)
    return;
  party.items += (size_t)step % party.count;
  party.count -= (size_t)step % party.count;
  party.count = party.count > 3 ? 3 : party.count;
  const uint64_t before = checksum_of(world);
  rpg_saved exported;
  OK(rpg_export(world, party, &exported));
  assert_int_equal(checksum_of(world), before);
  if (step % 2 == 0)
    leave(self, party, seed, step);

  chaos other;
  begin(&other, seed);
  arrive(&other, &exported, party.count, step);
  for (int tick = 0; tick < 3; tick++) {
    expect_sound(&other, seed, step);
    assert_int_equal(rpg_tick(other.world), RPG_OK);
  }
  rpg_world_destroy(other.world);
  arrive(self, &exported, party.count, step);
  rpg_saved_free(&exported);
  expect_sound(self, seed, step);
  save_and_load(self, seed, step);
}

typedef void break_fn(chaos *self, uint64_t seed, int step);

static void play(uint64_t seed, break_fn *take_break, int steps_between) {
  chaos self;
  begin(&self, seed);
  rpg_world *world = self.world;
  self.eagerness = 20;
  for (int step = 0; step < 200; step++) {
    if (step % 4 == 3)
      OK(rpg_tick(world));
    else
      chaos_act(&self);
    if (step % steps_between == steps_between - 1)
      take_break(&self, seed, step);
    expect_sound(&self, seed, step);
  }
  rpg_world_destroy(world);
}

/* RPG_CHAOS_SEEDS asks for a longer run. */
static void play_seeds(break_fn *take_break, int steps_between) {
  const char *wanted = getenv("RPG_CHAOS_SEEDS");
  const uint64_t seeds = wanted == NULL ? 10 : strtoull(wanted, NULL, 10);
  for (uint64_t seed = 1; seed <= seeds; seed++)
    play(seed, take_break, steps_between);
}

static void a_load_gives_back_a_whole_world_that_saves_the_same(void **state) {
  (void)state;
  play_seeds(save_and_load, 9);
}

static void an_import_leaves_a_whole_world(void **state) {
  (void)state;
  play_seeds(export_and_import, 31);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_load_gives_back_a_whole_world_that_saves_the_same),
      cmocka_unit_test(an_import_leaves_a_whole_world)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
