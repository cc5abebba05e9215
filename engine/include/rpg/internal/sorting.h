/* Sorting without allocating. The C library's qsort() takes working memory from malloc(). */
#ifndef RPG_INTERNAL_SORTING_H
#define RPG_INTERNAL_SORTING_H

#include <stddef.h>

typedef int rpg_compare_fn(const void *left, const void *right);

/* As qsort(), but equal items keep their order, so the result is the same on every system. */
void rpg_stable_sort(void *items, size_t count, size_t size, rpg_compare_fn *compare);

#endif
