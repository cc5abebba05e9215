/* Reading, copying and rebuilding a table's layout. */
#include "vm/tables.h"

#include "vm/borders.h"

#include <string.h>

static bool is_vacant(const rpgv_node *node) { return (node->value_tag & 15) == LUA_TNIL; }

rpgv_layout rpgv_layout_of(const rpgv_table *table) {
  return (rpgv_layout){rpgv_array_size(table), table->limit, rpgv_node_count(table),
                       table->last_free ? (size_t)(table->last_free - table->nodes) : 0, NULL};
}

/* The collector may kill a removed key that is an object at any time, so all such count as dead. */
bool rpgv_link_at(const rpgv_table *table, size_t node, rpgv_link *link) {
  const rpgv_node *at = &table->nodes[node];
  *link = (rpgv_link){{at->key, at->key_tag}, at->next};
  if (at->key_tag == RPGV_INTEGER || at->key_tag == LUA_TNIL)
    return true;
  if (is_vacant(at)) {
    link->key = (rpgv_value){.tag = RPGV_TRUE};
    return true;
  }
  return rpgv_type(link->key) == LUA_TSTRING;
}

static bool have_same_sizes(const rpgv_table *a, const rpgv_layout *b) {
  return rpgv_array_size(a) == b->array_size && rpgv_node_count(a) == b->node_count;
}

bool rpgv_have_same_layout(lua_State *lua, const rpgv_table *a, const rpgv_table *b) {
  const rpgv_layout layout = rpgv_layout_of(b);
  bool is_same = have_same_sizes(a, &layout) && a->limit == layout.limit &&
                 rpgv_hint_of(lua, a) == rpgv_hint_of(lua, b) &&
                 rpgv_layout_of(a).last_free == layout.last_free;
  for (size_t i = 0; is_same && i < layout.node_count; i++) {
    rpgv_link in_a;
    rpgv_link in_b;
    rpgv_link_at(a, i, &in_a);
    rpgv_link_at(b, i, &in_b);
    is_same = in_a.next == in_b.next && rpgv_is_same(in_a.key, in_b.key);
  }
  return is_same;
}

bool rpgv_are_identical(const rpgv_table *a, const rpgv_table *b) {
  size_t slot = 0;
  rpgv_pair other;
  RPGV_EACH_PAIR (pair, a)
    if (!rpgv_next(b, &slot, &other) || !rpgv_is_same(pair.at.key, other.key) ||
        !rpgv_is_same(pair.at.value, other.value))
      return false;
  return !rpgv_next(b, &slot, &other) && a->metatable == b->metatable;
}

/* ---- Copying ---- */

/* For a table whose contents were written directly: the collector may have passed it already.
 * Storing each object again through the API lets Lua's write barrier see it. */
static void run_write_barrier(lua_State *lua, rpgv_table *table) {
  for (size_t i = 0; i < rpgv_node_count(table); i++) {
    rpgv_node *node = &table->nodes[i];
    if (is_vacant(node) && (node->key_tag & RPGV_COLLECTED))
      node->key_tag = RPGV_DEAD_KEY;
  }
  if (!rpgv_is_black(table))
    return;
  const unsigned limit = table->limit; /* storing may raise it */
  RPGV_EACH_PAIR (pair, table) {
    if (pair.at.key.tag & RPGV_COLLECTED)
      rpgv_set(lua, table, pair.at.key, pair.at.key);
    if ((pair.at.key.tag | pair.at.value.tag) & RPGV_COLLECTED)
      rpgv_set(lua, table, pair.at.key, pair.at.value);
  }
  table->limit = limit;
}

/* Lua looks for `__gc` unless the metatable's flags say that it has none. */
void rpgv_set_metatable(lua_State *lua, rpgv_table *table, rpgv_table *metatable) {
  rpgv_push(lua, rpgv_of_table(table));
  rpgv_push(lua, rpgv_of_table(metatable));
  const unsigned char flags = metatable ? metatable->flags : 0;
  if (metatable)
    metatable->flags |= RPGV_LACKS_GC;
  lua_setmetatable(lua, -2);
  if (metatable)
    metatable->flags = flags;
  lua_pop(lua, 1);
}

static void take_parts(rpgv_table *table, const rpgv_table *from) {
  table->flags = from->flags;
  table->log2_of_node_count = from->log2_of_node_count;
  table->limit = from->limit;
  table->array = from->array;
  table->nodes = from->nodes;
  table->last_free = from->last_free;
}

static void exchange_parts(lua_State *lua, rpgv_table *a, rpgv_table *b) {
  const rpgv_table former = *a;
  take_parts(a, b);
  take_parts(b, &former);
  rpgv_set_metatable(lua, a, b->metatable);
  rpgv_set_metatable(lua, b, former.metatable);
  run_write_barrier(lua, a);
  run_write_barrier(lua, b);
}

void rpgv_exchange(lua_State *lua, rpgv_table *a, rpgv_table *b) {
  const lua_Integer hint = rpgv_hint_of(lua, a);
  rpgv_set_hint(lua, a, rpgv_hint_of(lua, b));
  rpgv_set_hint(lua, b, hint);
  exchange_parts(lua, a, b);
}

static rpgv_table *push_table(lua_State *lua, const rpgv_layout *layout) {
  lua_createtable(lua, (int)layout->array_size, (int)layout->node_count);
  return rpgv_at(lua, -1).as.table;
}

