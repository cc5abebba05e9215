/* Single values. Tables are read in input_tables.c. */
#include "base/inputs.h"

#include <math.h>
#include <string.h>

static const char *describe(lua_State *lua, rpgl_input input) {
  switch (input.type) {
  case LUA_TNIL:
    return "nil";
  case LUA_TBOOLEAN:
    return lua_toboolean(lua, input.index) ? "true" : "false";
  case LUA_TUSERDATA:
    if (luaL_getmetafield(lua, input.index, "__name") == LUA_TSTRING)
      return lua_pushfstring(lua, "a handle (%s)", lua_tostring(lua, -1));
    return "a userdata";
  default:
    return lua_pushfstring(lua, "a %s", lua_typename(lua, input.type));
  }
}

void rpgl_fail_type(rpgl_frame *frame, rpgl_input input, const char *expected) {
  luaL_checkstack(frame->lua, RPGL_WORKING_SLOTS, NULL);
  rpgl_fail(frame, "'%s' must be %s, not %s", input.name, expected, describe(frame->lua, input));
}

static _Noreturn void fail_number(rpgl_frame *frame, rpgl_input input, const char *expected) {
  /* How a NaN prints depends on the platform. */
  const bool is_nan = isnan(lua_tonumber(frame->lua, input.index));
  lua_pushvalue(frame->lua, input.index);
  rpgl_fail(frame, "'%s' must be %s, not %s", input.name, expected,
            is_nan ? "NaN" : lua_tostring(frame->lua, -1));
}

rpg_number rpgl_number(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TNUMBER)
    rpgl_fail_type(frame, input, "a number");
  rpg_number number = 0;
  if (!rpgl_to_number(frame->lua, input.index, &number))
    fail_number(frame, input, "a finite number in the range -9e12 to 9e12");
  return number;
}

lua_Integer rpgl_integer(rpgl_frame *frame, rpgl_input input, lua_Integer low, lua_Integer high) {
  if (input.type != LUA_TNUMBER)
    rpgl_fail_type(frame, input, "a whole number");
  int is_whole = 0;
  const lua_Integer whole = lua_tointegerx(frame->lua, input.index, &is_whole);
  if (!is_whole)
    fail_number(frame, input, "a whole number");
  if (whole < low)
    fail_number(frame, input, lua_pushfstring(frame->lua, "at least %I", low));
  if (whole > high)
    fail_number(frame, input, lua_pushfstring(frame->lua, "at most %I", high));
  return whole;
}

bool rpgl_boolean(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TBOOLEAN)
    rpgl_fail_type(frame, input, "a boolean");
  return lua_toboolean(frame->lua, input.index);
}

rpg_name rpgl_name(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TSTRING)
    rpgl_fail_type(frame, input, "a string");
  const rpgl_symbol *symbol = rpgl_intern(frame, input.index);
  if (!symbol)
    rpgl_fail_status(frame, RPG_ERROR_ARGUMENT);
  return symbol->name;
}

const char *rpgl_text(rpgl_frame *frame, rpgl_input input) {
  if (input.type != LUA_TSTRING)
    rpgl_fail_type(frame, input, "a string");
  size_t length = 0;
  const char *text = lua_tolstring(frame->lua, input.index, &length);
  rpg_charge(frame->world, length / RPGL_BYTES_PER_INSTRUCTION);
  if (strlen(text) != length)
    rpgl_fail(frame, "'%s' may not contain a zero byte", input.name);
  return rpgl_scratch_text(frame, text, length);
}

const char *rpgl_text_or(rpgl_frame *frame, rpgl_input input, const char *fallback) {
  return rpgl_given(input) ? rpgl_text(frame, input) : fallback;
}

const char *rpgl_formula(rpgl_frame *frame, rpgl_input input) {
  switch (input.type) {
  case LUA_TSTRING:
    return rpgl_text(frame, input);
  case LUA_TBOOLEAN:
    return rpgl_boolean(frame, input) ? "true" : "false";
  case LUA_TNUMBER: {
    char *text = RPGL_SCRATCH(frame, char, RPG_NUMBER_TEXT_SIZE);
    rpg_number_format(rpgl_number(frame, input), text);
    return text;
  }
  default:
    rpgl_fail_type(frame, input, "a formula (a number, a boolean or a string)");
  }
}

const char *rpgl_formula_or(rpgl_frame *frame, rpgl_input input, const char *fallback) {
  return rpgl_given(input) ? rpgl_formula(frame, input) : fallback;
}

const char *rpgl_each(rpgl_frame *frame, rpgl_input input) {
  switch (input.type) {
  case LUA_TNIL:
    return NULL;
  case LUA_TBOOLEAN:
    return rpgl_boolean(frame, input) ? RPG_EVERY_ENTITY : NULL;
  case LUA_TSTRING:
    return rpg_borrow_text(frame->world, rpgl_name(frame, input));
  default:
    rpgl_fail_type(frame, input, "a tag or true");
  }
}

static _Noreturn void fail_choice(rpgl_frame *frame, rpgl_input input, const char *chosen,
                                  const char *const *choices) {
  rpg_speller speller = rpg_speller_start(chosen);
  luaL_Buffer all;
  luaL_buffinit(frame->lua, &all);
  for (; *choices; choices++) {
    if (**choices != '\0') {
      rpg_speller_offer(&speller, *choices);
      luaL_addstring(&all, luaL_bufflen(&all) > 0 ? "', '" : "");
      luaL_addstring(&all, *choices);
    }
  }
  luaL_pushresult(&all);
  if (speller.best)
    rpgl_fail_unknown(frame, input.name, &speller);
  rpgl_fail(frame, "unknown %s '%s' (expected one of '%s')", input.name, chosen,
            lua_tostring(frame->lua, -1));
}

int rpgl_choice(rpgl_frame *frame, rpgl_input input, const char *const *choices) {
  const char *chosen = rpgl_text(frame, input);
  for (int i = 0; choices[i] && chosen[0] != '\0'; i++)
    if (strcmp(choices[i], chosen) == 0)
      return i;
  fail_choice(frame, input, chosen, choices);
}

int rpgl_choice_or(rpgl_frame *frame, rpgl_input input, const char *const *choices, int fallback) {
  return rpgl_given(input) ? rpgl_choice(frame, input, choices) : fallback;
}

rpgl_symbol rpgl_value_name(rpgl_frame *frame, rpgl_input input) {
  const rpg_name name = rpgl_name(frame, input);
  const rpgl_symbol *symbol = rpgl_find_value(frame, input.index);
  if (!symbol)
    rpgl_fail_status(frame, rpg_inspect_value(frame->world, name, NULL));
  return *symbol;
}

rpg_number rpgl_value(rpgl_frame *frame, rpgl_input input, const rpgl_symbol *symbol) {
  if (symbol->value_type == RPGL_BOOLEAN)
    return rpgl_boolean(frame, input) ? RPG_ONE : 0;
  return rpgl_number(frame, input);
}
