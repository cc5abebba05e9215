/* Opening, serving and closing a workbench, on a game's runtime or on a script. */
#include "workbench/workbench.h"

#include "platform.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

rpg_workbench_def rpg_default_workbench_def(void) {
  return (rpg_workbench_def){.size = sizeof(rpg_workbench_def)};
}

/* ---- Opening and closing ---- */

static rpg_workbench *new_workbench(const rpg_workbench_def *def, unsigned permissions) {
  rpg_workbench *bench = allocate(sizeof *bench);
  bench->permissions = permissions | (def->folder ? MAY_USE_FILES : 0);
  bench->title = copy_text(def->title ? def->title : "");
  bench->folder = copy_text(def->folder && !*def->folder ? "." : def->folder);
  bench->script_errors = json_array();
  bench->watched_places = json_object();
  bench->listed = json_object();
  bench->last_served = clock_seconds();
  return bench;
}

/* Gives null, or why it failed; the caller frees that. */
static char *begin_serving(rpg_workbench *bench, const rpg_workbench_def *def) {
  char *failure = start_server(def->port, &bench->serving);
  if (!failure && def->open_browser && !open_in_browser(server_address(bench->serving)))
    tell_host(bench->edited, RPG_LOG_WARNING, "cannot start a browser: open the address yourself");
  return failure;
}

static const char *def_fault(const rpg_workbench_def *def) {
  if (def->size != sizeof *def)
    return "a workbench's def must start from rpg_default_workbench_def()";
  if (def->allow_scrubbing && !def->allow_pausing)
    return "a workbench that allows scrubbing must allow pausing";
  return NULL;
}

static unsigned permissions_of(const rpg_workbench_def *def) {
  return (def->allow_pausing ? MAY_PAUSE : 0) | (def->allow_editing ? MAY_EDIT : 0) |
         (def->allow_scrubbing ? MAY_SCRUB : 0);
}

rpg_status rpg_workbench_open(rpg_runtime *runtime, const rpg_workbench_def *def,
                              rpg_workbench **workbench) {
  const rpg_workbench_def defaults = rpg_default_workbench_def();
  rpg_world *world = rpg_runtime_world(runtime);
  def = def ? def : &defaults;
  if (!runtime)
    return RPG_ERROR_ARGUMENT;
  if (!workbench)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the pointer for the workbench is null");
  *workbench = NULL;
  if (def_fault(def))
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, def_fault(def));
  edit_session *attached = NULL;
  rpg_status status = rpg_need_rest(world, "open a workbench");
  if (status == RPG_OK)
    status = attach_edit_session(runtime, &attached);
  if (status != RPG_OK)
    return status;
  rpg_workbench *bench = new_workbench(def, permissions_of(def));
  bench->edited = attached;
  char *failure = begin_serving(bench, def);
  if (failure) {
    rpg_workbench_close(bench);
    status = rpg_set_error(world, RPG_ERROR_STATE, failure);
    free(failure);
    return status;
  }
  *workbench = bench;
  return RPG_OK;
}

rpg_workbench *rpg_workbench_open_script(const rpg_workbench_script *script,
                                         const rpg_workbench_def *def,
                                         char message[RPG_WORKBENCH_MESSAGE_SIZE]) {
  rpg_workbench *bench = new_workbench(def, MAY_PAUSE | MAY_EDIT | MAY_SCRUB | MAY_RUN_AGAIN);
  bench->script = *script;
  run_again(bench, json_array());
  char *failure = bench->edited ? begin_serving(bench, def) : copy_text(NO_WORLD);
  if (!failure)
    return bench;
  snprintf(message, RPG_WORKBENCH_MESSAGE_SIZE, "%s", failure);
  free(failure);
  rpg_workbench_close(bench);
  return NULL;
}

void rpg_workbench_close(rpg_workbench *workbench) {
  if (!workbench)
    return;
  if (!workbench->script.create_runtime)
    stop_server(workbench->serving);
  forget_sent(&workbench->sent);
  forget_scripts(workbench);
  close_edit_session(workbench->replayed);
  close_edit_session(workbench->edited);
  close_edit_session(workbench->earlier);
  close_edit_session(workbench->later);
  json_decref(workbench->script_errors);
  json_decref(workbench->listed);
  free(workbench->title);
  free(workbench->folder);
  free(workbench);
}

const char *rpg_workbench_address(const rpg_workbench *workbench) {
  return workbench ? server_address(workbench->serving) : NULL;
}

/* ---- The frame loop ---- */

/* A game that has rewound by itself has gone back to older files too. They are brought in once it
 * has gone forwards again, and not at each step of a rewind. */
static bool keep_up(rpg_workbench *bench) {
  edit_session *editing = bench->edited;
  if (rpg_need_rest(editing->world, "call the workbench") != RPG_OK)
    return false;
  const bool was_rewinding = editing->is_rewinding;
  follow_game(editing);
  if (was_rewinding && !editing->is_rewinding)
    use_present_scripts(bench);
  return true;
}

bool rpg_workbench_serve(rpg_workbench *workbench) {
  if (!workbench || !keep_up(workbench))
    return false;
  const double now = clock_seconds();
  play_edit_session(shown_session(workbench), now - workbench->last_served);
  workbench->last_served = now;
  follow_scripts(workbench);
  answer_commands(workbench->serving, answer_command, workbench);
  const bool has_changed = workbench->edited->has_changed;
  workbench->edited->has_changed = false;
  return has_changed;
}

bool rpg_workbench_allows_tick(rpg_workbench *workbench) {
  return !workbench || !keep_up(workbench) || take_game_tick(workbench->edited);
}
