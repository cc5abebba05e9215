/* The standard library, through the host's own `require`. */
#ifndef RPG_ATTACHED_LIBRARY_H
#define RPG_ATTACHED_LIBRARY_H

struct lua_State;

/* Adds "rpg" and the library's modules to `package.preload`, but replaces none. */
void rpg_attached_offer_modules(struct lua_State *lua);
/* A loader: runs the module of the library that its first argument names. */
int rpg_attached_load_module(struct lua_State *lua);
/* Takes the library's modules out of `package.loaded`, since a reset took their definitions. */
void rpg_attached_forget_library(struct lua_State *lua);

#endif
