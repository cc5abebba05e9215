#include "state.h"

#include "budget/budget.h"
#include "compiler/budget_checks.h"
#include "compiler/rewriting.h"
#include "vm/patches.h"

/* To name the culprit of an error, Lua before 5.4.7 recurses on the C stack through all of
 * `a.b.c`, without a limit. This is the one that it has for other nesting. */
#define LONGEST_CHAIN 200

static bool has_checks(lua_State *lua) {
  return rpg_sandbox_of(lua)->limits->call_instructions != 0;
}

static const rpgv_proto *code_on_top(lua_State *lua) { return rpgv_at(lua, -1).as.closure->proto; }

static int compile_rewritten(lua_State *lua, rpg_bytes text, const char *chunk_name,
                             bool guards_bitwise) {
  text = rpg_push_rewritten(lua, text, guards_bitwise);
  int result = has_checks(lua) ? rpg_compile_with_budget_checks(lua, text, chunk_name)
                               : luaL_loadbufferx(lua, text.data, text.size, chunk_name, "t");
  lua_remove(lua, -2);
  return result;
}

/* What is wrong with the text itself is best said without what has been written into it. */
static void prefer_own_message(lua_State *lua, rpg_bytes text, const char *chunk_name) {
  if (luaL_loadbufferx(lua, text.data, text.size, chunk_name, "t") == LUA_ERRSYNTAX)
    lua_replace(lua, -2);
  else
    lua_pop(lua, 1);
}

static int refuse_chain(lua_State *lua) {
  lua_Debug chunk;
  lua_getinfo(lua, ">S", &chunk);
  lua_pushfstring(lua, "%s: an expression has more than %d indexings in a row", chunk.short_src,
                  LONGEST_CHAIN);
  return LUA_ERRSYNTAX;
}

int rpg_compile_script(lua_State *lua, rpg_bytes text, const char *chunk_name, int environment) {
  luaL_checkstack(lua, LUA_MINSTACK / 2, NULL);
  int result = compile_rewritten(lua, text, chunk_name, false);
  if (result == LUA_OK && rpgv_may_have_wrong_bitwise(code_on_top(lua))) {
    lua_pop(lua, 1);
    result = compile_rewritten(lua, text, chunk_name, true);
  }
  if (result != LUA_OK) {
    if (result != LUA_ERRMEM)
      prefer_own_message(lua, text, chunk_name);
    return result;
  }
  if (rpgv_has_longer_chain(code_on_top(lua), LONGEST_CHAIN))
    return refuse_chain(lua);
  rpgv_patch(code_on_top(lua));
  if (environment != 0)
    lua_pushvalue(lua, environment);
  else
    lua_pushglobaltable(lua);
  lua_setupvalue(lua, -2, 1);
  if (has_checks(lua))
    rpg_budget_connect(lua);
  return LUA_OK;
}
