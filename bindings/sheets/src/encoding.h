/* From a file's bytes to UTF-8. */
#ifndef RPG_SHEETS_SHEET_ENCODING_H
#define RPG_SHEETS_SHEET_ENCODING_H

#include "sheet.h"

/* The file as terminated, well-formed UTF-8, with '\n' for each line end. Null after an error. */
char *rpg_sheet_decode(rpg_sheet *sheet);

#endif
