/* Reading a frame's stack: in place in a sandbox, whose layout has been verified (vm/stack.h), and
 * through Lua's API in a host's own state. Each index is of a value that is there. */
#ifndef RPGL_STACK_H
#define RPGL_STACK_H

#include "base/binding.h"
#include "vm/stack.h"

static inline int rpgl_type_at(const rpgl_frame *frame, int index) {
  return frame->is_sandbox ? rpgv_type(rpgv_read(rpgv_slot_at(frame->lua, index)))
                           : lua_type(frame->lua, index);
}

/* That of a string or a table. For any other value it is no string's. */
static inline const void *rpgl_address_at(const rpgl_frame *frame, int index) {
  return frame->is_sandbox ? rpgv_address_at(frame->lua, index) : lua_topointer(frame->lua, index);
}

/* The memory of a userdata that has this metatable; else null. */
static inline void *rpgl_userdata_at(const rpgl_frame *frame, int index, const void *metatable) {
  lua_State *lua = frame->lua;
  if (rpgl_type_at(frame, index) != LUA_TUSERDATA)
    return NULL;
  if (frame->is_sandbox) {
    rpgv_userdata *userdata = rpgv_slot_at(lua, index)->as.userdata;
    return userdata->metatable == metatable ? rpgv_memory_of(userdata) : NULL;
  }
  if (!lua_getmetatable(lua, index))
    return NULL;
  const bool has_it = lua_topointer(lua, -1) == metatable;
  lua_pop(lua, 1);
  return has_it ? lua_touserdata(lua, index) : NULL;
}

/* As rpgl_push_ref(), for the paths that every call takes. */
static inline void rpgl_push_ref_quickly(const rpgl_binding *binding, lua_State *lua,
                                         lua_Integer ref) {
  if (binding->host.is_sandbox)
    rpgv_push_registered(lua, ref);
  else
    rpgl_push_ref(lua, ref);
}

/* As lua_next(), from a `*slot` of 0, for a table that does not change meanwhile. */
static inline bool rpgl_next(const rpgl_frame *frame, int table, size_t *slot) {
  return frame->is_sandbox ? rpgv_push_next(frame->lua, table, slot) : lua_next(frame->lua, table);
}

#endif
