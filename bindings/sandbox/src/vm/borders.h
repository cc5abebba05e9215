/* `#` of a table, from its contents and from the border that was found last.
 *
 * A list with holes has several borders. Lua picks one by the size of the table's array, which
 * changes when its nodes run out, and so follows the addresses of keys and the timing of the
 * collector. Here the search starts from a hint, one number that a save can hold. A constructor
 * sets it to the number of its items, so `#{1, nil, 3}` is what Lua would give. */
#ifndef RPG_SANDBOX_VM_BORDERS_H
#define RPG_SANDBOX_VM_BORDERS_H

#include "vm/values.h"

enum { RPGV_NO_HINT = -1 };

/* Only for a table in a sandbox, whose allocator leaves room for the hint after it. */
static inline lua_Integer *rpgv_border_hint(const rpgv_table *table) {
  return (lua_Integer *)(table + 1);
}

/* For any Lua state. A table in a host's own has no hint, and takes none. */
lua_Integer rpgv_hint_of(lua_State *lua, const rpgv_table *table);
void rpgv_set_hint(lua_State *lua, const rpgv_table *table, lua_Integer hint);

/* Makes the result the table's hint, and adds the number of keys that it has looked up to
 * `*lookups`. That is constant while a list grows or shrinks by one item, logarithmic if by more,
 * and linear the one time that there is no hint. It needs three free slots on the stack. */
lua_Integer rpgv_find_border(lua_State *lua, rpgv_table *table, uint64_t *lookups);

#endif
