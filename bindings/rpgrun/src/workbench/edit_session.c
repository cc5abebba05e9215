#include "workbench/edit_session.h"

#include "host.h"
#include "messages.h"
#include "platform.h"
#include "rpg/internal/script.h"
#include "text.h"
#include "workbench/json_values.h"

#include <stdlib.h>
#include <string.h>

#define MOVE_LABEL "Move in time"
#define MOST_PROBLEMS 100
#define CATCH_UP_SECONDS 0.1
/* A snapshot compares the whole world. So a large one plays several ticks at a time, and keeps only
 * the last of them. */
#define LARGE_WORLD_BYTES ((size_t)4 << 20)
#define LARGE_WORLD_SECONDS 0.033
/* A world that is slower than this to tick falls behind the clock, so that the page is answered. */
#define SECONDS_TO_TICK 0.05

/* ---- What the world says ---- */

void note_problem(edit_session *scene, rpg_log_level level, const char *message) {
  if (json_array_size(scene->problems) == MOST_PROBLEMS)
    json_array_remove(scene->problems, 0);
  json_array_append_new(scene->problems,
                        json_pack("{s:b, s:o, s:i}", "isError", level == RPG_LOG_ERROR, "message",
                                  text_as_json(message), "count", 1));
}

static void note_failure(edit_session *scene) {
  log_to_standard_error(NULL, RPG_LOG_ERROR, rpg_runtime_error_message(scene->runtime));
  note_problem(scene, RPG_LOG_ERROR, rpg_runtime_error_message(scene->runtime));
  scene->is_playing = false;
}

static void hear_log(void *context, rpg_log_level level, const char *message) {
  log_to_standard_error(NULL, level, message);
  if (level == RPG_LOG_WARNING)
    note_problem(context, level, message);
}

static void hear_print(void *context, const char *text, size_t length) {
  edit_session *scene = context;
  if (length > 1)
    note_in_log(&scene->kept, (log_line){rpg_now(scene->world), 0, "print",
                                         format_text("%.*s", (int)length - 1, text)});
}

static void hear_trace(void *context, const rpg_trace_line *line) {
  edit_session *scene = context;
  const char *name = line->entity_name ? line->entity_name : "";
  note_in_log(&scene->kept, (log_line){line->tick, line->entity, line->topic,
                                       format_text("%s%s%s", name, *name ? ": " : "", line->text)});
}

/* ---- The present ---- */

static void set_present(edit_session *scene, rpg_snapshot *snapshot) {
  rpg_snapshot_retain(snapshot);
  rpg_snapshot_release(scene->present);
  scene->present = snapshot;
}

void return_to_present(edit_session *scene) {
  rpg_restore(scene->world, scene->present, NULL);
  drop_pending_log(&scene->kept);
}

static void go_to_position(edit_session *scene, size_t position) {
  scene->kept.position = position;
  set_present(scene, frame_at(&scene->kept, position)->snapshot);
  return_to_present(scene);
}

static frame_id *frame_of_step(const edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  return &scene->frame_of_step[info.dropped + info.position];
}

static void tie_step_to_frame(edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  scene->frame_of_step =
      reallocate(scene->frame_of_step, (info.dropped + info.count) * sizeof(frame_id));
  *frame_of_step(scene) = scene->kept.line[scene->kept.position];
}

static bool has_moved_in_time(const edit_session *scene) {
  return *frame_of_step(scene) != scene->kept.line[scene->kept.position];
}

/* Playing and scrubbing become a step only when something follows them. */
static void commit_move(edit_session *scene) {
  if (has_moved_in_time(scene) && rpg_history_commit(scene->history, MOVE_LABEL) == RPG_OK)
    tie_step_to_frame(scene);
}

void cancel_preview(edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  if (info.previewing) {
    rpg_history_jump(scene->history, info.position, NULL);
    go_to_position(scene, scene->kept.position);
  }
}

/* ---- Time ---- */

bool can_tick(const edit_session *scene) {
  return scene->replay_ticks >= 0 ? rpg_runtime_is_replaying(scene->runtime)
                                  : !rpg_is_stopped(scene->world);
}

static void keep_tick(edit_session *scene) {
  rpg_snapshot *snapshot = NULL;
  if (rpg_take_snapshot(scene->world, RPG_SNAPSHOT_READABLE, &snapshot) != RPG_OK) {
    note_failure(scene);
    return_to_present(scene);
    return;
  }
  add_frame(&scene->kept, snapshot, false);
  set_present(scene, snapshot);
  rpg_snapshot_release(snapshot);
}

static void tick(edit_session *scene) {
  if (rpg_runtime_tick(scene->runtime) != RPG_OK)
    note_failure(scene);
  scene->is_playing &= can_tick(scene);
}

void step_edit_session(edit_session *scene) {
  cancel_preview(scene);
  scene->is_playing = false;
  if (can_tick(scene)) {
    tick(scene);
    keep_tick(scene);
  }
}

void play_edit_session(edit_session *scene, double seconds) {
  scene->is_playing &= can_tick(scene);
  bool is_running = scene->is_playing && !rpg_history_inspect(scene->history).previewing;
  bool is_large = rpg_world_memory(scene->world).range > LARGE_WORLD_BYTES;
  scene->unplayed = is_running ? scene->unplayed + seconds : 0;
  if (!is_running || (is_large && scene->unplayed < LARGE_WORLD_SECONDS))
    return;
  rpg_pacing pacing = {0};
  rpg_pace(scene->world, scene->unplayed, &pacing);
  scene->unplayed = 0;
  double start = clock_seconds();
  for (uint32_t left = pacing.ticks; left > 0;) {
    tick(scene);
    left = scene->is_playing && clock_seconds() - start < SECONDS_TO_TICK ? left - 1 : 0;
    if (left == 0 || !is_large)
      keep_tick(scene);
  }
}

