/* Values between C and Lua's stack, and the check of the declared structures. */
#include "vm/values.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int rank_of(rpgv_value value) {
  switch (rpgv_type(value)) {
  case LUA_TNUMBER:
    return value.tag == RPGV_FLOAT;
  case LUA_TSTRING:
    return 2;
  case LUA_TBOOLEAN:
    return 3 + (value.tag == RPGV_TRUE);
  default:
    return 5;
  }
}

int rpgv_compare(rpgv_value a, rpgv_value b) {
  if (rank_of(a) != rank_of(b))
    return ORDER(rank_of(a), rank_of(b));
  if (rpgv_type(a) == LUA_TNUMBER)
    return a.tag == RPGV_FLOAT ? ORDER(a.as.real, b.as.real) : ORDER(a.as.integer, b.as.integer);
  if (rpgv_type(a) != LUA_TSTRING)
    return 0;
  const size_t a_length = rpgv_length(a.as.string);
  const size_t b_length = rpgv_length(b.as.string);
  const int order =
      memcmp(a.as.string->text, b.as.string->text, a_length < b_length ? a_length : b_length);
  return order != 0 ? order : ORDER(a_length, b_length);
}

bool rpgv_is_same(rpgv_value a, rpgv_value b) {
  if (a.tag != b.tag)
    return rpgv_is_nil(a) && rpgv_is_nil(b);
  switch (rpgv_type(a)) {
  case LUA_TNIL:
  case LUA_TBOOLEAN:
    return true;
  case LUA_TNUMBER:
    return a.as.integer == b.as.integer ||
           (a.tag == RPGV_FLOAT && isnan(a.as.real) && isnan(b.as.real));
  case LUA_TSTRING:
    return a.as.string == b.as.string || (a.tag != RPGV_SHORT_STRING && rpgv_compare(a, b) == 0);
  default:
    return a.as.object == b.as.object;
  }
}

rpgv_value rpgv_pop(lua_State *lua) {
  const rpgv_value value = rpgv_read(rpgv_thread_of(lua)->top - 1);
  lua_pop(lua, 1);
  return value;
}

rpgv_value rpgv_at(lua_State *lua, int index) {
  lua_pushvalue(lua, index);
  return rpgv_pop(lua);
}

void rpgv_push(lua_State *lua, rpgv_value value) {
  lua_pushnil(lua);
  if (!rpgv_is_nil(value))
    rpgv_write(rpgv_thread_of(lua)->top - 1, value);
}

/* Lua raises the limit when it looks up an integer above it, and `#` would show that. */
rpgv_value rpgv_get(lua_State *lua, rpgv_table *table, rpgv_value key) {
  const unsigned limit = table->limit;
  rpgv_push(lua, rpgv_of_table(table));
  rpgv_push(lua, key);
  lua_rawget(lua, -2);
  if (table->limit != limit)
    table->limit = limit;
  lua_remove(lua, -2);
  return rpgv_pop(lua);
}

void rpgv_set(lua_State *lua, rpgv_table *table, rpgv_value key, rpgv_value value) {
  rpgv_push(lua, rpgv_of_table(table));
  rpgv_push(lua, key);
  rpgv_push(lua, value);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

/* ---- The check. Each test follows a pointer only once the members around it have proved right. */

static bool is_known_table(const rpgv_table *table) {
  return table->tag == LUA_TTABLE && table->limit == 2 && table->log2_of_node_count == 0 &&
         !table->metatable && table->array[1].tag == RPGV_TRUE &&
         table->nodes->key_tag == RPGV_SHORT_STRING && rpgv_length(table->nodes->key.string) == 3 &&
         strcmp(table->nodes->key.string->text, "key") == 0;
}

static bool is_known_call(const rpgv_call *call, const rpgv_slot *closable) {
  const rpgv_closure *closure = call->function->as.closure;
  const rpgv_proto *proto = closure->proto;
  return closure->upvalue_count == 1 && proto->is_vararg && proto->capture_count == 1 &&
         proto->local_count == 2 && call->vararg_count == 1 && closable == call->function + 1 &&
         call->next_instruction > proto->code &&
         call->next_instruction < proto->code + proto->code_size &&
         strcmp(proto->locals[1].name->text, "probe") == 0 &&
         strcmp(proto->captures[0].name->text, "_ENV") == 0 &&
         closure->upvalues[0]->value == &closure->upvalues[0]->closed;
}

static int examine(lua_State *lua) {
  const rpgv_thread *thread = rpgv_thread_of(lua);
  lua_Debug own;
  lua_getstack(lua, 0, &own);
  lua_pushboolean(lua, (void *)thread->call == (void *)own.i_ci &&
                           thread->top == thread->call->function + 2 &&
                           thread->call->wanted_results == 1 &&
                           rpgv_at(lua, 1).as.object == lua_topointer(lua, 1) &&
                           is_known_table(lua_topointer(lua, 1)) &&
                           is_known_call(thread->call->caller, thread->last_closable));
  return 1;
}

static bool is_known_userdata(lua_State *lua) {
  lua_newuserdatauv(lua, 1, 2);
  lua_pushboolean(lua, true);
  lua_setiuservalue(lua, -2, 2);
  const rpgv_userdata *userdata = rpgv_pop(lua).as.userdata;
  return userdata->value_count == 2 && userdata->size == 1 && userdata->values[1].tag == RPGV_TRUE;
}

static int close_nothing(lua_State *lua) {
  (void)lua;
  return 0;
}

bool rpgv_is_known(lua_State *lua) {
  _Static_assert(sizeof(rpgv_slot) == sizeof(rpgv_value), "a slot's link lies in the padding");
  if (luaL_loadstring(lua, "local closable <close> = closable local probe = ... "
                           "return (probe({ 1, true, key = 1 }))") != LUA_OK)
    lua_error(lua);
  lua_newtable(lua); /* its environment, which is also what it closes */
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -2, "closable");
  lua_pushcfunction(lua, close_nothing);
  lua_setfield(lua, -2, "__close");
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  lua_setupvalue(lua, -2, 1);
  lua_pushcfunction(lua, examine);
  lua_call(lua, 1, 1);
  const bool is_known = lua_toboolean(lua, -1) && is_known_userdata(lua);
  lua_pop(lua, 1);
  return is_known;
}
