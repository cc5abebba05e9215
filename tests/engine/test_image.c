/* Heap images: restoring, sharing pages, accounting and threads. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* The images are compiled in here, on a malloc that counts this thread's bytes and can fail. */
/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables) */
static _Thread_local size_t bytes_held;
static _Thread_local size_t calls_until_failure;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static void *counting_calloc(size_t count, size_t size) {
  if (calls_until_failure && --calls_until_failure == 0)
    return NULL;
  size_t *block = calloc(1, sizeof *block + count * size);
  bytes_held += *block = count * size;
  return block + 1;
}

static void counting_free(void *memory) {
  if (memory) {
    size_t *block = (size_t *)memory - 1;
    bytes_held -= *block;
    free(block);
  }
}

/* The pool's pages are counted and can fail likewise. */
#include "base/host_memory.h"
#include "base/page_pool.h"

static void *counting_take(rpg_page_pool *pool, size_t size) {
  if (calls_until_failure && --calls_until_failure == 0)
    return NULL;
  bytes_held += size;
  return rpg_page_pool_take(pool);
}

#define rpg_page_pool_take(pool) counting_take(pool, sizeof(page))
#define rpg_page_pool_give_back(pool, given)                                                       \
  (bytes_held -= sizeof(page), rpg_page_pool_give_back(pool, given))
#define rpg_host_resize(allocator, block, size) ((void)(allocator), counting_calloc(1, size))
#define rpg_host_alloc(allocator, count, size) counting_calloc(count, size)
#define rpg_host_free counting_free
#include "base/image.c" /* NOLINT(bugprone-suspicious-include) */

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

enum { BLOCKS = 400 };

/* Lies in its heap, generator and all, so that a restore rolls back the whole of it. */
typedef struct scene {
  rpg_heap *heap;
  rpg_zone *zone;
  uint64_t seed;
  char *blocks[BLOCKS];
  size_t sizes[BLOCKS];
} scene;

static size_t draw(uint64_t *seed, size_t count) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(*seed >> 33) % count;
}

static void play(scene *world, int steps) {
  for (int step = 0; step < steps; step++) {
    size_t index = draw(&world->seed, BLOCKS);
    size_t size = draw(&world->seed, draw(&world->seed, 20) ? 300 : 20000);
    world->blocks[index] = rpg_resize(world->zone, world->blocks[index], world->sizes[index], size);
    world->sizes[index] = size;
    memset(world->blocks[index], (int)draw(&world->seed, 256), size);
  }
}

static int open_scene(void **state) {
  rpg_heap *heap = rpg_heap_create(64 * MIB, NULL);
  rpg_zone *zone = rpg_zone_create(heap);
  scene *world = rpg_alloc(zone, sizeof *world);
  world->heap = heap;
  world->zone = zone;
  play(world, 1000);
  *state = world;
  bytes_held = 0;
  return 0;
}

static int close_scene(void **state) {
  const scene *world = *state;
  assert_null(rpg_heap_check(world->heap));
  rpg_heap_destroy(world->heap);
  assert_int_equal(bytes_held, 0);
  return 0;
}

/* Compares block by block, so that it does not rest on rpg_image_take(). */
static void assert_blocks_match(const rpg_image *image, const scene *world) {
  char copy[20000];
  for (size_t i = 0; i < BLOCKS; i++) {
    if (world->blocks[i]) {
      assert_true(rpg_image_read(image, world->blocks[i], copy, world->sizes[i]));
      assert_int_equal(memcmp(copy, world->blocks[i], world->sizes[i]), 0);
    }
  }
}

static void assert_heap_is(const rpg_image *image, const scene *world) {
  rpg_image *now = rpg_image_take(world->heap, NULL);
  assert_true(rpg_image_equal(now, image));
  rpg_image_release(now);
  assert_int_equal(rpg_heap_extent(world->heap), image->extent);
  assert_blocks_match(image, world);
  assert_null(rpg_heap_check(world->heap));
}

static void release_all(rpg_image **images, size_t count) {
  for (size_t i = 0; i < count; i++)
    rpg_image_release(images[i]);
}

