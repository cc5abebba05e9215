/* Writing a table: its contents, or its changes if it is content; and its layout. */

#include "base/outputs.h"
#include "content/lists.h"
#include "persist/writer.h"
#include "rpg/internal/sorting.h"
#include "vm/borders.h"
#include "vm/tables.h"

/* ---- Pairs, in an order that owes nothing to the layout ---- */

enum { PLAIN_KEY, ENTITY_KEY, CONTENT_KEY, STATE_KEY };

static int compare_entries(const void *left, const void *right) {
  const rpgl_ranked_pair *a = left;
  const rpgl_ranked_pair *b = right;
  if (a->rank != b->rank)
    return a->rank - b->rank;
  return a->rank == PLAIN_KEY ? rpgv_compare(a->pair.key, b->pair.key)
                              : (a->order > b->order) - (a->order < b->order);
}

static void make_room(rpgl_writer *out, size_t count) {
  if (count > out->entry_capacity) {
    out->entry_capacity = count > 2 * out->entry_capacity ? count : 2 * out->entry_capacity;
    out->entries = RPGL_WORK_NEW(&out->work, rpgl_ranked_pair, out->entry_capacity);
  }
}

static rpgl_path step_by(rpgv_value key) { return (rpgl_path){.route = RPGL_BY_FIELD, .key = key}; }

static bool is_savable(const rpgl_writer *out, rpgv_pair pair) {
  return !rpgl_flaw_of(out, pair.key) && !rpgl_flaw_of(out, pair.value);
}

/* False if a checksum skips it. */
static bool make_entry(const rpgl_writer *out, rpgv_pair pair, rpgl_ranked_pair *entry) {
  const char *flaw = rpgl_flaw_of(out, pair.key);
  if (flaw)
    rpgl_refuse_to_save(out, (rpgl_path){.route = RPGL_BY_VALUE}, "has a key that is", flaw);
  if (out->is_checksum && !is_savable(out, pair))
    return false;
  *entry = (rpgl_ranked_pair){pair, PLAIN_KEY, 0};
  if (rpgv_is_object(pair.key)) {
    rpgv_push(out->frame->lua, pair.key);
    if (rpg_lua_entity_number(out->frame->lua, -1, &entry->order)) {
      entry->rank = ENTITY_KEY;
    } else {
      entry->rank = rpgl_is_content(out->frame, pair.key) ? CONTENT_KEY : STATE_KEY;
      entry->order = rpgl_age_of(out, pair.key);
    }
    lua_pop(out->frame->lua, 1);
  }
  return true;
}

static void sort_entries(const rpgl_writer *out, size_t count) {
  if (count > 1)
    rpg_stable_sort(out->entries, count, sizeof *out->entries, compare_entries);
}

static void write_entry(rpgl_writer *out, const rpgl_ranked_pair *entry) {
  rpg_put_object(out->saving, NULL);
  rpgl_write_value(out, "key", entry->pair.key, step_by(entry->pair.key));
  rpgl_write_value(out, "value", entry->pair.value, step_by(entry->pair.key));
  rpg_put_end(out->saving);
  if (entry->rank == STATE_KEY)
    rpgl_reach(out, entry->pair.key)->is_key = true;
}

/* ---- Contents ---- */

static rpgv_value integer(size_t number) { return rpgv_of_integer((lua_Integer)number); }

static rpgv_value item_at(const rpgl_writer *out, rpgv_table *table, size_t index) {
  return index < rpgv_array_size(table) ? table->array[index]
                                        : rpgv_get(out->frame->lua, table, integer(index + 1));
}

static size_t write_items(rpgl_writer *out, rpgv_table *table) {
  size_t count = 0;
  for (rpgv_value item; !rpgv_is_nil(item = item_at(out, table, count));) {
    if (count++ == 0)
      rpg_put_array(out->saving, "items");
    rpgl_write_value(out, NULL, item, step_by(integer(count)));
  }
  if (count > 0)
    rpg_put_end(out->saving);
  return count;
}

static bool is_field(const rpgl_ranked_pair *entry) {
  const rpgv_value key = entry->pair.key;
  return rpgv_type(key) == LUA_TSTRING &&
         rpg_tree_takes_text(key.as.string->text, rpgv_length(key.as.string));
}

