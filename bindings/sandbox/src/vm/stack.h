/* Reading the stack of the running C function in place. Each call of Lua's API for that costs 20 to
 * 30 instructions, and a call of the script API would make a dozen. */
#ifndef RPG_SANDBOX_VM_STACK_H
#define RPG_SANDBOX_VM_STACK_H

#include "vm/values.h"

#include <assert.h>

/* For the index of a value that is there, and no pseudo-index. Good until the stack grows. */
static inline const rpgv_slot *rpgv_slot_at(lua_State *lua, int index) {
  const rpgv_thread *thread = rpgv_thread_of(lua);
  const rpgv_slot *slot = (index > 0 ? thread->call->function : thread->top) + index;
  assert(slot > thread->call->function && slot < thread->top);
  return slot;
}

/* That of a string or an object, as lua_topointer() gives it for the former; else null. */
static inline const void *rpgv_address_at(lua_State *lua, int index) {
  const rpgv_slot *slot = rpgv_slot_at(lua, index);
  return (slot->tag & RPGV_COLLECTED) != 0 ? slot->as.object : NULL;
}

/* As lua_touserdata() gives it. */
static inline void *rpgv_memory_of(rpgv_userdata *userdata) {
  return userdata->value_count == 0 ? (void *)&userdata->next_gray
                                    : (void *)(userdata->values + userdata->value_count);
}

/* The light userdata in an upvalue of the running C closure, from 1. */
static inline void *rpgv_pointer_in_upvalue(lua_State *lua, int position) {
  return rpgv_thread_of(lua)->call->function->as.c_closure->upvalues[position - 1].as.object;
}

/* Whether the running function was called as a statement. */
static inline bool rpgv_results_are_dropped(lua_State *lua) {
  return rpgv_thread_of(lua)->call->wanted_results == 0;
}

/* As lua_rawgeti() of the registry, whose array holds nearly all of it. */
static inline void rpgv_push_registered(lua_State *lua, lua_Integer key) {
  rpgv_thread *thread = rpgv_thread_of(lua);
  const rpgv_table *registry = thread->shared_state->registry.as.table;
  if ((lua_Unsigned)key - 1 < registry->limit && !rpgv_is_nil(registry->array[key - 1]))
    rpgv_write(thread->top++, registry->array[key - 1]);
  else
    lua_rawgeti(lua, LUA_REGISTRYINDEX, key);
}

/* As lua_next(), from a `*slot` of 0, without looking the last key up again. */
static inline bool rpgv_push_next(lua_State *lua, int table, size_t *slot) {
  rpgv_thread *thread = rpgv_thread_of(lua);
  rpgv_pair pair;
  const bool has_pair = rpgv_next(rpgv_slot_at(lua, table)->as.table, slot, &pair);
  thread->top--;
  if (has_pair) {
    rpgv_write(thread->top++, pair.key);
    rpgv_write(thread->top++, pair.value);
  }
  return has_pair;
}

#endif
