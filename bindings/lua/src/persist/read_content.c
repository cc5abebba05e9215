/* Finding the content that a save names in today's scripts, and giving it the save's state. */
#include <string.h>

#include "api/definitions.h"
#include "api/entities.h"
#include "content/lists.h"
#include "content/loading.h"
#include "persist/reader.h"
#include "vm/tables.h"

enum { NAME_SIZE = 512, STEPS_SHOWN = 8 };

/* ---- Names ---- */

static rpgv_value read_plain(rpgl_loader *in, rpg_branch saved) {
  if (saved.value.kind == RPG_TREE_OBJECT && rpg_branch_member(&saved, "object").node)
    rpg_branch_reject(&saved, "an object is no name");
  return rpg_branch_is_sound(&saved) ? rpgl_read_saved(in, saved) : RPGV_NIL;
}

/* `*parent` is the position of the object that it goes on from, and stays as it is if there is
 * none. */
static rpgl_path read_path(rpgl_loader *in, size_t position, size_t *parent) {
  const rpg_branch saved = rpgl_saved_object(in, position);
  const rpg_branch name = rpg_branch_member(&saved, "content");
  rpg_branch_has_only(&name, " by of in name among called ");
  const rpg_branch scope = rpg_branch_member(&name, "in");
  const rpg_branch key = rpg_branch_member(&name, "name");
  rpgl_path path = {.route = rpg_branch_choice(rpg_branch_member(&name, "by"), rpgl_route_words)};
  if (path.route >= RPGL_BY_FIELD ||
      (path.route == RPGL_BY_LOCAL && rpg_branch_member(&name, "of").node))
    *parent = (size_t)rpg_branch_integer(rpg_branch_member(&name, "of"), 0, (int64_t)position - 1);
  if (path.route == RPGL_BY_ITEM) {
    const rpg_branch called = rpg_branch_member(&name, "called");
    path.among = (uint32_t)rpg_branch_integer(rpg_branch_member(&name, "among"), 0, INT32_MAX);
    path.scope = called.node ? read_plain(in, called) : RPGV_NIL;
  } else {
    path.scope = rpgl_keep_text(in, scope.node ? rpg_branch_text(scope) : "");
  }
  path.key = key.node ? read_plain(in, key) : RPGV_NIL;
  return path;
}

static void describe(rpgl_loader *in, size_t position, int steps, char *text) {
  size_t parent = 0;
  const rpgl_path path = read_path(in, position, &parent);
  if (path.route >= RPGL_BY_FIELD && steps > 0 && rpg_branch_is_sound(&in->list))
    describe(in, parent, steps - 1, text);
  rpgl_describe_step(text, NAME_SIZE, path);
}

const char *rpgl_push_saved_name(rpgl_loader *in, size_t position) {
  char text[NAME_SIZE] = "";
  describe(in, position, STEPS_SHOWN, text);
  return lua_pushstring(in->frame->lua, text);
}

/* The options name definitions first of all, so any other name follows them only if it is gone. */
static rpgl_content *follow_renamed(rpgl_loader *in, rpgl_path path, bool *is_dropped) {
  const bool is_definition = path.route == RPGL_BY_DEFINITION;
  rpgl_content *found = is_definition ? NULL : rpgl_follow_path(in->frame, path);
  if (found || rpgv_type(path.key) != LUA_TSTRING)
    return found;
  rpg_definition_kind kind = 0;
  const char *name = is_definition && rpgl_find_definition_kind(path.scope.as.string->text, &kind)
                         ? rpg_loading_rename(in->loading, kind, path.key.as.string->text)
                         : rpg_loading_rename_any(in->loading, path.key.as.string->text);
  *is_dropped |= !name;
  path.key = name ? rpgl_keep_text(in, name) : path.key;
  return name ? rpgl_follow_path(in->frame, path) : NULL;
}

static bool has_state(const rpg_branch *saved) {
  return rpg_branch_member(saved, "changes").node ||
         rpg_branch_flag(rpg_branch_member(saved, "changed"));
}

static bool is_of_saved_kind(const rpgl_object *object, const rpg_branch *saved) {
  const rpgl_content *record = object->content;
  const bool is_table =
      rpg_branch_member(saved, "changes").node || rpg_branch_member(saved, "layout").node;
  return record && (record->upvalue != 0) == object->is_variable &&
         (!is_table || record->object.tag == RPGV_TABLE);
}

