/* A merge sort in place. Runs that fit a buffer on the stack are merged through it; longer ones are
 * cut in two around a rotation. */
#include "rpg/internal/sorting.h"

#include <stdbool.h>
#include <string.h>

enum { BUFFER_SIZE = 1024 };

typedef struct sorter {
  size_t size; /* of an item */
  rpg_compare_fn *compare;
  _Alignas(max_align_t) char buffer[BUFFER_SIZE];
} sorter;

static void swap_bytes(sorter *self, char *one, char *other, size_t length) {
  for (size_t done = 0; done < length; done += BUFFER_SIZE) {
    const size_t piece = length - done < BUFFER_SIZE ? length - done : BUFFER_SIZE;
    memcpy(self->buffer, one + done, piece);
    memcpy(one + done, other + done, piece);
    memcpy(other + done, self->buffer, piece);
  }
}

/* Exchanges [first, middle) and [middle, end), by Gries and Mills's block swaps. */
static void rotate(sorter *self, char *first, char *middle, const char *end) {
  while (first < middle && middle < end) {
    const size_t left = (size_t)(middle - first);
    const size_t right = (size_t)(end - middle);
    const size_t shorter = left < right ? left : right;
    swap_bytes(self, first, middle, shorter);
    first += shorter;
    middle += left <= right ? shorter : 0;
  }
}

/* The first item that goes after `pivot`. An equal one does unless `skips_equals`. */
static char *search(const sorter *self, char *first, const char *end, const char *pivot,
                    bool skips_equals) {
  for (size_t count = (size_t)(end - first) / self->size; count > 0;) {
    char *probe = first + count / 2 * self->size;
    const bool is_before = self->compare(probe, pivot) < (skips_equals ? 1 : 0);
    first = is_before ? probe + self->size : first;
    count = is_before ? count - count / 2 - 1 : count / 2;
  }
  return first;
}

static void merge_through_buffer(sorter *self, char *out, const char *right, const char *end) {
  const size_t length = (size_t)(right - out);
  const char *left = memcpy(self->buffer, out, length);
  const char *left_end = left + length;
  for (; left < left_end && right < end; out += self->size) {
    const char **lesser = self->compare(right, left) < 0 ? &right : &left;
    memcpy(out, *lesser, self->size);
    *lesser += self->size;
  }
  memcpy(out, left, (size_t)(left_end - left));
}

static void merge(sorter *self, char *first, char *middle, char *end) {
  const size_t size = self->size;
  if (first == middle || middle == end || self->compare(middle, middle - size) >= 0)
    return;
  if (middle - first <= BUFFER_SIZE) {
    merge_through_buffer(self, first, middle, end);
    return;
  }
  char *left_cut = first + (size_t)(middle - first) / size / 2 * size;
  char *right_cut = middle + (size_t)(end - middle) / size / 2 * size;
  if (middle - first >= end - middle)
    right_cut = search(self, middle, end, left_cut, false);
  else
    left_cut = search(self, first, middle, right_cut, true);
  rotate(self, left_cut, middle, right_cut);
  char *new_middle = left_cut + (right_cut - middle);
  merge(self, first, left_cut, new_middle);
  merge(self, new_middle, right_cut, end);
}

static void sort(sorter *self, char *items, size_t count) {
  char *middle = items + count / 2 * self->size;
  if (count > 3)
    sort(self, items, count / 2);
  if (count > 2)
    sort(self, middle, count - count / 2);
  merge(self, items, middle, items + count * self->size);
}

void rpg_stable_sort(void *items, size_t count, size_t size, rpg_compare_fn *compare) {
  sorter self;
  self.size = size;
  self.compare = compare;
  if (count > 1)
    sort(&self, items, count);
}
