/* Playing, scrubbing, editing and undoing in the workbench. */
#include "workbench/edit_session.h"

#include "platform.h"
#include "support.h"
#include "workbench/edits.h"

#include <stdlib.h>
#include <string.h>

#define MOVE_LABEL "Move in time"
#define CATCH_UP_SECONDS 0.1
/* A snapshot compares the whole world. So a large one plays several ticks at a time, and keeps only
 * the last of them. */
#define LARGE_WORLD_BYTES ((size_t)4 << 20)
#define LARGE_WORLD_SECONDS 0.033
/* A world that is slower than this to tick falls behind the clock, so that the page is answered. */
#define SECONDS_TO_TICK 0.05

/* It has the notes too, since it can outlast its frame. */
typedef struct undo_step {
  frame_id frame;
  frame_notes notes;
} undo_step;

static void note_failure(edit_session *editing) {
  tell_host(editing, RPG_LOG_ERROR, rpg_runtime_error_message(editing->runtime));
  note_error(editing, rpg_runtime_error_message(editing->runtime), 1);
  editing->is_playing &= editing->is_attached;
}

/* ---- The present ---- */

static void set_present(edit_session *editing, rpg_snapshot *snapshot) {
  rpg_snapshot_retain(snapshot);
  rpg_snapshot_release(editing->present);
  editing->present = snapshot;
}

static frame *present_frame(const edit_session *editing) {
  return frame_at(&editing->frames, editing->frames.position);
}

static frame frame_of_present(const edit_session *editing, frame_origin origin) {
  return (frame){.snapshot = editing->present,
                 .notes = editing->notes,
                 .world = rpg_world_entity(editing->world),
                 .origin = origin};
}

/* Null, with a noted error, if memory is out. */
static rpg_snapshot *take_present(edit_session *editing) {
  rpg_snapshot *snapshot = NULL;
  if (rpg_take_snapshot(editing->world, RPG_SNAPSHOT_READABLE, &snapshot) != RPG_OK)
    note_failure(editing);
  return snapshot;
}

static void store_frame(edit_session *editing, frame_origin origin) {
  rpg_snapshot *snapshot = take_present(editing);
  if (!snapshot && !editing->is_attached)
    return_to_present(editing);
  if (!snapshot)
    return;
  note_reports(editing);
  set_present(editing, snapshot);
  add_frame(&editing->frames, frame_of_present(editing, origin));
  rpg_snapshot_release(snapshot);
}

void return_to_present(edit_session *editing) {
  rpg_restore(editing->world, editing->present, NULL);
  drop_pending_log(&editing->frames);
}

static void go_to_position(edit_session *editing, size_t position) {
  editing->frames.position = position;
  editing->has_changed = true;
  set_present(editing, present_frame(editing)->snapshot);
  assign_notes(&editing->notes, present_frame(editing)->notes);
  return_to_present(editing);
  forget_reports(editing);
}

static undo_step *present_step(const edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  return &editing->steps[info.dropped + info.position];
}

static void tie_step_to_frame(edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  if (editing->step_count < info.dropped + info.count)
    PUSH(editing->steps, editing->step_count, (undo_step){0});
  present_step(editing)->frame = editing->frames.branch[editing->frames.position];
  assign_notes(&present_step(editing)->notes, editing->notes);
}

static bool has_moved_in_time(const edit_session *editing) {
  return present_step(editing)->frame != editing->frames.branch[editing->frames.position];
}

static bool is_previewing(const edit_session *editing) {
  return rpg_history_inspect(editing->history).previewing;
}

/* Playing and scrubbing become a step only when something follows them. */
static void commit_move(edit_session *editing) {
  if (has_moved_in_time(editing) && rpg_history_commit(editing->history, MOVE_LABEL) == RPG_OK)
    tie_step_to_frame(editing);
}

void cancel_preview(edit_session *editing) {
  if (is_previewing(editing)) {
    rpg_history_jump(editing->history, rpg_history_inspect(editing->history).position, NULL);
    go_to_position(editing, editing->frames.position);
  }
}

/* ---- The edits that another run repeats: each is {tick, label, edit} ---- */

static bool is_load(const json_t *edit) { return strcmp(text_member(edit, "kind"), "load") == 0; }

