/* The math library and `^`: the same results on every machine, and the world's generator. */
#include "library/elementary.h"
#include "library/library.h"
#include "vm/costs.h"
#include "vm/guards.h"
#include "vm/patches.h"

#include <string.h>

/* Summing a series in double-double arithmetic. */
#define SERIES_COST 20

/* ---- Random numbers ---- */

/* It draws as rpg.random does, but takes its arguments as Lua's own function does. */
static int draw(lua_State *lua) {
  rpg_world *world = rpg_sandbox_of(lua)->world;
  int count = lua_gettop(lua);
  if (count > 2)
    return luaL_error(lua, "wrong number of arguments");
  if (count == 0) { /* the 53 bits that a double holds */
    lua_pushnumber(lua, (lua_Number)(rpg_random_bits(world) >> 11U) * 0x1p-53);
    return 1;
  }
  lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
  lua_Integer high = luaL_checkinteger(lua, count);
  bool takes_any = count == 1 && high == 0;
  luaL_argcheck(lua, takes_any || low <= high, count, "interval is empty");
  lua_pushinteger(lua, takes_any ? (lua_Integer)rpg_random_bits(world)
                                 : rpg_random_between(world, low, high));
  return 1;
}

static uint64_t check_seed(lua_State *lua) {
  int is_whole = 0;
  uint64_t seed = (uint64_t)lua_tointegerx(lua, 1, &is_whole);
  if (!is_whole) {
    rpg_normalise_nan(lua, 1);
    double fraction = luaL_checknumber(lua, 1);
    memcpy(&seed, &fraction, sizeof seed);
  }
  return seed;
}

/* Without a seed, one comes from the generator: the clock is no source for a repeatable run. */
static int seed_generator(lua_State *lua) {
  rpg_world *world = rpg_sandbox_of(lua)->world;
  lua_Integer second = luaL_optinteger(lua, 2, 0);
  uint64_t first = lua_isnoneornil(lua, 1) ? rpg_random_reseed(world) : check_seed(lua);
  rpg_random_seed(world, first + (uint64_t)second * UINT64_C(0xD1342543DE82EF95));
  lua_pushinteger(lua, (lua_Integer)first);
  lua_pushinteger(lua, second);
  return 2;
}

/* ---- Elementary functions ---- */

static int return_charged(lua_State *lua, double result) {
  rpg_spend(lua, SERIES_COST);
  lua_pushnumber(lua, result);
  return 1;
}

static int sine(lua_State *lua) { return return_charged(lua, rpg_sin(luaL_checknumber(lua, 1))); }
static int cosine(lua_State *lua) { return return_charged(lua, rpg_cos(luaL_checknumber(lua, 1))); }
static int tangent(lua_State *lua) {
  return return_charged(lua, rpg_tan(luaL_checknumber(lua, 1)));
}
static int arc_sine(lua_State *lua) {
  return return_charged(lua, rpg_asin(luaL_checknumber(lua, 1)));
}
static int arc_cosine(lua_State *lua) {
  return return_charged(lua, rpg_acos(luaL_checknumber(lua, 1)));
}
static int exponential(lua_State *lua) {
  return return_charged(lua, rpg_exp(luaL_checknumber(lua, 1)));
}

static int arc_tangent(lua_State *lua) {
  double y = luaL_checknumber(lua, 1);
  return return_charged(lua, rpg_atan2(y, luaL_optnumber(lua, 2, 1)));
}

static int logarithm(lua_State *lua) {
  double x = luaL_checknumber(lua, 1);
  if (lua_isnoneornil(lua, 2))
    return return_charged(lua, rpg_log(x));
  double base = luaL_checknumber(lua, 2);
  if (base == 2 || base == 10)
    return return_charged(lua, base == 2 ? rpg_log2(x) : rpg_log10(x));
  rpg_spend(lua, SERIES_COST);
  return return_charged(lua, rpg_log(x) / rpg_log(base));
}

static int remainder_of(lua_State *lua) {
  const uint64_t cost =
      lua_gettop(lua) < 2 ? 0 : rpgv_remainder_cost(rpgv_at(lua, 1), rpgv_at(lua, 2));
  if (cost > 0)
    rpg_spend(lua, cost);
  return rpg_call_stock(lua);
}

/* ---- `^`, which is compiled to call `__pow` on numbers too (vm/patches.h) ---- */

/* In the words of Lua's own errors. */
static int refuse_operands(lua_State *lua) {
  if (lua_type(lua, 1) == LUA_TSTRING || lua_type(lua, 2) == LUA_TSTRING)
    return luaL_error(lua, "attempt to pow a '%s' with a '%s'", luaL_typename(lua, 1),
                      luaL_typename(lua, 2));
  int culprit = lua_type(lua, 1) == LUA_TNUMBER ? 2 : 1;
  const char *type = luaL_getmetafield(lua, culprit, "__name") == LUA_TSTRING
                         ? lua_tostring(lua, -1)
                         : luaL_typename(lua, culprit);
  lua_Debug operand;
  rpgv_name_power_operand(lua, culprit, &operand);
  return luaL_error(
      lua, "attempt to perform arithmetic on a %s value%s", type,
      operand.name ? lua_pushfstring(lua, " (%s '%s')", operand.namewhat, operand.name) : "");
}

int rpg_library_power(lua_State *lua) {
  int has_base = 0;
  int has_exponent = 0;
  rpg_spend_on_strings(lua);
  double base = lua_tonumberx(lua, 1, &has_base);
  double exponent = lua_tonumberx(lua, 2, &has_exponent);
  if (has_base && has_exponent)
    return return_charged(lua, rpg_pow(base, exponent));
  if (lua_isstring(lua, 2) || luaL_getmetafield(lua, 2, "__pow") == LUA_TNIL)
    return refuse_operands(lua);
  lua_insert(lua, 1);
  return rpg_forward_call(lua, 2, RPG_RETURN_FIRST);
}

static void set_number_metatable(lua_State *lua) {
  lua_pushinteger(lua, 0);
  lua_createtable(lua, 0, 2);
  lua_pushcfunction(lua, rpg_library_guard);
  lua_setfield(lua, -2, RPGV_GUARD_METAMETHOD);
  lua_pushcfunction(lua, rpg_library_power);
  lua_setfield(lua, -2, "__pow");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

void rpg_library_amend_math(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"acos", arc_cosine},  {"asin", arc_sine},
      {"atan", arc_tangent}, {"cos", cosine},
      {"exp", exponential},  {"log", logarithm},
      {"random", draw},      {"randomseed", seed_generator},
      {"sin", sine},         {"tan", tangent},
      {NULL, NULL},
  };
  /* Only a Lua built with LUA_COMPAT_5_3 has these, and a script must run alike on any. */
  static const char *const deprecated[] = {"atan2", "cosh", "frexp", "ldexp", "log10",
                                           "pow",   "sinh", "tanh",  NULL};
  rpg_withhold(lua, deprecated);
  luaL_setfuncs(lua, functions, 0);
  rpg_wrap_stock(lua, "fmod", remainder_of);
  set_number_metatable(lua);
}
