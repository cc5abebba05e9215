/* Charging instructions, allocations and collections to the running callback's budget. */
#include "budget/budget.h"

#include "rpg/reload.h"

#include <string.h>

/* The instructions charged at a time. A prime, so that a loop's budget checks share the charges. */
#define BATCH 997
/* One callback may pay for what others have run, so a batch is a small part of a budget. */
#define BATCHES_PER_BUDGET 8
/* A callback that is over its budget still gets smaller blocks: its report is made of them. */
#define LARGE_BLOCK ((size_t)64 << 10)
#define LONG_STRING ((size_t)16 << 10)
/* What a frame's weight is made of: only some of its instructions compare strings or pass `...`. */
#define COMPARED_BYTES_PER_WEIGHT 2048
#define VARARGS_PER_WEIGHT 64
#define COLLECTED_BYTES_PER_INSTRUCTION 16
/* Rehashing a table: each new node, and the items of its list part. */
#define NODE_COST 2
#define COUNTED_ITEMS_PER_INSTRUCTION 8
/* Refused allocations that one callback can go on from. A script that keeps half of what it makes
 * meets one each time that the room which is left has halved. */
#define REFUSALS_PER_BUDGET 24

static uint64_t budget_of(const rpg_sandbox *sandbox) { return sandbox->limits->call_instructions; }

/* Work is paid for before it is done, so more than a whole budget is never done at all, and must
 * not count as an overload of the tick. */
static bool charge(const rpg_sandbox *sandbox, uint64_t instructions) {
  uint64_t budget = budget_of(sandbox);
  return budget != 0 &&
         rpg_charge(sandbox->world, instructions > budget ? budget + 1 : instructions);
}

static uint64_t vararg_weight(lua_State *lua, const lua_Debug *frame) {
  uint64_t weight = 0;
  for (int count = VARARGS_PER_WEIGHT; lua_getlocal(lua, frame, -count); count *= 2) {
    lua_pop(lua, 1);
    weight = (uint64_t)count / VARARGS_PER_WEIGHT;
  }
  return weight;
}

static uint64_t comparison_weight(lua_State *lua, const lua_Debug *frame) {
  uint64_t weight = 0;
  rpg_bytes previous = {0};
  for (int slot = 1; lua_getlocal(lua, frame, slot); slot++) {
    rpg_bytes text = {0};
    if (lua_type(lua, -1) == LUA_TSTRING)
      text.data = lua_tolstring(lua, -1, &text.size);
    lua_pop(lua, 1);
    if (text.size < LONG_STRING || text.data == previous.data)
      continue;
    size_t shorter = text.size < previous.size ? text.size : previous.size;
    for (size_t at = 0; at + COMPARED_BYTES_PER_WEIGHT <= shorter &&
                        memcmp(text.data + at, previous.data + at, COMPARED_BYTES_PER_WEIGHT) == 0;
         at += COMPARED_BYTES_PER_WEIGHT)
      weight++;
    previous = text;
  }
  return weight;
}

/* One instruction can pass on a huge `...`, or compare two huge strings that begin alike, without
 * allocating. So the instructions of a function that holds such values weigh more. */
static uint64_t frame_weight(const rpg_sandbox *sandbox, lua_State *lua, const lua_Debug *frame) {
  uint64_t weight = 1 + vararg_weight(lua, frame);
  return sandbox->state->has_made_long_string ? weight + comparison_weight(lua, frame) : weight;
}

static void set_meter(lua_State *lua, lua_Integer left) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  lua_pushinteger(lua, left);
  lua_setupvalue(lua, -2, 1);
  lua_pop(lua, 1);
}

static uint64_t batch_of(const rpg_sandbox *sandbox) {
  const uint64_t batch = budget_of(sandbox) / BATCHES_PER_BUDGET + 1;
  return batch < BATCH ? batch : BATCH;
}

void rpg_budget_reset_meter(lua_State *lua) {
  set_meter(lua, (lua_Integer)batch_of(rpg_sandbox_of(lua)));
}

/* A budget check has taken the meter below 0. */
static int pay(lua_State *lua) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  const uint64_t batch = batch_of(sandbox);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  lua_getupvalue(lua, -1, 1);
  uint64_t owed = (uint64_t)-lua_tointeger(lua, -1);
  uint64_t paid = (owed / batch + 1) * batch;
  set_meter(lua, (lua_Integer)(paid - owed));
  lua_Debug frame;
  if ((rpg_in_callback(sandbox->world) || rpg_is_reloading(sandbox->world)) &&
      lua_getstack(lua, 1, &frame))
    rpg_spend(lua, paid * frame_weight(sandbox, lua, &frame));
  return 0;
}

void rpg_budget_open(lua_State *lua) {
  if (luaL_loadstring(lua, "") != LUA_OK)
    lua_error(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  set_meter(lua, 0);
}

void rpg_budget_connect(lua_State *lua) {
  lua_pushcfunction(lua, pay);
  lua_call(lua, 1, 1);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  lua_upvaluejoin(lua, -2, 1, -1, 1);
  lua_pop(lua, 1);
}

void rpg_spend(lua_State *lua, uint64_t instructions) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  if (!charge(sandbox, instructions)) {
    rpg_need_stack(lua, sandbox);
    return;
  }
  luaL_checkstack(lua, 2, NULL);
  /* From here on every budget check fails, so no __close handler gets anything done. */
  set_meter(lua, 0);
  lua_Debug frame;
  bool is_in_c =
      lua_getstack(lua, 0, &frame) && lua_getinfo(lua, "l", &frame) && frame.currentline < 0;
  luaL_where(lua, is_in_c ? 1 : 0);
  lua_pushliteral(lua, "ran too long without waiting: over its budget of instructions");
  lua_concat(lua, 2);
  lua_error(lua);
}

bool rpg_is_over_budget(lua_State *lua) { return charge(rpg_sandbox_of(lua), 0); }

static uint64_t collection_cost(const rpg_sandbox *sandbox) {
  return rpg_world_memory(sandbox->world).script / COLLECTED_BYTES_PER_INSTRUCTION;
}

void rpg_spend_on_collection(lua_State *lua) {
  rpg_spend(lua, collection_cost(rpg_sandbox_of(lua)));
}

bool rpg_budget_allows_block(const rpg_sandbox *sandbox, size_t size) {
  return size < LARGE_BLOCK || !charge(sandbox, 0);
}

/* A table that runs out of nodes puts each key into new ones. It also counts the items of its list
 * part, which it then resizes, if only to the same size. */
void rpg_budget_charge_block(const rpg_sandbox *sandbox, int kind, size_t old_size, size_t size) {
  if (kind == LUA_TSTRING && size >= LONG_STRING)
    sandbox->state->has_made_long_string = true;
  const size_t nodes = kind == LUA_TNIL && old_size == 0 ? rpgv_nodes_in_block(size) : 0;
  if (nodes > 0)
    charge(sandbox, nodes * NODE_COST);
  else if (size == old_size)
    charge(sandbox, rpgv_items_in_block(size) / COUNTED_ITEMS_PER_INSTRUCTION);
  else
    charge(sandbox, size / RPG_BYTES_COPIED_PER_INSTRUCTION);
}

/* Lua answers a refusal with a full collection. The charge has a ceiling, so that running out of
 * memory is reported as that, and only a script that keeps trying runs out of budget. */
void rpg_budget_charge_refusal(const rpg_sandbox *sandbox) {
  uint64_t cost = collection_cost(sandbox);
  uint64_t ceiling = budget_of(sandbox) / REFUSALS_PER_BUDGET;
  charge(sandbox, cost < ceiling ? cost : ceiling);
}
