/* rpgrun replay FILE: plays a recording. */
#include "host.h"
#include "paths.h"
#include "rpg/recordings.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *play(session *playing, const rpg_recording *recording) {
  const rpg_world *world = playing->world;
  const char *record_path = playing->asked->record_path;
  rpg_status status = record_path ? rpg_runtime_start_recording(playing->runtime) : RPG_OK;
  if (status == RPG_OK)
    status = rpg_runtime_start_replay(playing->runtime, recording);
  while (status == RPG_OK && rpg_runtime_is_replaying(playing->runtime) && !is_cut_short(playing))
    status = tick_session(playing);
  finish_output(playing);
  if (is_cut_short(playing))
    return format_text("interrupted at tick %" PRId64, rpg_now(world));
  /* A replay that stopped early writes nothing: the new file may be meant to replace the old. */
  if (status == RPG_OK && record_path)
    status = rpg_runtime_write_recording(playing->runtime, record_path);
  if (status != RPG_OK || save_and_print_checksum(playing) != RPG_OK)
    return copy_text(rpg_runtime_error_message(playing->runtime));
  if (rpg_reports(world).count == 0)
    return NULL;
  const char *first = rpg_reports(world).items[0].message;
  return format_text("it plays as it was recorded, but with an error: %.*s",
                     (int)strcspn(first, "\n"), first);
}

char *replay_file(const request *asked, const char *path, rpg_runtime_def def) {
  char message[RPG_RECORDING_MESSAGE_SIZE];
  rpg_recording *recording = NULL;
  if (rpg_recording_read_file(path, &recording, message) != RPG_OK)
    return copy_text(message);
  def.world = rpg_recording_settings(recording);
  session playing;
  bool is_open = open_session(&playing, asked, create_runtime(&def), NULL);
  char *failure = is_open ? play(&playing, recording) : format_text("it could not be started");
  if (is_open && !close_session(&playing) && !failure)
    failure = format_text("it plays as it was recorded, but its trace is lost");
  rpg_recording_free(recording);
  return failure;
}

static enum exit_status run(const request *asked) {
  if (asked->operands.count != 1) {
    complain("give one recording to replay ('rpgrun test' plays several)");
    return STATUS_USAGE;
  }
  const char *path = asked->operands.items[0];
  if (!need_file(path))
    return STATUS_USAGE;
  rpg_runtime_def def = rpg_default_runtime_def();
  def.print = print_to_standard_output;
  def.log = log_to_standard_error;
  char *failure = replay_file(asked, path, def);
  if (!failure)
    return STATUS_OK;
  complain("%s: %s", path, failure);
  free(failure);
  return STATUS_FAILED;
}

const command replay_command = {
    .name = "replay",
    .operands = "FILE",
    .summary = "play a recording, and check that it goes as it did",
    .details =
        "Plays a recording that --record, the workbench or a game has made. It names the\n"
        "scripts that have changed since, and fails at the first tick whose checksum differs.\n"
        "The checksums of a version 1 recording cannot be compared; --record writes it again\n"
        "with new ones.",
    .example = "rpgrun --record duel.rpgrec examples/arena.lua && rpgrun replay duel.rpgrec",
    .option_groups = OPTIONS_GENERAL | OPTIONS_PLAY,
    .run = run,
};
