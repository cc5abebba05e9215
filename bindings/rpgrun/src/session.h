/* One world that is run or replayed, with the tools that the options attach to it. */
#ifndef RPGRUN_SESSION_H
#define RPGRUN_SESSION_H

#include "command_line.h"
#include "tools/tools.h"

typedef struct session {
  const request *asked;
  rpg_runtime *runtime;
  rpg_world *world;
  /* Each is null unless it is wanted. */
  tracer *tracing;
  profiler *profiling;
  pacer *pacing;
  watcher *watching;
  bool is_interrupted; /* by Ctrl-C or a signal */
  bool must_start_over;
} session;

/* Takes over `runtime`. `script` is the file to watch, or null. False for a null runtime, or once
 * it has said what is wrong. */
bool open_session(session *playing, const request *asked, rpg_runtime *runtime, const char *script);
/* Prints the last of the displays, and the profile. Closing does so too. */
void finish_output(session *playing);
/* Each if it was asked for. */
rpg_status save_and_print_checksum(const session *playing);
/* False once it has said that the trace could not be written. */
bool close_session(session *playing);

static inline bool is_cut_short(const session *playing) {
  return playing->is_interrupted || playing->must_start_over;
}

/* Reloads, or decides to start over. */
void act_on(session *playing, file_change change);
/* One tick, when it is due; or none, if the session is cut short meanwhile. */
rpg_status tick_session(session *playing);

/* ---- What plays a session ---- */

/* rpgrun -i, until the input ends or the session starts over. Fails only if it cannot begin. */
rpg_status run_prompt(session *playing);

/* Plays a recording, with the output and log of `def`. Gives null if it plays as it was recorded
 * and without an error, and else what went wrong, which the caller frees. */
char *replay_file(const request *asked, const char *path, rpg_runtime_def def);

#endif
