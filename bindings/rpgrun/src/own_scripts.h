/* The Lua in lua/, which is built into the program. */
#ifndef RPGRUN_OWN_SCRIPTS_H
#define RPGRUN_OWN_SCRIPTS_H

#include <lauxlib.h>
#include <lua.h>

/* Pushes lua/NAME.lua as a function, or raises an error. Its frames count as the standard
 * library's, so that errors and definitions are put down to the script that called it. */
void push_own_script(lua_State *lua, const char *name);

#endif
