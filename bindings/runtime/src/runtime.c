/* Creating, entering, ticking and destroying a runtime. */
#include "older_defs.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/sheets.h"
#include "rpg/save_files.h"
#include "runtime_state.h"
#include "scripts/cache.h"
#include "scripts/scripts.h"

#include <assert.h>
#include <limits.h>
#include <stdarg.h>

rpg_runtime_def rpg_default_runtime_def(void) {
  return (rpg_runtime_def){.size = sizeof(rpg_runtime_def), .world = rpg_default_world_def()};
}

/* The collector's switch lies in the block, so a restore may have undone the host's choice. */
static void apply_collector_choice(const rpg_runtime *runtime) {
  bool is_stopped = !lua_gc(runtime->lua, LUA_GCISRUNNING);
  if (is_stopped != runtime->host_collects)
    lua_gc(runtime->lua, is_stopped ? LUA_GCRESTART : LUA_GCSTOP);
}

static rpg_status need_rest(rpg_runtime *runtime) {
  if (!runtime)
    return RPG_ERROR_ARGUMENT;
  if (runtime->is_busy || rpg_need_rest(runtime->world, "enter the runtime") != RPG_OK)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "the runtime cannot be entered from inside a script or a callback");
  return RPG_OK;
}

rpg_status rpg_runtime_check_entry(rpg_runtime *runtime) {
  const rpg_status status = need_rest(runtime);
  if (status != RPG_OK)
    return status;
  apply_collector_choice(runtime);
  return rpg_check_stack(runtime->world);
}

rpg_status rpg_runtime_error(rpg_runtime *runtime, rpg_status status, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return rpg_set_error(runtime->world, status, message);
}

rpg_status rpg_runtime_fail(rpg_runtime *runtime, lua_State *lua, int result) {
  if (result == LUA_ERRMEM)
    return rpg_set_error(runtime->world, RPG_ERROR_LIMIT,
                         "not enough memory: the world has reached its memory limit");
  const char *message = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "script error";
  return rpg_set_error(runtime->world, RPG_ERROR_SCRIPT, message);
}

rpg_status rpg_runtime_protect(rpg_runtime *runtime, lua_CFunction function, void *context) {
  lua_State *lua = runtime->lua;
  int top = lua_gettop(lua);
  assert(!runtime->is_busy);
  lua_pushcfunction(lua, function);
  lua_pushlightuserdata(lua, context);
  runtime->is_busy = true;
  const bool is_outermost = rpg_begin_nesting(runtime->world);
  const bool sets_locale = rpg_enter_scripts_locale(&runtime->sandbox.host_locale);
  int result = lua_pcall(lua, 1, 0, 0);
  rpg_leave_scripts_locale(&runtime->sandbox.host_locale, sets_locale);
  rpg_end_nesting(runtime->world, is_outermost);
  runtime->is_busy = false;
  rpg_files_tidy(runtime);
  rpg_status status = result == LUA_OK ? RPG_OK : rpg_runtime_fail(runtime, lua, result);
  lua_settop(lua, top);
  return status;
}

static int yield_for_ticks(void *context, lua_State *lua, int64_t count) {
  return rpg_main_script_wait(context, lua, count);
}

static void forget_content(void *context, lua_State *lua) {
  (void)context;
  rpg_require_forget_content(lua);
}

static lua_State *main_script_of(lua_State *lua) { return rpg_runtime_of(lua)->play->script; }

