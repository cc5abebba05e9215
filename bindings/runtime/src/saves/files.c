/* Saves as files. */
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/save_files.h"
#include "rpg/world.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MESSAGE_SIZE 1536
/* A save's text is longer than the memory that its world takes, but not by this much. */
#define TEXT_PER_BYTE_OF_WORLD 16

static rpg_status fail(rpg_world *world, rpg_status status, const char *action, const char *path,
                       const char *cause) {
  char message[MESSAGE_SIZE];
  snprintf(message, sizeof message, "cannot %s '%.256s': %.1240s", action, path, cause);
  return rpg_set_error(world, status, message);
}

rpg_status rpg_save_file(rpg_world *world, const char *path, rpg_name_list *waiting_rules) {
  if (!path)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save's path is null");
  rpg_saved saved;
  rpg_status status = rpg_save(world, &saved);
  if (status == RPG_OK && !rpg_platform_replace_file(path, (rpg_bytes){saved.text, saved.size}))
    status = fail(world, RPG_ERROR_FILE, "write", path, strerror(errno));
  if (status == RPG_OK && waiting_rules)
    *waiting_rules = saved.waiting_rules;
  rpg_saved_free(&saved);
  return status;
}

rpg_status rpg_load_file(rpg_world *world, const char *path, const rpg_load_def *def) {
  if (!world || !path)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save's path is null");
  uint64_t most = rpg_world_settings(world).limits.memory * TEXT_PER_BYTE_OF_WORLD;
  rpg_file_text text = {0};
  const char *failure = rpg_platform_read_file(path, most, true, &text);
  rpg_status status = failure ? RPG_ERROR_FILE : rpg_load(world, text.data, text.size, def);
  free(text.data);
  if (status != RPG_OK)
    fail(world, status, failure ? "read" : "load", path,
         failure ? failure : rpg_error_message(world));
  return status;
}
