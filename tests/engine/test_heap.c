/* The allocator: size classes, the limit, fragmentation and its integrity check. */
#include "base/heap_layout.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static void assert_whole(const rpg_heap *heap) {
  const char *broken = rpg_heap_check(heap);
  assert_string_equal(broken ? broken : "whole", "whole");
}

static void destroy_whole(rpg_heap *heap) {
  assert_whole(heap);
  rpg_heap_destroy(heap);
}

static bool is_filled(const void *block, int value, size_t size) {
  const unsigned char *bytes = block;
  return !size || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static rpg_zone *create_script_zone(rpg_heap *heap) {
  rpg_zone *zone = rpg_zone_create(heap);
  rpg_zone_keep_headroom(zone, false);
  return zone;
}

/* Takes blocks until one is refused, and chains them through their first bytes. */
static void *hog(rpg_zone *zone, size_t size) {
  void *chain = NULL;
  for (void **block; (block = rpg_try_resize(zone, NULL, 0, size)) != NULL; chain = block)
    *block = chain;
  return chain;
}

static void free_chain(rpg_zone *zone, void *chain, size_t size) {
  while (chain) {
    void *next = *(void **)chain;
    rpg_free(zone, chain, size);
    chain = next;
  }
}

static void a_new_heap_is_small_and_aligned(void **state) {
  (void)state;
  const uint64_t limits[] = {MIB, 5 * MIB + 1, RPG_HEAP_MAX_LIMIT};
  for (size_t i = 0; i < 3; i++) {
    rpg_heap *heap = rpg_heap_create(limits[i], NULL);
    assert_non_null(heap);
    assert_int_equal((uintptr_t)heap % (UINTPTR_MAX > UINT32_MAX ? (uint64_t)4 << 30 : 4 * KIB), 0);
    assert_in_range(rpg_heap_extent(heap), 1, 8 * KIB);
    assert_in_range(heap->anchor->range.size, 2 * limits[i], 3 * limits[i] - 64 * KIB);
    assert_true(rpg_heap_admit(heap));
    destroy_whole(heap);
  }
  assert_null(rpg_heap_create(MIB - 1, NULL));
  assert_null(rpg_heap_create(RPG_HEAP_MAX_LIMIT + 1, NULL));
}

static void every_size_gets_the_least_class_that_holds_it(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  for (size_t size = 0; size <= 5000; size++) {
    size_t step = size <= 256 ? 8 : size <= 1024 ? 32 : size <= 2048 ? 128 : 1024;
    void *block = rpg_alloc(zone, size);
    assert_int_equal((uintptr_t)block % 8, 0);
    assert_int_equal(rpg_zone_bytes(zone), size < 16 ? 16 : (size + step - 1) / step * step);
    assert_true(is_filled(block, 0, size));
    memset(block, 0xff, size);
    rpg_free(zone, block, size);
  }
  assert_in_range(rpg_heap_extent(heap), 1, 320 * KIB);
  destroy_whole(heap);
}

static void a_rare_size_shares_a_span_only_in_a_small_heap(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  char *first = rpg_alloc(zone, 96);
  char *rare = rpg_alloc(zone, 64);
  assert_ptr_equal(rare, first + 96);
  assert_int_equal(rpg_zone_bytes(zone), 2 * 96);
  rpg_free(zone, rare, 64);
  assert_int_equal(rpg_zone_bytes(zone), 96);
  assert_int_equal(rpg_size_to_free(zone, rpg_alloc(zone, 32)), 32);
  assert_non_null(rpg_alloc(zone, 5 * MIB));
  assert_int_equal(rpg_size_to_free(zone, rpg_alloc(zone, 64)), 64);
  destroy_whole(heap);
}

static void consecutive_blocks_are_neighbours(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  char *last = rpg_alloc(zone, 56);
  int neighbours = 0;
  for (int i = 0; i < 10000; i++) {
    char *block = rpg_alloc(zone, 56);
    neighbours += block == last + 56;
    last = block;
  }
  assert_in_range(neighbours, 9700, 10000);
  assert_in_range(rpg_heap_extent(heap), 560000, 620000);
  rpg_free(zone, last, 56);
  assert_ptr_equal(rpg_alloc(zone, 56), last);
  destroy_whole(heap);
}

static void a_large_block_resizes_in_place(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  char *block = rpg_alloc(zone, 64 * KIB);
  memset(block, 7, 64 * KIB);
  assert_ptr_equal(rpg_resize(zone, block, 64 * KIB, 72 * KIB), block);
  rpg_alloc(zone, 16 * KIB);
  assert_ptr_equal(rpg_resize(zone, block, 72 * KIB, 5000), block);
  assert_ptr_equal(rpg_resize(zone, block, 5000, 70 * KIB), block);
  assert_true(is_filled(block, 7, 5000));
  assert_true(is_filled(block + 5000, 0, 70 * KIB - 5000));
  destroy_whole(heap);
}

static void a_collected_hog_leaves_room_for_every_size(void **state) {
  (void)state;
  const size_t sizes[] = {24, 3 * KIB, 200, MIB, 2 * KIB, 16, 720};
  rpg_heap *heap = rpg_heap_create(8 * MIB, NULL);
  rpg_zone *zone = create_script_zone(heap);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    void *chain = hog(zone, sizes[i]);
    assert_in_range(rpg_zone_bytes(zone), 7 * MIB, 8 * MIB);
    assert_in_range(rpg_heap_extent(heap), 7 * MIB, 9 * MIB);
    assert_whole(heap);
    free_chain(zone, chain, sizes[i]);
    assert_true(rpg_heap_admit(heap));
  }
  assert_non_null(rpg_try_resize(zone, NULL, 0, 8 * MIB));
  destroy_whole(heap);
}

