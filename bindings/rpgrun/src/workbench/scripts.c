/* Keeping the world to its scripts as they are on the disk.
 *
 * A world knows the hash of each file that it has read, and a restore rewinds that too. So one
 * comparison covers a file that has been saved and a world that has gone back to before a reload.
 */
#include "platform.h"
#include "support.h"
#include "tools/tools.h"
#include "workbench/workbench.h"

#include <stdlib.h>
#include <string.h>

typedef struct watched_file {
  char *path;
  uint64_t hash;           /* of its text on the disk */
  uint64_t hashed, latest; /* stamps: when that was read, and at the last look */
} watched_file;

/* ---- Watching ---- */

static watched_file *find_watched(const rpg_workbench *bench, const char *path) {
  const int64_t place = whole_member(bench->watched_places, path);
  return place < 0 ? NULL : &bench->watched[place];
}

static void watch_each(rpg_workbench *bench, rpg_script_file_list files) {
  for (size_t i = 0; i < files.count; i++) {
    const rpg_script_file *file = &files.items[i];
    if (!file->path || find_watched(bench, file->path))
      continue;
    json_object_set_new_nocheck(bench->watched_places, file->path,
                                json_integer((json_int_t)bench->watched_count));
    PUSH(bench->watched, bench->watched_count,
         (watched_file){.path = copy_text(file->path), .hash = file->hash});
  }
}

/* It is called for a failed attempt too, since the mistake may be in a file that only that read. */
static void watch_files_of(rpg_workbench *bench, const rpg_runtime *runtime) {
  watch_each(bench, rpg_runtime_files(runtime));
  watch_each(bench, rpg_runtime_missing_files(runtime));
}

/* A change counts once the file has been stable for an interval, since an editor may empty a file
 * before it writes it. */
static bool has_new_text(rpg_workbench *bench, watched_file *file) {
  const uint64_t stamp = file_stamp(file->path);
  const uint64_t hash = file->hash;
  if (stamp == file->latest && stamp != file->hashed &&
      rpg_runtime_hash_file(bench->edited->runtime, file->path, &file->hash))
    file->hashed = stamp;
  file->latest = stamp;
  return file->hash != hash;
}

void forget_scripts(rpg_workbench *bench) {
  for (size_t i = 0; i < bench->watched_count; i++)
    free(bench->watched[i].path);
  free(bench->watched);
  json_decref(bench->watched_places);
}

static bool is_outdated(const rpg_workbench *bench, const rpg_script_file *file) {
  const watched_file *watched = file->path ? find_watched(bench, file->path) : NULL;
  return watched && watched->hash != file->hash;
}

json_t *list_outdated_scripts(const rpg_workbench *bench) {
  json_t *names = json_array();
  const rpg_script_file_list files = rpg_runtime_files(bench->edited->runtime);
  for (size_t i = 0; i < files.count; i++)
    if (is_outdated(bench, &files.items[i]))
      json_array_append_new(names, text_as_json(files.items[i].name));
  return names;
}

/* ---- The main script ---- */

static void note_script_error(rpg_workbench *bench, const char *failure, const char *consequence) {
  const size_t headline = strcspn(failure, "\n");
  char *message =
      format_text("%.*s (%s)%s", (int)headline, failure, consequence, failure + headline);
  json_array_append_new(bench->script_errors, problem_as_json(RPG_LOG_ERROR, message, 1));
  free(message);
}

bool run_again(rpg_workbench *bench, json_t *planned) {
  char *failure = NULL;
  rpg_runtime *runtime = bench->script.create_runtime(bench->script.context);
  edit_session *fresh =
      open_script_edit_session(runtime, bench->script.arguments, planned, &failure);
  edit_session *old = bench->edited;
  /* Half a world is worth looking at only where there is no whole one. */
  const bool is_taken = fresh && (!failure || !old || old->has_failed_to_start);
  json_array_clear(bench->script_errors);
  if (fresh)
    watch_files_of(bench, fresh->runtime);
  if (failure)
    note_script_error(bench, failure,
                      is_taken ? "the script stopped there" : "the old world stays");
  free(failure);
  if (!is_taken) {
    close_edit_session(fresh);
    return false;
  }
  close_edit_session(bench->earlier);
  close_edit_session(bench->later);
  bench->earlier = bench->later = NULL;
  if (old && !old->has_failed_to_start) {
    cancel_preview(old);
    old->is_playing = false;
    bench->earlier = old;
  } else {
    close_edit_session(old);
  }
  bench->edited = fresh;
  show_replay(bench, NULL);
  return !fresh->has_failed_to_start;
}

