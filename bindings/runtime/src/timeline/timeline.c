#include "timeline/timeline.h"

#include "scripts/main_script.h"
#include "timeline/host_functions.h"
#include "timeline/inputs.h"
#include "timeline/journal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

rpg_status rpg_timeline_step(rpg_runtime *runtime) {
  rpg_inputs_apply_due(runtime);
  rpg_status status = rpg_tick(runtime->world);
  if (status != RPG_OK)
    return status;
  runtime->play->timeline.ticks++;
  runtime->play->timeline.has_begun = true;
  return rpg_main_script_count_tick(runtime);
}

rpg_status rpg_timeline_tick(rpg_runtime *runtime) { return rpg_timeline_step(runtime); }

void rpg_timeline_close(rpg_timeline *timeline) {
  rpg_inputs_close(timeline);
  rpg_host_functions_close(timeline);
  rpg_journal_close(timeline);
  free(timeline->replay_folder);
}

rpg_status rpg_timeline_fail(rpg_runtime *runtime, rpg_status status, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return rpg_set_error(runtime->world, status, message);
}
