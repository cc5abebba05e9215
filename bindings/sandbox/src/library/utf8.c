/* The utf8 functions. */
#include "library/library.h"

#include "budget/budget.h"
#include "budget/buffers.h"

#define LONGEST_CHARACTER 6

static int count_characters(lua_State *lua) {
  rpg_spend(lua, rpg_bytes_in_range(lua, -1) / RPG_BYTES_READ_PER_INSTRUCTION);
  return rpg_call_stock(lua);
}

static int find_character(lua_State *lua) {
  size_t length = 0;
  luaL_checklstring(lua, 1, &length);
  lua_Integer character = luaL_checkinteger(lua, 2);
  size_t start = rpg_string_offset(luaL_optinteger(lua, 3, character < 0 ? -1 : 1), length);
  int results = rpg_call_stock(lua);
  size_t reached = character < 0 ? 0 : length;
  if (lua_isinteger(lua, -1))
    reached = rpg_string_offset(lua_tointeger(lua, -1), length);
  rpg_spend(lua,
            (reached > start ? reached - start : start - reached) / RPG_BYTES_READ_PER_INSTRUCTION);
  return results;
}

static int encode_characters(lua_State *lua) {
  rpg_spend(lua, (uint64_t)lua_gettop(lua));
  rpg_make_room_to_grow(lua, (size_t)lua_gettop(lua) * LONGEST_CHARACTER);
  return rpg_call_stock(lua);
}

/* ---- codes. Lua 5.4.4 skips stray continuation bytes, which later releases refuse. ---- */

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

static int next_code(lua_State *lua) {
  size_t length = 0;
  const char *text = luaL_checklstring(lua, 1, &length);
  lua_Unsigned start = (lua_Unsigned)lua_tointeger(lua, 2);
  lua_Unsigned at = start;
  while (at < length && is_continuation(text[at]))
    at++;
  if (at - start >= RPG_BYTES_READ_PER_INSTRUCTION)
    rpg_spend(lua, (at - start) / RPG_BYTES_READ_PER_INSTRUCTION);
  int results = rpg_call_stock(lua);
  if (results > 0) {
    unsigned lead = (unsigned char)text[at];
    for (at++; (lead & 0xC0) == 0xC0; lead <<= 1)
      at++;
    if (is_continuation(text[at]))
      return luaL_error(lua, "invalid UTF-8 code");
  }
  return results;
}

/* Its upvalues are the strict iterator and the lax one. */
static int each_code(lua_State *lua) {
  luaL_argcheck(lua, !is_continuation(*luaL_checkstring(lua, 1)), 1, "invalid UTF-8 code");
  lua_pushvalue(lua, lua_upvalueindex(1 + lua_toboolean(lua, 2)));
  lua_pushvalue(lua, 1);
  lua_pushinteger(lua, 0);
  return 3;
}

static void amend_codes(lua_State *lua) {
  int library = lua_gettop(lua);
  for (int is_lax = 0; is_lax <= 1; is_lax++) {
    lua_getfield(lua, library, "codes");
    lua_pushliteral(lua, "");
    lua_pushboolean(lua, is_lax);
    lua_call(lua, 2, 1);
    lua_pushcclosure(lua, next_code, 1);
  }
  lua_pushcclosure(lua, each_code, 2);
  lua_setfield(lua, library, "codes");
}

void rpg_library_amend_utf8(lua_State *lua) {
  amend_codes(lua);
  rpg_wrap_stock(lua, "char", encode_characters);
  rpg_wrap_stock(lua, "codepoint", rpg_return_each_in_range);
  rpg_wrap_stock(lua, "len", count_characters);
  rpg_wrap_stock(lua, "offset", find_character);
}
