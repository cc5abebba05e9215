/* rpgrun sim SCRIPT, and rpgrun report FILE... */
#include "command_line.h"
#include "messages.h"
#include "paths.h"
#include "platform.h"
#include "sim/tables.h"
#include "sim/workers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_RUNS 1000
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%"

/* ---- Results ---- */

static void show_failure(FILE *stream, int64_t seed, const char *cause, const char *words) {
  complain("seed %" PRId64 " failed: %s", seed, cause);
  fprintf(stream, "  to see it again: %s\n", words);
}

static bool save_page(const summary *made, const char *path) {
  FILE *page = fopen(path, "wb");
  if (page) {
    write_page(made, page);
    bool is_whole = !ferror(page);
    if (fclose(page) == 0 && is_whole)
      return true;
  }
  complain("cannot write '%s': %s", path, strerror(errno));
  return false;
}

static enum exit_status present(const job *whole, const request *asked) {
  summary made = summarise(whole);
  if (asked->wants_json)
    write_job(whole, summary_to_json(&made), stdout);
  else
    print_summary(&made);
  size_t other_failures = visit_failures(whole, show_failure, stderr);
  if (other_failures > 0)
    complain("and %" PRIu64 " more failed (--json names them all)", (uint64_t)other_failures);
  /* A job without a single good run leaves an earlier page alone. */
  bool is_saved = made.run_count > 0 && (!asked->page_path || save_page(&made, asked->page_path));
  bool is_well = is_saved && made.run_count == whole->trial_count;
  free_summary(&made);
  return is_well ? STATUS_OK : STATUS_FAILED;
}

/* ---- What decides a run ---- */

static void append_text(char **line, const char *text, size_t length) {
  size_t used = strlen(*line);
  *line = reallocate(*line, used + length + 1);
  memcpy(*line + used, text, length);
  (*line)[used + length] = '\0';
}

