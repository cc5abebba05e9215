/* rpgrun SCRIPT */
#include "commands/recorded_load.h"
#include "host.h"
#include "messages.h"
#include "paths.h"
#include "platform.h"
#include "rpg/recordings.h"
#include "rpg/save_files.h"
#include "rpg/script.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STANDARD_INPUT "-"

/* Gives a script that has started its ticks. One that asks for more after a stop is left there. */
static rpg_status see_script_through(rpg_runtime *runtime, rpg_status status) {
  const rpg_world *world = rpg_runtime_world(runtime);
  while (status == RPG_OK && rpg_runtime_wants_tick(runtime) && !rpg_is_stopped(world))
    status = rpg_runtime_tick(runtime);
  return status;
}

static rpg_status start_standard_input(rpg_runtime *runtime) {
  char *text = NULL;
  size_t size = 0;
  for (size_t capacity = BUFSIZ; !feof(stdin) && !ferror(stdin); capacity *= 2) {
    text = reallocate(text, capacity);
    size += fread(text + size, 1, capacity - size, stdin);
  }
  rpg_status status =
      ferror(stdin)
          ? rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_FILE, "cannot read standard input")
          : rpg_runtime_start_text(runtime, "stdin", (rpg_bytes){text, size});
  free(text);
  return status;
}

static rpg_status run_scripts(rpg_runtime *runtime, const request *asked, const char *script) {
  rpg_status status = rpg_runtime_set_arguments(
      runtime, (rpg_text_list){asked->operands.items, asked->operands.count});
  for (size_t i = 0; i < asked->chunks.count; i++) {
    rpg_bytes code = {asked->chunks.items[i], strlen(asked->chunks.items[i])};
    if (status == RPG_OK && !rpg_runtime_wants_tick(runtime))
      status = see_script_through(runtime, rpg_runtime_start_text(runtime, "(command line)", code));
  }
  if (status != RPG_OK || !script || rpg_runtime_wants_tick(runtime))
    return status;
  return see_script_through(runtime, strcmp(script, STANDARD_INPUT) == 0
                                         ? start_standard_input(runtime)
                                         : rpg_runtime_start_file(runtime, script));
}

static rpg_status run_world(rpg_runtime *runtime, const request *asked) {
  const rpg_world *world = rpg_runtime_world(runtime);
  int64_t ticks = ticks_allowed(world, asked);
  rpg_status status = RPG_OK;
  while (status == RPG_OK && !has_run_its_course(world, asked)) {
    if (ticks-- > 0) {
      status = rpg_runtime_tick(runtime);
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

static rpg_status save_and_print_checksum(rpg_world *world, const request *asked) {
  fflush(stdout);
  rpg_status status = asked->save_path ? rpg_save_file(world, asked->save_path, NULL) : RPG_OK;
  uint64_t checksum = 0;
  if (status == RPG_OK && asked->wants_checksum) {
    status = rpg_checksum(world, &checksum);
    if (status == RPG_OK)
      printf("%016" PRIx64 "\n", checksum);
  }
  return status;
}

/* Each was shown when it was new; only the repeats are news. */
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
  else if (kind == PATH_MISSING)
    complain_of_missing("file", script);
  return kind == PATH_FILE;
}

static enum exit_status run(const request *asked) {
  if (asked->ticks >= 0 && asked->seconds >= 0) {
    complain("give --ticks or --seconds, not both");
    return STATUS_USAGE;
  }
  const char *script = asked->operands.count > 0 ? asked->operands.items[0] : NULL;
  if (!script && asked->chunks.count == 0) {
    if (is_terminal(stdin)) {
      complain("no script to run (see 'rpgrun --help')");
      return STATUS_USAGE;
    }
    script = STANDARD_INPUT;
  }
  if (script && !is_runnable(script))
    return STATUS_USAGE;

  rpg_runtime *runtime = open_runtime(asked, script ? script : "", log_to_standard_error);
  if (!runtime)
    return STATUS_FAILED;
  rpg_runtime_set_sync_test(runtime, asked->tests_sync);
  if (asked->record_path)
    rpg_runtime_start_recording(runtime);
  rpg_status status = run_scripts(runtime, asked, script);
  if (status == RPG_OK && asked->load_path)
    status = asked->record_path ? load_as_input(runtime, asked->load_path)
                                : rpg_load_file(rpg_runtime_world(runtime), asked->load_path, NULL);
  if (status == RPG_OK)
    status = run_world(runtime, asked);
  if (status == RPG_OK)
    status = save_and_print_checksum(rpg_runtime_world(runtime), asked);
  if (status != RPG_OK)
    complain("%s", rpg_runtime_error(runtime));
  /* A run that failed is the one most worth playing again. */
  if (asked->record_path && rpg_runtime_write_recording(runtime, asked->record_path) != RPG_OK) {
    complain("%s", rpg_runtime_error(runtime));
    status = RPG_ERROR_FILE;
  }
  bool has_failed = has_untaken_errors(rpg_runtime_world(runtime)) || status != RPG_OK;
  rpg_runtime_destroy(runtime);
  return has_failed ? STATUS_FAILED : STATUS_OK;
}

const command run_command = {
    .operands = "SCRIPT [ARG...]",
    .details = "Runs SCRIPT ('-' is standard input), with its arguments in `arg`. The world then\n"
               "ticks until rpg.stop(), or until nothing more can happen, for at most 600\n"
               "simulated seconds. Options may stand anywhere before a '--'.",
    .example = "rpgrun --seed 7 examples/arena.lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD | OPTIONS_RUN | OPTIONS_PLAY,
    .run = run,
};
