/* rpgrun edit SCRIPT: opens the workbench. */
#include "paths.h"
#include "support.h"
#include "workbench/workbench.h"

static enum exit_status run(const request *asked) {
  if (asked->operands.count == 0) {
    complain("give the script to edit, such as 'rpgrun edit main.lua'");
    return STATUS_USAGE;
  }
  if (!need_file(asked->operands.items[0]))
    return STATUS_USAGE;
#ifdef RPGRUN_WORKBENCH_LACKS
  complain("this build has no workbench: build it again with " RPGRUN_WORKBENCH_LACKS);
  return STATUS_FAILED;
#else
  return run_workbench(asked);
#endif
}

const command edit_command = {
    .name = "edit",
    .operands = "SCRIPT [ARG...]",
    .summary = "see and tune a world in the browser",
    .details = "Runs SCRIPT and opens the workbench on its world, paused: a map, each entity's\n"
               "stats, buffs and rules, a timeline to scrub, and edits with undo. Saving a script\n"
               "reloads it. Only this computer can reach it, at the address that it prints.",
    .example = "rpgrun edit examples/arena.lua",
    .option_groups = OPTIONS_GENERAL | OPTIONS_WORLD | OPTIONS_EDIT,
    .run = run,
};
