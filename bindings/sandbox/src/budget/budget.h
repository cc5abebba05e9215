/* What a script's work costs, in instructions. The engine keeps the account of each callback. */
#ifndef RPG_SANDBOX_BUDGET_BUDGET_H
#define RPG_SANDBOX_BUDGET_BUDGET_H

#include "state.h"

/* Raises an error if the stack is spent. rpg_spend() does so too. */
static inline void rpg_need_stack(lua_State *lua, const rpg_sandbox *sandbox) {
  if (rpg_is_stack_spent(sandbox->world)) {
    luaL_checkstack(lua, 2, NULL);
    luaL_error(lua, RPG_STACK_OVERFLOW);
  }
}

void rpg_budget_open(lua_State *lua);
/* Replaces the chunk on top, which has budget checks (compiler/budget_checks.h), with the function
 * that it makes. */
void rpg_budget_connect(lua_State *lua);
void rpg_budget_reset_meter(lua_State *lua);
/* Whether what is running has one. */
bool rpg_has_budget(const rpg_sandbox *sandbox);
/* As rpg_spend(), for overhead: see rpg_charge_overhead(). */
void rpg_spend_overhead(lua_State *lua, uint64_t work);
/* As rpg_charge_overhead(). If that blows the budget, the next budget check raises the error. */
void rpg_charge_overhead_later(lua_State *lua, uint64_t work, uint64_t callers_share);
bool rpg_is_over_budget(lua_State *lua);
/* Charges a full collection. */
void rpg_spend_on_collection(lua_State *lua);

/* For the allocator, which cannot raise an error: it can only refuse. All but long strings are
 * overhead: whether Lua needs a block depends on when it last collected, which no save holds.
 * `kind` is what Lua says of a new block; `old_size` is 0 for one. */
bool rpg_budget_allows_block(const rpg_sandbox *sandbox, int kind, size_t old_size, size_t size);
void rpg_budget_charge_block(const rpg_sandbox *sandbox, int kind, size_t old_size, size_t size);
/* Lua answers a refusal with a full collection. False if it should not. */
bool rpg_budget_charge_refusal(const rpg_sandbox *sandbox);

/* Gathers the steps of a loop in C, to pay for them in batches. */
typedef struct rpg_meter {
  lua_State *lua;
  uint64_t unpaid;
} rpg_meter;

static inline void rpg_meter_pay(rpg_meter *meter) {
  uint64_t unpaid = meter->unpaid;
  meter->unpaid = 0;
  if (unpaid > 0)
    rpg_spend(meter->lua, unpaid);
}

static inline void rpg_meter_add(rpg_meter *meter, uint64_t instructions) {
  meter->unpaid += instructions;
  if (meter->unpaid >= 256)
    rpg_meter_pay(meter);
}

#endif