static void write_section(rpgl_writer *out, size_t count, bool of_fields) {
  bool is_begun = false;
  for (const rpgl_ranked_pair *entry = out->entries; count > 0; entry++, count--) {
    if (is_field(entry) != of_fields)
      continue;
    if (!is_begun) {
      (of_fields ? rpg_put_object : rpg_put_array)(out->saving, of_fields ? "fields" : "entries");
      is_begun = true;
    }
    if (of_fields) {
      rpgl_write_value(out, entry->pair.key.as.string->text, entry->pair.value,
                       step_by(entry->pair.key));
    } else {
      write_entry(out, entry);
    }
  }
  if (is_begun)
    rpg_put_end(out->saving);
}

static bool is_item(rpgv_value key, size_t item_count) {
  return key.tag == RPGV_INTEGER && (lua_Unsigned)key.as.integer - 1 < item_count;
}

static void write_contents(rpgl_writer *out, rpgv_table *table) {
  const size_t item_count = write_items(out, table);
  size_t count = 0;
  RPGV_EACH_PAIR (pair, table)
    count += !is_item(pair.at.key, item_count);
  make_room(out, count);
  count = 0;
  RPGV_EACH_PAIR (pair, table)
    count += !is_item(pair.at.key, item_count) && make_entry(out, pair.at, &out->entries[count]);
  sort_entries(out, count);
  write_section(out, count, true);
  write_section(out, count, false);
}

/* The metatable is no part of `data`, so a class gets no copy by this. */
static void write_metatable(rpgl_writer *out, rpgv_table *metatable) {
  const bool needs_copy = out->parent->needs_copy;
  out->parent->needs_copy = false;
  rpgl_write_value(out, "metatable", rpgv_of_table(metatable),
                   (rpgl_path){.route = RPGL_BY_METATABLE});
  out->parent->needs_copy = needs_copy;
}

static bool has_metatable_of(const rpgl_writer *out, const rpgv_table *table, int ref) {
  return table->metatable == rpgl_table_in_ref(out->frame, ref);
}

static bool has_hosts_field(const rpgl_writer *out, const rpgv_table *table) {
  RPGV_EACH_PAIR (pair, table)
    if (rpgl_is_hosts_field(out->frame, pair.at))
      return true;
  return false;
}

bool rpgl_is_blank(const rpgl_writer *out, rpgv_table *table) {
  RPGV_EACH_PAIR (pair, table)
    if (!out->is_checksum || is_savable(out, pair.at))
      return false;
  return !table->metatable && !rpgl_content_at(out->frame, table) &&
         !rpgl_has_own_hint(out, table) && !rpgl_is_transient(out->frame, rpgv_of_table(table));
}

void rpgl_write_table(rpgl_writer *out, rpgv_table *table) {
  const rpgl_binding *binding = out->frame->binding;
  lua_State *lua = out->frame->lua;
  if (rpgl_is_transient(out->frame, rpgv_of_table(table))) {
    rpg_put_flag(out->saving, "transient", true);
    if (table->metatable && !has_hosts_field(out, table->metatable)) /* it may refill a cache */
      write_metatable(out, table->metatable);
    return;
  }
  rpgv_push(lua, rpgv_of_table(table));
  rpg_put_text(out->saving, "view", rpgl_unwrap_view(lua, lua_gettop(lua)));
  table = rpgv_pop(lua).as.table;
  const bool is_parts = has_metatable_of(out, table, binding->parts_metatable_ref);
  const bool is_params = has_metatable_of(out, table, binding->params_metatable_ref);
  rpg_put_flag(out->saving, "parts", is_parts);
  rpg_put_flag(out->saving, "params", is_params);
  rpg_put_flag(out->saving, "outdated", !out->is_checksum && rpgl_is_outdated_item(out, table));
  if (table->metatable && !is_parts && !is_params)
    write_metatable(out, table->metatable);
  write_contents(out, table);
}

/* A load needs the items that the list had, if a patch rearranges it too. */
static void write_base(rpgl_writer *out, const rpgl_content *table) {
  const rpgl_sequence base = rpgl_sequence_of(&out->work, table->baseline.as.table);
  if (rpgl_is_rearranged(base, rpgl_sequence_of(&out->work, table->object.as.table))) {
    rpg_put_array(out->saving, "was");
    for (size_t i = 0; i < base.count; i++)
      rpgl_write_value(out, NULL, base.items[i], step_by(integer(i + 1)));
    rpg_put_end(out->saving);
  }
}

