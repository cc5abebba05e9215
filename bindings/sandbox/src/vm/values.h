/* Lua's private data structures: closures, coroutines and the layout of tables.
 *
 * They are the same in every release from 5.4.4 on, and only their leading members are declared.
 * rpgv_is_known() verifies them, and an owned runtime does not start without that. */
#ifndef RPG_SANDBOX_VM_VALUES_H
#define RPG_SANDBOX_VM_VALUES_H

#include "rpg/base.h"

#include <lua.h>
#include <signal.h>

/* ---- Values ---- */

/* The low four bits of a tag are the type, as lua_type() gives it. */
enum {
  RPGV_COLLECTED = 64,
  RPGV_EMPTY = LUA_TNIL | 16,
  RPGV_TRUE = LUA_TBOOLEAN | 16,
  RPGV_INTEGER = LUA_TNUMBER,
  RPGV_FLOAT = LUA_TNUMBER | 16,
  RPGV_SHORT_STRING = LUA_TSTRING | RPGV_COLLECTED,
  RPGV_TABLE = LUA_TTABLE | RPGV_COLLECTED,
  RPGV_CLOSURE = LUA_TFUNCTION | RPGV_COLLECTED,
  RPGV_BARE_C_FUNCTION = LUA_TFUNCTION | 16,
  RPGV_C_CLOSURE = LUA_TFUNCTION | 32 | RPGV_COLLECTED,
  RPGV_DEAD_KEY = LUA_NUMTYPES + 2
};

#define RPGV_HEADER                                                                                \
  void *next_object;                                                                               \
  unsigned char tag, marked

typedef struct rpgv_object {
  RPGV_HEADER;
} rpgv_object;

typedef struct rpgv_string {
  RPGV_HEADER;
  unsigned char extra, short_length;
  unsigned hash;
  size_t long_length;
  char text[];
} rpgv_string;

typedef union rpgv_payload {
  void *object;
  rpgv_string *string;
  struct rpgv_table *table;
  struct rpgv_userdata *userdata;
  struct rpgv_closure *closure;
  struct rpgv_c_closure *c_closure;
  lua_CFunction function;
  lua_Integer integer;
  lua_Number real;
} rpgv_payload;

/* A copy of one does not keep its object from the collector. All zeros is nil. */
typedef struct rpgv_value {
  rpgv_payload as;
  unsigned char tag;
} rpgv_value;

#define RPGV_NIL ((rpgv_value){.tag = LUA_TNIL})

static inline int rpgv_type(rpgv_value value) { return value.tag & 15; }
static inline bool rpgv_is_nil(rpgv_value value) { return rpgv_type(value) == LUA_TNIL; }
/* A table, function, userdata or thread. */
static inline bool rpgv_is_object(rpgv_value value) { return rpgv_type(value) >= LUA_TTABLE; }

static inline size_t rpgv_length(const rpgv_string *string) {
  return string->tag == LUA_TSTRING ? string->short_length : string->long_length;
}

static inline rpg_bytes rpgv_bytes_of(const rpgv_string *string) {
  return (rpg_bytes){string->text, rpgv_length(string)};
}

static inline rpgv_value rpgv_of_integer(lua_Integer integer) {
  return (rpgv_value){{.integer = integer}, RPGV_INTEGER};
}

static inline rpgv_value rpgv_of_table(struct rpgv_table *table) {
  return (rpgv_value){{.table = table}, table ? RPGV_TABLE : LUA_TNIL};
}

/* As lua_rawequal(), but 1 is not 1.0, 0.0 is not -0.0, and a NaN is a NaN. */
bool rpgv_is_same(rpgv_value a, rpgv_value b);
int rpgv_compare_bytes(rpg_bytes a, rpg_bytes b);
/* An order for all but objects: integers, floats, strings bytewise, booleans. */
int rpgv_compare(rpgv_value a, rpgv_value b);

