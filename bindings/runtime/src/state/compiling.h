/* From a script's text to its function: rewriting, budget checks, Lua's compiler, and patches. */
#ifndef RPG_RUNTIME_COMPILING_H
#define RPG_RUNTIME_COMPILING_H

#include "runtime_state.h"

/* As luaL_loadbufferx() for text, but with budget checks unless the budget is 0. `environment` is
 * the index of the chunk's _ENV, or 0 for the globals. Lack of memory may be raised instead of
 * returned. */
int rpg_compile_script(lua_State *lua, rpg_bytes text, const char *chunk_name, int environment);

#endif
