#include "state/buffers.h"

#include "state/budget.h"

void rpg_make_room_for_block(lua_State *lua, size_t size) {
  const rpg_runtime *runtime = rpg_runtime_of(lua);
  if (rpg_script_has_room(runtime->world, size))
    return;
  rpg_budget_charge_refusal(runtime);
  rpg_spend(lua, 0);
  lua_gc(lua, LUA_GCCOLLECT);
}
