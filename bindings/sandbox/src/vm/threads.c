/* Building closures and suspended coroutines from compiled functions.
 *
 * A thread is built by running a stub for each frame: a few instructions that have the frame's
 * size, open its upvalues, and call the next stub from the same register. Once the last has
 * yielded, each frame is given its real function, position and registers. */
#include "vm/threads.h"

#include "vm/bytecode.h"

#include <assert.h>
#include <lauxlib.h>
#include <limits.h>

/* A stub can have this many registers below its callee, and needs two more for itself. */
enum { MOST_STUB_REGISTERS = 253 };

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

static bool is_of_lua(const rpgv_frame *frame) { return frame->function.tag == RPGV_CLOSURE; }

static int registers_in_stub(const rpgv_frame *frame) {
  const int most = is_of_lua(frame) ? MOST_STUB_REGISTERS : 0;
  return frame->register_count < most ? frame->register_count : most;
}

/* The stub gives its one upvalue, pause_stub(), a closure of the shared registers, and calls what
 * that returns. */
static void push_stub_chunk(lua_State *lua, const rpgv_frame *frame) {
  const rpgv_proto *proto = frame->function.as.closure->proto;
  const int callee = registers_in_stub(frame);
  uint32_t code[6];
  int shared[MOST_STUB_REGISTERS];
  int shared_count = 0;
  int size = 0;
  if (proto->is_vararg)
    code[size++] = rpgv_encode(OP_VARARGPREP, proto->parameter_count, 0, 0);
  for (int i = 0; i < callee; i++) {
    shared[shared_count] = i;
    shared_count += frame->registers[i].is_shared;
  }
  code[size++] = rpgv_encode(OP_GETUPVAL, callee, 0, 0);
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
                           .capture_count = 1,
                           .child_count = 1};
  luaL_Buffer chunk;
  begin_chunk(lua, &chunk, stub.capture_count);
  begin_function(&chunk, &stub, NULL);
  add_idle_function(&chunk, shared_count, shared);
  end_function(&chunk);
  luaL_pushresult(&chunk);
}

static int pause_stub(lua_State *lua) { return lua_yield(lua, 1); }

static void push_stub(lua_State *lua, int stubs, const rpgv_frame *frame) {
  push_stub_chunk(lua, frame);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, stubs) == LUA_TNIL) {
    lua_pop(lua, 1);
    load_chunk(lua);
    lua_pushcfunction(lua, pause_stub);
    lua_setupvalue(lua, -2, 1);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, stubs);
  }
  lua_remove(lua, -2);
}

/* ---- Spacers ----
 * The registers that a stub cannot have are the slots of a spacer: a call of C between the frame
 * and its callee, which is taken out of the list of calls once the thread is built. */

/* It is there only so that the callee may yield. */
static int finish_spacer(lua_State *lua, int status, lua_KContext context) {
  (void)lua, (void)status, (void)context;
  return 0;
}

/* Takes a function, the number of slots with the spacer's own, and the function's arguments. */
static int run_spacer(lua_State *lua) {
  const int empty_slots = (int)lua_tointeger(lua, 2) - 1;
  const int argument_count = lua_gettop(lua) - 2;
  lua_remove(lua, 2);
  luaL_checkstack(lua, empty_slots, NULL);
  lua_settop(lua, lua_gettop(lua) + empty_slots);
  lua_rotate(lua, 1, empty_slots);
  lua_callk(lua, argument_count, 0, 0, finish_spacer);
  return 0;
}

/* Its record joins the spare ones, which follow the innermost call. */
static void remove_spacer(rpgv_thread *thread, rpgv_call *spacer) {
  spacer->caller->callee = spacer->callee;
  spacer->callee->caller = spacer->caller;
  spacer->caller = thread->call;
  spacer->callee = thread->call->callee;
  if (spacer->callee)
    spacer->callee->caller = spacer;
  thread->call->callee = spacer;
}

/* ---- Building ---- */

/* Pushes the stub and its arguments. */
static void push_entry(lua_State *lua, int stubs, const rpgv_frame *frame) {
  const int parameter_count = frame->function.as.closure->proto->parameter_count;
  luaL_checkstack(lua, parameter_count + frame->vararg_count + LUA_MINSTACK, NULL);
  push_stub(lua, stubs, frame);
  lua_settop(lua, lua_gettop(lua) + parameter_count);
  for (int i = 0; i < frame->vararg_count; i++)
    rpgv_push(lua, frame->varargs[i]);
}

/* Has the function at `entry`, whose arguments follow it, called through a function of C. */
static void wrap_entry(lua_State *lua, int entry, rpgv_value function, rpgv_value argument) {
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  if (!rpgv_is_nil(argument)) {
    rpgv_push(lua, argument);
    lua_insert(lua, entry + 1);
  }
  rpgv_push(lua, function);
  lua_insert(lua, entry);
}

