/* Starting and resuming the main script, and describing its errors. */
#include "replay/recording.h"
#include "rpg/internal/lua.h"
#include "rpg/reload.h"
#include "scripts/scripts.h"

#include <assert.h>
#include <string.h>

/* ---- Errors ---- */

static bool is_stored_error(lua_State *lua) {
  rpg_registry_push(lua, RPG_REGISTRY_ERROR);
  bool is_stored = !lua_isnil(lua, 1) && lua_rawequal(lua, 1, -1);
  lua_pop(lua, 1);
  return is_stored;
}

/* Whether the function that raised the error is `require`, passing on one whose traceback is
 * stored. */
static bool is_passed_on(lua_State *lua) {
  lua_Debug raiser;
  return is_stored_error(lua) && lua_getstack(lua, 1, &raiser) && lua_getinfo(lua, "n", &raiser) &&
         raiser.name && strcmp(raiser.name, "require") == 0;
}

/* Without the nameless frames of the runtime itself. */
static void push_traceback(lua_State *lua) {
  if (is_passed_on(lua)) {
    rpg_registry_push(lua, RPG_REGISTRY_TRACEBACK);
    return;
  }
  luaL_checkstack(lua, LUA_MINSTACK, NULL); /* before 5.4.7, Lua takes more than it makes sure of */
  luaL_traceback(lua, lua, NULL, 1);
  luaL_gsub(lua, lua_tostring(lua, -1), "\n\t[C]: in ?", "");
  lua_remove(lua, -2);
}

int rpg_main_script_store_traceback(lua_State *lua) {
  if (lua != rpg_runtime_of(lua)->play->script)
    return 1;
  push_traceback(lua);
  rpg_registry_set(lua, RPG_REGISTRY_TRACEBACK);
  lua_pushvalue(lua, 1);
  rpg_registry_set(lua, RPG_REGISTRY_ERROR);
  return 1;
}

static int push_error_text(lua_State *lua) {
  rpg_push_text(lua, 1, NULL);
  return 1;
}

static bool is_in_a_script(lua_State *lua) {
  lua_Debug frame;
  for (int level = 1; lua_getstack(lua, level, &frame); level++)
    if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
      return true;
  return false;
}

static int describe_error(lua_State *lua) {
  lua_pushcfunction(lua, push_error_text);
  lua_pushvalue(lua, 1);
  if (lua_pcall(lua, 1, 1, 0) != LUA_OK)
    lua_pushfstring(lua, "(an error that is a %s)", luaL_typename(lua, 1));
  if (is_in_a_script(lua)) {
    lua_pushliteral(lua, "\n");
    push_traceback(lua);
    lua_concat(lua, 3);
  }
  return 1;
}

/* ---- The coroutine ---- */

/* Returns the error, if any, and Lua's status. The protected call closes the script's variables. */
static int finish_body(lua_State *lua, int result, lua_KContext context) {
  (void)context;
  lua_pushinteger(lua, result == LUA_YIELD ? LUA_OK : result);
  return 2;
}

/* Its arguments are the message handler, the script and the script's argument. */
static int run_body(lua_State *lua) {
  return finish_body(lua, lua_pcallk(lua, 1, 0, 1, 0, finish_body), 0);
}

static rpg_status resume(rpg_runtime *runtime, int argument_count) {
  rpg_play *play = runtime->play;
  lua_State *script = play->script;
  int result_count = 0;
  assert(script && !runtime->is_busy);
  play->ticks_wanted = 0;
  runtime->is_busy = true;
  const bool is_outermost = rpg_begin_nesting(runtime->world);
  const bool sets_locale = rpg_enter_scripts_locale(&runtime->sandbox.host_locale);
  int result = lua_resume(script, NULL, argument_count, &result_count);
  rpg_leave_scripts_locale(&runtime->sandbox.host_locale, sets_locale);
  rpg_lua_end_loading(script);
  rpg_end_nesting(runtime->world, is_outermost);
  runtime->is_busy = false;
  rpg_files_tidy(runtime);
  assert((result == LUA_YIELD) == (play->ticks_wanted > 0)); /* only rpg.tick yields */
  if (result == LUA_YIELD)
    return RPG_OK;
  play->script = NULL;
  if (result == LUA_OK) {
    result = (int)lua_tointeger(script, -1);
    lua_pop(script, 1);
  }
  const bool was_stopped = play->is_stopping;
  play->is_stopping = false;
  if (was_stopped && lua_type(script, -1) == LUA_TSTRING)
    rpg_warn(runtime->world, lua_tostring(script, -1));
  return result == LUA_OK || was_stopped ? RPG_OK : rpg_runtime_fail(runtime, script, result);
}

/* ---- Stopping ---- */

bool rpg_main_script_must_stop(lua_State *lua) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_play *play = runtime->play;
  const bool is_callback = rpg_in_callback(runtime->world) || rpg_is_reloading(runtime->world);
  if (!is_callback && (lua != play->script || play->is_stopping))
    return lua == play->script;
  play->position.stopping_points++;
  if (runtime->interrupter && runtime->interrupter(runtime->interrupter_context))
    runtime->replay.stopped_at = play->position.stopping_points;
  if (runtime->replay.stopped_at != play->position.stopping_points)
    return false;
  /* A callback gets here only if the budget is 0. One that loops must end too, for its tick to. */
  rpg_impose_call_budget(runtime->world, rpg_default_world_def().limits.call_instructions);
  play->is_stopping = play->script != NULL;
  return !is_callback;
}

