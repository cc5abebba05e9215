/* Records of content, their baselines, and what differs from those. */
#include "content/content.h"

#include <assert.h>
#include <string.h>

#include "api/definitions.h"
#include "base/handles.h"
#include "base/symbols.h"
#include "content/files.h"
#include "vm/stack.h"
#include "vm/tables.h"

/* The user values of a record. */
enum { OBJECT = 1, BASELINE, SCOPE, KEY, USER_VALUES = KEY };
_Static_assert(offsetof(rpgl_content, path.parent) == USER_VALUES * sizeof(rpgv_value),
               "a record begins with its user values");

static rpgv_value pointer_to(const void *address) {
  return (rpgv_value){{.object = (void *)address}, LUA_TLIGHTUSERDATA};
}

/* ---- Records ---- */

void rpgl_forget_content(rpgl_frame *frame) {
  rpgl_content_set *content = &frame->binding->content;
  int *const refs[] = {&content->records_ref, &content->locals_ref,  &content->marks_ref,
                       &content->unnamed_ref, &content->state_ref,   &content->late_modules_ref,
                       &content->spans_ref,   &content->declared_ref};
  content->first = content->last = content->walked = NULL;
  content->bytes = 0;
  content->is_incomplete = true;
  for (size_t i = 0; i < RPGL_COUNT(refs); i++) {
    lua_newtable(frame->lua);
    rpgl_store(frame->lua, refs[i]);
  }
  content->is_incomplete = content->has_played = content->has_unnamed = false;
  content->is_loading = true;
  content->loading_depth = 0;
  content->oldest = 0;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 29U;
}

static uint64_t hash_key(uint64_t hash, rpgv_value key) {
  hash = mix(hash, rpgv_type(key) == LUA_TNUMBER ? (uint64_t)key.as.integer : 0);
  for (size_t i = 0; rpgv_type(key) == LUA_TSTRING && i < rpgv_length(key.as.string); i++)
    hash = mix(hash, (unsigned char)key.as.string->text[i]);
  return mix(hash, rpgv_is_nil(key) ? 0 : key.tag);
}

uint64_t rpgl_hash_of_path(rpgl_path path) {
  const uint64_t start = mix(path.parent ? path.parent->hash : 0, path.route);
  return hash_key(hash_key(start, path.scope), path.key);
}

/* With Lua's heads of the record and of the copy, and the record's node in the index. */
static size_t size_of(const rpgl_content *record) {
  enum { OVERHEAD = 128 };
  const bool has_copy =
      !record->upvalue && !record->is_frozen && record->baseline.tag == RPGV_TABLE;
  const rpgv_table *copy = record->baseline.as.table;
  return sizeof *record + OVERHEAD +
         (has_copy ? rpgv_array_size(copy) * sizeof(rpgv_value) +
                         rpgv_node_count(copy) * sizeof(rpgv_node)
                   : 0);
}

static void keep(lua_State *lua, int user_value, rpgv_value value) {
  rpgv_push(lua, value);
  lua_setiuservalue(lua, -2, user_value);
}

/* Null for any other value. */
static rpgl_content *record_in(rpgv_value userdata) {
  return rpgv_type(userdata) == LUA_TUSERDATA ? (void *)userdata.as.userdata->values : NULL;
}

static rpgl_content record_for(rpgv_value object, int upvalue, rpgl_path path) {
  return (rpgl_content){.object = object,
                        .address = upvalue ? (const void *)object.as.closure->upvalues[upvalue - 1]
                                           : object.as.object,
                        .path = path,
                        .upvalue = (uint8_t)upvalue,
                        .hash = rpgl_hash_of_path(path)};
}

rpgl_content *rpgl_add_content(rpgl_frame *frame, rpgv_value object, int upvalue, rpgl_path path) {
  lua_State *lua = frame->lua;
  rpgl_content_set *content = &frame->binding->content;
  rpgl_push_ref(lua, content->records_ref);
  lua_newuserdatauv(lua, sizeof(rpgl_content) - offsetof(rpgl_content, path.parent), USER_VALUES);
  rpgl_content *record = record_in(rpgv_at(lua, -1));
  content->records = rpgv_at(lua, -2).as.table;
  *record = record_for(object, upvalue, path);
  keep(lua, OBJECT, object);
  keep(lua, SCOPE, path.scope);
  keep(lua, KEY, path.key);
  lua_rawsetp(lua, -2, record->address);
  lua_pop(lua, 1);
  *(content->last ? &content->last->next : &content->first) = record;
  content->last = record;
  record->size = size_of(record);
  content->bytes += record->size;
  if (path.route == RPGL_BY_LOCAL || path.route == RPGL_BY_CLASS) {
    rpgv_set(lua, rpgl_subtable(frame, content->locals_ref, path.scope), path.key,
             pointer_to(record));
  }
  return record;
}

