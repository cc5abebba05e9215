/* Reads any bytes as a sheet, and its rows as affixes. The first byte chooses the options. */
#include "affix_rows.h"
#include "base/text.h"
#include "numbers.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds) {
  if (!holds)
    abort();
}

typedef struct block {
  struct block *next;
  uint64_t contents[];
} block;

static void *allocate(void *context, size_t size) {
  block **blocks = context;
  block *added = calloc(1, sizeof *added + size);
  require(added != NULL);
  added->next = *blocks;
  *blocks = added;
  return added->contents;
}

static void check_cell(rpg_sheet *sheet, const rpg_sheet_row *row, size_t column) {
  const char *cell = row->cells[column];
  require(rpg_is_utf8(cell, strlen(cell)));
  const char *trimmed = rpg_sheet_trimmed_cell(sheet, row, column);
  require(rpg_trim(rpg_bytes_of(trimmed)).size == strlen(trimmed));
  rpg_sheet_number number;
  if (rpg_sheet_read_number(sheet, row, column, &number) == RPG_CELL_NUMBER) {
    char *end = NULL;
    strtod(number.plain, &end);
    require(end != number.plain && *end == '\0');
  }
}

static void read_as_table(rpg_sheet *sheet) {
  rpg_sheet_find_lists(sheet);
  rpg_sheet_find_decimal_mark(sheet, NULL, 0);
  size_t row_above = sheet->header.number;
  for (size_t i = 0; i < sheet->row_count; i++) {
    require(sheet->rows[i].number > row_above);
    row_above = sheet->rows[i].number;
    for (size_t column = 0; column < sheet->rows[i].cell_count; column++)
      check_cell(sheet, &sheet->rows[i], column);
  }
}

static void read_as_affixes(rpg_sheet *sheet) {
  rpg_affix_sheet affixes;
  if (!rpg_affix_sheet_open(&affixes, sheet))
    return;
  rpg_affix_row first = {0};
  for (size_t i = 0; i < sheet->row_count; i++) {
    rpg_affix_row row;
    if (!rpg_affix_row_read(&affixes, &sheet->rows[i], &row))
      continue;
    require(sheet->error_count > 0 ||
            (row.texts[COLUMN_STAT] && row.texts[COLUMN_OP] && row.texts[COLUMN_MIN]));
    rpg_affix_row_merge(&affixes, &first, &row);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const encodings[] = {NULL, NULL, "gbk", "windows-1252"};
  static const char marks[] = {0, 0, '.', ','};
  if (size == 0)
    return 0;
  bool has_affixes = data[0] & 1;
  block *blocks = NULL;
  rpg_column_option rename = {"a", "name"};
  rpg_sheet_source source = {.bytes = {(const char *)data + 1, size - 1},
                             .encoding = encodings[data[0] >> 1 & 3],
                             .decimal_mark = marks[data[0] >> 3 & 3],
                             .columns = has_affixes ? rpg_affix_column_keys() : (rpg_text_list){0},
                             .renames = {&rename, data[0] >> 5 & 1},
                             .header_row = data[0] >> 6 & 1 ? 2 : 0,
                             .has_skip = data[0] >> 7,
                             .skip = 1,
                             .allocate = allocate,
                             .context = &blocks};
  rpg_sheet sheet;
  rpg_sheet_read(&sheet, &source);
  require(sheet.header.cell_count > 0 || sheet.error_count > 0);
  (has_affixes ? read_as_affixes : read_as_table)(&sheet);
  rpg_sheet_sort_problems(&sheet);
  for (size_t i = 0; i < sheet.problem_count; i++)
    require(rpg_is_utf8(sheet.problems[i].text, strlen(sheet.problems[i].text)) &&
            !strchr(sheet.problems[i].text, '\n'));
  while (blocks) {
    block *next = blocks->next;
    free(blocks);
    blocks = next;
  }
  return 0;
}
