/* Lua seeds its string hashes from the clock and from addresses, and `next` follows the hashes. */
#ifndef RPG_SANDBOX_HASH_SEED_H
#define RPG_SANDBOX_HASH_SEED_H

#include <lua.h>
#include <stdbool.h>

/* As lua_newstate(), with a fixed seed if this Lua's layout is one that is known. */
lua_State *rpg_new_pinned_state(lua_Alloc allocate, void *context);
/* Whether a second state, which Lua would seed differently, orders its keys as this one does. */
bool rpg_hash_seed_is_pinned(lua_State *lua);

#endif
