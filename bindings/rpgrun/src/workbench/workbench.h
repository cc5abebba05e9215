/* The workbench: a world that a page in the browser shows and edits. */
#ifndef RPGRUN_WORKBENCH_WORKBENCH_H
#define RPGRUN_WORKBENCH_WORKBENCH_H

#include "rpg/internal/script_workbench.h"
#include "workbench/edit_session.h"
#include "workbench/server.h"

/* What the page may do beside looking. */
enum permission {
  MAY_PAUSE = 1 << 0,
  MAY_EDIT = 1 << 1,
  MAY_SCRUB = 1 << 2,
  MAY_USE_FILES = 1 << 3,
  MAY_RUN_AGAIN = 1 << 4
};

#define REMEMBERED_VERSIONS 16

/* The snapshots last sent, by version. A page that has drawn none of them is sent everything. */
typedef struct sent_snapshots {
  rpg_snapshot *ring[REMEMBERED_VERSIONS];
  int64_t version;
} sent_snapshots;

struct rpg_workbench {
  rpg_workbench_script script; /* all zeros on a game's runtime */
  unsigned permissions;
  char *title, *folder;
  server *serving;
  double last_served;

  edit_session *edited;
  edit_session *replayed;        /* shown in its place while there is one */
  edit_session *earlier, *later; /* the runs that undo and redo lead to; or null */
  sent_snapshots sent;

  /* scripts.c */
  struct watched_file *watched;
  size_t watched_count;
  json_t *watched_places; /* by path */
  double last_look;
  json_t *script_errors; /* why the files as they are now are not in force */

  /* files.c */
  json_t *listed; /* by name: each save and recording, as the page was last told of it */
};

static inline edit_session *shown_session(const rpg_workbench *bench) {
  return bench->replayed ? bench->replayed : bench->edited;
}

/* ---- Commands (commands.c). Each gives the page's answer; null is an empty one. ---- */

typedef json_t *command_fn(rpg_workbench *bench, const json_t *message);

answer_fn answer_command;
/* An answer. It frees `why`; null gives null. */
json_t *refusal(char *why);
/* For the world that is shown: a replay has its own. */
unsigned shown_permissions(const rpg_workbench *bench);
/* Closes the replay that is shown, if any. `replayed` may be null. */
void show_replay(rpg_workbench *bench, edit_session *replayed);
/* What each would take back or bring back, which may be a whole run; or null. */
const char *label_of_undo(const rpg_workbench *bench);
const char *label_of_redo(const rpg_workbench *bench);

/* ---- Saves and recordings (files.c) ---- */

command_fn list_files, write_save, load_save, write_recording, play_recording;

/* ---- Keeping the world to its scripts (scripts.c) ---- */

/* Runs the script in a new world, with the `planned` edits, which it takes over. False, and the old
 * world stays, if the script does not load. */
bool run_again(rpg_workbench *bench, json_t *planned);
/* Looks at the files, unless it has just done so, and brings in those that have been saved. */
void follow_scripts(rpg_workbench *bench);
/* Brings in the files of which the world has an older version, as it may after going back. */
void use_present_scripts(rpg_workbench *bench);
/* The names of those files. */
json_t *list_outdated_scripts(const rpg_workbench *bench);
void forget_scripts(rpg_workbench *bench);

/* ---- Polls: what has changed since the snapshot that the page last drew (delta.c) ---- */

command_fn gather_delta;
/* For when another world is shown. */
void forget_sent(sent_snapshots *sent);

/* ---- The sections of a poll's answer, whose shapes page/types.js describes ----
 * Those that take the world may disturb it: return_to_present() follows them. */

/* `drawn` may be null, and then all entities differ. Null if memory is out. */
json_t *describe_changes(const rpg_snapshot *drawn, const rpg_snapshot *present);
/* JSON's null if there is no entity of that number. */
json_t *describe_entity(const edit_session *editing, int64_t number);
/* As scripts have it, with the `lines` that describe its affixes. */
json_t *item_as_json(rpg_world *world, const rpg_item *item);
json_t *texts_as_json(rpg_text_list texts);
/* What the "apply" or "equip" edit that the user is preparing would change; or JSON's null. */
json_t *describe_buff_offer(rpg_world *world, const json_t *offer);
json_t *describe_item_offer(rpg_world *world, const json_t *offer);

/* The edits on the branch, and one entity's buffs and one of its values along it. */
json_t *describe_timeline(const frame_history *frames, int64_t entity, const char *value);
/* The latest lines up to the position that the query asks for. */
json_t *describe_log(const frame_history *frames, const json_t *query);
/* The tick at which each rule, by its label, last ran on the entity. The log is whole from tick
 * `since` on, or from the world's start if that is below 0. */
json_t *find_last_runs(const frame_history *frames, uint64_t entity, int64_t *since);

#endif
