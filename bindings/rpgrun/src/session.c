/* Opening, ticking and closing a session. */
#include "session.h"

#include "platform.h"
#include "rpg/recordings.h"
#include "rpg/save_files.h"

#include <inttypes.h>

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
      playing->pacing || playing->watching)
    catch_interrupts();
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
