/* Finding the content that a save names in today's scripts, and giving it the save's state. */
#include "api/definitions.h"
#include "saves/reader.h"
#include "vm/tables.h"

enum { NAME_SIZE = 512, STEPS_SHOWN = 8 };

/* ---- Names ---- */

static rpgv_value read_plain(rpgl_loader *in, rpg_branch saved) {
  if (saved.value.kind == RPG_TREE_OBJECT && rpg_branch_member(&saved, "object").node) {
    rpg_branch_reject(&saved, "an object is no name");
  }
  return rpg_branch_is_sound(&saved) ? rpgl_read_saved(in, saved) : RPGV_NIL;
}

/* `*parent` is the position of the object that it goes on from, if its route has one. */
static rpgl_path read_path(rpgl_loader *in, size_t position, size_t *parent) {
  const rpg_branch saved = rpgl_saved_object(in, position);
  const rpg_branch name = rpg_branch_member(&saved, "content");
  rpg_branch_has_only(&name, " by of in name among called ");
  const rpg_branch scope = rpg_branch_member(&name, "in");
  const rpg_branch key = rpg_branch_member(&name, "name");
  rpgl_path path = {.route = rpg_branch_choice(rpg_branch_member(&name, "by"), rpgl_route_words)};
  if (path.route >= RPGL_BY_FIELD) {
    *parent = (size_t)rpg_branch_integer(rpg_branch_member(&name, "of"), 0, (int64_t)position - 1);
  }
  if (path.route == RPGL_BY_ITEM) {
    const rpg_branch called = rpg_branch_member(&name, "called");
    path.among = (size_t)rpg_branch_integer(rpg_branch_member(&name, "among"), 0, INT32_MAX);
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
  if (path.route >= RPGL_BY_FIELD && steps > 0 && rpg_branch_is_sound(&in->list)) {
    describe(in, parent, steps - 1, text);
  }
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
  if (found || rpgv_type(path.key) != LUA_TSTRING) {
    return found;
  }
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
  size_t parent = 0;
  rpgl_path path = read_path(in, position, &parent);
  if (!rpg_branch_is_sound(saved)) {
    return;
  }
  const bool has_parent = path.route >= RPGL_BY_FIELD;
  bool is_dropped = has_parent && in->objects[parent].state == RPGL_DROPPED;
  path.parent = has_parent ? in->objects[parent].content : NULL;
  object->content =
      in->frame->binding->content.is_tracked ? follow_renamed(in, path, &is_dropped) : NULL;
  object->may_have_moved =
      rpgl_may_have_moved(path) || (has_parent && in->objects[parent].may_have_moved);
  rpgl_code *code = object->may_have_moved ? rpgl_code_at_top(in, saved) : NULL;
  object->content =
      code ? rpgl_find_moved_function(&in->work, code, object->content) : object->content;
  if (is_of_saved_kind(object, saved)) {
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
    if (!is_dropped && has_state(saved)) {
      warn_of_lost_state(in, position);
    }
  }
}

void rpgl_find_saved_content(rpgl_loader *in) {
  for (size_t i = 0; i < in->count; i++) {
    const rpg_branch saved = in->objects[i].is_plain ? (rpg_branch){0} : rpgl_saved_object(in, i);
    if (saved.node && rpg_branch_member(&saved, "content").node) {
      find_content(in, i, &saved);
    }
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

static void revert_table(rpgl_frame *frame, rpgl_content *record) {
  rpgl_push_unchanged(frame, record);
  change(frame, record);
}

void rpgl_revert_content(rpgl_frame *frame) {
  RPGL_EACH_CONTENT (record, frame->binding) {
    if (record->upvalue && rpgl_has_state(frame, record)) {
      set_variable(frame, record, record->baseline);
    } else if (rpgl_is_tracked_table(frame, record) &&
               (rpgl_has_state(frame, record) ||
                !rpgv_have_same_layout(record->object.as.table, record->baseline.as.table))) {
      revert_table(frame, record);
    }
  }
}

void rpgl_fill_content(rpgl_loader *in, const rpg_branch *saved, rpgl_content *record) {
  rpgl_frame *frame = in->frame;
  const rpg_branch changes = rpg_branch_member(saved, "changes");
  if (record->upvalue && has_state(saved)) {
    set_variable(frame, record, rpgl_read_saved(in, rpg_branch_member(saved, "value")));
  }
  if (!rpgl_is_tracked_table(frame, record) ||
      (!changes.node && !rpg_branch_member(saved, "layout").node)) {
    return;
  }
  revert_table(frame, record);
  rpgv_push(frame->lua, record->object);
  EACH_ITEM (entry, &changes) {
    if (rpg_branch_member(&entry, "metatable").node) {
      rpgl_read_metatable(in, rpg_branch_member(&entry, "metatable"));
    } else {
      rpgl_read_entry(in, &entry);
    }
  }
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
