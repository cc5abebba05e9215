/* What an instruction or a call costs beyond the usual, going by its operands.
 *
 * All is in the budget's instructions, and 0 for ordinary operands. None of these allocates. */
#ifndef RPG_SANDBOX_VM_COSTS_H
#define RPG_SANDBOX_VM_COSTS_H

#include "vm/values.h"

/* The names of the metamethods that may be tables, which Lua then asks in their turn. */
typedef struct rpgv_chain_names {
  rpgv_value read, write, call;
} rpgv_chain_names;

/* Lua never frees them. */
rpgv_chain_names rpgv_find_chain_names(lua_State *lua);

typedef struct rpgv_indexing {
  rpgv_value object, key; /* nil if there is no indexing */
  bool writes;
} rpgv_indexing;

/* Of the instruction that a function of Lua is about to run, as seen from a count hook. */
rpgv_indexing rpgv_indexing_of(const rpgv_call *call);
/* Where Lua first looks for the key; null unless the object is a table with a slot for it. */
const void *rpgv_first_slot(rpgv_indexing indexing);
/* Of the same instruction. */
uint64_t rpgv_instruction_cost(const rpgv_call *call, const rpgv_chain_names *names);
/* Of finding the key, along the chain that the metamethod with this name makes. A nil key stands
 * for one that no table has. */
uint64_t rpgv_lookup_cost(rpgv_value table, rpgv_value key, rpgv_value name);
/* Whether a new block of this size is for the thread's stack, which a table has filled that is its
 * own `__call`. Before 5.5, Lua moves all arguments for each round of that, up to a million. */
bool rpgv_grows_by_call_cycle(lua_State *thread, size_t size, const rpgv_chain_names *names);
/* Of `a % b`. */
uint64_t rpgv_remainder_cost(rpgv_value a, rpgv_value b);

#endif
