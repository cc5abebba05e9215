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

static void free_log(log_lines *log) {
  for (size_t i = 0; i < log->count; i++)
    free(log->items[i].text);
  free(log->items);
  *log = (log_lines){0};
}

void note_in_log(frame_history *frames, log_line line) {
  log_lines *log = &frames->pending;
  if (log->count == MOST_LINES_IN_A_FRAME) {
    log->left_out++;
    free(line.text);
    return;
  }
  PUSH(log->items, log->count, line);
  log->bytes += sizeof line + strlen(line.text);
}

void drop_pending_log(frame_history *frames) { free_log(&frames->pending); }

/* ---- Frames ---- */

static void drop_oldest(frame_history *frames) {
  frame *oldest = find(frames, frames->oldest);
  frames->bytes -= oldest->bytes;
  rpg_snapshot_release(oldest->snapshot);
  free_log(&oldest->log);
  json_decref(oldest->sample);
  if (frames->length > 0 && frames->branch[0] == frames->oldest)
    memmove(frames->branch, frames->branch + 1, --frames->length * sizeof *frames->branch);
  frames->oldest++;
}

void add_frame(frame_history *frames, rpg_snapshot *snapshot, bool is_edit) {
  frame_id parent_id = frames->length > 0 ? frames->branch[frames->position] : 0;
  frame added = {rpg_snapshot_retain(snapshot), frames->pending, parent_id, 0, is_edit, 0, NULL};
  frames->pending = (log_lines){0};
  frames->length = 0;
  if (is_stored(frames, parent_id)) {
    frame *parent = find(frames, parent_id);
    added.bytes = added.log.bytes + rpg_snapshot_bytes(snapshot, parent->snapshot);
    parent->next = is_edit ? parent->next : frames->newest + 1;
    /* Loading a save can turn the clock back, and the branch's ticks must not go down. */
    if (rpg_snapshot_now(snapshot) >= rpg_snapshot_now(parent->snapshot))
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

void follow_frame(frame_history *frames, frame_id id, rpg_snapshot *snapshot) {
  frames->length = 0;
  if (!is_stored(frames, id)) {
    add_frame(frames, snapshot, false);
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
