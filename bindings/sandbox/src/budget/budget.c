/* Charging instructions, allocations and collections to the running callback's budget. */
#include "budget/budget.h"

#include "budget/cache_misses.h"
#include "budget/sampling.h"
#include "rpg/reload.h"

#include <assert.h>

/* The instructions charged at a time. A prime, so that a loop's budget checks share the charges. */
#define BATCH 997
/* One callback may pay for what others have run, so a batch is a small part of a budget. */
#define BATCHES_PER_BUDGET 8
/* A callback that is over its budget still gets smaller blocks: its report is made of them. */
#define LARGE_BLOCK ((size_t)64 << 10)
/* New memory may be new to the process too, and the collector has to follow. */
#define FRESH_BYTES_PER_INSTRUCTION 24
/* Rehashing a table: each new node, and the items of its list part. */
#define NODE_COST 2
#define COUNTED_ITEMS_PER_INSTRUCTION 8
/* While a cycle is in progress, the collector visits an object or a slot for so many new bytes. */
#define BYTES_PER_COLLECTOR_VISIT 3
/* A callback pays this part of those visits, so that it may wait for them about as long as a tick
 * lasts. */
#define CALLERS_PART_OF_VISITS 6
/* Refused allocations that one callback can go on from. A script that keeps half of what it makes
 * meets one each time that the room which is left has halved. */
#define REFUSALS_PER_BUDGET 24
/* Lua walks all the calls of a full stack several times. */
#define OVERFLOWS_PER_BUDGET 5
#define OVERFLOW_SURCHARGE 5000000

static uint64_t budget_of(const rpg_sandbox *sandbox) { return rpg_call_budget(sandbox->world); }

static bool charge(const rpg_sandbox *sandbox, uint64_t instructions) {
  return rpg_charge(sandbox->world, instructions);
}

static void set_meter(lua_State *lua, lua_Integer left) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  lua_pushinteger(lua, left);
  lua_setupvalue(lua, -2, 1);
  lua_pop(lua, 1);
}

static uint64_t batch_of(const rpg_sandbox *sandbox) {
  const uint64_t budget = budget_of(sandbox);
  const uint64_t batch = budget / BATCHES_PER_BUDGET + 1;
  return budget != 0 && batch < BATCH ? batch : BATCH;
}

/* The meter runs out at the next payment or the next sample, whichever comes first. */
static void wind_meter(lua_State *lua, int64_t prepaid, int64_t until_sample) {
  rpg_sandbox_state *state = rpg_sandbox_of(lua)->state;
  const int64_t left = prepaid < until_sample ? prepaid : until_sample;
  state->prepaid = prepaid - left;
  state->until_sample = until_sample - left;
  set_meter(lua, left);
}

void rpg_budget_reset_meter(lua_State *lua) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  sandbox->state->sampling.steps_left = 0;
  sandbox->state->sampling.cost_of_failure = 0;
  wind_meter(lua, (int64_t)batch_of(sandbox), rpg_sample_period(sandbox->state));
}

bool rpg_has_budget(const rpg_sandbox *sandbox) {
  return (rpg_in_callback(sandbox->world) || rpg_is_reloading(sandbox->world)) &&
         budget_of(sandbox) != 0;
}

/* From here on every budget check fails, so no __close handler gets anything done. */
static void run_meter_out(lua_State *lua) {
  wind_meter(lua, 0, rpg_sample_period(rpg_sandbox_of(lua)->state));
}

static void stop_script(lua_State *lua, const char *reason) {
  luaL_checkstack(lua, 2, NULL);
  run_meter_out(lua);
  lua_Debug frame;
  bool is_in_c =
      lua_getstack(lua, 0, &frame) && lua_getinfo(lua, "l", &frame) && frame.currentline < 0;
  luaL_where(lua, is_in_c ? 1 : 0);
  lua_pushstring(lua, reason);
  lua_concat(lua, 2);
  lua_error(lua);
}

