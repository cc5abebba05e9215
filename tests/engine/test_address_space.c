/* What worlds take of the process's memory on 32 bits, and of WebAssembly's linear memory. */
#include "rpg/engine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define MIB ((size_t)1 << 20)

/* 0 where there is none. */
static size_t linear_memory(void) {
#ifdef __wasm__
  return __builtin_wasm_memory_size(0) * ((size_t)64 << 10);
#else
  return 0;
#endif
}

static rpg_world *create(uint64_t memory) {
  rpg_world_def def = rpg_default_world_def();
  def.limits.memory = memory;
  rpg_world *world = NULL;
  assert_int_equal(rpg_world_create(&def, &world), RPG_OK);
  return world;
}

static void fill(rpg_world *world, size_t bytes) {
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = "extra";
  while (rpg_world_memory(world).range < bytes)
    assert_int_equal(rpg_spawn(world, &def, NULL), RPG_OK);
}

/* It comes first, since linear memory never shrinks. */
static void linear_memory_grows_with_use_and_not_with_the_limit(void **state) {
  (void)state;
  if (linear_memory() == 0)
    skip();
  const size_t before = linear_memory();
  rpg_world *world = create(64 * MIB);
  fill(world, MIB);
  rpg_snapshot *snapshot = NULL;
  assert_int_equal(rpg_take_snapshot(world, RPG_SNAPSHOT_BARE, &snapshot), RPG_OK);
  assert_in_range(linear_memory(), before, before + 16 * MIB);
  fill(world, 32 * MIB);
  assert_in_range(linear_memory(), 32 * MIB, before + 80 * MIB);
  rpg_snapshot_release(snapshot);
  rpg_world_destroy(world);
}

/* Together they ask for 14 GiB of addresses, which 32 bits have only if they are used again. */
static void worlds_that_come_and_go_reuse_their_addresses(void **state) {
  (void)state;
  enum { SLOTS = 5, ROUNDS = 400, NOTE_SIZE = 3 << 20 };
  rpg_world *worlds[SLOTS] = {0};
  char *notes[SLOTS] = {0}; /* the host's own blocks, between the ranges */
  uint32_t random = 1;
  for (int round = 0; round < ROUNDS + SLOTS; round++) {
    random = random * 1664525 + 1013904223;
    const size_t slot = round < ROUNDS ? (random >> 24) % SLOTS : (size_t)(round - ROUNDS);
    if (worlds[slot] != NULL) {
      assert_int_equal(rpg_world_check(worlds[slot]), RPG_OK);
      assert_int_equal(notes[slot][0] + notes[slot][NOTE_SIZE - 1], 2 * 'x');
      rpg_world_destroy(worlds[slot]);
      free(notes[slot]);
    }
    if (round >= ROUNDS)
      continue;
    worlds[slot] = create((1 + (random >> 16) % 24) * MIB);
    fill(worlds[slot], MIB / 8);
    notes[slot] = malloc(NOTE_SIZE);
    assert_non_null(notes[slot]);
    notes[slot][0] = notes[slot][NOTE_SIZE - 1] = 'x';
  }
  assert_in_range(linear_memory(), 0, 640 * MIB);
}

static void a_limit_for_64_bits_is_cut_down_on_32(void **state) {
  (void)state;
  const bool is_wide = sizeof(void *) == sizeof(uint64_t);
  assert_int_equal(rpg_default_world_def().limits.memory, (is_wide ? 1024 : 64) * MIB);
  rpg_world *world = create((uint64_t)4 << 30);
  assert_int_equal(rpg_world_settings(world).limits.memory >> 20, is_wide ? 4096 : 256);
  rpg_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(linear_memory_grows_with_use_and_not_with_the_limit),
      cmocka_unit_test(worlds_that_come_and_go_reuse_their_addresses),
      cmocka_unit_test(a_limit_for_64_bits_is_cut_down_on_32),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
