/* rpgrun SCRIPT: runs a script, and then its world. */
#include "host.h"
#include "paths.h"
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/recordings.h"
#include "rpg/save_files.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STANDARD_INPUT "-"

/* Ticks for a script that has started. One that asks for more after a stop is left there,
 * unless the prompt is to follow it. */
static rpg_status tick_while_script_waits(session *playing, rpg_status status) {
  while (status == RPG_OK && rpg_runtime_wants_tick(playing->runtime) && !is_cut_short(playing) &&
         (!rpg_is_stopped(playing->world) || playing->asked->wants_prompt))
    status = tick_session(playing);
  return status;
}

static rpg_status start_standard_input(rpg_runtime *runtime) {
  rpg_bytes text = read_all(stdin);
  rpg_status status = ferror(stdin) ? rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_FILE,
                                                    "cannot read standard input")
                                    : rpg_runtime_start_text(runtime, "stdin", text);
  free((void *)text.data);
  return status;
}

static rpg_status run_scripts(session *playing, const char *script) {
  rpg_runtime *runtime = playing->runtime;
  const request *asked = playing->asked;
  rpg_status status = rpg_runtime_set_arguments(
      runtime, (rpg_text_list){asked->operands.items, asked->operands.count});
  for (size_t i = 0; i < asked->chunks.count; i++) {
    rpg_bytes code = {asked->chunks.items[i], strlen(asked->chunks.items[i])};
    if (status == RPG_OK && !rpg_runtime_wants_tick(runtime) && !is_cut_short(playing))
      status =
          tick_while_script_waits(playing, rpg_runtime_start_text(runtime, "(command line)", code));
  }
  if (status != RPG_OK || !script || rpg_runtime_wants_tick(runtime) || is_cut_short(playing))
    return status;
  return tick_while_script_waits(playing, strcmp(script, STANDARD_INPUT) == 0
                                              ? start_standard_input(runtime)
                                              : rpg_runtime_start_file(runtime, script));
}

static rpg_status run_world(session *playing) {
  const rpg_world *world = playing->world;
  const request *asked = playing->asked;
  bool is_endless = asked->watches_files && asked->is_realtime && !has_exact_length(asked);
  int64_t ticks = is_endless ? INT64_MAX : ticks_allowed(world, asked);
  rpg_status status = RPG_OK;
  while (status == RPG_OK && !is_cut_short(playing) && !has_finished(world, asked)) {
    if (ticks-- > 0) {
      status = tick_session(playing);
      continue;
    }
    if (!has_exact_length(asked))
      complain("stopped after %d simulated seconds, with more still to happen (call rpg.stop(), or "
               "give --seconds or --ticks)",
               LONGEST_RUN_SECONDS);
    break;
  }
  return status;
}

/* Each error was shown when it was new; only the repeats are left to show. */
static bool has_untaken_errors(const rpg_world *world) {
  rpg_report_list reports = rpg_reports(world);
  for (size_t i = 0; i < reports.count; i++) {
    const rpg_report *report = &reports.items[i];
    if (report->count > 1)
      complain("%" PRIu64 " times in all: %.*s", report->count, (int)strcspn(report->message, "\n"),
               report->message);
  }
  return reports.count > 0;
}

static bool is_runnable(const char *script) {
  enum path_kind kind = strcmp(script, STANDARD_INPUT) == 0 ? PATH_FILE : kind_of_path(script);
  if (kind == PATH_FOLDER)
    complain("'%s' is a folder, not a script ('rpgrun test %s' runs its tests)", script, script);
  else if (kind == PATH_MISSING && !strpbrk(script, "./") && nearest_command(script))
    complain("no command or file '%s' (did you mean '%s'?)", script, nearest_command(script));
  else
    return kind == PATH_FILE || need_file(script);
  return false;
}

/* Until Ctrl-C or a new start. A world that has failed or stopped has nothing to reload into. */
static void follow_files(session *playing, rpg_status status) {
  while (!is_cut_short(playing)) {
    rest_pacer(playing->pacing);
    complain("watching for changes (Ctrl-C to quit)");
    file_change change = NOTHING_CHANGED;
    while (change == NOTHING_CHANGED && !playing->is_interrupted) {
      change = poll_files(playing->watching);
      sleep_seconds(change == NOTHING_CHANGED ? WATCH_INTERVAL_SECONDS : 0);
      playing->is_interrupted = take_interrupt();
    }
    bool is_over =
        status != RPG_OK || rpg_is_stopped(playing->world) || has_exact_length(playing->asked);
    act_on(playing, is_over && change != NOTHING_CHANGED ? SCRIPT_CHANGED : change);
    status = is_cut_short(playing) ? RPG_OK : run_world(playing);
    if (status != RPG_OK)
      complain("%s", rpg_runtime_error_message(playing->runtime));
  }
}

