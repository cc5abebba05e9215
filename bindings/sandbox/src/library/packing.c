/* The formats of string.pack, with the same sizes on every system: those of 64-bit Linux. */
#include "budget/memory.h"
#include "library/library.h"

#include <string.h>

/* Null for an option that means the same everywhere. The space parts it from a digit after it. */
static const char *with_fixed_size(const char *option) {
  const bool has_size = option[1] >= '0' && option[1] <= '9';
  switch (option[0]) {
  case 'l':
    return "i8 ";
  case 'L':
  case 'T':
    return "I8 ";
  case 's':
    return has_size ? NULL : "s8";
  case '!':
    return has_size ? NULL : "!8";
  default:
    return NULL;
  }
}

void rpg_fix_packing_sizes(lua_State *lua) {
  const bool is_native = sizeof(long) == sizeof(int64_t) && sizeof(size_t) == sizeof(int64_t);
  if (is_native || !strpbrk(lua_tostring(lua, 1), "lLTs!"))
    return;
  luaL_Buffer fixed;
  luaL_buffinit(lua, &fixed);
  for (const char *format = lua_tostring(lua, 1); *format; format++) {
    const char *option = with_fixed_size(format);
    rpg_buffer_add(&fixed, option ? option : format, option ? strlen(option) : 1);
  }
  luaL_pushresult(&fixed);
  lua_replace(lua, 1);
}
