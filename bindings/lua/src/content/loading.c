/* Beginning and ending the loading of files. */
#include "content/loading.h"

#include <string.h>

#include "api/definitions.h"
#include "base/handles.h"
#include "base/protected_calls.h"
#include "content/files.h"
#include "content/naming.h"
#include "content/registries.h"
#include "vm/tables.h"

/* ---- New baselines for what a loading has changed ---- */

typedef struct loading {
  rpgl_naming naming;
  bool is_reload;
  rpgv_value reloaded; /* the module, at the end of a reload */
} loading;

/* A table with the record's variable as its first item stands for the variable. */
static void copy_state(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  lua_newtable(lua);
  RPGL_EACH_CONTENT (record, frame->binding) {
    if (!rpgl_has_changed(frame, record))
      continue;
    if (record->upvalue) {
      lua_createtable(lua, 1, 0);
      rpgv_push(lua, *rpgl_upvalue_of(record)->value);
      lua_rawseti(lua, -2, 1);
    } else {
      rpgv_push_copy(lua, record->object.as.table);
    }
    lua_rawsetp(lua, -2, record);
  }
  rpgl_store(lua, &frame->binding->content.state_ref);
}

/* Null if the record had no state when the loading began. */
static rpgv_table *state_before(const rpgl_frame *frame, const rpgl_content *record) {
  const rpgv_value copy =
      rpgv_get_by_address(rpgl_table_in_ref(frame, frame->binding->content.state_ref), record);
  return rpgv_is_nil(copy) ? NULL : copy.as.table;
}

void rpgl_add_content_field(rpgl_frame *frame, rpgl_content *table, rpgv_pair field) {
  rpgv_table *state = frame->binding->content.is_loading ? state_before(frame, table) : NULL;
  rpgv_set(frame->lua, table->object.as.table, field.key, field.value);
  rpgv_set(frame->lua, table->baseline.as.table, field.key, field.value);
  if (state)
    rpgv_set(frame->lua, state, field.key, field.value);
}

static rpgl_mark mark_for(const loading *self, rpgl_mark mark, rpgv_value before, rpgv_value now) {
  const bool is_addition =
      rpgv_is_nil(before) || (rpgv_is_object(now) && rpgv_type(now) != LUA_TUSERDATA);
  if (self->is_reload) /* the module may be giving its own global a new value */
    return mark == RPGL_OWN ? RPGL_ADDED : mark;
  return is_addition && mark != RPGL_OVERWRITTEN ? RPGL_ADDED : RPGL_OVERWRITTEN;
}

static bool update_variable(const loading *self, rpgl_content *record) {
  rpgl_frame *frame = self->naming.frame;
  const rpgv_table *state = state_before(frame, record);
  const rpgv_value before = state ? state->array[0] : record->baseline;
  const rpgv_value now = *rpgl_upvalue_of(record)->value;
  if (rpgv_is_same(before, now))
    return false;
  record->mark = (uint8_t)mark_for(self, record->mark, before, now);
  rpgl_set_baseline(frame, record, now);
  if (state && self->is_reload)
    rpgl_set_upvalue(frame->lua, record->object.as.closure, record->upvalue, before);
  return true;
}

static void update_field(const loading *self, rpgl_content *record, rpgv_value key,
                         rpgv_value before) {
  rpgl_frame *frame = self->naming.frame;
  lua_State *lua = frame->lua;
  const rpgv_value now = rpgv_get(lua, record->object.as.table, key);
  const rpgl_mark mark = rpgl_mark_of(frame, record, key);
  const rpgv_value baseline = rpgv_get(lua, record->baseline.as.table, key);
  const bool was_state = mark == RPGL_OVERWRITTEN || rpgl_is_state_object(frame, before) ||
                         !rpgv_is_same(before, baseline);
  if (record->path.route == RPGL_BY_LIBRARY) { /* Built-ins keep the names that they had. */
    rpgl_need_record(frame, baseline);
    rpgl_need_record(frame, now);
  }
  /* Only a reload asks who added a field, and the library is never reloaded. */
  const rpgl_mark new_mark = mark_for(self, mark, before, now);
  if (new_mark == RPGL_OVERWRITTEN || record->path.route != RPGL_BY_LIBRARY)
    rpgl_set_mark(frame, record, key, new_mark);
  rpgv_set(lua, record->baseline.as.table, key, now);
  if (was_state && self->is_reload)
    rpgv_set(lua, record->object.as.table, key, before);
}

