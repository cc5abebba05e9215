/* One world under the workbench's control, with its undo history and its frame history.
 *
 * While a command is answered the world is exactly `present`, so that looking at it leaves no trace
 * in what follows. Nothing here knows what an edit does: undoing one is going back to a snapshot.
 */
#ifndef RPGRUN_WORKBENCH_EDIT_SESSION_H
#define RPGRUN_WORKBENCH_EDIT_SESSION_H

#include "rpg/history.h"
#include "rpg/internal/inspection.h"
#include "rpg/internal/tooling.h"
#include "rpg/recordings.h"
#include "workbench/frame_history.h"

#define NO_WORLD "cannot create its world: there is not enough memory"

typedef struct edit_session {
  rpg_runtime *runtime;
  rpg_world *world;
  rpg_history *history;
  struct undo_step *steps; /* counting those that the history has dropped */
  size_t step_count;
  frame_history frames;
  rpg_snapshot *present;
  frame_notes notes;    /* of the present */
  int64_t replay_ticks; /* below 0 unless it plays a recording */
  double unplayed;      /* seconds of real time */
  bool is_playing, has_failed_to_start;

  /* Of a game's runtime, which the game ticks and destroys. */
  bool is_attached;
  bool is_step_due;
  bool is_rewinding;  /* the game's latest move was back in time */
  bool has_changed;   /* by the page, since the game was last told */
  double last_stored; /* when its latest frame was */

  /* listening.c */
  rpg_listeners host;    /* which still hear all */
  json_t *warnings;      /* a world gives each only once, so they belong to no branch */
  json_t *report_counts; /* by message: how many of the world's reports have been noted */
  char *cause, *account; /* of the hit that the trace is about to tell */
} edit_session;

/* Takes over `runtime`, which may be null, and the list of `planned` edits. An error of the script
 * goes to `failure`, which the caller frees. Both functions give null if memory is out. */
edit_session *open_script_edit_session(rpg_runtime *runtime, rpg_text_list arguments,
                                       json_t *planned, char **failure);
/* The replay reads files as `def` does. */
edit_session *open_replay_edit_session(rpg_runtime_def def, const rpg_recording *recording);
rpg_status attach_edit_session(rpg_runtime *runtime, edit_session **attached);
/* Null is ignored. */
void close_edit_session(edit_session *editing);

/* Takes back whatever has been done to the world since `present`. */
void return_to_present(edit_session *editing);

/* ---- Time ---- */

bool can_tick(const edit_session *editing);
void step_edit_session(edit_session *editing);
/* Runs the ticks that this much real time makes due, if it is playing and not previewing. */
void play_edit_session(edit_session *editing, double seconds);
void scrub_edit_session(edit_session *editing, int64_t tick);

/* ---- A game that moves the world itself. The first two ignore any other session. ---- */

/* Keeps a frame if the game has ticked, gone back or loaded. */
void follow_game(edit_session *editing);
/* Also makes `present` what the world is now, whatever the game has done between two ticks. */
void capture_game(edit_session *editing);
/* Whether the game may tick. It uses up a step. */
bool take_game_tick(edit_session *editing);

/* ---- Edits. Each gives null, or why it failed and changed nothing; the caller frees that. ---- */

/* `edit` is as the page sends it (workbench/edits.h). */
char *make_edit(edit_session *editing, const json_t *edit, const char *label, bool is_preview);
void cancel_preview(edit_session *editing);
/* A reload is an undo step too, but not among the edits: another run reads the files anyway. */
void begin_reload(edit_session *editing);
/* The branch ends there. With `keeps_edits`, those of its later ticks are planned again. */
char *end_reload(edit_session *editing, rpg_status outcome, const char *label, bool keeps_edits);
/* Those of the whole branch, made or still planned. The caller frees the list. */
json_t *list_branch_edits(const edit_session *editing);

/* What each would take back or bring back; null if there is nothing. */
const char *undo_label(const edit_session *editing);
const char *redo_label(const edit_session *editing);
void undo_edit_session(edit_session *editing);
void redo_edit_session(edit_session *editing);

/* ---- What the world says: its trace, output, warnings and errors (listening.c) ---- */

void start_listening(edit_session *editing);
void stop_listening(edit_session *editing);
/* To the log function of the game, or of the program. */
void tell_host(const edit_session *editing, rpg_log_level level, const char *message);

json_t *problem_as_json(rpg_log_level level, const char *message, uint64_t count);
void note_warning(edit_session *editing, const char *message);
void note_error(edit_session *editing, const char *message, uint64_t count);
/* Notes the errors that the world has reported since the last call. */
void note_reports(edit_session *editing);
/* After the world has gone another way, so that an error which comes again has its new tick. */
void forget_reports(edit_session *editing);
void clear_problems(edit_session *editing);

#endif
