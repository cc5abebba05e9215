#include "state/budget.h"

#include <string.h>

/* A prime, so that the hook does not keep landing on the same instruction of a loop. */
#define HOOK_PERIOD 997
/* A callback that is over its budget still gets smaller blocks: its report is made of them. */
#define LARGE_BLOCK ((size_t)64 << 10)
#define LONG_STRING ((size_t)16 << 10)
/* What a frame's weight is made of: only some of its instructions compare strings or pass `...`. */
#define COMPARED_BYTES_PER_WEIGHT 2048
#define VARARGS_PER_WEIGHT 64
#define COLLECTED_BYTES_PER_INSTRUCTION 16
/* Refused allocations that one callback can go on from. */
#define REFUSALS_PER_BUDGET 16

static uint64_t budget_of(const rpg_runtime *runtime) {
  return runtime->def.world.limits.call_instructions;
}

/* Work is paid for before it is done, so more than a whole budget is never done at all, and must
 * not count as an overload of the tick. */
static bool charge(const rpg_runtime *runtime, uint64_t instructions) {
  uint64_t budget = budget_of(runtime);
  return budget != 0 &&
         rpg_charge(runtime->world, instructions > budget ? budget + 1 : instructions);
}

static int hook_period(const rpg_runtime *runtime) {
  return budget_of(runtime) < HOOK_PERIOD ? (int)budget_of(runtime) : HOOK_PERIOD;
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
static uint64_t frame_weight(const rpg_runtime *runtime, lua_State *lua, const lua_Debug *frame) {
  uint64_t weight = 1 + vararg_weight(lua, frame);
  return runtime->play->has_made_long_string ? weight + comparison_weight(lua, frame) : weight;
}

static void count_instructions(lua_State *lua, lua_Debug *frame) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  int counted = lua_gethookcount(lua);
  rpg_spend(lua, (uint64_t)counted * frame_weight(runtime, lua, frame));
  if (counted != hook_period(runtime)) /* an earlier call on this thread went over its budget */
    rpg_budget_watch(runtime, lua);
}

void rpg_budget_watch(const rpg_runtime *runtime, lua_State *thread) {
  if (budget_of(runtime) != 0)
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, hook_period(runtime));
}

void rpg_spend(lua_State *lua, uint64_t instructions) {
  if (!charge(rpg_runtime_of(lua), instructions))
    return;
  /* From here on every instruction fails, so no __close handler gets anything done. */
  lua_sethook(lua, count_instructions, LUA_MASKCOUNT, 1);
  lua_Debug frame;
  bool is_in_c =
      lua_getstack(lua, 0, &frame) && lua_getinfo(lua, "l", &frame) && frame.currentline < 0;
  lua_checkstack(lua, 2);
  luaL_where(lua, is_in_c ? 1 : 0);
  lua_pushliteral(lua, "ran too long without waiting: over its budget of instructions");
  lua_concat(lua, 2);
  lua_error(lua);
}

bool rpg_is_over_budget(lua_State *lua) { return charge(rpg_runtime_of(lua), 0); }

static uint64_t collection_cost(const rpg_runtime *runtime) {
  return rpg_world_memory(runtime->world).script / COLLECTED_BYTES_PER_INSTRUCTION;
}

void rpg_spend_on_collection(lua_State *lua) {
  rpg_spend(lua, collection_cost(rpg_runtime_of(lua)));
}

bool rpg_budget_allows_block(const rpg_runtime *runtime, size_t size) {
  return size < LARGE_BLOCK || !charge(runtime, 0);
}

void rpg_budget_charge_block(const rpg_runtime *runtime, size_t size, bool is_string) {
  if (is_string && size >= LONG_STRING)
    runtime->play->has_made_long_string = true;
  charge(runtime, size / RPG_BYTES_COPIED_PER_INSTRUCTION);
}

/* Lua answers a refusal with a full collection. The charge has a ceiling, so that running out of
 * memory is reported as that, and only a script that keeps trying runs out of budget. */
void rpg_budget_charge_refusal(const rpg_runtime *runtime) {
  uint64_t cost = collection_cost(runtime);
  uint64_t ceiling = budget_of(runtime) / REFUSALS_PER_BUDGET;
  charge(runtime, cost < ceiling ? cost : ceiling);
}
