/* Tells lists of numbers from numbers. `2,10` and `101,102` can be either, so a column is judged as
 * a whole. */
#ifndef RPG_SHEETS_SHEET_LISTS_H
#define RPG_SHEETS_SHEET_LISTS_H

#include "sheet.h"

/* Gives each RPG_COLUMN_ANY a type that says whether it holds lists. Where the sheet does not tell,
 * it reports an error. */
void rpg_sheet_find_lists(rpg_sheet *sheet);
/* Whether it is two or more numbers with commas or spaces between. */
bool rpg_is_list(const char *cell);

#endif
