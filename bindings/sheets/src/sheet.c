/* Reading a sheet: its problems, the keys and types of its columns, and its rows. */
#include "sheet.h"

#include "rpg/internal/script.h"
#include "rpg/internal/sorting.h"
#include "rpg/internal/utf8.h"
#include "text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Problems ---- */

enum { PROBLEM_SIZE = 512, LETTERS_SIZE = 16, ALPHABET = 26 };

/* "A" to "Z", then "AA". */
static const char *column_letters(size_t column, char letters[LETTERS_SIZE]) {
  char *first = letters + LETTERS_SIZE - 1;
  *first = '\0';
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / ALPHABET)
    *--first = (char)('A' + (rest - 1) % ALPHABET);
  return first;
}

static size_t write_column(const rpg_sheet *sheet, size_t column, char text[PROBLEM_SIZE]) {
  if (column == RPG_SHEET_NO_COLUMN)
    return 0;
  char buffer[LETTERS_SIZE];
  const char *letters = column_letters(column, buffer);
  const char *key = rpg_sheet_cell(&sheet->header, column);
  return (size_t)(*key ? snprintf(text, PROBLEM_SIZE, "column %s (%.60s): ", letters, key)
                       : snprintf(text, PROBLEM_SIZE, "column %s: ", letters));
}

/* A message quotes cells, which may have been cut short, or hold line ends. */
static void make_one_readable_line(char *text) {
  const char *end = text + strlen(text);
  for (const char *next = text; next < end;) {
    char *first = text + (next - text);
    uint32_t code = rpg_utf8_next(&next, end);
    if (code < ' ' || code >= RPG_UTF8_MALFORMED)
      *first = code < ' ' ? ' ' : '?';
  }
}

static const char *copy_text(const rpg_sheet *sheet, const char *text) {
  const size_t size = strlen(text) + 1;
  return memcpy(RPG_SHEET_NEW(sheet, char, size), text, size);
}

void rpg_sheet_report(rpg_sheet *sheet, rpg_log_level level, size_t row, size_t column,
                      const char *format, ...) {
  char text[PROBLEM_SIZE];
  size_t start = write_column(sheet, column, text);
  assert(start < sizeof text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + start, sizeof text - start, format, arguments);
  va_end(arguments);
  make_one_readable_line(text);

  size_t count = sheet->problem_count;
  if (count == sheet->problem_capacity) {
    sheet->problem_capacity = 2 * count + 8;
    rpg_sheet_problem *problems = RPG_SHEET_NEW(sheet, rpg_sheet_problem, sheet->problem_capacity);
    sheet->problems =
        count > 0 ? memcpy(problems, sheet->problems, count * sizeof *problems) : problems;
  }
  const char *copy = copy_text(sheet, text);
  sheet->problems[sheet->problem_count++] = (rpg_sheet_problem){level, row, column, count, copy};
  sheet->error_count += level == RPG_LOG_ERROR;
}

static int compare_problems(const void *left_problem, const void *right_problem) {
  const rpg_sheet_problem *left = left_problem;
  const rpg_sheet_problem *right = right_problem;
  if (left->row != right->row)
    return left->row < right->row ? -1 : 1;
  if (left->column != right->column)
    return left->column < right->column ? -1 : 1;
  return (left->serial > right->serial) - (left->serial < right->serial);
}

void rpg_sheet_sort_problems(rpg_sheet *sheet) {
  if (sheet->problem_count > 0)
    rpg_stable_sort(sheet->problems, sheet->problem_count, sizeof *sheet->problems,
                    compare_problems);
}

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
  rpg_stable_sort(options.items, options.count, sizeof *options.items, compare_options);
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
  rpg_stable_sort(sorted, header->cell_count, sizeof *sorted, compare_columns);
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

/* The option overrides the sheet's own row of types. */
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

/* Gives the sheet's header its final keys, and each column its type. */
static void name_columns(rpg_sheet *sheet, const rpg_layout *layout) {
  if (layout->is_marked)
    sheet->header.cells[0] = "";
  number_repeated_keys(sheet);
  const char **names = match_option(sheet, sheet->source.renames, "columns");
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    if (names[column])
      sheet->header.cells[column] = copy_text(sheet, names[column]);
  refuse_repeated_keys(sheet);
  set_types(sheet, layout->types);
}

/* ---- Cells and columns ---- */

const char *rpg_sheet_trimmed_cell(const rpg_sheet *sheet, const rpg_sheet_row *row,
                                   size_t column) {
  rpg_bytes text = rpg_trim(rpg_bytes_of(rpg_sheet_cell(row, column)));
  if (text.data[text.size] == '\0')
    return text.data;
  return memcpy(RPG_SHEET_NEW(sheet, char, text.size + 1), text.data, text.size);
}

size_t rpg_sheet_find_column(const rpg_sheet *sheet, const char *key) {
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    if (strcmp(sheet->header.cells[column], key) == 0)
      return column;
  return RPG_SHEET_NO_COLUMN;
}

bool rpg_sheet_reads_column(const rpg_sheet *sheet, size_t column) {
  const char *key = rpg_sheet_cell(&sheet->header, column);
  rpg_text_list wanted = sheet->source.columns;
  for (size_t i = 0; i < wanted.count; i++)
    if (strcmp(wanted.items[i], key) == 0)
      return true;
  return wanted.count == 0 && *key;
}

/* ---- Rows ---- */