static bool update_table(const loading *self, rpgl_content *record) {
  rpgl_frame *frame = self->naming.frame;
  lua_State *lua = frame->lua;
  rpgv_table *state = state_before(frame, record);
  rpgv_table *table = record->object.as.table;
  if (!rpgl_is_tracked_table(frame, record) ||
      (rpgv_are_identical(state ? state : record->baseline.as.table, table) &&
       !rpgl_has_items_of(frame, record, self->reloaded)))
    return false;
  const int top = lua_gettop(lua);
  rpgv_table *before = state ? state : rpgv_push_copy(lua, record->baseline.as.table);
  if ((state || self->is_reload) && rpgl_register_items(frame, record, before, self->reloaded)) {
    lua_settop(lua, top);
    return true;
  }
  rpgv_table *after = rpgv_push_copy(lua, table);
  RPGV_EACH_PAIR (pair, after) {
    const rpgv_value value = rpgv_get(lua, before, pair.at.key);
    if (!rpgv_is_same(value, pair.at.value))
      update_field(self, record, pair.at.key, value);
  }
  RPGV_EACH_PAIR (pair, before)
    if (rpgv_is_nil(rpgv_get(lua, after, pair.at.key)))
      update_field(self, record, pair.at.key, pair.at.value);
  if (!state) /* The table's layout is state too. */
    rpgl_set_baseline(frame, record, rpgv_of_table(after));
  else if (before->metatable != after->metatable)
    rpgv_set_metatable(lua, record->baseline.as.table, after->metatable);
  if (state) /* the globals are looked at more than once */
    rpgv_exchange(lua, state, rpgv_push_copy(lua, table));
  lua_settop(lua, top);
  return true;
}

static void update_baseline(loading *self, rpgl_content *record) {
  if (record->upvalue ? update_variable(self, record)
                      : record->baseline.tag == RPGV_TABLE && update_table(self, record)) {
    rpgl_name_children(&self->naming, record);
    rpgl_name_reachable(&self->naming);
    rpgl_update_holds_state(self->naming.frame, record);
  }
}

/* Of the records that were there before this walk. */
static void update_baselines(loading *self) {
  const rpgl_content *last = self->naming.before;
  for (rpgl_content *record = self->naming.frame->binding->content.first; last;
       record = record->next) {
    update_baseline(self, record);
    last = record == last ? NULL : last;
  }
}

void rpgl_undo_loading(rpgl_frame *frame, void *unused) {
  (void)unused;
  lua_State *lua = frame->lua;
  const rpgl_guest *guest = frame->binding->guest;
  RPGL_EACH_CONTENT (record, frame->binding) {
    rpgv_table *state = state_before(frame, record);
    if (record->upvalue) {
      rpgl_set_upvalue(lua, record->object.as.closure, record->upvalue,
                       state ? state->array[0] : record->baseline);
    } else if (rpgl_is_tracked_table(frame, record)) {
      const rpgv_table *before = state ? state : record->baseline.as.table;
      if (!rpgv_are_identical(before, record->object.as.table)) {
        rpgv_exchange(lua, record->object.as.table, rpgv_push_copy(lua, before));
        lua_pop(lua, 1);
      }
    }
  }
  if (guest)
    guest->store_globals(frame, NULL);
}

/* ---- Roots ---- */

static void name_library(loading *self) {
  rpgl_frame *frame = self->naming.frame;
  const rpgv_table *library = rpgl_table_in_ref(frame, frame->binding->content.library_ref);
  const uint64_t oldest = self->naming.oldest;
  self->naming.oldest = 0;
  RPGV_EACH_PAIR (pair, library) {
    if (pair.at.key.tag == RPGV_INTEGER) { /* the names, in order */
      rpgl_name_object(&self->naming, rpgv_get(frame->lua, (rpgv_table *)library, pair.at.value),
                       (rpgl_path){.route = RPGL_BY_LIBRARY, .key = pair.at.value});
    }
  }
  rpgl_name_reachable(&self->naming);
  self->naming.oldest = oldest;
}

static void look_into_callback(loading *self, rpgv_value function) {
  rpgl_frame *frame = self->naming.frame;
  const rpgl_guest *guest = frame->binding->guest;
  rpgl_name_reachable(&self->naming);
  if (!guest || guest->claim_watcher(frame, function))
    rpgl_add_work(frame->lua, &self->naming.state, function);
}

