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

json_t *gather_delta(edit_session *scene, sent_snapshots *sent, const json_t *poll);
/* For when another world takes the session. */
void forget_sent(sent_snapshots *sent);

#endif
