/* Start-up: verifies Lua's private layout, pins its hash seed, and turns weak tables off. */
#include "vm/bytecode.h"
#include "vm/tables.h"
#include "vm/threads.h"
#include "vm/values.h"

#include <lauxlib.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* ---- The layout check ---- */

/* It tail-calls a vararg function, which yields while its `return` closes `second`. */
static const char probe[] = "local outer = ... return (function(closable, ...)\n"
                            "local first <close> = closable local second <close> = closable\n"
                            "return 0.5, outer end)(outer, true)";
enum { PROBE_CONTEXT = 7 };

static int yield_probe(lua_State *lua, int status, lua_KContext context) {
  (void)status;
  return lua_yieldk(lua, 0, context, yield_probe);
}

static int close_probe(lua_State *lua) { return yield_probe(lua, LUA_OK, PROBE_CONTEXT); }

static bool has_text(const rpgv_string *string, const char *text) {
  return rpgv_length(string) == strlen(text) && strcmp(string->text, text) == 0;
}

/* The thread's innermost call is close_probe(). */
static bool is_known_thread(lua_State *lua) {
  const rpgv_thread *thread = rpgv_thread_of(lua);
  lua_Debug innermost;
  if (!lua_getstack(lua, 0, &innermost) || (void *)thread->call != (void *)innermost.i_ci)
    return false;
  const rpgv_call *call = thread->call;
  return thread->status == LUA_YIELD && call->continuation == yield_probe &&
         call->context == PROBE_CONTEXT && call->wanted_results == 0 && rpgv_is_plain_call(call) &&
         thread->top == call->function + 1 + lua_gettop(lua) && thread->top <= thread->stack_end &&
         call->function->tag == RPGV_C_CLOSURE &&
         call->function->as.c_closure->upvalue_count == 1 &&
         call->function->as.c_closure->function == close_probe &&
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
         rpgv_decode(proto, 0).op == OP_VARARGPREP;
}

static bool is_known_call(const rpgv_call *call, const rpgv_closure *chunk) {
  const rpgv_closure *closure = call->function->as.closure;
  return call->function->tag == RPGV_CLOSURE && call->vararg_count == 1 &&
         call->return_count == 2 && rpgv_is_plain_call(call) && rpgv_is_tail_call(call) &&
         closure->upvalue_count == 1 && is_known_proto(closure->proto, chunk->proto) &&
         call->top == call->function + 1 + closure->proto->register_count &&
         rpgv_is_among(rpgv_pc_of(call), 0, closure->proto->code_size - 1) &&
         rpgv_decode(closure->proto, rpgv_pc_of(call)).op == OP_RETURN &&
         closure->upvalues[0]->value == &closure->upvalues[0]->closed &&
         closure->upvalues[0]->closed.tag == RPGV_TABLE;
}

static bool has_known_functions(lua_State *lua) {
  lua_State *thread = lua_newthread(lua);
  lua_sethook(thread, NULL, 0, 0);
  if (luaL_loadstring(lua, probe) != LUA_OK)
    lua_error(lua);
  const rpgv_closure *chunk = lua_topointer(lua, -1);
  lua_pushvalue(lua, -1);
  lua_newtable(lua); /* the closable value, which is its own metatable */
  lua_pushboolean(lua, true);
  lua_pushcclosure(lua, close_probe, 1);
  lua_setfield(lua, -2, "__close");
  lua_pushvalue(lua, -1);
  lua_setmetatable(lua, -2);
  lua_xmove(lua, thread, 2);
  if (lua_resume(thread, lua, 1, &(int){0}) != LUA_YIELD) {
    lua_xmove(thread, lua, 1);
    lua_error(lua);
  }
  return is_known_thread(thread) && is_known_call(rpgv_thread_of(thread)->call->caller, chunk);
}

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

static bool has_known_userdata(lua_State *lua) {
  const char *bytes = lua_newuserdatauv(lua, 1, 0);
  const char *bare = rpgv_block_at(lua, -1);
  lua_newuserdatauv(lua, 1, 2);
  lua_pushboolean(lua, true);
  lua_setiuservalue(lua, -2, 2);
  const rpgv_userdata *userdata = rpgv_at(lua, -1).as.userdata;
  return bytes == bare + offsetof(rpgv_userdata, next_gray) && userdata->value_count == 2 &&
         userdata->size == 1 && !userdata->metatable && userdata->values[1].tag == RPGV_TRUE;
}

