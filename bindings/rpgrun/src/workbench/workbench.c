/* The page's commands, and the loop that takes turns between them, the clock and the files. */
#include "workbench/workbench.h"

#include "host.h"
#include "paths.h"
#include "platform.h"
#include "rpg/save_files.h"
#include "support.h"
#include "tools/tools.h"
#include "workbench/edit_session.h"

#include <stdlib.h>
#include <string.h>

#define REST_SECONDS 0.002
#define SAVE_ENDING ".save.json"

typedef struct workbench {
  const request *asked;
  char *folder; /* the script's, where saves and recordings go */
  edit_session *edited;
  edit_session *replayed; /* shown in place of the other while there is one */
  watcher *watching;
  sent_snapshots sent;
} workbench;

static edit_session *shown(const workbench *bench) {
  return bench->replayed ? bench->replayed : bench->edited;
}

static void set_replay(workbench *bench, edit_session *replayed) {
  close_edit_session(bench->replayed);
  bench->replayed = replayed;
  bench->edited->is_playing = false;
  forget_sent(&bench->sent);
}

/* ---- Scripts that are saved ---- */

static bool start_over(workbench *bench) {
  edit_session *fresh = open_script_edit_session(bench->asked);
  if (!fresh)
    return false;
  close_watcher(bench->watching);
  close_edit_session(bench->edited);
  bench->edited = fresh;
  bench->watching = open_watcher(fresh->runtime, bench->asked->operands.items[0]);
  set_replay(bench, NULL);
  return true;
}

static char *reload_as_edit(void *context, const char *module) {
  edit_session *editing = context;
  json_t *reload = json_pack("{s:s, s:o}", "kind", "reload", "module", text_as_json(module));
  char *label = format_text("Reload %s", module);
  cancel_preview(editing);
  begin_edit(editing);
  char *failure = end_edit(editing, apply_edit(editing->runtime, reload), label, false);
  if (failure)
    note_problem(editing, RPG_LOG_ERROR, failure);
  free(label);
  json_decref(reload);
  return failure;
}

static void follow_files(workbench *bench) {
  file_change change = poll_files(bench->watching);
  if (change == SCRIPT_CHANGED ||
      (change == MODULES_CHANGED && bench->edited->has_failed_to_start)) {
    start_over(bench);
  } else if (change == MODULES_CHANGED) {
    json_array_clear(bench->edited->problems);
    reload_changed_with(bench->watching, reload_as_edit, bench->edited);
  }
}

/* ---- Saves and recordings. The page only names them: they are all beside the script. ---- */

static bool is_file_name(const char *name, const char *ending) {
  return has_ending(name, ending) && name[0] != '.' && !strpbrk(name, "/\\:");
}

static void list_file(void *names, const char *name) {
  if (is_file_name(name, RECORDING_ENDING) || is_file_name(name, SAVE_ENDING))
    json_array_append_new(names, text_as_json(name));
}

static char *failure_of(const edit_session *editing, rpg_status status) {
  return status == RPG_OK ? NULL : copy_text(rpg_runtime_error_message(editing->runtime));
}

static char *save_world(workbench *bench, const char *path) {
  edit_session *editing = shown(bench);
  char *failure = failure_of(editing, rpg_save_file(editing->world, path, NULL));
  return_to_present(editing);
  return failure;
}

static char *load_world(workbench *bench, const char *path) {
  edit_session *editing = bench->edited;
  char *label = format_text("Load %s", base_name(path));
  set_replay(bench, NULL);
  begin_edit(editing);
  char *failure = end_edit(editing, load_as_input(editing->runtime, path), label, false);
  free(label);
  return failure;
}

static char *write_recording(workbench *bench, const char *path) {
  edit_session *editing = bench->edited;
  char *failure = failure_of(editing, rpg_runtime_write_recording(editing->runtime, path));
  return_to_present(editing);
  return failure;
}

static char *play_recording(workbench *bench, const char *path) {
  char message[RPG_RECORDING_MESSAGE_SIZE];
  rpg_recording *recording = NULL;
  if (rpg_recording_read_file(path, &recording, message) != RPG_OK)
    return format_text("%s: %s", path, message);
  set_replay(bench, open_replay_edit_session(recording));
  rpg_recording_free(recording);
  return bench->replayed ? NULL : format_text("cannot create the recording's world");
}

static const struct file_command {
  const char *name, *ending;
  char *(*run)(workbench *bench, const char *path);
} file_commands[] = {
    {"save", SAVE_ENDING, save_world},
    {"load", SAVE_ENDING, load_world},
    {"record", RECORDING_ENDING, write_recording},
    {"replay", RECORDING_ENDING, play_recording},
};

