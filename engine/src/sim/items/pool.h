/* The affix pool of a roll: the affixes that it may draw, and the room that the item has for them.
 * Rolls and their odds both start from it, so they cannot disagree on what is eligible. */
#ifndef RPG_POOL_H
#define RPG_POOL_H

#include "sim/items/item.h"

enum { RPG_AFFIX_KINDS = RPG_AFFIX_SUFFIX + 1 };

typedef struct rpg_candidate {
  const rpg_affix_type *affix;
  rpg_number weight; /* above 0 */
  bool may_be_first; /* it has the forced tag, or no tag is forced */
} rpg_candidate;

typedef struct rpg_pool {
  RPG_ARRAY(rpg_candidate) candidates; /* in order of definition, which seeded rolls depend on */
  uint32_t room[RPG_AFFIX_KINDS];
  uint32_t draws; /* at most the room of both kinds */
} rpg_pool;

/* Checks the def, and gives its refusals. The caller frees `candidates`, after RPG_OK only. */
rpg_status rpg_pool_gather(rpg_world *world, const rpg_roll_def *def, rpg_pool *pool);
/* Uses up the affix's room, and drops the candidates that cannot be on an item with it. */
void rpg_pool_take(rpg_pool *pool, const rpg_affix_type *affix);
/* Charges for gathering a pool, and for taking that many affixes from it. */
void rpg_pool_charge(rpg_world *world, size_t taken);

#endif
