#include "sim/figures.h"

#include "messages.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static int compare_figures(const figure *left, const figure *right) {
  if (left->kind != right->kind)
    return left->kind < right->kind ? -1 : 1;
  int order = strcmp(left->name, right->name);
  return order != 0 ? order : strcmp(left->detail, right->detail);
}

static size_t *slot_for(const figure_table *table, const figure *wanted) {
  uint64_t hash = XXH64(wanted->name, strlen(wanted->name), wanted->kind);
  hash = XXH64(wanted->detail, strlen(wanted->detail), hash);
  for (size_t mask = 2 * table->capacity - 1;; hash++) {
    size_t *slot = &table->slots[hash & mask];
    if (*slot == 0 || compare_figures(&table->items[*slot - 1], wanted) == 0)
      return slot;
  }
}

static void grow(figure_table *table) {
  table->capacity = table->capacity > 0 ? 2 * table->capacity : 64;
  table->items = reallocate(table->items, table->capacity * sizeof *table->items);
  free(table->slots);
  table->slots = allocate(2 * table->capacity * sizeof *table->slots);
  for (size_t i = 0; i < table->count; i++)
    *slot_for(table, &table->items[i]) = i + 1;
}

size_t index_of_figure(figure_table *table, figure wanted) {
  if (table->count == table->capacity)
    grow(table);
  size_t *slot = slot_for(table, &wanted);
  if (*slot == 0) {
    table->items[table->count++] =
        (figure){wanted.kind, format_text("%s", wanted.name), format_text("%s", wanted.detail)};
    *slot = table->count;
  }
  return *slot - 1;
}

static int compare_places(const void *left, const void *right) {
  return compare_figures(*(const figure *const *)left, *(const figure *const *)right);
}

size_t *figures_in_order(const figure_table *table) {
  const figure **places = allocate(table->count * sizeof *places);
  for (size_t i = 0; i < table->count; i++)
    places[i] = &table->items[i];
  qsort(places, table->count, sizeof *places, compare_places);
  size_t *order = allocate(table->count * sizeof *order);
  for (size_t i = 0; i < table->count; i++)
    order[i] = (size_t)(places[i] - table->items);
  free(places);
  return order;
}

void free_figures(figure_table *table) {
  for (size_t i = 0; i < table->count; i++) {
    free((char *)table->items[i].name);
    free((char *)table->items[i].detail);
  }
  free(table->items);
  free(table->slots);
}
