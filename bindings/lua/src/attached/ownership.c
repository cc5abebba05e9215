/* Telling the scripts' objects from the host's, and a loading's from older ones. */
#include "attached/attached.h"
#include "base/callbacks.h"
#include "base/handles.h"
#include "base/outputs.h"
#include "content/files.h"
#include "places/functions.h"

static const rpgv_value PRESENT = {.tag = RPGV_TRUE};

static bool is_in_set(const rpgl_frame *frame, int ref, rpgv_value object) {
  return !rpgv_is_nil(rpgv_get(frame->lua, rpgl_table_in_ref(frame, ref), object));
}

static bool is_handle(const rpgl_frame *frame, rpgv_value value) {
  bool is = false;
  rpgv_push(frame->lua, value);
  for (int kind = RPGL_ENTITY; kind < RPGL_CLASS_COUNT && !is; kind++)
    is = rpgl_to_handle(frame, -1, (rpgl_class)kind) != NULL;
  lua_pop(frame->lua, 1);
  return is;
}

/* ---- The host's objects ---- */

/* A coroutine is not among them: it has state that scripts may depend on, so it has a save refused.
 * So does a function that `load` has made from a string. */
bool rpgl_is_hosts_object(const rpgl_frame *frame, rpgv_value value) {
  if (rpgv_type(value) == LUA_TTABLE || rpgl_content_of(frame, value))
    return false;
  if (value.tag == RPGV_CLOSURE) {
    const rpgv_proto *proto = value.as.closure->proto;
    return !rpgv_is_stripped(proto) && proto->source->text[0] == '@' &&
           !rpgl_is_scripts_code(frame, proto);
  }
  switch (rpgv_type(value)) {
  case LUA_TFUNCTION:
    return !rpgl_native_of(frame->binding, value) && !rpgv_wraps_thread(value);
  case LUA_TUSERDATA:
    return !is_handle(frame, value);
  case LUA_TTHREAD:
    lua_rawgeti(frame->lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    return rpgv_is_same(rpgv_pop(frame->lua), value);
  default:
    return value.tag == LUA_TLIGHTUSERDATA;
  }
}

bool rpgl_is_on_hosts_thread(const rpgl_frame *frame, const rpgv_upvalue *upvalue) {
  const rpgv_table *runs = rpgl_table_in_ref(frame, frame->binding->threads_ref);
  const uintptr_t address = (uintptr_t)upvalue->value;
  if (upvalue->value == &upvalue->closed)
    return false;
  RPGV_EACH_PAIR (pair, runs) {
    const rpgv_thread *run = pair.at.value.as.object;
    if (address >= (uintptr_t)run->stack && address < (uintptr_t)run->stack_end)
      return false;
  }
  return true;
}

/* ---- Walking through state ---- */

/* The binding's own metatables are saved as flags. */
static bool has_scripts_metatable(const rpgl_frame *frame, rpgv_table *table) {
  lua_State *lua = frame->lua;
  rpgv_push(lua, rpgv_of_table(table));
  const bool is_view = rpgl_unwrap_view(lua, lua_gettop(lua)) != NULL;
  lua_pop(lua, 1);
  return !is_view &&
         table->metatable != rpgl_table_in_ref(frame, frame->binding->parts_metatable_ref) &&
         table->metatable != rpgl_table_in_ref(frame, frame->binding->params_metatable_ref);
}

static void add_children(const rpgl_frame *frame, rpgl_worklist *list, rpgv_value object) {
  lua_State *lua = frame->lua;
  if (object.tag == RPGV_CLOSURE) {
    for (int i = 0; i < object.as.closure->upvalue_count; i++)
      if (!rpgl_content_at(frame, object.as.closure->upvalues[i]))
        rpgl_add_work(lua, list, *object.as.closure->upvalues[i]->value);
  } else if (object.tag == RPGV_TABLE && !rpgl_is_transient(frame, object)) {
    RPGV_EACH_PAIR (pair, object.as.table) {
      rpgl_add_work(lua, list, pair.at.key);
      rpgl_add_work(lua, list, pair.at.value);
    }
    if (has_scripts_metatable(frame, object.as.table))
      rpgl_add_work(lua, list, rpgv_of_table(object.as.table->metatable));
  } else if (rpgv_type(object) == LUA_TUSERDATA) {
    for (int i = 0; i < object.as.userdata->value_count; i++)
      rpgl_add_work(lua, list, object.as.userdata->values[i]);
  }
}

static bool is_unsavable(const rpgl_frame *frame, rpgv_value object) {
  return object.tag == RPGV_CLOSURE
             ? !rpgl_is_scripts_code(frame, object.as.closure->proto)
             : rpgv_wraps_thread(object) || rpgl_is_hosts_object(frame, object);
}

bool rpgl_reaches_host(rpgl_frame *frame, rpgv_value value) {
  lua_State *lua = frame->lua;
  bool reaches = false;
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  rpgl_worklist list = rpgl_push_worklist(lua);
  rpgl_add_work(lua, &list, value);
  for (rpgv_value object; !reaches && !rpgv_is_nil(object = rpgl_take_work(lua, &list));) {
    if (!rpgl_content_of(frame, object) && !is_handle(frame, object)) {
      reaches = is_unsavable(frame, object);
      add_children(frame, &list, object);
    }
  }
  lua_pop(lua, 2);
  return reaches;
}

/* ---- What can be content ---- */

/* A module that keeps such a table in a variable has not made it. */
void rpgl_note_older_state(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  const rpgl_binding *binding = frame->binding;
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  rpgl_fetch_globals(frame, NULL);
  rpgl_push_weak_table(lua, "k");
  rpgv_table *older = rpgv_at(lua, -1).as.table;
  rpgl_store(lua, &rpgl_attached_of(binding)->older_ref);
  rpgl_worklist list = rpgl_push_worklist(lua);
  for (size_t i = 0; i < binding->anchor_count; i++) {
    rpgl_push_ref(lua, ((const uint32_t *)binding->anchors.data)[i]);
    rpgl_add_work(lua, &list, rpgv_pop(lua));
  }
  RPGL_EACH_CONTENT (record, binding)
    if (record->upvalue)
      rpgl_add_work(lua, &list, *rpgl_upvalue_of(record)->value);
    else if (rpgl_has_state(frame, record))
      add_children(frame, &list, record->object);
  for (rpgv_value object; !rpgv_is_nil(object = rpgl_take_work(lua, &list));) {
    if (!rpgl_content_of(frame, object) && !rpgl_is_hosts_object(frame, object)) {
      rpgv_set(lua, older, object, PRESENT);
      add_children(frame, &list, object);
    }
  }
  lua_pop(lua, 2);
}

static bool has_function(const rpgv_table *table) {
  RPGV_EACH_PAIR (pair, table)
    if (rpgv_type(pair.at.value) == LUA_TFUNCTION)
      return true;
  return false;
}

/* After a loading, nothing says what a table has been through, so it is state unless it is a
 * library or a class. A module goes by its own name, which a reload needs. */
bool rpgl_can_be_attached_content(const rpgl_naming *naming, rpgv_value object, rpgl_path *path) {
  const rpgl_frame *frame = naming->frame;
  const rpgv_value module = rpgl_name_of_module(frame, object);
  if (rpgv_type(object) == LUA_TTHREAD || rpgv_wraps_thread(object) || is_handle(frame, object))
    return false;
  if (!rpgv_is_nil(module) && path->route != RPGL_BY_LIBRARY)
    *path = (rpgl_path){.route = RPGL_BY_MODULE, .key = module};
  if (object.tag != RPGV_TABLE || path->route == RPGL_BY_MODULE)
    return true;
  return rpgl_is_after_loading(naming)
             ? !naming->is_incidental && has_function(object.as.table)
             : !is_in_set(frame, rpgl_attached_of(frame->binding)->older_ref, object);
}

/* ---- Who made an object ---- */

/* Its name begins in a module, and leads through nothing that a later file has added. */
bool rpgl_is_of_module(const rpgl_frame *frame, const rpgl_content *record) {
  for (; record->path.parent; record = record->path.parent)
    if (record->mark != RPGL_OWN ||
        rpgl_mark_of(frame, record->path.parent, record->path.key) != RPGL_OWN)
      return false;
  return record->mark == RPGL_OWN &&
         (record->path.route == RPGL_BY_MODULE ||
          (record->path.route == RPGL_BY_LOCAL && rpgv_length(record->path.scope.as.string) > 0));
}

typedef struct likeness {
  bool differs, has_other_number, has_same_text;
} likeness;

/* A function counts as the name of its file. */
static rpgv_value text_or_self(rpgv_value value) {
  const bool has_file = value.tag == RPGV_CLOSURE && !rpgv_is_stripped(value.as.closure->proto);
  return has_file ? rpgl_value_of_name(value.as.closure->proto->source) : value;
}

static void compare(lua_State *lua, rpgv_value old, rpgv_value new, int depth, likeness *result) {
  if (rpgv_is_same(text_or_self(old), text_or_self(new)))
    result->has_same_text |= rpgv_type(text_or_self(old)) == LUA_TSTRING;
  else if (rpgv_type(old) == LUA_TNUMBER && rpgv_type(new) == LUA_TNUMBER)
    result->has_other_number = true;
  else if (old.tag != RPGV_TABLE || new.tag != RPGV_TABLE)
    result->differs = true;
  else if (depth > 0)
    RPGV_EACH_PAIR (pair, old.as.table)
      compare(lua, pair.at.value, rpgv_get(lua, new.as.table, pair.at.key), depth - 1, result);
}

/* As with a run's place, texts tell which it is, and a patch may have changed numbers. After its
 * first reload an item has a `maker`. */
bool rpgl_is_former_version(const rpgl_frame *frame, rpgv_value item, rpgv_value added) {
  enum { DEPTH = 3 };
  const rpgl_content *record = rpgl_content_of(frame, item);
  const rpgv_value name = rpgl_name_of_item(frame, item);
  if (!record || record->maker != 0)
    return false;
  if (!rpgv_is_nil(name))
    return rpgv_is_same(name, rpgl_name_of_item(frame, added));
  likeness result = {0};
  compare(frame->lua, item.tag == RPGV_TABLE ? record->baseline : item, added, DEPTH, &result);
  return !result.differs && (result.has_same_text || !result.has_other_number);
}

/* ---- The host's watchers. Like one that is added from C, no save holds them. ---- */

bool rpgl_claim_watcher(rpgl_frame *frame, rpgv_value function) {
  const int ref = rpgl_attached_of(frame->binding)->hosts_watchers_ref;
  const bool is_hosts = rpgl_reaches_host(frame, function);
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, ref), function, is_hosts ? PRESENT : RPGV_NIL);
  return !is_hosts;
}

