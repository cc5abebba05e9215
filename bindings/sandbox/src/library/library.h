/* Lua's standard library as scripts get it: confined, repeatable, and charged to their budget. */
#ifndef RPG_SANDBOX_LIBRARY_LIBRARY_H
#define RPG_SANDBOX_LIBRARY_LIBRARY_H

#include "state.h"

/* Writing out a float, or numbering an object; an integer takes a third as long. */
#define RPG_CONVERSION_COST 30

/* Each replaces functions of the stock library's table, which is on top of the stack. */
void rpg_library_amend_base(lua_State *lua);
void rpg_library_amend_math(lua_State *lua);
void rpg_library_amend_string(lua_State *lua);
void rpg_library_amend_search(lua_State *lua);
void rpg_library_amend_table(lua_State *lua);
void rpg_library_amend_utf8(lua_State *lua);

int rpg_library_next(lua_State *lua);
int rpg_library_pairs(lua_State *lua);
int rpg_library_raw_length(lua_State *lua);
/* The `__pow` of numbers and strings. */
int rpg_library_power(lua_State *lua);
/* What guards call (vm/guards.h). */
int rpg_library_guard(lua_State *lua);
/* Gives a metatable with only `__lt` its `__le`. */
void rpg_library_complete_order(lua_State *lua, int metatable);
/* Ends the walks with `next`, so that none depends on what a save does not hold. */
void rpg_library_forget_walks(lua_State *lua);
/* Before a table is set as a metatable, which would hide from `next` that it has a new key. */
void rpg_library_note_metatable(lua_State *lua, int index);

/* False unless the value is a table without `__len`. */
bool rpg_find_border(lua_State *lua, rpgv_value value, lua_Integer *border);
/* As luaL_len(), with the border that `#` finds. */
lua_Integer rpg_length_of(lua_State *lua, int index);
/* For a list that has been made with room for just its items, some of which may be nil. */
void rpg_note_list_size(rpgv_table *list);

/* Rewrites argument 1, a format of string.pack, to name the sizes that differ between systems. */
void rpg_fix_packing_sizes(lua_State *lua);

/* Replaces the stock function `name`, in the table on top, with `wrapper`, which goes on to it
 * through rpg_call_stock(). */
void rpg_wrap_stock(lua_State *lua, const char *name, lua_CFunction wrapper);
int rpg_call_stock(lua_State *lua);
/* Removes these functions, up to a null, from the table on top. */
void rpg_withhold(lua_State *lua, const char *const *names);
/* Pays for reading all of the first two arguments, where they are strings. */
void rpg_spend_on_strings(lua_State *lua);
/* The wrapper for a stock function that reads those strings. */
int rpg_read_strings_then_call_stock(lua_State *lua);

/* What turning the value into text is charged. */
uint64_t rpg_conversion_cost(lua_State *lua, int index);
/* As luaL_checklstring(), with the same text for any NaN. */
const char *rpg_check_text(lua_State *lua, int argument, size_t *length);
/* Whether the value has an address that Lua would show. */
bool rpg_is_object(lua_State *lua, int index);
/* The offset of a position from 1 (or from the end, if negative) in a string: 0 if it is
 * before the string, and above `length` if it is beyond the string's end. */
size_t rpg_string_offset(lua_Integer position, size_t length);

#endif
