/* The length of a value, as `#`, `rawlen` and the table functions give it (vm/borders.h). */
#include "budget/memory.h"
#include "library/library.h"
#include "vm/borders.h"

/* The lookups of an ordinary `#` are paid for with the operator. */
enum { LOOKUPS_PER_INSTRUCTION = 4 };

static lua_Integer border_of(lua_State *lua, rpgv_table *table) {
  uint64_t lookups = 0;
  const lua_Integer border = rpgv_find_border(lua, table, &lookups);
  if (lookups >= LOOKUPS_PER_INSTRUCTION)
    rpg_charge(rpg_sandbox_of(lua)->world, lookups / LOOKUPS_PER_INSTRUCTION);
  return border;
}

static bool has_length_metamethod(lua_State *lua, const rpgv_table *table) {
  if (!table->metatable)
    return false;
  lua_pushliteral(lua, "__len");
  return !rpgv_is_nil(rpgv_get(lua, table->metatable, rpgv_pop(lua)));
}

bool rpg_find_border(lua_State *lua, rpgv_value value, lua_Integer *border) {
  if (value.tag != RPGV_TABLE || has_length_metamethod(lua, value.as.table))
    return false;
  *border = border_of(lua, value.as.table);
  return true;
}

lua_Integer rpg_length_of(lua_State *lua, int index) {
  lua_Integer border = 0;
  return rpg_find_border(lua, rpgv_at(lua, index), &border) ? border : luaL_len(lua, index);
}

int rpg_library_raw_length(lua_State *lua) {
  if (!lua_istable(lua, 1))
    return rpg_call_stock(lua);
  lua_pushinteger(lua, border_of(lua, rpgv_at(lua, 1).as.table));
  return 1;
}

void rpg_note_list_size(rpgv_table *list) {
  *rpgv_border_hint(list) = (lua_Integer)rpgv_array_size(list);
}

void rpg_create_list(lua_State *lua, int size) {
  lua_createtable(lua, size, 0);
  if (size > 0 && lua_getallocf(lua, NULL) == rpg_memory_allocate)
    rpg_note_list_size(rpgv_at(lua, -1).as.table);
}
