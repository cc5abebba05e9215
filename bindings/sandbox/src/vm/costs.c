/* Following the loops inside Lua's instructions, to count their rounds. */
#include "vm/costs.h"

#include "rpg/internal/sandbox.h"
#include "vm/bytecode.h"
#include "vm/threads.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* So many of each take as long as one instruction. */
enum { COLLISIONS = 2, VARARGS = 8, BITS_OF_A_QUOTIENT = 4, BYTES_HASHED = 16 };
/* Less than this is part of what any instruction is charged. */
enum { LEAST_COST = 12 };
/* Lua gives up on a longer chain of `__index` tables. */
enum { LONGEST_CHAIN = 2000 };

static uint64_t if_unusual(uint64_t cost) { return cost < LEAST_COST ? 0 : cost; }

rpgv_chain_names rpgv_find_chain_names(lua_State *lua) {
  lua_pushliteral(lua, "__index");
  lua_pushliteral(lua, "__newindex");
  lua_pushliteral(lua, "__call");
  const rpgv_chain_names names = {rpgv_at(lua, -3), rpgv_at(lua, -2), rpgv_at(lua, -1)};
  lua_pop(lua, 3);
  return names;
}

/* ---- Strings ---- */

static bool is_long_string(rpgv_value value) {
  return rpgv_type(value) == LUA_TSTRING && value.tag != RPGV_SHORT_STRING;
}

static uint64_t cost_of_common_start(const rpgv_string *a, const rpgv_string *b) {
  enum { PIECE = LEAST_COST * RPG_BYTES_COPIED_PER_INSTRUCTION };
  const size_t shorter = a->long_length < b->long_length ? a->long_length : b->long_length;
  size_t same = 0;
  while (same + PIECE <= shorter && memcmp(a->text + same, b->text + same, PIECE) == 0)
    same += PIECE;
  return same / RPG_BYTES_COPIED_PER_INSTRUCTION;
}

static uint64_t equality_cost(rpgv_value a, rpgv_value b) {
  const bool compares_bytes = is_long_string(a) && is_long_string(b) &&
                              a.as.string != b.as.string &&
                              a.as.string->long_length == b.as.string->long_length;
  return compares_bytes ? cost_of_common_start(a.as.string, b.as.string) : 0;
}

/* Lua orders strings by their pieces between zero bytes, with three calls for each. */
static uint64_t order_cost(rpgv_value a, rpgv_value b) {
  if (!is_long_string(a) || !is_long_string(b))
    return 0;
  const uint64_t of_bytes = cost_of_common_start(a.as.string, b.as.string);
  const char *end = a.as.string->text + of_bytes * RPG_BYTES_COPIED_PER_INSTRUCTION;
  uint64_t pieces = 0;
  for (const char *at = a.as.string->text; (at = memchr(at, 0, (size_t)(end - at))) != NULL; at++)
    pieces++;
  return 2 * of_bytes + pieces;
}

/* ---- Tables ---- */

/* As in Lua's ltable.c. If a release hashed differently, only charges would be wrong. */
static size_t hash_of_float(lua_Number real) {
  int exponent = 0;
  const lua_Number scaled = frexp(real, &exponent) * -(lua_Number)INT_MIN;
  const unsigned hash = isfinite(scaled) ? (unsigned)exponent + (unsigned)(lua_Integer)scaled : 0;
  return hash <= INT_MAX ? hash : ~hash;
}

/* Null for a boolean key or nil. */
static const rpgv_node *main_position(const rpgv_table *table, rpgv_value key) {
  const size_t count = rpgv_node_count(table);
  if (count == 0)
    return NULL;
  if (key.tag == RPGV_INTEGER)
    return &table->nodes[(lua_Unsigned)key.as.integer % ((count - 1) | 1)];
  if (key.tag == RPGV_FLOAT)
    return &table->nodes[hash_of_float(key.as.real) % ((count - 1) | 1)];
  if (rpgv_is_object(key))
    return &table->nodes[(unsigned)(uintptr_t)key.as.object % ((count - 1) | 1)];
  return rpgv_type(key) == LUA_TSTRING ? &table->nodes[key.as.string->hash & (count - 1)] : NULL;
}