static void the_extent_comes_down_and_leaves_zeros(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(16 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  hog(zone, 100);
  size_t peak = rpg_heap_extent(heap);
  rpg_zone_destroy(zone);
  size_t extent = rpg_heap_extent(heap);
  assert_in_range(extent, 1, 16 * KIB);
  assert_true(is_filled((char *)heap + extent, 0, peak - extent));
  destroy_whole(heap);
}

static void a_temporary_zone_gives_back_all_its_runs_and_no_others(void **state) {
  (void)state;
  enum { COUNT = 3000 };
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *lasting = rpg_zone_create(heap);
  rpg_zone *temporary = rpg_zone_create(heap);
  rpg_zone_make_temporary(temporary);
  const size_t room = rpg_heap_room(heap);
  void *blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    blocks[i] = rpg_alloc(temporary, i * 7 % 4000);
    rpg_alloc(lasting, i % 3000);
  }
  for (size_t i = 0; i + 1 < COUNT; i += 3) {
    rpg_free(temporary, blocks[i], i * 7 % 4000);
    rpg_resize(temporary, blocks[i + 1], (i + 1) * 7 % 4000, i * 11 % 6000 + 1);
  }
  const size_t kept = rpg_zone_bytes(lasting);
  rpg_zone_destroy(temporary);
  assert_null(rpg_heap_check(heap));
  assert_int_equal(rpg_zone_bytes(lasting), kept);
  rpg_zone_destroy(lasting);
  assert_int_equal(rpg_heap_room(heap), room);
  destroy_whole(heap);
}

static void at_the_limit_only_growth_is_refused(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  rpg_zone *zone = create_script_zone(heap);
  assert_true(rpg_heap_admit_block(heap, MIB));
  assert_false(rpg_heap_admit_block(heap, MIB + 1));
  assert_false(rpg_heap_admit_block(heap, SIZE_MAX));
  assert_null(rpg_try_resize(zone, NULL, 0, SIZE_MAX));
  assert_null(rpg_try_resize(zone, NULL, 0, RPG_HEAP_MAX_RANGE));
  char *block = rpg_try_resize(zone, NULL, 5, MIB / 2);
  block = rpg_try_resize(zone, block, MIB / 2, MIB);
  assert_non_null(block);
  memset(block, 9, MIB);
  assert_false(rpg_heap_admit(heap));
  assert_null(rpg_try_resize(zone, block, MIB, MIB + 1));
  assert_null(rpg_try_resize(zone, NULL, 0, 8));
  char *past_the_limit = rpg_alloc(zone, MIB);
  past_the_limit[MIB - 1] = 1;
  for (size_t size = MIB; size > 1; size /= 2) {
    block = rpg_try_resize(zone, block, size, size / 2);
    assert_non_null(block);
    assert_true(is_filled(block, 9, size / 2));
  }
  assert_false(rpg_heap_admit(heap));
  assert_null(rpg_try_resize(zone, past_the_limit, MIB, 0));
  assert_true(rpg_heap_admit(heap));
  destroy_whole(heap);
}

