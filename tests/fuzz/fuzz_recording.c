/* Reads any bytes as a recording, and replays the start of one that is taken.
 *
 * Whatever file it names, it gets the script below. */
#include "json_mutator.h"

#include "rpg/recordings.h"
#include "rpg/rpg.h"

enum { MOST_TICKS = 40, SCRIPT_SIZE = 8192 };

static rpg_status load_script(void *context, const char *path, rpg_bytes *contents) {
  (void)path;
  FILE *file = fopen("tests/samples/ambush.lua", "rb");
  require_that(file != NULL, "it runs in the project's root");
  *contents = (rpg_bytes){context, fread(context, 1, SCRIPT_SIZE, file)};
  fclose(file);
  return RPG_OK;
}

static void replay(const rpg_recording *recording) {
  char script[SCRIPT_SIZE];
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = rpg_recording_settings(recording);
  def.context = script;
  def.load_file = load_script;
  rpg_runtime *runtime = NULL;
  if (rpg_runtime_create(&def, &runtime) != RPG_OK)
    return;
  rpg_status status = rpg_runtime_start_replay(runtime, recording);
  for (int tick = 0; tick < MOST_TICKS && status == RPG_OK && rpg_runtime_is_replaying(runtime);
       tick++)
    status = rpg_runtime_tick(runtime);
  require_that(rpg_world_check(rpg_runtime_world(runtime)) == RPG_OK,
               rpg_runtime_error_message(runtime));
  rpg_runtime_destroy(runtime);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char message[RPG_RECORDING_MESSAGE_SIZE] = "";
  rpg_recording *recording = NULL;
  if (rpg_recording_read_text((rpg_bytes){(const char *)data, size}, NULL, &recording, message) !=
      RPG_OK) {
    REQUIRE(message[0] != '\0');
    return 0;
  }
  replay(recording);
  rpg_recording_free(recording);
  return 0;
}