void rpgl_write_changes(rpgl_writer *out, const rpgl_content *table) {
  const rpgv_table *now = table->object.as.table;
  const size_t change_count = rpgl_list_changes(out->frame, table, NULL);
  rpgv_pair *changes = RPGL_WORK_NEW(&out->work, rpgv_pair, change_count);
  rpgl_list_changes(out->frame, table, changes);
  make_room(out, change_count);
  size_t count = 0;
  for (size_t i = 0; i < change_count; i++)
    count += make_entry(out, changes[i], &out->entries[count]);
  sort_entries(out, count);
  rpg_put_array(out->saving, "changes");
  for (size_t i = 0; i < count; i++)
    write_entry(out, &out->entries[i]);
  if (now->metatable != table->baseline.as.table->metatable ||
      rpgl_is_state_object(out->frame, rpgv_of_table(now->metatable))) {
    rpg_put_object(out->saving, NULL);
    write_metatable(out, now->metatable);
    rpg_put_end(out->saving);
  }
  rpg_put_end(out->saving);
  if (!out->is_checksum && !table->holds_state)
    write_base(out, table);
}

/* ---- Layouts ---- */

/* A table that is loaded gets the hint that a constructor of its items would give it. */
bool rpgl_has_own_hint(const rpgl_writer *out, rpgv_table *table) {
  if (out->is_checksum || !out->frame->is_sandbox)
    return false;
  size_t count = 0;
  while (!rpgv_is_nil(item_at(out, table, count)))
    count++;
  return *rpgv_border_hint(table) != (count > 0 ? (lua_Integer)count : RPGV_NO_HINT);
}

/* A table that only has names as keys is no list. */
static bool may_be_list(const rpgv_table *table) {
  bool has_names = false;
  for (size_t i = 0; i < rpgv_node_count(table); i++) {
    if (table->nodes[i].key_tag == RPGV_INTEGER)
      return true;
    has_names |= (table->nodes[i].value_tag & 15) != LUA_TNIL;
  }
  return table->limit > 0 || (rpgv_node_count(table) > 0 && !has_names);
}

bool rpgl_has_other_layout(const rpgl_writer *out, const rpgl_content *table) {
  lua_State *lua = out->frame->lua;
  const rpgv_table *now = table->object.as.table;
  const rpgv_table *before = table->baseline.as.table;
  return table->object.tag == RPGV_TABLE && table->baseline.tag == RPGV_TABLE &&
         (rpgv_hint_of(lua, now) != rpgv_hint_of(lua, before) ||
          ((may_be_list(now) || may_be_list(before)) && !rpgv_have_same_layout(lua, now, before)));
}

static void write_links(rpgl_writer *out, const rpgv_table *table) {
  rpgv_link link;
  for (size_t i = 0; i < rpgv_node_count(table); i++)
    if (!rpgv_link_at(table, i, &link))
      return;
  rpg_put_integer(out->saving, "last_free", (int64_t)rpgv_layout_of(table).last_free);
  rpg_put_array(out->saving, "keys");
  for (size_t i = 0; i < rpgv_node_count(table); i++) {
    rpgv_link_at(table, i, &link);
    rpgl_write_value(out, NULL,
                     rpgv_is_nil(link.key) ? (rpgv_value){.tag = LUA_TBOOLEAN} : link.key,
                     step_by(link.key));
  }
  rpg_put_end(out->saving);
  rpg_put_array(out->saving, "links");
  for (size_t i = 0; i < rpgv_node_count(table); i++)
    rpg_put_integer(out->saving, NULL, table->nodes[i].next);
  rpg_put_end(out->saving);
}

/* A checksum leaves it out: even reading `#` can change it. */
void rpgl_write_layout(rpgl_writer *out, rpgv_table *table) {
  const rpgv_layout layout = rpgv_layout_of(table);
  bool is_as_loaded = layout.node_count == 0;
  for (size_t i = 0; is_as_loaded && i < layout.array_size; i++)
    is_as_loaded = !rpgv_is_nil(table->array[i]) && layout.limit == layout.array_size;
  const bool has_hint = out->parent->is_content || rpgl_has_own_hint(out, table);
  if (out->is_checksum || (!has_hint && (is_as_loaded || !may_be_list(table))))
    return;
  rpg_put_object(out->saving, "layout");
  if (has_hint)
    rpgl_write_value(out, "border", rpgv_of_integer(rpgv_hint_of(out->frame->lua, table)),
                     (rpgl_path){.route = RPGL_BY_VALUE});
  rpg_put_integer(out->saving, "array", (int64_t)layout.array_size);
  if (layout.limit != layout.array_size)
    rpg_put_integer(out->saving, "limit", (int64_t)layout.limit);
  if (layout.node_count > 0) {
    rpg_put_integer(out->saving, "nodes", (int64_t)layout.node_count);
    write_links(out, table);
  }
  rpg_put_end(out->saving);
}
