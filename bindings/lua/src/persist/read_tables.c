/* Reading a table: its contents and its layout. */

#include "base/outputs.h"
#include "persist/reader.h"
#include "vm/borders.h"
#include "vm/tables.h"

/* Lua's own limit is higher, but no save that may be loaded fills more. */
enum { MOST_SLOTS = 1 << 28 };

static size_t read_size(const rpg_branch *object, const char *key, size_t otherwise) {
  const rpg_branch size = rpg_branch_member(object, key);
  return size.node ? (size_t)rpg_branch_integer(size, 0, MOST_SLOTS) : otherwise;
}

void rpgl_set_default_hint(const rpgl_frame *frame, size_t item_count) {
  if (item_count > 0)
    rpgv_set_hint(frame->lua, rpgv_at(frame->lua, -1).as.table, (lua_Integer)item_count);
}

void rpgl_push_saved_table(rpgl_frame *frame, const rpg_branch *saved) {
  lua_State *lua = frame->lua;
  rpg_branch_has_only(saved, " items fields entries metatable layout view parts params transient "
                             "outdated content copied own changes was ");
  const rpg_branch layout = rpg_branch_member(saved, "layout");
  const rpg_branch view = rpg_branch_member(saved, "view");
  const size_t item_count = rpg_branch_member(saved, "items").value.size;
  const size_t other_count = rpg_branch_member(saved, "fields").value.size +
                             rpg_branch_member(saved, "entries").value.size;
  lua_createtable(lua, rpgl_size_hint(layout.node ? read_size(&layout, "array", 0) : item_count),
                  rpgl_size_hint(layout.node ? read_size(&layout, "nodes", 0) : other_count));
  rpgl_set_default_hint(frame, item_count);
  const bool is_parts = rpg_branch_flag(rpg_branch_member(saved, "parts"));
  if (is_parts || rpg_branch_flag(rpg_branch_member(saved, "params"))) {
    rpgl_push_ref(lua, is_parts ? frame->binding->parts_metatable_ref
                                : frame->binding->params_metatable_ref);
    lua_setmetatable(lua, -2);
  }
  if (rpg_branch_flag(rpg_branch_member(saved, "transient")))
    rpgl_set_transient(frame, false);
  if (view.node)
    rpgl_wrap_in_view(frame, rpg_branch_text(view));
}

void rpgl_read_entry(rpgl_loader *in, const rpg_branch *entry) {
  lua_State *lua = in->frame->lua;
  rpg_branch_has_only(entry, " key value ");
  const bool has_key = rpgl_push_saved(in, rpg_branch_member(entry, "key")) != LUA_TNIL;
  if (has_key && !lua_rawequal(lua, -1, -1))
    rpg_branch_reject(entry, "its key is not a number");
  if (has_key && rpg_branch_is_sound(entry)) {
    rpgl_push_saved(in, rpg_branch_member(entry, "value"));
    lua_rawset(lua, -3);
  } else {
    lua_pop(lua, 1);
  }
}

void rpgl_read_metatable(rpgl_loader *in, rpg_branch saved) {
  lua_State *lua = in->frame->lua;
  const rpgv_value metatable = rpgl_read_saved(in, saved);
  if (metatable.tag == RPGV_TABLE || rpgv_is_nil(metatable)) {
    rpgv_set_metatable(lua, rpgv_at(lua, -1).as.table,
                       rpgv_is_nil(metatable) ? NULL : metatable.as.table);
  } else {
    rpg_branch_reject(&saved, "it is no table");
  }
}

/* Pushes their memory. Null unless there is one for each node. */
static const rpgv_link *push_links(rpgl_loader *in, const rpg_branch *layout, size_t count) {
  const rpg_branch keys = rpg_branch_member(layout, "keys");
  const rpg_branch distances = rpg_branch_member(layout, "links");
  const bool is_complete = keys.value.size == count && distances.value.size == count;
  rpgv_link *links = lua_newuserdatauv(in->frame->lua, is_complete ? count * sizeof *links : 0, 0);
  if (!is_complete || count == 0)
    return NULL;
  EACH_ITEM (key, &keys) {
    links[key.index].key = rpgl_read_saved(in, key);
    if (links[key.index].key.tag == LUA_TBOOLEAN)
      links[key.index].key = RPGV_NIL;
  }
  EACH_ITEM (distance, &distances)
    links[distance.index].next = (int)rpg_branch_integer(distance, -MOST_SLOTS, MOST_SLOTS);
  return rpg_branch_is_sound(layout) ? links : NULL;
}

/* The search for a border can start from any hint, so it need not fit the table. */
static void read_hint(rpgl_loader *in, rpg_branch saved, const rpgv_table *table) {
  const rpgv_value hint = rpgl_read_saved(in, saved);
  if (hint.tag != RPGV_INTEGER || hint.as.integer < RPGV_NO_HINT)
    rpg_branch_reject(&saved, "it must be a whole number, from -1");
  else
    rpgv_set_hint(in->frame->lua, table, hint.as.integer);
}

void rpgl_read_layout(rpgl_loader *in, const rpg_branch *saved, rpgv_table *table) {
  const rpg_branch branch = rpg_branch_member(saved, "layout");
  if (!branch.node ||
      !rpg_branch_has_only(&branch, " border array limit nodes last_free keys links "))
    return;
  if (rpg_branch_member(&branch, "border").node)
    read_hint(in, rpg_branch_member(&branch, "border"), table);
  rpgv_layout layout = {.array_size = read_size(&branch, "array", 0),
                        .node_count = read_size(&branch, "nodes", 0),
                        .last_free = read_size(&branch, "last_free", 0)};
  layout.limit = read_size(&branch, "limit", layout.array_size);
  layout.links = push_links(in, &branch, layout.node_count);
  rpgv_lay_out(in->frame->lua, table, &layout);
  lua_pop(in->frame->lua, 1);
}

void rpgl_fill_table(rpgl_loader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  const rpg_branch items = rpg_branch_member(saved, "items");
  const rpg_branch fields = rpg_branch_member(saved, "fields");
  const bool is_plain = in->objects[saved->index].is_plain;
  if (!is_plain && rpg_branch_member(saved, "view").node)
    rpgl_unwrap_view(lua, lua_gettop(lua));
  EACH_ITEM (item, &items) {
    rpgl_push_saved(in, item);
    lua_rawseti(lua, -2, (lua_Integer)item.index + 1);
  }
  for (rpg_branch field = {0}; rpg_branch_next_member(&fields, &field);) {
    lua_pushstring(lua, field.key);
    rpgl_push_saved(in, field);
    lua_rawset(lua, -3);
  }
  if (is_plain)
    return;
  const rpg_branch entries = rpg_branch_member(saved, "entries");
  const rpg_branch metatable = rpg_branch_member(saved, "metatable");
  EACH_ITEM (entry, &entries)
    rpgl_read_entry(in, &entry);
  if (metatable.node)
    rpgl_read_metatable(in, metatable);
  rpgl_read_layout(in, saved, rpgv_at(lua, -1).as.table);
}
