/* Verifies at start-up that this Lua's private structures and opcodes are as this folder declares.
 */
#include "vm/bytecode.h"
#include "vm/stack.h"
#include "vm/tables.h"
#include "vm/threads.h"

#include <lauxlib.h>
#include <stddef.h>
#include <string.h>

static const rpgv_closure *push_chunk(lua_State *lua, const char *source) {
  if (luaL_loadstring(lua, source) != LUA_OK)
    lua_error(lua);
  return lua_topointer(lua, -1);
}

/* ---- Functions and threads ---- */

/* It tail-calls a vararg function, which yields while its `return` closes `second`. */
static const char probe[] = "local outer = ... return (function(closable, ...)\n"
                            "local first <close> = closable local second <close> = closable\n"
                            "return 0.5, outer end)(outer, true)";
enum { PROBE_CONTEXT = 7 };

static int yield_probe(lua_State *lua, int status, lua_KContext context) {
  (void)status;
  return lua_yieldk(lua, 0, context, yield_probe);
}

static int metamethod_probe(lua_State *lua) { return yield_probe(lua, LUA_OK, PROBE_CONTEXT); }

static bool has_text(const rpgv_string *string, const char *text) {
  return rpgv_length(string) == strlen(text) && strcmp(string->text, text) == 0;
}

/* The thread's innermost call is metamethod_probe(). */
static bool is_known_thread(lua_State *lua) {
  const rpgv_thread *thread = rpgv_thread_of(lua);
  lua_Debug innermost;
  if (!lua_getstack(lua, 0, &innermost) || (void *)thread->call != (void *)innermost.i_ci)
    return false;
  const rpgv_call *call = thread->call;
  return thread->status == LUA_YIELD && call->continuation == yield_probe &&
         call->context == PROBE_CONTEXT && call->wanted_results == 0 && call->status == RPGV_IS_C &&
         thread->top == call->function + 1 + lua_gettop(lua) && thread->top <= thread->stack_end &&
         call->function->tag == RPGV_C_CLOSURE &&
         call->function->as.c_closure->upvalue_count == 1 &&
         call->function->as.c_closure->function == metamethod_probe &&
         call->function->as.c_closure->upvalues[0].tag == RPGV_TRUE &&
         call->caller->callee == call && thread->last_closable == call->caller->function + 2 &&
         thread->last_closable - thread->last_closable->to_previous_closable == thread->stack;
}

static bool is_known_proto(const rpgv_proto *proto, const rpgv_proto *parent) {
  return proto->parameter_count == 1 && proto->is_vararg && proto->capture_count == 1 &&
         proto->constant_count == 1 && proto->local_count == 3 && proto->first_line == 1 &&
         proto->last_line == 3 && parent->child_count == 1 && parent->children[0] == proto &&
         proto->constants[0].tag == RPGV_FLOAT && has_text(proto->source, probe) &&
         has_text(proto->locals[1].name, "first") &&
         proto->locals[1].start < proto->locals[2].start &&
         proto->locals[1].end == proto->code_size && has_text(proto->captures[0].name, "outer") &&
         proto->captures[0].is_register == 1 && proto->captures[0].index == 0 &&
         rpgv_decode(parent, parent->code_size - 3).op == OP_TAILCALL;
}

static bool is_known_call(const rpgv_call *call, const rpgv_closure *chunk) {
  const rpgv_closure *closure = call->function->as.closure;
  return call->function->tag == RPGV_CLOSURE && call->vararg_count == 1 &&
         call->return_count == 2 && call->status == (RPGV_IS_FRESH | RPGV_IS_TAIL) &&
         closure->upvalue_count == 1 && is_known_proto(closure->proto, chunk->proto) &&
         call->top == call->function + 1 + closure->proto->register_count &&
         rpgv_is_among(rpgv_pc_of(call), 0, closure->proto->code_size - 1) &&
         rpgv_decode(closure->proto, rpgv_pc_of(call)).op == OP_RETURN &&
         closure->upvalues[0]->value == &closure->upvalues[0]->closed &&
         closure->upvalues[0]->closed.tag == RPGV_TABLE;
}

