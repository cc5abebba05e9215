/* The walk that gives content its names. */
#include "content/naming.h"

#include <string.h>

#include "base/outputs.h"
#include "content/files.h"
#include "rpg/internal/sorting.h"
#include "vm/borders.h"
#include "vm/tables.h"

/* ---- Worklists ---- */

rpgl_worklist rpgl_push_worklist(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  return (rpgl_worklist){lua_gettop(lua) - 1, lua_gettop(lua), 0, 0};
}

void rpgl_add_work(lua_State *lua, rpgl_worklist *list, rpgv_value object) {
  rpgv_table *seen = rpgv_at(lua, list->seen).as.table;
  if (rpgv_is_object(object) && rpgv_type(object) != LUA_TTHREAD &&
      rpgv_is_nil(rpgv_get(lua, seen, object))) {
    rpgv_set(lua, seen, object, (rpgv_value){.tag = RPGV_TRUE});
    rpgv_push(lua, object);
    lua_rawseti(lua, list->waiting, ++list->added);
  }
}

rpgv_value rpgl_take_work(lua_State *lua, rpgl_worklist *list) {
  if (list->taken == list->added)
    return RPGV_NIL;
  lua_rawgeti(lua, list->waiting, ++list->taken);
  return rpgv_pop(lua);
}

/* ---- Naming ---- */

rpgl_naming rpgl_begin_naming(rpgl_frame *frame) {

  luaL_checkstack(frame->lua, 2 * RPGL_WORKING_SLOTS, NULL);
  return (rpgl_naming){frame, .state = rpgl_push_worklist(frame->lua),
                       .before = frame->binding->content.walked};
}

static rpgl_content *add(const rpgl_naming *self, rpgv_value object, int upvalue, rpgl_path path) {
  rpgl_content *record = rpgl_add_content(self->frame, object, upvalue, path);
  const rpgl_content *parent = path.parent;
  record->is_incidental = parent ? parent->is_incidental : self->is_incidental;
  record->is_frozen =
      object.tag == RPGV_TABLE && (parent ? parent->is_frozen : path.route == RPGL_BY_DEFINITION);
  return record;
}

static void note_state(rpgl_naming *self, rpgv_value value) {
  if (rpgv_type(value) != LUA_TUSERDATA && rpgl_is_state_object(self->frame, value))
    rpgl_add_work(self->frame->lua, &self->state, value);
}

static bool can_be_content(const rpgl_naming *self, rpgv_value value, rpgl_path *path) {
  rpgl_frame *frame = self->frame;
  if (rpgl_native_of(frame->binding, value))
    return false;
  if (value.tag == RPGV_TABLE &&
      (path->route == RPGL_BY_DEFINITION || (path->parent && path->parent->is_frozen)))
    return true;
  if (frame->binding->guest)
    return frame->binding->guest->can_be_content(self, value, path);
  if (value.tag != RPGV_TABLE)
    return rpgv_type(value) == LUA_TFUNCTION;
  rpgv_push(frame->lua, value);
  const bool is_new = frame->binding->host.age(frame->lua, -1) >= self->oldest;
  lua_pop(frame->lua, 1);
  return is_new;
}

void rpgl_name_object(rpgl_naming *self, rpgv_value value, rpgl_path path) {
  if (!rpgv_is_object(value) || rpgl_is_content(self->frame, value))
    return;
  if (can_be_content(self, value, &path))
    add(self, value, 0, path);
  else
    note_state(self, value);
}

static bool is_free(const rpgl_naming *self, rpgl_path path) {
  rpgl_path other = path;
  other.route = path.route == RPGL_BY_LOCAL ? RPGL_BY_CLASS : RPGL_BY_LOCAL;
  return !rpgl_follow_path(self->frame, path) && !rpgl_follow_path(self->frame, other);
}

static bool is_on_main_script(const rpgl_naming *self, const rpgv_upvalue *upvalue) {
  if (self->frame->binding->guest)
    return self->frame->binding->guest->is_on_hosts_thread(self->frame, upvalue);
  const rpgv_thread *thread = self->main_script ? rpgv_thread_of(self->main_script) : NULL;
  const uintptr_t address = (uintptr_t)upvalue->value;
  return thread && address >= (uintptr_t)thread->stack && address < (uintptr_t)thread->top;
}

/* `function` is null if the closure is state. A local at the top of a file is named after itself,
 * which outlasts more patches than a path through some function that uses it. */
