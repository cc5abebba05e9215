/* `require`: Lua's libraries and the host's modules, which last, and content, which a reset
 * forgets. */
#ifndef RPG_RUNTIME_REQUIRE_H
#define RPG_RUNTIME_REQUIRE_H

#include <lua.h>

/* Adds `require` to the table on top. What is in the registry's LUA_LOADED_TABLE lasts. */
void rpg_require_open(lua_State *lua);
void rpg_require_forget_content(lua_State *lua);
/* These two are for rpg_lua_host. */
int rpg_require(lua_State *lua);
void rpg_require_push_content(void *context, lua_State *lua);

#endif
