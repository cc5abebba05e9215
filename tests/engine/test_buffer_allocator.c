/* The allocator in a buffer of the host's: its bounds, joining free blocks, and threads. */
#include "rpg/allocators.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { BUFFER_SIZE = 1 << 20, OVERHEAD = 1024, BLOCKS = 200, STEPS = 20000, THREADS = 3 };

typedef struct user {
  rpg_allocator allocator;
  const char *buffer;
  uint64_t seed;
  size_t refusals, flaws;
} user;

static size_t draw(user *self, size_t count) {
  self->seed = self->seed * 6364136223846793005U + 1442695040888963407U;
  return (size_t)(self->seed >> 33) % count;
}

static bool is_filled(const char *block, char value, size_t size) {
  return size == 0 || (block[0] == value && memcmp(block, block + 1, size - 1) == 0);
}

static void *use_at_random(void *context) {
  user *self = context;
  const rpg_allocator *from = &self->allocator;
  char *blocks[BLOCKS] = {0};
  size_t sizes[BLOCKS] = {0};
  for (int step = 0; step < STEPS; step++) {
    const size_t i = draw(self, BLOCKS);
    const size_t size = draw(self, 4) == 0 ? 0 : 1 + draw(self, draw(self, 8) ? 300 : 150000);
    self->flaws += !is_filled(blocks[i], (char)i, sizes[i]);
    char *moved = from->reallocate(from->context, blocks[i], sizes[i], size);
    if (!moved && size > 0) {
      self->refusals++;
      continue;
    }
    if (moved) {
      self->flaws += !is_filled(moved, (char)i, size < sizes[i] ? size : sizes[i]) ||
                     (uintptr_t)moved % _Alignof(max_align_t) != 0 || moved < self->buffer ||
                     moved + size > self->buffer + BUFFER_SIZE;
      memset(moved, (char)i, size);
    }
    blocks[i] = moved;
    sizes[i] = size;
  }
  for (size_t i = 0; i < BLOCKS; i++)
    from->reallocate(from->context, blocks[i], sizes[i], 0);
  return NULL;
}

static void threads_share_it_and_leave_it_in_one_piece(void **state) {
  (void)state;
  char *memory = malloc(BUFFER_SIZE + 1);
  char *buffer = memset(memory + 1, 0xA5, BUFFER_SIZE);
  rpg_allocator allocator;
  assert_int_equal(rpg_buffer_allocator(buffer, BUFFER_SIZE, &allocator), RPG_OK);
  user users[THREADS];
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    users[i] = (user){.allocator = allocator, .buffer = buffer, .seed = i};
    assert_int_equal(pthread_create(&threads[i], NULL, use_at_random, &users[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    assert_int_equal(users[i].flaws, 0);
    assert_in_range(users[i].refusals, 1, STEPS / 4);
  }
  assert_null(allocator.reallocate(allocator.context, NULL, 0, BUFFER_SIZE));
  assert_null(allocator.reallocate(allocator.context, NULL, 0, SIZE_MAX));
  assert_non_null(allocator.reallocate(allocator.context, NULL, 0, BUFFER_SIZE - OVERHEAD));
  free(memory);
}

static void a_buffer_that_is_missing_or_tiny_is_refused(void **state) {
  (void)state;
  char buffer[4096];
  rpg_allocator allocator;
  assert_int_equal(rpg_buffer_allocator(NULL, sizeof buffer, &allocator), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_buffer_allocator(buffer, sizeof buffer, NULL), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_buffer_allocator(buffer, sizeof buffer - 1, &allocator), RPG_ERROR_ARGUMENT);
  assert_int_equal(rpg_buffer_allocator(buffer, sizeof buffer, &allocator), RPG_OK);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(threads_share_it_and_leave_it_in_one_piece),
      cmocka_unit_test(a_buffer_that_is_missing_or_tiny_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
