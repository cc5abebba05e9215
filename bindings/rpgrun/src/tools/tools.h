/* The tools that options attach to a run: pacing, profiling, tracing and watching files. */
#ifndef RPGRUN_TOOLS_TOOLS_H
#define RPGRUN_TOOLS_TOOLS_H

#include "command_line.h"

/* ---- --realtime: keeps ticks to the clock, and shows displays between them ----
 * A terminal has them in a panel below the output; anything else gets a line for each change. */

typedef struct pacer pacer;

pacer *open_pacer(rpg_world *world);
/* Returns when the next tick is due. All three ignore null. */
void keep_pace(pacer *pacing);
/* No tick follows for now: shows the displays as they stand, and leaves them on the screen. */
void rest_pacer(pacer *pacing);
void close_pacer(pacer *pacing);

/* ---- --profile: calls and time for each rule, condition, hook and watcher ---- */

typedef struct profiler profiler;

profiler *open_profiler(rpg_world *world);
/* Prints the table, worst first, or its rows as JSON Lines. Null is ignored. */
void close_profiler(profiler *profiling, bool as_json);

/* ---- --trace and --trace-file: the engine's trace as text, JSON Lines, or for Perfetto ---- */

typedef struct tracer tracer;

/* Null once it has said what is wrong. */
tracer *open_tracer(const request *asked, rpg_world *world);
/* False once it has said that the file could not be written. Null is ignored. */
bool close_tracer(tracer *tracing);

/* ---- --watch: notices which files have been saved, and reloads their modules ---- */

#define WATCH_INTERVAL_SECONDS 0.1

typedef struct watcher watcher;

typedef enum file_change { NOTHING_CHANGED, MODULES_CHANGED, SCRIPT_CHANGED } file_change;

/* `script` may be null. */
watcher *open_watcher(rpg_runtime *runtime, const char *script);
/* Looks at the files, unless it has just done so. A change counts once the file has been stable for
 * an interval, since an editor may empty a file before it writes it. Files that are new to it count
 * as unchanged. */
file_change poll_files(watcher *watching);
/* Looks now, and waits for any changed file to be stable. */
file_change await_files(watcher *watching);
/* Reloads the modules that have changed, and any that failed before; says how each went. */
void reload_changed(watcher *watching);
/* Null is ignored. */
void close_watcher(watcher *watching);

#endif
