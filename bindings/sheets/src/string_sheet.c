/* Reading the translations out of a sheet of strings. */
#include "string_sheet.h"

#include "rpg/internal/sorting.h"
#include "rpg/internal/translations.h"
#include "text.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* ---- Guards and spaces ---- */

/* These begin a formula, a number or date that would be rewritten, a marked row, or a guard. */
bool rpg_needs_guard(const char *text) {
  return *text != '\0' && (strchr("=+-@0123456789.($#'\r", *text) || rpg_space_length(text) > 0);
}

const char *rpg_without_guard(const char *cell) {
  return cell + (*cell == RPG_GUARD && rpg_needs_guard(cell + 1));
}

const char *rpg_key_with_plain_spaces(const rpg_sheet *sheet, const char *key) {
  static const char no_break_space[] = "\xC2\xA0";
  if (!strstr(key, no_break_space))
    return key;
  char *plain = RPG_SHEET_NEW(sheet, char, strlen(key) + 1);
  for (char *out = plain; *key; out++) {
    const bool is_no_break = strncmp(key, no_break_space, strlen(no_break_space)) == 0;
    *out = is_no_break ? ' ' : *key;
    key += is_no_break ? strlen(no_break_space) : 1;
  }
  return plain;
}

/* ---- Columns ---- */

void rpg_prepare_string_source(rpg_sheet_source *source) {
  static const char *const wanted[] = {RPG_KEY_COLUMN};
  source->columns = (rpg_text_list){wanted, COUNT(wanted)};
  source->has_skip = true; /* any row may be data here, even "String,String" */
}

bool rpg_find_key_column(rpg_sheet *sheet, size_t *column) {
  *column = rpg_sheet_find_column(sheet, RPG_KEY_COLUMN);
  if (*column == RPG_SHEET_NO_COLUMN && sheet->header.cell_count > 0)
    rpg_sheet_report(sheet, RPG_LOG_ERROR, sheet->header.number, RPG_SHEET_NO_COLUMN,
                     "the header has no column 'key', which holds the source texts");
  return *column != RPG_SHEET_NO_COLUMN;
}

bool rpg_is_notes_header(const char *header) {
  static const char *const words[] = {"note",   "notes",   "comment", "comments",
                                      "remark", "remarks", "context", "description"};
  return rpg_spells_one_of(rpg_bytes_of(header), (rpg_text_list){words, COUNT(words)});
}

bool rpg_is_locale_column(const rpg_sheet *sheet, size_t column) {
  const char *header = rpg_sheet_cell(&sheet->header, column);
  return *header != '\0' && *header != '#' && strcmp(header, RPG_KEY_COLUMN) != 0 &&
         !rpg_is_notes_header(header);
}

/* The reader has made `de_2` of a second `de`. No locale ends in a lone digit. */
static bool is_repeated_header(const char *header) {
  const char *suffix = strrchr(header, '_');
  return suffix && suffix[1] >= '2' && suffix[1] <= '9' && suffix[2] == '\0';
}

/* ---- Cells ---- */

typedef struct string_cell {
  rpg_translation translation;
  size_t row, column;
} string_cell;

/* What a spreadsheet saves for text that it took for a formula. */
static bool is_formula_error(const char *cell) {
  static const char *const errors[] = {"#NAME?", "#VALUE!", "#REF!",  "#DIV/0!",
                                       "#N/A",   "#ERROR!", "#NULL!", "#NUM!"};
  const bool is_numbered = strncmp(cell, "Err:5", 5) == 0 && strlen(cell) == sizeof "Err:500" - 1;
  return is_numbered ||
         rpg_spells_one_of(rpg_bytes_of(cell), (rpg_text_list){errors, COUNT(errors)});
}

/* Null if it is blank or lost. */
static const char *read_text(rpg_sheet *sheet, const rpg_sheet_row *row, size_t column) {
  const char *cell = rpg_sheet_cell(row, column);
  if (!is_formula_error(cell))
    return rpg_is_blank(cell) ? NULL : rpg_without_guard(cell);
  rpg_sheet_report(sheet, RPG_LOG_ERROR, row->number, column,
                   "the spreadsheet saved an error here: %s (start the text with an apostrophe)",
                   cell);
  return NULL;
}

