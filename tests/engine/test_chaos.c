/* Seeded random play with the integrity check after every step; and that the check can fail. */
#include "chaos.h"

#include "sim/effects/effect.h"
#include "sim/stats/cell.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static chaos begin(uint64_t seed, uint32_t nesting) {
  rpg_world_def def = rpg_default_world_def();
  def.seed = seed;
  def.tick_rate = RPG_ONE;
  def.limits.nesting = nesting;
  def.limits.cascade_calls = 200;
  def.limits.generations = 4;
  def.limits.tick_events = 60;
  if (seed % 4 == 3)
    def.limits.tick_instructions = 64; /* most ticks are overloaded */
  chaos self = {0};
  assert_int_equal(rpg_world_create(&def, &self.world), RPG_OK);
  return self;
}

static void assert_whole(const chaos *self, uint64_t seed, int step) {
  if (self->fault != NULL || rpg_world_check(self->world) != RPG_OK) {
    fail_msg("seed %d, step %d: %s; %s", (int)seed, step, self->fault ? self->fault : "",
             rpg_error_message(self->world));
  }
}

static void take_step(chaos *self, int step) {
  if (step % 4 == 3)
    assert_int_equal(rpg_tick(self->world), RPG_OK);
  else
    chaos_act(self);
}

static void play(uint64_t seed, chaos *totals) {
  /* A low limit on nesting makes deferred work common. */
  chaos self = begin(seed, seed % 2 == 0 ? 32 : 3);
  chaos_begin(&self);
  self.eagerness = 15 + (int)(seed % 5) * 7;
  for (int step = 0; step < 300; step++) {
    take_step(&self, step);
    assert_whole(&self, seed, step);
  }
  chaos_end(&self);
  assert_whole(&self, seed, -1);
  assert_int_equal(self.starts, self.finishes);
  assert_int_equal(self.runs_begun, self.runs_ended);
  totals->starts += self.starts;
  totals->uses += self.uses;
  totals->runs_begun += self.runs_begun;
  totals->deepest = self.deepest > totals->deepest ? self.deepest : totals->deepest;
  rpg_world_destroy(self.world);
}

/* RPG_CHAOS_SEEDS asks for a longer run. */
static void random_play_keeps_every_invariant(void **state) {
  (void)state;
  const char *wanted = getenv("RPG_CHAOS_SEEDS");
  const uint64_t seeds = wanted == NULL ? 60 : strtoull(wanted, NULL, 10);
  chaos totals = {0};
  for (uint64_t seed = 1; seed <= seeds; seed++)
    play(seed, &totals);
  assert_true(totals.starts > seeds * 50 && totals.runs_begun > seeds * 50 && totals.deepest > 8);
  assert_true(totals.uses > seeds * 10);
}

static void ignore_line(void *context, const rpg_trace_line *line) {
  (void)context;
  (void)line;
}

/* A world that is traced takes no short cut through a hit or an application. */
static void short_cuts_change_nothing(void **state) {
  (void)state;
  for (uint64_t seed = 1; seed <= 20; seed++) {
    uint64_t checksums[2] = {0};
    for (int traced = 0; traced < 2; traced++) {
      chaos self = begin(seed, 32);
      chaos_begin(&self);
      self.eagerness = 20;
      rpg_set_trace(self.world, traced ? ignore_line : NULL, NULL);
      for (int step = 1; step <= 600; step++) {
        chaos_act(&self);
        assert_int_equal(step % 4 == 0 ? rpg_tick(self.world) : RPG_OK, RPG_OK);
      }
      assert_int_equal(rpg_checksum(self.world, &checksums[traced]), RPG_OK);
      rpg_world_destroy(self.world);
    }
    assert_int_equal(checksums[0], checksums[1]);
  }
}

/* The check reads every value, so the first time through has fuller caches than the second. */
static void a_rollback_plays_the_same_again(void **state) {
  (void)state;
  for (uint64_t seed = 1; seed <= 10; seed++) {
    chaos self = begin(seed, 32);
    chaos_begin(&self);
    self.eagerness = 20;
    for (int from = 0; from < 240; from += 30) {
      const chaos before = self;
      rpg_snapshot *snapshot = NULL;
      assert_int_equal(rpg_take_snapshot(self.world, (rpg_snapshot_kind)(from / 30 % 2), &snapshot),
                       RPG_OK);
      uint64_t checksums[2] = {0};
      for (int round = 0; round < 2; round++) {
        assert_int_equal(rpg_restore(self.world, snapshot, NULL), RPG_OK);
        self = before;
        for (int step = from; step < from + 30; step++) {
          take_step(&self, step);
          if (round == 0)
            assert_whole(&self, seed, step);
        }
        assert_int_equal(rpg_checksum(self.world, &checksums[round]), RPG_OK);
      }
      if (checksums[0] != checksums[1])
        fail_msg("seed %d: the steps from %d go another way", (int)seed, from);
      rpg_snapshot_release(snapshot);
    }
    rpg_world_destroy(self.world);
  }
}

static void assert_noticed(rpg_world *world, const char *invariant) {
  assert_int_equal(rpg_world_check(world), RPG_ERROR_STATE);
  assert_non_null(strstr(rpg_error_message(world), invariant));
}

static void the_check_names_what_is_broken(void **state) {
  (void)state;
  chaos self = begin(1, 32);
  rpg_world *world = self.world;
  chaos_begin(&self);
  const rpg_entity_id id = rpg_world_entity(world);
  rpg_effect_id buff_id = {0};
  rpg_apply_def def = rpg_default_apply_def();
  def.duration = RPG_INT(5);
  assert_int_equal(rpg_apply(world, id, rpg_intern(world, "plain"), &def, &buff_id), RPG_OK);
  assert_int_equal(rpg_get(world, id, rpg_intern(world, "armor"), NULL), RPG_OK);
  rpg_effect *buff = RPG_LOOK_UP(world, buff_id, RPG_OBJECT_EFFECT);
  rpg_value *armor = rpg_value_at(world, rpg_symbol_of(world, "armor")->value->index);

  rpg_cell_of(buff->owner, armor)->value++;
  assert_noticed(world, "a cached stat");
  rpg_cell_of(buff->owner, armor)->value--;
  buff->object.references++;
  assert_noticed(world, "counts the references");
  buff->object.references--;
  buff->stacks = 2;
  assert_noticed(world, "stacks");
  buff->stacks = 1;
  buff->expiry -= 4;
  assert_noticed(world, "no timer is late");
  buff->expiry += 4;
  rpg_cell_index_of(world, buff->owner)->cell_count--;
  assert_noticed(world, "its cell index");
  rpg_cell_index_update(world, buff->owner);
  assert_int_equal(rpg_set_relation(world, 0, RPG_ONE, RPG_RELATION_NEUTRAL), RPG_OK);
  world->relations.items[0].high = 0;
  assert_noticed(world, "pairs of teams");
  world->relations.items[0].high = RPG_ONE;
  assert_int_equal(rpg_world_check(world), RPG_OK);
  rpg_wheel_cancel(&world->effect_timers, &buff->timer);
  assert_noticed(world, "has a timer");
  rpg_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_play_keeps_every_invariant),
                                     cmocka_unit_test(short_cuts_change_nothing),
                                     cmocka_unit_test(a_rollback_plays_the_same_again),
                                     cmocka_unit_test(the_check_names_what_is_broken)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
