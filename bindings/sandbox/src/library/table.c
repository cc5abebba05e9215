/* The table functions that loop, each charged first for the elements that it will touch.
 *
 * Each asks for a length once, since a lying __len could tell a wrapper one and Lua another. */
#include "budget/budget.h"
#include "budget/memory.h"
#include "budget/sampling.h"
#include "library/library.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

/* Raises an error unless the argument is a table, or has a metatable to stand in for one. */
static void check_list_argument(lua_State *lua, int argument) {
  if (lua_istable(lua, argument))
    return;
  if (luaL_getmetafield(lua, argument, "__len") == LUA_TNIL)
    luaL_checktype(lua, argument, LUA_TTABLE);
  lua_pop(lua, 1);
}

static lua_Integer length_of_list(lua_State *lua) {
  check_list_argument(lua, 1);
  return rpg_length_of(lua, 1);
}

static void spend_on_range(lua_State *lua, lua_Integer first, lua_Integer last) {
  if (first >= last)
    return;
  const uint64_t count = (lua_Unsigned)last - (lua_Unsigned)first;
  rpg_spend(lua, count > UINT32_MAX ? count : count * rpg_cost_of_element(lua, 1));
}

static void copy_element(lua_State *lua, lua_Integer from, lua_Integer to) {
  lua_geti(lua, 1, from);
  lua_seti(lua, 1, to);
}

static int insert_element(lua_State *lua) {
  lua_Integer end = (lua_Integer)((lua_Unsigned)length_of_list(lua) + 1);
  lua_Integer position = end;
  if (lua_gettop(lua) == 3) {
    position = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    spend_on_range(lua, position, end);
    for (lua_Integer hole = end; hole > position; hole--)
      copy_element(lua, hole - 1, hole);
  } else if (lua_gettop(lua) != 2) {
    return luaL_error(lua, "wrong number of arguments to 'insert'");
  }
  lua_seti(lua, 1, position);
  return 0;
}

static int remove_element(lua_State *lua) {
  lua_Integer length = length_of_list(lua);
  lua_Integer hole = luaL_optinteger(lua, 2, length);
  luaL_argcheck(lua, hole == length || (hole >= 1 && hole - 1 <= length), 2,
                "position out of bounds");
  spend_on_range(lua, hole, length);
  lua_geti(lua, 1, hole);
  for (; hole < length; hole++)
    copy_element(lua, hole + 1, hole);
  lua_pushnil(lua);
  lua_seti(lua, 1, hole);
  return 1;
}

static int move_elements(lua_State *lua) {
  lua_Integer first = luaL_checkinteger(lua, 2);
  lua_Integer last = luaL_checkinteger(lua, 3);
  spend_on_range(lua, first, last);
  if (first < last && lua_istable(lua, 5))
    rpg_spend(lua, ((lua_Unsigned)last - (lua_Unsigned)first) * (rpg_cost_of_element(lua, 5) - 1));
  return rpg_call_stock(lua);
}

static int concat_elements(lua_State *lua) {
  check_list_argument(lua, 1);
  size_t separator_length = 0;
  rpg_normalise_nan(lua, 2);
  const char *separator = luaL_optlstring(lua, 2, "", &separator_length);
  lua_Integer first = luaL_optinteger(lua, 3, 1);
  lua_Integer last = lua_isnoneornil(lua, 4) ? rpg_length_of(lua, 1) : luaL_checkinteger(lua, 4);
  const uint64_t of_chain = rpg_cost_of_element(lua, 1) - 1;
  rpg_meter meter = {.lua = lua};
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (lua_Integer position = first; position <= last; position++) {
    lua_geti(lua, 1, position);
    if (!lua_isstring(lua, -1))
      return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                        luaL_typename(lua, -1), position);
    const uint64_t cost = rpg_conversion_cost(lua, -1);
    if (cost >= RPG_CONVERSION_COST)
      rpg_normalise_nan(lua, -1);
    rpg_meter_add(&meter, of_chain + cost);
    rpg_buffer_add_value(&text);
    if (position == last)
      break;
    rpg_buffer_add(&text, separator, separator_length);
  }
  rpg_meter_pay(&meter);
  luaL_pushresult(&text);
  return 1;
}

static int pack_elements(lua_State *lua) {
  const int results = rpg_call_stock(lua);
  rpg_note_list_size(rpgv_at(lua, -1).as.table);
  return results;
}

