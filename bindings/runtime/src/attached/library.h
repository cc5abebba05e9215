/* The standard library, through the host's own `require`. */
#ifndef RPG_RUNTIME_ATTACHED_LIBRARY_H
#define RPG_RUNTIME_ATTACHED_LIBRARY_H

struct lua_State;

/* A loader: runs the module of the library that its first argument names. */
int rpg_attached_load_module(struct lua_State *lua);

#endif