/* Each test follows a pointer only once the members around it have proved right. */
bool rpgv_is_known(lua_State *lua) {
  _Static_assert(sizeof(rpgv_slot) == sizeof(rpgv_value), "a slot's link lies in the padding");
  const int top = lua_gettop(lua);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  const bool is_known =
      has_known_functions(lua) && has_known_tables(lua) && has_known_userdata(lua);
  lua_settop(lua, top);
  return is_known;
}

/* ---- The hash seed ----
 * lua_newstate() allocates the state, writes the seed into it, and allocates a stack before it
 * hashes any string. That second allocation is the moment to overwrite the seed. */

#define PINNED_SEED 0x72706721U
#define PROBE_KEYS 64

/* How the part that all threads share begins, in every release of Lua 5.4. It is private to Lua,
 * so nothing is written until the fields whose values are known have been found. */
typedef struct shared_state {
  lua_Alloc allocate;
  void *context;
  ptrdiff_t total_bytes, debt;
  size_t estimate, last_atomic;
  void *strings;
  int string_count, string_capacity;
  rpgv_value registry, nil;
  unsigned seed;
} shared_state;

typedef struct creation {
  lua_Alloc allocate;
  void *context;
  char *state;
  size_t state_size;
  int allocations;
} creation;

static void *allocate_while_creating(void *context, void *block, size_t old_size, size_t new_size);

static void overwrite_seed(const creation *creating) {
  for (size_t at = 0; at + sizeof(shared_state) <= creating->state_size; at += sizeof(void *)) {
    shared_state shared;
    memcpy(&shared, creating->state + at, sizeof shared);
    if (shared.allocate == allocate_while_creating && shared.context == creating &&
        shared.total_bytes == (ptrdiff_t)creating->state_size && !shared.strings) {
      unsigned seed = PINNED_SEED;
      memcpy(creating->state + at + offsetof(shared_state, seed), &seed, sizeof seed);
      return;
    }
  }
}

static void *allocate_while_creating(void *context, void *block, size_t old_size, size_t new_size) {
  creation *creating = context;
  if (++creating->allocations == 2)
    overwrite_seed(creating);
  void *result = creating->allocate(creating->context, block, old_size, new_size);
  if (creating->allocations == 1) {
    creating->state = result;
    creating->state_size = new_size;
  }
  return result;
}

lua_State *rpgv_new_pinned_state(lua_Alloc allocate, void *context) {
  creation creating = {.allocate = allocate, .context = context};
  lua_State *lua = lua_newstate(allocate_while_creating, &creating);
  if (lua)
    lua_setallocf(lua, allocate, context);
  return lua;
}

static int push_key_order(lua_State *lua) {
  char text[] = "? probes the hash seed";
  lua_createtable(lua, 0, PROBE_KEYS);
  for (int key = 0; key < PROBE_KEYS; key++) {
    text[0] = (char)key;
    lua_pushlstring(lua, text, sizeof text - 1);
    lua_pushinteger(lua, key);
    lua_rawset(lua, -3);
  }
  char order[PROBE_KEYS];
  size_t count = 0;
  for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
    order[count++] = (char)lua_tointeger(lua, -1);
  lua_pushlstring(lua, order, count);
  return 1;
}

bool rpgv_hash_seed_is_pinned(lua_State *lua) {
  lua_pushcfunction(lua, push_key_order);
  lua_call(lua, 0, 1);
  void *context = NULL;
  lua_Alloc allocate = lua_getallocf(lua, &context);
  lua_State *twin = rpgv_new_pinned_state(allocate, context);
  bool agree = false;
  if (twin) {
    lua_pushcfunction(twin, push_key_order);
    agree = lua_pcall(twin, 0, 1, 0) == LUA_OK &&
            memcmp(lua_tostring(lua, -1), lua_tostring(twin, -1), PROBE_KEYS) == 0;
    lua_close(twin);
  }
  lua_pop(lua, 1);
  return agree;
}

/* ---- Weak tables ---- */

/* The collector looks a metatable's weak mode up anew in every cycle, by the address of the one
 * interned "__mode" that it made at the start. With that string's text changed, a script's "__mode"
 * is another string, and means nothing to it. */
void rpgv_disable_weak_mode(lua_State *lua) {
  union {
    const char *interned;
    char *writable;
  } name = {lua_pushliteral(lua, "__mode")};
  name.writable[0] = '\xff';
  lua_pop(lua, 1);
}
