/* What is wrong with a sheet, and where. */
#include "sheet.h"

#include "rpg/internal/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void rpg_sheet_report(rpg_sheet *sheet, rpg_log_level level, size_t row, size_t column,
                      const char *format, ...) {
  char text[PROBLEM_SIZE];
  size_t start = write_column(sheet, column, text);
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
  size_t size = strlen(text) + 1;
  const char *kept = memcpy(RPG_SHEET_NEW(sheet, char, size), text, size);
  sheet->problems[sheet->problem_count++] = (rpg_sheet_problem){level, row, column, count, kept};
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
    qsort(sheet->problems, sheet->problem_count, sizeof *sheet->problems, compare_problems);
}