/* Pops a function, and has a new thread call it with a value whose metamethod yields. */
static lua_State *run_until(lua_State *lua, const char *metamethod) {
  lua_State *thread = lua_newthread(lua);
  lua_sethook(thread, NULL, 0, 0);
  lua_insert(lua, -2);
  lua_newtable(lua); /* the value, which is its own metatable */
  lua_pushboolean(lua, true);
  lua_pushcclosure(lua, metamethod_probe, 1);
  lua_setfield(lua, -2, metamethod);
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  lua_xmove(lua, thread, 2);
  if (lua_resume(thread, lua, 1, &(int){0}) != LUA_YIELD) {
    lua_xmove(thread, lua, 1);
    lua_error(lua);
  }
  return thread;
}

static bool has_known_functions(lua_State *lua) {
  const rpgv_closure *chunk = push_chunk(lua, probe);
  lua_pushvalue(lua, -1);
  lua_State *thread = run_until(lua, "__close");
  return is_known_thread(thread) && is_known_call(rpgv_thread_of(thread)->call->caller, chunk);
}

static int fail_while_holding(lua_State *lua) {
  lua_toclose(lua, 1);
  lua_pushboolean(lua, true);
  return lua_error(lua);
}

static int catch_failure(lua_State *lua) {
  lua_pushcfunction(lua, fail_while_holding);
  lua_insert(lua, 1);
  return lua_pcallk(lua, 1, 0, 0, 0, yield_probe);
}

static bool has_known_unwinding(lua_State *lua) {
  lua_pushcfunction(lua, catch_failure);
  const rpgv_value bare = rpgv_at(lua, -1);
  const rpgv_call *close = rpgv_thread_of(run_until(lua, "__close"))->call;
  return bare.tag == RPGV_BARE_C_FUNCTION && bare.as.function == catch_failure &&
         close->caller->status ==
             (RPGV_ALLOWS_HOOKS | RPGV_IS_C | RPGV_IS_PROTECTED | LUA_ERRRUN << RPGV_ERROR_SHIFT) &&
         close->function[-1].tag == RPGV_TRUE;
}

static bool has_known_negation(lua_State *lua) {
  push_chunk(lua, "local value = ... return value <= value");
  return rpgv_thread_of(run_until(lua, "__lt"))->call->caller->status ==
         (RPGV_IS_FRESH | RPGV_NEGATES_CALLEE);
}

/* ---- Opcodes ---- */

/* Each statement compiles to its opcodes, in that order. OP_LOADKX takes 131,072 constants, and has
 * the one number that these leave. */
#define OPCODE_SAMPLES(X)                                                                          \
  X("local a, b, c = ...", OP_VARARGPREP, OP_VARARG)                                               \
  X("a = b a = 1 a = 1.0 a = ''", OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK)                           \
  X("a = false a = b == c", OP_LOADFALSE, OP_EQ, OP_JMP, OP_LFALSESKIP, OP_LOADTRUE)               \
  X("a = nil a = _ENV _ENV = a", OP_LOADNIL, OP_GETUPVAL, OP_SETUPVAL)                             \
  X("a = x[c][1].x", OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD)                               \
  X("x = a a[b] = c a[1] = c a.x = c", OP_SETTABUP, OP_SETTABLE, OP_SETI, OP_SETFIELD)             \
  X("a:x { b }", OP_SELF, OP_NEWTABLE, OP_EXTRAARG, OP_SETLIST, OP_CALL)                           \
  X("a = b + 1 + 0.5 + c", OP_ADDI, OP_MMBINI, OP_MMBINK, OP_ADD, OP_MMBIN)                        \
  X("a = b ^ c & c ~ c", OP_POW, OP_BAND, OP_BXOR)                                                 \
  X("a = #not ~-b .. c", OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT)                               \
  X("do local d <close> = a end", OP_TBC, OP_CLOSE)                                                \
  X("if a < b or a <= b or a < 1 or a >= 1 or a then end", OP_LT, OP_LE, OP_LTI, OP_GEI, OP_TEST)  \
  X("a = b or c", OP_TESTSET)                                                                      \
  X("for _ = a, b do end", OP_FORPREP, OP_FORLOOP)                                                 \
  X("for _ in a do end", OP_TFORPREP, OP_TFORCALL, OP_TFORLOOP)                                    \
  X("a = function(d) return d end", OP_CLOSURE, OP_RETURN)

