/* The order of a table's keys, which owes nothing to hashes, addresses or the table's history. */
#ifndef RPG_SANDBOX_KEYS_H
#define RPG_SANDBOX_KEYS_H

#include "state.h"
#include "vm/values.h"

/* A table keeps its slots when it is emptied, and a look at its keys passes them all. */
#define RPG_SLOTS_PER_INSTRUCTION 4

typedef enum rpg_key_rank {
  RPG_RANK_NUMBER,
  RPG_RANK_STRING,
  RPG_RANK_BOOLEAN,
  RPG_RANK_ENTITY,
  RPG_RANK_OBJECT
} rpg_key_rank;

typedef struct rpg_sort_key {
  rpg_key_rank rank;
  int slot; /* in the list of keys; 0 once it has been moved */
  union {
    rpg_bytes text;
    struct {
      /* Large integers that round to one float differ in `exact`. */
      lua_Number rounded;
      uint64_t exact;
    };
  };
} rpg_sort_key;

rpg_sort_key rpg_describe_key(lua_State *lua, rpgv_value value, int slot);
/* For qsort(). */
int rpg_compare_keys(const void *first, const void *second);
/* What one comparison with this key is charged. */
uint64_t rpg_comparison_cost(const rpg_sort_key *key);
/* Pushes a list of the `count` keys of argument 1, perhaps above a userdata. */
void rpg_push_sorted_keys(lua_State *lua, int count);

#endif
