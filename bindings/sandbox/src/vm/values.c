/* Comparing values, and moving them between C and Lua's stack. */
#include "vm/values.h"

#include <assert.h>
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

int rpgv_compare_bytes(rpg_bytes a, rpg_bytes b) {
  const int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
  return order != 0 ? order : ORDER(a.size, b.size);
}

int rpgv_compare(rpgv_value a, rpgv_value b) {
  if (rank_of(a) != rank_of(b))
    return ORDER(rank_of(a), rank_of(b));
  if (rpgv_type(a) == LUA_TNUMBER)
    return a.tag == RPGV_FLOAT ? ORDER(a.as.real, b.as.real) : ORDER(a.as.integer, b.as.integer);
  if (rpgv_type(a) != LUA_TSTRING)
    return 0;
  return rpgv_compare_bytes(rpgv_bytes_of(a.as.string), rpgv_bytes_of(b.as.string));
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

rpgv_value rpgv_pop(lua_State *lua) { return rpgv_read(--rpgv_thread_of(lua)->top); }

rpgv_value rpgv_at(lua_State *lua, int index) {
  lua_pushvalue(lua, index);
  return rpgv_pop(lua);
}

void rpgv_push(lua_State *lua, rpgv_value value) {
  rpgv_thread *thread = rpgv_thread_of(lua);
  assert(thread->top < thread->stack_end);
  rpgv_write(thread->top++, rpgv_is_nil(value) ? RPGV_NIL : value);
}

/* Lua raises the limit when it looks up an integer above it, and `#` would show that. */
rpgv_value rpgv_get(lua_State *lua, rpgv_table *table, rpgv_value key) {
  const unsigned limit = table->limit;
  rpgv_push(lua, rpgv_of_table(table));
  rpgv_push(lua, key);
  lua_rawget(lua, -2);
  if (table->limit != limit)
    table->limit = limit;
  const rpgv_value value = rpgv_pop(lua);
  rpgv_pop(lua);
  return value;
}

void rpgv_set(lua_State *lua, rpgv_table *table, rpgv_value key, rpgv_value value) {
  rpgv_push(lua, rpgv_of_table(table));
  rpgv_push(lua, key);
  rpgv_push(lua, value);
  lua_rawset(lua, -3);
  rpgv_pop(lua);
}
