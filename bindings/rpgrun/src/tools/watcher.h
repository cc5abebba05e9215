/* Notices which of a runtime's files have been saved, and reloads their modules. */
#ifndef RPGRUN_WATCHER_H
#define RPGRUN_WATCHER_H

#include "rpg/runtime.h"

#define WATCH_INTERVAL_SECONDS 0.1

typedef struct watcher watcher;

typedef enum file_change { NOTHING_CHANGED, MODULES_CHANGED, SCRIPT_CHANGED } file_change;

/* `script` may be null. */
watcher *open_watcher(rpg_runtime *runtime, const char *script);
/* Looks at the files, unless it has just done so. A change counts once it has stood for an
 * interval, since an editor may empty a file before it writes it. Files that are new to it count as
 * unchanged. */
file_change poll_files(watcher *watching);
/* Looks now, and waits for any change to stand. */
file_change await_files(watcher *watching);
/* Reloads the modules that have changed, and any that failed before; says how each went. */
void reload_changed(watcher *watching);
/* Gives null, or why it failed, which the watcher frees. */
typedef char *reload_fn(void *context, const char *module);
/* The same, with the caller's own way to reload one. */
void reload_changed_with(watcher *watching, reload_fn *reload, void *context);
/* Null is ignored. */
void close_watcher(watcher *watching);

#endif
