/* getmetatable and setmetatable. */
#include "budget/budget.h"
#include "library/library.h"

/* ---- `<=` through `__lt` ----
 * Only a Lua built with LUA_COMPAT_5_3 takes `a <= b` as `not (b < a)` when there is no `__le`. So
 * that a script runs alike on any, a metatable with only `__lt` is given a `__le` that does so. */

static int return_result(lua_State *lua, int result, lua_KContext is_negated) {
  (void)result;
  lua_pushboolean(lua, lua_toboolean(lua, -1) != is_negated);
  return 1;
}

static int is_not_greater(lua_State *lua) {
  lua_settop(lua, 2);
  bool is_negated =
      luaL_getmetafield(lua, 2, "__le") == LUA_TNIL || lua_tocfunction(lua, -1) == is_not_greater;
  if (is_negated && luaL_getmetafield(lua, 2, "__lt") == LUA_TNIL &&
      luaL_getmetafield(lua, 1, "__lt") == LUA_TNIL)
    return luaL_error(lua, "attempt to compare %s with %s", luaL_typename(lua, 1),
                      luaL_typename(lua, 2));
  lua_pushvalue(lua, is_negated ? 2 : 1);
  lua_pushvalue(lua, is_negated ? 1 : 2);
  lua_callk(lua, 2, 1, is_negated, return_result);
  return return_result(lua, LUA_OK, is_negated);
}

static int make_order(lua_State *lua) {
  lua_pushnil(lua); /* a bare C function has no age, and no place in a save */
  lua_pushcclosure(lua, is_not_greater, 1);
  return 1;
}

const rpg_native_closure rpg_order_by_less_than = {"__le", is_not_greater, 0, make_order};

/* ---- The two functions ---- */

static bool metatable_has(lua_State *lua, const char *field) {
  lua_pushstring(lua, field);
  bool has_it = lua_rawget(lua, 2) != LUA_TNIL;
  lua_pop(lua, 1);
  return has_it;
}

/* Lua looks for __gc only now, so one that is added later is never called. */
static int set_metatable(lua_State *lua) {
  enum { COST = 10 };
  rpg_spend(lua, COST);
  if (lua_istable(lua, 2)) {
    if (metatable_has(lua, "__gc"))
      luaL_error(lua, "a metatable may not have '__gc': scripts get no finalizers");
    if (metatable_has(lua, "__lt") && !metatable_has(lua, "__le")) {
      lua_pushliteral(lua, "__le");
      make_order(lua);
      lua_rawset(lua, 2);
    }
    rpg_library_note_metatable(lua, 2);
  }
  return rpg_call_stock(lua);
}

/* The metatable of numbers is only the sandbox's way to compute `^`. */
static int get_metatable(lua_State *lua) {
  if (lua_type(lua, 1) != LUA_TNUMBER)
    return rpg_call_stock(lua);
  lua_pushnil(lua);
  return 1;
}

void rpg_library_amend_metatables(lua_State *lua) {
  rpg_wrap_stock(lua, "getmetatable", get_metatable);
  rpg_wrap_stock(lua, "setmetatable", set_metatable);
}
