/* The stable sort in place. */
#include "rpg/internal/sorting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* It may be followed by padding. */
typedef struct item {
  uint32_t key, position;
} item;

static int compare_keys(const void *left, const void *right) {
  const uint32_t a = ((const item *)left)->key;
  const uint32_t b = ((const item *)right)->key;
  return (a > b) - (a < b);
}

static uint32_t key_at(uint32_t position, uint32_t key_count) {
  return (uint32_t)((position * UINT64_C(0x9E3779B97F4A7C15)) >> 40) % key_count;
}

/* Each item is a true one, and follows the last by key and then by position, so none is lost. */
static void assert_sorts(uint32_t count, size_t stride, uint32_t key_count) {
  item *items = calloc(count + 1, stride * sizeof *items);
  for (uint32_t i = 0; i < count; i++)
    items[i * stride] = (item){key_at(i, key_count), i};
  rpg_stable_sort(items, count, stride * sizeof *items, compare_keys);
  uint64_t last = 0;
  for (uint32_t i = 0; i < count; i++) {
    const item sorted = items[i * stride];
    const uint64_t rank = ((uint64_t)sorted.key << 32 | sorted.position) + 1;
    assert_true(rank > last && sorted.position < count);
    assert_int_equal(sorted.key, key_at(sorted.position, key_count));
    last = rank;
  }
  free(items);
}

static void it_is_stable_at_any_length_and_size(void **state) {
  (void)state;
  static const size_t strides[] = {1, 3, 40, 200};
  static const uint32_t key_counts[] = {1, 3, 50, 100000};
  for (size_t s = 0; s < 4; s++)
    for (size_t k = 0; k < 4; k++)
      for (uint32_t count = 0; count < 3000; count += 1 + count / 3)
        assert_sorts(count, strides[s], key_counts[k]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(it_is_stable_at_any_length_and_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