/* Shrinking each block leaves a hole that is just too short for the next. */
static void fragmentation_cannot_eat_the_headroom(void **state) {
  (void)state;
  const size_t limit = 64 * MIB;
  const size_t size = 8 * MIB;
  rpg_heap *heap = rpg_heap_create(limit, NULL);
  rpg_zone *zone = create_script_zone(heap);
  char *last = rpg_alloc(zone, size);
  for (char *block; (block = rpg_try_resize(zone, NULL, 0, size)) != NULL; last = block)
    rpg_try_resize(zone, last, size, 4 * KIB);
  assert_in_range(rpg_zone_bytes(zone), size, limit - size);
  assert_in_range(rpg_heap_extent(heap), 2 * limit, 3 * limit);
  assert_non_null(rpg_try_resize(zone, NULL, 0, size / 4));
  assert_true(rpg_heap_admit(heap));

  char *step = rpg_alloc(zone, limit / 16);
  step[limit / 16 - 1] = 1;
  rpg_free(zone, step, limit / 16);

  while (rpg_heap_admit(heap)) {
    step = rpg_alloc(zone, limit / 16);
    assert_non_null(step);
    rpg_resize(zone, step, limit / 16, limit / 64);
  }
  assert_in_range(rpg_zone_bytes(zone), size, limit + limit / 64);
  rpg_zone_destroy(zone);
  assert_true(rpg_heap_admit(heap));
  destroy_whole(heap);
}

static void whatever_is_admitted_has_room_to_double_every_array(void **state) {
  (void)state;
  const size_t size = 64 * KIB;
  for (size_t limit = MIB; limit <= 64 * MIB; limit *= 8) {
    rpg_heap *heap = rpg_heap_create(limit, NULL);
    rpg_zone *zone = rpg_zone_create(heap);
    size_t count = 0;
    void *newest = NULL;
    for (; rpg_heap_admit(heap); count++)
      newest = rpg_alloc(zone, size);
    assert_in_range(count * size, limit == MIB ? limit / 2 : limit / 8 * 7, limit);
    rpg_free(zone, newest, size);
    assert_true(rpg_heap_admit(heap));
    assert_non_null(
        rpg_alloc(zone, 2 * (count - 1) * size + (limit > 8 * MIB ? limit / 16 : MIB / 2)));
    destroy_whole(heap);
  }
}

static void the_countdown_fails_the_allocation_check(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  assert_false(rpg_heap_exhaust_after(heap, 3));
  void *block = rpg_alloc(zone, 100);
  assert_non_null(rpg_try_resize(zone, NULL, 0, 100));
  assert_true(rpg_heap_admit(heap));
  assert_null(rpg_try_resize(zone, NULL, 0, 100));
  assert_false(rpg_heap_admit(heap));
  assert_non_null(rpg_alloc(zone, 100));
  assert_non_null(rpg_try_resize(zone, block, 100, 20));
  assert_true(rpg_heap_exhaust_after(heap, 2));
  rpg_alloc(zone, 5000);
  assert_false(rpg_heap_exhaust_after(heap, 0));
  rpg_alloc(zone, 5000);
  assert_true(rpg_heap_admit(heap));
  destroy_whole(heap);
}

static void there_are_eight_zones(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  rpg_zone *last = NULL;
  for (int i = 0; i < 8; i++) {
    last = rpg_zone_create(heap);
    rpg_alloc(last, 40);
  }
  assert_null(rpg_zone_create(heap));
  rpg_zone_destroy(last);
  assert_int_equal(rpg_zone_bytes(rpg_zone_create(heap)), 0);
  destroy_whole(heap);
}

static void the_check_finds_damage(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  void *hole = rpg_alloc(zone, 5000);
  rpg_run *span = &heap->table[rpg_page_of(heap, rpg_alloc(zone, 40))];
  rpg_free(zone, hole, 5000);
  void *fields[] = {&span->free_blocks, &span->pages,        &span->previous, &span->zone,
                    &span->reciprocal,  &heap->filled_lists, &zone->bytes,    &heap->used_pages};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    *(unsigned char *)fields[i] ^= 1;
    assert_non_null(rpg_heap_check(heap));
    *(unsigned char *)fields[i] ^= 1;
  }
  destroy_whole(heap);
}

#ifdef RPG_POISONING
static void free_blocks_and_slack_are_poisoned(void **state) {
  (void)state;
  const size_t sizes[] = {3, 50, 300, 5000};
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    char *block = rpg_alloc(zone, sizes[i]);
    assert_ptr_equal(__asan_region_is_poisoned(block, sizes[i] + 1), block + sizes[i]);
    assert_ptr_equal(rpg_resize(zone, block, sizes[i], sizes[i] - 1), block);
    assert_true(__asan_address_is_poisoned(block + sizes[i] - 1));
    rpg_free(zone, block, sizes[i] - 1);
    assert_true(__asan_address_is_poisoned(block));
  }
  destroy_whole(heap);
}
#endif

/* ---- Random use against a model: each block is filled with a byte of its own ---- */

enum { SLOTS = 1500, ZONES = 3, STEPS = 30000 };

typedef struct slot {
  char *block;
  size_t size;
  int fill;
} slot;