#define SOURCE_OF(source, ...) source " "
#define OPCODES_OF(source, ...) __VA_ARGS__,

static bool has_known_opcodes(lua_State *lua) {
  static const unsigned char expected[] = {OPCODE_SAMPLES(OPCODES_OF)};
  const rpgv_proto *proto = push_chunk(lua, OPCODE_SAMPLES(SOURCE_OF))->proto;
  size_t found = 0;
  bool jumps_are_known = true;
  for (int pc = 0; pc < proto->code_size && found < sizeof expected; pc++) {
    const int op = rpgv_decode(proto, pc).op;
    found += op == expected[found];
    if (op == OP_FORLOOP) /* Its body is empty. */
      jumps_are_known &= rpgv_jump_target(proto, pc) == pc;
    else if (op == OP_EQ)
      jumps_are_known &= rpgv_jump_target(proto, pc + 1) == pc + 3;
  }
  rpgv_value one = RPGV_NIL;
  return found == sizeof expected && jumps_are_known && rpgv_literal_at(proto, 3, &one) &&
         one.as.integer == 1 && rpgv_decode(proto->children[0], 0).op == OP_RETURN1 &&
         rpgv_decode(proto->children[0], 1).op == OP_RETURN0;
}

/* ---- Tables and userdata ---- */

/* A list with room for a fourth item, and two nodes whose keys collide. It is its own metatable. */
static bool has_known_tables(lua_State *lua) {
  static const int keys[] = {1, 2, 3, 100, 102};
  lua_createtable(lua, 4, 2);
  rpgv_table *table = rpgv_at(lua, -1).as.table;
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    lua_pushboolean(lua, true);
    lua_rawseti(lua, -2, keys[i]);
  }
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  if (table != lua_topointer(lua, -1) || lua_rawlen(lua, -1) != 3 || table->limit != 3 ||
      rpgv_array_size(table) != 4 || rpgv_node_count(table) != 2 || table->metatable != table ||
      table->last_free != table->nodes + 1 || !rpgv_is_marked(table))
    return false;
  const rpgv_node *node = table->nodes;
  const bool is_known = table->array[2].tag == RPGV_TRUE && node->value_tag == RPGV_TRUE &&
                        node->key_tag == RPGV_INTEGER && node->key.integer == 100 &&
                        node->next == 1;
  lua_pushboolean(lua, true);
  lua_setfield(lua, -2, "key");
  return is_known && !rpgv_is_marked(table);
}

/* The collector kills the key of a node whose value has been removed. */
static bool has_known_removals(lua_State *lua) {
  lua_createtable(lua, 0, 1);
  const rpgv_node *node = rpgv_at(lua, -1).as.table->nodes;
  const bool is_known = node->value_tag == RPGV_EMPTY && node->key_tag == LUA_TNIL;
  lua_pushboolean(lua, true);
  lua_setfield(lua, -2, "key");
  const bool has_key = node->key_tag == RPGV_SHORT_STRING;
  lua_pushnil(lua);
  lua_setfield(lua, -2, "key");
  lua_gc(lua, LUA_GCCOLLECT);
  return is_known && has_key && node->key_tag == RPGV_DEAD_KEY;
}