void rpgl_set_baseline(rpgl_frame *frame, rpgl_content *record, rpgv_value baseline) {
  lua_State *lua = frame->lua;
  assert(record->upvalue || record->object.tag == RPGV_TABLE);
  rpgl_push_ref(lua, frame->binding->content.records_ref);
  lua_rawgetp(lua, -1, record->address);
  keep(lua, BASELINE, baseline);
  lua_pop(lua, 2);
  frame->binding->content.bytes -= record->size;
  record->size = size_of(record);
  frame->binding->content.bytes += record->size;
}

void rpgl_remove_content(rpgl_frame *frame, rpgl_content *record) {
  rpgl_content_set *content = &frame->binding->content;
  const rpgv_value nil = RPGV_NIL;
  content->bytes -= record->size;
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, content->marks_ref), pointer_to(record), nil);
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, content->records_ref), pointer_to(record->address),
           nil);
}

/* A record, a pointer to the record of a built-in's table, or nil. */
static rpgv_value entry_at(const rpgl_frame *frame, const void *address) {
  const rpgl_content_set *content = &frame->binding->content;
  return content->first ? rpgv_get_by_address(content->records, address) : RPGV_NIL;
}

static rpgv_value entry_of(const rpgl_frame *frame, rpgv_value value) {
  const bool can_be = rpgv_type(value) == LUA_TTABLE || rpgv_type(value) == LUA_TFUNCTION ||
                      (rpgv_type(value) == LUA_TUSERDATA && !frame->is_sandbox);
  return can_be ? entry_at(frame, value.as.object) : RPGV_NIL;
}

rpgl_content *rpgl_content_at(const rpgl_frame *frame, const void *address) {
  return record_in(entry_at(frame, address));
}

rpgl_content *rpgl_content_of(const rpgl_frame *frame, rpgv_value value) {
  return record_in(entry_of(frame, value));
}

bool rpgl_is_content(const rpgl_frame *frame, rpgv_value value) {
  return !rpgv_is_nil(entry_of(frame, value));
}

/* ---- Built-ins ---- */

void rpgl_add_builtin(rpgl_frame *frame, rpgv_value function, rpgl_content *table) {
  rpgl_content_set *content = &frame->binding->content;
  rpgv_set(frame->lua, content->records, pointer_to(function.as.object), pointer_to(table));
  content->bytes += sizeof(rpgv_node);
}

bool rpgl_is_builtin(const rpgl_frame *frame, rpgv_value value) {
  return rpgv_type(value) == LUA_TFUNCTION && entry_of(frame, value).tag == LUA_TLIGHTUSERDATA;
}

/* Of several keys it has the first in order, as any content does. */
static rpgl_path path_of_builtin(const rpgl_frame *frame, rpgv_value function) {
  rpgl_path path = {.route = RPGL_BY_FIELD, .parent = entry_of(frame, function).as.object};
  RPGV_EACH_PAIR (pair, path.parent->baseline.as.table)
    if (rpgv_is_same(pair.at.value, function) && rpgv_type(pair.at.key) == LUA_TSTRING &&
        (rpgv_is_nil(path.key) || rpgv_compare(pair.at.key, path.key) < 0))
      path.key = pair.at.key;
  assert(!rpgv_is_nil(path.key));
  return path;
}

rpgl_content rpgl_describe_builtin(const rpgl_frame *frame, rpgv_value function) {
  return record_for(function, 0, path_of_builtin(frame, function));
}

rpgl_content *rpgl_need_record(rpgl_frame *frame, rpgv_value value) {
  return rpgl_is_builtin(frame, value)
             ? rpgl_add_content(frame, value, 0, path_of_builtin(frame, value))
             : rpgl_content_of(frame, value);
}

void rpgl_record_builtins(rpgl_frame *frame) {
  RPGL_EACH_CONTENT (record, frame->binding)
    if (record->path.route == RPGL_BY_LIBRARY && record->baseline.tag == RPGV_TABLE)
      RPGV_EACH_PAIR (pair, record->baseline.as.table)
        rpgl_need_record(frame, pair.at.value);
}

