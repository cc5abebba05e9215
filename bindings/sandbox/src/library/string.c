/* The string and utf8 functions, patterns aside. What only copies is charged as an allocation. */
#include "budget/memory.h"
#include "library/library.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* `%f` of the largest float, with the largest precision. */
#define LONGEST_NUMBER 420
/* Longer numbers are charged by the digit. */
#define FREE_DIGITS 32
/* `%q` writes a control character through snprintf(), as up to four bytes. */
#define QUOTED_BYTE_COST 4

static int shift_case(lua_State *lua, char from, char to) {
  size_t length = 0;
  const char *text = rpg_check_text(lua, 1, &length);
  rpg_spend(lua, length / RPG_BYTES_READ_PER_INSTRUCTION);
  rpg_make_room(lua, length);
  luaL_Buffer result;
  char *out = luaL_buffinitsize(lua, &result, length);
  for (size_t i = 0; i < length; i++) {
    int letter = text[i] - from;
    out[i] = (char)(letter >= 0 && letter <= 'z' - 'a' ? to + letter : text[i]);
  }
  luaL_pushresultsize(&result, length);
  return 1;
}

static int lower_case(lua_State *lua) { return shift_case(lua, 'A', 'a'); }
static int upper_case(lua_State *lua) { return shift_case(lua, 'a', 'A'); }

static int repeat_text(lua_State *lua) {
  size_t length = 0;
  size_t separator_length = 0;
  const char *text = rpg_check_text(lua, 1, &length);
  lua_Integer count = luaL_checkinteger(lua, 2);
  rpg_normalise_nan(lua, 3);
  const char *separator = luaL_optlstring(lua, 3, "", &separator_length);
  size_t period = length + separator_length;
  if (count > 0 && period == 0) /* there is no allocation to pay for the count */
    rpg_spend(lua, (uint64_t)count / RPG_BYTES_READ_PER_INSTRUCTION);
  if (count <= 0 || period == 0) {
    lua_pushliteral(lua, "");
    return 1;
  }
  if ((lua_Unsigned)count > (lua_Unsigned)LUA_MAXINTEGER / period)
    return luaL_error(lua, "resulting string too large");
  const uint64_t wanted = period * (uint64_t)count - separator_length;
  size_t total = wanted < PTRDIFF_MAX ? (size_t)wanted : PTRDIFF_MAX; /* which no world has */
  rpg_make_room(lua, total);
  luaL_Buffer result;
  char *out = luaL_buffinitsize(lua, &result, total);
  memcpy(out, text, length);
  if (count > 1)
    memcpy(out + length, separator, separator_length);
  for (size_t filled = period; filled < total; filled *= 2)
    memcpy(out + filled, out, filled < total - filled ? filled : total - filled);
  luaL_pushresultsize(&result, total);
  return 1;
}

static int reverse_text(lua_State *lua) {
  size_t length = 0;
  rpg_check_text(lua, 1, &length);
  rpg_spend_on_strings(lua);
  rpg_make_room(lua, length);
  return rpg_call_stock(lua);
}

static int measure_text(lua_State *lua) {
  size_t length = 0;
  rpg_check_text(lua, 1, &length);
  lua_pushinteger(lua, (lua_Integer)length);
  return 1;
}

static int cut_text(lua_State *lua) {
  size_t length = 0;
  const char *text = rpg_check_text(lua, 1, &length);
  const size_t first = rpg_string_offset(luaL_checkinteger(lua, 2), length);
  const lua_Integer last = luaL_optinteger(lua, 3, -1);
  const lua_Unsigned dropped = last < 0 ? ~(lua_Unsigned)last : 0;
  const lua_Unsigned kept = last >= 0 ? (lua_Unsigned)last : length;
  const size_t end = dropped > length ? 0 : (size_t)(kept < length ? kept : length - dropped);
  lua_pushlstring(lua, first < end ? text + first : "", first < end ? end - first : 0);
  return 1;
}

/* ---- format: no address may show, through %s or through %p ---- */

