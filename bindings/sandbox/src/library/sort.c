/* A stable `table.sort`: a merge sort of positions, so an error in a comparison moves nothing. */
#include "library/library.h"

#include "budget/budget.h"

#include <limits.h>
#include <string.h>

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
  return rpg_compare_bytes(left, right) < 0;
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

int rpg_library_sort(lua_State *lua) {
  rpg_check_list_argument(lua, LIST);
  lua_Integer length = luaL_len(lua, LIST);
  if (length < 2)
    return 0;
  if (!lua_isnoneornil(lua, COMPARISON))
    luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
  rpg_spend(lua, (uint64_t)length);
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
