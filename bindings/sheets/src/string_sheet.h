/* A sheet of strings: a `key` column of source texts, and a column for each locale.
 *
 * A spreadsheet takes a cell such as "+{edge} attack" for a formula, so such a cell is written with
 * a *guard*, an apostrophe before it, which reading takes off again. */
#ifndef RPG_SHEETS_STRING_SHEET_H
#define RPG_SHEETS_STRING_SHEET_H

#include "rpg/text.h"
#include "sheet.h"

#define RPG_KEY_COLUMN "key"
#define RPG_GUARD '\''

typedef struct rpg_string_sheet_view {
  bool is_readable; /* else it has an error that says why, and nothing below */
  rpg_text_list locales;
  rpg_translation_list translations; /* none is broken, and no two have one key and locale */
} rpg_string_sheet_view;

/* Sets what rpg_sheet_read() needs for such a sheet. */
void rpg_prepare_string_source(rpg_sheet_source *source);
/* False, with an error in the sheet, if it has no `key` column. */
bool rpg_find_key_column(rpg_sheet *sheet, size_t *column);
/* A cell that cannot be used is left out, with an error in the sheet. */
rpg_string_sheet_view rpg_read_strings(rpg_sheet *sheet);

/* Whether a header, as a key, heads notes for translators. */
bool rpg_is_notes_header(const char *header);
bool rpg_is_locale_column(const rpg_sheet *sheet, size_t column);
bool rpg_needs_guard(const char *text);
const char *rpg_without_guard(const char *cell);
/* Pasted text brings no-break spaces that look like the source's, so a key stands for this one too.
 * It is `key` itself if that has none. */
const char *rpg_key_with_plain_spaces(const rpg_sheet *sheet, const char *key);

#endif
