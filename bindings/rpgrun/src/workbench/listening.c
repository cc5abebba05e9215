/* Hearing a world's trace, output, warnings and errors, and passing them on to its host. */
#include "support.h"
#include "workbench/edit_session.h"

#include <stdlib.h>
#include <string.h>

#define MOST_PROBLEMS 100

/* ---- Problems ---- */

json_t *problem_as_json(rpg_log_level level, const char *message, uint64_t count) {
  return json_pack("{s:b, s:o, s:I}", "isError", level == RPG_LOG_ERROR, "message",
                   text_as_json(message), "count", (json_int_t)count);
}

/* Newest first. A repeat keeps its place, and is counted. */
static void add_problem(json_t *problems, json_t *problem) {
  for (size_t i = 0; i < json_array_size(problems); i++) {
    const json_t *known = json_array_get(problems, i);
    if (json_equal(json_object_get(known, "message"), json_object_get(problem, "message"))) {
      json_integer_set(json_object_get(problem, "count"),
                       whole_member(known, "count") + whole_member(problem, "count"));
      json_array_set_new(problems, i, problem);
      return;
    }
  }
  json_array_insert_new(problems, 0, problem);
  json_array_remove(problems, MOST_PROBLEMS);
}

void note_warning(edit_session *editing, const char *message) {
  add_problem(editing->warnings, problem_as_json(RPG_LOG_WARNING, message, 1));
}

void note_error(edit_session *editing, const char *message, uint64_t count) {
  json_t *errors = json_copy(editing->notes.errors);
  add_problem(errors, problem_as_json(RPG_LOG_ERROR, message, count));
  if (json_array_size(errors) > json_array_size(editing->notes.errors))
    note_in_log(&editing->frames,
                (log_line){.tick = rpg_now(editing->world),
                           .topic = "error",
                           .text = format_text("%.*s", (int)strcspn(message, "\n"), message)});
  replace_note(&editing->notes.errors, errors);
}

/* A count that has fallen was cleared in between, by the game or a script. */
void note_reports(edit_session *editing) {
  const rpg_report_list reports = rpg_reports(editing->world);
  json_t *counts = json_object();
  for (size_t i = 0; i < reports.count; i++) {
    const rpg_report *report = &reports.items[i];
    const uint64_t noted =
        (uint64_t)json_integer_value(json_object_get(editing->report_counts, report->message));
    if (report->count != noted)
      note_error(editing, report->message, report->count - (report->count > noted ? noted : 0));
    json_object_set_new_nocheck(counts, report->message, json_integer((json_int_t)report->count));
  }
  replace_note(&editing->report_counts, counts);
}

/* A game's reports are the game's to clear. */
void forget_reports(edit_session *editing) {
  if (!editing->is_attached) {
    rpg_clear_reports(editing->world);
    json_object_clear(editing->report_counts);
  }
}

void clear_problems(edit_session *editing) {
  frame *present = frame_at(&editing->frames, editing->frames.position);
  json_array_clear(editing->warnings);
  replace_note(&editing->notes.errors, json_array());
  replace_note(&present->notes.errors, json_array());
  forget_reports(editing);
}

/* ---- The world's callbacks ---- */

void tell_host(const edit_session *editing, rpg_log_level level, const char *message) {
  if (editing->host.log)
    editing->host.log(editing->host.log_context, level, message);
}

static void on_log(void *context, rpg_log_level level, const char *message) {
  tell_host(context, level, message);
  if (level == RPG_LOG_WARNING)
    note_warning(context, message);
}

static void on_print(void *context, const char *text, size_t length) {
  edit_session *editing = context;
  const rpg_runtime_def def = rpg_runtime_settings(editing->runtime);
  if (def.print)
    def.print(def.context, text, length);
  if (length > 1)
    note_in_log(&editing->frames, (log_line){.tick = rpg_now(editing->world),
                                             .topic = "print",
                                             .text = format_text("%.*s", (int)length - 1, text)});
}

static void on_account(void *context, const rpg_hit_account *account) {
  edit_session *editing = context;
  const bool is_death = account->text == NULL;
  if (is_death && account->source)
    append_text(&editing->cause, ", killed by %s", account->source);
  if (account->cause.name)
    append_text(&editing->cause, " (%s '%s')", account->cause.noun, account->cause.name);
  editing->account = copy_text(account->text);
}

static void on_trace(void *context, const rpg_trace_line *line) {
  edit_session *editing = context;
  const char *name = line->entity_name ? line->entity_name : "";
  const char *colon = *name ? ": " : "";
  if (editing->host.trace)
    editing->host.trace(editing->host.trace_context, line);
  note_in_log(&editing->frames,
              (log_line){.tick = line->tick,
                         .entity = line->entity,
                         .topic = line->topic,
                         .text = format_text("%s%s%s%s", name, colon, line->text,
                                             editing->cause ? editing->cause : ""),
                         .name_length = strlen(name) + strlen(colon),
                         .account = editing->account});
  free(editing->cause);
  editing->cause = editing->account = NULL;
}

void start_listening(edit_session *editing) {
  editing->warnings = json_array();
  editing->report_counts = json_object();
  editing->host = rpg_swap_listeners(
      editing->world, (rpg_listeners){on_log, on_trace, on_account,
                                      &editing->frames.pending.is_full, editing, editing});
  rpg_runtime_set_print(editing->runtime, on_print, editing);
}

void stop_listening(edit_session *editing) {
  const rpg_runtime_def def = rpg_runtime_settings(editing->runtime);
  rpg_swap_listeners(editing->world, editing->host);
  rpg_runtime_set_print(editing->runtime, def.print, def.context);
  json_decref(editing->warnings);
  json_decref(editing->report_counts);
}
