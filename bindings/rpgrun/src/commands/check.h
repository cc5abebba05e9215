/* Loading a script as `rpgrun check` does, for another command. */
#ifndef RPGRUN_CHECK_H
#define RPGRUN_CHECK_H

#include "command_line.h"

#include <lua.h>

/* Adds to the CheckHost (lua/check/main.lua) on top of the stack. It may raise an error. */
typedef void extend_check_fn(lua_State *lua, rpg_world *world, void *context);

/* Prints the script's errors, and says whether it had none. */
bool load_as_checked(const request *asked, const char *script, extend_check_fn *extend,
                     void *context);

#endif