static void stop_if_asked(lua_State *lua, const rpg_sandbox *sandbox) {
  if (sandbox->must_stop && !rpg_has_budget(sandbox) && sandbox->must_stop(lua))
    stop_script(lua, "the main script was interrupted");
}

/* A budget check has taken the meter below 0. */
static int pay(lua_State *lua) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  const int64_t batch = (int64_t)batch_of(sandbox);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  lua_getupvalue(lua, -1, 1);
  const int64_t overrun = -lua_tointeger(lua, -1);
  const int64_t owed = overrun - sandbox->state->prepaid;
  const int64_t paid = owed > 0 ? (owed / batch + 1) * batch : 0;
  const int64_t period = rpg_sample_period(sandbox->state);
  const int64_t until_sample = sandbox->state->until_sample - overrun;
  wind_meter(lua, paid - owed, until_sample < 0 || until_sample > period ? period : until_sample);
  const bool has_budget = rpg_has_budget(sandbox);
  if (!has_budget && paid > 0)
    stop_if_asked(lua, sandbox);
  if (has_budget)
    rpg_spend(lua, (uint64_t)paid);
  if (has_budget && until_sample < 0)
    rpg_begin_sample(lua, (uint64_t)overrun);
  return 0;
}

void rpg_charge_overhead_later(lua_State *lua, uint64_t work, uint64_t callers_share) {
  rpg_charge_overhead(rpg_sandbox_of(lua)->world, work, callers_share);
  if (rpg_is_over_budget(lua))
    run_meter_out(lua);
}

void rpg_budget_open(lua_State *lua) {
  rpg_sandbox_of(lua)->state->lua = rpgv_thread_of(lua)->shared_state;
  if (luaL_loadstring(lua, "") != LUA_OK)
    lua_error(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_keys_of(lua)->meter);
  rpg_sampling_open(lua);
  run_meter_out(lua);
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
  if (charge(sandbox, instructions))
    stop_script(lua, "ran too long without waiting: over its budget of instructions");
  if (instructions > 0) /* the others come with collections, which no recording repeats */
    stop_if_asked(lua, sandbox);
  rpg_need_stack(lua, sandbox);
}

void rpg_spend_overhead(lua_State *lua, uint64_t work) {
  rpg_charge_overhead(rpg_sandbox_of(lua)->world, work, work);
  rpg_spend(lua, 0);
}

bool rpg_is_over_budget(lua_State *lua) { return charge(rpg_sandbox_of(lua), 0); }

/* The collector does not look inside a string. */
static uint64_t collection_cost(const rpg_sandbox *sandbox) {
  const size_t bytes = rpg_world_memory(sandbox->world).script;
  return (bytes - sandbox->state->sampling.huge_string_bytes) / RPG_BYTES_COLLECTED_PER_INSTRUCTION;
}

void rpg_spend_on_collection(lua_State *lua) {
  rpg_spend_overhead(lua, collection_cost(rpg_sandbox_of(lua)));
}

void rpg_note_thread_variable(lua_State *lua, lua_State *const *variable) {
  rpg_sandbox_state *state = rpg_sandbox_of(lua)->state;
  assert(state->thread_count < RPG_THREAD_VARIABLES);
  state->threads[state->thread_count++] = variable;
}

/* Such a cycle runs no instruction, so only the allocator can end it. */
static bool is_in_call_cycle(const rpg_sandbox_state *state, size_t size) {
  for (int i = 0; i < state->thread_count; i++)
    if (*state->threads[i] &&
        rpgv_grows_by_call_cycle(*state->threads[i], size, &state->sampling.names))
      return true;
  return false;
}

static size_t nodes_in(int kind, size_t old_size, size_t size) {
  return kind == LUA_TNIL && old_size == 0 ? rpgv_nodes_in_block(size) : 0;
}