/* None of these allocates. Each needs two free slots on the stack. */
rpgv_value rpgv_at(lua_State *lua, int index);
rpgv_value rpgv_pop(lua_State *lua);
void rpgv_push(lua_State *lua, rpgv_value value);

typedef struct rpgv_userdata {
  RPGV_HEADER;
  unsigned short value_count;
  size_t size;
  void *metatable, *next_gray;
  rpgv_value values[]; /* its user values */
} rpgv_userdata;

/* ---- Tables ---- */

typedef struct rpgv_node {
  rpgv_payload value;
  unsigned char value_tag, key_tag;
  int next; /* of its chain of collisions, as a distance; 0 ends it */
  rpgv_payload key;
} rpgv_node;

typedef struct rpgv_table {
  RPGV_HEADER;
  unsigned char flags, log2_of_node_count;
  unsigned limit; /* where `#` looks first; the array's size, unless a flag says that it is less */
  rpgv_value *array;
  rpgv_node *nodes;
  rpgv_node *last_free; /* null if it has no nodes of its own */
  struct rpgv_table *metatable;
  void *next_gray;
} rpgv_table;

typedef struct rpgv_pair {
  rpgv_value key, value;
} rpgv_pair;

/* The flag that says that the array's size is the next power of two above `limit`. */
enum { RPGV_SIZE_IS_ABOVE_LIMIT = 128 };

static inline size_t rpgv_array_size(const rpgv_table *table) {
  size_t size = table->limit;
  if (table->flags & RPGV_SIZE_IS_ABOVE_LIMIT)
    for (size = 1; size < table->limit;)
      size *= 2;
  return size;
}

static inline size_t rpgv_node_count(const rpgv_table *table) {
  return table->last_free ? (size_t)1 << table->log2_of_node_count : 0;
}

/* Steps through the array and then the nodes, from a `*slot` of 0. Keys must not be added. */
static inline bool rpgv_next(const rpgv_table *table, size_t *slot, rpgv_pair *pair) {
  const size_t array_size = rpgv_array_size(table);
  while (*slot < array_size) {
    pair->value = table->array[(*slot)++];
    if (!rpgv_is_nil(pair->value)) {
      pair->key = (rpgv_value){{.integer = (lua_Integer)*slot}, RPGV_INTEGER};
      return true;
    }
  }
  while (*slot - array_size < rpgv_node_count(table)) {
    const rpgv_node *node = &table->nodes[(*slot)++ - array_size];
    if ((node->value_tag & 15) != LUA_TNIL) {
      *pair = (rpgv_pair){{node->key, node->key_tag}, {node->value, node->value_tag}};
      return true;
    }
  }
  return false;
}

#define RPGV_EACH_PAIR(pair, table)                                                                \
  for (struct {                                                                                    \
         size_t slot;                                                                              \
         rpgv_pair at;                                                                             \
       }(pair) = {0};                                                                              \
       rpgv_next(table, &(pair).slot, &(pair).at);)

size_t rpgv_pair_count(const rpgv_table *table);

/* Raw. Only setting a new key allocates. They need three free slots on the stack. */
rpgv_value rpgv_get(lua_State *lua, rpgv_table *table, rpgv_value key);
void rpgv_set(lua_State *lua, rpgv_table *table, rpgv_value key, rpgv_value value);

/* ---- Functions ---- */

typedef struct rpgv_capture {
  const rpgv_string *name;
  unsigned char is_register, index, kind; /* a register of the parent, or else an upvalue */
} rpgv_capture;

typedef struct rpgv_local {
  const rpgv_string *name;
  int start, end; /* its scope, in instructions */
} rpgv_local;

/* A function as it was compiled: its prototype. */
typedef struct rpgv_proto {
  RPGV_HEADER;
  unsigned char parameter_count, is_vararg, register_count;
  int capture_count, constant_count, code_size, line_count, child_count, local_count;
  int absolute_line_count, first_line, last_line;
  const rpgv_value *constants;
  const uint32_t *code;
  const struct rpgv_proto *const *children;
  const rpgv_capture *captures;
  const void *lines, *absolute_lines;
  const rpgv_local *locals;
  const rpgv_string *source;
} rpgv_proto;

