/* Making a sandbox, and what it does between ticks. */
#include "budget/budget.h"
#include "budget/memory.h"
#include "library/library.h"
#include "vm/borders.h"
#include "vm/tables.h"

_Static_assert(LUA_VERSION_NUM == 504 && LUA_VERSION_RELEASE_NUM >= 50404 &&
                   LUA_VERSION_RELEASE_NUM != 50405 && LUA_VERSION_RELEASE_NUM != 50407,
               "this needs Lua 5.4.4, 5.4.6, 5.4.8 or a later 5.4");
_Static_assert(sizeof(lua_Integer) == sizeof(int64_t) && LUA_FLOAT_TYPE == LUA_FLOAT_DOUBLE,
               "this needs a Lua with 64-bit integers and doubles, so without LUA_32BITS");

lua_State *rpg_sandbox_new_state(rpg_sandbox *sandbox) {
  return rpg_memory_open(sandbox) ? rpgv_new_pinned_state(rpg_memory_allocate, sandbox) : NULL;
}

static void set_collector_pace(lua_State *lua) {
  /* Lua's own pace does a large heap's whole cycle in a dozen ticks, each several times as long as
   * the rest. This is its slowest, which spreads one over hundreds, and still keeps up. */
  enum { USUAL_PAUSE = 0, WORK_PER_ALLOCATION = 4, LOG2_OF_BYTES_BETWEEN_STEPS = 11 };
  lua_gc(lua, LUA_GCINC, USUAL_PAUSE, WORK_PER_ALLOCATION, LOG2_OF_BYTES_BETWEEN_STEPS);
  /* Little of what the libraries and a small game's scripts make is garbage. A step of negative
   * size is a credit, which puts the first cycle off. */
  enum { KIB_BEFORE_FIRST_CYCLE = 384 };
  lua_gc(lua, LUA_GCSTEP, -KIB_BEFORE_FIRST_CYCLE);
}

/* Whether rpgv_block_at() and rpgv_border_hint() find what the allocator has just written. */
static bool finds_stamps(lua_State *lua) {
  lua_newtable(lua);
  lua_newthread(lua);
  const uint64_t last = rpg_sandbox_of(lua)->state->last_serial;
  const bool is_found = rpg_serial(lua, -2) == last - 1 && rpg_serial(lua, -1) == last &&
                        *rpgv_border_hint(lua_topointer(lua, -2)) == RPGV_NO_HINT;
  lua_pop(lua, 2);
  return is_found;
}

/* The libraries and a small game's scripts would grow it to this, in a dozen steps. */
static void enlarge_registry(lua_State *lua) {
  enum { REFS = 256, OTHER_KEYS = 32 };
  rpgv_lay_out(lua, rpgv_at(lua, LUA_REGISTRYINDEX).as.table,
               &(rpgv_layout){.array_size = REFS, .limit = REFS, .node_count = OTHER_KEYS});
}

void rpg_sandbox_prepare(lua_State *lua) {
  if (!rpg_sandbox_of(lua)->facts.is_known || !finds_stamps(lua))
    luaL_error(lua, "this Lua's data structures are not those of Lua 5.4.4 to 5.4.8");
  enlarge_registry(lua);
  rpg_budget_open(lua);
  set_collector_pace(lua);
}

void rpg_sandbox_begin_tick(lua_State *lua) { rpg_budget_reset_meter(lua); }

void rpg_sandbox_end_tick(lua_State *lua) { rpg_library_forget_walks(lua); }