rpgv_table *rpgv_push_copy(lua_State *lua, const rpgv_table *table) {
  const rpgv_layout layout = rpgv_layout_of(table);
  rpgv_table *copy = push_table(lua, &layout);
  if (layout.array_size > 0)
    memcpy(copy->array, table->array, layout.array_size * sizeof *copy->array);
  if (layout.node_count > 0) {
    memcpy(copy->nodes, table->nodes, layout.node_count * sizeof *copy->nodes);
    copy->last_free = copy->nodes + layout.last_free;
  }
  copy->flags = table->flags;
  copy->limit = table->limit;
  rpgv_set_hint(lua, copy, rpgv_hint_of(lua, table));
  rpgv_set_metatable(lua, copy, table->metatable);
  run_write_barrier(lua, copy);
  return copy;
}

/* ---- Laying out ---- */

/* Lua relies on this: chains end, never join, and leave the free nodes out. `marks` is all zeros.
 */
static bool has_sound_chains(const rpgv_layout *layout, unsigned char *marks) {
  const rpgv_link *links = layout->links;
  for (size_t i = 0; i < layout->node_count; i++) {
    const size_t next = i + (size_t)links[i].next;
    if (next != i && (next >= layout->node_count || rpgv_is_nil(links[i].key) ||
                      rpgv_is_nil(links[next].key) || marks[next]++ > 0))
      return false;
  }
  size_t in_chains = 0; /* a ring has no first node, and so is not counted */
  for (size_t first = 0; first < layout->node_count; first++) {
    for (size_t i = first; marks[first] == 0; i += (size_t)links[i].next) {
      in_chains++;
      if (links[i].next == 0)
        break;
    }
  }
  return in_chains == layout->node_count && layout->last_free <= layout->node_count;
}

static bool is_in_array(const rpgv_layout *layout, rpgv_value key) {
  return key.tag == RPGV_INTEGER && (lua_Unsigned)key.as.integer - 1 < layout->array_size;
}

/* Writes the nodes of `table` as the links say, with the values that `contents` has. */
static void place_nodes(lua_State *lua, rpgv_table *table, rpgv_table *contents,
                        const rpgv_layout *layout) {
  for (size_t i = 0; i < layout->node_count; i++) {
    rpgv_value key = layout->links[i].key;
    const bool is_key = key.tag == RPGV_INTEGER || rpgv_type(key) == LUA_TSTRING;
    const rpgv_value value =
        is_key && !is_in_array(layout, key) ? rpgv_get(lua, contents, key) : RPGV_NIL;
    if (rpgv_is_nil(value) && !rpgv_is_nil(key) && key.tag != RPGV_INTEGER)
      key = (rpgv_value){.tag = RPGV_DEAD_KEY};
    table->nodes[i] = (rpgv_node){value.as, rpgv_is_nil(value) ? RPGV_EMPTY : value.tag, key.tag,
                                  layout->links[i].next, key.as};
  }
  table->last_free = table->nodes + layout->last_free;
  table->flags &= RPGV_SIZE_IS_ABOVE_LIMIT;
}

size_t rpgv_pair_count(const rpgv_table *table) {
  size_t count = 0;
  RPGV_EACH_PAIR (pair, table)
    count++;
  return count;
}

/* Whether a lookup finds each pair, and the table has no others. */
static bool holds_just(lua_State *lua, rpgv_table *table, const rpgv_table *contents) {
  RPGV_EACH_PAIR (pair, contents)
    if (!rpgv_is_same(rpgv_get(lua, table, pair.at.key), pair.at.value))
      return false;
  return rpgv_pair_count(table) == rpgv_pair_count(contents);
}

/* Pushes a table with the contents, in that layout. False, with nothing pushed, if they do not fit
 * its links. */
static bool push_laid_out(lua_State *lua, rpgv_table *contents, const rpgv_layout *layout) {
  rpgv_table *table = push_table(lua, layout);
  const bool has_links = layout->links && layout->node_count > 0;
  RPGV_EACH_PAIR (pair, contents)
    if (!has_links || is_in_array(layout, pair.at.key))
      rpgv_set(lua, table, pair.at.key, pair.at.value);
  if (!has_links)
    return true;
  unsigned char *marks = lua_newuserdatauv(lua, layout->node_count, 0);
  memset(marks, 0, layout->node_count);
  bool fits = have_same_sizes(table, layout) && has_sound_chains(layout, marks);
  if (fits) {
    place_nodes(lua, table, contents, layout);
    fits = holds_just(lua, table, contents);
    if (!fits) /* the collector has not been told of its contents */
      memset(table->nodes, 0, layout->node_count * sizeof *table->nodes);
  }
  lua_pop(lua, fits ? 1 : 2);
  return fits;
}

void rpgv_lay_out(lua_State *lua, rpgv_table *table, const rpgv_layout *layout) {
  if (layout->links || !have_same_sizes(table, layout)) {
    rpgv_layout sizes = *layout;
    sizes.links = NULL;
    if (!push_laid_out(lua, table, layout))
      push_laid_out(lua, table, &sizes);
    rpgv_table *laid_out = rpgv_at(lua, -1).as.table;
    rpgv_set_metatable(lua, laid_out, table->metatable);
    exchange_parts(lua, table, laid_out);
    lua_pop(lua, 1);
  }
  const size_t size = rpgv_array_size(table);
  const bool can_be_less = (size & (size - 1)) == 0 && layout->limit > size / 2;
  const bool is_less = can_be_less && layout->limit < size;
  table->limit = (unsigned)(is_less ? layout->limit : size);
  table->flags =
      (table->flags & ~RPGV_SIZE_IS_ABOVE_LIMIT) | (is_less ? RPGV_SIZE_IS_ABOVE_LIMIT : 0);
}
