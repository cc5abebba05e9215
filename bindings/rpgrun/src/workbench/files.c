/* Saves and recordings. The page only names them: they are all in the workbench's folder. */
#include "paths.h"
#include "platform.h"
#include "rpg/save_files.h"
#include "support.h"
#include "workbench/workbench.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SAVE_ENDING ".save.json"

static char *path_of(const rpg_workbench *bench, const char *name) {
  return strcmp(bench->folder, ".") == 0 ? copy_text(name)
                                         : format_text("%s/%s", bench->folder, name);
}

/* ---- Listing ---- */

/* Of a save, its tick; of a recording, how many it has. JSON's null if it is neither. */
static json_t *read_tick(const char *path) {
  json_t *root = json_load_file(path, JSON_ALLOW_NUL, NULL);
  const json_t *checksums = json_object_get(root, "checksums");
  const int64_t tick = checksums ? (int64_t)json_array_size(checksums) : whole_member(root, "tick");
  json_decref(root);
  return tick < 0 ? json_null() : json_integer(tick);
}

/* A file is read again only once it has been written again. Borrowed. */
static const json_t *describe_file(rpg_workbench *bench, const char *name) {
  char *path = path_of(bench, name);
  char *stamp = format_text("%" PRIx64, file_stamp(path));
  if (strcmp(text_member(json_object_get(bench->listed, name), "stamp"), stamp) != 0)
    json_object_set_new(bench->listed, name,
                        json_pack("{s:s, s:s, s:I, s:o}", "name", name, "stamp", stamp, "written",
                                  (json_int_t)file_time(path), "tick", read_tick(path)));
  free(stamp);
  free(path);
  return json_object_get(bench->listed, name);
}

typedef struct listing {
  rpg_workbench *bench;
  json_t *files;
} listing;

static void list_file(void *context, const char *name) {
  const listing *made = context;
  if (name[0] != '.' && (has_ending(name, SAVE_ENDING) || has_ending(name, RECORDING_ENDING)))
    json_array_append_new(made->files, json_deep_copy(describe_file(made->bench, name)));
}

json_t *list_files(rpg_workbench *bench, const json_t *message) {
  (void)message;
  listing made = {bench, json_array()};
  list_folder(bench->folder, list_file, &made);
  return json_pack("{s:o}", "files", made.files);
}

/* ---- What is done with one. Each gives null, or why it failed; the caller frees that. ---- */

static char *failure_of(edit_session *editing, rpg_status status) {
  char *failure = status == RPG_OK ? NULL : copy_text(rpg_runtime_error_message(editing->runtime));
  return_to_present(editing);
  return failure;
}

static char *save(rpg_workbench *bench, const char *path) {
  edit_session *editing = shown_session(bench);
  return failure_of(editing, rpg_save_file(editing->world, path, NULL));
}

static char *record(rpg_workbench *bench, const char *path) {
  return failure_of(bench->edited, rpg_runtime_write_recording(bench->edited->runtime, path));
}

static char *read_file(const char *path, rpg_bytes *contents) {
  FILE *stream = fopen(path, "rb");
  *contents = stream ? read_all(stream) : (rpg_bytes){0};
  char *failure = stream && !ferror(stream) ? NULL : copy_text(strerror(errno));
  if (stream)
    fclose(stream);
  return failure;
}

/* The edit holds the save's text, so that a recording and another run need no file. */
static char *load(rpg_workbench *bench, const char *path) {
  rpg_bytes text;
  char *failure = read_file(path, &text);
  if (!failure) {
    char *label = format_text("Load %s", base_name(path));
    json_t *edit =
        json_pack("{s:s, s:o}", "kind", "load", "text", json_stringn_nocheck(text.data, text.size));
    failure = make_edit(bench->edited, edit, label, false);
    json_decref(edit);
    free(label);
  }
  if (!failure)
    show_replay(bench, NULL);
  free((void *)text.data);
  return failure;
}

/* With a game's own file loader, the recording's paths are that loader's. */
static char *replay(rpg_workbench *bench, const char *path) {
  const rpg_runtime_def def = rpg_runtime_settings(bench->edited->runtime);
  char message[RPG_RECORDING_MESSAGE_SIZE];
  rpg_recording *recording = NULL;
  rpg_bytes text;
  char *failure = read_file(path, &text);
  if (!failure && rpg_recording_read_text(text, def.load_file ? NULL : bench->folder, &recording,
                                          message) != RPG_OK)
    failure = copy_text(message);
  edit_session *replayed = failure ? NULL : open_replay_edit_session(def, recording);
  if (replayed)
    show_replay(bench, replayed);
  rpg_recording_free(recording);
  free((void *)text.data);
  return failure || replayed ? failure : copy_text(NO_WORLD);
}

/* ---- The commands ---- */

typedef struct file_use {
  const char *verb, *ending;
  char *(*run)(rpg_workbench *bench, const char *path);
  bool writes;
} file_use;

/* Without outer spaces, and with its ending once, however much of that was typed. */
static char *complete_name(const char *typed, const char *ending) {
  static const char *const endings[] = {SAVE_ENDING, RECORDING_ENDING, ".save", ".json"};
  char *name = copy_text(typed + strspn(typed, " "));
  size_t length = strlen(name);
  while (length > 0 && name[length - 1] == ' ')
    name[--length] = '\0';
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    if (has_ending(name, endings[i])) {
      name[length - strlen(endings[i])] = '\0';
      break;
    }
  append_text(&name, "%s", ending);
  return name;
}

static char *name_fault(const char *name, const char *ending) {
  if (strcmp(name, ending) == 0)
    return copy_text("it needs a name");
  if (name[0] == '.' || strpbrk(name, "/\\:"))
    return copy_text("a name may not start with a dot, or have a folder");
  return NULL;
}

/* A file is replaced only if the page names its stamp, and so has seen it as it is and asked. */
static json_t *use_file(rpg_workbench *bench, const json_t *message, file_use use) {
  char *name = complete_name(text_member(message, "file"), use.ending);
  char *path = path_of(bench, name);
  char *failure = name_fault(name, use.ending);
  const json_t *existing =
      use.writes && !failure && kind_of_path(path) == PATH_FILE ? describe_file(bench, name) : NULL;
  json_t *answer = NULL;
  if (existing && strcmp(text_member(existing, "stamp"), text_member(message, "replaces")) != 0) {
    answer = json_pack("{s:o}", "existing", json_deep_copy(existing));
  } else {
    cancel_preview(bench->edited);
    failure = failure ? failure : use.run(bench, path);
    answer = failure ? refusal(format_text("cannot %s %s: %s", use.verb, name, failure))
                     : json_pack("{s:s}", "name", name);
  }
  free(failure);
  free(path);
  free(name);
  return answer;
}

json_t *write_save(rpg_workbench *bench, const json_t *message) {
  return use_file(bench, message, (file_use){"write", SAVE_ENDING, save, true});
}

json_t *load_save(rpg_workbench *bench, const json_t *message) {
  return use_file(bench, message, (file_use){"load", SAVE_ENDING, load, false});
}

json_t *write_recording(rpg_workbench *bench, const json_t *message) {
  return use_file(bench, message, (file_use){"write", RECORDING_ENDING, record, true});
}

json_t *play_recording(rpg_workbench *bench, const json_t *message) {
  return use_file(bench, message, (file_use){"replay", RECORDING_ENDING, replay, false});
}
