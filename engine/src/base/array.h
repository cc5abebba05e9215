/* Growing arrays. One starts as all zeros; its items move when it grows. */
#ifndef RPG_ARRAY_H
#define RPG_ARRAY_H

#include "base/heap.h"
#include "base/hints.h"

#define RPG_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be bracketed. */
#define RPG_ARRAY(type)                                                                            \
  struct {                                                                                         \
    type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A small one doubles. A large one grows by a quarter, since spare room counts towards the limit.
 */
RPG_RARE void *rpg_array_grow(rpg_zone *zone, void *items, uint32_t *capacity, size_t item_size,
                              size_t needed);

#define RPG_RESERVE(zone, array, needed)                                                           \
  ((needed) <= (array).capacity                                                                    \
       ? (void)0                                                                                   \
       : (void)((array).items = rpg_array_grow(zone, (void *)(array).items, &(array).capacity,     \
                                               sizeof *(array).items, needed)))

/* The item's expression may not change the array. */
#define RPG_PUSH(zone, array, ...)                                                                 \
  (RPG_RESERVE(zone, array, (size_t)(array).count + 1),                                            \
   (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

/* Whether a large array has been under a quarter full since this was last asked. It writes eight
 * zero bytes at the quarter point, which any item overwrites: none may begin with such bytes. */
bool rpg_array_stayed_low(void *items, uint32_t count, uint32_t capacity, size_t item_size);

#define RPG_ARRAY_FREE(zone, array)                                                                \
  (rpg_free(zone, (void *)(array).items, (array).capacity * sizeof *(array).items),                \
   (array).items = NULL, (void)((array).count = (array).capacity = 0))

#endif
