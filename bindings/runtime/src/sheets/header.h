/* From the texts of a header to the keys and types of its columns. */
#ifndef RPG_RUNTIME_SHEET_HEADER_H
#define RPG_RUNTIME_SHEET_HEADER_H

#include "sheets/layout.h"

/* Sets the sheet's header and types, given the header's row as it is written. */
void rpg_sheet_name_columns(rpg_sheet *sheet, const rpg_sheet_row *written,
                            const rpg_layout *layout);

#endif