/* Whether `luac -s` has taken out its names, which are then null. Only a host can load such code.
 */
static inline bool rpgv_is_stripped(const rpgv_proto *proto) { return !proto->source; }

/* A variable that closures share. While it is open, its value lies in a register of a thread. */
typedef struct rpgv_upvalue {
  RPGV_HEADER;
  const rpgv_value *value;
  rpgv_value closed;
} rpgv_upvalue;

typedef struct rpgv_closure {
  RPGV_HEADER;
  unsigned char upvalue_count;
  void *next_gray;
  const rpgv_proto *proto;
  const rpgv_upvalue *upvalues[];
} rpgv_closure;

typedef struct rpgv_c_closure {
  RPGV_HEADER;
  unsigned char upvalue_count;
  void *next_gray;
  lua_CFunction function;
  rpgv_value upvalues[];
} rpgv_c_closure;

/* Whether it is such a function as `coroutine.wrap` returns. */
static inline bool rpgv_wraps_thread(rpgv_value value) {
  return value.tag == RPGV_C_CLOSURE && rpgv_type(value.as.c_closure->upvalues[0]) == LUA_TTHREAD;
}

/* Of a Lua function on the stack. */
static inline const rpgv_proto *rpgv_proto_at(lua_State *lua, int index) {
  return rpgv_at(lua, index).as.closure->proto;
}

/* ---- Threads ---- */

typedef struct rpgv_slot {
  rpgv_payload as;
  unsigned char tag;
  unsigned short to_previous_closable;
} rpgv_slot;

static inline rpgv_value rpgv_read(const rpgv_slot *slot) {
  return (rpgv_value){slot->as, slot->tag};
}

static inline void rpgv_write(rpgv_slot *slot, rpgv_value value) {
  slot->as = value.as;
  slot->tag = value.tag;
}

/* The bits of a call's status. */
enum {
  RPGV_ALLOWS_HOOKS = 1,
  RPGV_IS_C = 2,
  /* It was made from C, or by an instruction other than a call, which Lua finishes on its return.
   */
  RPGV_IS_FRESH = 4,
  RPGV_IS_PROTECTED = 16,
  RPGV_IS_TAIL = 32,
  /* A protected call that is unwinding keeps the status of its error here. */
  RPGV_ERROR_SHIFT = 10,
  RPGV_ERROR_BITS = 7 << RPGV_ERROR_SHIFT,
  /* It has called `__lt` for its `<=`, as only a Lua built with LUA_COMPAT_5_3 does. */
  RPGV_NEGATES_CALLEE = 1 << 13
};

typedef struct rpgv_call {
  rpgv_slot *function, *top; /* the registers follow the function, and the varargs precede it */
  struct rpgv_call *caller, *callee;
  union {
    struct {
      const uint32_t *next_instruction;
      sig_atomic_t trap;
      int vararg_count;
    };
    struct {
      lua_KFunction continuation;
      ptrdiff_t outer_handler;
      lua_KContext context;
    };
  };
  int return_count; /* while a `return` closes variables */
  short wanted_results;
  unsigned short status;
} rpgv_call;

/* The part that all threads share. */
typedef struct rpgv_shared_state {
  lua_Alloc allocate;
  void *context;
  ptrdiff_t total_bytes, debt; /* their sum is the memory in use */
  size_t estimate, last_atomic;
  void *strings;
  int string_count, string_capacity;
  rpgv_value registry, nil;
  unsigned seed;
  unsigned char white, collector_phase, collector_mode, forbids_emergency;
  unsigned char minor_pace, major_pace, is_collector_stopped;
  unsigned char is_emergency, pause, step_pace, step_size;
  struct rpgv_object *newest_object; /* the list leaves out those that have a finalizer */
} rpgv_shared_state;

