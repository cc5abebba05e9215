/* How a C function of the API becomes a Lua function. */
#ifndef RPGL_FUNCTIONS_H
#define RPGL_FUNCTIONS_H

#include "base/stack.h"

/* Lists of these are static, and end with a null name. */
typedef struct rpgl_function {
  const char *name;
  int (*run)(rpgl_frame *frame); /* returns as a lua_CFunction does */
  int arguments;                 /* `self` included */
} rpgl_function;

/* The upvalues of every such function, which are light userdata. */
enum { RPGL_RECEIVER_UPVALUE = 1, RPGL_FUNCTION_UPVALUE };

static inline const rpgl_receiver *rpgl_running_receiver(lua_State *lua) {
  return lua_touserdata(lua, lua_upvalueindex(RPGL_RECEIVER_UPVALUE));
}

/* That of the module at `index`, which its function of that name knows. */
rpgl_binding *rpgl_binding_of_module(lua_State *lua, int index, const char *function);

/* Lua answers no question about its collector while that runs a finalizer. */
static inline bool rpgl_in_finalizer(lua_State *lua, const rpgl_binding *binding) {
  return binding->host.has_finalizers && lua_gc(lua, LUA_GCISRUNNING) < 0;
}

/* A call takes longer than its few tokens are charged. One with a short cut adds its own surcharge,
 * which is the same whether the cut is taken or not. */
enum { RPGL_CALL_SURCHARGE = 4, RPGL_READ_SURCHARGE = 2 };

/* For a short cut: makes the frame, checks `self`, and runs the function. */
int rpgl_dispatch(lua_State *lua);
void rpgl_push_function(rpgl_frame *frame, const rpgl_function *function, rpgl_class self_class);

/* In a sandbox, has the function of that name in the table on top begin at `entry`: a short cut for
 * the usual case, which leaves all others to rpgl_dispatch(). There a metamethod can trust its
 * first argument, since nothing reaches behind a locked metatable. */
void rpgl_add_short_cut(rpgl_frame *frame, const char *name, lua_CFunction entry);

static inline rpgl_binding *rpgl_sandbox_binding(lua_State *lua) {
  return *(rpgl_binding **)lua_getextraspace(lua);
}

/* In the short cut of a handle's metamethod. */
static inline void *rpgl_sandbox_self(lua_State *lua) {
  return rpgv_memory_of(rpgv_slot_at(lua, 1)->as.userdata);
}

/* Pushes a metatable that scripts cannot reach. */
void rpgl_push_metatable(rpgl_frame *frame, const rpgl_function *metamethods,
                         rpgl_class self_class);

/* To the module. */
void rpgl_add_functions(rpgl_frame *frame, const rpgl_function *functions);
void rpgl_add_methods(rpgl_frame *frame, rpgl_class self_class, const rpgl_function *methods);

#endif
