/* `pairs` in an order that owes nothing to hashes, addresses or the history of the table. */
#include "library/library.h"

#include "rpg/internal/lua.h"
#include "state/budget.h"
#include "state/memory.h"

#include <stdlib.h>
#include <string.h>

#define FEW_KEYS 32
#define SLOTS_PER_INSTRUCTION 8

typedef enum key_rank { RANK_NUMBER, RANK_STRING, RANK_BOOLEAN, RANK_ENTITY, RANK_OBJECT } key_rank;

typedef struct sort_key {
  key_rank rank;
  int slot; /* in the list of keys; 0 once it has been moved */
  union {
    rpg_bytes text;
    struct {
      /* Large integers that round to one float differ in `exact`. */
      lua_Number rounded;
      uint64_t exact;
    };
  };
} sort_key;

static sort_key describe_key(lua_State *lua, int slot) {
  sort_key key = {.slot = slot};
  uint64_t entity = 0;
  switch (lua_type(lua, -1)) {
  case LUA_TNUMBER:
    key.rank = RANK_NUMBER;
    key.rounded = lua_tonumber(lua, -1);
    /* The only float that an integer key rounds to is 2^63, which is above them all. */
    key.exact = lua_isinteger(lua, -1) ? (uint64_t)lua_tointeger(lua, -1) : UINT64_MAX;
    break;
  case LUA_TSTRING:
    key.rank = RANK_STRING;
    key.text.data = lua_tolstring(lua, -1, &key.text.size);
    break;
  case LUA_TBOOLEAN:
    key.rank = RANK_BOOLEAN;
    key.rounded = lua_toboolean(lua, -1);
    key.exact = 0;
    break;
  default:
    key.rank = rpg_lua_entity_number(lua, -1, &entity) ? RANK_ENTITY : RANK_OBJECT;
    key.rounded = key.rank == RANK_ENTITY ? (lua_Number)entity : 0;
    key.exact = rpg_serial(lua, -1);
  }
  return key;
}

static int compare_keys(const void *first, const void *second) {
  const sort_key *left = first;
  const sort_key *right = second;
  if (left->rank != right->rank)
    return left->rank < right->rank ? -1 : 1;
  if (left->rank == RANK_STRING)
    return rpg_compare_bytes(left->text, right->text);
  if (left->rounded != right->rounded)
    return left->rounded < right->rounded ? -1 : 1;
  return (left->exact > right->exact) - (left->exact < right->exact);
}

/* Puts the list on top into the order of `keys`, one cycle of the permutation at a time. */
static void rearrange(lua_State *lua, sort_key *keys, int count) {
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

static void push_sorted_keys(lua_State *lua, int count) {
  sort_key few[FEW_KEYS];
  sort_key *keys =
      count <= FEW_KEYS ? few : lua_newuserdatauv(lua, sizeof *keys * (size_t)count, 0);
  lua_createtable(lua, count, 0);
  uint64_t cost_per_round = (uint64_t)count;
  lua_pushnil(lua);
  for (int slot = 1; slot <= count && lua_next(lua, 1); slot++) {
    lua_pop(lua, 1);
    keys[slot - 1] = describe_key(lua, slot);
    if (keys[slot - 1].rank == RANK_STRING)
      cost_per_round += keys[slot - 1].text.size / RPG_BYTES_COPIED_PER_INSTRUCTION;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, slot);
  }
  lua_pop(lua, 1);
  for (int unmerged = count; unmerged > 1; unmerged /= 2)
    rpg_spend(lua, cost_per_round);
  qsort(keys, (size_t)count, sizeof *keys, compare_keys);
  rearrange(lua, keys, count);
}

/* The iterator's upvalues. A table whose keys are 1 to COUNT has nil for KEYS. */
#define KEYS lua_upvalueindex(1)
#define COUNT lua_upvalueindex(2)
#define POSITION lua_upvalueindex(3)

static bool is_key_at(lua_State *lua, lua_Integer position) {
  lua_rawgeti(lua, KEYS, position);
  bool is_same = lua_rawequal(lua, -1, 2);
  lua_pop(lua, 1);
  return is_same;
}

/* As `next` does, the iterator goes on from any key; a loop always gives it the latest. */
static lua_Integer position_of_key(lua_State *lua, lua_Integer count) {
  if (lua_isnoneornil(lua, 2))
    return 0;
  lua_Integer position = lua_tointeger(lua, lua_isnil(lua, KEYS) ? 2 : POSITION);
  if (!lua_isnil(lua, KEYS) && !is_key_at(lua, position)) {
    rpg_spend(lua, (uint64_t)count);
    for (position = count; position > 0 && !is_key_at(lua, position);)
      position--;
  }
  luaL_argcheck(lua, position > 0 && position <= count, 2, "not a key of the table");
  return position;
}

static int next_in_order(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_Integer count = lua_tointeger(lua, COUNT);
  bool is_sequence = lua_isnil(lua, KEYS);
  for (lua_Integer position = position_of_key(lua, count) + 1; position <= count; position++) {
    lua_pushinteger(lua, position);
    if (!is_sequence) {
      lua_replace(lua, POSITION);
      lua_rawgeti(lua, KEYS, position);
    }
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 1) != LUA_TNIL)
      return 2;
    lua_pop(lua, 2); /* it was removed meanwhile */
    rpg_spend(lua, 1);
  }
  lua_pushnil(lua);
  return 1;
}

static int return_three(lua_State *lua, int result, lua_KContext context) {
  (void)lua, (void)result, (void)context;
  return 3;
}

/* A table keeps its slots when it is emptied, and a walk passes them all. Lua's API does not tell
 * how many there are, so this reads the head of argument 1, which is the same in every Lua 5.4. */
static uint64_t cost_of_slots(lua_State *lua) {
  _Static_assert(LUA_VERSION_NUM == 504, "the head of a table must be checked for this Lua");
  struct {
    void *next_object;
    unsigned char type, marked, flags, log2_of_hash_size;
    unsigned array_size;
  } head;
  memcpy(&head, lua_topointer(lua, 1), sizeof head);
  return (head.array_size + ((uint64_t)1 << head.log2_of_hash_size)) / SLOTS_PER_INSTRUCTION;
}

/* A walk pays for the slots when it finds no more keys. */
int rpg_library_next(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (lua_next(lua, 1))
    return 2;
  rpg_spend(lua, cost_of_slots(lua));
  lua_pushnil(lua);
  return 1;
}

int rpg_library_pairs(lua_State *lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_callk(lua, 1, 3, 0, return_three);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  int count = 0;
  bool is_sequence = true;
  for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
    count++;
    is_sequence = is_sequence && lua_isinteger(lua, -2) && lua_tointeger(lua, -2) == count;
  }
  rpg_spend(lua, (uint64_t)count + cost_of_slots(lua));
  if (is_sequence)
    lua_pushnil(lua);
  else
    push_sorted_keys(lua, count);
  lua_pushinteger(lua, count);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}