static void warn_of_lost_state(rpgl_loader *in, size_t position) {
  lua_State *lua = in->frame->lua;
  rpg_warn(in->frame->world,
           lua_pushfstring(lua,
                           "the save has state for %s, which is gone from the scripts; it is left "
                           "out (`rename` gives a new name, and `drop` says that this is meant)",
                           rpgl_push_saved_name(in, position)));
  lua_pop(lua, 2);
}

static void find_content(rpgl_loader *in, size_t position, const rpg_branch *saved) {
  rpgl_object *object = &in->objects[position];
  size_t parent = position;
  rpgl_path path = read_path(in, position, &parent);
  if (!rpg_branch_is_sound(saved))
    return;
  const bool has_parent = path.route >= RPGL_BY_FIELD;
  bool is_dropped = has_parent && in->objects[parent].state == RPGL_DROPPED;
  path.parent = parent < position ? in->objects[parent].namesake : NULL;
  object->content = follow_renamed(in, path, &is_dropped);
  object->may_have_moved =
      rpgl_may_have_moved(path) || (has_parent && in->objects[parent].may_have_moved);
  rpgl_code *code = object->may_have_moved ? rpgl_code_at_top(in, saved) : NULL;
  object->content =
      code ? rpgl_find_moved_function(&in->work, code, object->content) : object->content;
  const bool is_found = is_of_saved_kind(object, saved);
  object->namesake = is_found ? object->content : NULL;
  if (is_found && !(in->is_import && rpg_branch_flag(rpg_branch_member(saved, "own")))) {
    object->state = RPGL_MADE;
    object->is_reached = true;
    object->upvalue = object->content->upvalue;
    object->holder = object->is_variable ? object->content->object.as.closure : NULL;
    rpgv_push(in->frame->lua, object->content->object);
    lua_rawseti(in->frame->lua, in->values, (lua_Integer)position + 1);
    return;
  }
  object->content = NULL;
  if (!rpg_branch_flag(rpg_branch_member(saved, "copied"))) {
    object->state = is_dropped ? RPGL_DROPPED : RPGL_MISSING;
    if (!is_dropped && has_state(saved))
      warn_of_lost_state(in, position);
  }
}

void rpgl_find_saved_content(rpgl_loader *in) {
  for (size_t i = 0; i < in->count; i++) {
    const rpg_branch saved = in->objects[i].is_plain ? (rpg_branch){0} : rpgl_saved_object(in, i);
    if (saved.node && rpg_branch_member(&saved, "content").node)
      find_content(in, i, &saved);
  }
}

/* ---- Changes. The log has, for each, a record and a table with what that held before. ---- */

/* Exchanges the table's contents, or the variable's value and the first item, with `other`'s. */
static void exchange(lua_State *lua, const rpgl_content *record, rpgv_table *other) {
  if (record->upvalue) {
    const rpgv_value former = *rpgl_upvalue_of(record)->value;
    rpgv_push(lua, former);
    rpgl_set_upvalue(lua, record->object.as.closure, record->upvalue, other->array[0]);
    rpgv_set(lua, other, (rpgv_value){{.integer = 1}, RPGV_INTEGER}, former);
    lua_pop(lua, 1);
  } else {
    rpgv_exchange(lua, record->object.as.table, other);
  }
}

/* Pops the table that holds the new contents. */
static void change(rpgl_frame *frame, rpgl_content *record) {
  lua_State *lua = frame->lua;
  int *log_ref = &frame->binding->content.undo_ref;
  if (rpgl_push_ref(lua, *log_ref) != LUA_TTABLE) {
    lua_newtable(lua);
    lua_copy(lua, -1, -2);
    rpgl_store(lua, log_ref);
  }
  lua_createtable(lua, 2, 0);
  lua_pushlightuserdata(lua, record);
  lua_rawseti(lua, -2, 1);
  lua_pushvalue(lua, -3);
  lua_rawseti(lua, -2, 2);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  exchange(lua, record, rpgv_at(lua, -2).as.table);
  lua_pop(lua, 2);
}

static void set_variable(rpgl_frame *frame, rpgl_content *record, rpgv_value value) {
  lua_createtable(frame->lua, 1, 0);
  rpgv_push(frame->lua, value);
  lua_rawseti(frame->lua, -2, 1);
  change(frame, record);
}

/* ---- Entities in baselines ----
 * A variable or field that holds an entity is in every save that its scripts write. So one that the
 * save leaves alone is new, and its entity is not the one that has the same id in the save. Each
 * holds a placeholder until the save has had its turn. */

static const rpgv_value PLACEHOLDER = {{.object = (void *)&PLACEHOLDER}, LUA_TLIGHTUSERDATA};

