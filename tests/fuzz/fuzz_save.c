/* Loads any bytes as a save.
 *
 * One that is refused changes nothing; one that is taken gives a world that is whole, plays on, and
 * can be saved and loaded again. It runs in the project's root. */
#include "json_mutator.h"
#include "scene.h"

/* The two parsers agree on what is JSON, but for a byte-order mark and for endless numbers. */
static void compare_with_jansson(const char *text, size_t size, const char *message) {
  const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, NULL);
  const bool blames_syntax =
      strstr(message, " (line ") != NULL && strncmp(message, "the save is damaged", 19) != 0;
  /* Jansson passes over a zero byte after a number or a word. */
  if (memchr(text, '\0', size) == NULL && strstr(message, "the number is too long") == NULL)
    require_that(blames_syntax == (root == NULL), message);
  json_decref(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rpg_world *world = restore_scene();
  const bool is_loaded = rpg_load(world, (const char *)data, size, NULL) == RPG_OK;
  compare_with_jansson((const char *)data, size, is_loaded ? "" : rpg_error_message(world));
  (is_loaded ? play_on : require_unchanged)(world);
  return 0;
}
