/* Playing, scrubbing, editing and undoing in the workbench. */
#include "workbench/edit_session.h"

#include "host.h"
#include "platform.h"
#include "rpg/inputs.h"
#include "rpg/internal/script.h"
#include "support.h"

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

/* ---- Problems and the log ---- */

void note_problem(edit_session *editing, rpg_log_level level, const char *message) {
  if (json_array_size(editing->problems) == MOST_PROBLEMS)
    json_array_remove(editing->problems, 0);
  json_array_append_new(editing->problems,
                        json_pack("{s:b, s:o, s:i}", "isError", level == RPG_LOG_ERROR, "message",
                                  text_as_json(message), "count", 1));
}

static void note_failure(edit_session *editing) {
  log_to_standard_error(NULL, RPG_LOG_ERROR, rpg_runtime_error_message(editing->runtime));
  note_problem(editing, RPG_LOG_ERROR, rpg_runtime_error_message(editing->runtime));
  editing->is_playing = false;
}

static void on_log(void *context, rpg_log_level level, const char *message) {
  log_to_standard_error(NULL, level, message);
  if (level == RPG_LOG_WARNING)
    note_problem(context, level, message);
}

static void on_print(void *context, const char *text, size_t length) {
  edit_session *editing = context;
  if (length > 1)
    note_in_log(&editing->frames, (log_line){rpg_now(editing->world), 0, "print",
                                             format_text("%.*s", (int)length - 1, text)});
}

static void on_trace(void *context, const rpg_trace_line *line) {
  edit_session *editing = context;
  const char *name = line->entity_name ? line->entity_name : "";
  note_in_log(&editing->frames,
              (log_line){line->tick, line->entity, line->topic,
                         format_text("%s%s%s", name, *name ? ": " : "", line->text)});
}

/* ---- The present ---- */

static void set_present(edit_session *editing, rpg_snapshot *snapshot) {
  rpg_snapshot_retain(snapshot);
  rpg_snapshot_release(editing->present);
  editing->present = snapshot;
}

void return_to_present(edit_session *editing) {
  rpg_restore(editing->world, editing->present, NULL);
  drop_pending_log(&editing->frames);
}

static void go_to_position(edit_session *editing, size_t position) {
  editing->frames.position = position;
  set_present(editing, frame_at(&editing->frames, position)->snapshot);
  return_to_present(editing);
}

static frame_id *frame_of_step(const edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  return &editing->frame_of_step[info.dropped + info.position];
}

static void tie_step_to_frame(edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  editing->frame_of_step =
      reallocate(editing->frame_of_step, (info.dropped + info.count) * sizeof(frame_id));
  *frame_of_step(editing) = editing->frames.branch[editing->frames.position];
}

static bool has_moved_in_time(const edit_session *editing) {
  return *frame_of_step(editing) != editing->frames.branch[editing->frames.position];
}

/* Playing and scrubbing become a step only when something follows them. */
static void commit_move(edit_session *editing) {
  if (has_moved_in_time(editing) && rpg_history_commit(editing->history, MOVE_LABEL) == RPG_OK)
    tie_step_to_frame(editing);
}

void cancel_preview(edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  if (info.previewing) {
    rpg_history_jump(editing->history, info.position, NULL);
    go_to_position(editing, editing->frames.position);
  }
}

/* ---- Time ---- */

bool can_tick(const edit_session *editing) {
  return editing->replay_ticks >= 0 ? rpg_runtime_is_replaying(editing->runtime)
                                    : !rpg_is_stopped(editing->world);
}

static void store_frame(edit_session *editing) {
  rpg_snapshot *snapshot = NULL;
  if (rpg_take_snapshot(editing->world, RPG_SNAPSHOT_READABLE, &snapshot) != RPG_OK) {
    note_failure(editing);
    return_to_present(editing);
    return;
  }
  add_frame(&editing->frames, snapshot, false);
  set_present(editing, snapshot);
  rpg_snapshot_release(snapshot);
}

static void tick(edit_session *editing) {
  if (rpg_runtime_tick(editing->runtime) != RPG_OK)
    note_failure(editing);
  editing->is_playing &= can_tick(editing);
}

void step_edit_session(edit_session *editing) {
  cancel_preview(editing);
  editing->is_playing = false;
  if (can_tick(editing)) {
    tick(editing);
    store_frame(editing);
  }
}