/* ---- Names ---- */

static rpgv_value field_of(const rpgl_frame *frame, rpgv_value table, rpgv_value key) {
  return table.tag == RPGV_TABLE ? rpgv_get(frame->lua, table.as.table, key) : RPGV_NIL;
}

static rpgv_value in_ref(const rpgl_frame *frame, int ref, rpgv_value key) {
  return rpgv_get(frame->lua, rpgl_table_in_ref(frame, ref), key);
}

static rpgl_content *follow_local(const rpgl_frame *frame, rpgl_path path) {
  const rpgv_value found =
      field_of(frame, in_ref(frame, frame->binding->content.locals_ref, path.scope), path.key);
  rpgl_content *record = rpgv_is_nil(found) ? NULL : found.as.object;
  if (record && record->upvalue && path.route == RPGL_BY_CLASS)
    return rpgl_content_of(frame, record->baseline);
  return record && record->path.route == path.route ? record : NULL;
}

static rpgl_content *follow_upvalue(const rpgl_frame *frame, rpgl_path path) {
  const rpgv_value function = path.parent->object;
  const bool has_upvalues = function.tag == RPGV_CLOSURE && !path.parent->upvalue;
  for (int i = 0; has_upvalues && i < function.as.closure->upvalue_count; i++)
    if (rpgv_is_same(rpgl_name_of_upvalue(function.as.closure->proto, i + 1), path.key))
      return rpgl_content_at(frame, function.as.closure->upvalues[i]);
  return NULL;
}

rpgv_value rpgl_name_of_item(const rpgl_frame *frame, rpgv_value item) {
  static const rpgl_word words[] = {WORD_ID, WORD_NAME};
  const rpgl_content *record = rpgl_content_of(frame, item);
  const rpgv_value table = record && record->baseline.tag == RPGV_TABLE ? record->baseline : item;
  for (size_t i = 0; i < RPGL_COUNT(words); i++) {
    rpgl_push_word(frame, words[i]);
    const rpgv_value name = field_of(frame, table, rpgv_pop(frame->lua));
    if (rpgv_type(name) == LUA_TSTRING)
      return name;
  }
  return RPGV_NIL;
}

bool rpgl_may_have_moved(rpgl_path path) {
  return path.route == RPGL_BY_ITEM && rpgv_is_nil(path.scope) && path.parent &&
         path.parent->item_count != path.among;
}

/* A patch may have put other items before it; or, if the list is as long as it was, changed its
 * name. */
static rpgv_value follow_item(const rpgl_frame *frame, rpgv_value list, rpgl_path path) {
  const rpgv_value in_place = field_of(frame, list, path.key);
  if (list.tag != RPGV_TABLE || rpgv_is_nil(path.scope) ||
      rpgv_is_same(rpgl_name_of_item(frame, in_place), path.scope))
    return in_place;
  rpgv_value found = RPGV_NIL;
  size_t count = 0;
  RPGV_EACH_PAIR (pair, list.as.table) {
    if (pair.at.key.tag == RPGV_INTEGER &&
        rpgv_is_same(rpgl_name_of_item(frame, pair.at.value), path.scope)) {
      found = pair.at.value;
      count++;
    }
  }
  return count == 1                                            ? found
         : count == 0 && path.parent->item_count == path.among ? in_place
                                                               : RPGV_NIL;
}

rpgl_content *rpgl_follow_path(rpgl_frame *frame, rpgl_path path) {
  const rpgl_binding *binding = frame->binding;
  const rpgl_content *parent = path.parent;
  if (path.route >= RPGL_BY_FIELD && !parent)
    return NULL;
  const rpgv_value table = parent && !parent->upvalue ? parent->baseline : RPGV_NIL;
  switch (path.route) {
  case RPGL_BY_LIBRARY:
    return rpgl_need_record(frame, in_ref(frame, binding->content.library_ref, path.key));
  case RPGL_BY_MODULE:
    rpgl_push_modules(frame);
    return rpgl_need_record(frame, field_of(frame, rpgv_pop(frame->lua), path.key));
  case RPGL_BY_DEFINITION:
    return rpgl_need_record(
        frame, field_of(frame, in_ref(frame, binding->definitions_ref, path.scope), path.key));
  case RPGL_BY_FIELD:
    return rpgl_need_record(frame, field_of(frame, table, path.key));
  case RPGL_BY_ITEM:
    return rpgl_need_record(frame, follow_item(frame, table, path));
  case RPGL_BY_UPVALUE:
    return follow_upvalue(frame, path);
  case RPGL_BY_METATABLE:
    return table.tag == RPGV_TABLE ? rpgl_content_at(frame, table.as.table->metatable) : NULL;
  case RPGL_BY_VALUE:
    return parent->upvalue ? rpgl_need_record(frame, parent->baseline) : NULL;
  default: {
    rpgl_content *local = follow_local(frame, path);
    return local || !parent ? local : follow_upvalue(frame, path);
  }
  }
}

