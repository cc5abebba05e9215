/* rpgrun edit SCRIPT: opens the workbench. */
#include "host.h"
#include "paths.h"
#include "platform.h"
#include "rpg/internal/script_workbench.h"
#include "support.h"

#include <stdlib.h>

#ifdef RPGRUN_WORKBENCH_LACKS

static enum exit_status serve(const request *asked) {
  (void)asked;
  complain("this build has no workbench: build it again with " RPGRUN_WORKBENCH_LACKS);
  return STATUS_FAILED;
}

#else

#define REST_SECONDS 0.002

/* What scripts print is for the page's log alone. */
static rpg_runtime *open_quiet_runtime(void *context) {
  const request *asked = context;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = asked->world;
  def.log = log_to_standard_error;
  return open_runtime_as(asked, asked->operands.items[0], &def);
}

static enum exit_status serve(const request *asked) {
  const rpg_workbench_script script = {
      {asked->operands.items, asked->operands.count}, (void *)asked, open_quiet_runtime};
  char *folder = folder_of(asked->operands.items[0]);
  rpg_workbench_def def = rpg_default_workbench_def();
  def.title = asked->operands.items[0];
  def.folder = folder;
  def.port = (uint16_t)asked->port;
  def.open_browser = !asked->keeps_browser_closed;
  char message[RPG_WORKBENCH_MESSAGE_SIZE];
  rpg_workbench *bench = rpg_workbench_open_script(&script, &def, message);
  free(folder);
  if (!bench) {
    complain("%s", message);
    return STATUS_FAILED;
  }
  catch_interrupts();
  puts(rpg_workbench_address(bench));
  complain("the workbench is at that address until Ctrl-C");
  for (; !take_interrupt(); sleep_seconds(REST_SECONDS))
    rpg_workbench_serve(bench);
  rpg_workbench_close(bench);
  return STATUS_OK;
}

#endif

static enum exit_status run(const request *asked) {
  if (asked->operands.count == 0) {
    complain("give the script to edit, such as 'rpgrun edit main.lua'");
    return STATUS_USAGE;
  }
  if (!need_file(asked->operands.items[0]))
    return STATUS_USAGE;
  return serve(asked);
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