static void name_variable(rpgl_naming *self, rpgv_value closure, int position,
                          rpgl_content *function) {
  rpgl_frame *frame = self->frame;
  const rpgv_proto *proto = closure.as.closure->proto;
  const rpgv_upvalue *upvalue = closure.as.closure->upvalues[position - 1];
  if (rpgl_content_at(frame, upvalue) ||
      rpgl_is_implicit_upvalue(frame, closure.as.closure, position))
    return;
  const bool is_of_main_script = is_on_main_script(self, upvalue);
  const rpgv_value name = rpgl_name_of_upvalue(proto, position);
  rpgl_path path;
  bool is_local = rpgl_path_of_local(frame, proto, position, &path);
  if (!is_local && is_of_main_script) { /* The main script keeps its variable. */
    const rpgl_file file = rpgl_file_of(frame, proto);
    path = (rpgl_path){.route = RPGL_BY_LOCAL, .scope = file.module, .key = name};
    is_local = file.chunk && !function;
  }
  if (!is_local || !is_free(self, path))
    path = (rpgl_path){.route = RPGL_BY_UPVALUE, .parent = function, .key = name};
  if ((path.route == RPGL_BY_UPVALUE && !function) ||
      (upvalue->value != &upvalue->closed && !is_of_main_script)) {
    note_state(self, *upvalue->value);
    return;
  }
  add(self, closure, position, path)->mark = self->is_in_play ? RPGL_OVERWRITTEN : RPGL_OWN;
}

static void name_variables(rpgl_naming *self, rpgv_value function, rpgl_content *record) {
  for (int i = 1; function.tag == RPGV_CLOSURE && i <= function.as.closure->upvalue_count; i++)
    name_variable(self, function, i, record);
  if (function.tag == RPGV_CLOSURE && self->frame->binding->guest)
    self->frame->binding->guest->name_mentioned(self, function.as.closure);
}

static int compare_keys(const void *left, const void *right) {
  return rpgv_compare(((const rpgv_pair *)left)->key, ((const rpgv_pair *)right)->key);
}

static bool leads_to_unnamed(const rpgl_naming *self, rpgv_pair field) {
  return rpgv_is_object(field.value) && !rpgv_is_object(field.key) &&
         field.key.tag != LUA_TLIGHTUSERDATA && !rpgl_is_content(self->frame, field.value);
}

static bool is_builtin(const rpgl_naming *self, const rpgl_content *table, rpgv_pair field) {
  return table->path.route == RPGL_BY_LIBRARY && self->frame->is_sandbox &&
         rpgv_type(field.key) == LUA_TSTRING && field.value.tag == RPGV_C_CLOSURE &&
         !rpgl_native_of(self->frame->binding, field.value);
}

static rpgl_path path_to(const rpgl_frame *frame, rpgl_content *table, rpgv_pair field) {
  return field.key.tag == RPGV_INTEGER
             ? (rpgl_path){.route = RPGL_BY_ITEM,
                           .parent = table,
                           .scope = rpgl_name_of_item(frame, field.value),
                           .key = field.key}
             : (rpgl_path){.route = RPGL_BY_FIELD, .parent = table, .key = field.key};
}

/* `count` is at least how many fields lead to unnamed objects. */
static void name_in_order(rpgl_naming *self, rpgl_content *record, size_t count) {
  lua_State *lua = self->frame->lua;
  const int top = lua_gettop(lua);
  rpgv_pair few[16];
  rpgv_pair *fields =
      count <= RPGL_COUNT(few) ? few : lua_newuserdatauv(lua, count * sizeof *few, 0);
  count = 0;
  RPGV_EACH_PAIR (pair, record->baseline.as.table)
    if (leads_to_unnamed(self, pair.at))
      fields[count++] = pair.at;
  rpg_stable_sort(fields, count, sizeof *fields, compare_keys);
  for (size_t i = 0; i < count; i++)
    rpgl_name_object(self, fields[i].value, path_to(self->frame, record, fields[i]));
  lua_settop(lua, top);
}

static void name_fields(rpgl_naming *self, rpgl_content *record) {
  const rpgv_table *table = record->baseline.as.table;
  size_t count = 0;
  record->item_count = 0;
  RPGV_EACH_PAIR (pair, table) {
    record->item_count += pair.at.key.tag == RPGV_INTEGER;
    if (rpgv_is_object(pair.at.key)) {
      note_state(self, pair.at.key);
      note_state(self, pair.at.value);
    } else if (leads_to_unnamed(self, pair.at)) {
      if (is_builtin(self, record, pair.at))
        rpgl_add_builtin(self->frame, pair.at.value, record);
      else
        count++;
    }
  }
  if (count > 0)
    name_in_order(self, record, count);
  rpgl_name_object(self, rpgv_of_table(table->metatable),
                   (rpgl_path){.route = RPGL_BY_METATABLE, .parent = record});
}

void rpgl_name_children(rpgl_naming *self, rpgl_content *record) {
  if (record->upvalue)
    rpgl_name_object(self, record->baseline, (rpgl_path){.route = RPGL_BY_VALUE, .parent = record});
  else if (record->baseline.tag == RPGV_TABLE)
    name_fields(self, record);
  else
    name_variables(self, record->object, record);
}