/* ---- Upvalues ---- */

/* Without its name, a position means the same variable only in the same code. */
rpgv_value rpgl_name_of_upvalue(const rpgv_proto *proto, int position) {
  if (!rpgv_is_stripped(proto))
    return rpgl_value_of_name(proto->captures[position - 1].name);
  uint64_t hash = (uint64_t)position;
  for (int pc = 0; pc < proto->code_size; pc++)
    hash = mix(hash, proto->code[pc]);
  return rpgv_of_integer((lua_Integer)hash);
}

bool rpgl_is_implicit_upvalue(const rpgl_frame *frame, const rpgv_closure *closure, int position) {
  const rpgv_proto *proto = closure->proto;
  const char *name = rpgv_is_stripped(proto) ? "_ENV" : proto->captures[position - 1].name->text;
  const rpgv_value globals = rpgv_of_table(rpgl_table_in_ref(frame, LUA_RIDX_GLOBALS));
  return rpgl_is_sandbox_name(name) ||
         (strcmp(name, "_ENV") == 0 &&
          rpgv_is_same(*closure->upvalues[position - 1]->value, globals));
}

static void push_closure(lua_State *lua, rpgv_closure *closure) {
  rpgv_push(lua, (rpgv_value){{.closure = closure}, RPGV_CLOSURE});
}

void rpgl_set_upvalue(lua_State *lua, rpgv_closure *closure, int position, rpgv_value value) {
  push_closure(lua, closure);
  rpgv_push(lua, value);
  lua_setupvalue(lua, -2, position);
  lua_pop(lua, 1);
}

void rpgl_join_upvalues(lua_State *lua, rpgv_closure *closure, int position, rpgv_closure *holder,
                        int holder_position) {
  push_closure(lua, closure);
  push_closure(lua, holder);
  lua_upvaluejoin(lua, -2, position, -1, holder_position);
  lua_pop(lua, 2);
}

/* ---- State ---- */

bool rpgl_is_tracked_table(const rpgl_frame *frame, const rpgl_content *record) {
  return record->object.tag == RPGV_TABLE && !record->is_frozen &&
         record->baseline.tag == RPGV_TABLE && !rpgl_is_transient(frame, record->object);
}

/* The world's own handle is the same after any load. */
bool rpgl_is_state_object(const rpgl_frame *frame, rpgv_value value) {
  if (rpgv_type(value) != LUA_TUSERDATA)
    return rpgv_is_object(value) && !rpgl_is_content(frame, value);
  rpgv_push(frame->lua, value);
  const rpgl_handle *entity = rpgl_to_handle(frame, -1, RPGL_ENTITY);
  lua_pop(frame->lua, 1);
  return entity ? !RPG_SAME(entity->id, rpg_world_entity(frame->world))
                : !rpgl_content_of(frame, value);
}

/* Nil for most tables. */
static rpgv_value marks_of(const rpgl_frame *frame, const rpgl_content *table) {
  return in_ref(frame, frame->binding->content.marks_ref, pointer_to(table));
}

static rpgl_mark mark_in(const rpgl_frame *frame, rpgv_value marks, rpgv_value key) {
  const rpgv_value mark = field_of(frame, marks, key);
  return rpgv_is_nil(mark) ? RPGL_OWN : (rpgl_mark)mark.as.integer;
}

rpgl_mark rpgl_mark_of(const rpgl_frame *frame, const rpgl_content *table, rpgv_value key) {
  return mark_in(frame, marks_of(frame, table), key);
}

void rpgl_set_mark(rpgl_frame *frame, rpgl_content *table, rpgv_value key, rpgl_mark mark) {
  rpgv_set(frame->lua, rpgl_subtable(frame, frame->binding->content.marks_ref, pointer_to(table)),
           key, (rpgv_value){{.integer = mark}, RPGV_INTEGER});
}

