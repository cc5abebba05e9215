/* Lua's heap in the world's block, and the serial number that gives an object's age. */
#ifndef RPG_SANDBOX_MEMORY_H
#define RPG_SANDBOX_MEMORY_H

#include "state.h"

/* Makes the sandbox's state. False if memory is out. */
bool rpg_memory_open(rpg_sandbox *sandbox);
/* A lua_Alloc whose context is the sandbox. */
void *rpg_memory_allocate(void *context, void *block, size_t old_size, size_t new_size);

#endif
