/* The workbench: a world that a page in the browser shows and edits. */
#ifndef RPGRUN_WORKBENCH_WORKBENCH_H
#define RPGRUN_WORKBENCH_WORKBENCH_H

#include "workbench/edit_session.h"

/* Serves until Ctrl-C. The first operand is the script. */
enum exit_status run_workbench(const request *asked);

/* ---- The HTTP server, on loopback ----
 * Its threads serve the page's files and refuse what is not the page's; they hand each command to
 * the one thread that calls answer_commands(). */

typedef struct server server;

/* The server frees the answer, which may share nothing with what the function keeps. */
typedef json_t *answer_fn(void *context, const json_t *message);

/* Port 0 takes one that is free. Null once it has said what is wrong. It lasts until the program
 * ends, since CivetWeb takes up to two seconds to notice that it should stop. */
server *start_server(unsigned port);
/* With the token. */
const char *server_address(const server *serving);
/* Answers the command that is waiting, if one is. */
void answer_commands(server *serving, answer_fn *answer, void *context);

/* ---- Polls: what has changed since the snapshot that the page last drew ---- */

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

/* ---- The sections of a poll's answer, whose shapes page/types.js describes ----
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
