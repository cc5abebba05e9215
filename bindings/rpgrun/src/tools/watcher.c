/* --watch: polling files, and reloading modules. */
#include "platform.h"
#include "rpg/internal/tooling.h"
#include "support.h"
#include "tools/tools.h"

#include <stdlib.h>
#include <string.h>

typedef struct watched_file {
  char *path;
  char *module;           /* null: the script, or a sheet that it read */
  uint64_t taken, latest; /* stamps: of what is in force or was tried, and at the last look */
  bool is_due;            /* to be reloaded */
  bool is_missing;        /* never loaded: `module` is the one that asked for it */
  char *failure;          /* of its last reload */
} watched_file;

struct watcher {
  rpg_runtime *runtime;
  watched_file *files;
  size_t count;
  double last_look;
  bool is_unsettled; /* the last look found a file that had only just changed */
};

static void watch(watcher *watching, const char *path, const char *module, bool is_missing) {
  for (size_t i = 0; i < watching->count; i++) {
    watched_file *file = &watching->files[i];
    if (strcmp(file->path, path) != 0)
      continue;
    if (file->is_missing && !is_missing) {
      free(file->module);
      file->module = copy_text(module);
      file->is_missing = false;
    }
    return;
  }
  uint64_t stamp = is_missing ? 0 : file_stamp(path);
  watched_file added = {.path = copy_text(path),
                        .module = copy_text(module),
                        .is_missing = is_missing,
                        .taken = stamp,
                        .latest = stamp};
  PUSH(watching->files, watching->count, added);
}

static void watch_loaded_files(watcher *watching) {
  rpg_script_file_list loaded = rpg_runtime_files(watching->runtime);
  for (size_t i = 0; i < loaded.count; i++)
    if (loaded.items[i].path)
      watch(watching, loaded.items[i].path, loaded.items[i].module, false);
  rpg_script_file_list missing = rpg_runtime_missing_files(watching->runtime);
  for (size_t i = 0; i < missing.count; i++)
    watch(watching, missing.items[i].path, missing.items[i].module, true);
}

watcher *open_watcher(rpg_runtime *runtime, const char *script) {
  watcher *watching = allocate(sizeof *watching);
  watching->runtime = runtime;
  if (script)
    watch(watching, script, NULL, false);
  return watching;
}

static file_change look(watcher *watching) {
  file_change change = NOTHING_CHANGED;
  watch_loaded_files(watching);
  watching->last_look = clock_seconds();
  watching->is_unsettled = false;
  for (size_t i = 0; i < watching->count; i++) {
    watched_file *file = &watching->files[i];
    uint64_t stamp = file_stamp(file->path);
    watching->is_unsettled |= stamp != file->latest;
    if (stamp == file->latest && stamp != file->taken && stamp != 0) {
      file->taken = stamp;
      file->is_due = true;
      change = file->module && change != SCRIPT_CHANGED ? MODULES_CHANGED : SCRIPT_CHANGED;
    }
    file->latest = stamp;
  }
  return change;
}

file_change poll_files(watcher *watching) {
  bool is_time = clock_seconds() - watching->last_look >= WATCH_INTERVAL_SECONDS;
  return is_time ? look(watching) : NOTHING_CHANGED;
}

file_change await_files(watcher *watching) {
  file_change change = look(watching);
  if (!watching->is_unsettled)
    return change;
  sleep_seconds(WATCH_INTERVAL_SECONDS);
  file_change later = look(watching);
  return later > change ? later : change;
}

static bool try_reload(watcher *watching, watched_file *file) {
  free(file->failure);
  const bool is_reloaded = rpg_runtime_reload(watching->runtime, file->module) == RPG_OK;
  file->failure = is_reloaded ? NULL : copy_text(rpg_runtime_error_message(watching->runtime));
  if (!is_reloaded)
    return false;
  complain("reloaded %s", file->module);
  for (size_t i = 0; i < watching->count; i++) {
    watched_file *other = &watching->files[i];
    if (other->module && strcmp(other->module, file->module) == 0)
      other->is_due = false;
  }
  return true;
}

void reload_changed(watcher *watching) {
  /* One may fail for want of what another brings, or of a name that another gives up. */
  for (bool has_progressed = true; has_progressed;) {
    has_progressed = false;
    for (size_t i = 0; i < watching->count; i++)
      if (watching->files[i].is_due && watching->files[i].module)
        has_progressed |= try_reload(watching, &watching->files[i]);
  }
  for (size_t i = 0; i < watching->count; i++) {
    const watched_file *file = &watching->files[i];
    if (file->is_due && file->module)
      complain("%s\n  (%s keeps its old definitions)", file->failure, file->module);
  }
  watch_loaded_files(watching);
}

void close_watcher(watcher *watching) {
  if (!watching)
    return;
  for (size_t i = 0; i < watching->count; i++) {
    free(watching->files[i].path);
    free(watching->files[i].module);
    free(watching->files[i].failure);
  }
  free(watching->files);
  free(watching);
}
