/* Undo and redo over a list of snapshots. */
#include "sim/entities/components.h"
#include "snapshot/snapshot.h"

#include <assert.h>
#include <string.h>

struct rpg_history {
  rpg_world *world;
  size_t memory;
  rpg_history_step *steps;
  size_t count, capacity, position;
  /* Kept apart from the steps, so that one that comes to nothing leaves them as they were. */
  rpg_history_step preview;
  bool preview_differs;
  uint64_t fingerprint; /* of the step at the position */
  size_t bytes;
  uint64_t dropped;
};

rpg_history_def rpg_default_history_def(void) {
  return (rpg_history_def){.size = sizeof(rpg_history_def), .memory = (size_t)256 << 20};
}

static rpg_status fail_for_memory(rpg_world *world) {
  return rpg_fail(world, RPG_ERROR_LIMIT, "not enough memory for the history");
}

/* ---- Steps ---- */

static void free_step(rpg_history_step *step) {
  rpg_host_free((char *)step->label);
  rpg_snapshot_release(step->snapshot);
  *step = (rpg_history_step){0};
}

/* Covers what a diff does not: `data`, timers, queued events, idle modifiers, components. */
static rpg_status take_fingerprint(rpg_world *world, uint64_t *fingerprint) {
  RPG_TRY(rpg_checksum(world, fingerprint));
  *fingerprint ^= rpg_components_hash(world);
  return RPG_OK;
}

static rpg_status make_step(rpg_history *history, const char *label, rpg_history_step *step,
                            uint64_t *fingerprint) {
  RPG_TRY(rpg_need_world(history == NULL ? NULL : history->world));
  RPG_TRY(rpg_need_pointer(history->world, label != NULL, "the label"));
  RPG_TRY(rpg_need_rest(history->world, "take a snapshot"));
  RPG_TRY(take_fingerprint(history->world, fingerprint));
  RPG_TRY(rpg_take_snapshot(history->world, RPG_SNAPSHOT_READABLE, &step->snapshot));
  char *copy = rpg_host_copy_text(rpg_allocator_of(history->world), label);
  if (copy == NULL) {
    rpg_snapshot_release(step->snapshot);
    return fail_for_memory(history->world);
  }
  step->label = copy;
  return RPG_OK;
}

static void drop_newest(rpg_history *history) {
  assert(history->count > history->position + 1);
  rpg_history_step *newest = &history->steps[--history->count];
  history->bytes -=
      rpg_snapshot_bytes(newest->snapshot, history->count ? newest[-1].snapshot : NULL);
  free_step(newest);
}

static void drop_oldest_beyond_limit(rpg_history *history) {
  rpg_history_step *steps = history->steps;
  size_t dropped = 0;
  for (; history->bytes > history->memory && dropped < history->position; dropped++) {
    history->bytes -= rpg_snapshot_bytes(steps[dropped].snapshot, steps[dropped + 1].snapshot);
    free_step(&steps[dropped]);
  }
  history->count -= dropped;
  history->position -= dropped;
  history->dropped += dropped;
  if (dropped > 0)
    memmove(steps, steps + dropped, history->count * sizeof *steps);
}

static void append(rpg_history *history, rpg_history_step step) {
  assert(history->count < history->capacity);
  while (history->count > history->position + 1)
    drop_newest(history);
  history->bytes += rpg_snapshot_bytes(
      step.snapshot, history->count ? history->steps[history->count - 1].snapshot : NULL);
  history->position = history->count;
  history->steps[history->count++] = step;
  drop_oldest_beyond_limit(history);
}

/* ---- Committing ---- */

/* Setting a value and setting it back leaves other bytes behind, so bytes cannot tell. */
static bool looks_committed(const rpg_history *history, const rpg_snapshot *snapshot,
                            uint64_t fingerprint) {
  rpg_diff *diff = NULL;
  const bool same =
      fingerprint == history->fingerprint &&
      rpg_snapshot_diff(history->steps[history->position].snapshot, snapshot, &diff) == RPG_OK &&
      diff->count == 0;
  rpg_diff_free(diff);
  return same;
}

static size_t bytes_around_position(const rpg_history *history) {
  const rpg_history_step *step = &history->steps[history->position];
  const bool has_next = history->position + 1 < history->count;
  return rpg_snapshot_bytes(step->snapshot, history->position > 0 ? step[-1].snapshot : NULL) +
         (has_next ? rpg_snapshot_bytes(step[1].snapshot, step->snapshot) : 0);
}

/* A script's own variables may have changed unseen, so the step takes the newer snapshot. */
static void amend(rpg_history *history, rpg_snapshot *snapshot) {
  rpg_history_step *step = &history->steps[history->position];
  history->bytes -= bytes_around_position(history);
  rpg_snapshot_release(step->snapshot);
  step->snapshot = rpg_snapshot_retain(snapshot);
  history->bytes += bytes_around_position(history);
}

