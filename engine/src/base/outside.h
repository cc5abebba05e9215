/* Memory outside any world's block, for what belongs to the host or lasts for one call. A restore
 * leaves it alone. Unlike the block's, it has no door: each allocation can fail. */
#ifndef RPG_OUTSIDE_H
#define RPG_OUTSIDE_H

#include <stdbool.h>
#include <stddef.h>

/* Gives an array from malloc() room for one more than `count` items, and returns where it now is.
 * Null, with nothing changed, if memory is out. */
void *rpg_room_for_one_more(void *items, size_t count, size_t *capacity, size_t item_size);

/* Allocations that are freed all at once. It starts as all zeros. */
typedef struct rpg_pile {
  struct rpg_pile_chunk *newest;
  size_t used;
  bool failed;
} rpg_pile;

/* Zeroed. Null, with `failed` set, if memory is out. */
void *rpg_pile_alloc(rpg_pile *pile, size_t count, size_t size);
/* Gives back all that was allocated since the pile was as `mark`. */
void rpg_pile_rewind(rpg_pile *pile, rpg_pile mark);

static inline void rpg_pile_free(rpg_pile pile) { rpg_pile_rewind(&pile, (rpg_pile){0}); }

#endif