/* As a POSIX shell would need it typed. */
static void append_word(char **line, const char *word) {
  size_t quotes = !*word || word[strspn(word, PLAIN_CHARACTERS)] ? 1 : 0;
  append_text(line, " ", **line ? 1 : 0);
  append_text(line, "'", quotes);
  for (; *word; word++)
    append_text(line, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
  append_text(line, "'", quotes);
}

static json_t *text_to_json(const char *text) {
  char *printable = printable_copy(text, strlen(text));
  json_t *string = json_string(printable);
  free(printable);
  return string;
}

static void note_number(json_t *settings, const char *name, rpg_number value, rpg_number usual) {
  char text[RPG_NUMBER_TEXT_SIZE];
  rpg_number_format(value, text);
  json_object_set_new(settings, name, value == usual ? json_null() : json_string(text));
}

static void note_whole(json_t *settings, const char *name, int64_t value, int64_t usual) {
  json_object_set_new(settings, name,
                      value == usual ? json_null() : json_sprintf("%" PRId64, value));
}

/* An option is null where it has its default. Folders are left out: the files' hashes say more. */
static json_t *settings_of(const request *asked) {
  const rpg_world_def usual = rpg_default_world_def();
  const rpg_limits *limits = &asked->world.limits;
  json_t *arguments = json_array();
  for (size_t i = 1; i < asked->operands.count; i++)
    json_array_append_new(arguments, text_to_json(asked->operands.items[i]));
  json_t *settings =
      json_pack("{ss so so so}", "rpgrun", RPG_VERSION, "script",
                text_to_json(base_name(asked->operands.items[0])), "vs",
                asked->other_script ? text_to_json(base_name(asked->other_script)) : json_null(),
                "arguments", arguments);
  note_whole(settings, "--ticks", asked->ticks, -1);
  note_number(settings, "--seconds", asked->seconds, -1);
  note_number(settings, "--tick-rate", asked->world.tick_rate, usual.tick_rate);
  note_whole(settings, "--budget", (int64_t)limits->call_instructions,
             (int64_t)usual.limits.call_instructions);
  note_whole(settings, "--memory", (int64_t)(limits->memory >> 20),
             (int64_t)(usual.limits.memory >> 20));
  return settings;
}

static scenario new_scenario(const request *asked, json_t *settings, const char *script) {
  char *line = allocate(1);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(settings, name, value) {
    if (name[0] == '-' && json_is_string(value)) {
      append_word(&line, name);
      append_word(&line, json_string_value(value));
    }
  }
  for (size_t i = 0; i < asked->folders.count; i++) {
    append_word(&line, "--path");
    append_word(&line, asked->folders.items[i]);
  }
  bool has_ended_options = false;
  for (size_t i = 0; i < asked->operands.count; i++) {
    const char *word = i == 0 ? script : asked->operands.items[i];
    if (word[0] == '-' && !has_ended_options)
      append_word(&line, "--");
    has_ended_options |= word[0] == '-';
    append_word(&line, word);
  }
  scenario side = {printable_copy(script, strlen(script)), printable_copy(line, strlen(line)),
                   json_object()};
  free(line);
  return side;
}

/* ---- The commands ---- */

static bool is_file(const char *path) {
  enum path_kind kind = kind_of_path(path);
  if (kind == PATH_FOLDER)
    complain("'%s' is a folder, not a file", path);
  else if (kind == PATH_MISSING)
    complain_of_missing("file", path);
  return kind == PATH_FILE;
}

static const char *objection_to(const request *asked, uint64_t seed_count) {
  if (asked->operands.count == 0)
    return "no script to simulate (see 'rpgrun sim --help')";
  if (asked->ticks >= 0 && asked->seconds >= 0)
    return "give --ticks or --seconds, not both";
  if (asked->seed_count > 0 &&
      (asked->runs > 0 || asked->world.seed != rpg_default_world_def().seed))
    return "--seeds takes the place of --runs and --seed";
  if (asked->world.seed > INT64_MAX - (seed_count - 1) && asked->seed_count == 0)
    return "the seeds of a simulation are from 0 to 9223372036854775807";
  return NULL;
}

static enum exit_status simulate(const request *asked) {
  bool has_range = asked->seed_count > 0;
  uint64_t runs = asked->runs > 0 ? asked->runs : USUAL_RUNS;
  const char *objection = objection_to(asked, runs);
  if (objection) {
    complain("%s", objection);
    return STATUS_USAGE;
  }
  const char *scripts[MOST_SIDES] = {asked->operands.items[0], asked->other_script};
  if (!is_file(scripts[0]) || (scripts[1] && !is_file(scripts[1])))
    return STATUS_USAGE;

  job whole = {.settings = settings_of(asked), .side_count = scripts[1] ? 2 : 1};
  for (size_t side = 0; side < whole.side_count; side++)
    whole.sides[side] = new_scenario(asked, whole.settings, scripts[side]);
  job_ending ending =
      run_trials(&whole, asked, (int64_t)(has_range ? asked->first_seed : asked->world.seed),
                 has_range ? asked->seed_count : runs);
  enum exit_status status = present(&whole, asked);
  if (ending == JOB_ABANDONED) {
    fflush(stdout);
    _Exit(STATUS_FAILED);
  }
  free_job(&whole);
  return ending == JOB_FINISHED ? status : STATUS_FAILED;
}

static enum exit_status merge(const request *asked) {
  rpg_text_list paths = {asked->operands.items, asked->operands.count};
  if (paths.count == 0) {
    complain("no results to report (see 'rpgrun report --help')");
    return STATUS_USAGE;
  }
  for (size_t i = 0; i < paths.count; i++)
    if (strcmp(paths.items[i], "-") != 0 && !is_file(paths.items[i]))
      return STATUS_USAGE;
  job whole = {0};
  enum exit_status status = read_jobs(&whole, paths) ? present(&whole, asked) : STATUS_FAILED;
  free_job(&whole);
  return status;
}

const command sim_command = {
    .name = "sim",
    .operands = "SCRIPT [ARG...]",
    .summary = "run a script with many seeds, and sum up what happened",
    .details = "Runs SCRIPT once for each seed, with its printing silenced, and shows outcomes\n"
               "(rpg.stop), metrics (rpg.metric), damage and buff uptimes, with 95% intervals.\n"
               "Ctrl-C shows what has finished.",
    .example = "rpgrun sim examples/arena.lua --runs 2000 --report arena.html",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD | OPTIONS_SIM | OPTIONS_RESULTS,
    .run = simulate,
};

const command report_command = {
    .name = "report",
    .operands = "FILE...",
    .summary = "merge the parts of a simulation",
    .details = "Merges what 'rpgrun sim --seeds A..B --json' wrote ('-' is standard input), and\n"
               "shows it as one simulation. Overlapping seeds and different scripts are refused.",
    .example = "rpgrun report part-*.json --report arena.html",
    .option_groups = OPTIONS_GENERAL | OPTIONS_RESULTS,
    .run = merge,
};
