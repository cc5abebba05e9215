/* Finds the delimiter that a sheet was written with, its header, and where its data starts. */
#ifndef RPG_SHEETS_LAYOUT_H
#define RPG_SHEETS_LAYOUT_H

#include "text.h"

typedef struct rpg_layout {
  rpg_scanner header; /* at the end of the text if there is none */
  rpg_scanner types;  /* the row of types; its `at` is null if there is none */
  size_t first_data_row;
  bool is_marked; /* the first column holds `##` on each row that is no data */
} rpg_layout;

rpg_layout rpg_find_layout(const char *text, const rpg_sheet_source *source);

/* What a cell in a row of types says of its column. */
rpg_column_type rpg_declared_type(rpg_bytes cell);
/* Whether the trimmed cell starts with `##`. */
bool rpg_is_row_marker(rpg_bytes cell);

#endif
