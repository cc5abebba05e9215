/* Rewrites of a script's text that keep its meaning and its lines, and steer Lua's compiler:
 *
 *   a ^ b              a ^# b             Lua would fold constants with the C library's pow(). The
 *                                         `#` is taken out of the bytecode again.
 *   _ENV <const> =     _ENV <const>, _RPG_NIL =    Lua 5.4.4 corrupts memory if _ENV is a constant
 *                                         that it can fold, and folds only the last name of a list.
 *   1 | (a or b)       1 | ({(a or b)})[1]    Lua 5.4.4 can jump past the loading of the 1. This is
 *                                         slower, and so done only on request. */
#ifndef RPG_SANDBOX_REWRITING_H
#define RPG_SANDBOX_REWRITING_H

#include "state.h"

/* Pushes the string that the result lies in, or nil if the result is `text` itself. */
rpg_bytes rpg_push_rewritten(lua_State *lua, rpg_bytes text, bool guards_bitwise);

#endif
