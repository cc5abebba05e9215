/* Storing, dropping and finding frames. */
#include "workbench/frame_history.h"

#include "support.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 36000
#define MOST_BYTES ((size_t)256 << 20)
#define MOST_LINES_IN_A_FRAME 1024

static bool is_stored(const frame_history *frames, frame_id id) {
  return id >= frames->oldest && id <= frames->newest;
}

static frame *find(const frame_history *frames, frame_id id) {
  return &frames->ring[id % MOST_FRAMES];
}

frame *frame_at(const frame_history *frames, size_t position) {
  assert(position < frames->length);
  return find(frames, frames->branch[position]);
}

int64_t tick_at(const frame_history *frames, size_t position) {
  return rpg_snapshot_now(frame_at(frames, position)->snapshot);
}

size_t position_of_tick(const frame_history *frames, int64_t tick) {
  size_t low = 0;
  for (size_t high = frames->length; high - low > 1;) {
    size_t middle = (low + high) / 2;
    if (tick_at(frames, middle) <= tick)
      low = middle;
    else
      high = middle;
  }
  return low;
}

/* ---- The log ---- */

static void free_line(log_line line) {
  free(line.text);
  free(line.account);
}

static void free_log(log_lines *log) {
  for (size_t i = 0; i < log->count; i++)
    free_line(log->items[i]);
  free(log->items);
  *log = (log_lines){0};
}

static void add_to_log(log_lines *log, log_line line) {
  if (log->is_full) {
    log->left_out++;
    free_line(line);
    return;
  }
  PUSH(log->items, log->count, line);
  log->is_full = log->count == MOST_LINES_IN_A_FRAME;
  log->bytes += sizeof line + strlen(line.text) + (line.account ? strlen(line.account) : 0);
}

void note_in_log(frame_history *frames, log_line line) { add_to_log(&frames->pending, line); }

void drop_pending_log(frame_history *frames) { free_log(&frames->pending); }

/* ---- Notes ---- */

void replace_note(json_t **note, json_t *value) {
  json_decref(*note);
  *note = value;
}

void assign_notes(frame_notes *notes, frame_notes others) {
  replace_note(&notes->edits, json_incref(others.edits));
  replace_note(&notes->planned, json_incref(others.planned));
  replace_note(&notes->errors, json_incref(others.errors));
}

/* ---- Frames ---- */

static void drop_oldest(frame_history *frames) {
  frame *oldest = find(frames, frames->oldest);
  frames->bytes -= oldest->bytes;
  rpg_snapshot_release(oldest->snapshot);
  assign_notes(&oldest->notes, (frame_notes){0});
  free_log(&oldest->log);
  json_decref(oldest->sample);
  if (frames->length > 0 && frames->branch[0] == frames->oldest)
    memmove(frames->branch, frames->branch + 1, --frames->length * sizeof *frames->branch);
  frames->oldest++;
}

void add_frame(frame_history *frames, frame added) {
  const frame_notes notes = added.notes;
  added.notes = (frame_notes){0};
  assign_notes(&added.notes, notes);
  rpg_snapshot_retain(added.snapshot);
  added.log = frames->pending;
  added.parent = frames->length > 0 ? frames->branch[frames->position] : 0;
  frames->pending = (log_lines){0};
  frames->length = 0;
  if (is_stored(frames, added.parent)) {
    frame *parent = find(frames, added.parent);
    added.bytes = added.log.bytes + rpg_snapshot_bytes(added.snapshot, parent->snapshot);
    parent->next = added.origin == FROM_EDIT ? parent->next : frames->newest + 1;
    /* What a load or a reset brings has another past, and a branch's ticks must not go down. */
    if (RPG_SAME(added.world, parent->world) &&
        rpg_snapshot_now(added.snapshot) >= rpg_snapshot_now(parent->snapshot))
      frames->length = frames->position + 1;
    else
      added.parent = 0;
  }
  frames->bytes += added.bytes;
  while (frames->oldest <= frames->newest &&
         (frames->bytes > MOST_BYTES || frames->newest - frames->oldest + 1 == MOST_FRAMES))
    drop_oldest(frames);
  *find(frames, ++frames->newest) = added;
  assert(frames->length < MOST_FRAMES);
  frames->position = frames->length;
  frames->branch[frames->length++] = frames->newest;
}

void amend_frame(frame_history *frames, rpg_snapshot *snapshot, frame_notes notes) {
  frame *amended = frame_at(frames, frames->position);
  rpg_snapshot_retain(snapshot);
  rpg_snapshot_release(amended->snapshot);
  amended->snapshot = snapshot;
  assign_notes(&amended->notes, notes);
  replace_note(&amended->sample, NULL);
  for (size_t i = 0; i < frames->pending.count; i++)
    add_to_log(&amended->log, frames->pending.items[i]);
  frames->pending.count = 0;
  drop_pending_log(frames);
}

void follow_frame(frame_history *frames, frame_id id, frame fallback) {
  frames->length = 0;
  if (!is_stored(frames, id)) {
    add_frame(frames, fallback);
    return;
  }
  for (frame_id each = id; is_stored(frames, each); each = find(frames, each)->parent)
    frames->length++;
  frames->position = frames->length - 1;
  size_t place = frames->length;
  for (frame_id each = id; place > 0; each = find(frames, each)->parent)
    frames->branch[--place] = each;
  for (const frame *last = find(frames, id); last->next && find(frames, last->next)->parent;
       last = find(frames, last->next))
    frames->branch[frames->length++] = last->next;
}

void open_frame_history(frame_history *frames) {
  *frames = (frame_history){.ring = allocate(MOST_FRAMES * sizeof(frame)),
                            .branch = allocate(MOST_FRAMES * sizeof(frame_id)),
                            .oldest = 1};
}

void close_frame_history(frame_history *frames) {
  frames->length = 0;
  while (frames->oldest <= frames->newest)
    drop_oldest(frames);
  drop_pending_log(frames);
  free(frames->ring);
  free(frames->branch);
}