/* Lua refuses at once a range that no stack can hold. */
static int unpack_elements(lua_State *lua) {
  lua_settop(lua, 3);
  lua_Integer first = luaL_optinteger(lua, 2, 1);
  lua_Integer last = lua_isnil(lua, 3) ? rpg_length_of(lua, 1) : luaL_checkinteger(lua, 3);
  lua_pushinteger(lua, last);
  lua_replace(lua, 3);
  if ((lua_Unsigned)last - (lua_Unsigned)first < LUAI_MAXSTACK)
    spend_on_range(lua, first, last);
  return rpg_call_stock(lua);
}

/* ---- sort: a stable merge sort of positions, so an error in a comparison moves nothing ---- */

enum { LIST = 1, COMPARISON, VALUES };

/* Strings go bytewise, where `<` would follow the host's locale. */
static bool is_less_by_default(lua_State *lua, rpg_meter *meter) {
  if (lua_type(lua, -2) != LUA_TSTRING || lua_type(lua, -1) != LUA_TSTRING)
    return lua_compare(lua, -2, -1, LUA_OPLT);
  rpg_bytes left;
  rpg_bytes right;
  left.data = lua_tolstring(lua, -2, &left.size);
  right.data = lua_tolstring(lua, -1, &right.size);
  rpg_meter_add(meter, left.size / RPG_BYTES_COPIED_PER_INSTRUCTION);
  return rpgv_compare_bytes(left, right) < 0;
}

static bool is_less(rpg_meter *meter, int left, int right) {
  lua_State *lua = meter->lua;
  bool has_comparison = !lua_isnil(lua, COMPARISON);
  rpg_meter_add(meter, has_comparison ? 2 : 3); /* a function has its own budget check */
  if (has_comparison)
    lua_pushvalue(lua, COMPARISON);
  lua_rawgeti(lua, VALUES, left);
  lua_rawgeti(lua, VALUES, right);
  if (has_comparison)
    lua_call(lua, 2, 1);
  bool result = has_comparison ? lua_toboolean(lua, -1) : is_less_by_default(lua, meter);
  lua_pop(lua, has_comparison ? 1 : 2);
  return result;
}

/* Merges the sorted runs [0, middle) and [middle, count). */
static void merge(rpg_meter *meter, int *positions, size_t middle, size_t count, int *spare) {
  assert(middle > 0 && middle < count);
  if (!is_less(meter, positions[middle], positions[middle - 1]))
    return;
  memcpy(spare, positions, middle * sizeof *spare);
  size_t left = 0;
  size_t right = middle;
  for (int *out = positions; left < middle; out++) {
    bool takes_right = right < count && is_less(meter, positions[right], spare[left]);
    *out = takes_right ? positions[right++] : spare[left++];
  }
}

static int sort_elements(lua_State *lua) {
  check_list_argument(lua, LIST);
  lua_Integer length = rpg_length_of(lua, LIST);
  if (length < 2)
    return 0;
  if (!lua_isnoneornil(lua, COMPARISON))
    luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
  spend_on_range(lua, 0, length);
  luaL_argcheck(lua, length < INT_MAX / (lua_Integer)sizeof(int), LIST, "array too big");
  size_t count = (size_t)length;
  lua_settop(lua, COMPARISON);
  lua_createtable(lua, (int)length, 0);
  int *positions = lua_newuserdatauv(lua, 2 * count * sizeof *positions, 0);
  for (int position = 1; position <= length; position++) {
    positions[position - 1] = position;
    lua_geti(lua, LIST, position);
    lua_rawseti(lua, VALUES, position);
  }

  rpg_meter meter = {.lua = lua};
  for (size_t width = 1; width < count; width *= 2)
    for (size_t start = 0; start + width < count; start += 2 * width) {
      size_t rest = count - start;
      merge(&meter, positions + start, width, rest < 2 * width ? rest : 2 * width,
            positions + count);
    }
  rpg_meter_pay(&meter);

  for (int position = 1; position <= length; position++) {
    lua_rawgeti(lua, VALUES, positions[position - 1]);
    lua_seti(lua, LIST, position);
  }
  return 0;
}

void rpg_library_amend_table(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"concat", concat_elements},
      {"insert", insert_element},
      {"remove", remove_element},
      {"sort", sort_elements},
      {NULL, NULL},
  };
  luaL_setfuncs(lua, functions, 0);
  rpg_wrap_stock(lua, "move", move_elements);
  rpg_wrap_stock(lua, "pack", pack_elements);
  rpg_wrap_stock(lua, "unpack", unpack_elements);
}
