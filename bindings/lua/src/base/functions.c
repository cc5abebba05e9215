/* Registering and dispatching the functions of the API. */
#include "base/functions.h"

#include "base/handles.h"

static inline int dispatch(lua_State *lua, const rpgl_closure *closure, uint64_t surcharge) {
  rpgl_frame frame;
  rpgl_begin(&frame, lua, closure->binding, closure->function->arguments);
  frame.function = closure->function->name;
  if (rpgl_in_finalizer(lua, frame.binding)) {
    rpgl_fail(&frame, "rpg cannot be used from a __gc metamethod: note there what is to be done, "
                      "and do it later");
  }
  *frame.binding->tick_surcharge += surcharge;
  if (rpg_is_stack_spent(frame.world))
    rpgl_fail(&frame, RPG_STACK_OVERFLOW);
  if (*frame.binding->is_collection_due)
    rpg_collect_names(frame.world); /* a script that never ticks makes names too */
  if (closure->self_class != RPGL_NO_CLASS) {
    frame.self = rpgl_to_handle(&frame, 1, closure->self_class);
    if (!frame.self) {
      const char *class_name = rpgl_class_name(closure->self_class);
      rpgl_fail(&frame, "'%s' is a method of each %s: call it with a colon, as in %s:%s(...)",
                frame.function, class_name, class_name, frame.function);
    }
  }
  return closure->function->run(&frame);
}

int rpgl_dispatch(lua_State *lua) { return dispatch(lua, rpgv_first_upvalue(lua), 0); }

static int enter_from_sandbox(lua_State *lua) {
  return dispatch(lua, rpgv_first_upvalue(lua), RPGL_CALL_SURCHARGE);
}

static int enter(lua_State *lua) {
  return dispatch(lua, rpgl_running_closure(lua), RPGL_CALL_SURCHARGE);
}

void rpgl_push_function(rpgl_frame *frame, const rpgl_function *function, rpgl_class self_class) {
  rpgl_closure *closure = lua_newuserdatauv(frame->lua, sizeof *closure, 0);
  *closure = (rpgl_closure){frame->binding, function, self_class};
  lua_pushcclosure(frame->lua, frame->is_sandbox ? enter_from_sandbox : enter, 1);
}

void rpgl_add_short_cut(rpgl_frame *frame, const char *name, lua_CFunction entry) {
  /* NOLINTNEXTLINE(misc-redundant-expression): a build of Lua may set another size. */
  _Static_assert(LUA_EXTRASPACE >= sizeof(void *), "the extra space holds the binding's address");
  lua_State *lua = frame->lua;
  if (frame->binding->host.is_sandbox) {
    lua_getfield(lua, -1, name);
    lua_getupvalue(lua, -1, 1);
    lua_pushcclosure(lua, entry, 1);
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
  lua_newtable(frame->lua);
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
