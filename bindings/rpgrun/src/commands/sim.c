/* rpgrun sim SCRIPT and rpgrun report FILE...: run a simulation, and merge its parts. */
#include "command_line.h"
#include "paths.h"
#include "sim/job.h"
#include "sim/summary.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_RUNS 1000

/* ---- Results ---- */

static void show_failure(FILE *stream, int64_t seed, const char *cause, const char *words) {
  complain("seed %" PRId64 " failed: %s", seed, cause);
  fprintf(stream, "  to see it again: %s\n", words);
}

static bool save_page(const summary *made, const char *path) {
  FILE *page = open_output(path);
  if (page)
    write_page(made, page);
  return page && close_output(page, path);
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

/* ---- The commands ---- */

static const char *objection_to(const request *asked, uint64_t seed_count) {
  if (asked->operands.count == 0)
    return "no script to simulate (see 'rpgrun sim --help')";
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
  if (!need_file(asked->operands.items[0]) ||
      (asked->other_script && !need_file(asked->other_script)))
    return STATUS_USAGE;

  job whole = new_job(asked);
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
    if (strcmp(paths.items[i], "-") != 0 && !need_file(paths.items[i]))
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
    .details =
        "Runs SCRIPT once for each seed, with its printing silenced, and shows outcomes\n"
        "(rpg.stop), metrics (rpg.metric), teams, deaths, damage, healing and buff uptimes,\n"
        "with 95% intervals and split by outcome. Ctrl-C shows what has finished.",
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
