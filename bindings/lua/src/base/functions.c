/* Registering and dispatching the functions of the API. */
#include "base/functions.h"

#include "base/handles.h"

static inline int dispatch(lua_State *lua, const rpgl_receiver *receiver,
                           const rpgl_function *function, uint64_t surcharge) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, receiver->binding, function->arguments);
  frame.function = function->name;
  if (rpgl_in_finalizer(lua, frame.binding)) {
    rpgl_fail(&frame, "rpg cannot be used from a __gc metamethod: note there what is to be done, "
                      "and do it later");
  }
  *frame.binding->tick_surcharge += surcharge;
  if (rpg_is_stack_spent(frame.world))
    rpgl_fail(&frame, RPG_STACK_OVERFLOW);
  if (*frame.binding->is_collection_due)
    rpg_collect_names(frame.world); /* a script that never ticks makes names too */
  if (receiver->self_class != RPGL_NO_CLASS) {
    frame.self = rpgl_to_handle(&frame, 1, receiver->self_class);
    if (!frame.self) {
      const char *class_name = rpgl_class_name(receiver->self_class);
      rpgl_fail(&frame, "'%s' is a method of each %s: call it with a colon, as in %s:%s(...)",
                frame.function, class_name, class_name, frame.function);
    }
  }
  return function->run(&frame);
}

static inline int dispatch_in_sandbox(lua_State *lua, uint64_t surcharge) {
  return dispatch(lua, rpgv_pointer_in_upvalue(lua, RPGL_RECEIVER_UPVALUE),
                  rpgv_pointer_in_upvalue(lua, RPGL_FUNCTION_UPVALUE), surcharge);
}

int rpgl_dispatch(lua_State *lua) { return dispatch_in_sandbox(lua, 0); }

static int enter_from_sandbox(lua_State *lua) {
  return dispatch_in_sandbox(lua, RPGL_CALL_SURCHARGE);
}

static int enter(lua_State *lua) {
  return dispatch(lua, rpgl_running_receiver(lua),
                  lua_touserdata(lua, lua_upvalueindex(RPGL_FUNCTION_UPVALUE)),
                  RPGL_CALL_SURCHARGE);
}

void rpgl_push_function(rpgl_frame *frame, const rpgl_function *function, rpgl_class self_class) {
  lua_pushlightuserdata(frame->lua, &frame->binding->classes[self_class].receiver);
  lua_pushlightuserdata(frame->lua, (void *)function);
  lua_pushcclosure(frame->lua, frame->is_sandbox ? enter_from_sandbox : enter, 2);
}

rpgl_binding *rpgl_binding_of_module(lua_State *lua, int index, const char *function) {
  lua_getfield(lua, index, function);
  lua_getupvalue(lua, -1, RPGL_RECEIVER_UPVALUE);
  const rpgl_receiver *receiver = lua_touserdata(lua, -1);
  lua_pop(lua, 2);
  return receiver->binding;
}

void rpgl_add_short_cut(rpgl_frame *frame, const char *name, lua_CFunction entry) {
  /* NOLINTNEXTLINE(misc-redundant-expression): a build of Lua may set another size. */
  _Static_assert(LUA_EXTRASPACE >= sizeof(void *), "the extra space holds the binding's address");
  lua_State *lua = frame->lua;
  if (frame->binding->host.is_sandbox) {
    lua_getfield(lua, -1, name);
    lua_getupvalue(lua, -1, RPGL_RECEIVER_UPVALUE);
    lua_getupvalue(lua, -2, RPGL_FUNCTION_UPVALUE);
    lua_pushcclosure(lua, entry, 2);
    lua_setfield(lua, -3, name);
    lua_pop(lua, 1);
  }
}

/* Into the table on top of the stack. */
static void set_functions(rpgl_frame *frame, const rpgl_function *functions,
                          rpgl_class self_class) {
  for (; functions->name; functions++) {
    rpgl_push_function(frame, functions, self_class);
    lua_setfield(frame->lua, -2, functions->name);
  }
}

void rpgl_push_metatable(rpgl_frame *frame, const rpgl_function *metamethods,
                         rpgl_class self_class) {
  enum { MOST_FIELDS = 8 };
  lua_createtable(frame->lua, 0, MOST_FIELDS);
  set_functions(frame, metamethods, self_class);
  lua_pushboolean(frame->lua, false);
  lua_setfield(frame->lua, -2, "__metatable");
}

void rpgl_add_functions(rpgl_frame *frame, const rpgl_function *functions) {
  rpgl_push_ref(frame->lua, frame->binding->module_ref);
  set_functions(frame, functions, RPGL_NO_CLASS);
  lua_pop(frame->lua, 1);
}

void rpgl_add_methods(rpgl_frame *frame, rpgl_class self_class, const rpgl_function *methods) {
  rpgl_push_ref(frame->lua, frame->binding->classes[self_class].methods_ref);
  set_functions(frame, methods, self_class);
  lua_pop(frame->lua, 1);
}
