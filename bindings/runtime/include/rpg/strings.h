/* Sheets of strings: the translations of rpg/text.h, from CSV. */
#ifndef RPG_STRINGS_H
#define RPG_STRINGS_H

#include "rpg/text.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As rpg_set_translations(), from the contents of a file in UTF-8, or in UTF-16 with a byte-order
 * mark. A row or cell that cannot be used is left out, with a warning. RPG_ERROR_FILE if it is no
 * such text, or has no `key` column. */
RPG_API rpg_status rpg_load_strings(rpg_world *world, const char *sheet, rpg_bytes contents);

#ifdef __cplusplus
}
#endif
#endif
