/* An attached runtime: the script API in a Lua 5.4 state that the host already has.
 *
 * It leaves the state's allocator, hooks, globals and libraries alone, so it has no sandbox,
 * budgets, ordered `pairs` or snapshots. A state has one world, which it frees when it closes. Link
 * rpg::runtime and the host's own Lua: the shared library's Lua is another. */
#ifndef RPG_ATTACHED_H
#define RPG_ATTACHED_H

#include "rpg/world.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* The loader for `require "rpg"` and luaL_requiref(). It returns the same module each time, and
 * makes the world with the defaults if the state has none. */
RPG_API int luaopen_rpg(struct lua_State *lua);

/* Makes the state's world from `def`, which may be null, and lets `require "rpg"` find its module.
 * Its limits on instructions are ignored. It never raises. Fails as rpg_world_create() does, with
 * RPG_ERROR_STATE if the state has a world, and with RPG_ERROR_LIMIT if Lua has no memory. */
RPG_API rpg_status rpg_attached_create(struct lua_State *lua, const rpg_world_def *def);

/* The state's world, or null. It never raises. The state owns the world: tick it and change it as
 * any other, but not from a finalizer, and reset or load it only through the module. It logs
 * through lua_warning() until rpg_set_log() is called. */
RPG_API rpg_world *rpg_attached_world(struct lua_State *lua);

#ifdef __cplusplus
}
#endif
#endif
