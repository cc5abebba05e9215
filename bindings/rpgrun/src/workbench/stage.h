/* One world under the workbench's control, with its undo history and its kept ticks.
 *
 * Between calls the world is exactly `present`, so that looking at it leaves no trace in what
 * follows. Nothing here knows what an edit does: undoing one is going back to a snapshot. */
#ifndef RPGRUN_WORKBENCH_STAGE_H
#define RPGRUN_WORKBENCH_STAGE_H

#include "command_line.h"
#include "rpg/history.h"
#include "rpg/recordings.h"
#include "workbench/reel.h"

#include <jansson.h>

typedef struct stage {
  rpg_runtime *runtime;
  rpg_world *world;
  rpg_history *history;
  frame_id *frame_of_step; /* counting the steps that the history has dropped */
  reel kept;
  rpg_snapshot *present;
  json_t *problems;     /* warnings, and errors that are not among the world's reports */
  int64_t replay_ticks; /* below 0 unless it plays a recording */
  double unplayed;      /* seconds of real time */
  bool is_playing, has_failed_to_start;
} stage;

/* Each gives null once it has said what is wrong. An error in a script is among the problems. */
stage *open_script_stage(const request *asked);
stage *open_replay_stage(const rpg_recording *recording);
/* Null is ignored. */
void close_stage(stage *scene);

void note_problem(stage *scene, rpg_log_level level, const char *message);
/* Takes back whatever has been done to the world since `present`. */
void return_to_present(stage *scene);

/* ---- Time ---- */

bool can_tick(const stage *scene);
void step_stage(stage *scene);
/* Runs the ticks that this much real time makes due, if it is playing and not previewing. */
void play_stage(stage *scene, double seconds);
void scrub_stage(stage *scene, int64_t tick);

/* ---- Edits: each is an input, between a beginning and an end ---- */

void begin_edit(stage *scene);
/* Gives null, or why it failed and changed nothing; the caller frees that. */
char *end_edit(stage *scene, rpg_status outcome, const char *label, bool is_preview);
void cancel_preview(stage *scene);

/* What each would take back or bring back; null if there is nothing. */
const char *undo_label(const stage *scene);
const char *redo_label(const stage *scene);
void undo_stage(stage *scene);
void redo_stage(stage *scene);

#endif
