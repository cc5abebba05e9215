/* The files that are built into the program. */
#ifndef RPGRUN_OWN_FILES_H
#define RPGRUN_OWN_FILES_H

#include "rpg/internal/embedded.h"

#include <lauxlib.h>
#include <lua.h>

/* Null if the table has none of that path. */
const rpg_embedded_file *find_embedded(const rpg_embedded_file *table, const char *path);
/* Pushes lua/NAME.lua as a function, or raises an error. Its frames count as the standard
 * library's, so that errors and definitions are put down to the script that called it. */
void push_own_script(lua_State *lua, const char *name);

#endif