static char *run_file_command(workbench *bench, const struct file_command *chosen,
                              const char *name) {
  if (!is_file_name(name, chosen->ending))
    return format_text("the name must end in %s, and may not have a folder", chosen->ending);
  char *path = format_text("%s%s", bench->folder, name);
  cancel_preview(bench->edited);
  char *failure = chosen->run(bench, path);
  free(path);
  return failure;
}

/* ---- Commands ---- */

static void play(edit_session *editing) {
  cancel_preview(editing);
  editing->is_playing = true;
}

static void pause_play(edit_session *editing) { editing->is_playing = false; }

static void clear_problems(edit_session *editing) {
  json_array_clear(editing->problems);
  rpg_clear_reports(editing->world);
}

static const struct {
  const char *name;
  void (*run)(edit_session *editing);
} edit_session_commands[] = {
    {"play", play},
    {"pause", pause_play},
    {"step", step_edit_session},
    {"undo", undo_edit_session},
    {"redo", redo_edit_session},
    {"cancel", cancel_preview},
    {"clear", clear_problems},
};

static char *edit(workbench *bench, const json_t *message) {
  if (bench->replayed)
    return format_text("a replay cannot be edited: leave it first");
  edit_session *editing = bench->edited;
  begin_edit(editing);
  return end_edit(editing, apply_edit(editing->runtime, json_object_get(message, "edit")),
                  text_member(message, "label"),
                  json_is_true(json_object_get(message, "isPreview")));
}

/* Gives null, or why it failed; the caller frees that. */
static char *run_named_command(workbench *bench, const char *name, const json_t *message) {
  for (size_t i = 0; i < sizeof edit_session_commands / sizeof *edit_session_commands; i++)
    if (strcmp(edit_session_commands[i].name, name) == 0) {
      edit_session_commands[i].run(shown(bench));
      return NULL;
    }
  for (size_t i = 0; i < sizeof file_commands / sizeof *file_commands; i++)
    if (strcmp(file_commands[i].name, name) == 0)
      return run_file_command(bench, &file_commands[i], text_member(message, "file"));
  if (strcmp(name, "edit") == 0)
    return edit(bench, message);
  if (strcmp(name, "scrub") == 0)
    scrub_edit_session(shown(bench), whole_member(message, "tick"));
  else if (strcmp(name, "leave") == 0)
    set_replay(bench, NULL);
  else
    return format_text("there is no such command");
  return NULL;
}

static json_t *answer(void *context, const json_t *message) {
  workbench *bench = context;
  const char *name = text_member(message, "do");
  if (strcmp(name, "poll") == 0)
    return gather_delta(shown(bench), &bench->sent, message);
  if (strcmp(name, "list") == 0) {
    json_t *names = json_array();
    list_folder(*bench->folder ? bench->folder : ".", list_file, names);
    return json_pack("{s:o, s:o}", "script", text_as_json(bench->asked->operands.items[0]), "files",
                     names);
  }
  char *failure = run_named_command(bench, name, message);
  json_t *outcome = json_pack("{s:o}", "error", text_as_json(failure));
  free(failure);
  return outcome;
}

/* ---- The loop ---- */

static void serve(workbench *bench, server *serving) {
  catch_interrupts();
  puts(server_address(serving));
  complain("the workbench is at that address until Ctrl-C");
  if (!bench->asked->keeps_browser_closed && !open_in_browser(server_address(serving)))
    complain("cannot start a browser: open the address yourself");
  for (double last = clock_seconds(); !take_interrupt(); sleep_seconds(REST_SECONDS)) {
    double now = clock_seconds();
    play_edit_session(shown(bench), now - last);
    last = now;
    follow_files(bench);
    answer_commands(serving, answer, bench);
  }
}

enum exit_status run_workbench(const request *asked) {
  const char *script = asked->operands.items[0];
  workbench bench = {.asked = asked};
  server *serving = start_over(&bench) ? start_server((unsigned)asked->port) : NULL;
  bench.folder = format_text("%.*s", (int)(base_name(script) - script), script);
  enum exit_status status = serving ? STATUS_OK : STATUS_FAILED;
  if (serving)
    serve(&bench, serving);
  forget_sent(&bench.sent);
  close_watcher(bench.watching);
  close_edit_session(bench.replayed);
  close_edit_session(bench.edited);
  free(bench.folder);
  return status;
}
