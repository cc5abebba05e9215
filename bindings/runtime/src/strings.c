/* Loading a sheet of strings for a game, which does not link to the layer that reads sheets. */
#include "rpg/strings.h"

#include "rpg/internal/script.h"
#include "rpg/internal/sheets.h"

rpg_status rpg_load_strings(rpg_world *world, const char *sheet, rpg_bytes contents) {
  if (!world)
    return RPG_ERROR_ARGUMENT;
  if (!sheet || (!contents.data && contents.size > 0))
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "the sheet's name or contents are missing");
  return rpg_sheets_load_strings(world, sheet, contents.data ? contents : (rpg_bytes){"", 0});
}
