/* Building closures and suspended coroutines from compiled functions.
 *
 * A thread is built by running a stub for each frame: a few instructions that have the frame's
 * size, open its upvalues, mark its variables to be closed, and call the next stub from the same
 * register. Once the last has yielded, each frame is given its real function, position and
 * registers. */
#include "vm/threads.h"

#include "vm/bytecode.h"

#include <assert.h>
#include <lauxlib.h>
#include <limits.h>

/* The bits of a call's status. A fresh call was made from C, or by an instruction other than a
 * call: when it returns, Lua finishes that instruction. */
enum { ALLOWS_HOOKS = 1, IS_C = 2, IS_FRESH = 4, IS_PROTECTED = 16, IS_TAIL = 32 };

/* A stub's upvalues. */
enum { PAUSE, CLOSABLE, STUB_UPVALUES };

/* ---- Writing a chunk, in the format of lua_dump() ---- */

static void add_byte(luaL_Buffer *chunk, int byte) { luaL_addchar(chunk, (char)byte); }

/* Seven bits at a time; the last byte has the eighth set. */
static void add_count(luaL_Buffer *chunk, int count) {
  assert(count >= 0 && count < 1 << 14);
  add_byte(chunk, count >> 7);
  add_byte(chunk, (count & 0x7F) | 0x80);
}

static void begin_chunk(lua_State *lua, luaL_Buffer *chunk, int upvalue_count) {
  static const char signature[] = LUA_SIGNATURE "\x54\x00\x19\x93\r\n\x1a\n";
  const lua_Integer integer = 0x5678;
  const lua_Number real = 370.5;
  luaL_buffinit(lua, chunk);
  luaL_addlstring(chunk, signature, sizeof signature - 1);
  add_byte(chunk, sizeof(uint32_t));
  add_byte(chunk, sizeof integer);
  add_byte(chunk, sizeof real);
  luaL_addlstring(chunk, (const char *)&integer, sizeof integer);
  luaL_addlstring(chunk, (const char *)&real, sizeof real);
  add_byte(chunk, upvalue_count);
}

static void add_empty_lists(luaL_Buffer *chunk, int count) {
  while (count-- > 0)
    add_count(chunk, 0);
}

/* All of a function up to its children. It captures the registers that `captured` lists. */
static void begin_function(luaL_Buffer *chunk, const rpgv_proto *shape, const int *captured) {
  add_empty_lists(chunk, 3); /* its source, and its first and last line */
  add_byte(chunk, shape->parameter_count);
  add_byte(chunk, shape->is_vararg);
  add_byte(chunk, shape->register_count);
  add_count(chunk, shape->code_size);
  luaL_addlstring(chunk, (const char *)shape->code, (size_t)shape->code_size * sizeof *shape->code);
  add_empty_lists(chunk, 1); /* constants */
  add_count(chunk, shape->capture_count);
  for (int i = 0; i < shape->capture_count; i++)
    luaL_addlstring(chunk, (char[]){true, (char)(captured ? captured[i] : 0), 0}, 3);
  add_count(chunk, shape->child_count);
}

static void end_function(luaL_Buffer *chunk) {
  add_empty_lists(chunk, 4); /* its debug information */
}

static void add_idle_function(luaL_Buffer *chunk, int capture_count, const int *captured) {
  const uint32_t code = OP_RETURN0;
  begin_function(chunk,
                 &(rpgv_proto){.code = &code, .code_size = 1, .capture_count = capture_count},
                 captured);
  end_function(chunk);
}

/* Pushes the function of the chunk on top. Only memory can be lacking. */
static void load_chunk(lua_State *lua) {
  size_t size = 0;
  const char *bytes = lua_tolstring(lua, -1, &size);
  if (luaL_loadbufferx(lua, bytes, size, "=stub", "b") != LUA_OK)
    lua_error(lua);
}

rpgv_closure *rpgv_push_closure(lua_State *lua, const rpgv_proto *proto) {
  luaL_Buffer chunk;
  begin_chunk(lua, &chunk, proto->capture_count);
  add_idle_function(&chunk, proto->capture_count, NULL);
  luaL_pushresult(&chunk);
  load_chunk(lua);
  lua_remove(lua, -2);
  /* The collector has not run since the closure was made, so this needs no write barrier. */
  rpgv_closure *closure = rpgv_at(lua, -1).as.closure;
  closure->proto = proto;
  if (proto->capture_count > 0) {
    lua_pushnil(lua);
    lua_setupvalue(lua, -2, 1); /* loading has put the globals there */
  }
  return closure;
}

/* ---- Stubs ---- */

/* How many results the instruction takes from the function that it has called, plus 1; 0 for all.
 */
