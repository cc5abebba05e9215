/* The table functions that loop, each paying first for the elements it will touch. Those that go by
 * a length keep to the first answer, since a false __len could tell a wrapper one and Lua another.
 */
#include "library/library.h"

#include "budget/budget.h"
#include "budget/buffers.h"

void rpg_check_list_argument(lua_State *lua, int argument) {
  if (lua_istable(lua, argument))
    return;
  if (luaL_getmetafield(lua, argument, "__len") == LUA_TNIL)
    luaL_checktype(lua, argument, LUA_TTABLE);
  lua_pop(lua, 1);
}

static lua_Integer length_of_list(lua_State *lua) {
  rpg_check_list_argument(lua, 1);
  return luaL_len(lua, 1);
}

static void spend_on_range(lua_State *lua, lua_Integer first, lua_Integer last) {
  if (first < last)
    rpg_spend(lua, (lua_Unsigned)last - (lua_Unsigned)first);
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
  spend_on_range(lua, first, luaL_checkinteger(lua, 3));
  return rpg_call_stock(lua);
}

static int concat_elements(lua_State *lua) {
  rpg_check_list_argument(lua, 1);
  size_t separator_length = 0;
  const char *separator = luaL_optlstring(lua, 2, "", &separator_length);
  lua_Integer first = luaL_optinteger(lua, 3, 1);
  lua_Integer last = lua_isnoneornil(lua, 4) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 4);
  rpg_meter meter = {.lua = lua};
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (lua_Integer position = first; position <= last; position++) {
    lua_geti(lua, 1, position);
    if (!lua_isstring(lua, -1))
      return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                        luaL_typename(lua, -1), position);
    rpg_meter_add(&meter, rpg_conversion_cost(lua, -1));
    rpg_buffer_add_value(&text);
    if (position == last)
      break;
    rpg_buffer_add(&text, separator, separator_length);
  }
  rpg_meter_pay(&meter);
  luaL_pushresult(&text);
  return 1;
}

/* Lua refuses at once a range that no stack can hold. */
static int unpack_elements(lua_State *lua) {
  lua_settop(lua, 3);
  lua_Integer first = luaL_optinteger(lua, 2, 1);
  lua_Integer last = lua_isnil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
  lua_pushinteger(lua, last);
  lua_replace(lua, 3);
  if ((lua_Unsigned)last - (lua_Unsigned)first < LUAI_MAXSTACK)
    spend_on_range(lua, first, last);
  return rpg_call_stock(lua);
}

void rpg_library_amend_table(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"concat", concat_elements},
      {"insert", insert_element},
      {"remove", remove_element},
      {"sort", rpg_library_sort},
      {NULL, NULL},
  };
  luaL_setfuncs(lua, functions, 0);
  rpg_wrap_stock(lua, "move", move_elements);
  rpg_wrap_stock(lua, "unpack", unpack_elements);
}
