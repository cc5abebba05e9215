#include "budget/buffers.h"

#include "budget/budget.h"

void rpg_make_room_for_block(lua_State *lua, size_t size) {
  const rpg_sandbox *sandbox = rpg_sandbox_of(lua);
  if (rpg_script_has_room(sandbox->world, size))
    return;
  rpg_budget_charge_refusal(sandbox);
  rpg_spend(lua, 0);
  lua_gc(lua, LUA_GCCOLLECT);
}