/* The calls of C that come after the frame's stub, if it has one, and before its callee. */
static void wrap_entry_for(lua_State *lua, int entry, const rpgv_frame *frame) {
  const int spaced = frame->register_count - registers_in_stub(frame);
  if (spaced > 0) {
    lua_pushcfunction(lua, run_spacer);
    wrap_entry(lua, entry, rpgv_pop(lua), (rpgv_value){{.integer = spaced}, RPGV_INTEGER});
  }
  if (!is_of_lua(frame))
    wrap_entry(lua, entry, frame->function, frame->argument);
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

/* The inverse of rpgv_next_closable(). */
static void add_closable(rpgv_thread *thread, rpgv_slot *slot) {
  while (slot - thread->last_closable > USHRT_MAX) {
    thread->last_closable += USHRT_MAX;
    thread->last_closable->to_previous_closable = 0;
  }
  slot->to_previous_closable = (unsigned short)(slot - thread->last_closable);
  thread->last_closable = slot;
}

static void replace_stub(rpgv_call *call, const rpgv_frame *frame) {
  const rpgv_proto *proto = frame->function.as.closure->proto;
  const int op = rpgv_decode(proto, frame->pc).op;
  rpgv_slot *end = call->function + 1 + frame->register_count;
  rpgv_write(call->function, frame->function);
  call->top = end > call->top ? end : call->top;
  call->next_instruction = proto->code + frame->pc + 1;
  call->return_count = frame->return_count;
  call->status |= frame->is_tail_call ? RPGV_IS_TAIL : 0;
  call->callee->wanted_results = (short)(results_operand(rpgv_decode(proto, frame->pc)) - 1);
  if (op != OP_CALL && op != OP_TAILCALL && !(call->callee->status & RPGV_IS_C))
    call->callee->status |= RPGV_IS_FRESH;
}

/* For the outermost frame first, since the list of variables to close is in that order. */
static void finish_call(rpgv_thread *thread, rpgv_call *call, const rpgv_frame *frame) {
  rpgv_slot *registers = is_of_lua(frame) ? call->function + 1 : call->callee->function;
  if (frame->register_count > registers_in_stub(frame))
    remove_spacer(thread, call->callee);
  for (int i = 0; i < frame->register_count; i++) {
    rpgv_write(&registers[i], frame->registers[i].value);
    if (frame->registers[i].is_closable)
      add_closable(thread, &registers[i]);
  }
  if (is_of_lua(frame))
    replace_stub(call, frame);
  else if (frame->register_count > 0)
    call->status |= LUA_ERRRUN << RPGV_ERROR_SHIFT;
}

/* Every stub yields, so that nested protected calls do not add up on the C stack. */
void rpgv_build_thread(lua_State *lua, int stubs, lua_State *thread, const rpgv_frame *frames,
                       size_t count) {
  const int last_call = lua_gettop(lua) - 1;
  const int shared_closures = last_call + 2;
  lua_newtable(lua);
  for (size_t i = 0, entered = 0; i <= count; i++) {
    if (i == count) {
      lua_pushvalue(lua, last_call);
      lua_pushvalue(lua, last_call + 1);
    } else if (is_of_lua(&frames[i])) {
      push_entry(lua, stubs, &frames[i]);
    } else {
      continue;
    }
    for (size_t outer = i; outer > entered; outer--)
      wrap_entry_for(lua, shared_closures + 1, &frames[outer - 1]);
    entered = i;
    enter(lua, shared_closures + 1, thread);
    lua_rawseti(lua, shared_closures, (lua_Integer)i + 1);
  }
  assert(lua_gettop(lua) == shared_closures);
  rpgv_call *call = rpgv_outermost_call(rpgv_thread_of(thread));
  for (size_t i = 0; i < count; i++, call = call->callee)
    finish_call(rpgv_thread_of(thread), call, &frames[i]);
  lua_replace(lua, last_call);
  lua_pop(lua, 1);
}

/* ---- Reading ---- */

rpgv_call *rpgv_outermost_call(const rpgv_thread *thread) {
  rpgv_call *call = thread->call;
  while (call->caller->caller)
    call = call->caller;
  return call;
}

bool rpgv_is_plain_call(const rpgv_call *call) {
  enum {
    KNOWN = RPGV_ALLOWS_HOOKS | RPGV_IS_C | RPGV_IS_FRESH | RPGV_IS_PROTECTED | RPGV_IS_TAIL |
            RPGV_ERROR_BITS
  };
  return (call->status & ~(KNOWN | RPGV_NEGATES_CALLEE)) == 0;
}

bool rpgv_negates_callee(const rpgv_call *call) {
  return (call->status & RPGV_NEGATES_CALLEE) != 0;
}

bool rpgv_is_unwinding(const rpgv_call *call) { return (call->status & RPGV_ERROR_BITS) != 0; }

bool rpgv_is_tail_call(const rpgv_call *call) { return (call->status & RPGV_IS_TAIL) != 0; }

int rpgv_callee_register(const rpgv_call *call) {
  const rpgv_call *callee = call->callee;
  const rpgv_proto *proto = callee->status & RPGV_IS_C ? NULL : callee->function->as.closure->proto;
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