/* A load replaces all that came before it, so another run begins with it. */
static void note_edit(edit_session *editing, const char *label, json_t *edit) {
  const int64_t tick = rpg_now(editing->world);
  json_t *edits = is_load(edit) ? json_array() : json_copy(editing->notes.edits);
  json_array_append_new(edits,
                        json_pack("{s:I, s:o, s:O}", "tick", (json_int_t)(is_load(edit) ? 0 : tick),
                                  "label", text_as_json(label), "edit", edit));
  replace_note(&editing->notes.edits, edits);
}

static void log_edit(edit_session *editing, const char *label) {
  note_in_log(
      &editing->frames,
      (log_line){.tick = rpg_now(editing->world), .topic = "edit", .text = copy_text(label)});
}

static bool is_edit_due(const edit_session *editing) {
  const json_t *next = json_array_get(editing->notes.planned, 0);
  return next && whole_member(next, "tick") <= rpg_now(editing->world);
}

/* One that fails stays among the edits, since it may work in the next run. */
static void apply_due_edits(edit_session *editing) {
  while (is_edit_due(editing)) {
    json_t *planned = json_copy(editing->notes.planned);
    const json_t *next = json_array_get(planned, 0);
    const char *label = text_member(next, "label");
    note_edit(editing, label, json_object_get(next, "edit"));
    if (apply_edit(editing->runtime, json_object_get(next, "edit")) == RPG_OK) {
      log_edit(editing, label);
    } else {
      char *why = format_text("cannot repeat the edit \"%s\": %s", label,
                              rpg_runtime_error_message(editing->runtime));
      return_to_present(editing);
      note_warning(editing, why);
      free(why);
    }
    json_array_remove(planned, 0);
    replace_note(&editing->notes.planned, planned);
    store_frame(editing, FROM_PLANNED_EDIT);
  }
}

json_t *list_branch_edits(const edit_session *editing) {
  const frame_notes last = frame_at(&editing->frames, editing->frames.length - 1)->notes;
  json_t *edits = json_copy(last.edits);
  json_array_extend(edits, last.planned);
  return edits;
}

/* ---- Time ---- */

bool can_tick(const edit_session *editing) {
  return editing->replay_ticks >= 0 ? rpg_runtime_is_replaying(editing->runtime)
                                    : editing->is_attached || !rpg_is_stopped(editing->world);
}

static bool is_large(const edit_session *editing) {
  return rpg_world_memory(editing->world).range > LARGE_WORLD_BYTES;
}

static void tick(edit_session *editing) {
  if (rpg_runtime_tick(editing->runtime) != RPG_OK)
    note_failure(editing);
  editing->is_playing &= can_tick(editing);
}

static void finish_ticks(edit_session *editing) {
  store_frame(editing, FROM_TICK);
  apply_due_edits(editing);
}

void step_edit_session(edit_session *editing) {
  cancel_preview(editing);
  editing->is_playing = false;
  editing->is_step_due = editing->is_attached;
  if (!editing->is_attached && can_tick(editing)) {
    tick(editing);
    finish_ticks(editing);
  }
}

void play_edit_session(edit_session *editing, double seconds) {
  editing->is_playing &= can_tick(editing);
  bool is_running = editing->is_playing && !editing->is_attached && !is_previewing(editing);
  editing->unplayed = is_running ? editing->unplayed + seconds : 0;
  if (!is_running || (is_large(editing) && editing->unplayed < LARGE_WORLD_SECONDS))
    return;
  rpg_pacing pacing = {0};
  rpg_pace(editing->world, editing->unplayed, &pacing);
  editing->unplayed = 0;
  double start = clock_seconds();
  for (uint32_t left = pacing.ticks; left > 0;) {
    tick(editing);
    left = editing->is_playing && clock_seconds() - start < SECONDS_TO_TICK ? left - 1 : 0;
    if (left == 0 || !is_large(editing) || is_edit_due(editing))
      finish_ticks(editing);
  }
}

static void stop_playing(edit_session *editing) {
  editing->is_playing = editing->is_step_due = false;
}

void scrub_edit_session(edit_session *editing, int64_t tick) {
  cancel_preview(editing);
  stop_playing(editing);
  go_to_position(editing, position_of_tick(&editing->frames, tick));
}

/* ---- A game that moves the world itself ---- */

static bool has_game_moved(const edit_session *editing) {
  return rpg_now(editing->world) != rpg_snapshot_now(editing->present) ||
         !RPG_SAME(rpg_world_entity(editing->world), present_frame(editing)->world);
}

