/* Creating a runtime, running the program's own Lua in it, and ticking it in a session. */
#include "host.h"

#include "paths.h"
#include "platform.h"
#include "rpg/inputs.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"
#include "rpg/recordings.h"
#include "rpg/save_files.h"
#include "support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_to_standard_output(void *context, const char *text, size_t length) {
  (void)context;
  fwrite(text, 1, length, stdout);
}

void log_to_standard_error(void *context, rpg_log_level level, const char *message) {
  (void)context;
  complain("%s: %s", level == RPG_LOG_ERROR ? "error" : "warning", message);
}

rpg_runtime *create_runtime(const rpg_runtime_def *def) {
  rpg_runtime *runtime = NULL;
  rpg_status status = rpg_runtime_create(def, &runtime);
  if (status != RPG_OK)
    complain("cannot create a world: %s",
             status == RPG_ERROR_LIMIT
                 ? "there is not enough memory or address space for three times --memory"
                 : "the tick rate or a limit is out of range");
  return runtime;
}

rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = asked->world;
  def.print = print_to_standard_output;
  def.log = log;
  return open_runtime_as(asked, script, &def);
}

rpg_runtime *open_runtime_as(const request *asked, const char *script, const rpg_runtime_def *def) {
  rpg_runtime *runtime = create_runtime(def);
  if (!runtime)
    return NULL;
  char *folder = folder_of(script);
  rpg_status status = rpg_runtime_add_folder(runtime, folder);
  free(folder);
  for (size_t i = 0; status == RPG_OK && i < asked->folders.count; i++)
    status = rpg_runtime_add_folder(runtime, asked->folders.items[i]);
  if (status == RPG_OK)
    return runtime;
  complain("%s", rpg_runtime_error_message(runtime));
  rpg_runtime_destroy(runtime);
  return NULL;
}

/* Rounds up as scripts' times do: to at least one tick, but not over a thousandth of one. */
static int64_t ticks_in(const rpg_world *world, rpg_number seconds) {
  double rate = rpg_number_to_double(rpg_world_settings(world).tick_rate);
  double ticks = rpg_number_to_double(seconds) * rate + 0.999 - 1e-9;
  if (ticks >= (double)INT64_MAX)
    return INT64_MAX;
  return seconds > 0 && ticks < 1 ? 1 : (int64_t)ticks;
}

bool has_exact_length(const request *asked) { return asked->ticks >= 0 || asked->seconds >= 0; }

int64_t ticks_allowed(const rpg_world *world, const request *asked) {
  if (asked->ticks >= 0)
    return asked->ticks;
  return ticks_in(world, asked->seconds >= 0 ? asked->seconds : RPG_INT(LONGEST_RUN_SECONDS));
}

bool has_finished(const rpg_world *world, const request *asked) {
  return rpg_is_stopped(world) || (!has_exact_length(asked) && rpg_is_idle(world));
}

/* ---- Code of its own that the program runs ---- */

extern const rpg_embedded_file rpgrun_scripts[];

void push_own_script(lua_State *lua, const char *name) {
  const char *path = lua_pushfstring(lua, "%s.lua", name);
  const rpg_embedded_file *file = rpg_find_embedded(rpgrun_scripts, path);
  if (!file) {
    luaL_error(lua, "rpgrun was built without %s", path);
    return;
  }
  const char *chunk_name = lua_pushfstring(lua, "@rpg/(%s)", name);
  if (luaL_loadbuffer(lua, (const char *)file->bytes, file->size, chunk_name) != LUA_OK)
    lua_error(lua);
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}

static rpg_status apply_code(rpg_runtime *runtime, const char *code) {
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_CODE;
  input.code = code;
  return rpg_runtime_apply_input(runtime, &input);
}

rpg_status load_as_input(rpg_runtime *runtime, const char *path) {
  FILE *stream = fopen(path, "rb");
  rpg_bytes save = stream ? read_all(stream) : (rpg_bytes){0};
  char *quoted = quoted_for_lua(save.data, save.size);
  bool is_read = stream && !ferror(stream);
  char *text = is_read ? format_text("require('rpg').load(%s)", quoted)
                       : format_text("cannot read '%s': %s", path, strerror(errno));
  if (stream)
    fclose(stream);
  rpg_status status = is_read ? apply_code(runtime, text)
                              : rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_FILE, text);
  free(text);
  free(quoted);
  free((void *)save.data);
  return status;
}

/* ---- Sessions ---- */

/* An interrupt is taken between ticks, if the main script gets there in time. */
static bool is_script_out_of_time(void *context) {
  enum { GRACE_SECONDS = 1 };
  session *playing = context;
  if (!is_interrupt_waiting())
    return false;
  if (playing->script_deadline == 0)
    playing->script_deadline = clock_seconds() + GRACE_SECONDS;
  if (clock_seconds() < playing->script_deadline)
    return false;
  playing->is_interrupted |= take_interrupt();
  return true;
}

bool open_session(session *playing, const request *asked, rpg_runtime *runtime,
                  const char *script) {
  if (!runtime)
    return false;
  rpg_world *world = rpg_runtime_world(runtime);
  *playing = (session){.asked = asked, .runtime = runtime, .world = world};
  if (asked->wants_trace || asked->trace_path) {
    playing->tracing = open_tracer(asked, world);
    if (!playing->tracing) {
      rpg_runtime_destroy(runtime);
      return false;
    }
  }
  rpg_runtime_set_sync_test(runtime, asked->tests_sync);
  if (asked->wants_profile)
    playing->profiling = open_profiler(world);
  if (asked->is_realtime)
    playing->pacing = open_pacer(world);
  if (asked->watches_files || asked->wants_prompt)
    playing->watching = open_watcher(runtime, script);
  /* These have something to finish. */
  if (asked->save_path || asked->record_path || asked->trace_path || playing->profiling ||
      playing->pacing || playing->watching) {
    catch_interrupts();
    rpg_runtime_set_interrupter(runtime, is_script_out_of_time, playing);
  }
  return true;
}

void finish_output(session *playing) {
  close_pacer(playing->pacing);
  close_profiler(playing->profiling, playing->asked->wants_json);
  playing->pacing = NULL;
  playing->profiling = NULL;
}

rpg_status save_and_print_checksum(const session *playing) {
  rpg_world *world = playing->world;
  const request *asked = playing->asked;
  fflush(stdout);
  rpg_status status = asked->save_path ? rpg_save_file(world, asked->save_path, NULL) : RPG_OK;
  uint64_t checksum = 0;
  if (status == RPG_OK && asked->wants_checksum) {
    status = rpg_checksum(world, &checksum);
    if (status == RPG_OK)
      printf("%016" PRIx64 "\n", checksum);
  }
  return status;
}

bool close_session(session *playing) {
  finish_output(playing);
  close_watcher(playing->watching);
  bool is_traced = close_tracer(playing->tracing);
  rpg_runtime_destroy(playing->runtime);
  return is_traced;
}

void act_on(session *playing, file_change change) {
  if (change == MODULES_CHANGED)
    reload_changed(playing->watching);
  playing->must_start_over |= change == SCRIPT_CHANGED;
}

rpg_status tick_session(session *playing) {
  keep_pace(playing->pacing);
  if (playing->asked->watches_files)
    act_on(playing, poll_files(playing->watching));
  playing->is_interrupted |= take_interrupt();
  return is_cut_short(playing) ? RPG_OK : rpg_runtime_tick(playing->runtime);
}