/* The list has a kind and a name for a definition, and a function and false for a callback. */
static void name_unnamed(loading *self, rpgv_value module) {
  rpgl_frame *frame = self->naming.frame;
  lua_State *lua = frame->lua;
  const int list = lua_gettop(lua) + 1;
  rpgv_table *lists = rpgl_table_in_ref(frame, frame->binding->content.unnamed_ref);
  rpgv_push(lua, rpgv_get(lua, lists, module));
  for (lua_Integer i = 1; lua_istable(lua, list) && lua_rawgeti(lua, list, i) != LUA_TNIL; i += 2) {
    lua_rawgeti(lua, list, i + 1);
    const rpgl_path path = {
        .route = RPGL_BY_DEFINITION, .scope = rpgv_at(lua, -2), .key = rpgv_at(lua, -1)};
    if (lua_isfunction(lua, -2)) {
      look_into_callback(self, path.scope);
    } else {
      rpgv_table *kind = rpgl_subtable(frame, frame->binding->definitions_ref, path.scope);
      rpgl_name_object(&self->naming, rpgv_get(lua, kind, path.key), path);
    }
    lua_settop(lua, list);
  }
  rpgv_set(lua, lists, module, RPGV_NIL);
  lua_settop(lua, list - 1);
  rpgl_name_reachable(&self->naming);
}

static void name_module(loading *self, rpgv_value module) {
  rpgl_frame *frame = self->naming.frame;
  rpgl_push_modules(frame);
  const rpgv_value value = rpgv_get(frame->lua, rpgv_pop(frame->lua).as.table, module);
  rpgl_name_object(&self->naming, value, (rpgl_path){.route = RPGL_BY_MODULE, .key = module});
  name_unnamed(self, module);
}

/* What the engine holds for scripts: callbacks, tables, and handles with their `data`. */
static void look_into_anchors(loading *self) {
  rpgl_frame *frame = self->naming.frame;
  lua_State *lua = frame->lua;
  for (size_t i = 0; i < frame->binding->anchor_count; i++) {
    rpgl_push_ref(lua, ((const uint32_t *)frame->binding->anchors.data)[i]);
    const rpgv_value anchored = rpgv_pop(lua);
    const bool is_handle = rpgv_type(anchored) == LUA_TUSERDATA;
    for (int n = 0; n < (is_handle ? anchored.as.userdata->value_count : 1); n++) {
      const rpgv_value value = is_handle ? anchored.as.userdata->values[n] : anchored;
      if (is_handle && rpgv_type(value) == LUA_TFUNCTION)
        look_into_callback(self, value);
      else if (rpgv_type(value) == LUA_TTABLE || rpgv_type(value) == LUA_TFUNCTION)
        rpgl_add_work(lua, &self->naming.state, value);
    }
  }
}

/* ---- The ends of loadings ---- */

/* Globals come first: they are named before any other path can lead to their values. */
static loading begin_walk(rpgl_frame *frame, lua_State *thread, bool is_reload) {
  const rpgl_content_set *content = &frame->binding->content;
  loading self = {rpgl_begin_naming(frame), is_reload, RPGV_NIL};
  self.naming.main_script = rpg_in_callback(frame->world) ? NULL : thread;
  self.naming.oldest = content->oldest;
  name_library(&self);
  self.naming.is_in_play = !content->is_loading; /* The script has let time pass. */
  if (frame->binding->guest)
    frame->binding->guest->name_roots(&self.naming);
  return self;
}

static void update_globals(loading *self) {
  rpgl_frame *frame = self->naming.frame;
  update_baseline(self, rpgl_content_at(frame, frame->binding->content.globals));
}

void rpgl_close_loading(rpgl_binding *binding) {
  binding->content.is_loading = false;
  binding->content.oldest = UINT64_MAX;
  lua_pushboolean(binding->spare, false);
  rpgl_store(binding->spare, &binding->content.state_ref);
}

static void finish_loading(loading *self) {
  rpgl_frame *frame = self->naming.frame;
  update_baselines(self);
  rpgl_end_naming(&self->naming);
  RPGL_EACH_CONTENT (record, frame->binding)
    if (record->holds_state) /* what it holds may have been named since */
      rpgl_update_holds_state(frame, record);
  rpgl_close_loading(frame->binding);
}

static void end_main_script(rpgl_frame *frame, void *thread) {
  rpgl_content_set *content = &frame->binding->content;
  loading self = begin_walk(frame, thread, false);
  lua_pushliteral(frame->lua, "");
  if (content->is_loading)
    update_globals(&self);
  name_unnamed(&self, rpgv_at(frame->lua, -1));
  if (content->is_loading) {
    look_into_anchors(&self);
    finish_loading(&self);
  } else {
    rpgl_end_naming(&self.naming);
  }
}