/* A game that ticks during a preview, without asking, has made an edit of it. */
static void store_game_frame(edit_session *editing) {
  const int64_t now = rpg_now(editing->world);
  const bool ends_preview = is_previewing(editing);
  editing->is_rewinding = now < rpg_snapshot_now(editing->present);
  if (editing->is_rewinding) {
    editing->frames.position = position_of_tick(&editing->frames, now - 1);
    assign_notes(&editing->notes, present_frame(editing)->notes);
  }
  store_frame(editing, FROM_TICK);
  editing->last_stored = clock_seconds();
  if (ends_preview)
    commit_move(editing);
}

void follow_game(edit_session *editing) {
  if (editing->is_attached && has_game_moved(editing) &&
      (!is_large(editing) || clock_seconds() - editing->last_stored >= LARGE_WORLD_SECONDS))
    store_game_frame(editing);
}

void capture_game(edit_session *editing) {
  if (!editing->is_attached)
    return;
  if (has_game_moved(editing)) {
    store_game_frame(editing);
    return;
  }
  rpg_snapshot *snapshot = take_present(editing);
  if (snapshot && rpg_snapshot_bytes(snapshot, editing->present) > 0) {
    note_reports(editing);
    set_present(editing, snapshot);
    if (!is_previewing(editing))
      amend_frame(&editing->frames, snapshot, editing->notes);
  }
  rpg_snapshot_release(snapshot);
}

bool take_game_tick(edit_session *editing) {
  const bool is_due = editing->is_playing || editing->is_step_due;
  editing->is_step_due = false;
  return is_due && !is_previewing(editing);
}

/* ---- Edits ---- */

static char *abandon_edit(edit_session *editing) {
  char *failure = copy_text(rpg_runtime_error_message(editing->runtime));
  cancel_preview(editing);
  return_to_present(editing);
  forget_reports(editing);
  return failure;
}

/* `edit` is null for a reload. Errors from before a reload or a load are of what it has replaced.
 */
static char *commit_edit(edit_session *editing, const char *label, json_t *edit) {
  const rpg_history_info before = rpg_history_inspect(editing->history);
  if (rpg_history_commit(editing->history, label) != RPG_OK)
    return abandon_edit(editing);
  const rpg_history_info after = rpg_history_inspect(editing->history);
  if (after.dropped + after.position == before.dropped + before.position) {
    go_to_position(editing, editing->frames.position);
    return NULL;
  }
  if (!edit || is_load(edit))
    replace_note(&editing->notes.errors, json_array());
  if (is_load(edit))
    replace_note(&editing->notes.planned, json_array());
  if (edit)
    note_edit(editing, label, edit);
  log_edit(editing, label);
  note_reports(editing);
  set_present(editing, after.present.snapshot);
  add_frame(&editing->frames, frame_of_present(editing, FROM_EDIT));
  tie_step_to_frame(editing);
  editing->has_changed = true;
  return NULL;
}

static char *preview_edit(edit_session *editing, const char *label) {
  if (rpg_history_preview(editing->history, label) != RPG_OK)
    return abandon_edit(editing);
  set_present(editing, rpg_history_inspect(editing->history).present.snapshot);
  drop_pending_log(&editing->frames);
  editing->has_changed = true;
  return NULL;
}

/* Each preview starts from the same world, so neither it nor the recording shows the way there. */
char *make_edit(edit_session *editing, const json_t *edit, const char *label, bool is_preview) {
  if (is_previewing(editing))
    go_to_position(editing, editing->frames.position);
  json_t *resolved = resolve_edit(editing->world, edit);
  if (!resolved)
    return abandon_edit(editing);
  return_to_present(editing);
  commit_move(editing);
  char *failure = apply_edit(editing->runtime, resolved) != RPG_OK ? abandon_edit(editing)
                  : is_preview                                     ? preview_edit(editing, label)
                               : commit_edit(editing, label, resolved);
  json_decref(resolved);
  return failure;
}

void begin_reload(edit_session *editing) {
  capture_game(editing);
  cancel_preview(editing);
  commit_move(editing);
  forget_reports(editing);
  json_array_clear(editing->warnings);
}

char *end_reload(edit_session *editing, rpg_status outcome, const char *label, bool keeps_edits) {
  if (outcome != RPG_OK)
    return abandon_edit(editing);
  if (keeps_edits && !editing->is_attached) {
    json_t *later = list_branch_edits(editing);
    for (size_t made = json_array_size(editing->notes.edits); made > 0; made--)
      json_array_remove(later, 0);
    replace_note(&editing->notes.planned, later);
  }
  return commit_edit(editing, label, NULL);
}

/* ---- Undo ---- */

