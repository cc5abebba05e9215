/* The global functions: printing, protected calls, `load`, metatables and the collector. */
#include "budget/budget.h"
#include "budget/memory.h"
#include "budget/sampling.h"
#include "library/library.h"

#include <string.h>

/* A line costs the host far more than an instruction. */
#define PRINT_COST 100
/* So does unwinding the C stack. */
#define CAUGHT_ERROR_COST 30
/* Lua searches all libraries for the name of a function that was not called by one. */
#define NAME_SEARCH_COST 1000

bool rpg_is_object(lua_State *lua, int index) {
  int type = lua_type(lua, index);
  return type >= LUA_TTABLE || type == LUA_TLIGHTUSERDATA;
}

const char *rpg_push_text(lua_State *lua, int index, size_t *length) {
  index = lua_absindex(lua, index);
  int top = lua_gettop(lua);
  if (!rpg_is_object(lua, index) || luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
    lua_settop(lua, top);
    rpg_normalise_nan(lua, index);
    return luaL_tolstring(lua, index, length);
  }
  bool has_name = luaL_getmetafield(lua, index, "__name") == LUA_TSTRING;
  const char *kind = has_name ? lua_tostring(lua, -1) : luaL_typename(lua, index);
  lua_pushfstring(lua, "%s: #%I", kind,
                  (lua_Integer)rpg_sandbox_of(lua)->number_to_show(lua, index));
  lua_copy(lua, -1, top + 1);
  lua_settop(lua, top + 1);
  return lua_tolstring(lua, -1, length);
}

static int to_string(lua_State *lua) {
  luaL_checkany(lua, 1);
  rpg_spend(lua, rpg_conversion_cost(lua, 1));
  rpg_push_text(lua, 1, NULL);
  return 1;
}

static int print_line(lua_State *lua) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  int count = lua_gettop(lua);
  luaL_Buffer line;
  luaL_buffinit(lua, &line);
  for (int argument = 1; argument <= count; argument++) {
    if (argument > 1)
      rpg_buffer_add(&line, "\t", 1);
    rpg_spend(lua, rpg_conversion_cost(lua, argument));
    rpg_push_text(lua, argument, NULL);
    rpg_buffer_add_value(&line);
  }
  rpg_buffer_add(&line, "\n", 1);
  rpg_spend(lua, PRINT_COST + luaL_bufflen(&line));
  if (sandbox->print)
    sandbox->print(sandbox->context, luaL_buffaddr(&line), luaL_bufflen(&line));
  return 0;
}

/* ---- Protected calls: slot 1 holds the message handler, then the first result. ---- */

/* A "bad argument" without a file and line comes from a function that C has called, whose name
 * Lua has searched for. */
static uint64_t cost_of_error(lua_State *lua) {
  static const char complaint[] = "bad argument #";
  bool has_searched = lua_type(lua, -1) == LUA_TSTRING &&
                      strncmp(lua_tostring(lua, -1), complaint, sizeof complaint - 1) == 0;
  return has_searched ? NAME_SEARCH_COST : CAUGHT_ERROR_COST;
}

static int finish_protected_call(lua_State *lua, int result, lua_KContext unused) {
  (void)unused;
  bool succeeded = result == LUA_OK || result == LUA_YIELD;
  if (!succeeded) {
    rpg_charge_for_failure(lua);
    rpg_spend(lua, cost_of_error(lua)); /* raises a blown budget again */
  }
  luaL_checkstack(lua, 1, "too many results");
  lua_pushboolean(lua, succeeded);
  lua_replace(lua, 1);
  return lua_gettop(lua);
}

static int call_protected(lua_State *lua, int handler) {
  rpg_need_stack(lua, rpg_sandbox_of(lua));
  int result = lua_pcallk(lua, lua_gettop(lua) - 2, LUA_MULTRET, handler, 0, finish_protected_call);
  return finish_protected_call(lua, result, 0);
}

static int protected_call(lua_State *lua) {
  luaL_checkany(lua, 1);
  lua_pushnil(lua);
  lua_insert(lua, 1);
  return call_protected(lua, 0);
}