/* Rehashing is one step, so a table is refused a size that no budget could pay for. */
bool rpg_budget_allows_block(const rpg_sandbox *sandbox, int kind, size_t old_size, size_t size) {
  if (size < LARGE_BLOCK)
    return true;
  const bool is_too_much =
      is_in_call_cycle(sandbox->state, size) ||
      (rpg_has_budget(sandbox) && nodes_in(kind, old_size, size) > budget_of(sandbox) / NODE_COST);
  return !charge(sandbox, is_too_much ? UINT64_MAX : 0) && !is_too_much;
}

/* Only strings are so cheap that they can keep the collector going round a large heap. */
static void charge_collector_steps(const rpg_sandbox *sandbox, size_t new_bytes) {
  if (!sandbox->state->cache_misses.is_heap_large || !rpgv_is_collecting(sandbox->state->lua))
    return;
  const uint64_t visits = new_bytes / BYTES_PER_COLLECTOR_VISIT;
  const uint64_t of_cycle = collection_cost(sandbox);
  const uint64_t work = visits < of_cycle ? visits : of_cycle;
  rpg_charge_overhead(sandbox->world, work, work / CALLERS_PART_OF_VISITS);
}

/* A long string is made anew each time, unless it is a name, whose string the binding keeps. */
static void charge_string(const rpg_sandbox *sandbox, size_t size) {
  const size_t length = size - offsetof(rpgv_string, text) - 1;
  if (size >= RPG_HUGE_STRING)
    rpg_count_huge_string(sandbox->state, size, 1);
  charge_collector_steps(sandbox, size);
  if (length > RPG_MAX_NAME_LENGTH) {
    charge(sandbox, length / RPG_BYTES_COPIED_PER_INSTRUCTION);
    *rpg_tick_surcharge(sandbox->world) += length / FRESH_BYTES_PER_INSTRUCTION;
  }
}

/* A table that runs out of nodes puts each key into new ones. It also counts the items of its list
 * part, which it then resizes, if only to the same size. */
static uint64_t overhead_of_block(int kind, size_t old_size, size_t size) {
  const size_t nodes = nodes_in(kind, old_size, size);
  return nodes > 0          ? nodes * NODE_COST
         : size == old_size ? rpgv_items_in_block(size) / COUNTED_ITEMS_PER_INSTRUCTION
                            : size / RPG_BYTES_COPIED_PER_INSTRUCTION;
}

void rpg_budget_charge_block(const rpg_sandbox *sandbox, int kind, size_t old_size, size_t size) {
  if (kind == LUA_TSTRING) {
    charge_string(sandbox, size);
  } else if (kind == LUA_TNIL && rpgv_is_overflowed_stack(size)) {
    charge(sandbox, budget_of(sandbox) / OVERFLOWS_PER_BUDGET);
    *rpg_tick_surcharge(sandbox->world) += OVERFLOW_SURCHARGE;
  } else {
    const uint64_t cost = overhead_of_block(kind, old_size, size);
    const size_t nodes = nodes_in(kind, old_size, size);
    /* Any other new block is filled at a price of its own, as a buffer is by its string's. */
    const size_t fresh = old_size > 0 || nodes > 0 ? size - old_size : 0;
    rpg_charge_overhead(sandbox->world, cost + fresh / FRESH_BYTES_PER_INSTRUCTION, cost);
    rpg_charge_scattered_work(sandbox, nodes / 2); /* the keys moved */
  }
}

/* The callback's share has a ceiling, so that running out of memory is reported as that, and only a
 * script that keeps trying runs out of budget. */
bool rpg_budget_charge_refusal(const rpg_sandbox *sandbox) {
  const uint64_t cost = collection_cost(sandbox);
  const uint64_t ceiling = budget_of(sandbox) / REFUSALS_PER_BUDGET;
  const bool collects = rpg_allow_collection(sandbox->world, cost);
  rpg_charge_overhead(sandbox->world, collects ? cost : 0, cost < ceiling ? cost : ceiling);
  return collects;
}
