/* Copying and rebuilding a table together with its layout.
 *
 * The layout decides when a table next grows, which a script is charged for. In a host's own Lua
 * state it also decides which border `#` finds. A sandbox has a hint for that (vm/borders.h). */
#ifndef RPG_SANDBOX_VM_TABLES_H
#define RPG_SANDBOX_VM_TABLES_H

#include "vm/values.h"

typedef struct rpgv_link {
  /* An integer or a string. Nil: the node is free. True: it held another key, now removed. */
  rpgv_value key;
  int next;
} rpgv_link;

typedef struct rpgv_layout {
  size_t array_size, limit;
  size_t node_count, last_free;
  const rpgv_link *links; /* one for each node, or null to leave their order to Lua */
} rpgv_layout;

/* Without `links`. */
rpgv_layout rpgv_layout_of(const rpgv_table *table);
/* False if the node has a key of another type. */
bool rpgv_link_at(const rpgv_table *table, size_t node, rpgv_link *link);
/* It compares their hints too. */
bool rpgv_have_same_layout(lua_State *lua, const rpgv_table *a, const rpgv_table *b);
/* A quick test for a table and a copy of it: false means only that they may differ. */
bool rpgv_are_identical(const rpgv_table *a, const rpgv_table *b);

/* Keeps the table's contents, and gives it as much of the layout as fits them. Any layout is safe.
 */
void rpgv_lay_out(lua_State *lua, rpgv_table *table, const rpgv_layout *layout);
/* With the same layout, hint and metatable. */
rpgv_table *rpgv_push_copy(lua_State *lua, const rpgv_table *table);

/* These neither allocate nor raise. The first exchanges all that a copy has. */
void rpgv_exchange(lua_State *lua, rpgv_table *a, rpgv_table *b);
/* As lua_setmetatable(), but a `__gc` in it is never called. It may be null. */
void rpgv_set_metatable(lua_State *lua, rpgv_table *table, rpgv_table *metatable);

/* ---- Noticing new keys ---- */

/* A table's flag that caches "as a metatable, it has no __gc". Lua clears it whenever a key is
 * added, and sets it only in setmetatable. So it can serve as a mark that a new key removes. */
enum { RPGV_LACKS_GC = 1 << 2 };

/* A marked table, and its parts at the time: rpgv_exchange() replaces those, flags and all. */
typedef struct rpgv_mark {
  const rpgv_table *table;
  const void *array, *nodes;
} rpgv_mark;

static inline bool rpgv_is_marked(const rpgv_table *table) { return table->flags & RPGV_LACKS_GC; }

static inline rpgv_mark rpgv_mark_table(rpgv_table *table) {
  table->flags |= RPGV_LACKS_GC;
  return (rpgv_mark){table, table->array, table->nodes};
}

static inline bool rpgv_has_no_new_key(rpgv_mark mark) {
  return rpgv_is_marked(mark.table) && mark.table->array == mark.array &&
         mark.table->nodes == mark.nodes;
}

/* The values of the keys from 1 to rpgv_array_size(). */
static inline const rpgv_value *rpgv_array_of(const rpgv_table *table) { return table->array; }

/* As lua_rawgetp(), without the stack. */
static inline rpgv_value rpgv_get_by_address(const rpgv_table *table, const void *address) {
  const unsigned last = (1U << table->log2_of_node_count) - 1;
  const rpgv_node *node = &table->nodes[(unsigned)(uintptr_t)address % (last | 1)];
  for (; node->key_tag != LUA_TLIGHTUSERDATA || node->key.object != address; node += node->next)
    if (node->next == 0)
      return RPGV_NIL;
  return (node->value_tag & 15) == LUA_TNIL ? RPGV_NIL : (rpgv_value){node->value, node->value_tag};
}

/* Whether the collector has been through it in this cycle, and so needs a write barrier. */
static inline bool rpgv_is_black(const rpgv_table *table) { return (table->marked & 32) != 0; }

#endif
