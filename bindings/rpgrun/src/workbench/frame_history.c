#include "workbench/frame_history.h"

#include "messages.h"

#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 36000
#define MOST_BYTES ((size_t)256 << 20)
#define MOST_LINES_IN_A_FRAME 1024

static bool is_kept(const frame_history *kept, frame_id id) {
  return id >= kept->oldest && id <= kept->newest;
}

static frame *find(const frame_history *kept, frame_id id) {
  return &kept->frames[id % MOST_FRAMES];
}

frame *frame_at(const frame_history *kept, size_t position) {
  return find(kept, kept->line[position]);
}

int64_t tick_at(const frame_history *kept, size_t position) {
  return rpg_snapshot_now(frame_at(kept, position)->snapshot);
}

size_t position_of_tick(const frame_history *kept, int64_t tick) {
  size_t low = 0;
  for (size_t high = kept->length; high - low > 1;) {
    size_t middle = (low + high) / 2;
    if (tick_at(kept, middle) <= tick)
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

void note_in_log(frame_history *kept, log_line line) {
  log_lines *log = &kept->pending;
  if (log->count == MOST_LINES_IN_A_FRAME) {
    log->left_out++;
    free(line.text);
    return;
  }
  bool is_full = (log->count & (log->count - 1)) == 0; /* it doubles at each power of two */
  if (is_full)
    log->items = reallocate(log->items, (log->count ? 2 * log->count : 1) * sizeof line);
  log->items[log->count++] = line;
  log->bytes += sizeof line + strlen(line.text);
}

void drop_pending_log(frame_history *kept) { free_log(&kept->pending); }

/* ---- Frames ---- */

static void drop_oldest(frame_history *kept) {
  frame *oldest = find(kept, kept->oldest);
  kept->bytes -= oldest->bytes;
  rpg_snapshot_release(oldest->snapshot);
  free_log(&oldest->log);
  json_decref(oldest->sample);
  if (kept->length > 0 && kept->line[0] == kept->oldest)
    memmove(kept->line, kept->line + 1, --kept->length * sizeof *kept->line);
  kept->oldest++;
}

void add_frame(frame_history *kept, rpg_snapshot *snapshot, bool is_edit) {
  frame_id parent_id = kept->length > 0 ? kept->line[kept->position] : 0;
  frame added = {rpg_snapshot_retain(snapshot), kept->pending, parent_id, 0, is_edit, 0, NULL};
  kept->pending = (log_lines){0};
  kept->length = 0;
  if (is_kept(kept, parent_id)) {
    frame *parent = find(kept, parent_id);
    added.bytes = added.log.bytes + rpg_snapshot_bytes(snapshot, parent->snapshot);
    parent->next = is_edit ? parent->next : kept->newest + 1;
    /* Loading a save can turn the clock back, and the line's ticks must not go down. */
    if (rpg_snapshot_now(snapshot) >= rpg_snapshot_now(parent->snapshot))
      kept->length = kept->position + 1;
    else
      added.parent = 0;
  }
  kept->bytes += added.bytes;
  while (kept->oldest <= kept->newest &&
         (kept->bytes > MOST_BYTES || kept->newest - kept->oldest + 1 == MOST_FRAMES))
    drop_oldest(kept);
  *find(kept, ++kept->newest) = added;
  kept->position = kept->length;
  kept->line[kept->length++] = kept->newest;
}

void follow_frame(frame_history *kept, frame_id id, rpg_snapshot *snapshot) {
  kept->length = 0;
  if (!is_kept(kept, id)) {
    add_frame(kept, snapshot, false);
    return;
  }
  for (frame_id each = id; is_kept(kept, each); each = find(kept, each)->parent)
    kept->length++;
  kept->position = kept->length - 1;
  size_t place = kept->length;
  for (frame_id each = id; place > 0; each = find(kept, each)->parent)
    kept->line[--place] = each;
  for (const frame *last = find(kept, id); last->next && find(kept, last->next)->parent;
       last = find(kept, last->next))
    kept->line[kept->length++] = last->next;
}

void open_frame_history(frame_history *kept) {
  *kept = (frame_history){.frames = allocate(MOST_FRAMES * sizeof(frame)),
                          .line = allocate(MOST_FRAMES * sizeof(frame_id)),
                          .oldest = 1};
}

void close_frame_history(frame_history *kept) {
  kept->length = 0;
  while (kept->oldest <= kept->newest)
    drop_oldest(kept);
  drop_pending_log(kept);
  free(kept->frames);
  free(kept->line);
}
