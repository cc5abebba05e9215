/* A sheet's decoded text: its spaces, keys, cells and layout. */
#ifndef RPG_SHEETS_TEXT_H
#define RPG_SHEETS_TEXT_H

#include "sheet.h"

#include <string.h>

static inline rpg_bytes rpg_bytes_of(const char *text) { return (rpg_bytes){text, strlen(text)}; }

size_t rpg_wide_space_length(const char *text);

/* The bytes of the space that terminated text starts with, invisible ones included; or 0. */
static inline size_t rpg_space_length(const char *text) {
  return (unsigned char)*text < 0x80 ? *text == ' ' || *text == '\t' || *text == '\n'
                                     : rpg_wide_space_length(text);
}

/* Part of a terminated text, without the spaces around it. */
rpg_bytes rpg_trim(rpg_bytes text);
static inline bool rpg_is_blank(const char *text) { return rpg_trim(rpg_bytes_of(text)).size == 0; }

/* A text's key is in lower case, with no spaces around it and one `_` for each run of them inside.
 * It is never longer than the text. */
void rpg_make_key(char *text);
/* As strcmp() of the keys of both, which are trimmed. It stops at the first difference. */
int rpg_compare_headers(rpg_bytes left, rpg_bytes right);
bool rpg_spells_key(rpg_bytes text, const char *key);
bool rpg_spells_one_of(rpg_bytes text, rpg_text_list keys);

/* ---- Cutting text into cells ---- */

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

/* ---- The layout: the delimiter, the header, and where the data starts ---- */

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
