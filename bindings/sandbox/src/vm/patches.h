/* Bytecode patches that make a script run alike on every machine and release of Lua 5.4.
 *
 * No instruction is added or removed, so lines and scopes stay as they are.  */
#ifndef RPG_SANDBOX_VM_PATCHES_H
#define RPG_SANDBOX_VM_PATCHES_H

#include "vm/values.h"

/* Each covers the functions inside `proto` too. */

/* For a chunk that has not run yet, in which the exponent of each `^` that is not to be left to the
 * C library has a `#` before it. Takes those out again, and has their `^` call `__pow`, on numbers
 * too. Also repairs what some releases miscompile. */
void rpgv_patch(const rpgv_proto *proto);
/* Whether Lua 5.4.4 may have miscompiled a `1 | (a or b)` in it. */
bool rpgv_may_have_wrong_bitwise(const rpgv_proto *proto);
/* Whether it has more than `limit` indexings in a row, as in `a.b.c`. */
bool rpgv_has_longer_chain(const rpgv_proto *proto, int limit);

/* For a `__pow` in C. Sets `name` and `namewhat` to what Lua's own message would call the operand,
 * which is 1 or 2. `name` is null if there is none. */
void rpgv_name_power_operand(lua_State *lua, int operand, lua_Debug *record);

#endif
