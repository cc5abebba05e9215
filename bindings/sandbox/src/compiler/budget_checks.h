/* Budget checks: the code with which scripts count their own instructions.
 *
 * Before a script is compiled, a budget check is written into each function, each loop and each
 * long run of statements:
 *
 *   while hp > 0 do        while hp > 0 do ;do local n=_RPG_LEFT-2 _RPG_LEFT=n
 *     hp = hp - 1                              if n<0 then _RPG_PAY() end end
 *   end                      hp = hp - 1
 *                          end
 *
 * Lua's count hook does the same job, but makes every instruction more than twice as slow. No line
 * is added, so messages keep their places. */
#ifndef RPG_SANDBOX_COMPILER_BUDGET_CHECKS_H
#define RPG_SANDBOX_COMPILER_BUDGET_CHECKS_H

#include "state.h"

/* As luaL_loadbufferx() for text. It pushes a function for rpg_budget_connect(), or else a message,
 * which may speak of the budget checks. Lack of memory may be raised instead of returned.
 * `bill` is as for rpg_compile_chunk(). */
int rpg_compile_with_budget_checks(lua_State *lua, rpg_bytes text, const char *chunk_name,
                                   uint64_t *bill);

#endif