static bool is_usable(rpg_sheet *sheet, const string_cell *cell) {
  char message[RPG_TRANSLATION_MESSAGE_SIZE];
  const rpg_translation_verdict verdict =
      rpg_check_translation(cell->translation.key, cell->translation.text, message);
  if (verdict != RPG_TRANSLATION_SOUND)
    rpg_sheet_report(sheet, verdict == RPG_TRANSLATION_BROKEN ? RPG_LOG_ERROR : RPG_LOG_WARNING,
                     cell->row, cell->column, "%s", message);
  return verdict != RPG_TRANSLATION_BROKEN;
}

/* Gives how many it wrote to `cells`: at most two for each cell of the row. */
static size_t read_row(rpg_sheet *sheet, const rpg_sheet_row *row, size_t key_column,
                       string_cell *cells) {
  const char *key = read_text(sheet, row, key_column);
  size_t count = 0;
  for (size_t column = 0; column < row->cell_count; column++) {
    const char *text = rpg_is_locale_column(sheet, column) ? read_text(sheet, row, column) : NULL;
    if (text && key) {
      cells[count] = (string_cell){{key, sheet->header.cells[column], text}, row->number, column};
      count += is_usable(sheet, &cells[count]);
    } else if (text && rpg_is_blank(rpg_sheet_cell(row, key_column))) {
      rpg_sheet_report(sheet, RPG_LOG_WARNING, row->number, key_column,
                       "the row has a translation but no key");
      break;
    }
  }
  const char *plain_key = count > 0 ? rpg_key_with_plain_spaces(sheet, key) : key;
  for (size_t i = 0, own = count; plain_key != key && i < own; i++) {
    cells[count] = cells[i];
    cells[count++].translation.key = plain_key;
  }
  return count;
}

static int compare_targets(const string_cell *left, const string_cell *right) {
  const int order = strcmp(left->translation.key, right->translation.key);
  return order != 0 ? order
                    : rpg_compare_locales(left->translation.locale, right->translation.locale);
}

static int compare_cells(const void *left_cell, const void *right_cell) {
  const string_cell *left = left_cell;
  const string_cell *right = right_cell;
  const int order = compare_targets(left, right);
  if (order != 0)
    return order;
  if (left->row != right->row)
    return left->row < right->row ? -1 : 1;
  return (left->column > right->column) - (left->column < right->column);
}

/* Of cells with one key and locale, the first counts. */
static rpg_translation_list without_repeats(rpg_sheet *sheet, string_cell *cells, size_t count) {
  rpg_translation *kept = RPG_SHEET_NEW(sheet, rpg_translation, count + 1);
  size_t kept_count = 0;
  rpg_stable_sort(cells, count, sizeof *cells, compare_cells);
  for (const string_cell *cell = cells, *first = NULL; cell < cells + count; cell++) {
    if (!first || compare_targets(first, cell) != 0) {
      first = cell;
      kept[kept_count++] = cell->translation;
    } else if (strcmp(first->translation.text, cell->translation.text) != 0) {
      rpg_sheet_report(sheet, RPG_LOG_WARNING, cell->row, cell->column,
                       "row %lu translates this key already, and counts",
                       (unsigned long)first->row);
    }
  }
  return (rpg_translation_list){kept, kept_count};
}

static rpg_text_list list_locales(rpg_sheet *sheet) {
  const rpg_sheet_row *header = &sheet->header;
  const char **locales = RPG_SHEET_NEW(sheet, const char *, header->cell_count);
  size_t count = 0;
  for (size_t column = 0; column < header->cell_count; column++)
    if (rpg_is_locale_column(sheet, column) && is_repeated_header(header->cells[column]))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, header->number, column,
                       "an earlier column has the same header, and counts");
    else if (rpg_is_locale_column(sheet, column))
      locales[count++] = header->cells[column];
  return (rpg_text_list){locales, count};
}

rpg_string_sheet_view rpg_read_strings(rpg_sheet *sheet) {
  rpg_string_sheet_view view = {0};
  size_t key_column = 0;
  view.is_readable = rpg_find_key_column(sheet, &key_column);
  if (!view.is_readable)
    return view;
  view.locales = list_locales(sheet);
  size_t room = 1;
  for (size_t i = 0; i < sheet->row_count; i++)
    room += 2 * sheet->rows[i].cell_count;
  string_cell *cells = RPG_SHEET_NEW(sheet, string_cell, room);
  size_t count = 0;
  for (size_t i = 0; i < sheet->row_count; i++)
    count += read_row(sheet, &sheet->rows[i], key_column, cells + count);
  view.translations = without_repeats(sheet, cells, count);
  return view;
}