static void replace_with_serial(lua_State *lua, int argument) {
  if (rpg_is_object(lua, argument))
    lua_pushfstring(lua, "#%I", (lua_Integer)rpg_sandbox_of(lua)->number_to_show(lua, argument));
  else
    lua_pushliteral(lua, "(null)");
  lua_replace(lua, argument);
}

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/* As `%q`, where Lua would ask the locale which bytes are control characters. */
static void replace_with_quoted(lua_State *lua, int argument) {
  size_t length = 0;
  const char *text = lua_tolstring(lua, argument, &length);
  rpg_spend(lua, length * QUOTED_BYTE_COST);
  luaL_Buffer quoted;
  luaL_buffinit(lua, &quoted);
  rpg_buffer_add(&quoted, "\"", 1);
  for (size_t i = 0; i < length; i++) {
    const unsigned char byte = (unsigned char)text[i];
    char piece[8] = {'\\', text[i]};
    if (byte == '"' || byte == '\\' || byte == '\n')
      rpg_buffer_add(&quoted, piece, 2);
    else if (byte >= ' ' && byte != 0x7F)
      rpg_buffer_add(&quoted, piece + 1, 1);
    else
      rpg_buffer_add(
          &quoted, piece,
          (size_t)snprintf(piece, sizeof piece, "\\%0*d", is_digit(text[i + 1]) ? 3 : 1, byte));
  }
  rpg_buffer_add(&quoted, "\"", 1);
  luaL_pushresult(&quoted);
  lua_replace(lua, argument);
}

/* The next conversion's letter at or after `at`, or `end`. */
static const char *next_conversion(const char *at, const char *end) {
  while (at < end && (at = memchr(at, '%', (size_t)(end - at))) != NULL) {
    if (at[1] != '%')
      return at + 1 + strspn(at + 1, "-+ #.0123456789");
    at += 2;
  }
  return end;
}

static int format_text(lua_State *lua) {
  size_t length = 0;
  const char *format = rpg_check_text(lua, 1, &length);
  int count = lua_gettop(lua);
  char *amended = NULL;  /* the format with %s for each %p and %q, once there is one */
  size_t bytes = length; /* that are only copied */
  uint64_t cost = 0;
  const char *letter = next_conversion(format, format + length);
  for (int argument = 2; argument <= count && letter < format + length; argument++) {
    rpg_normalise_nan(lua, argument);
    cost += 6 + rpg_conversion_cost(lua, argument);
    const bool is_quoted =
        *letter == 'q' && letter[-1] == '%' && lua_type(lua, argument) == LUA_TSTRING;
    if (*letter == 'p' || is_quoted) {
      if (!amended)
        amended = memcpy(lua_newuserdatauv(lua, length, 0), format, length);
      amended[letter - format] = 's';
      (is_quoted ? replace_with_quoted : replace_with_serial)(lua, argument);
    } else if (*letter == 's' && rpg_is_object(lua, argument)) {
      rpg_push_text(lua, argument, NULL);
      lua_replace(lua, argument);
    }
    if (lua_type(lua, argument) == LUA_TSTRING)
      bytes += (size_t)lua_rawlen(lua, argument);
    letter = next_conversion(letter + 1, format + length);
  }
  if (amended) {
    lua_pushlstring(lua, amended, length);
    lua_replace(lua, 1);
    lua_settop(lua, count);
  }
  rpg_spend(lua, cost + bytes / RPG_BYTES_READ_PER_INSTRUCTION);
  rpg_make_room_to_grow(lua, bytes + (size_t)count * LONGEST_NUMBER);
  int results = rpg_call_stock(lua);
  size_t written = (size_t)lua_rawlen(lua, -1);
  if (written > bytes + FREE_DIGITS)
    rpg_spend(lua, written - bytes);
  return results;
}

/* ---- Functions that read a part of a string ---- */

/* The bytes of argument 1 from the position in argument 2 to that in 3, or else `default_last`. */
static size_t bytes_in_range(lua_State *lua, lua_Integer default_last) {
  size_t length = 0;
  rpg_check_text(lua, 1, &length);
  size_t first = rpg_string_offset(luaL_optinteger(lua, 2, 1), length);
  size_t last = rpg_string_offset(luaL_optinteger(lua, 3, default_last), length);
  return last > first ? last - first : 0;
}