static int results_operand(rpgv_instruction at) {
  if (at.op == OP_CALL || at.op == OP_TAILCALL)
    return at.op == OP_CALL ? at.c : 0;
  const bool takes_none =
      rpgv_is_among(at.op, OP_SETTABUP, OP_SETFIELD) || at.op == OP_CLOSE || at.op == OP_RETURN;
  return 1 + (at.op == OP_TFORCALL ? at.c : !takes_none);
}

/* The stub gives `pause` a closure of the shared registers, and calls what that returns. */
static void push_stub_chunk(lua_State *lua, const rpgv_frame *frame) {
  const rpgv_proto *proto = frame->function.as.closure->proto;
  const int callee = frame->register_count;
  assert(callee <= RPGV_MOST_REGISTERS);
  uint32_t code[2 * RPGV_MOST_REGISTERS + 6];
  int shared[RPGV_MOST_REGISTERS];
  int shared_count = 0;
  int size = 0;
  if (proto->is_vararg)
    code[size++] = rpgv_encode(OP_VARARGPREP, proto->parameter_count, 0, 0);
  for (int i = 0; i < callee; i++) {
    if (frame->registers[i].is_closable) {
      code[size++] = rpgv_encode(OP_GETUPVAL, i, CLOSABLE, 0);
      code[size++] = rpgv_encode(OP_TBC, i, 0, 0);
    }
    shared[shared_count] = i;
    shared_count += frame->registers[i].is_shared;
  }
  code[size++] = rpgv_encode(OP_GETUPVAL, callee, PAUSE, 0);
  code[size++] = rpgv_encode(OP_CLOSURE, callee + 1, 0, 0);
  code[size++] = rpgv_encode(OP_CALL, callee, 2, 0);
  code[size++] = rpgv_encode(OP_CALL, callee, 0, results_operand(rpgv_decode(proto, frame->pc)));
  code[size++] = rpgv_encode(OP_RETURN0, 0, 0, 0);
  const rpgv_proto stub = {.parameter_count = proto->parameter_count,
                           .is_vararg = proto->is_vararg,
                           .register_count = proto->register_count > callee + 2
                                                 ? proto->register_count
                                                 : (unsigned char)(callee + 2),
                           .code = code,
                           .code_size = size,
                           .capture_count = STUB_UPVALUES,
                           .child_count = 1};
  luaL_Buffer chunk;
  begin_chunk(lua, &chunk, STUB_UPVALUES);
  begin_function(&chunk, &stub, NULL);
  add_idle_function(&chunk, shared_count, shared);
  end_function(&chunk);
  luaL_pushresult(&chunk);
}

static int pause_stub(lua_State *lua) { return lua_yield(lua, 1); }

/* The cache also stands in for each variable that is to be closed, until the real one is there. */
void rpgv_push_stubs(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushcfunction(lua, pause_stub);
  lua_setfield(lua, -2, "__close");
  lua_setmetatable(lua, -2);
}

static void push_stub(lua_State *lua, int stubs, const rpgv_frame *frame) {
  push_stub_chunk(lua, frame);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, stubs) == LUA_TNIL) {
    lua_pop(lua, 1);
    load_chunk(lua);
    lua_pushcfunction(lua, pause_stub);
    lua_setupvalue(lua, -2, PAUSE + 1);
    lua_pushvalue(lua, stubs);
    lua_setupvalue(lua, -2, CLOSABLE + 1);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, stubs);
  }
  lua_remove(lua, -2);
}

/* ---- Building ---- */

static bool is_of_lua(const rpgv_frame *frame) { return frame->function.tag == RPGV_CLOSURE; }

/* Pushes the stub and its arguments. */
static void push_entry(lua_State *lua, int stubs, const rpgv_frame *frame) {
  const int parameter_count = frame->function.as.closure->proto->parameter_count;
  luaL_checkstack(lua, parameter_count + frame->vararg_count + LUA_MINSTACK, NULL);
  push_stub(lua, stubs, frame);
  lua_settop(lua, lua_gettop(lua) + parameter_count);
  for (int i = 0; i < frame->vararg_count; i++)
    rpgv_push(lua, frame->varargs[i]);
}

/* Has the function at `entry`, whose arguments follow it, called through `pcall` or `xpcall`. */
static void protect_entry(lua_State *lua, int entry, const rpgv_frame *frame) {
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  if (!rpgv_is_nil(frame->handler)) {
    rpgv_push(lua, frame->handler);
    lua_insert(lua, entry + 1);
  }
  rpgv_push(lua, frame->function);
  lua_insert(lua, entry);
}

