/* Cuts decoded text into cells. */
#ifndef RPG_SHEETS_SHEET_SCANNER_H
#define RPG_SHEETS_SHEET_SCANNER_H

#include "sheet.h"

typedef struct rpg_scanner {
  const char *at;
  char delimiter; /* '\n' in a sheet of one column */
  size_t row;
} rpg_scanner;

typedef struct rpg_raw_cell {
  rpg_bytes text; /* trimmed, or else all that is between its quotes, with its own still doubled */
  bool is_quoted, ends_row;
  const char *fault; /* or null */
} rpg_raw_cell;

rpg_raw_cell rpg_scan_cell(rpg_scanner *scanner);

/* Goes along one row, so that several can be read side by side. */
typedef struct rpg_row_cursor {
  rpg_scanner scanner;
  bool has_ended;
} rpg_row_cursor;

/* Trimmed; empty past the end of the row. */
rpg_bytes rpg_next_in_row(rpg_row_cursor *row);

#endif
