/* `pairs` and `next`, in an order that owes nothing to hashes, addresses or the history of the
 * table. */
#include "library/library.h"

#include "rpg/internal/vm.h"
#include "state/budget.h"
#include "state/memory.h"

#include <limits.h>
#include <stdlib.h>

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

static sort_key describe_key(lua_State *lua, rpgv_value value, int slot) {
  sort_key key = {.slot = slot};
  uint64_t entity = 0;
  switch (rpgv_type(value)) {
  case LUA_TNUMBER:
    key.rank = RANK_NUMBER;
    key.rounded = value.tag == RPGV_INTEGER ? (lua_Number)value.as.integer : value.as.real;
    /* The only float that an integer key rounds to is 2^63, which is above them all. */
    key.exact = value.tag == RPGV_INTEGER ? (uint64_t)value.as.integer : UINT64_MAX;
    break;
  case LUA_TSTRING:
    key.rank = RANK_STRING;
    key.text = (rpg_bytes){value.as.string->text, rpgv_length(value.as.string)};
    break;
  case LUA_TBOOLEAN:
    key.rank = RANK_BOOLEAN;
    key.rounded = value.tag == RPGV_TRUE;
    key.exact = 0;
    break;
  default:
    rpgv_push(lua, value);
    key.rank = rpg_lua_entity_number(lua, -1, &entity) ? RANK_ENTITY : RANK_OBJECT;
    key.rounded = key.rank == RANK_ENTITY ? (lua_Number)entity : 0;
    key.exact = rpg_serial(lua, -1);
    lua_pop(lua, 1);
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
    keys[slot - 1] = describe_key(lua, rpgv_at(lua, -1), slot);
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

/* A table keeps its slots when it is emptied, and a walk passes them all. */
static uint64_t cost_of_slots(lua_State *lua) {
  const rpgv_table *table = lua_topointer(lua, 1);
  return (rpgv_array_size(table) + rpgv_node_count(table)) / SLOTS_PER_INSTRUCTION;
}

static int make_iterator(lua_State *lua) {
  luaL_argexpected(lua, lua_istable(lua, 1) || lua_isnil(lua, 1), 1, "table");
  luaL_argcheck(lua, (lua_Unsigned)luaL_checkinteger(lua, 2) <= INT_MAX, 2, "out of range");
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

const rpg_lua_native rpg_pairs_iterator = {"pairs", next_in_order, 3, make_iterator};

/* For the table that is argument 1. */
static void push_iterator(lua_State *lua) {
  int count = 0;
  lua_Unsigned highest = 0; /* any key that is no positive integer counts as above all */
  const rpgv_table *table = lua_topointer(lua, 1);
  RPGV_EACH_PAIR (pair, table) {
    const bool is_position = pair.at.key.tag == RPGV_INTEGER && pair.at.key.as.integer > 0;
    const lua_Unsigned key = is_position ? (lua_Unsigned)pair.at.key.as.integer : LUA_MAXINTEGER;
    highest = key > highest ? key : highest;
    count++;
  }
  rpg_spend(lua, (uint64_t)count + cost_of_slots(lua));
  if (highest == (lua_Unsigned)count)
    lua_pushnil(lua);
  else
    push_sorted_keys(lua, count);
  lua_pushinteger(lua, count);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
}

int rpg_library_pairs(lua_State *lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_callk(lua, 1, 3, 0, return_three);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  push_iterator(lua);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

/* ---- next ----
 * It gives the least key above the last, which takes a look at all the nodes. A walk over many keys
 * would take quadratic time so, and goes on with an iterator of `pairs` instead. The latest few are
 * kept, each after its table, until the walk begins anew or the tick ends. */

enum { KEPT_WALKS = 4 };

void rpg_library_forget_walks(lua_State *lua) {
  if (rpg_runtime_of(lua)->play->has_walks) {
    rpg_runtime_of(lua)->play->has_walks = false;
    lua_pushboolean(lua, false);
    rpg_keep(lua, RPG_KEPT_WALKS);
  }
}

/* Pushes the list of walks, and gives the place of argument 1 in it; or 0. */
static int find_walk(lua_State *lua) {
  if (!rpg_runtime_of(lua)->play->has_walks) {
    lua_pushnil(lua);
    return 0;
  }
  rpg_push_kept(lua, RPG_KEPT_WALKS);
  const rpgv_table *walks = lua_topointer(lua, -1);
  for (int i = 0; i < 2 * KEPT_WALKS; i += 2)
    if (walks->array[i].tag == RPGV_TABLE && walks->array[i].as.object == lua_topointer(lua, 1))
      return i + 1;
  return 0;
}

/* The list of walks, or nil, is on top. */
static void begin_walk(lua_State *lua) {
  push_iterator(lua);
  lua_createtable(lua, 2 * KEPT_WALKS, 0);
  for (int i = 3; i <= 2 * KEPT_WALKS && lua_istable(lua, -3); i++) {
    lua_rawgeti(lua, -3, i - 2);
    lua_rawseti(lua, -2, i);
  }
  lua_pushvalue(lua, 1);
  lua_rawseti(lua, -2, 1);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, 2);
  rpg_keep(lua, RPG_KEPT_WALKS);
  rpg_runtime_of(lua)->play->has_walks = true;
}

typedef struct least_key {
  const sort_key *above; /* or null */
  sort_key order;
  rpgv_pair pair; /* its value is nil until there is one */
  uint64_t count; /* of the keys that were looked at */
} least_key;

static bool offer_key(lua_State *lua, least_key *least, rpgv_pair pair) {
  sort_key order = describe_key(lua, pair.key, 0);
  bool is_above = !least->above || compare_keys(&order, least->above) > 0;
  if (is_above && (rpgv_is_nil(least->pair.value) || compare_keys(&order, &least->order) < 0)) {
    least->order = order;
    least->pair = pair;
  }
  least->count++;
  return is_above;
}

/* The array is in order, so only its first key that is above counts. */
static least_key find_least_key(lua_State *lua, const sort_key *above) {
  const rpgv_table *table = lua_topointer(lua, 1);
  const size_t array_size = rpgv_array_size(table);
  least_key least = {.above = above};
  size_t slot = 0;
  if (above && (above->rank != RANK_NUMBER || above->rounded >= (lua_Number)array_size))
    slot = array_size;
  else if (above && above->rounded >= 1)
    slot = (size_t)above->rounded;
  uint64_t passed = rpgv_node_count(table);
  for (rpgv_pair pair; slot < array_size; passed++) {
    pair = (rpgv_pair){{{.integer = (lua_Integer)slot + 1}, RPGV_INTEGER}, table->array[slot]};
    slot = !rpgv_is_nil(pair.value) && offer_key(lua, &least, pair) ? array_size : slot + 1;
  }
  for (rpgv_pair pair; rpgv_next(table, &slot, &pair);)
    offer_key(lua, &least, pair);
  rpg_spend(lua, passed / SLOTS_PER_INSTRUCTION);
  return least;
}

int rpg_library_next(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  int walk = find_walk(lua);
  if (walk > 0 && !lua_isnil(lua, 2)) {
    lua_rawgeti(lua, -1, walk + 1);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    if (lua_pcall(lua, 2, 2, 0) == LUA_OK)
      return lua_isnil(lua, -2) ? 1 : 2;
    lua_pop(lua, 1); /* the key is newer than the walk */
  }
  if (walk > 0) {
    lua_pushboolean(lua, false);
    lua_rawseti(lua, -2, walk);
  }
  sort_key last = lua_isnil(lua, 2) ? (sort_key){0} : describe_key(lua, rpgv_at(lua, 2), 0);
  least_key least = find_least_key(lua, lua_isnil(lua, 2) ? NULL : &last);
  if (rpgv_is_nil(least.pair.value)) {
    lua_pushnil(lua);
    return 1;
  }
  if (least.above && least.count > FEW_KEYS)
    begin_walk(lua);
  rpgv_push(lua, least.pair.key);
  rpgv_push(lua, least.pair.value);
  return 2;
}
