/* rpgrun replay FILE */
#include "commands/replay.h"

#include "host.h"
#include "messages.h"
#include "paths.h"
#include "platform.h"
#include "rpg/recordings.h"
#include "tools/pacer.h"

#include <stdlib.h>
#include <string.h>

bool is_recording_name(const char *name) {
  const char *extension = strrchr(name, '.');
  return extension && strcmp(extension, ".rpgrec") == 0;
}

static char *play(const request *asked, rpg_runtime *runtime, const rpg_recording *recording) {
  const rpg_world *world = rpg_runtime_world(runtime);
  rpg_runtime_set_sync_test(runtime, asked->tests_sync);
  rpg_status status = rpg_runtime_start_replay(runtime, recording);
  pacer *pacing = asked->is_realtime ? open_pacer(rpg_runtime_world(runtime)) : NULL;
  while (status == RPG_OK && rpg_runtime_is_replaying(runtime)) {
    keep_pace(pacing);
    status = rpg_runtime_tick(runtime);
  }
  close_pacer(pacing);
  if (status != RPG_OK)
    return format_text("%s", rpg_runtime_error_message(runtime));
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
    return format_text("%s", message);
  def.world = rpg_recording_settings(recording);
  rpg_runtime *runtime = NULL;
  rpg_status status = rpg_runtime_create(&def, &runtime);
  char *failure = status == RPG_OK
                      ? play(asked, runtime, recording)
                      : format_text("cannot create its world: %s", why_no_world(status));
  rpg_runtime_destroy(runtime);
  rpg_recording_free(recording);
  return failure;
}

static enum exit_status run(const request *asked) {
  if (asked->operands.count != 1) {
    complain("give one recording to replay ('rpgrun test' plays several)");
    return STATUS_USAGE;
  }
  const char *path = asked->operands.items[0];
  if (kind_of_path(path) == PATH_MISSING) {
    complain_of_missing("file", path);
    return STATUS_USAGE;
  }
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
        "scripts that have changed since, and fails at the first tick whose checksum differs.",
    .example = "rpgrun --record duel.rpgrec examples/arena.lua && rpgrun replay duel.rpgrec",
    .option_groups = OPTIONS_GENERAL | OPTIONS_PLAY,
    .run = run,
};
