/* The two halves of rpg_compile_script(), between which a chunk can be dumped and loaded. */
#ifndef RPG_SANDBOX_COMPILER_COMPILING_H
#define RPG_SANDBOX_COMPILER_COMPILING_H

#include "state.h"

/* Pushes a chunk or a message, and gives Lua's status. The state's sandbox need have only `limits`.
 * The cost is added to `*bill`, or charged at once if that is null. */
int rpg_compile_chunk(lua_State *lua, rpg_bytes text, const char *chunk_name, uint64_t *bill);
/* Replaces such a chunk, on top, with the script's function. */
void rpg_link_chunk(lua_State *lua, int environment);

#endif
