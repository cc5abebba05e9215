/* A heading is the header and the rows around it that describe the columns: captions for people,
 * types, export flags, and rows that are marked with `##`. */
#ifndef RPG_SHEETS_SHEET_HEADING_H
#define RPG_SHEETS_SHEET_HEADING_H

#include "sample.h"

/* Indexes into a sample. */
typedef struct rpg_heading {
  size_t header, last;
  size_t types; /* SIZE_MAX if there is no such row */
} rpg_heading;

/* `first` is the first row below the titles. With `is_header` it is known to be the header. */
rpg_heading rpg_find_heading(const rpg_sample *sample, size_t first, bool is_header);

/* What a cell in a row of types says of its column. */
rpg_column_type rpg_declared_type(rpg_bytes cell);

#endif