/* Nil unless the anchor has a watcher of the host's. */
static rpgv_value hosts_function_at(const rpgl_frame *frame, uint32_t anchor) {
  rpgl_push_ref(frame->lua, anchor);
  const bool is_watcher = rpgl_to_handle(frame, -1, RPGL_WATCHER) != NULL;
  const rpgv_value handle = rpgv_pop(frame->lua);
  const rpgv_value function =
      is_watcher ? handle.as.userdata->values[RPGL_WATCHER_FUNCTION - 1] : RPGV_NIL;
  return is_in_set(frame, rpgl_attached_of(frame->binding)->hosts_watchers_ref, function)
             ? function
             : RPGV_NIL;
}

bool rpgl_is_hosts_watcher(const rpgl_binding *binding, uint32_t anchor) {
  const rpgl_frame frame = {.lua = binding->spare, .binding = (rpgl_binding *)binding};
  return !rpgv_is_nil(hosts_function_at(&frame, anchor));
}

void rpgl_warn_of_hosts_watchers(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  for (size_t i = 0; i < frame->binding->anchor_count; i++) {
    const uint32_t anchor = ((const uint32_t *)frame->binding->anchors.data)[i];
    const rpgv_value function = hosts_function_at(frame, anchor);
    if (rpgv_is_nil(function))
      continue;
    lua_Debug code;
    rpgv_push(lua, function);
    lua_getinfo(lua, ">S", &code);
    rpg_warn(
        frame->world,
        lua_pushfstring(lua,
                        "the watcher at %s:%d is the host's, since it is written in no script or "
                        "uses the host's objects. No save holds it: add it again after a load",
                        code.short_src, code.linedefined));
    lua_pop(lua, 1);
  }
}
