/* Which libraries scripts get, and what is taken out of their reach. */
#include "library/library.h"

#include <assert.h>
#include <lualib.h>

void rpg_wrap_stock(lua_State *lua, const char *name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

void rpg_withhold(lua_State *lua, const char *const *names) {
  for (; *names; names++) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, *names);
  }
}

/* In the wrapper's own frame, so that errors name the function and the place as they would have. */
int rpg_call_stock(lua_State *lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

void rpg_spend_on_strings(lua_State *lua) {
  size_t bytes = 0;
  for (int argument = 1; argument <= 2; argument++)
    if (lua_type(lua, argument) == LUA_TSTRING)
      bytes += (size_t)lua_rawlen(lua, argument);
  if (bytes > 0)
    rpg_spend(lua, RPG_CONVERSION_COST / 3 + bytes / RPG_BYTES_READ_PER_INSTRUCTION);
}

int rpg_read_strings_then_call_stock(lua_State *lua) {
  rpg_spend_on_strings(lua);
  return rpg_call_stock(lua);
}

size_t rpg_string_offset(lua_Integer position, size_t length) {
  if (position > 0)
    return (lua_Unsigned)position - 1 > length ? length + 1 : (size_t)position - 1;
  lua_Unsigned from_end = 0 - (lua_Unsigned)position;
  return position == 0 || from_end > length ? 0 : length - (size_t)from_end;
}

static void amend_globals(lua_State *lua) {
  rpg_library_amend_base(lua);
  rpg_sandbox_of(lua)->amend_globals(lua);
}

static void amend_string(lua_State *lua) {
  rpg_library_amend_string(lua);
  rpg_library_amend_search(lua);
}

/* A bare C function is only an address, which differs between processes; as a closure it has a
 * serial, and a place in the block for `next` to follow. */
static void give_functions_identity(lua_State *lua) {
  const rpgv_table *library = rpgv_at(lua, -1).as.table;
  RPGV_EACH_PAIR (pair, library) {
    if (pair.at.value.tag == RPGV_BARE_C_FUNCTION) {
      rpgv_push(lua, pair.at.key);
      lua_pushnil(lua);
      lua_pushcclosure(lua, pair.at.value.as.function, 1);
      lua_rawset(lua, -3);
    }
  }
}

/* Before 5.4.8, Lua makes this message where it cannot survive a lack of memory. With a copy in the
 * registry, it finds the string interned. */
static void keep_last_resort_message(lua_State *lua) {
  lua_pushliteral(lua, "error in error handling");
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->message);
}

void rpg_library_open(lua_State *lua, int module) {
  static const struct {
    const char *name;
    lua_CFunction open;
    void (*amend)(lua_State *lua);
  } libraries[] = {
      {LUA_GNAME, luaopen_base, amend_globals},
      {LUA_STRLIBNAME, luaopen_string, amend_string},
      {LUA_TABLIBNAME, luaopen_table, rpg_library_amend_table},
      {LUA_MATHLIBNAME, luaopen_math, rpg_library_amend_math},
      {LUA_UTF8LIBNAME, luaopen_utf8, rpg_library_amend_utf8},
  };
  assert(module > 0 && lua_istable(lua, module));
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_pushvalue(lua, module);
  give_functions_identity(lua);
  lua_setfield(lua, -2, "rpg");
  lua_pop(lua, 1);
  lua_pushvalue(lua, module);
  lua_setglobal(lua, "rpg");
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
    luaL_requiref(lua, libraries[i].name, libraries[i].open, true);
    libraries[i].amend(lua);
    give_functions_identity(lua);
    lua_pop(lua, 1);
  }
  rpgv_disable_weak_mode(lua); /* what a weak table holds depends on when the collector runs */
  keep_last_resort_message(lua);
}

/* ---- Ending in a metamethod ---- */

static int count_results(rpg_forwarding forwarding) {
  return forwarding == RPG_RETURN_THREE ? 3 : 1;
}

int rpg_finish_forwarding(lua_State *lua, int status, lua_KContext forwarding) {
  (void)status;
  if (forwarding == RPG_RETURN_NEGATION)
    lua_pushboolean(lua, !lua_toboolean(lua, -1));
  return count_results((rpg_forwarding)forwarding);
}

int rpg_forward_call(lua_State *lua, int argument_count, rpg_forwarding forwarding) {
  lua_callk(lua, argument_count, count_results(forwarding), forwarding, rpg_finish_forwarding);
  return rpg_finish_forwarding(lua, LUA_OK, forwarding);
}

int rpg_forward_again(lua_State *lua) {
  const rpg_forwarding forwarding = (rpg_forwarding)lua_tointeger(lua, 2);
  lua_remove(lua, 2);
  return rpg_forward_call(lua, lua_gettop(lua) - 1, forwarding);
}
