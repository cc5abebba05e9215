/* Numbers repeated keys, and applies the options that name columns. */
#ifndef RPG_SHEETS_SHEET_HEADER_H
#define RPG_SHEETS_SHEET_HEADER_H

#include "layout.h"

/* Gives the sheet's header its final keys, and each column its type. */
void rpg_sheet_name_columns(rpg_sheet *sheet, const rpg_layout *layout);

#endif
