/* Searching a table for a border: a key, or 0, that is present while the next is not. */
#include "vm/borders.h"

#include "budget/memory.h"

static bool has_hints(lua_State *lua) { return lua_getallocf(lua, NULL) == rpg_memory_allocate; }

lua_Integer rpgv_hint_of(lua_State *lua, const rpgv_table *table) {
  return has_hints(lua) ? *rpgv_border_hint(table) : RPGV_NO_HINT;
}

void rpgv_set_hint(lua_State *lua, const rpgv_table *table, lua_Integer hint) {
  if (has_hints(lua))
    *rpgv_border_hint(table) = hint;
}

typedef struct search {
  lua_State *lua;
  rpgv_table *table;
  size_t array_size;
  uint64_t lookups;
} search;

static inline bool has_key(search *self, lua_Integer key) {
  self->lookups++;
  if ((lua_Unsigned)key <= self->array_size)
    return key == 0 || !rpgv_is_nil(self->table->array[key - 1]);
  return rpgv_node_count(self->table) > 0 &&
         !rpgv_is_nil(rpgv_get(self->lua, self->table, rpgv_of_integer(key)));
}

static lua_Integer bisect(search *self, lua_Integer present, lua_Integer absent) {
  while (absent - present > 1) {
    const lua_Integer middle = present + (absent - present) / 2;
    if (has_key(self, middle))
      present = middle;
    else
      absent = middle;
  }
  return present;
}

/* Upwards, in steps that double. */
static lua_Integer gallop(search *self, lua_Integer present) {
  for (lua_Unsigned step = 1; present < LUA_MAXINTEGER; step *= 2) {
    const bool has_room = step < (lua_Unsigned)(LUA_MAXINTEGER - present);
    const lua_Integer next = has_room ? present + (lua_Integer)step : LUA_MAXINTEGER;
    if (!has_key(self, next))
      return bisect(self, present, next);
    present = next;
  }
  return present;
}

/* The size that Lua would give the array: the largest power of two that the keys fill by more than
 * half. The count ends where they stop or grow sparse, but passes over a hole at the start. */
static lua_Integer estimate_size(search *self) {
  enum { LEAST_SIZE = 4 };
  lua_Integer best = 0;
  for (lua_Integer size = 1, key = 1, count = 0;; size *= 2) {
    const lua_Integer before = count;
    for (; key <= size; key++)
      count += has_key(self, key);
    best = count > size / 2 ? size : best;
    if (size >= LEAST_SIZE && (count == before || count <= size / 4))
      return best;
  }
}

static lua_Integer search_from(search *self, lua_Integer start) {
  if (start < LUA_MAXINTEGER && has_key(self, start + 1))
    return gallop(self, start + 1);
  if (has_key(self, start))
    return start;
  return has_key(self, start - 1) ? start - 1 : bisect(self, 0, start);
}

lua_Integer rpgv_find_border(lua_State *lua, rpgv_table *table, uint64_t *lookups) {
  search self = {lua, table, rpgv_array_size(table), 0};
  lua_Integer *hint = rpgv_border_hint(table);
  *hint = search_from(&self, *hint == RPGV_NO_HINT ? estimate_size(&self) : *hint);
  *lookups += self.lookups;
  return *hint;
}