void scrub_edit_session(edit_session *scene, int64_t tick) {
  cancel_preview(scene);
  scene->is_playing = false;
  go_to_position(scene, position_of_tick(&scene->kept, tick));
}

/* ---- Edits ---- */

/* Each preview starts from the same world, so neither it nor the recording shows the way there. */
void begin_edit(edit_session *scene) {
  if (rpg_history_inspect(scene->history).previewing)
    go_to_position(scene, scene->kept.position);
  else
    commit_move(scene);
}

char *end_edit(edit_session *scene, rpg_status outcome, const char *label, bool is_preview) {
  rpg_history_info before = rpg_history_inspect(scene->history);
  if (outcome == RPG_OK)
    outcome = (is_preview ? rpg_history_preview : rpg_history_commit)(scene->history, label);
  if (outcome != RPG_OK) {
    char *failure = RPG_IS_ERROR(outcome)
                        ? format_text("%s", rpg_runtime_error_message(scene->runtime))
                        : format_text("refused: %s", rpg_status_name(outcome));
    cancel_preview(scene);
    return_to_present(scene);
    return failure;
  }
  rpg_history_info after = rpg_history_inspect(scene->history);
  set_present(scene, after.present.snapshot);
  if (is_preview) {
    drop_pending_log(&scene->kept);
  } else if (after.dropped + after.position == before.dropped + before.position) {
    go_to_position(scene, scene->kept.position);
  } else {
    note_in_log(&scene->kept,
                (log_line){rpg_now(scene->world), 0, "edit", format_text("%s", label)});
    add_frame(&scene->kept, scene->present, true);
    tie_step_to_frame(scene);
  }
  return NULL;
}

const char *undo_label(const edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  if (has_moved_in_time(scene))
    return MOVE_LABEL;
  return info.can_undo ? info.present.label : NULL;
}

const char *redo_label(const edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  return info.can_redo ? info.steps[info.position + 1].label : NULL;
}

static void follow_history(edit_session *scene) {
  scene->is_playing = false;
  set_present(scene, rpg_history_inspect(scene->history).present.snapshot);
  follow_frame(&scene->kept, *frame_of_step(scene), scene->present);
  tie_step_to_frame(scene);
}

void undo_edit_session(edit_session *scene) {
  rpg_history_info info = rpg_history_inspect(scene->history);
  /* A look at another tick is not worth the steps that could be redone. */
  if (has_moved_in_time(scene) && info.can_redo) {
    rpg_history_jump(scene->history, info.position, NULL);
  } else {
    commit_move(scene);
    rpg_history_undo(scene->history, NULL);
  }
  follow_history(scene);
}

void redo_edit_session(edit_session *scene) {
  if (rpg_history_redo(scene->history, NULL) == RPG_OK)
    follow_history(scene);
}

/* ---- Opening and closing ---- */

static edit_session *new_edit_session(rpg_world_def world, rpg_runtime_def *def) {
  edit_session *scene = allocate(sizeof *scene);
  open_frame_history(&scene->kept);
  scene->problems = json_array();
  scene->replay_ticks = -1;
  *def = rpg_default_runtime_def();
  def->world = world;
  def->context = scene;
  def->print = hear_print;
  def->log = hear_log;
  return scene;
}

static void listen_to_world(edit_session *scene) {
  scene->world = rpg_runtime_world(scene->runtime);
  rpg_set_trace(scene->world, hear_trace, scene);
  rpg_set_catch_up(scene->world, CATCH_UP_SECONDS);
}

static edit_session *begin_history(edit_session *scene, rpg_status start) {
  scene->has_failed_to_start = start != RPG_OK;
  if (scene->has_failed_to_start)
    note_failure(scene);
  if (rpg_history_create(scene->world, NULL, &scene->history) != RPG_OK) {
    complain("%s", rpg_runtime_error_message(scene->runtime));
    close_edit_session(scene);
    return NULL;
  }
  set_present(scene, rpg_history_inspect(scene->history).present.snapshot);
  add_frame(&scene->kept, scene->present, false);
  tie_step_to_frame(scene);
  return scene;
}

edit_session *open_script_edit_session(const request *asked) {
  const char *script = asked->operands.items[0];
  rpg_runtime_def def;
  edit_session *scene = new_edit_session(asked->world, &def);
  scene->runtime = open_runtime_as(asked, script, &def);
  if (!scene->runtime) {
    close_edit_session(scene);
    return NULL;
  }
  listen_to_world(scene);
  rpg_status status = rpg_runtime_start_recording(scene->runtime);
  if (status == RPG_OK)
    status = rpg_runtime_set_arguments(
        scene->runtime, (rpg_text_list){asked->operands.items, asked->operands.count});
  if (status == RPG_OK)
    status = rpg_runtime_start_file(scene->runtime, script);
  return begin_history(scene, status);
}

edit_session *open_replay_edit_session(const rpg_recording *recording) {
  rpg_runtime_def def;
  edit_session *scene = new_edit_session(rpg_recording_settings(recording), &def);
  scene->runtime = create_runtime(&def);
  if (!scene->runtime) {
    close_edit_session(scene);
    return NULL;
  }
  listen_to_world(scene);
  scene->replay_ticks = rpg_recording_ticks(recording);
  scene->is_playing = true;
  return begin_history(scene, rpg_runtime_start_replay(scene->runtime, recording));
}

void close_edit_session(edit_session *scene) {
  if (!scene)
    return;
  rpg_runtime_destroy(scene->runtime);
  rpg_history_destroy(scene->history);
  rpg_snapshot_release(scene->present);
  close_frame_history(&scene->kept);
  json_decref(scene->problems);
  free(scene->frame_of_step);
  free(scene);
}