/* ---- Modules ---- */

/* To save a file while looking at an earlier tick is no decision against the later edits. */
static char *reload(rpg_workbench *bench, const char *module, bool is_saved) {
  edit_session *editing = bench->edited;
  char *label = format_text("Reload %s", module);
  begin_reload(editing);
  const rpg_status outcome = rpg_runtime_reload(editing->runtime, module);
  watch_files_of(bench, editing->runtime);
  char *failure = end_reload(editing, outcome, label, is_saved);
  free(label);
  return failure;
}

/* The modules with an outdated file, as the keys of an object. The main script's is empty. */
static json_t *list_outdated_modules(const rpg_workbench *bench) {
  json_t *modules = json_object();
  const rpg_script_file_list files = rpg_runtime_files(bench->edited->runtime);
  for (size_t i = 0; i < files.count; i++)
    if (is_outdated(bench, &files.items[i]))
      json_object_set_new_nocheck(modules, files.items[i].module ? files.items[i].module : "",
                                  json_null());
  return modules;
}

/* One may fail for want of what another brings, or of a name that another gives up. Those that
 * fail to the end stay in `modules`, each with its error. */
static void reload_each(rpg_workbench *bench, json_t *modules, bool is_saved) {
  for (size_t before = SIZE_MAX; json_object_size(modules) < before;) {
    before = json_object_size(modules);
    const char *module = NULL;
    json_t *earlier_failure = NULL;
    void *next = NULL;
    json_object_foreach_safe(modules, next, module, earlier_failure) {
      char *failure = reload(bench, module, is_saved);
      if (failure)
        json_object_set_new_nocheck(modules, module, text_as_json(failure));
      else
        json_object_del(modules, module);
      free(failure);
    }
  }
}

static void bring_in(rpg_workbench *bench, bool is_saved) {
  json_t *modules = list_outdated_modules(bench);
  const bool must_run_again =
      json_object_del(modules, "") == 0 || bench->edited->has_failed_to_start;
  json_array_clear(bench->script_errors);
  if (must_run_again && (bench->permissions & MAY_RUN_AGAIN) &&
      (run_again(bench, list_branch_edits(bench->edited)) || bench->edited->has_failed_to_start))
    json_object_clear(modules);
  reload_each(bench, modules, is_saved);
  const char *module = NULL;
  const json_t *failure = NULL;
  json_object_foreach(modules, module, failure) {
    char *consequence = format_text("%s keeps its old definitions", module);
    note_script_error(bench, json_string_value(failure), consequence);
    tell_host(bench->edited, RPG_LOG_ERROR, json_string_value(failure));
    free(consequence);
  }
  json_decref(modules);
}

void use_present_scripts(rpg_workbench *bench) {
  json_t *outdated = list_outdated_scripts(bench);
  if ((bench->permissions & MAY_EDIT) && json_array_size(outdated) > 0 &&
      !bench->edited->has_failed_to_start)
    bring_in(bench, false);
  json_decref(outdated);
}

void follow_scripts(rpg_workbench *bench) {
  if (clock_seconds() - bench->last_look < WATCH_INTERVAL_SECONDS)
    return;
  bench->last_look = clock_seconds();
  watch_files_of(bench, bench->edited->runtime);
  bool is_saved = false;
  for (size_t i = 0; i < bench->watched_count; i++)
    is_saved |= has_new_text(bench, &bench->watched[i]);
  if (is_saved && (bench->permissions & MAY_EDIT))
    bring_in(bench, true);
}
