/* Undo and redo: a row of labelled snapshots of one world, and a position in it.
 *
 * Calls that take or restore a snapshot fail as rpg/snapshots.h says, and then change nothing. */
#ifndef RPG_HISTORY_H
#define RPG_HISTORY_H

#include "rpg/snapshots.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_history rpg_history;

typedef struct rpg_history_def {
  uint32_t size;
  size_t memory; /* bytes, 256 MiB by default; beyond it the oldest steps go, never the newest */
} rpg_history_def;

RPG_API rpg_history_def rpg_default_history_def(void);

/* Step 0 is the world as it is now, with an empty label. `def` may be null. The caller owns the
 * history, which may outlast the world, but is then good only for destroying. */
RPG_API rpg_status rpg_history_create(rpg_world *world, const rpg_history_def *def,
                                      rpg_history **history);
RPG_API void rpg_history_destroy(rpg_history *history);

/* Keeps the world as it is now as the step after the position, in place of the preview and of all
 * that could be redone. It makes no step if nothing has changed, or if it ends previews that have
 * led back to where they began: to the same checksum and components, and an empty diff. The
 * step at the position then takes the world as it is, with any change to scripts' variables. */
RPG_API rpg_status rpg_history_commit(rpg_history *history, const char *label);
/* A transient commit, for a drag or a slider: the next preview or commit replaces it. */
RPG_API rpg_status rpg_history_preview(rpg_history *history, const char *label);

/* Each drops the preview, and what was not committed; undoing a preview that differs from its step
 * does only that. RPG_ERROR_STATE if there is no such step. */
RPG_API rpg_status rpg_history_undo(rpg_history *history, rpg_restoration *restoration);
RPG_API rpg_status rpg_history_redo(rpg_history *history, rpg_restoration *restoration);
RPG_API rpg_status rpg_history_jump(rpg_history *history, size_t step,
                                    rpg_restoration *restoration);

/* Borrowed until the history next changes; retain the snapshot to keep it. */
typedef struct rpg_history_step {
  const char *label;
  rpg_snapshot *snapshot;
} rpg_history_step;

typedef struct rpg_history_info {
  const rpg_history_step *steps; /* oldest first */
  size_t count, position;
  rpg_history_step present; /* the preview if there is one, else the step at the position */
  bool previewing, can_undo, can_redo;
  size_t bytes;     /* that the steps hold */
  uint64_t dropped; /* steps that the memory limit has taken, by which the others have moved down */
} rpg_history_info;

/* All zeros for null. */
RPG_API rpg_history_info rpg_history_inspect(const rpg_history *history);

#ifdef __cplusplus
}
#endif
#endif