/* Moves all from `entry` up to the thread, and pushes what the thread then yields, or nil. */
static void enter(lua_State *lua, int entry, lua_State *thread) {
  const int count = lua_gettop(lua) - entry + 1;
  int yielded = 0;
  if (!lua_checkstack(thread, count))
    luaL_error(lua, "not enough memory");
  lua_xmove(lua, thread, count);
  if (lua_resume(thread, NULL, count - (lua_status(thread) == LUA_OK), &yielded) != LUA_YIELD)
    luaL_error(lua, "not enough memory");
  if (yielded > 0)
    lua_xmove(thread, lua, 1);
  else
    lua_pushnil(lua);
}

static void replace_stub(rpgv_call *call, const rpgv_frame *frame) {
  const rpgv_proto *proto = frame->function.as.closure->proto;
  const int op = rpgv_decode(proto, frame->pc).op;
  rpgv_write(call->function, frame->function);
  call->next_instruction = proto->code + frame->pc + 1;
  call->return_count = frame->return_count;
  call->status |= frame->is_tail_call ? IS_TAIL : 0;
  for (int i = 0; i < frame->register_count; i++)
    rpgv_write(call->function + 1 + i, frame->registers[i].value);
  if (op != OP_CALL && op != OP_TAILCALL && !(call->callee->status & IS_C))
    call->callee->status |= IS_FRESH;
}

/* Every stub yields, so that nested protected calls do not add up on the C stack. */
void rpgv_build_thread(lua_State *lua, int stubs, lua_State *thread, const rpgv_frame *frames,
                       size_t count) {
  const int last_call = lua_gettop(lua) - 1;
  const int shared_closures = last_call + 2;
  lua_newtable(lua);
  for (size_t i = 0, first_protected = 0; i <= count; i++) {
    if (i == count) {
      lua_pushvalue(lua, last_call);
      lua_pushvalue(lua, last_call + 1);
    } else if (is_of_lua(&frames[i])) {
      push_entry(lua, stubs, &frames[i]);
    } else {
      continue;
    }
    for (size_t outer = i; outer > first_protected; outer--)
      protect_entry(lua, shared_closures + 1, &frames[outer - 1]);
    first_protected = i + 1;
    enter(lua, shared_closures + 1, thread);
    lua_rawseti(lua, shared_closures, (lua_Integer)i + 1);
  }
  assert(lua_gettop(lua) == shared_closures);
  rpgv_call *call = rpgv_thread_of(thread)->call;
  for (size_t i = count; i > 0; i--) {
    call = call->caller;
    if (is_of_lua(&frames[i - 1]))
      replace_stub(call, &frames[i - 1]);
  }
  lua_replace(lua, last_call);
  lua_pop(lua, 1);
}

/* ---- Reading ---- */

bool rpgv_is_plain_call(const rpgv_call *call) {
  return (call->status & ~(ALLOWS_HOOKS | IS_C | IS_FRESH | IS_PROTECTED | IS_TAIL)) == 0;
}

bool rpgv_is_tail_call(const rpgv_call *call) { return (call->status & IS_TAIL) != 0; }

int rpgv_callee_register(const rpgv_call *call) {
  const rpgv_call *callee = call->callee;
  const rpgv_proto *proto = callee->status & IS_C ? NULL : callee->function->as.closure->proto;
  const int moved =
      proto && proto->is_vararg ? callee->vararg_count + proto->parameter_count + 1 : 0;
  return (int)(callee->function - call->function) - 1 - moved;
}

/* Links too long for their field go through slots whose own link is 0. */
const rpgv_slot *rpgv_next_closable(const rpgv_thread *thread, const rpgv_slot *after) {
  const rpgv_slot *slot = after ? after - after->to_previous_closable : thread->last_closable;
  while (slot > thread->stack && slot->to_previous_closable == 0)
    slot -= USHRT_MAX;
  return slot > thread->stack ? slot : NULL;
}

/* Before 5.4.8, Lua closes a thread that waits inside `xpcall` with the message handler still set,
 * though the handler's slot is by then another's. The API cannot unset it. A host's own Lua has not
 * passed rpgv_is_known(), so the outermost call must be found where it is declared. */
static void forget_message_handler(lua_State *thread) {
  struct whole_thread {
    rpgv_thread start;
    void *next_gray, *next_with_upvalues, *error_jump;
    rpgv_call outermost_call;
    lua_Hook hook;
    ptrdiff_t message_handler;
  } *whole = (void *)thread;
  const rpgv_call *call = whole->start.call;
  while (call->caller)
    call = call->caller;
  if (call == &whole->outermost_call)
    whole->message_handler = 0;
}

int rpgv_close_thread(lua_State *thread) {
  forget_message_handler(thread);
#if LUA_VERSION_RELEASE_NUM >= 50406
  return lua_closethread(thread, NULL);
#else
  return lua_resetthread(thread);
#endif
}