static size_t draw(uint64_t *seed, size_t count) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(*seed >> 33) % count;
}

static size_t draw_size(uint64_t *seed) {
  const size_t ranges[] = {16, 64, 64, 64, 300, 300, 2500, 12000};
  return draw(seed, draw(seed, 300) ? ranges[draw(seed, 8)] : MIB);
}

static void change_slot(rpg_zone *zone, slot *changed, uint64_t *seed) {
  assert_true(is_filled(changed->block, changed->fill, changed->size));
  size_t size = draw(seed, 3) ? draw_size(seed) : 0;
  size_t kept = size < changed->size ? size : changed->size;
  char *block = NULL;
  if (draw(seed, 2) || !rpg_heap_admit_block(zone->heap, size)) {
    block = rpg_try_resize(zone, changed->block, changed->size, size);
    if (!block && size) {
      assert_true(size > changed->size);
      return;
    }
  } else {
    block = changed->block ? rpg_resize(zone, changed->block, changed->size, size)
                           : rpg_alloc(zone, size);
    assert_true(is_filled(block + kept, 0, size - kept));
  }
  *changed = (slot){block, size, changed->fill};
  if (block) {
    assert_true(is_filled(block, changed->fill, kept));
    changed->fill = 1 + (int)draw(seed, 255);
    memset(block, changed->fill, size);
  }
}

/* Returns a digest of every block's offset. */
static uint64_t use_at_random(rpg_heap *heap, uint64_t seed) {
  slot(*slots)[SLOTS] = calloc(ZONES, sizeof *slots);
  rpg_zone *zones[ZONES];
  for (int i = 0; i < ZONES; i++)
    zones[i] = rpg_zone_create(heap);
  uint64_t digest = 0;
  for (int step = 0; step < STEPS; step++) {
    size_t zone = draw(&seed, ZONES);
    if (!draw(&seed, 3000)) {
      rpg_zone_destroy(zones[zone]);
      zones[zone] = rpg_zone_create(heap);
      memset(slots[zone], 0, sizeof slots[zone]);
    }
    slot *changed = &slots[zone][draw(&seed, SLOTS)];
    change_slot(zones[zone], changed, &seed);
    digest = digest * 31 + (changed->block ? (uintptr_t)changed->block - (uintptr_t)heap : 0);
    if (step % 64 == 0) {
      assert_whole(heap);
      assert_true(is_filled((char *)heap + rpg_heap_extent(heap), 0, 4 * KIB));
    }
  }
  for (int zone = 0; zone < ZONES; zone++) {
    for (const slot *left = slots[zone]; left < slots[zone] + SLOTS; left++) {
      assert_true(is_filled(left->block, left->fill, left->size));
      rpg_free(zones[zone], left->block, left->size);
    }
    assert_int_equal(rpg_zone_bytes(zones[zone]), 0);
    assert_whole(heap);
  }
  free(slots);
  return digest;
}

static void random_use_keeps_every_block_and_repeats_exactly(void **state) {
  (void)state;
  for (uint64_t seed = 1; seed <= 4; seed++) {
    uint64_t limit = seed % 2 ? 2 * MIB : 256 * MIB;
    rpg_heap *one = rpg_heap_create(limit, NULL);
    rpg_heap *other = rpg_heap_create(limit, NULL);
    assert_int_equal(use_at_random(one, seed), use_at_random(other, seed));
    destroy_whole(one);
    destroy_whole(other);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_heap_is_small_and_aligned),
      cmocka_unit_test(every_size_gets_the_least_class_that_holds_it),
      cmocka_unit_test(a_rare_size_shares_a_span_only_in_a_small_heap),
      cmocka_unit_test(consecutive_blocks_are_neighbours),
      cmocka_unit_test(a_large_block_resizes_in_place),
      cmocka_unit_test(a_collected_hog_leaves_room_for_every_size),
      cmocka_unit_test(the_extent_comes_down_and_leaves_zeros),
      cmocka_unit_test(a_temporary_zone_gives_back_all_its_runs_and_no_others),
      cmocka_unit_test(at_the_limit_only_growth_is_refused),
      cmocka_unit_test(fragmentation_cannot_eat_the_headroom),
      cmocka_unit_test(whatever_is_admitted_has_room_to_double_every_array),
      cmocka_unit_test(the_countdown_fails_the_allocation_check),
      cmocka_unit_test(there_are_eight_zones),
      cmocka_unit_test(the_check_finds_damage),
#ifdef RPG_POISONING
      cmocka_unit_test(free_blocks_and_slack_are_poisoned),
#endif
      cmocka_unit_test(random_use_keeps_every_block_and_repeats_exactly),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