static bool is_in_array(const rpgv_table *table, rpgv_value key) {
  return key.tag == RPGV_INTEGER && (lua_Unsigned)key.as.integer - 1 < rpgv_array_size(table);
}

const void *rpgv_first_slot(rpgv_indexing indexing) {
  if (indexing.object.tag != RPGV_TABLE)
    return NULL;
  const rpgv_table *table = indexing.object.as.table;
  return is_in_array(table, indexing.key) ? (const void *)&table->array[indexing.key.as.integer - 1]
                                          : main_position(table, indexing.key);
}

typedef struct lookup {
  uint64_t collisions, cost_of_strings;
} lookup;

static rpgv_value find(lookup *self, const rpgv_table *table, rpgv_value key) {
  if (is_in_array(table, key))
    return table->array[key.as.integer - 1];
  for (const rpgv_node *node = main_position(table, key); node != NULL;
       node = node->next == 0 ? NULL : node + node->next) {
    const rpgv_value other = {node->key, node->key_tag};
    self->cost_of_strings += equality_cost(key, other);
    if (rpgv_is_same(key, other))
      return (rpgv_value){node->value, node->value_tag};
    self->collisions++;
  }
  return RPGV_NIL;
}

uint64_t rpgv_lookup_cost(rpgv_value table, rpgv_value key, rpgv_value name) {
  lua_Integer whole = 0;
  if (key.tag == RPGV_FLOAT && floor(key.as.real) == key.as.real &&
      lua_numbertointeger(key.as.real, &whole))
    key = (rpgv_value){{.integer = whole}, RPGV_INTEGER};
  lookup of_key = {0};
  lookup of_names = {0};
  uint64_t tables = 0;
  for (; table.tag == RPGV_TABLE && tables < LONGEST_CHAIN; tables++) {
    const rpgv_table *metatable = table.as.table->metatable;
    const bool is_missing = rpgv_is_nil(find(&of_key, table.as.table, key));
    table = is_missing && metatable ? find(&of_names, metatable, name) : RPGV_NIL;
  }
  return if_unusual(tables + of_key.collisions / COLLISIONS + of_key.cost_of_strings);
}

/* A long string is hashed when it is first used as a key. */
static uint64_t keyed_cost(rpgv_value table, rpgv_value key, rpgv_value name) {
  if (is_long_string(key) && key.as.string->extra == 0)
    return if_unusual(key.as.string->long_length / BYTES_HASHED);
  return rpgv_lookup_cost(table, key, name);
}

/* While a stack moves, some releases make offsets of all pointers into it but its two ends. */
bool rpgv_grows_by_call_cycle(lua_State *thread, size_t size, const rpgv_chain_names *names) {
  const rpgv_thread *self = rpgv_thread_of(thread);
  const size_t slots = (size_t)(self->stack_end - self->stack);
  return slots > LONGEST_CHAIN && rpgv_items_in_block(size) - 2 * slots < LUA_MINSTACK &&
         rpgv_lookup_cost(rpgv_read(self->stack_end - LUA_MINSTACK), RPGV_NIL, names->call) >=
             LONGEST_CHAIN;
}

/* ---- Numbers ---- */

static lua_Number real_of(rpgv_value number) {
  return number.tag == RPGV_FLOAT ? number.as.real : (lua_Number)number.as.integer;
}

