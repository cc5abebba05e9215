/* Imports any bytes as an export, with and without time away.
 *
 * One that is refused changes nothing; one that is taken leaves a world that is whole, plays on,
 * and can be saved and loaded. It runs in the project's root. */
#include "json_mutator.h"
#include "scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  rpg_world *world = restore_scene();
  rpg_import_def def = rpg_default_import_def();
  def.elapsed = RPG_INT((int64_t)(size % 3 * (size % 7)));
  const bool is_imported = rpg_import(world, (const char *)data, size, &def, NULL) == RPG_OK;
  (is_imported ? play_on : require_unchanged)(world);
  return 0;
}
