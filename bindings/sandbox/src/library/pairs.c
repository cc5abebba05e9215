/* `pairs`, in the order of library/keys.h. */
#include "library/keys.h"
#include "library/library.h"

#include "budget/budget.h"

#include <limits.h>

#define ITERATOR_COST 4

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

static int make_iterator(lua_State *lua) {
  luaL_argexpected(lua, lua_istable(lua, 1) || lua_isnil(lua, 1), 1, "table");
  luaL_argcheck(lua, (lua_Unsigned)luaL_checkinteger(lua, 2) <= INT_MAX, 2, "out of range");
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

const rpg_native_closure rpg_pairs_iterator = {"pairs", next_in_order, 3, make_iterator};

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
  const size_t slots = rpgv_array_size(table) + rpgv_node_count(table);
  rpg_spend(lua, ITERATOR_COST + (uint64_t)count + slots / RPG_SLOTS_PER_INSTRUCTION);
  if (highest == (lua_Unsigned)count)
    lua_pushnil(lua);
  else
    rpg_push_sorted_keys(lua, count);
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
