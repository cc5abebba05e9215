#include "replay/timeline.h"

#include "replay/host_functions.h"
#include "replay/inputs.h"
#include "replay/journal.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "replay/sync_test.h"
#include "scripts/main_script.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

rpg_status rpg_timeline_step(rpg_runtime *runtime) {
  rpg_sandbox_begin_tick(runtime->lua);
  rpg_inputs_apply_due(runtime);
  rpg_status status = rpg_script_tick(runtime->world);
  if (status != RPG_OK)
    return status;
  rpg_sandbox_end_tick(runtime->lua);
  runtime->play->timeline.ticks++;
  runtime->play->timeline.has_begun = true;
  return rpg_main_script_count_tick(runtime);
}

rpg_status rpg_timeline_tick(rpg_runtime *runtime) {
  const rpg_timeline_place *place = &runtime->play->timeline;
  int64_t ticks_before = place->ticks;
  rpg_status status =
      runtime->timeline.tests_sync ? rpg_sync_test_step(runtime) : rpg_timeline_step(runtime);
  if (place->ticks == ticks_before)
    return status;
  rpg_record_tick(runtime);
  return place->is_replaying ? rpg_replay_follow_tick(runtime, status) : status;
}

void rpg_timeline_close(rpg_timeline *timeline) {
  rpg_inputs_close(timeline);
  rpg_host_functions_close(timeline);
  rpg_journal_close(timeline);
  json_decref(timeline->replay);
}

void *rpg_timeline_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  size_t grown = 2 * *capacity + 16;
  void *moved = realloc(items, grown * item_size);
  if (moved)
    *capacity = grown;
  return moved;
}

rpg_status rpg_timeline_fail(rpg_runtime *runtime, rpg_status status, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return rpg_set_error(runtime->world, status, message);
}