static bool play(session *playing, const char *script) {
  const request *asked = playing->asked;
  rpg_runtime *runtime = playing->runtime;
  if (asked->record_path)
    rpg_runtime_start_recording(runtime);
  rpg_status status = run_scripts(playing, script);
  /* Until the load, the world is not the one to save: the file may be the same. */
  bool has_missed_load = asked->load_path && is_cut_short(playing);
  if (status == RPG_OK && asked->load_path && !has_missed_load)
    status = asked->record_path ? load_as_input(runtime, asked->load_path)
                                : rpg_load_file(playing->world, asked->load_path, NULL);
  if (status == RPG_OK && (!asked->wants_prompt || has_exact_length(asked)))
    status = run_world(playing);
  if (status == RPG_OK && asked->wants_prompt && !is_cut_short(playing))
    status = run_prompt(playing);
  if (!asked->watches_files)
    finish_output(playing);
  playing->is_interrupted |= take_interrupt() || is_terminating();
  if (status == RPG_OK && !playing->must_start_over && !has_missed_load)
    status = save_and_print_checksum(playing);
  if (status != RPG_OK)
    complain("%s", rpg_runtime_error_message(runtime));
  /* A run that failed is the one most worth playing again. */
  if (asked->record_path && rpg_runtime_write_recording(runtime, asked->record_path) != RPG_OK) {
    complain("%s", rpg_runtime_error_message(runtime));
    status = RPG_ERROR_FILE;
  }
  bool has_own_end = asked->wants_prompt || (asked->is_realtime && has_exact_length(asked));
  if (asked->watches_files && (!has_own_end || status != RPG_OK))
    follow_files(playing, status);
  bool is_unfinished = playing->is_interrupted && !asked->watches_files;
  if (is_unfinished)
    complain("interrupted at tick %" PRId64, rpg_now(playing->world));
  return !has_untaken_errors(playing->world) && status == RPG_OK && !is_unfinished;
}

static const char *objection_to(const request *asked, const char *script) {
  bool is_piped = script && strcmp(script, STANDARD_INPUT) == 0;
  if (asked->watches_files && (!script || is_piped))
    return "--watch needs a script in a file";
  if (asked->record_path && (asked->watches_files || asked->wants_prompt))
    return "a recording cannot hold what --watch and the prompt do to a world";
  return NULL;
}

static enum exit_status run(const request *given) {
  request asked = *given;
  const char *script = asked.operands.count > 0 ? asked.operands.items[0] : NULL;
  if (!script && asked.chunks.count == 0 && !asked.wants_prompt) {
    asked.wants_prompt = is_terminal(stdin);
    script = asked.wants_prompt ? NULL : STANDARD_INPUT;
  }
  if (objection_to(&asked, script)) {
    complain("%s", objection_to(&asked, script));
    return STATUS_USAGE;
  }
  if (script && !is_runnable(script))
    return STATUS_USAGE;
  for (;;) {
    session playing;
    rpg_runtime *runtime = open_runtime(&asked, script ? script : "", log_to_standard_error);
    if (!open_session(&playing, &asked, runtime, script))
      return STATUS_FAILED;
    bool is_well = play(&playing, script);
    is_well = close_session(&playing) && is_well;
    if (!playing.must_start_over || playing.is_interrupted)
      return is_well ? STATUS_OK : STATUS_FAILED;
    complain("starting over");
  }
}

const command run_command = {
    .operands = "SCRIPT [ARG...]",
    .details = "Runs SCRIPT ('-' is standard input), with its arguments in `arg`. The world then\n"
               "ticks until rpg.stop(), or until nothing more can happen, for at most 600\n"
               "simulated seconds. Options may stand anywhere before a '--'. With no script on\n"
               "a terminal, it opens the prompt.",
    .example = "rpgrun --seed 7 examples/arena.lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD | OPTIONS_RUN | OPTIONS_PLAY,
    .run = run,
};