const char *undo_label(const edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  if (has_moved_in_time(editing))
    return MOVE_LABEL;
  return info.can_undo ? info.present.label : NULL;
}

const char *redo_label(const edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  return info.can_redo ? info.steps[info.position + 1].label : NULL;
}

static void follow_history(edit_session *editing) {
  stop_playing(editing);
  editing->has_changed = true;
  set_present(editing, rpg_history_inspect(editing->history).present.snapshot);
  assign_notes(&editing->notes, present_step(editing)->notes);
  follow_frame(&editing->frames, present_step(editing)->frame,
               frame_of_present(editing, FROM_TICK));
  tie_step_to_frame(editing);
  forget_reports(editing);
}

void undo_edit_session(edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  /* A look at another tick is not worth the steps that could be redone. */
  if (has_moved_in_time(editing) && info.can_redo) {
    rpg_history_jump(editing->history, info.position, NULL);
  } else {
    commit_move(editing);
    if (rpg_history_undo(editing->history, NULL) != RPG_OK)
      return;
  }
  follow_history(editing);
}

void redo_edit_session(edit_session *editing) {
  if (rpg_history_redo(editing->history, NULL) == RPG_OK)
    follow_history(editing);
}

/* ---- Opening and closing ---- */

static edit_session *new_edit_session(rpg_runtime *runtime, bool is_attached) {
  edit_session *editing = allocate(sizeof *editing);
  editing->runtime = runtime;
  editing->world = rpg_runtime_world(runtime);
  editing->notes = (frame_notes){json_array(), json_array(), json_array()};
  editing->replay_ticks = -1;
  editing->is_attached = editing->is_playing = is_attached;
  open_frame_history(&editing->frames);
  start_listening(editing);
  if (!is_attached)
    rpg_set_catch_up(editing->world, CATCH_UP_SECONDS);
  return editing;
}

/* Null once it has closed a session for which memory is out. */
static edit_session *begin_history(edit_session *editing) {
  store_frame(editing, FROM_TICK);
  if (editing->present && !editing->has_failed_to_start)
    apply_due_edits(editing);
  if (!editing->present || rpg_history_create(editing->world, NULL, &editing->history) != RPG_OK) {
    close_edit_session(editing);
    return NULL;
  }
  tie_step_to_frame(editing);
  return editing;
}

edit_session *open_script_edit_session(rpg_runtime *runtime, rpg_text_list arguments,
                                       json_t *planned, char **failure) {
  if (!runtime) {
    json_decref(planned);
    return NULL;
  }
  edit_session *editing = new_edit_session(runtime, false);
  replace_note(&editing->notes.planned, planned);
  editing->has_failed_to_start = rpg_runtime_start_recording(runtime) != RPG_OK ||
                                 rpg_runtime_set_arguments(runtime, arguments) != RPG_OK ||
                                 rpg_runtime_start_file(runtime, arguments.items[0]) != RPG_OK;
  if (editing->has_failed_to_start) {
    *failure = copy_text(rpg_runtime_error_message(runtime));
    tell_host(editing, RPG_LOG_ERROR, *failure);
  }
  return begin_history(editing);
}

edit_session *open_replay_edit_session(rpg_runtime_def def, const rpg_recording *recording) {
  rpg_runtime *runtime = NULL;
  def.world = rpg_recording_settings(recording);
  def.print = NULL;
  def.log = NULL;
  if (rpg_runtime_create(&def, &runtime) != RPG_OK)
    return NULL;
  edit_session *editing = new_edit_session(runtime, false);
  editing->replay_ticks = rpg_recording_ticks(recording);
  editing->is_playing = true;
  if (rpg_runtime_start_replay(runtime, recording) != RPG_OK)
    note_failure(editing);
  return begin_history(editing);
}

rpg_status attach_edit_session(rpg_runtime *runtime, edit_session **attached) {
  *attached = begin_history(new_edit_session(runtime, true));
  return *attached ? RPG_OK : RPG_ERROR_LIMIT;
}

void close_edit_session(edit_session *editing) {
  if (!editing)
    return;
  cancel_preview(editing);
  stop_listening(editing);
  if (!editing->is_attached)
    rpg_runtime_destroy(editing->runtime);
  rpg_history_destroy(editing->history);
  rpg_snapshot_release(editing->present);
  close_frame_history(&editing->frames);
  assign_notes(&editing->notes, (frame_notes){0});
  for (size_t i = 0; i < editing->step_count; i++)
    assign_notes(&editing->steps[i].notes, (frame_notes){0});
  free(editing->steps);
  free(editing);
}