/* The C library finds a remainder of floats bit by bit. */
uint64_t rpgv_remainder_cost(rpgv_value a, rpgv_value b) {
  if (rpgv_type(a) != LUA_TNUMBER || rpgv_type(b) != LUA_TNUMBER ||
      (a.tag == RPGV_INTEGER && b.tag == RPGV_INTEGER) || !isfinite(real_of(a)) ||
      !isfinite(real_of(b)))
    return 0;
  int of_a = 0;
  int of_b = 0;
  frexp(real_of(a), &of_a);
  frexp(real_of(b), &of_b);
  return of_a > of_b ? if_unusual((uint64_t)(of_a - of_b) / BITS_OF_A_QUOTIENT) : 0;
}

/* ---- Instructions ---- */

static rpgv_value integer(int value) { return (rpgv_value){{.integer = value}, RPGV_INTEGER}; }

static uint64_t numeral_cost(rpgv_value value) {
  return is_long_string(value)
             ? if_unusual(value.as.string->long_length / RPG_BYTES_READ_PER_INSTRUCTION)
             : 0;
}

#define R(reg) rpgv_read(call->function + 1 + (reg))

rpgv_indexing rpgv_indexing_of(const rpgv_call *call) {
  const rpgv_closure *closure = call->function->as.closure;
  const rpgv_value *constants = closure->proto->constants;
  const rpgv_instruction at = rpgv_decode(closure->proto, rpgv_pc_of(call));
  switch (at.op) {
  case OP_GETTABUP:
    return (rpgv_indexing){*closure->upvalues[at.b]->value, constants[at.c], false};
  case OP_GETTABLE:
    return (rpgv_indexing){R(at.b), R(at.c), false};
  case OP_GETI:
    return (rpgv_indexing){R(at.b), integer(at.c), false};
  case OP_GETFIELD:
    return (rpgv_indexing){R(at.b), constants[at.c], false};
  case OP_SELF:
    return (rpgv_indexing){R(at.b), at.k ? constants[at.c] : R(at.c), false};
  case OP_SETTABUP:
    return (rpgv_indexing){*closure->upvalues[at.a]->value, constants[at.b], true};
  case OP_SETTABLE:
    return (rpgv_indexing){R(at.a), R(at.b), true};
  case OP_SETI:
    return (rpgv_indexing){R(at.a), integer(at.b), true};
  case OP_SETFIELD:
    return (rpgv_indexing){R(at.a), constants[at.b], true};
  default:
    return (rpgv_indexing){RPGV_NIL, RPGV_NIL, false};
  }
}

uint64_t rpgv_instruction_cost(const rpgv_call *call, const rpgv_chain_names *names) {
  const rpgv_indexing indexing = rpgv_indexing_of(call);
  if (!rpgv_is_nil(indexing.object))
    return keyed_cost(indexing.object, indexing.key, indexing.writes ? names->write : names->read);
  const rpgv_proto *proto = call->function->as.closure->proto;
  const rpgv_value *constants = proto->constants;
  const rpgv_instruction at = rpgv_decode(proto, rpgv_pc_of(call));
  switch (at.op) {
  case OP_CALL:
  case OP_TAILCALL: { /* each table of the chain moves all before it */
    const uint64_t of_chain = rpgv_lookup_cost(R(at.a), RPGV_NIL, names->call);
    return of_chain + of_chain * of_chain / 2 / VARARGS;
  }
  case OP_EQ:
    return equality_cost(R(at.a), R(at.b));
  case OP_EQK:
    return equality_cost(R(at.a), constants[at.b]);
  case OP_LT:
  case OP_LE:
    return order_cost(R(at.a), R(at.b));
  case OP_MOD:
    return rpgv_remainder_cost(R(at.b), R(at.c));
  case OP_MODK:
    return rpgv_remainder_cost(R(at.b), constants[at.c]);
  case OP_FORPREP:
    return numeral_cost(R(at.a)) + numeral_cost(R(at.a + 1)) + numeral_cost(R(at.a + 2));
  case OP_VARARG:
    return at.c == 0 ? if_unusual((uint64_t)call->vararg_count / VARARGS) : 0;
  default:
    return 0;
  }
}