void rpgl_note_late_module(rpgl_frame *frame, rpgv_value module) {
  rpgl_push_ref(frame->lua, frame->binding->content.late_modules_ref);
  rpgv_push(frame->lua, module);
  lua_rawseti(frame->lua, -2, (lua_Integer)lua_rawlen(frame->lua, -2) + 1);
  lua_pop(frame->lua, 1);
}

typedef struct ended_module {
  lua_State *thread;
  const char *name;
  bool began_loading;
} ended_module;

static void end_module(rpgl_frame *frame, void *argument) {
  const ended_module *module = argument;
  const rpgl_content_set *content = &frame->binding->content;
  loading self = begin_walk(frame, module->thread, rpg_is_reloading(frame->world));
  lua_pushstring(frame->lua, module->name);
  const rpgv_value name = rpgv_at(frame->lua, -1);
  if (content->is_loading && !self.is_reload)
    update_globals(&self);
  rpgl_note_loaded(frame, name);
  name_module(&self, name);
  if (module->began_loading) {
    rpgl_note_late_module(frame, name);
    finish_loading(&self);
  } else {
    rpgl_end_naming(&self.naming);
  }
}

typedef struct noting {
  rpgl_binding *binding;
  rpgl_step *step;
  void *argument;
  bool succeeded;
} noting;

static size_t note(void *context) {
  noting *self = context;
  self->succeeded = rpgl_try_undisturbed(self->binding, self->step, self->argument);
  return self->binding->content.bytes;
}

static void forget(rpgl_frame *frame, void *unused) {
  (void)unused;
  rpgl_forget_content(frame);
}

/* What is named in play has no baseline to lose, so that walk can go on another time. */
void rpgl_try_to_note(rpgl_binding *binding, rpgl_step *step, void *argument) {
  rpgl_content_set *content = &binding->content;
  const bool takes_baselines = content->is_loading;
  noting self = {binding, step, argument, false};
  const bool fits = content->is_incomplete || rpg_note_for_saves(binding->world, note, &self);
  if (content->is_incomplete || (fits && self.succeeded))
    return;
  if (takes_baselines) {
    rpg_note_for_saves(binding->world, note, &(noting){binding, forget, NULL, false});
    content->is_incomplete = true;
  } else {
    content->has_unnamed = true;
  }
}

void rpgl_end_main_script(rpgl_binding *binding, lua_State *thread) {
  if (binding->content.is_loading || binding->content.has_unnamed) {
    binding->content.has_unnamed = false;
    rpgl_try_to_note(binding, end_main_script, thread);
  }
}

void rpgl_end_loading(rpgl_binding *binding, lua_State *thread) {
  if (!binding->content.is_tracked || rpg_in_callback(binding->world) ||
      rpg_is_reloading(binding->world))
    return;
  if (binding->guest)
    binding->guest->end_running_files(binding);
  rpgl_end_main_script(binding, thread);
}

void rpgl_end_module(rpgl_binding *binding, lua_State *thread, const char *module, bool succeeded) {
  rpgl_content_set *content = &binding->content;
  const bool began_loading = content->is_loading && content->loading_depth == content->module_depth;
  content->module_depth--;
  if (began_loading && content->reloaded_module)
    return; /* the reload may yet be refused */
  if (succeeded)
    rpgl_try_to_note(binding, end_module, &(ended_module){thread, module, began_loading});
  else if (began_loading)
    rpgl_close_loading(binding);
}

/* A guest names a global where code first mentions it. A reload must give the same names, so those
 * that the module has made anew wait for that again. */
static void put_off_remade_globals(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpgv_table *globals = frame->binding->content.globals;
  const rpgl_content *record = rpgl_content_at(frame, globals);
  rpgv_table *state = state_before(frame, record);
  RPGV_EACH_PAIR (pair, record->baseline.as.table) {
    if (rpgl_content_of(frame, pair.at.value) &&
        rpgl_mark_of(frame, record, pair.at.key) != RPGL_OVERWRITTEN &&
        (!state || rpgv_is_same(rpgv_get(lua, state, pair.at.key), pair.at.value)) &&
        rpgl_is_state_object(frame, rpgv_get(lua, globals, pair.at.key))) {
      rpgv_set(lua, globals, pair.at.key, pair.at.value);
      frame->binding->guest->forget_mention(frame, pair.at.key);
    }
  }
}

