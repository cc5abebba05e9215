/* What the guards of `..`, `<=` and `#` call (vm/guards.h), and numbers as text. */
#include "library/library.h"
#include "vm/guards.h"

#include <math.h>

/* ---- Numbers as text ---- */

/* The C library needs one more instruction for so many bits of a float's exponent. */
enum { EXPONENT_BITS_PER_INSTRUCTION = 8 };

static uint64_t cost_of_exponent(lua_Number real) {
  int exponent = 0;
  if (isfinite(real))
    frexp(real, &exponent);
  return (uint64_t)(exponent < 0 ? -exponent : exponent) / EXPONENT_BITS_PER_INSTRUCTION;
}

uint64_t rpg_conversion_cost(lua_State *lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TSTRING)
    return 2;
  if (lua_isinteger(lua, index))
    return RPG_CONVERSION_COST / 3;
  return RPG_CONVERSION_COST +
         (type == LUA_TNUMBER ? cost_of_exponent(lua_tonumber(lua, index)) : 0);
}

static lua_Number plain_nan(void) { return (rpgv_payload){.integer = 0x7FF8000000000000}.real; }

void rpg_normalise_nan(lua_State *lua, int index) {
  if (lua_type(lua, index) == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
    index = lua_absindex(lua, index);
    lua_pushnumber(lua, plain_nan());
    lua_replace(lua, index);
  }
}

const char *rpg_check_text(lua_State *lua, int argument, size_t *length) {
  if (lua_type(lua, argument) == LUA_TNUMBER) {
    rpg_normalise_nan(lua, argument);
    *rpg_tick_surcharge(rpg_sandbox_of(lua)->world) += rpg_conversion_cost(lua, argument);
  }
  return luaL_checklstring(lua, argument, length);
}

/* ---- `..` ---- */

/* Numbers are how a script makes millions of different strings, which then miss the cache. */
enum { NEW_STRING_SURCHARGE = 24 };

/* Several times as fast as Lua, which more than pays for the guard. */
static rpgv_value text_of_integer(lua_State *lua, lua_Integer integer) {
  *rpg_tick_surcharge(rpg_sandbox_of(lua)->world) += NEW_STRING_SURCHARGE;
  char digits[24];
  char *first = digits + sizeof digits;
  lua_Unsigned rest = integer < 0 ? 0 - (lua_Unsigned)integer : (lua_Unsigned)integer;
  do {
    *--first = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if (integer < 0)
    *--first = '-';
  lua_pushlstring(lua, first, (size_t)(digits + sizeof digits - first));
  return rpgv_pop(lua);
}

static rpgv_value text_of_float(lua_State *lua, lua_Number real) {
  rpg_world *world = rpg_sandbox_of(lua)->world;
  *rpg_tick_surcharge(world) += RPG_CONVERSION_COST + NEW_STRING_SURCHARGE;
  rpg_charge(world, cost_of_exponent(real));
  lua_pushnumber(lua, real);
  lua_tolstring(lua, -1, NULL);
  return rpgv_pop(lua);
}

/* Numbers stay numbers if a metamethod may get them. */
static void prepare_concatenation(lua_State *lua, rpgv_guarded operands) {
  const int end = operands.first + operands.count;
  bool are_all_text = true;
  for (int reg = operands.first; reg < end; reg++) {
    rpgv_slot *operand = rpgv_guarded_register(lua, reg);
    const int type = rpgv_type(rpgv_read(operand));
    are_all_text &= type == LUA_TSTRING || type == LUA_TNUMBER;
    if (operand->tag == RPGV_FLOAT && isnan(operand->as.real))
      operand->as.real = plain_nan();
  }
  for (int reg = operands.first; are_all_text && reg < end; reg++) {
    const rpgv_value operand = rpgv_read(rpgv_guarded_register(lua, reg));
    if (rpgv_type(operand) != LUA_TNUMBER)
      continue;
    const rpgv_value text = operand.tag == RPGV_INTEGER ? text_of_integer(lua, operand.as.integer)
                                                        : text_of_float(lua, operand.as.real);
    rpgv_write(rpgv_guarded_register(lua, reg), text);
  }
}

/* ---- `<=` through `__lt` ----
 * Only a Lua built with LUA_COMPAT_5_3 takes `a <= b` as `not (b < a)` when there is no `__le`. So
 * that a script runs alike on any, `setmetatable` gives a metatable with only `__lt` a `__le` that
 * does so. One that gets its `__lt` later is lent a `__le` for each comparison. */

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
  return rpg_forward_call(lua, 2, is_negated ? RPG_RETURN_NEGATION : RPG_RETURN_FIRST);
}

