/* A runtime as the command line asked for it, and a session that plays it. */
#ifndef RPGRUN_HOST_H
#define RPGRUN_HOST_H

#include "command_line.h"
#include "rpg/internal/embedded.h"
#include "tools/tools.h"

#include <lauxlib.h>

rpg_print_fn print_to_standard_output;
/* Prints warnings and errors. */
rpg_log_fn log_to_standard_error;

/* These three give null once they have said what is wrong. */
rpg_runtime *create_runtime(const rpg_runtime_def *def);
/* Modules are looked for beside `script`, then in the request's folders. */
rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log);
/* The same, with the caller's own seed, output and log. */
rpg_runtime *open_runtime_as(const request *asked, const char *script, const rpg_runtime_def *def);

/* ---- How long a world goes on after its script has returned ---- */

#define LONGEST_RUN_SECONDS 600

bool has_exact_length(const request *asked);
int64_t ticks_allowed(const rpg_world *world, const request *asked);
/* Whether the run ends here even with ticks to spare. */
bool has_finished(const rpg_world *world, const request *asked);

/* ---- Code of its own that the program runs ---- */

/* Pushes lua/NAME.lua as a function, or raises an error. Its frames count as the standard
 * library's, so that errors and definitions are attributed to the script that called it. */
void push_own_script(lua_State *lua, const char *name);

/* It goes through an input, so that a recording holds it. */
rpg_status load_as_input(rpg_runtime *runtime, const char *path);

/* ---- Sessions: one world that is run or replayed, with the tools that the options attach ---- */

typedef struct session {
  const request *asked;
  rpg_runtime *runtime;
  rpg_world *world;
  /* Each is null unless it is wanted. */
  tracer *tracing;
  profiler *profiling;
  pacer *pacing;
  watcher *watching;
  bool is_interrupted;    /* by Ctrl-C or a signal */
  double script_deadline; /* once one is waiting for the main script; else 0 */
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