/* Whether the collector is in a cycle, so that each allocation makes it do some work. */
static inline bool rpgv_is_collecting(const rpgv_shared_state *shared) {
  enum { PAUSE = 8 };
  return shared->collector_phase != PAUSE;
}

/* Whether Lua is to answer the refusal that it is about to get with a full collection. The
 * collector forbids that itself while it works, with a 1, which must stay. */
static inline void rpgv_allow_emergency(rpgv_shared_state *shared, bool is_allowed) {
  if (shared->forbids_emergency != 1)
    shared->forbids_emergency = is_allowed ? 0 : 2;
}

typedef struct rpgv_thread {
  RPGV_HEADER;
  unsigned char status, allows_hooks;
  unsigned short call_count;
  rpgv_slot *top;
  rpgv_shared_state *shared_state;
  rpgv_call *call; /* the innermost; the outermost has no caller, and is no function's */
  rpgv_slot *stack_end, *stack;
  void *open_upvalues;
  rpgv_slot *last_closable; /* or the stack's start */
} rpgv_thread;

static inline rpgv_thread *rpgv_thread_of(lua_State *lua) { return (void *)lua; }

/* ---- The blocks that Lua asks its allocator for ---- */

/* Where that of a table, closure, full userdata or thread begins. */
static inline char *rpgv_block_at(lua_State *lua, int index) {
  return lua_isthread(lua, index) ? lua_getextraspace(lua_tothread(lua, index))
                                  : rpgv_at(lua, index).as.object;
}

/* A luaL_Buffer that outgrows the C stack makes a userdata, of a pointer and a size, to own its
 * block. */
#define RPGV_BUFFER_BOX_SIZE (offsetof(rpgv_userdata, next_gray) + sizeof(void *) + sizeof(size_t))

/* Lua keeps one copy of each string of up to 40 bytes, in a hash table. */
#define RPGV_LARGEST_SHORT_STRING (offsetof(rpgv_string, text) + 40 + 1)

/* Of an object that is being freed. */
static inline bool rpgv_is_table_block(const void *block, size_t size) {
  return size == sizeof(rpgv_table) && ((const rpgv_table *)block)->tag == LUA_TTABLE;
}

/* Of a block that is being freed, and is larger than a short string. */
static inline bool rpgv_is_string_block(const void *block, size_t size) {
  const rpgv_string *string = block;
  return string->long_length == size - offsetof(rpgv_string, text) - 1 &&
         (string->tag & 15) == LUA_TSTRING;
}

/* The nodes in a new array of this size, or 0. Lua does not say what an array is for, but few
 * others are a power of two times a node's size. */
static inline size_t rpgv_nodes_in_block(size_t size) {
  const size_t nodes = size / sizeof(rpgv_node);
  return size % sizeof(rpgv_node) == 0 && (nodes & (nodes - 1)) == 0 ? nodes : 0;
}

static inline size_t rpgv_items_in_block(size_t size) { return size / sizeof(rpgv_value); }

/* A stack that has overflowed gets a little more than the limit, to handle the error in. */
static inline bool rpgv_is_overflowed_stack(size_t size) {
  return rpgv_items_in_block(size) - (LUAI_MAXSTACK + 200) < LUA_MINSTACK;
}

/* ---- Start-up (layout_check.c, startup.c) ---- */

/* Whether this Lua's structures are as declared. `guards_order` is what rpgv_needs_order_guards()
 * gives. It may raise an error for lack of memory. */
bool rpgv_is_known(lua_State *lua, bool guards_order);
/* As lua_newstate(), but string hashes are not seeded from the clock and from addresses. */
lua_State *rpgv_new_pinned_state(lua_Alloc allocate, void *context);
/* Whether a second state, which Lua would seed differently, hashes a string as this one does. */
bool rpgv_hash_seed_is_pinned(lua_State *lua);
/* From now on `__mode` makes no table weak. Those that are weak already stay so. */
void rpgv_disable_weak_mode(lua_State *lua);

#endif