void play_edit_session(edit_session *editing, double seconds) {
  editing->is_playing &= can_tick(editing);
  bool is_running = editing->is_playing && !rpg_history_inspect(editing->history).previewing;
  bool is_large = rpg_world_memory(editing->world).range > LARGE_WORLD_BYTES;
  editing->unplayed = is_running ? editing->unplayed + seconds : 0;
  if (!is_running || (is_large && editing->unplayed < LARGE_WORLD_SECONDS))
    return;
  rpg_pacing pacing = {0};
  rpg_pace(editing->world, editing->unplayed, &pacing);
  editing->unplayed = 0;
  double start = clock_seconds();
  for (uint32_t left = pacing.ticks; left > 0;) {
    tick(editing);
    left = editing->is_playing && clock_seconds() - start < SECONDS_TO_TICK ? left - 1 : 0;
    if (left == 0 || !is_large)
      store_frame(editing);
  }
}

void scrub_edit_session(edit_session *editing, int64_t tick) {
  cancel_preview(editing);
  editing->is_playing = false;
  go_to_position(editing, position_of_tick(&editing->frames, tick));
}

/* ---- Edits ---- */

#define ENTITY "local e = rpg.entity($entity) or error('refused: gone', 0) "

/* Each $name stands for that member of the edit, as a Lua constant. */
static const struct {
  const char *kind, *code;
} scripted_edits[] = {
    {"move", ENTITY "e.x, e.y = $x, $y"},
    {"apply", ENTITY "local _, why = e:apply($buff) if why then error('refused: ' .. why, 0) end"},
    {"remove", ENTITY "e:remove_buff($buff)"},
    {"equip", ENTITY "e:equip(rpg.roll($item, { level = $level, affixes = $affixes }))"},
    {"unequip", ENTITY "e:unequip($slot)"},
    {"use",
     ENTITY "local target = $target and (rpg.entity($target) or error('refused: target', 0)) "
            "local _, why = rpg.use_ability(e, $ability, target) "
            "if why then error('refused: ' .. why, 0) end"},
    {"learn", ENTITY "rpg.learn_ability(e, $ability, $level)"},
    {"spawn", "rpg.spawn($name, { archetype = $archetype, team = $team, x = $x, y = $y })"},
    {"despawn", ENTITY "e:despawn()"},
    {"reload", "rpg.reload($module)"},
};

static void append_constant(char **code, const json_t *value) {
  char *constant = NULL;
  if (json_is_string(value))
    constant = quoted_for_lua(json_string_value(value), json_string_length(value));
  else if (json_is_number(value))
    constant = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  append_text(code, "%s", constant ? constant : "nil");
  free(constant);
}

static char *fill_in(const char *pattern, const json_t *edit) {
  char *code = format_text("local rpg = require 'rpg' ");
  for (const char *mark; (mark = strchr(pattern, '$')) != NULL;) {
    append_text(&code, "%.*s", (int)(mark - pattern), pattern);
    size_t length = strspn(mark + 1, "abcdefghijklmnopqrstuvwxyz");
    char *key = format_text("%.*s", (int)length, mark + 1);
    append_constant(&code, json_object_get(edit, key));
    free(key);
    pattern = mark + 1 + length;
  }
  append_text(&code, "%s", pattern);
  return code;
}

static rpg_status assign(rpg_runtime *runtime, const json_t *edit) {
  const json_t *value = json_object_get(edit, "value");
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_ASSIGNMENT;
  input.entity = (uint64_t)whole_member(edit, "entity");
  input.name = text_member(edit, "name");
  input.value = json_is_true(value) ? RPG_ONE : rpg_number_of(json_number_value(value));
  if (!json_is_number(value) && !json_is_boolean(value))
    return rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_ARGUMENT, "that is not a number");
  return rpg_runtime_apply_input(runtime, &input);
}

rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit) {
  const char *kind = text_member(edit, "kind");
  if (strcmp(kind, "set") == 0)
    return assign(runtime, edit);
  for (size_t i = 0; i < sizeof scripted_edits / sizeof *scripted_edits; i++)
    if (strcmp(scripted_edits[i].kind, kind) == 0) {
      char *code = fill_in(scripted_edits[i].code, edit);
      rpg_status status = apply_code(runtime, code);
      free(code);
      return status;
    }
  return rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_ARGUMENT, "there is no such edit");
}

/* Each preview starts from the same world, so neither it nor the recording shows the way there. */
void begin_edit(edit_session *editing) {
  if (rpg_history_inspect(editing->history).previewing)
    go_to_position(editing, editing->frames.position);
  else
    commit_move(editing);
}

