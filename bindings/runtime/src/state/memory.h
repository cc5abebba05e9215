/* Lua's heap in the world's block, and the serial number that gives an object's age. */
#ifndef RPG_RUNTIME_MEMORY_H
#define RPG_RUNTIME_MEMORY_H

#include "runtime_state.h"

/* Makes the runtime's half that lives in the block. False if memory is out. */
bool rpg_memory_open(rpg_runtime *runtime);
/* A lua_Alloc whose context is the runtime. */
void *rpg_memory_allocate(void *context, void *block, size_t old_size, size_t new_size);
/* Of a table, function, userdata or thread: lower for an older one, and never used again. */
uint64_t rpg_serial(lua_State *lua, int index);

/* One that no object has; and giving one to a table, function or userdata in place of its own. */
uint64_t rpg_new_serial(lua_State *lua);
void rpg_set_serial(lua_State *lua, int index, uint64_t serial);

#endif
