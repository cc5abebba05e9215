/* The page's commands, and what each needs to be allowed. */
#include "support.h"
#include "workbench/edits.h"
#include "workbench/workbench.h"

#include <stdlib.h>
#include <string.h>

#define RUN_AGAIN_LABEL "Run again"

json_t *refusal(char *why) {
  json_t *answer = why ? json_pack("{s:o}", "error", text_as_json(why)) : NULL;
  free(why);
  return answer;
}

unsigned shown_permissions(const rpg_workbench *bench) {
  return bench->replayed ? (bench->permissions & MAY_USE_FILES) | MAY_PAUSE | MAY_SCRUB
                         : bench->permissions;
}

void show_replay(rpg_workbench *bench, edit_session *replayed) {
  close_edit_session(bench->replayed);
  bench->replayed = replayed;
  forget_sent(&bench->sent);
  if (replayed && (bench->permissions & MAY_PAUSE))
    bench->edited->is_playing = false;
}

/* ---- Time ---- */

static void prepare_to_tick(rpg_workbench *bench) {
  cancel_preview(shown_session(bench));
  if (!bench->replayed)
    use_present_scripts(bench);
}

static json_t *play(rpg_workbench *bench, const json_t *message) {
  (void)message;
  prepare_to_tick(bench);
  shown_session(bench)->is_playing = true;
  return NULL;
}

static json_t *pause_play(rpg_workbench *bench, const json_t *message) {
  (void)message;
  shown_session(bench)->is_playing = false;
  return NULL;
}

static json_t *step(rpg_workbench *bench, const json_t *message) {
  (void)message;
  prepare_to_tick(bench);
  step_edit_session(shown_session(bench));
  return NULL;
}

static json_t *scrub(rpg_workbench *bench, const json_t *message) {
  scrub_edit_session(shown_session(bench), whole_member(message, "tick"));
  return NULL;
}

static json_t *leave_replay(rpg_workbench *bench, const json_t *message) {
  (void)message;
  show_replay(bench, NULL);
  return NULL;
}

/* With all the edits of the branch but the one at `without`; or, with `isBare`, with none. */
static json_t *start_again(rpg_workbench *bench, const json_t *message) {
  const bool is_bare = json_is_true(json_object_get(message, "isBare"));
  json_t *planned = is_bare ? json_array() : list_branch_edits(bench->edited);
  if (whole_member(message, "without") >= 0)
    json_array_remove(planned, (size_t)whole_member(message, "without"));
  if (!run_again(bench, planned))
    return refusal(copy_text("the scripts have an error, so the world stays as it was"));
  bench->edited->is_playing = json_is_true(json_object_get(message, "plays"));
  return NULL;
}

/* ---- Undo: within a run, and then from one run to another ---- */

const char *label_of_undo(const rpg_workbench *bench) {
  const char *label = undo_label(shown_session(bench));
  return !label && !bench->replayed && bench->earlier ? RUN_AGAIN_LABEL : label;
}

const char *label_of_redo(const rpg_workbench *bench) {
  const char *label = redo_label(shown_session(bench));
  return !label && !bench->replayed && bench->later ? RUN_AGAIN_LABEL : label;
}

static void change_run(rpg_workbench *bench, edit_session **coming, edit_session **going) {
  cancel_preview(bench->edited);
  bench->edited->is_playing = false;
  *going = bench->edited;
  bench->edited = *coming;
  *coming = NULL;
  forget_sent(&bench->sent);
}

static json_t *undo(rpg_workbench *bench, const json_t *message) {
  (void)message;
  if (label_of_undo(bench) && !undo_label(shown_session(bench)))
    change_run(bench, &bench->earlier, &bench->later);
  else
    undo_edit_session(shown_session(bench));
  return NULL;
}

static json_t *redo(rpg_workbench *bench, const json_t *message) {
  (void)message;
  if (label_of_redo(bench) && !redo_label(shown_session(bench)))
    change_run(bench, &bench->later, &bench->earlier);
  else
    redo_edit_session(shown_session(bench));
  return NULL;
}

/* ---- Edits ---- */

/* The number of the oldest entity that is new, or JSON's null. */
static json_t *first_added(const rpg_snapshot *before, const rpg_snapshot *after) {
  rpg_diff *diff = NULL;
  json_t *number = NULL;
  rpg_snapshot_diff(before, after, &diff);
  for (size_t i = 0; diff && !number && i < diff->count; i++)
    if (diff->items[i].kind == RPG_DIFF_ADDED && diff->items[i].part == RPG_DIFF_ENTITY)
      number = json_integer((json_int_t)diff->items[i].entity);
  rpg_diff_free(diff);
  return number ? number : json_null();
}

static json_t *edit(rpg_workbench *bench, const json_t *message) {
  const bool is_preview = json_is_true(json_object_get(message, "isPreview"));
  if (is_preview && !(bench->permissions & MAY_SCRUB))
    return NULL; /* nothing could take it back */
  edit_session *editing = bench->edited;
  rpg_snapshot *before = rpg_snapshot_retain(editing->present);
  json_t *answer = refusal(make_edit(editing, json_object_get(message, "edit"),
                                     text_member(message, "label"), is_preview));
  if (!answer && !is_preview)
    answer = json_pack("{s:o}", "spawned", first_added(before, editing->present));
  rpg_snapshot_release(before);
  return answer;
}

static json_t *cancel(rpg_workbench *bench, const json_t *message) {
  (void)message;
  cancel_preview(shown_session(bench));
  return NULL;
}

static json_t *clear(rpg_workbench *bench, const json_t *message) {
  (void)message;
  json_array_clear(bench->script_errors);
  clear_problems(shown_session(bench));
  return NULL;
}

/* ---- Choosing one ---- */

static const struct command {
  const char *name;
  command_fn *run;
  unsigned needs;
  bool leaves_replay; /* so it needs the permissions of the world behind that */
} commands[] = {
    {"poll", gather_delta, 0, false},
    {"cancel", cancel, 0, false},
    {"clear", clear, 0, false},
    {"leave", leave_replay, 0, true},
    {"play", play, MAY_PAUSE, false},
    {"pause", pause_play, MAY_PAUSE, false},
    {"step", step, MAY_PAUSE, false},
    {"scrub", scrub, MAY_SCRUB, false},
    {"undo", undo, MAY_SCRUB, false},
    {"redo", redo, MAY_SCRUB, false},
    {"edit", edit, MAY_EDIT, false},
    {"again", start_again, MAY_RUN_AGAIN, true},
    {"list", list_files, MAY_USE_FILES, false},
    {"save", write_save, MAY_USE_FILES, false},
    {"record", write_recording, MAY_USE_FILES, false},
    {"replay", play_recording, MAY_USE_FILES, false},
    {"load", load_save, MAY_USE_FILES | MAY_EDIT | MAY_SCRUB, true},
};

static json_t *run_command(rpg_workbench *bench, const json_t *message) {
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    const struct command *chosen = &commands[i];
    if (strcmp(chosen->name, text_member(message, "do")) != 0)
      continue;
    const bool is_replay = bench->replayed && !chosen->leaves_replay;
    if (chosen->needs & ~(is_replay ? shown_permissions(bench) : bench->permissions))
      return refusal(copy_text(is_replay ? "a replay cannot be edited: leave it first"
                                         : "the game does not allow that"));
    capture_game(bench->edited);
    return chosen->run(bench, message);
  }
  return refusal(copy_text("there is no such command"));
}

json_t *answer_command(void *context, const json_t *message) {
  json_t *answer = run_command(context, message);
  return answer ? answer : json_object();
}
