/* rpg.transient and rpg.memo. */
#include "api/transients.h"

#include "base/errors.h"
#include "base/functions.h"
#include "base/inputs.h"

void rpgl_set_transient(rpgl_frame *frame, bool is_memo) {
  lua_State *lua = frame->lua;
  rpgl_push_ref(lua, frame->binding->transients_ref);
  lua_pushvalue(lua, -2);
  lua_pushboolean(lua, is_memo);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

bool rpgl_is_transient(const rpgl_frame *frame, rpgv_value table) {
  rpgl_push_ref(frame->lua, frame->binding->transients_ref);
  rpgv_push(frame->lua, table);
  const bool is_transient = lua_rawget(frame->lua, -2) != LUA_TNIL;
  lua_pop(frame->lua, 2);
  return is_transient;
}

void rpgl_empty_memos(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgl_push_ref(lua, frame->binding->transients_ref);
  for (lua_pushnil(lua); lua_next(lua, -2);) {
    const bool is_memo = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    if (!is_memo)
      continue;
    for (lua_pushnil(lua); lua_next(lua, -2);) {
      lua_copy(lua, -2, -1);
      lua_pushnil(lua);
      lua_rawset(lua, -4);
    }
  }
  lua_pop(lua, 1);
}

static int memo(rpgl_frame *frame) {
  lua_newtable(frame->lua);
  rpgl_set_transient(frame, true);
  return 1;
}

static int transient(rpgl_frame *frame) {
  const rpgl_input table = rpgl_argument(frame, 1, "table");
  if (table.type != LUA_TTABLE)
    rpgl_fail_type(frame, table, "a table");
  lua_pushvalue(frame->lua, table.index);
  if (!rpgl_is_transient(frame, rpgv_at(frame->lua, -1)))
    rpgl_set_transient(frame, false);
  return 1;
}

void rpgl_open_transients(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"memo", memo, 0}, {"transient", transient, 1}, {0}};
  lua_State *lua = frame->lua;
  rpgl_push_weak_table(lua, "k");
  rpgl_store(lua, &frame->binding->transients_ref);
  rpgl_add_functions(frame, functions);
}
