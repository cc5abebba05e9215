/* The frame history: a snapshot and a log for each tick that the workbench has played.
 *
 * Frames form a tree, since play can go on from any of them; the timeline shows one branch. Beyond
 * a limit the oldest frames go. */
#ifndef RPGRUN_WORKBENCH_FRAME_HISTORY_H
#define RPGRUN_WORKBENCH_FRAME_HISTORY_H

#include "rpg/snapshots.h"

#include <jansson.h>

/* Grows with each frame. 0 is none. */
typedef uint64_t frame_id;

typedef struct log_line {
  int64_t tick;
  uint64_t entity;
  const char *topic; /* static */
  char *text;
  size_t name_length; /* of the entity's name and the colon, with which the text starts */
  char *account;      /* the steps of a hit; or null */
} log_line;

typedef struct log_lines {
  log_line *items;
  size_t count, left_out, bytes;
  bool is_full;
} log_lines;

/* What has led to a frame, beside its world. Frames share these lists, so none is ever changed. */
typedef struct frame_notes {
  json_t *edits;   /* that have been made */
  json_t *planned; /* the edits of an earlier run whose ticks have yet to come */
  json_t *errors;
} frame_notes;

/* Releases the lists of `notes`, and retains those of `others`. */
void assign_notes(frame_notes *notes, frame_notes others);
/* Takes over `value`. */
void replace_note(json_t **note, json_t *value);

typedef enum frame_origin { FROM_TICK, FROM_EDIT, FROM_PLANNED_EDIT } frame_origin;

typedef struct frame {
  rpg_snapshot *snapshot;
  frame_notes notes;
  rpg_entity_id world; /* which a load or a reset replaces */
  frame_origin origin;

  log_lines log;         /* what happened since its parent */
  frame_id parent, next; /* `next`: where playing from it last led */
  size_t bytes;
  json_t *sample; /* what the timeline last read from it, or null */
} frame;

typedef struct frame_history {
  frame *ring; /* by id */
  frame_id oldest, newest;
  frame_id *branch; /* the frames that the timeline shows, oldest first */
  size_t length, position;
  size_t bytes;
  log_lines pending; /* for the next frame */
} frame_history;

void open_frame_history(frame_history *frames);
void close_frame_history(frame_history *frames);

/* Takes over its texts. */
void note_in_log(frame_history *frames, log_line line);
void drop_pending_log(frame_history *frames);

/* Makes it the frame after the position, where the branch then ends. Only the members up to
 * `origin` count, and are retained. */
void add_frame(frame_history *frames, frame added);
/* Renews the frame at the position, and adds the pending log to it. */
void amend_frame(frame_history *frames, rpg_snapshot *snapshot, frame_notes notes);
/* Shows the branch through that frame. One that is no longer stored starts anew from `fallback`. */
void follow_frame(frame_history *frames, frame_id id, frame fallback);
frame *frame_at(const frame_history *frames, size_t position);
int64_t tick_at(const frame_history *frames, size_t position);
/* Of the last frame at or before that tick, or else of the first. */
size_t position_of_tick(const frame_history *frames, int64_t tick);

#endif