static int open_libraries(lua_State *lua) {
  rpg_runtime *runtime = rpg_runtime_of(lua);
  rpg_sandbox_prepare(lua);
  runtime->is_repeatable = runtime->sandbox.facts.has_pinned_hashes;
  if (!runtime->is_repeatable)
    rpg_warn(runtime->world, "this Lua's string hashes could not be pinned: another process "
                             "may run out of memory at another point");
  rpg_note_thread_variable(lua, &runtime->play->script);
  rpg_lua_host host = {.context = runtime,
                       .tick = yield_for_ticks,
                       .reset = forget_content,
                       .is_sandbox = true,
                       .require = rpg_require,
                       .push_modules = rpg_require_push_content,
                       .main_script = main_script_of,
                       .age = rpg_serial,
                       .new_age = rpg_new_serial,
                       .set_age = rpg_set_serial,
                       .save = rpg_save,
                       .load = rpg_load,
                       .export_entities = rpg_export,
                       .import_entities = rpg_import};
  rpg_lua_open(lua, runtime->world, &host);
  rpg_sheets_open(lua, runtime->world,
                  &(rpg_sheets_host){rpg_files_read_sheet, rpg_spend, rpg_files_parse_sheet});
  rpg_host_functions_open(lua, lua_gettop(lua));
  rpg_reload_open(lua, lua_gettop(lua));
  static const rpg_native_closure *const natives[] = {&rpg_pairs_iterator, &rpg_gmatch_iterator,
                                                      &rpg_order_by_less_than,
                                                      &rpg_host_function_closure, NULL};
  rpg_library_open(lua, lua_gettop(lua));
  rpg_lua_track_content(lua, natives);
  return 0;
}

static rpg_status open_runtime(rpg_runtime *runtime) {
  rpg_status status = rpg_world_create(&runtime->def.world, &runtime->world);
  if (status != RPG_OK)
    return status;
  rpg_set_log(runtime->world, runtime->def.log, runtime->def.context);
  rpg_set_owner(runtime->world, RPG_OWNER_RUNTIME);
  if (rpg_check_stack(runtime->world) != RPG_OK)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "this thread's stack is too small: scripts need one of 256 KiB");
  /* Before 5.4, and in LuaJIT, it returns a pointer. */
  if (lua_version(NULL) != LUA_VERSION_NUM)
    return rpg_set_error(runtime->world, RPG_ERROR_STATE,
                         "another Lua in this process has taken the place of the library's: "
                         "build the library with RPG_SELF_CONTAINED");
  runtime->latest_file.allocator = rpg_allocator_of(runtime->world);
  rpg_set_script_busy_flag(runtime->world, &runtime->is_busy);
  runtime->sandbox = (rpg_sandbox){.world = runtime->world,
                                   .limits = &runtime->def.world.limits,
                                   .print = runtime->def.print,
                                   .context = runtime->def.context,
                                   .amend_globals = rpg_require_open,
                                   .number_to_show = rpg_lua_show,
                                   .entity_number = rpg_lua_entity_number};
  runtime->play = rpg_script_realloc(runtime->world, NULL, 0, sizeof *runtime->play);
  if (!runtime->play || !rpg_cache_probe_lua(runtime->def.cache, rpg_allocator_of(runtime->world),
                                             &runtime->sandbox.facts))
    return RPG_ERROR_LIMIT;
  *runtime->play = (rpg_play){0};
  runtime->lua = rpg_sandbox_new_state(&runtime->sandbox);
  return runtime->lua ? rpg_runtime_protect(runtime, open_libraries, NULL) : RPG_ERROR_LIMIT;
}

static void close_runtime(rpg_runtime *runtime) {
  rpg_set_owner(runtime->world, RPG_OWNER_HOST);
  rpg_world_destroy(runtime->world);
  rpg_files_close(runtime);
  rpg_cache_release(runtime->def.cache);
  rpg_inputs_close(&runtime->replay);
  rpg_host_functions_close(&runtime->replay);
  rpg_journal_close(&runtime->replay);
  rpg_recording_free(runtime->replay.source);
  rpg_host_free(runtime);
}

rpg_status rpg_runtime_create(const rpg_runtime_def *def, rpg_runtime **runtime) {
  if (!runtime)
    return rpg_fail_creation(RPG_ERROR_ARGUMENT, "the pointer for its runtime is null");
  *runtime = NULL;
  rpg_runtime_def room = rpg_default_runtime_def();
  rpg_world_def room_for_world;
  def = def ? rpg_current_runtime_def(def, &room) : &room;
  const rpg_world_def *settings = def ? rpg_current_world_def(&def->world, &room_for_world) : NULL;
  if (!settings)
    return rpg_fail_creation(RPG_ERROR_ARGUMENT, "its def must start from rpg_default_runtime_def");
  rpg_runtime *created = rpg_host_alloc(&settings->allocator, 1, sizeof *created);
  if (!created)
    return rpg_fail_creation(RPG_ERROR_LIMIT, "there is not enough memory");
  created->def = *def;
  created->def.world = *settings;
  rpg_cache_retain(created->def.cache);
  rpg_status status = open_runtime(created);
  if (status != RPG_OK && created->world)
    rpg_fail_creation(status, status == RPG_ERROR_LIMIT ? "there is not enough memory for Lua"
                                                        : rpg_error_message(created->world));
  if (status == RPG_OK)
    *runtime = created;
  else
    close_runtime(created);
  return status;
}