static bool is_always_state(const rpgl_frame *frame, rpgv_value marks, rpgv_pair field) {
  return rpgl_is_state_object(frame, field.key) || rpgl_is_state_object(frame, field.value) ||
         mark_in(frame, marks, field.key) == RPGL_OVERWRITTEN;
}

void rpgl_update_holds_state(const rpgl_frame *frame, rpgl_content *record) {
  record->holds_state = false;
  if (rpgl_is_tracked_table(frame, record)) {
    const rpgv_table *baseline = record->baseline.as.table;
    const rpgv_value marks = marks_of(frame, record);
    record->holds_state = rpgl_is_state_object(frame, rpgv_of_table(baseline->metatable));
    RPGV_EACH_PAIR (pair, baseline)
      record->holds_state = record->holds_state || is_always_state(frame, marks, pair.at);
  }
}

bool rpgl_is_state_field(const rpgl_frame *frame, const rpgl_content *table, rpgv_value key) {
  const rpgv_pair field = {key, field_of(frame, table->object, key)};
  return !rpgv_is_same(field.value, field_of(frame, table->baseline, key)) ||
         (table->holds_state && !rpgv_is_nil(field.value) &&
          is_always_state(frame, marks_of(frame, table), field));
}

bool rpgl_is_state_variable(const rpgl_frame *frame, const rpgl_content *variable) {
  const rpgv_value value = *rpgl_upvalue_of(variable)->value;
  return variable->mark == RPGL_OVERWRITTEN || !rpgv_is_same(value, variable->baseline) ||
         rpgl_is_state_object(frame, value);
}

bool rpgl_is_hosts_field(const rpgl_frame *frame, rpgv_pair field) {
  return rpgl_is_hosts(frame, field.key) || rpgl_is_hosts(frame, field.value);
}

size_t rpgl_list_changes(const rpgl_frame *frame, const rpgl_content *table, rpgv_pair *changes) {
  size_t count = 0;
  RPGV_EACH_PAIR (pair, table->object.as.table) {
    const bool is_state =
        rpgl_is_state_field(frame, table, pair.at.key) && !rpgl_is_hosts_field(frame, pair.at);
    if (is_state && changes)
      changes[count] = pair.at;
    count += is_state;
  }
  RPGV_EACH_PAIR (pair, table->baseline.as.table) {
    const bool is_removed = rpgv_is_nil(field_of(frame, table->object, pair.at.key)) &&
                            !rpgl_is_state_object(frame, pair.at.key) &&
                            !rpgl_is_hosts(frame, pair.at.key);
    if (is_removed && changes)
      changes[count] = (rpgv_pair){.key = pair.at.key};
    count += is_removed;
  }
  return count;
}

bool rpgl_has_state(const rpgl_frame *frame, const rpgl_content *record) {
  if (record->upvalue)
    return rpgl_is_state_variable(frame, record) &&
           !rpgl_is_hosts(frame, *rpgl_upvalue_of(record)->value);
  const rpgv_table *table = record->object.as.table;
  if (record->object.tag != RPGV_TABLE || record->baseline.tag != RPGV_TABLE ||
      (!record->holds_state && rpgv_are_identical(table, record->baseline.as.table)))
    return false;
  return rpgl_is_tracked_table(frame, record) &&
         (table->metatable != record->baseline.as.table->metatable ||
          rpgl_is_state_object(frame, rpgv_of_table(table->metatable)) ||
          rpgl_list_changes(frame, record, NULL) > 0);
}

bool rpgl_has_changed(const rpgl_frame *frame, const rpgl_content *record) {
  return record->upvalue
             ? rpgl_is_state_variable(frame, record)
             : rpgl_has_state(frame, record) ||
                   (frame->binding->guest && rpgl_is_tracked_table(frame, record) &&
                    !rpgv_are_identical(record->object.as.table, record->baseline.as.table));
}

rpgv_table *rpgl_push_unchanged(rpgl_frame *frame, const rpgl_content *table) {
  rpgv_table *copy = rpgv_push_copy(frame->lua, table->baseline.as.table);
  RPGV_EACH_PAIR (pair, copy)
    if (table->holds_state && rpgl_is_state_object(frame, pair.at.key))
      rpgv_set(frame->lua, copy, pair.at.key, RPGV_NIL);
  return copy;
}

bool rpgl_is_sandbox_name(const char *name) { return strncmp(name, "_RPG_", 5) == 0; }
