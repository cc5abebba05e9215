/* Cuts decoded text into cells, and finds the delimiter and the header that it was written with. */
#ifndef RPG_RUNTIME_SHEET_SCANNER_H
#define RPG_RUNTIME_SHEET_SCANNER_H

#include "sheets/sheet.h"

typedef struct rpg_scanner {
  const char *at;
  char delimiter; /* '\n' in a sheet of one column */
  size_t row;
} rpg_scanner;

typedef struct rpg_raw_cell {
  rpg_bytes text; /* trimmed; if it was quoted, its own quotes are still doubled */
  bool is_quoted, ends_row;
  const char *fault; /* or null */
} rpg_raw_cell;

rpg_raw_cell rpg_scan_cell(rpg_scanner *scanner);
/* A scanner that stands at the header, or at the end if the text is blank. */
rpg_scanner rpg_scan_to_header(const char *text, rpg_text_list columns);

#endif
