/* Gathers the rows of an affix sheet into affixes, and packs those for a world to keep. */
#include "affix_rows.h"

#include "rpg/internal/sorting.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROWS_OF_AN_AFFIX = 32 };

rpg_param_name rpg_param_name_of(const rpg_sheet_affix *whole, const rpg_affix_row *row) {
  int position = 1;
  for (const rpg_affix_row *earlier = whole->first; earlier != row; earlier = earlier->next)
    position++;
  rpg_param_name name = {"value"};
  if (position > 1)
    (void)snprintf(name.text, sizeof name.text, "value%d", position);
  return name;
}

const rpg_affix_row *rpg_next_text_row(const rpg_sheet_affix *whole, const rpg_affix_row *latest) {
  const rpg_affix_row *row = latest ? latest->next : whole->first;
  while (row && (!row->texts[COLUMN_TEXT] ||
                 (latest && strcmp(row->texts[COLUMN_TEXT], latest->texts[COLUMN_TEXT]) == 0)))
    row = row->next;
  return row;
}

/* ---- Packing ----
 * The first byte counts the rows. In a row, each text and each number follows a byte that names its
 * column. A last byte says what kind of row it was. */

enum { NUMBER_COLUMNS = AFFIX_COLUMNS, END_OF_MODIFIER = 2 * AFFIX_COLUMNS, END_OF_TRIGGER };

/* With null `packed`, it only measures. Gives the new length. */
static size_t put(char *packed, size_t length, unsigned mark, const void *bytes, size_t size) {
  if (packed) {
    packed[length] = (char)mark;
    memcpy(packed + length + 1, bytes, size);
  }
  return length + 1 + size;
}

static size_t pack_into(char *packed, const rpg_sheet_affix *whole) {
  size_t length = put(packed, 0, (unsigned)whole->row_count, "", 0);
  for (const rpg_affix_row *row = whole->first; row; row = row->next) {
    for (unsigned column = 0; column < AFFIX_COLUMNS; column++) {
      if (row->texts[column])
        length = put(packed, length, column, row->texts[column], strlen(row->texts[column]) + 1);
      if (row->numbers[column] != RPG_NONE)
        length =
            put(packed, length, NUMBER_COLUMNS + column, &row->numbers[column], sizeof(rpg_number));
    }
    length = put(packed, length, row->is_trigger ? END_OF_TRIGGER : END_OF_MODIFIER, "", 0);
  }
  return length;
}

static rpg_bytes pack(const rpg_sheet *sheet, const rpg_sheet_affix *whole) {
  char *packed = RPG_SHEET_NEW(sheet, char, pack_into(NULL, whole));
  return (rpg_bytes){packed, pack_into(packed, whole)};
}

rpg_sheet_affix rpg_unpack_affix(const char *packed, rpg_affix_row *rows) {
  const size_t count = rpg_packed_row_count(packed++);
  for (rpg_affix_row *row = rows; row < rows + count; row++) {
    *row = (rpg_affix_row){.next = row + 1 < rows + count ? row + 1 : NULL};
    for (size_t column = 0; column < AFFIX_COLUMNS; column++)
      row->numbers[column] = RPG_NONE;
    while (*packed < END_OF_MODIFIER) {
      const size_t mark = (size_t)*packed++;
      if (mark < NUMBER_COLUMNS)
        row->texts[mark] = packed;
      else
        memcpy(&row->numbers[mark - NUMBER_COLUMNS], packed, sizeof(rpg_number));
      packed += mark < NUMBER_COLUMNS ? strlen(packed) + 1 : sizeof(rpg_number);
    }
    row->is_trigger = *packed++ == END_OF_TRIGGER;
  }
  return (rpg_sheet_affix){.first = rows, .last = rows + count - 1, .row_count = count};
}

/* ---- Gathering ---- */

static int compare_names(const rpg_sheet_affix *a, const rpg_sheet_affix *b) {
  return strcmp(a->first->texts[COLUMN_NAME], b->first->texts[COLUMN_NAME]);
}

static int by_row(const void *left, const void *right) {
  const size_t a = ((const rpg_sheet_affix *)left)->first->number;
  const size_t b = ((const rpg_sheet_affix *)right)->first->number;
  return (a > b) - (a < b);
}

static int by_name_and_row(const void *left, const void *right) {
  const int order = compare_names(left, right);
  return order != 0 ? order : by_row(left, right);
}

static void add_row(const rpg_affix_sheet *affixes, rpg_sheet_affix *whole, rpg_affix_row *row) {
  if (++whole->row_count > MOST_ROWS_OF_AN_AFFIX) {
    rpg_sheet_report(affixes->sheet, RPG_LOG_ERROR, row->number, affixes->columns[COLUMN_NAME],
                     "an affix has at most %d rows", MOST_ROWS_OF_AN_AFFIX);
    return;
  }
  rpg_affix_row_merge(affixes, whole->first, row);
  whole->last->next = row;
  whole->last = row;
}

/* Each row starts as an affix, and is then merged into the first of its name. */
static void gather(const rpg_affix_sheet *affixes, rpg_affix_list *list) {
  const rpg_sheet *sheet = affixes->sheet;
  rpg_affix_row *rows = RPG_SHEET_NEW(sheet, rpg_affix_row, sheet->row_count);
  rpg_sheet_affix *items = RPG_SHEET_NEW(sheet, rpg_sheet_affix, sheet->row_count);
  size_t named_rows = 0;
  for (size_t i = 0; i < sheet->row_count; i++)
    if (rpg_affix_row_read(affixes, &sheet->rows[i], &rows[i]))
      items[named_rows++] = (rpg_sheet_affix){.first = &rows[i], .last = &rows[i], .row_count = 1};
  rpg_stable_sort(items, named_rows, sizeof *items, by_name_and_row);
  for (size_t i = 0; i < named_rows; i++)
    if (list->count > 0 && compare_names(&items[list->count - 1], &items[i]) == 0)
      add_row(affixes, &items[list->count - 1], items[i].first);
    else
      items[list->count++] = items[i];
  rpg_stable_sort(items, list->count, sizeof *items, by_row);
  list->items = items;
  if (sheet->error_count > 0)
    return;
  rpg_affix_def *defs = RPG_SHEET_NEW(sheet, rpg_affix_def, list->count);
  for (size_t i = 0; i < list->count; i++) {
    defs[i] = rpg_affix_def_of(sheet, &items[i]);
    items[i].packed = pack(sheet, &items[i]);
  }
  list->defs = defs;
}

rpg_affix_list rpg_list_affixes(rpg_sheet *sheet, const rpg_column_choice *choice) {
  rpg_affix_list list = {0};
  rpg_affix_sheet affixes;
  if (rpg_affix_sheet_open(&affixes, sheet))
    gather(&affixes, &list);
  rpg_affix_sheet_warn_of_sets(&affixes, choice);
  memcpy(list.columns, affixes.columns, sizeof list.columns);
  return list;
}
