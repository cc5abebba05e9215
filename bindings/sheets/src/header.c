#include "header.h"

#include "heading.h"
#include "rpg/internal/script.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- Options for columns ---- */

static int compare_with_option(const void *column, const void *option) {
  return rpg_compare_headers(rpg_trim(*(const rpg_bytes *)column),
                             rpg_trim(rpg_bytes_of(((const rpg_column_option *)option)->column)));
}

static int compare_options(const void *left, const void *right) {
  const rpg_column_option *first = left;
  rpg_bytes column = rpg_bytes_of(first->column);
  int order = compare_with_option(&column, right);
  return order != 0 ? order : strcmp(first->column, ((const rpg_column_option *)right)->column);
}

const char *rpg_sort_column_options(rpg_column_options options) {
  qsort(options.items, options.count, sizeof *options.items, compare_options);
  for (size_t i = 1; i < options.count; i++) {
    rpg_bytes column = rpg_bytes_of(options.items[i].column);
    if (compare_with_option(&column, &options.items[i - 1]) == 0)
      return column.data;
  }
  return NULL;
}

const rpg_column_option *rpg_find_column_option(rpg_column_options options, rpg_bytes column) {
  if (options.count == 0)
    return NULL;
  return bsearch(&column, options.items, options.count, sizeof *options.items, compare_with_option);
}

/* Gives each column's value, or null. An entry that fits no column is an error. */
static const char **match_option(rpg_sheet *sheet, rpg_column_options options, const char *name) {
  enum { MOST_SUGGESTIONS = 8 };
  const rpg_sheet_row *header = &sheet->header;
  const char **values = RPG_SHEET_NEW(sheet, const char *, header->cell_count);
  bool *is_used = RPG_SHEET_NEW(sheet, bool, options.count);
  for (size_t column = 0; column < header->cell_count; column++) {
    const rpg_column_option *option =
        rpg_find_column_option(options, rpg_bytes_of(header->cells[column]));
    if (option) {
      values[column] = option->value;
      is_used[option - options.items] = true;
    }
  }
  for (size_t i = 0, misses = 0; i < options.count; i++) {
    if (is_used[i])
      continue;
    rpg_speller speller = rpg_speller_start(options.items[i].column);
    for (size_t column = 0; column < header->cell_count && misses < MOST_SUGGESTIONS; column++)
      rpg_speller_offer(&speller, header->cells[column]);
    misses++;
    rpg_sheet_report(sheet, RPG_LOG_ERROR, header->number, RPG_SHEET_NO_COLUMN,
                     "'%s' names the column '%.60s', which the header lacks%s%.60s%s", name,
                     speller.word, speller.best ? " (did you mean '" : "",
                     speller.best ? speller.best : "", speller.best ? "'?)" : "");
  }
  return values;
}

/* ---- Keys ---- */

typedef struct keyed_column {
  const char *key;
  size_t column;
} keyed_column;

static int compare_keys(const void *left, const void *right) {
  return strcmp(((const keyed_column *)left)->key, ((const keyed_column *)right)->key);
}

static int compare_columns(const void *left, const void *right) {
  int order = compare_keys(left, right);
  return order != 0                                                                     ? order
         : ((const keyed_column *)left)->column > ((const keyed_column *)right)->column ? 1
                                                                                        : -1;
}

/* By key, then from left to right. */
static keyed_column *sort_columns(const rpg_sheet *sheet) {
  const rpg_sheet_row *header = &sheet->header;
  keyed_column *sorted = RPG_SHEET_NEW(sheet, keyed_column, header->cell_count);
  for (size_t column = 0; column < header->cell_count; column++)
    sorted[column] = (keyed_column){header->cells[column], column};
  qsort(sorted, header->cell_count, sizeof *sorted, compare_columns);
  return sorted;
}

/* The second `min` becomes `min_2`, or the next such key that no header has. A column that the
 * caller asks for by name keeps its key, to be refused: as `min_2` it would be lost among the
 * notes. */
static void number_repeated_keys(rpg_sheet *sheet) {
  const size_t count = sheet->header.cell_count;
  const keyed_column *sorted = sort_columns(sheet);
  unsigned long number = 1;
  for (size_t i = 1; i < count; i++) {
    const char *key = sorted[i].key;
    if (!*key || strcmp(key, sorted[i - 1].key) != 0) {
      number = 1;
      continue;
    }
    size_t size = strlen(key) + sizeof "_18446744073709551615";
    char *numbered = RPG_SHEET_NEW(sheet, char, size);
    do
      snprintf(numbered, size, "%s_%lu", key, ++number);
    while (bsearch(&(keyed_column){numbered, 0}, sorted, count, sizeof *sorted, compare_keys));
    const rpg_column_option *rename =
        rpg_find_column_option(sheet->source.renames, rpg_bytes_of(key));
    if (!rpg_spells_one_of(rpg_bytes_of(rename ? rename->value : key), sheet->source.columns) ||
        rpg_find_column_option(sheet->source.renames, rpg_bytes_of(numbered)))
      sheet->header.cells[sorted[i].column] = numbered;
  }
}

static void refuse_repeated_keys(rpg_sheet *sheet) {
  const keyed_column *sorted = sort_columns(sheet);
  for (size_t i = 1; i < sheet->header.cell_count; i++)
    if (strcmp(sorted[i].key, sorted[i - 1].key) == 0 &&
        rpg_sheet_reads_column(sheet, sorted[i].column))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, sheet->header.number, sorted[i].column,
                       "an earlier column has the same header");
}

/* The option goes before the sheet's own row of types. */
static void set_types(rpg_sheet *sheet, rpg_scanner declarations) {
  const char **given = match_option(sheet, sheet->source.types, "types");
  sheet->types = RPG_SHEET_NEW(sheet, rpg_column_type, sheet->header.cell_count);
  rpg_row_cursor row = {declarations, !declarations.at};
  for (size_t column = 0; column < sheet->header.cell_count; column++) {
    sheet->types[column] = rpg_declared_type(rpg_next_in_row(&row));
    if (given[column])
      sheet->types[column] =
          strcmp(given[column], "text") == 0 ? RPG_COLUMN_TEXT : RPG_COLUMN_NUMBER;
  }
}

void rpg_sheet_name_columns(rpg_sheet *sheet, const rpg_layout *layout) {
  if (layout->is_marked)
    sheet->header.cells[0] = "";
  number_repeated_keys(sheet);
  const char **names = match_option(sheet, sheet->source.renames, "columns");
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    if (names[column])
      sheet->header.cells[column] = names[column];
  refuse_repeated_keys(sheet);
  set_types(sheet, layout->types);
}
