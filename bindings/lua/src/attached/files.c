/* Finding out which files are scripts, and when they end.
 *
 * The host loads its files itself, so a file is first seen on the stack of a definition. From then
 * until it has loaded, a return hook watches for its end, and passes on the events that the host's
 * own hook wants. */
#include <string.h>

#include "attached/attached.h"
#include "content/files.h"
#include "content/loading.h"
#include "vm/threads.h"

/* ---- Calls ---- */

static const rpgv_closure *closure_of(const rpgv_call *call) {
  const rpgv_value function = rpgv_read(call->function);
  return function.tag == RPGV_CLOSURE && !rpgv_is_stripped(function.as.closure->proto)
             ? function.as.closure
             : NULL;
}

static bool is_of_chunk(const rpgv_call *call) {
  return closure_of(call) && closure_of(call)->proto->first_line == 0;
}

/* Null unless it is a call of `require`. */
static const char *module_of(const rpgl_binding *binding, const rpgv_call *call) {
  const rpgv_value function = rpgv_read(call->function);
  const bool is_require = function.tag == RPGV_C_CLOSURE &&
                          function.as.c_closure->function == binding->host.require &&
                          rpgv_type(rpgv_read(call->function + 1)) == LUA_TSTRING;
  return is_require ? call->function[1].as.string->text : NULL;
}

/* A thread that has died keeps its calls. */
static bool is_running(const rpgl_attached *self, const rpgl_running_file *file) {
  const rpgv_call *call = rpgv_thread_of(self->thread)->call;
  while (call && call != file->call)
    call = call->caller;
  return call && lua_status(self->thread) <= LUA_YIELD &&
         (file->module
              ? module_of(self->binding, call) == file->module
              : call->function->as.object == file->function || (call->status & RPGV_IS_TAIL) != 0);
}

static bool is_watched(const rpgl_attached *self, const rpgv_call *call, bool as_module) {
  for (size_t i = 0; i < self->running_count; i++)
    if (self->running[i].call == call && (self->running[i].module != NULL) == as_module)
      return true;
  return false;
}

/* ---- Ends ---- */

static void on_return(lua_State *lua, lua_Debug *event);

static void restore_hook(const rpgl_attached *self, lua_State *thread) {
  if (lua_gethook(thread) == on_return)
    lua_sethook(thread, self->hosts_hook.function, self->hosts_hook.mask, self->hosts_hook.count);
}

void rpgl_forget_running_files(rpgl_attached *self) {
  if (self->thread)
    restore_hook(self, self->thread);
  self->running_count = 0;
  self->thread = NULL;
  self->binding->content.module_depth = 0;
  lua_pushboolean(self->binding->spare, false);
  rpgl_store(self->binding->spare, &self->thread_ref);
}

static void end_innermost(rpgl_attached *self, bool succeeded) {
  const rpgl_running_file file = self->running[--self->running_count];
  if (file.module)
    rpgl_end_module(self->binding, NULL, file.module, succeeded);
  else
    rpgl_end_main_script(self->binding, NULL);
  if (self->running_count == 0)
    rpgl_forget_running_files(self);
}

static void end_failed(rpgl_attached *self) {
  while (self->running_count > 0 && !is_running(self, &self->running[self->running_count - 1]))
    end_innermost(self, false);
}

static ptrdiff_t slot_of(lua_State *thread, const rpgv_call *call) {
  return call->function - rpgv_thread_of(thread)->stack;
}

/* Most returns are from what the innermost file has called. */
static bool may_end_a_file(const rpgl_attached *self) {
  const rpgl_running_file *file = &self->running[self->running_count - 1];
  const rpgv_call *call = rpgv_thread_of(self->thread)->call;
  return call == file->call || slot_of(self->thread, call) <= file->slot;
}

/* A coroutine may have inherited the hook. */
static void on_return(lua_State *lua, lua_Debug *event) {
  rpgl_attached *self = rpgl_find_attached(lua);
  const lua_Hook hosts = self->hosts_hook.function;
  const bool is_return = event->event == LUA_HOOKRET;
  const bool is_wanted = !is_return || (self->hosts_hook.mask & LUA_MASKRET) != 0;
  if (lua != self->thread) {
    restore_hook(self, lua);
  } else if (is_return && may_end_a_file(self)) {
    end_failed(self);
    while (self->running_count > 0 &&
           self->running[self->running_count - 1].call == rpgv_thread_of(lua)->call)
      end_innermost(self, true);
  }
  if (hosts && is_wanted)
    hosts(lua, event);
}

void rpgl_end_running_files(rpgl_binding *binding) {
  rpgl_attached *self = rpgl_attached_of(binding);
  end_failed(self);
  while (self->running_count > 0)
    end_innermost(self, true);
  binding->content.has_unnamed |= rpgl_has_awaited_module(binding);
}

/* ---- Beginnings ---- */