static void a_restored_heap_replays_byte_for_byte(void **state) {
  enum { COUNT = 20 };
  scene *world = *state;
  rpg_image *images[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    images[i] = rpg_image_take(world->heap, i ? images[i - 1] : NULL);
    assert_blocks_match(images[i], world);
    play(world, 200);
  }
  uint64_t seed = 1;
  for (int trial = 0; trial < 40; trial++) {
    size_t index = draw(&seed, COUNT - 1);
    assert_true(rpg_image_restore(images[index], world->heap));
    assert_heap_is(images[index], world);
    play(world, 200);
    assert_heap_is(images[index + 1], world);
    assert_false(rpg_image_equal(images[index], images[index + 1]));
  }
  release_all(images, COUNT);
}

static void restoring_zeroes_what_came_later(void **state) {
  scene *world = *state;
  rpg_image *before = rpg_image_take(world->heap, NULL);
  for (size_t size = 100 * KIB; size <= 10 * MIB; size *= 100) {
    char *block = memset(rpg_alloc(world->zone, size), 1, size);
    rpg_image *after = rpg_image_take(world->heap, before);
    assert_true(rpg_image_restore(before, world->heap));
    const char *beyond = (char *)world->heap + before->extent;
    assert_int_equal(*beyond, 0);
    assert_memory_equal(beyond, beyond + 1, after->extent - before->extent);
    assert_true(rpg_image_restore(after, world->heap));
    assert_int_equal(block[size - 1], 1);
    assert_true(rpg_image_restore(before, world->heap));
    rpg_image_release(after);
  }
  rpg_image_release(before);
}

static void the_countdown_is_not_rolled_back(void **state) {
  scene *world = *state;
  rpg_image *image = rpg_image_take(world->heap, NULL);
  rpg_heap_exhaust_after(world->heap, 2);
  rpg_alloc(world->zone, 8);
  assert_true(rpg_image_restore(image, world->heap));
  assert_null(rpg_try_resize(world->zone, NULL, 0, 8));
  assert_true(rpg_heap_exhaust_after(world->heap, 0));
  assert_heap_is(image, world);
  rpg_image_release(image);
}

static void an_image_outlives_its_heap_and_fits_no_other(void **state) {
  (void)state;
  rpg_heap *heap = rpg_heap_create(MIB, NULL);
  int *number = rpg_alloc(rpg_zone_create(heap), sizeof *number);
  *number = 42;
  rpg_image *image = rpg_image_take(heap, NULL);
  rpg_heap_destroy(heap);
  heap = rpg_heap_create(MIB, NULL);
  assert_false(rpg_image_restore(image, heap));
  int copy = 0;
  assert_true(rpg_image_read(image, number, &copy, sizeof copy));
  assert_int_equal(copy, 42);
  rpg_heap_destroy(heap);
  rpg_image_release(image);
}

static void reads_stay_within_the_extent(void **state) {
  scene *world = *state;
  rpg_image *image = rpg_image_take(world->heap, NULL);
  const char *end = (char *)world->heap + image->extent;
  char copy[8];
  assert_true(rpg_image_read(image, end - 8, copy, 8));
  assert_false(rpg_image_read(image, end - 7, copy, 8));
  assert_false(rpg_image_read(image, NULL, copy, 8));
  assert_false(rpg_image_read(image, world, copy, SIZE_MAX));
  assert_false(rpg_image_shares(image, image, end, 1));
  rpg_image_release(image);
}

static void only_changed_pages_are_copied(void **state) {
  scene *world = *state;
  rpg_image *images[4] = {rpg_image_take(world->heap, NULL)};
  char *block = rpg_alloc(world->zone, 4 * MIB);
  images[1] = rpg_image_take(world->heap, images[0]);
  assert_in_range(rpg_image_bytes_beyond(images[1], images[0]), 1, 32 * KIB);
  images[2] = rpg_image_take(world->heap, images[1]);
  assert_int_equal(rpg_image_bytes_beyond(images[2], images[1]), sizeof(rpg_image));
  block[MIB] = 1;
  images[3] = rpg_image_take(world->heap, images[2]);
  assert_int_equal(rpg_image_bytes_beyond(images[3], images[2]),
                   sizeof(rpg_image) + ROOT_LEVEL * sizeof(branch) + sizeof(page));
  assert_true(rpg_image_shares(images[1], images[3], world, sizeof *world));
  assert_true(rpg_image_shares(images[1], images[3], block, MIB - PAGE_BYTES));
  assert_true(rpg_image_shares(images[1], images[3], block + MIB + PAGE_BYTES, MIB));
  assert_false(rpg_image_shares(images[1], images[3], block, MIB + 1));
  block[MIB] = 0;
  assert_heap_is(images[1], world);
  release_all(images, 4);
}