rpg_status rpg_runtime_destroy(rpg_runtime *runtime) {
  rpg_status status = runtime ? need_rest(runtime) : RPG_OK;
  if (runtime && status == RPG_OK)
    close_runtime(runtime);
  return status;
}

rpg_world *rpg_runtime_world(const rpg_runtime *runtime) { return runtime ? runtime->world : NULL; }

const char *rpg_runtime_error_message(const rpg_runtime *runtime) {
  return rpg_error_message(rpg_runtime_world(runtime));
}

rpg_runtime_def rpg_runtime_settings(const rpg_runtime *runtime) { return runtime->def; }

void rpg_runtime_set_print(rpg_runtime *runtime, rpg_print_fn *print, void *context) {
  runtime->sandbox.print = print;
  runtime->sandbox.context = context;
}

bool rpg_runtime_is_repeatable(const rpg_runtime *runtime) {
  return runtime && runtime->is_repeatable;
}

rpg_status rpg_runtime_step(rpg_runtime *runtime) {
  rpg_sandbox_begin_tick(runtime->lua);
  rpg_inputs_apply_due(runtime);
  const bool sets_locale = rpg_enter_scripts_locale(&runtime->sandbox.host_locale);
  rpg_status status = rpg_script_tick(runtime->world);
  rpg_leave_scripts_locale(&runtime->sandbox.host_locale, sets_locale);
  if (status != RPG_OK)
    return status;
  rpg_sandbox_end_tick(runtime->lua);
  runtime->play->position.ticks++;
  runtime->play->position.has_begun = true;
  return rpg_main_script_count_tick(runtime);
}

rpg_status rpg_runtime_tick(rpg_runtime *runtime) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  const rpg_replay_position *position = &runtime->play->position;
  int64_t ticks_before = position->ticks;
  status = runtime->replay.tests_sync ? rpg_sync_test_step(runtime) : rpg_runtime_step(runtime);
  if (position->ticks == ticks_before)
    return status;
  rpg_record_tick(runtime);
  return position->is_replaying ? rpg_replay_follow_tick(runtime, status) : status;
}

rpg_status rpg_runtime_advance(rpg_runtime *runtime, double seconds, rpg_pacing *pacing) {
  rpg_pacing due = {0};
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK)
    status = rpg_pace(runtime->world, seconds, &due);
  uint32_t ticks = 0;
  for (; status == RPG_OK && ticks < due.ticks; ticks++) {
    if (rpg_is_stopped(runtime->world) && !rpg_runtime_wants_tick(runtime))
      break;
    status = rpg_runtime_tick(runtime);
  }
  if (pacing)
    *pacing = (rpg_pacing){ticks, due.fraction, due.dropped};
  return status;
}

rpg_status rpg_runtime_set_collector(rpg_runtime *runtime, bool automatic) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK) {
    runtime->host_collects = !automatic;
    apply_collector_choice(runtime);
  }
  return status;
}

rpg_status rpg_runtime_collect(rpg_runtime *runtime, size_t bytes, bool *finished) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  /* Scripts have no finalizers, so neither call can run one or raise an error. */
  bool is_finished = true;
  if (bytes / 1024 >= INT_MAX / 1024)
    lua_gc(runtime->lua, LUA_GCCOLLECT);
  else
    is_finished = lua_gc(runtime->lua, LUA_GCSTEP, (int)(bytes / 1024));
  if (finished)
    *finished = is_finished;
  return RPG_OK;
}