/* It neither allocates nor raises. */
static void watch(rpgl_attached *self, lua_State *lua, const rpgv_call *call, const char *module) {
  if (self->running_count == 0) {
    restore_hook(self, lua);
    self->thread = lua;
    lua_pushthread(lua);
    rpgl_store(lua, &self->thread_ref);
    self->hosts_hook.function = lua_gethook(lua);
    self->hosts_hook.mask = lua_gethookmask(lua);
    self->hosts_hook.count = lua_gethookcount(lua);
    lua_sethook(lua, on_return, self->hosts_hook.mask | LUA_MASKRET, self->hosts_hook.count);
  }
  self->running[self->running_count++] =
      (rpgl_running_file){call, call->function->as.object, slot_of(lua, call), module};
}

static void add_chunk(rpgl_frame *frame, const rpgv_call *call, const char *module) {
  const rpgv_value chunk = rpgv_read(call->function);
  rpgv_table *known = rpgl_table_in_ref(frame, frame->binding->content.chunks_ref);
  const bool is_reloaded = module && frame->binding->content.reloaded_module;
  if (is_reloaded || (chunk.as.closure->proto->child_count > 0 &&
                      rpgv_is_nil(rpgv_get(frame->lua, known, chunk)))) {
    rpgv_push(frame->lua, chunk);
    rpgl_add_file(frame, module);
    lua_pop(frame->lua, 1);
  }
}

/* One that has let time pass has loaded, though it is still running. */
static void note_module(rpgl_frame *frame, const rpgv_call *call, const char *module) {
  rpgl_attached *self = rpgl_attached_of(frame->binding);
  const rpgl_content_set *content = &frame->binding->content;
  const rpgv_call *chunk = is_of_chunk(call->callee) ? call->callee : NULL;
  const bool has_loaded =
      chunk && rpgl_chunk_of(frame, rpgv_read(call->function + 1), 0) == closure_of(chunk);
  const bool is_reloaded =
      content->reloaded_module && strcmp(content->reloaded_module, module) == 0;
  if (!has_loaded && !is_reloaded) {
    rpgl_begin_module(frame);
    watch(self, frame->lua, call, module);
  }
  if (chunk && (!has_loaded || is_reloaded))
    add_chunk(frame, chunk, module);
}

static bool is_in_known_file(const rpgl_frame *frame, const rpgv_call *call) {
  return closure_of(call) && rpgl_file_of(frame, closure_of(call)->proto).chunk;
}

/* The call that stands for the main script: the outermost of a file, or of a function that is
 * written in a script or beside the definition. What has called that, such as a framework's loop,
 * may never return. */
static const rpgv_call *main_call_of(const rpgl_frame *frame, const rpgv_call *outermost) {
  const rpgv_call *innermost = rpgv_thread_of(frame->lua)->call;
  const rpgv_string *source = NULL;
  for (const rpgv_call *call = innermost; call->caller && !source; call = call->caller)
    if (closure_of(call) && !is_in_known_file(frame, call))
      source = closure_of(call)->proto->source;
  for (const rpgv_call *call = outermost; call != innermost; call = call->callee)
    if (is_of_chunk(call) || module_of(frame->binding, call) || is_in_known_file(frame, call) ||
        (closure_of(call) && closure_of(call)->proto->source == source))
      return call;
  return outermost;
}

void rpgl_note_running_files(rpgl_frame *frame, bool is_definition) {
  rpgl_binding *binding = frame->binding;
  rpgl_attached *self = rpgl_attached_of(binding);
  lua_State *lua = frame->lua;
  const bool is_hosts_call = lua != binding->caller && lua != binding->running;
  const bool is_start = is_hosts_call && !rpg_in_callback(frame->world) &&
                        !rpg_is_reloading(frame->world) && rpgl_is_before_play(binding);
  if (!is_definition && !is_start)
    return;
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  end_failed(self);
  const bool can_watch = self->running_count == 0 || self->thread == lua;
  const rpgv_call *outermost = rpgv_outermost_call(rpgv_thread_of(lua));
  if (is_start && self->running_count == 0) {
    rpgl_begin_loading(frame, 0);
    watch(self, lua, main_call_of(frame, outermost), NULL);
  }
  for (const rpgv_call *call = outermost; call != rpgv_thread_of(lua)->call; call = call->callee) {
    const char *module = module_of(binding, call);
    if (module && can_watch && !is_watched(self, call, true) &&
        self->running_count < RPGL_MOST_RUNNING_FILES)
      note_module(frame, call, module);
    else if (is_of_chunk(call) && is_hosts_call && !module_of(binding, call->caller))
      add_chunk(frame, call, NULL);
  }
}

void rpg_lua_add_attached_module(lua_State *lua, const char *module) {
  luaL_checkstack(lua, 2 * RPGL_WORKING_SLOTS, NULL);
  const rpgl_attached *self = rpgl_find_attached(lua);
  if (!self)
    return;
  rpgl_frame frame;
  rpgl_begin(&frame, lua, self->binding, lua_gettop(lua));
  rpgl_note_running_files(&frame, true);
  lua_pushvalue(lua, frame.scratch_slot - 1);
  rpgl_add_file(&frame, module);
  lua_settop(lua, frame.scratch_slot - 1);
}