/* A blown budget is not a script's to handle, and a spent stack has no room for its handler. */
static int handle_within_budget(lua_State *lua) {
  if (rpg_is_over_budget(lua) || rpg_is_stack_spent(rpg_sandbox_of(lua)->world))
    return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

static int protected_call_with_handler(lua_State *lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, handle_within_budget, 1);
  lua_copy(lua, 1, 2);
  lua_replace(lua, 1);
  return call_protected(lua, 1);
}

/* ---- load ---- */

/* Concatenates what the reader, its argument, returns. Each call is charged, since a reader in C
 * has no budget checks. */
static int join_pieces(lua_State *lua) {
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (;;) {
    rpg_spend(lua, 1);
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, 1);
    rpg_normalise_nan(lua, -1);
    size_t size = 0;
    if (!lua_tolstring(lua, -1, &size) && !lua_isnil(lua, -1))
      return luaL_error(lua, "reader function must return a string");
    if (size == 0)
      break;
    rpg_spend(lua, size);
    rpg_buffer_add_value(&text);
  }
  lua_pop(lua, 1);
  luaL_pushresult(&text);
  return 1;
}

static int load_text(lua_State *lua) {
  rpg_normalise_nan(lua, 1);
  rpg_normalise_nan(lua, 2);
  const char *name =
      luaL_optstring(lua, 2, lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "=(load)");
  bool takes_text = strchr(luaL_optstring(lua, 3, "t"), 't') != NULL;
  int environment = lua_isnone(lua, 4) ? 0 : 4;
  int result = LUA_OK;
  if (lua_isstring(lua, 1)) {
    lua_pushvalue(lua, 1);
    rpg_spend(lua, lua_rawlen(lua, -1));
  } else {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_pushcfunction(lua, join_pieces);
    lua_pushvalue(lua, 1);
    result = lua_pcall(lua, 1, 1, 0);
    rpg_spend(lua, 0); /* raises a budget that the reader has blown again */
  }
  if (result == LUA_OK) {
    rpg_bytes text = {0};
    text.data = lua_tolstring(lua, -1, &text.size);
    result = takes_text ? rpg_compile_script(lua, text, name, environment)
                        : luaL_loadbufferx(lua, text.data, text.size, name, "");
  }
  if (result == LUA_OK)
    return 1;
  luaL_pushfail(lua);
  lua_insert(lua, -2);
  return 2;
}

/* ---- getmetatable and setmetatable ---- */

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
    if (metatable_has(lua, "__lt") && !metatable_has(lua, "__le"))
      rpg_library_complete_order(lua, 2);
    rpg_library_note_metatable(lua, 2);
  }
  return rpg_call_stock(lua);
}

/* The metatable of numbers is only the sandbox's way to compute `^`, and to guard operators. */
static int get_metatable(lua_State *lua) {
  if (lua_type(lua, 1) != LUA_TNUMBER)
    return rpg_call_stock(lua);
  lua_pushnil(lua);
  return 1;
}

/* ---- The collector ---- */

static int collect_garbage(lua_State *lua) {
  static const char *const options[] = {"count", "collect", "step", NULL};
  if (luaL_checkoption(lua, 1, "collect", options) != 0)
    rpg_spend_on_collection(lua);
  return rpg_call_stock(lua);
}

void rpg_library_amend_base(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"load", load_text},
      {"next", rpg_library_next},
      {"pairs", rpg_library_pairs},
      {"pcall", protected_call},
      {"print", print_line},
      {"tostring", to_string},
      {"xpcall", protected_call_with_handler},
      {NULL, NULL},
  };
  static const char *const withheld[] = {"dofile", "loadfile", "warn", NULL};
  luaL_setfuncs(lua, functions, 0);
  rpg_withhold(lua, withheld);
  rpg_wrap_stock(lua, "collectgarbage", collect_garbage);
  rpg_wrap_stock(lua, "rawequal", rpg_read_strings_then_call_stock);
  rpg_wrap_stock(lua, "rawlen", rpg_library_raw_length);
  rpg_wrap_stock(lua, "getmetatable", get_metatable);
  rpg_wrap_stock(lua, "setmetatable", set_metatable);
  rpg_wrap_stock(lua, "tonumber", rpg_read_strings_then_call_stock);
}
