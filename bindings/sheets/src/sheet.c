#include "sheet.h"

#include "encoding.h"
#include "header.h"
#include "sample.h"
#include "text.h"

#include <string.h>

/* Where the rows are put, in memory that was measured for them. */
typedef struct reader {
  rpg_sheet *sheet;
  rpg_scanner scanner;
  const char **next_cell;
  char *next_text;
  rpg_bytes *plain_keys; /* of the header, before they are numbered or renamed */
  bool *has_warned;      /* by column: of cells under no header */
} reader;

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

static char *keep_cell(reader *reading, rpg_raw_cell cell) {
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
    char *text = keep_cell(reading, cell);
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
  rpg_sheet_name_columns(sheet, layout);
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