static bool has_committed_bytes(const rpg_history *history, const rpg_snapshot *snapshot) {
  return history->count > 0 &&
         rpg_image_equal(history->steps[history->position].snapshot->image, snapshot->image);
}

rpg_status rpg_history_commit(rpg_history *history, const char *label) {
  rpg_history_step step = {0};
  uint64_t fingerprint = 0;
  RPG_TRY(make_step(history, label, &step, &fingerprint));
  rpg_history_step *steps =
      rpg_room_for_one_more(rpg_allocator_of(history->world), history->steps, history->count,
                            &history->capacity, sizeof *steps);
  if (steps == NULL) {
    free_step(&step);
    return fail_for_memory(history->world);
  }
  history->steps = steps;
  /* A step that only a script can see is still a step, unless it ends a preview. */
  if (has_committed_bytes(history, step.snapshot)) {
    free_step(&step);
  } else if (history->preview.snapshot != NULL &&
             looks_committed(history, step.snapshot, fingerprint)) {
    amend(history, step.snapshot);
    free_step(&step);
  } else {
    append(history, step);
    history->fingerprint = fingerprint;
  }
  free_step(&history->preview);
  history->preview_differs = false;
  return RPG_OK;
}

rpg_status rpg_history_preview(rpg_history *history, const char *label) {
  rpg_history_step step = {0};
  uint64_t fingerprint = 0;
  RPG_TRY(make_step(history, label, &step, &fingerprint));
  free_step(&history->preview);
  history->preview = step;
  history->preview_differs = !looks_committed(history, step.snapshot, fingerprint);
  return RPG_OK;
}

/* ---- Moving ---- */

static rpg_status move(rpg_history *history, size_t step, const char *lack,
                       rpg_restoration *restoration) {
  if (step >= history->count)
    return rpg_fail(history->world, RPG_ERROR_STATE, "%s", lack);
  RPG_TRY(rpg_restore(history->world, history->steps[step].snapshot, restoration));
  history->position = step;
  if (take_fingerprint(history->world, &history->fingerprint) != RPG_OK)
    history->fingerprint = 0; /* the next preview then counts as a change */
  free_step(&history->preview);
  history->preview_differs = false;
  return RPG_OK;
}

rpg_status rpg_history_undo(rpg_history *history, rpg_restoration *restoration) {
  /* The step before the first wraps round to none. */
  return history == NULL ? RPG_ERROR_ARGUMENT
                         : move(history, history->position - !history->preview_differs,
                                "there is nothing to undo", restoration);
}

rpg_status rpg_history_redo(rpg_history *history, rpg_restoration *restoration) {
  return history == NULL
             ? RPG_ERROR_ARGUMENT
             : move(history, history->position + 1, "there is nothing to redo", restoration);
}

rpg_status rpg_history_jump(rpg_history *history, size_t step, rpg_restoration *restoration) {
  return history == NULL ? RPG_ERROR_ARGUMENT
                         : move(history, step, "the history has no such step", restoration);
}

/* ---- The whole ---- */

rpg_status rpg_history_create(rpg_world *world, const rpg_history_def *def, rpg_history **history) {
  const rpg_history_def usual = rpg_default_history_def();
  def = def == NULL ? &usual : def;
  RPG_ACCEPT_DEF(world, history, def);
  RPG_TRY(rpg_need_pointer(world, history != NULL, "the place for the history"));
  rpg_history *made = rpg_host_alloc(rpg_allocator_of(world), 1, sizeof *made);
  if (made == NULL)
    return fail_for_memory(world);
  made->world = world;
  made->memory = def->memory;
  const rpg_status status = rpg_history_commit(made, "");
  if (status == RPG_OK)
    *history = made;
  else
    rpg_history_destroy(made);
  return status;
}

void rpg_history_destroy(rpg_history *history) {
  if (history != NULL) {
    for (size_t i = 0; i < history->count; i++)
      free_step(&history->steps[i]);
    free_step(&history->preview);
    rpg_host_free(history->steps);
    rpg_host_free(history);
  }
}

rpg_history_info rpg_history_inspect(const rpg_history *history) {
  if (history == NULL)
    return (rpg_history_info){0};
  const bool is_previewing = history->preview.snapshot != NULL;
  return (rpg_history_info){.steps = history->steps,
                            .count = history->count,
                            .position = history->position,
                            .present = is_previewing ? history->preview
                                                     : history->steps[history->position],
                            .previewing = is_previewing,
                            .can_undo = history->position > 0 || history->preview_differs,
                            .can_redo = history->position + 1 < history->count,
                            .bytes = history->bytes,
                            .dropped = history->dropped};
}