/* The world's handle, whose number is 0, is the same after any load. */
static uint64_t entity_number(const rpgl_frame *frame, rpgv_value value) {
  uint64_t number = 0;
  if (rpgv_type(value) == LUA_TUSERDATA) {
    rpgv_push(frame->lua, value);
    rpg_lua_entity_number(frame->lua, -1, &number);
    lua_pop(frame->lua, 1);
  }
  return number;
}

static rpgv_value reverted(const rpgl_frame *frame, rpgv_value baseline) {
  return entity_number(frame, baseline) != 0 ? PLACEHOLDER : baseline;
}

static rpgv_value push_despawned(rpgl_frame *frame, rpgv_value entity) {
  rpgv_push(frame->lua, entity);
  rpgl_push_entity_name(frame, -1);
  const char *name = rpgv_pop(frame->lua).as.string->text;
  lua_pop(frame->lua, 1);
  rpgl_push_entity_handle(frame, RPGL_STALE_ID, entity_number(frame, entity), name);
  return rpgv_at(frame->lua, -1);
}

void rpgl_replace_placeholders(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  RPGL_EACH_CONTENT (record, frame->binding) {
    if (record->upvalue && rpgv_is_same(*rpgl_upvalue_of(record)->value, PLACEHOLDER)) {
      rpgl_set_upvalue(lua, record->object.as.closure, record->upvalue,
                       push_despawned(frame, record->baseline));
      lua_pop(lua, 1);
    } else if (record->holds_state && rpgl_is_tracked_table(frame, record)) {
      RPGV_EACH_PAIR (pair, record->baseline.as.table) {
        if (rpgv_is_same(rpgv_get(lua, record->object.as.table, pair.at.key), PLACEHOLDER)) {
          rpgv_set(lua, record->object.as.table, pair.at.key, push_despawned(frame, pair.at.value));
          lua_pop(lua, 1);
        }
      }
    }
  }
}

/* ---- Reverting ---- */

static void revert_table(rpgl_frame *frame, rpgl_content *record) {
  rpgv_table *table = rpgl_push_unchanged(frame, record);
  RPGV_EACH_PAIR (pair, table)
    if (record->holds_state && rpgv_type(pair.at.value) == LUA_TUSERDATA)
      rpgv_set(frame->lua, table, pair.at.key, reverted(frame, pair.at.value));
  RPGV_EACH_PAIR (pair, record->object.as.table)
    if (rpgl_is_hosts_field(frame, pair.at))
      rpgv_set(frame->lua, table, pair.at.key, pair.at.value);
  change(frame, record);
}

void rpgl_revert_content(rpgl_frame *frame) {
  RPGL_EACH_CONTENT (record, frame->binding)
    if (record->upvalue && rpgl_has_state(frame, record))
      set_variable(frame, record, reverted(frame, record->baseline));
    else if (rpgl_is_tracked_table(frame, record) &&
             (rpgl_has_state(frame, record) ||
              !rpgv_have_same_layout(frame->lua, record->object.as.table,
                                     record->baseline.as.table)))
      revert_table(frame, record);
}

/* ---- Lists ---- */

/* The object that a saved value refers to, if it is gone from the scripts; else null. */
static rpgl_object *missing_object(const rpgl_loader *in, rpg_branch saved) {
  size_t position = 0;
  const bool is_object = saved.value.kind == RPG_TREE_OBJECT &&
                         rpg_branch_member(&saved, "object").node &&
                         rpgl_read_position(in, rpg_branch_member(&saved, "object"), &position);
  return is_object && in->objects[position].state == RPGL_MISSING ? &in->objects[position] : NULL;
}

static rpgl_sequence read_base(rpgl_loader *in, const rpg_branch *was) {
  rpgl_sequence base = {RPGL_WORK_NEW(&in->work, rpgv_value, was->value.size + 1), 0};
  EACH_ITEM (item, was) {
    rpgl_object *missing = missing_object(in, item);
    if (missing)
      rpgl_note(&in->work, missing, base.items);
    base.items[base.count++] = missing ? RPGV_NIL : rpgl_read_saved(in, item);
  }
  return base;
}