/* A wrapper for a function that returns a value for each byte in that range. */
static int return_each_in_range(lua_State *lua) {
  if (lua_type(lua, 1) == LUA_TNUMBER)
    rpg_check_text(lua, 1, NULL);
  if (lua_gettop(lua) >= 3)
    rpg_spend(lua, bytes_in_range(lua, 1));
  return rpg_call_stock(lua);
}

static int follow_packing_format(lua_State *lua) {
  size_t length = 0;
  rpg_check_text(lua, 1, &length);
  rpg_spend(lua, length);
  rpg_fix_packing_sizes(lua);
  return rpg_call_stock(lua);
}

static int unpack_values(lua_State *lua) {
  rpg_normalise_nan(lua, 2);
  return follow_packing_format(lua);
}

/* No option writes more than its padding and a number, its string, or the size that follows it. */
static int pack_values(lua_State *lua) {
  size_t length = 0;
  const char *format = rpg_check_text(lua, 1, &length);
  uint64_t most = 32 * (uint64_t)length;
  uint64_t size = 0;
  for (size_t i = 0; i <= length; i++) {
    bool is_of_size = is_digit(format[i]) && size < INT_MAX;
    most += is_of_size ? 0 : size;
    size = is_of_size ? 10 * size + (uint64_t)(format[i] - '0') : 0;
  }
  for (int argument = 2; argument <= lua_gettop(lua); argument++) {
    rpg_normalise_nan(lua, argument);
    most += lua_type(lua, argument) == LUA_TSTRING ? lua_rawlen(lua, argument) : 0;
  }
  rpg_make_room_to_grow(lua, most < SIZE_MAX ? (size_t)most : SIZE_MAX);
  return follow_packing_format(lua);
}

/* Methods keep following the `string` table, but the metatable is out of reach. */
static void lock_string_metatable(lua_State *lua) {
  static const char *const arithmetic[] = {"__add", "__sub",  "__mul", "__mod",
                                           "__div", "__idiv", "__unm"};
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  for (size_t i = 0; i < sizeof arithmetic / sizeof *arithmetic; i++)
    rpg_wrap_stock(lua, arithmetic[i], rpg_read_strings_then_call_stock);
  lua_pushcfunction(lua, rpg_library_power);
  lua_setfield(lua, -2, "__pow");
  lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "__metatable");
  lua_pop(lua, 2);
}

void rpg_library_amend_string(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"len", measure_text}, {"lower", lower_case}, {"rep", repeat_text},
      {"sub", cut_text},     {"upper", upper_case}, {NULL, NULL},
  };
  luaL_setfuncs(lua, functions, 0);
  lua_pushnil(lua);
  lua_setfield(lua, -2, "dump");
  rpg_wrap_stock(lua, "byte", return_each_in_range);
  rpg_wrap_stock(lua, "format", format_text);
  rpg_wrap_stock(lua, "pack", pack_values);
  rpg_wrap_stock(lua, "packsize", follow_packing_format);
  rpg_wrap_stock(lua, "reverse", reverse_text);
  rpg_wrap_stock(lua, "unpack", unpack_values);
  lock_string_metatable(lua);
}

/* ---- utf8 ---- */

#define LONGEST_CHARACTER 6

static int count_characters(lua_State *lua) {
  rpg_spend(lua, bytes_in_range(lua, -1) / RPG_BYTES_READ_PER_INSTRUCTION);
  return rpg_call_stock(lua);
}

static int find_character(lua_State *lua) {
  size_t length = 0;
  rpg_check_text(lua, 1, &length);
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
  const char *text = rpg_check_text(lua, 1, &length);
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
  luaL_argcheck(lua, !is_continuation(*rpg_check_text(lua, 1, NULL)), 1, "invalid UTF-8 code");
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
  rpg_wrap_stock(lua, "codepoint", return_each_in_range);
  rpg_wrap_stock(lua, "len", count_characters);
  rpg_wrap_stock(lua, "offset", find_character);
}