void rpg_runtime_set_interrupter(rpg_runtime *runtime, rpg_interrupter_fn *interrupter,
                                 void *context) {
  runtime->interrupter = interrupter;
  runtime->interrupter_context = context;
  runtime->sandbox.must_stop = rpg_main_script_must_stop;
}

/* ---- Waiting ---- */

int rpg_main_script_wait(rpg_runtime *runtime, lua_State *lua, int64_t count) {
  rpg_play *play = runtime->play;
  if (lua != play->script)
    return luaL_error(lua, "rpg.tick is for the main script and tests");
  if (count <= 0)
    return 0;
  if (play->is_stopping)
    return luaL_error(lua, "the main script was interrupted");
  if (!lua_isyieldable(lua))
    return luaL_error(lua, "rpg.tick cannot be called where Lua forbids yielding, such as in a "
                           "function that table.sort or string.gsub calls");
  play->ticks_wanted = count;
  play->was_stopped = rpg_is_stopped(runtime->world);
  return lua_yield(lua, 0);
}

rpg_status rpg_main_script_count_tick(rpg_runtime *runtime) {
  rpg_play *play = runtime->play;
  if (play->ticks_wanted == 0)
    return RPG_OK;
  bool is_over =
      --play->ticks_wanted == 0 || (!play->was_stopped && rpg_is_stopped(runtime->world));
  return is_over ? resume(runtime, 0) : RPG_OK;
}

rpg_status rpg_runtime_end_wait(rpg_runtime *runtime) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  return status == RPG_OK && rpg_runtime_wants_tick(runtime) ? resume(runtime, 0) : status;
}

bool rpg_runtime_wants_tick(const rpg_runtime *runtime) {
  return runtime && runtime->play->ticks_wanted > 0;
}

/* ---- Starting ---- */

static int make_thread(lua_State *lua) {
  lua_State *script = lua_newthread(lua);
  rpg_registry_set(lua, RPG_REGISTRY_MAIN_THREAD);
  rpg_runtime_of(lua)->play->script = script;
  return 0;
}

/* `source` is the function's context, if that is a script that a recording can hold. */
static rpg_status start(rpg_runtime *runtime, lua_CFunction function, void *context,
                        const rpg_found_file *source) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (!function)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the main script is null");
  if (runtime->play->script)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "a main script is still waiting in rpg.tick");
  rpg_record_script(runtime, source);
  status = rpg_runtime_protect(runtime, make_thread, NULL);
  if (status != RPG_OK)
    return status;
  lua_State *script = runtime->play->script;
  lua_pushcfunction(script, run_body);
  lua_pushcfunction(script, describe_error);
  lua_pushcfunction(script, function);
  lua_pushlightuserdata(script, context);
  return resume(runtime, 3);
}

rpg_status rpg_runtime_start_function(rpg_runtime *runtime, lua_CFunction function, void *context) {
  return start(runtime, function, context, NULL);
}

static int return_nothing(lua_State *lua, int result, lua_KContext context) {
  (void)lua, (void)result, (void)context;
  return 0;
}

static int call_with_arguments(lua_State *lua) {
  int count = 0;
  lua_pushglobaltable(lua);
  lua_pushliteral(lua, "arg");
  if (lua_rawget(lua, -2) == LUA_TTABLE)
    count = (int)lua_rawlen(lua, -1);
  luaL_checkstack(lua, count + 1, "too many arguments");
  int arguments = lua_gettop(lua);
  lua_pushvalue(lua, arguments - 2);
  for (int i = 1; i <= count; i++)
    lua_rawgeti(lua, arguments, i);
  lua_callk(lua, count, 0, 0, return_nothing);
  return 0;
}

/* The argument is an rpg_found_file: with a path that is still to be read, or with its contents. */
static int run_source(lua_State *lua) {
  const rpg_found_file *source = lua_touserdata(lua, 1);
  if (source->contents.data)
    rpg_files_compile(lua, source);
  else
    rpg_runtime_push_file(lua, source->path);
  return call_with_arguments(lua);
}

static rpg_status start_source(rpg_runtime *runtime, rpg_found_file source) {
  if (!runtime)
    return RPG_ERROR_ARGUMENT;
  runtime->is_file_unread = false;
  rpg_status status = start(runtime, source.path ? run_source : NULL, &source, &source);
  return status == RPG_ERROR_SCRIPT && runtime->is_file_unread ? RPG_ERROR_FILE : status;
}

rpg_status rpg_runtime_start_file(rpg_runtime *runtime, const char *path) {
  return start_source(runtime, (rpg_found_file){.path = path});
}

rpg_status rpg_runtime_start_text(rpg_runtime *runtime, const char *name, rpg_bytes text) {
  return start_source(runtime, (rpg_found_file){name, text.data ? name : NULL, text, NULL});
}

static int set_arguments(lua_State *lua) {
  const rpg_text_list *arguments = lua_touserdata(lua, 1);
  lua_pushglobaltable(lua);
  lua_pushliteral(lua, "arg");
  lua_newtable(lua);
  for (size_t i = 0; i < arguments->count; i++) {
    lua_pushstring(lua, arguments->items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i);
  }
  lua_rawset(lua, -3);
  return 0;
}

rpg_status rpg_runtime_set_arguments(rpg_runtime *runtime, rpg_text_list arguments) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  if (arguments.count > 0 && !arguments.items)
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "the arguments are null");
  rpg_record_arguments(runtime, arguments);
  return rpg_runtime_protect(runtime, set_arguments, &arguments);
}
