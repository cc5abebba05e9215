/* Gathers the rows of an affix sheet into affixes. */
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
  if (sheet->error_count == 0)
    list->packed = rpg_pack_affixes(sheet, items, list->count);
  rpg_stable_sort(items, list->count, sizeof *items, by_row);
  list->items = items;
  if (sheet->error_count > 0)
    return;
  rpg_affix_def *defs = RPG_SHEET_NEW(sheet, rpg_affix_def, list->count);
  for (size_t i = 0; i < list->count; i++)
    defs[i] = rpg_affix_def_of(sheet, &items[i]);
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
