/* One world under the workbench's control, with its undo history and its frame history.
 *
 * Between calls the world is exactly `present`, so that looking at it leaves no trace in what
 * follows. Nothing here knows what an edit does: undoing one is going back to a snapshot. */
#ifndef RPGRUN_WORKBENCH_EDIT_SESSION_H
#define RPGRUN_WORKBENCH_EDIT_SESSION_H

#include "command_line.h"
#include "rpg/history.h"
#include "rpg/recordings.h"
#include "workbench/frame_history.h"

#include <jansson.h>

typedef struct edit_session {
  rpg_runtime *runtime;
  rpg_world *world;
  rpg_history *history;
  frame_id *frame_of_step; /* counting the steps that the history has dropped */
  frame_history frames;
  rpg_snapshot *present;
  json_t *problems;     /* warnings, and errors that are not among the world's reports */
  int64_t replay_ticks; /* below 0 unless it plays a recording */
  double unplayed;      /* seconds of real time */
  bool is_playing, has_failed_to_start;
} edit_session;

/* Each gives null once it has said what is wrong. An error in a script is among the problems. */
edit_session *open_script_edit_session(const request *asked);
edit_session *open_replay_edit_session(const rpg_recording *recording);
/* Null is ignored. */
void close_edit_session(edit_session *editing);

void note_problem(edit_session *editing, rpg_log_level level, const char *message);
/* Takes back whatever has been done to the world since `present`. */
void return_to_present(edit_session *editing);

/* ---- Time ---- */

bool can_tick(const edit_session *editing);
void step_edit_session(edit_session *editing);
/* Runs the ticks that this much real time makes due, if it is playing and not previewing. */
void play_edit_session(edit_session *editing, double seconds);
void scrub_edit_session(edit_session *editing, int64_t tick);

/* ---- Edits: each is an input, between a beginning and an end ---- */

void begin_edit(edit_session *editing);
/* Applies an edit of the page as an input. It has a "kind", and the members that its kind needs. */
rpg_status apply_edit(rpg_runtime *runtime, const json_t *edit);
/* Gives null, or why it failed and changed nothing; the caller frees that. */
char *end_edit(edit_session *editing, rpg_status outcome, const char *label, bool is_preview);
void cancel_preview(edit_session *editing);

/* What each would take back or bring back; null if there is nothing. */
const char *undo_label(const edit_session *editing);
const char *redo_label(const edit_session *editing);
void undo_edit_session(edit_session *editing);
void redo_edit_session(edit_session *editing);

#endif