/* Play may have changed them before the baseline was taken. */
static void mark_plain_fields(rpgl_frame *frame, rpgl_content *table) {
  RPGV_EACH_PAIR (pair, table->baseline.as.table)
    if (!rpgv_is_object(pair.at.value))
      rpgl_set_mark(frame, table, pair.at.key, RPGL_OVERWRITTEN);
}

static void take_baseline(const rpgl_naming *self, rpgl_content *record) {
  rpgl_frame *frame = self->frame;
  if (record->upvalue) {
    rpgl_set_baseline(frame, record, *rpgl_upvalue_of(record)->value);
  } else if (record->is_frozen) {
    record->baseline = record->object;
  } else if (record->object.tag == RPGV_TABLE && !rpgl_is_transient(frame, record->object)) {
    /* Or else the first `#` in play would change the list's hint, and put it into saves. */
    if (frame->is_sandbox &&
        !rpgv_is_nil(rpgv_get(frame->lua, record->object.as.table, rpgv_of_integer(1))))
      rpgv_find_border(frame->lua, record->object.as.table, &(uint64_t){0});
    rpgl_set_baseline(frame, record,
                      rpgv_of_table(rpgv_push_copy(frame->lua, record->object.as.table)));
    lua_pop(frame->lua, 1);
    if (self->is_in_play)
      mark_plain_fields(frame, record);
  }
}

static rpgl_content *record_after(const rpgl_naming *self, const rpgl_content *record) {
  return record ? record->next : self->frame->binding->content.first;
}

void rpgl_name_reachable(rpgl_naming *self) {
  rpgl_content_set *content = &self->frame->binding->content;
  for (rpgl_content *record = NULL; (record = record_after(self, content->walked)) != NULL;
       content->walked = record) {
    take_baseline(self, record);
    rpgl_name_children(self, record);
  }
}

/* ---- Through state ---- */

static void name_if_class(rpgl_naming *self, rpgv_value table) {
  if (table.tag != RPGV_TABLE || rpgl_content_of(self->frame, table))
    return;
  RPGV_EACH_PAIR (pair, table.as.table) {
    rpgl_path path;
    if (pair.at.value.tag == RPGV_CLOSURE &&
        rpgl_path_of_class(self->frame, pair.at.value.as.closure->proto, &path) &&
        is_free(self, path)) {
      rpgl_name_object(self, table, path);
      return;
    }
  }
}

static void look_into_table(rpgl_naming *self, rpgv_table *table) {
  lua_State *lua = self->frame->lua;
  if (table->metatable) {
    name_if_class(self, rpgv_of_table(table->metatable));
    lua_pushliteral(lua, "__index");
    name_if_class(self, rpgv_get(lua, table->metatable, rpgv_at(lua, -1)));
    lua_pop(lua, 1);
    note_state(self, rpgv_of_table(table->metatable));
  }
  RPGV_EACH_PAIR (pair, table) {
    note_state(self, pair.at.key);
    note_state(self, pair.at.value);
  }
}

void rpgl_end_naming(rpgl_naming *self) {
  rpgl_frame *frame = self->frame;
  rpgl_name_reachable(self);
  self->is_incidental = true;
  for (rpgv_value object; !rpgv_is_nil(object = rpgl_take_work(frame->lua, &self->state));) {
    if (rpgl_is_content(frame, object))
      continue;
    if (object.tag == RPGV_TABLE && !rpgl_is_transient(frame, object))
      look_into_table(self, object.as.table);
    name_variables(self, object, NULL);
    rpgl_name_reachable(self);
  }
  for (rpgl_content *record = record_after(self, self->before); record; record = record->next)
    rpgl_update_holds_state(frame, record);
}

/* ---- C closures that a save can hold ---- */

static const rpg_native_closure *find(const rpgl_binding *binding, lua_CFunction function,
                                      const char *name) {
  static const rpg_native_closure *const own[] = {&rpgl_view_iterator, &rpgl_fixed_text, NULL};
  const rpg_native_closure *const *const lists[] = {own, binding->natives};
  for (size_t i = 0; i < RPGL_COUNT(lists); i++) {
    for (const rpg_native_closure *const *native = lists[i]; *native; native++)
      if (name ? strcmp((*native)->name, name) == 0 : (*native)->function == function)
        return *native;
  }
  return NULL;
}

const rpg_native_closure *rpgl_native_of(const rpgl_binding *binding, rpgv_value function) {
  return function.tag == RPGV_C_CLOSURE ? find(binding, function.as.c_closure->function, NULL)
                                        : NULL;
}

const rpg_native_closure *rpgl_native_named(const rpgl_binding *binding, const char *name) {
  return find(binding, NULL, name);
}
