/* The answer to a poll: what has changed since the snapshot that the page last drew. */
#ifndef RPGRUN_WORKBENCH_DELTA_H
#define RPGRUN_WORKBENCH_DELTA_H

#include "workbench/edit_session.h"

#define REMEMBERED_VERSIONS 16

/* The snapshots last sent, by version. A page that has drawn none of them is sent everything.
 * Starts as all zeros. */
typedef struct sent_snapshots {
  rpg_snapshot *ring[REMEMBERED_VERSIONS];
  int64_t version;
} sent_snapshots;

json_t *gather_delta(edit_session *editing, sent_snapshots *sent, const json_t *poll);
/* For when another world is shown. */
void forget_sent(sent_snapshots *sent);

/* ---- Its sections, whose shapes page/types.js describes ----
 * Those that take the world may disturb it: return_to_present() follows them. */

/* JSON's null if there is no entity of that number. */
json_t *describe_entity(rpg_world *world, const rpg_snapshot *present, int64_t number);

/* The edits on the branch, and one entity's buffs and one of its values along it. */
json_t *describe_timeline(const frame_history *frames, int64_t entity, const char *value);
/* The latest `count` lines up to the position whose topic or text has each word of `filter`. An
 * `entity` below 0 takes all. */
json_t *describe_log(const frame_history *frames, int64_t entity, const char *filter,
                     int64_t count);

#endif