/* The list as it was at the save. An item that the patch has taken out of it is nil. */
static rpgl_sequence read_played(rpgl_loader *in, rpgl_sequence base, const rpg_branch *changes) {
  const size_t room = base.count + changes->value.size;
  const rpgl_sequence played = {RPGL_WORK_NEW(&in->work, rpgv_value, room + 1), room};
  memcpy(played.items, base.items, base.count * sizeof *base.items);
  EACH_ITEM (entry, changes) {
    const rpg_branch key = rpg_branch_member(&entry, "key");
    const rpg_branch value = rpg_branch_member(&entry, "value");
    if (key.value.kind == RPG_TREE_INTEGER) {
      const int64_t position = rpg_branch_integer(key, 1, (int64_t)room);
      const rpgl_object *missing = missing_object(in, value);
      const bool is_taken_out = missing && rpgl_recall(&in->work, missing) == base.items;
      played.items[rpg_branch_is_sound(&key) ? position - 1 : 0] =
          is_taken_out ? RPGV_NIL : rpgl_read_saved(in, value);
    }
  }
  return played;
}

/* False if the changes to its items are to be applied key by key. */
static bool merge_items(rpgl_loader *in, const rpg_branch *saved, const rpgl_content *record) {
  const rpg_branch was = rpg_branch_member(saved, "was");
  const rpg_branch changes = rpg_branch_member(saved, "changes");
  if (!was.node || record->holds_state)
    return false;
  const rpgl_sequence base = read_base(in, &was);
  const rpgl_sequence patched = rpgl_sequence_of(&in->work, record->object.as.table);
  if (!rpgl_is_rearranged(base, patched))
    return false;
  rpgl_set_items(in->frame->lua, record->object.as.table,
                 rpgl_merge_lists(&in->work, base, read_played(in, base, &changes), patched));
  return true;
}

void rpgl_fill_content(rpgl_loader *in, const rpg_branch *saved, rpgl_content *record) {
  rpgl_frame *frame = in->frame;
  const rpg_branch changes = rpg_branch_member(saved, "changes");
  if (record->upvalue && has_state(saved))
    set_variable(frame, record, rpgl_read_saved(in, rpg_branch_member(saved, "value")));
  if (!rpgl_is_tracked_table(frame, record) ||
      (!changes.node && !rpg_branch_member(saved, "layout").node))
    return;
  revert_table(frame, record);
  const bool is_merged = merge_items(in, saved, record);
  rpgv_push(frame->lua, record->object);
  EACH_ITEM (entry, &changes)
    if (rpg_branch_member(&entry, "metatable").node)
      rpgl_read_metatable(in, rpg_branch_member(&entry, "metatable"));
    else if (!is_merged || rpg_branch_member(&entry, "key").value.kind != RPG_TREE_INTEGER)
      rpgl_read_entry(in, &entry);
  if (!is_merged)
    rpgl_read_layout(in, saved, record->object.as.table);
  lua_pop(frame->lua, 1);
}

void rpgl_end_content_load(rpgl_binding *binding, bool succeeded) {
  lua_State *lua = binding->spare;
  if (rpgl_push_ref(lua, binding->content.undo_ref) == LUA_TTABLE && !succeeded) {
    for (lua_Integer i = (lua_Integer)lua_rawlen(lua, 1); i > 0; i--) {
      lua_rawgeti(lua, 1, i);
      const rpgv_value *entry = rpgv_pop(lua).as.table->array;
      exchange(lua, entry[0].as.object, entry[1].as.table);
    }
  }
  lua_pushboolean(lua, false);
  rpgl_store(lua, &binding->content.undo_ref);
  lua_settop(lua, 0);
}

/* ---- Content that only the save had ---- */

void rpgl_adopt(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  if (rpgl_push_ref(lua, frame->binding->content.adopted_ref) != LUA_TTABLE) {
    lua_newtable(lua);
    lua_copy(lua, -1, -2);
    rpgl_store(lua, &frame->binding->content.adopted_ref);
  }
  lua_pushvalue(lua, -2);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  lua_pop(lua, 1);
}

static void note_adopted(rpgl_frame *frame, void *unused) {
  (void)unused;
  lua_State *lua = frame->lua;
  rpgl_push_ref(lua, frame->binding->content.adopted_ref);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
    rpgl_note_callback(frame, lua_gettop(lua));
    lua_pop(lua, 1);
  }
}

void rpgl_end_adoptions(rpgl_binding *binding, bool succeeded) {
  rpgl_content_set *content = &binding->content;
  rpgl_push_ref(binding->spare, content->adopted_ref);
  const bool has_any = lua_rawlen(binding->spare, -1) > 0;
  lua_pop(binding->spare, 1);
  if (succeeded && has_any && !content->is_loading && rpgl_try(binding, note_adopted, NULL))
    rpgl_end_main_script(binding, NULL);
  lua_pushboolean(binding->spare, false);
  rpgl_store(binding->spare, &content->adopted_ref);
}