void rpgl_name_reloaded(rpgl_frame *frame, rpgv_value module) {
  const int top = lua_gettop(frame->lua);
  loading self = begin_walk(frame, NULL, true);
  self.reloaded = module;
  rpgv_set(frame->lua, rpgl_table_in_ref(frame, frame->binding->content.locals_ref), module,
           RPGV_NIL);
  const rpgl_guest *guest = frame->binding->guest;
  if (guest)
    put_off_remade_globals(frame);
  update_globals(&self);
  name_module(&self, module);
  if (guest)
    guest->fetch_globals(frame, NULL);
  finish_loading(&self);
  lua_settop(frame->lua, top);
}

/* ---- The beginnings ---- */

bool rpgl_is_before_play(const rpgl_binding *binding) {
  return !binding->content.has_played && rpg_now(binding->world) == 0;
}

void rpgl_begin_loading(rpgl_frame *frame, int depth) {
  rpgl_content_set *content = &frame->binding->content;
  const rpgl_guest *guest = frame->binding->guest;
  if (content->is_loading)
    return;
  if (guest)
    guest->begin_loading(frame);
  copy_state(frame);
  content->oldest = guest ? 0 : frame->binding->host.age(frame->lua, -1);
  content->loading_depth = depth;
  content->is_loading = true;
}

void rpgl_add_file(rpgl_frame *frame, const char *module) {
  lua_State *lua = frame->lua;
  rpgl_content_set *content = &frame->binding->content;
  rpgv_closure *chunk = rpgv_at(lua, -1).as.closure;
  if (!module && rpgl_is_before_play(frame->binding))
    rpgl_begin_loading(frame, 0);
  lua_pushstring(lua, module ? module : "");
  const rpgl_file file = {chunk, rpgv_at(lua, -1)};
  rpgl_note_chunk(frame, file);
  if (module && content->reloaded_module && strcmp(module, content->reloaded_module) == 0) {
    lua_pushvalue(lua, -2);
    rpgl_store(lua, &content->reloaded_ref);
  } else {
    rpgl_use_file(frame, file);
  }
  lua_pop(lua, 1);
}

void rpgl_begin_module(rpgl_frame *frame) {
  rpgl_begin_loading(frame, frame->binding->content.module_depth + 1);
  frame->binding->content.module_depth++;
}

/* ---- Opening ---- */

void rpgl_add_to_library(lua_State *lua, const char *name) {
  lua_setfield(lua, -2, name);
  lua_pushstring(lua, name);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

void rpgl_push_library(rpgl_frame *frame) {
  static const char *const libraries[] = {"string", "table", "math", "utf8"};
  lua_State *lua = frame->lua;
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  lua_newtable(lua);
  rpgl_push_ref(lua, frame->binding->module_ref);
  rpgl_add_to_library(lua, "rpg");
  for (size_t i = 0; i < RPGL_COUNT(libraries); i++) {
    lua_getfield(lua, -2, libraries[i]);
    rpgl_add_to_library(lua, libraries[i]);
  }
  lua_remove(lua, -2);
}

void rpgl_track_content(rpgl_frame *frame, const rpg_native_closure *const *natives) {
  enum { FIRST_RECORDS = 512 }; /* the library alone would grow their index to this */
  lua_State *lua = frame->lua;
  rpgl_binding *binding = frame->binding;
  for (int handle_class = RPGL_ENTITY; handle_class < RPGL_CLASS_COUNT; handle_class++) {
    rpgl_push_ref(lua, binding->classes[handle_class].methods_ref);
    rpgl_add_to_library(lua, rpgl_class_name((rpgl_class)handle_class));
  }
  lua_getfield(lua, -1, LUA_GNAME);
  binding->content.globals = rpgv_pop(lua).as.table;
  rpgl_store(lua, &binding->content.library_ref);
  lua_createtable(lua, 0, FIRST_RECORDS);
  rpgl_store(lua, &binding->content.records_ref);
  binding->natives = natives;
  binding->content.is_tracked = true;
}

void rpgl_open_content(rpgl_frame *frame) {
  rpgl_content_set *content = &frame->binding->content;
  int *const refs[] = {&content->chunks_ref,         &content->files_ref, &content->reloaded_ref,
                       &content->carried_ref,        &content->undo_ref,  &content->adopted_ref,
                       &content->loaded_declared_ref};
  for (size_t i = 0; i < RPGL_COUNT(refs); i++) {
    lua_newtable(frame->lua);
    rpgl_store(frame->lua, refs[i]);
  }
}

void rpgl_start_content(rpgl_frame *frame) {
  if (frame->binding->guest)
    frame->binding->guest->start(frame);
  rpgl_forget_files(frame);
  rpgl_forget_content(frame);
}