static int make_order(lua_State *lua) {
  lua_pushnil(lua); /* a bare C function has no age, and no place in a save */
  lua_pushcclosure(lua, is_not_greater, 1);
  return 1;
}

const rpg_native_closure rpg_order_by_less_than = {"__le", is_not_greater, 0,
                                                   .rebuild = make_order};

/* Pops the value. */
static void set_order(lua_State *lua, int metatable) {
  lua_pushliteral(lua, "__le");
  lua_insert(lua, -2);
  lua_rawset(lua, metatable);
}

void rpg_library_complete_order(lua_State *lua, int metatable) {
  make_order(lua);
  set_order(lua, metatable);
}

/* Its upvalue is the metatable that it was lent to. */
static int compare_once(lua_State *lua) {
  lua_pushnil(lua);
  set_order(lua, lua_upvalueindex(1));
  return is_not_greater(lua);
}

static void prepare_comparison(lua_State *lua, rpgv_guarded operands) {
  lua_settop(lua, 0);
  rpgv_push(lua, rpgv_read(rpgv_guarded_register(lua, operands.first)));
  rpgv_push(lua, rpgv_read(rpgv_guarded_register(lua, operands.second)));
  if ((!lua_istable(lua, 1) && !lua_istable(lua, 2)) ||
      luaL_getmetafield(lua, 1, "__le") != LUA_TNIL ||
      luaL_getmetafield(lua, 2, "__le") != LUA_TNIL)
    return;
  const int ordered = luaL_getmetafield(lua, 1, "__lt") != LUA_TNIL ? 1 : 2;
  if (luaL_getmetafield(lua, ordered, "__lt") == LUA_TNIL)
    return;
  lua_getmetatable(lua, ordered);
  const int metatable = lua_gettop(lua);
  lua_pushvalue(lua, metatable);
  lua_pushcclosure(lua, compare_once, 1);
  set_order(lua, metatable);
}

/* ---- `#` ---- */

/* The call of a guard, beyond what its operator is charged. */
enum { GUARD_SURCHARGE = 4 };

/* False leaves it to Lua. */
static bool measure(lua_State *lua, rpgv_guarded operands) {
  *rpg_tick_surcharge(rpg_sandbox_of(lua)->world) += GUARD_SURCHARGE;
  lua_Integer border = 0;
  if (!rpg_find_border(lua, rpgv_read(rpgv_guarded_register(lua, operands.first)), &border))
    return false;
  rpgv_write(rpgv_guarded_register(lua, operands.second), rpgv_of_integer(border));
  return true;
}

int rpg_library_guard(lua_State *lua) {
  const rpgv_guarded operands = rpgv_guarded_operator(lua);
  switch (operands.kind) {
  case RPGV_GUARDS_LENGTH:
    lua_pushboolean(lua, measure(lua, operands));
    return 1;
  case RPGV_GUARDS_CONSTRUCTOR:
    rpg_note_list_size(rpgv_guarded_register(lua, operands.first)->as.table);
    return 0;
  case RPGV_GUARDS_CONCATENATION:
    prepare_concatenation(lua, operands);
    break;
  case RPGV_GUARDS_ORDER:
    prepare_comparison(lua, operands);
  }
  return rpgv_leave_guard(lua);
}
