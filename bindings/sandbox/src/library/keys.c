#include "library/keys.h"

#include "budget/budget.h"
#include "budget/memory.h"
#include "library/library.h"

#include <stdlib.h>

/* So many are sorted on the C stack. */
#define FEW_KEYS 32
/* Putting a key into the list, and moving it to its place. */
#define LISTING_COST 4

rpg_sort_key rpg_describe_key(lua_State *lua, rpgv_value value, int slot) {
  rpg_sort_key key = {.slot = slot};
  uint64_t entity = 0;
  switch (rpgv_type(value)) {
  case LUA_TNUMBER:
    key.rank = RPG_RANK_NUMBER;
    key.rounded = value.tag == RPGV_INTEGER ? (lua_Number)value.as.integer : value.as.real;
    /* The only float that an integer key rounds to is 2^63, which is above them all. */
    key.exact = value.tag == RPGV_INTEGER ? (uint64_t)value.as.integer : UINT64_MAX;
    break;
  case LUA_TSTRING:
    key.rank = RPG_RANK_STRING;
    key.text = (rpg_bytes){value.as.string->text, rpgv_length(value.as.string)};
    break;
  case LUA_TBOOLEAN:
    key.rank = RPG_RANK_BOOLEAN;
    key.rounded = value.tag == RPGV_TRUE;
    key.exact = 0;
    break;
  default:
    rpgv_push(lua, value);
    key.rank =
        rpg_sandbox_of(lua)->entity_number(lua, -1, &entity) ? RPG_RANK_ENTITY : RPG_RANK_OBJECT;
    key.rounded = key.rank == RPG_RANK_ENTITY ? (lua_Number)entity : 0;
    key.exact = rpg_serial(lua, -1);
    lua_pop(lua, 1);
  }
  return key;
}

int rpg_compare_keys(const void *first, const void *second) {
  const rpg_sort_key *left = first;
  const rpg_sort_key *right = second;
  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  if (left->rank == RPG_RANK_STRING)
    return rpg_compare_bytes(left->text, right->text);
  if (left->rounded != right->rounded)
    return left->rounded < right->rounded ? -1 : 1;
  return (left->exact > right->exact) - (left->exact < right->exact);
}

uint64_t rpg_comparison_cost(const rpg_sort_key *key) {
  return key->rank == RPG_RANK_STRING ? 2 + key->text.size / RPG_BYTES_COPIED_PER_INSTRUCTION : 1;
}

/* Puts the list on top into the order of `keys`, one cycle of the permutation at a time. */
static void rearrange(lua_State *lua, rpg_sort_key *keys, int count) {
  for (int first = 1; first <= count; first++) {
    if (keys[first - 1].slot == 0)
      continue;
    lua_rawgeti(lua, -1, first);
    int slot = first;
    while (keys[slot - 1].slot != first) {
      int source = keys[slot - 1].slot;
      keys[slot - 1].slot = 0;
      lua_rawgeti(lua, -2, source);
      lua_rawseti(lua, -3, slot);
      slot = source;
    }
    keys[slot - 1].slot = 0;
    lua_rawseti(lua, -2, slot);
  }
}

void rpg_push_sorted_keys(lua_State *lua, int count) {
  rpg_sort_key few[FEW_KEYS];
  rpg_sort_key *keys =
      count <= FEW_KEYS ? few : lua_newuserdatauv(lua, sizeof *keys * (size_t)count, 0);
  lua_createtable(lua, count, 0);
  uint64_t cost_per_round = 0;
  lua_pushnil(lua);
  for (int slot = 1; slot <= count && lua_next(lua, 1); slot++) {
    lua_pop(lua, 1);
    keys[slot - 1] = rpg_describe_key(lua, rpgv_at(lua, -1), slot);
    cost_per_round += rpg_comparison_cost(&keys[slot - 1]);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, slot);
  }
  lua_pop(lua, 1);
  rpg_spend(lua, (uint64_t)count * LISTING_COST);
  for (int unmerged = count; unmerged > 1; unmerged /= 2)
    rpg_spend(lua, cost_per_round);
  qsort(keys, (size_t)count, sizeof *keys, rpg_compare_keys);
  rearrange(lua, keys, count);
}
