/* Saves as files. */
#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/save_files.h"
#include "rpg/world.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MESSAGE_SIZE 1536
#define FIRST_BUFFER_SIZE ((size_t)64 << 10)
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

/* Gives null, or why it failed. */
static const char *read_stream(FILE *stream, uint64_t most, rpg_saved *saved) {
  for (size_t capacity = FIRST_BUFFER_SIZE;; capacity *= 2) {
    char *text =
        saved->size <= most && capacity > saved->size ? realloc(saved->text, capacity) : NULL;
    if (!text)
      return "it is too large for the memory limit";
    saved->text = text;
    saved->size += fread(text + saved->size, 1, capacity - saved->size, stream);
    if (saved->size < capacity)
      return ferror(stream) ? strerror(errno) : NULL;
    if (memchr(text, '\0', FIRST_BUFFER_SIZE))
      return NULL; /* no JSON has one, so the rest can make no difference */
  }
}

rpg_status rpg_load_file(rpg_world *world, const char *path, const rpg_load_def *def) {
  if (!world || !path)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the save's path is null");
  FILE *stream = rpg_platform_open_file(path);
  if (!stream)
    return fail(world, RPG_ERROR_FILE, "read", path, strerror(errno));
  rpg_saved saved = {0};
  const char *failure =
      read_stream(stream, rpg_world_settings(world).limits.memory * TEXT_PER_BYTE_OF_WORLD, &saved);
  fclose(stream);
  rpg_status status = failure ? RPG_ERROR_FILE : rpg_load(world, saved.text, saved.size, def);
  rpg_saved_free(&saved);
  if (status != RPG_OK)
    fail(world, status, failure ? "read" : "load", path,
         failure ? failure : rpg_error_message(world));
  return status;
}