/* Right after a collection, when no step of the next is due. */
static bool has_known_new_tables(lua_State *lua) {
  const rpgv_shared_state *shared = rpgv_thread_of(lua)->shared_state;
  const ptrdiff_t debt = shared->debt;
  lua_newtable(lua);
  const rpgv_table *table = rpgv_at(lua, -1).as.table;
  return table->marked == shared->white && shared->debt == debt + (ptrdiff_t)sizeof *table &&
         table->log2_of_node_count == 0 && table->nodes->value_tag == RPGV_EMPTY;
}

static bool has_known_userdata(lua_State *lua) {
  const void *bare = lua_newuserdatauv(lua, 1, 0);
  const void *bytes = lua_newuserdatauv(lua, 1, 2);
  lua_pushboolean(lua, true);
  lua_setiuservalue(lua, -2, 2);
  rpgv_userdata *userdata = rpgv_at(lua, -1).as.userdata;
  return rpgv_memory_of(rpgv_at(lua, -2).as.userdata) == bare && userdata->value_count == 2 &&
         rpgv_memory_of(userdata) == bytes && userdata->size == 1 && !userdata->metatable &&
         userdata->values[1].tag == RPGV_TRUE;
}

static bool has_known_address_hashes(lua_State *lua) {
  static const char addresses[40] = "";
  lua_newtable(lua);
  bool is_known = true;
  for (size_t i = 0; i < sizeof addresses; i += 3) {
    is_known &= rpgv_is_nil(rpgv_get_by_address(rpgv_at(lua, -1).as.table, addresses + i));
    lua_pushboolean(lua, true);
    lua_rawsetp(lua, -2, addresses + i);
    is_known &= rpgv_get_by_address(rpgv_at(lua, -1).as.table, addresses + i).tag == RPGV_TRUE;
  }
  return is_known;
}

static bool has_known_registry(lua_State *lua) {
  const rpgv_value registry = rpgv_thread_of(lua)->shared_state->registry;
  return registry.tag == RPGV_TABLE && registry.as.table == lua_topointer(lua, LUA_REGISTRYINDEX);
}

static bool has_known_object_list(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  const rpgv_object *newest = rpgv_thread_of(lua)->shared_state->newest_object;
  return newest == lua_topointer(lua, -1) && newest->next_object == lua_topointer(lua, -2);
}

/* The generational mode begins by making all that lives black. */
static bool has_known_colours(lua_State *lua) {
  lua_newtable(lua);
  const rpgv_table *table = rpgv_at(lua, -1).as.table;
  lua_gc(lua, LUA_GCGEN, 0, 0);
  const bool was_black = rpgv_is_black(table);
  lua_gc(lua, LUA_GCINC, 0, 0, 0);
  return was_black && !rpgv_is_black(table);
}

static bool has_known_collector(lua_State *lua) {
  const rpgv_shared_state *shared = rpgv_thread_of(lua)->shared_state;
  lua_gc(lua, LUA_GCSTOP);
  const bool was_stopped = shared->is_collector_stopped != 0;
  lua_gc(lua, LUA_GCRESTART);
  lua_gc(lua, LUA_GCCOLLECT);
  return was_stopped && shared->is_collector_stopped == 0 && !rpgv_is_collecting(shared) &&
         shared->forbids_emergency == 0;
}

/* Each test follows a pointer only once the members around it have proved right. */
bool rpgv_is_known(lua_State *lua, bool guards_order) {
  _Static_assert(sizeof(rpgv_slot) == sizeof(rpgv_value), "a slot's link lies in the padding");
  const int top = lua_gettop(lua);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  const bool is_known =
      has_known_functions(lua) && has_known_unwinding(lua) &&
      (guards_order || has_known_negation(lua)) && has_known_opcodes(lua) &&
      has_known_tables(lua) && has_known_removals(lua) && has_known_new_tables(lua) &&
      has_known_userdata(lua) && has_known_address_hashes(lua) && has_known_registry(lua) &&
      has_known_object_list(lua) && has_known_colours(lua) && has_known_collector(lua);
  lua_settop(lua, top);
  return is_known;
}