static void accounting_agrees_with_malloc(void **state) {
  enum { COUNT = 30 };
  scene *world = *state;
  rpg_image *images[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    images[i] = rpg_image_take(world->heap, i ? images[i - 1] : NULL);
    play(world, 5);
  }
  uint64_t seed = 2;
  for (size_t count = COUNT; count; count--) {
    size_t sum = 0;
    for (size_t i = 0; i < count; i++)
      sum += rpg_image_bytes_beyond(images[i], i ? images[i - 1] : NULL);
    assert_int_equal(sum, bytes_held);
    size_t dropped = draw(&seed, count);
    rpg_image_release(images[dropped]);
    memmove(images + dropped, images + dropped + 1, (count - dropped - 1) * sizeof(rpg_image *));
  }
}

static void a_failed_malloc_loses_nothing(void **state) {
  scene *world = *state;
  rpg_image *before = rpg_image_take(world->heap, NULL);
  size_t held = bytes_held;
  play(world, 20);
  rpg_image *after = NULL;
  size_t failing = 0;
  while (!after) {
    assert_int_equal(bytes_held, held);
    calls_until_failure = ++failing;
    after = rpg_image_take(world->heap, before);
  }
  assert_true(failing > 20);
  calls_until_failure = 0;
  rpg_image_release(before);
  assert_heap_is(after, world);
  rpg_image_release(after);
}

#ifdef RPG_POISONING
static void restoring_brings_back_the_poison(void **state) {
  scene *world = *state;
  for (size_t size = 40; size <= 40000; size *= 10) {
    char *kept = rpg_alloc(world->zone, size);
    char *freed = rpg_alloc(world->zone, size);
    rpg_free(world->zone, freed, size);
    rpg_image *image = rpg_image_take(world->heap, NULL);
    assert_true(__asan_address_is_poisoned(freed));
    assert_ptr_equal(rpg_alloc(world->zone, size), freed);
    rpg_free(world->zone, kept, size);
    assert_true(rpg_image_restore(image, world->heap));
    assert_null(__asan_region_is_poisoned(kept, size));
    assert_true(__asan_address_is_poisoned(freed));
    rpg_image_release(image);
  }
}
#endif

typedef struct reader {
  pthread_t thread;
  rpg_image *image;
  const scene *world;
  uint64_t seed;
  bool agreed;
} reader;

static void *read_then_release(void *argument) {
  reader *self = argument;
  self->agreed = true;
  for (int i = 0; i < 500; i++) {
    scene copy = {0};
    self->agreed &= rpg_image_read(self->image, self->world, &copy, sizeof copy);
    self->agreed &= copy.seed == self->seed;
  }
  rpg_image_release(self->image);
  return NULL;
}

static void other_threads_read_and_release_while_the_heap_changes(void **state) {
  enum { COUNT = 16 };
  scene *world = *state;
  reader readers[COUNT];
  rpg_image *last = NULL;
  for (reader *next = readers; next < readers + COUNT; next++) {
    rpg_image *image = rpg_image_take(world->heap, last);
    rpg_image_release(last);
    last = image;
    *next = (reader){.image = rpg_image_retain(image), .world = world, .seed = world->seed};
    assert_int_equal(pthread_create(&next->thread, NULL, read_then_release, next), 0);
    play(world, 50);
    assert_true(rpg_image_restore(image, world->heap));
    play(world, 20);
  }
  rpg_image_release(last);
  for (const reader *next = readers; next < readers + COUNT; next++) {
    assert_int_equal(pthread_join(next->thread, NULL), 0);
    assert_true(next->agreed);
  }
  /* The other threads freed some of it; LeakSanitizer sees to the balance. */
  bytes_held = 0;
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

int main(void) {
  const struct CMUnitTest tests[] = {
      SCENE_TEST(a_restored_heap_replays_byte_for_byte),
      SCENE_TEST(restoring_zeroes_what_came_later),
      SCENE_TEST(the_countdown_is_not_rolled_back),
      cmocka_unit_test(an_image_outlives_its_heap_and_fits_no_other),
      SCENE_TEST(reads_stay_within_the_extent),
      SCENE_TEST(only_changed_pages_are_copied),
      SCENE_TEST(accounting_agrees_with_malloc),
      SCENE_TEST(a_failed_malloc_loses_nothing),
#ifdef RPG_POISONING
      SCENE_TEST(restoring_brings_back_the_poison),
#endif
      SCENE_TEST(other_threads_read_and_release_while_the_heap_changes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