/* Where the rows are put, in memory that was measured for them. */
typedef struct reader {
  rpg_sheet *sheet;
  rpg_scanner scanner;
  const char **next_cell;
  char *next_text;
  rpg_bytes *plain_keys; /* of the header, before they are numbered or renamed */
  bool *has_warned;      /* by column: of cells under no header */
} reader;

static char *copy_cell(reader *reading, rpg_raw_cell cell) {
  char *text = reading->next_text;
  for (size_t i = 0; i < cell.text.size; i++) {
    *reading->next_text++ = cell.text.data[i];
    i += cell.is_quoted && cell.text.data[i] == '"';
  }
  *reading->next_text++ = '\0';
  return text;
}

static rpg_sheet_row read_row(reader *reading) {
  rpg_sheet_row row = {reading->scanner.row, reading->next_cell, 0};
  for (rpg_raw_cell cell = {0}; !cell.ends_row; row.cell_count++) {
    cell = rpg_scan_cell(&reading->scanner);
    char *text = copy_cell(reading, cell);
    if (cell.fault)
      rpg_sheet_report(reading->sheet, RPG_LOG_ERROR, row.number, row.cell_count, "%s", cell.fault);
    *reading->next_cell++ = text;
  }
  return row;
}

static void check_columns_of(reader *reading, const rpg_sheet_row *row) {
  rpg_sheet *sheet = reading->sheet;
  for (size_t column = 0; column < row->cell_count; column++) {
    if (*rpg_sheet_cell(&sheet->header, column) || rpg_is_blank(row->cells[column]))
      continue;
    if (column >= sheet->header.cell_count) {
      rpg_sheet_report(sheet, RPG_LOG_ERROR, row->number, column,
                       "'%.60s' is beyond the header's last column (a cell that holds the "
                       "delimiter needs quotes around it)",
                       row->cells[column]);
      return;
    }
    if (!reading->has_warned[column])
      rpg_sheet_report(sheet, RPG_LOG_WARNING, row->number, column,
                       "this column has no header, and is left out");
    reading->has_warned[column] = true;
  }
}

static bool is_blank(const rpg_sheet_row *row) {
  for (size_t column = 0; column < row->cell_count; column++)
    if (!rpg_is_blank(row->cells[column]))
      return false;
  return true;
}

/* As where two exports were joined. In a sheet of one column it could be data. */
static bool repeats_header(const reader *reading, const rpg_sheet_row *row) {
  if (row->cell_count == 1 || row->cell_count != reading->sheet->header.cell_count)
    return false;
  for (size_t column = 0; column < row->cell_count; column++)
    if (rpg_compare_headers(rpg_trim(rpg_bytes_of(row->cells[column])),
                            reading->plain_keys[column]) != 0)
      return false;
  return true;
}

static void read_header(reader *reading, const rpg_layout *layout) {
  rpg_sheet *sheet = reading->sheet;
  char *text = reading->next_text;
  const rpg_sheet_row header = read_row(reading);
  reading->plain_keys = RPG_SHEET_NEW(sheet, rpg_bytes, header.cell_count);
  reading->has_warned = RPG_SHEET_NEW(sheet, bool, header.cell_count);
  for (size_t column = 0; column < header.cell_count; column++) {
    char *key = text + (header.cells[column] - text);
    rpg_make_key(key);
    reading->plain_keys[column] = rpg_bytes_of(key);
  }
  sheet->header = header;
  name_columns(sheet, layout);
}

/* ---- The whole ---- */

static reader start_reader(rpg_sheet *sheet, rpg_scanner scanner) {
  size_t rows = 1;
  size_t delimiters = 0;
  size_t size = 0;
  for (; scanner.at[size]; size++) {
    rows += scanner.at[size] == '\n';
    delimiters += scanner.at[size] == scanner.delimiter;
  }
  sheet->delimiter = scanner.delimiter;
  sheet->rows = RPG_SHEET_NEW(sheet, rpg_sheet_row, rows);
  reader reading = {.sheet = sheet, .scanner = scanner};
  reading.next_cell = RPG_SHEET_NEW(sheet, const char *, rows + delimiters);
  reading.next_text = RPG_SHEET_NEW(sheet, char, size + 1);
  return reading;
}

void rpg_sheet_read(rpg_sheet *sheet, const rpg_sheet_source *source) {
  *sheet = (rpg_sheet){.source = *source, .decimal_mark = source->decimal_mark};
  const char *text = rpg_sheet_decode(sheet);
  if (!text)
    return;
  const rpg_layout layout = rpg_find_layout(text, source);
  if (!*layout.header.at) {
    rpg_sheet_report(sheet, RPG_LOG_ERROR, source->header_row > 0 ? source->header_row : 1,
                     RPG_SHEET_NO_COLUMN,
                     source->header_row > 0 ? "'header_row' names this row, which is empty"
                                            : "the sheet is empty: it needs a header row");
    return;
  }
  reader reading = start_reader(sheet, layout.header);
  read_header(&reading, &layout);
  while (*reading.scanner.at) {
    size_t errors = sheet->error_count;
    rpg_sheet_row row = read_row(&reading);
    if (row.number < layout.first_data_row || is_blank(&row) || repeats_header(&reading, &row) ||
        (layout.is_marked && rpg_is_row_marker(rpg_bytes_of(row.cells[0]))))
      continue;
    check_columns_of(&reading, &row);
    /* The cells of a broken row may have shifted: what they seem to say would mislead. */
    if (sheet->error_count == errors)
      sheet->rows[sheet->row_count++] = row;
  }
}
