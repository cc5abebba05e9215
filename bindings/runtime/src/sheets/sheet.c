#include "sheets/sheet.h"

#include "sheets/scanner.h"
#include "sheets/text.h"

#include <stdlib.h>
#include <string.h>

/* Where the rows are put, in memory that was measured for them. */
typedef struct reader {
  rpg_sheet *sheet;
  rpg_scanner scanner;
  const char **next_cell;
  char *next_text;
  bool *has_warned; /* by column: of cells under no header */
  bool has_undecodable_text;
} reader;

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

static char *keep_cell(reader *reading, rpg_raw_cell cell) {
  char *text = reading->next_text;
  for (size_t i = 0; i < cell.text.size; i++) {
    *reading->next_text++ = cell.text.data[i];
    i += cell.is_quoted && cell.text.data[i] == '"';
  }
  *reading->next_text++ = '\0';
  return text;
}

/* The cause is the file's, so one cell is enough to show it. */
static void check_encoding(reader *reading, const rpg_sheet_row *row, const char *text) {
  if (reading->has_undecodable_text || rpg_is_valid_text(text))
    return;
  reading->has_undecodable_text = true;
  const char *encoding = reading->sheet->source.encoding;
  rpg_sheet_report(reading->sheet, RPG_LOG_ERROR, row->number, row->cell_count,
                   "the text is not %.60s; save the file as UTF-8, or name its encoding, as in "
                   "{ encoding = \"gbk\" } or { encoding = \"windows-1252\" }",
                   encoding ? encoding : "UTF-8");
}

static rpg_sheet_row read_row(reader *reading) {
  rpg_sheet_row row = {reading->scanner.row, reading->next_cell, 0};
  for (rpg_raw_cell cell = {0}; !cell.ends_row; row.cell_count++) {
    cell = rpg_scan_cell(&reading->scanner);
    char *text = keep_cell(reading, cell);
    if (cell.fault)
      rpg_sheet_report(reading->sheet, RPG_LOG_ERROR, row.number, row.cell_count, "%s", cell.fault);
    check_encoding(reading, &row, text);
    if (!reading->sheet->header.cells)
      rpg_make_key(text);
    *reading->next_cell++ = text;
  }
  return row;
}

static void check_columns_of(reader *reading, const rpg_sheet_row *row) {
  rpg_sheet *sheet = reading->sheet;
  for (size_t column = 0; column < row->cell_count; column++) {
    if (!*row->cells[column] || *rpg_sheet_cell(&sheet->header, column))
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
    if (*row->cells[column])
      return false;
  return true;
}

/* As where two exports were joined. In a sheet of one column it could be data. */
static bool repeats_header(const rpg_sheet *sheet, const rpg_sheet_row *row) {
  for (size_t column = 0; column < sheet->header.cell_count; column++) {
    const char *text = rpg_sheet_cell(row, column);
    if (!rpg_spells_key((rpg_bytes){text, strlen(text)}, sheet->header.cells[column]))
      return false;
  }
  return sheet->header.cell_count > 1 && row->cell_count == sheet->header.cell_count;
}

/* ---- The header ---- */

/* Of the places of two header cells. */
static int compare_keys(const void *left_place, const void *right_place) {
  const char *const *left = *(const char *const *const *)left_place;
  const char *const *right = *(const char *const *const *)right_place;
  int order = strcmp(*left, *right);
  return order != 0 ? order : (left > right) - (left < right);
}

static void refuse_repeated_keys(rpg_sheet *sheet) {
  const rpg_sheet_row *header = &sheet->header;
  const char ***places = RPG_SHEET_NEW(sheet, const char **, header->cell_count);
  for (size_t column = 0; column < header->cell_count; column++)
    places[column] = &header->cells[column];
  qsort(places, header->cell_count, sizeof *places, compare_keys);
  for (size_t i = 1; i < header->cell_count; i++) {
    size_t column = (size_t)(places[i] - header->cells);
    if (strcmp(*places[i], *places[i - 1]) == 0 && rpg_sheet_reads_column(sheet, column))
      rpg_sheet_report(sheet, RPG_LOG_ERROR, header->number, column,
                       "an earlier column has the same header");
  }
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
  rpg_scanner scanner = rpg_scan_to_header(text, source->columns);
  if (!*scanner.at) {
    rpg_sheet_report(sheet, RPG_LOG_ERROR, 1, RPG_SHEET_NO_COLUMN,
                     "the sheet is empty: it needs a header row");
    return;
  }
  reader reading = start_reader(sheet, scanner);
  sheet->header = read_row(&reading);
  reading.has_warned = RPG_SHEET_NEW(sheet, bool, sheet->header.cell_count);
  refuse_repeated_keys(sheet);
  while (*reading.scanner.at) {
    size_t errors = sheet->error_count;
    rpg_sheet_row row = read_row(&reading);
    if (is_blank(&row) || repeats_header(sheet, &row))
      continue;
    check_columns_of(&reading, &row);
    /* The cells of a broken row may have shifted: what they seem to say would mislead. */
    if (sheet->error_count == errors)
      sheet->rows[sheet->row_count++] = row;
  }
}
