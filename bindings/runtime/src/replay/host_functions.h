/* `rpg.host`: the functions that the game offers to its scripts. */
#ifndef RPG_RUNTIME_HOST_FUNCTIONS_H
#define RPG_RUNTIME_HOST_FUNCTIONS_H

#include "rpg/internal/lua.h"
#include "runtime_state.h"

typedef struct rpg_host_function {
  char *name;
  rpg_host_fn *function; /* null for one that only a recording knows */
  void *context;
} rpg_host_function;

/* Gives the module at that index its `host`. */
void rpg_host_functions_open(lua_State *lua, int module);
/* Lists a function by this name unless there is one. Null if memory is out. */
rpg_host_function *rpg_host_functions_name(rpg_timeline *timeline, const char *name);
void rpg_host_functions_close(rpg_timeline *timeline);

/* For saves. */
extern const rpg_native_closure rpg_host_function_closure;

#endif