char *end_edit(edit_session *editing, rpg_status outcome, const char *label, bool is_preview) {
  rpg_history_info before = rpg_history_inspect(editing->history);
  if (outcome == RPG_OK)
    outcome = (is_preview ? rpg_history_preview : rpg_history_commit)(editing->history, label);
  if (outcome != RPG_OK) {
    char *failure = RPG_IS_ERROR(outcome) ? copy_text(rpg_runtime_error_message(editing->runtime))
                                          : format_text("refused: %s", rpg_status_name(outcome));
    cancel_preview(editing);
    return_to_present(editing);
    return failure;
  }
  rpg_history_info after = rpg_history_inspect(editing->history);
  set_present(editing, after.present.snapshot);
  if (is_preview) {
    drop_pending_log(&editing->frames);
  } else if (after.dropped + after.position == before.dropped + before.position) {
    go_to_position(editing, editing->frames.position);
  } else {
    note_in_log(&editing->frames, (log_line){rpg_now(editing->world), 0, "edit", copy_text(label)});
    add_frame(&editing->frames, editing->present, true);
    tie_step_to_frame(editing);
  }
  return NULL;
}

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
  editing->is_playing = false;
  set_present(editing, rpg_history_inspect(editing->history).present.snapshot);
  follow_frame(&editing->frames, *frame_of_step(editing), editing->present);
  tie_step_to_frame(editing);
}

void undo_edit_session(edit_session *editing) {
  rpg_history_info info = rpg_history_inspect(editing->history);
  /* A look at another tick is not worth the steps that could be redone. */
  if (has_moved_in_time(editing) && info.can_redo) {
    rpg_history_jump(editing->history, info.position, NULL);
  } else {
    commit_move(editing);
    rpg_history_undo(editing->history, NULL);
  }
  follow_history(editing);
}

void redo_edit_session(edit_session *editing) {
  if (rpg_history_redo(editing->history, NULL) == RPG_OK)
    follow_history(editing);
}

/* ---- Opening and closing ---- */

static edit_session *new_edit_session(rpg_world_def world, rpg_runtime_def *def) {
  edit_session *editing = allocate(sizeof *editing);
  open_frame_history(&editing->frames);
  editing->problems = json_array();
  editing->replay_ticks = -1;
  *def = rpg_default_runtime_def();
  def->world = world;
  def->context = editing;
  def->print = on_print;
  def->log = on_log;
  return editing;
}

/* False once it has closed a session that could not get a runtime. */
static bool attach_runtime(edit_session *editing, rpg_runtime *runtime) {
  if (!runtime) {
    close_edit_session(editing);
    return false;
  }
  editing->runtime = runtime;
  editing->world = rpg_runtime_world(runtime);
  rpg_set_trace(editing->world, on_trace, editing);
  rpg_set_catch_up(editing->world, CATCH_UP_SECONDS);
  return true;
}

static edit_session *begin_history(edit_session *editing, rpg_status start) {
  editing->has_failed_to_start = start != RPG_OK;
  if (editing->has_failed_to_start)
    note_failure(editing);
  if (rpg_history_create(editing->world, NULL, &editing->history) != RPG_OK) {
    complain("%s", rpg_runtime_error_message(editing->runtime));
    close_edit_session(editing);
    return NULL;
  }
  set_present(editing, rpg_history_inspect(editing->history).present.snapshot);
  add_frame(&editing->frames, editing->present, false);
  tie_step_to_frame(editing);
  return editing;
}

edit_session *open_script_edit_session(const request *asked) {
  const char *script = asked->operands.items[0];
  rpg_runtime_def def;
  edit_session *editing = new_edit_session(asked->world, &def);
  if (!attach_runtime(editing, open_runtime_as(asked, script, &def)))
    return NULL;
  rpg_status status = rpg_runtime_start_recording(editing->runtime);
  if (status == RPG_OK)
    status = rpg_runtime_set_arguments(
        editing->runtime, (rpg_text_list){asked->operands.items, asked->operands.count});
  if (status == RPG_OK)
    status = rpg_runtime_start_file(editing->runtime, script);
  return begin_history(editing, status);
}

edit_session *open_replay_edit_session(const rpg_recording *recording) {
  rpg_runtime_def def;
  edit_session *editing = new_edit_session(rpg_recording_settings(recording), &def);
  if (!attach_runtime(editing, create_runtime(&def)))
    return NULL;
  editing->replay_ticks = rpg_recording_ticks(recording);
  editing->is_playing = true;
  return begin_history(editing, rpg_runtime_start_replay(editing->runtime, recording));
}

void close_edit_session(edit_session *editing) {
  if (!editing)
    return;
  rpg_runtime_destroy(editing->runtime);
  rpg_history_destroy(editing->history);
  rpg_snapshot_release(editing->present);
  close_frame_history(&editing->frames);
  json_decref(editing->problems);
  free(editing->frame_of_step);
  free(editing);
}
