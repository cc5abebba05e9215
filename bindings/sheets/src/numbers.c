#include "numbers.h"

#include "rpg/internal/utf8.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* The room kept in a plain number for its exponent. */
enum { EXPONENT_ROOM = 16, LONGEST_NUMBER = RPG_PLAIN_NUMBER_SIZE - EXPONENT_ROOM, GROUP = 3 };

typedef struct copier {
  const char *in;
  char *out;
} copier;

static bool skip(copier *text, const char *prefix) {
  bool is_there = strncmp(text->in, prefix, strlen(prefix)) == 0;
  text->in += is_there ? strlen(prefix) : 0;
  return is_there;
}

static size_t copy_digits(copier *text) {
  size_t count = strspn(text->in, DIGITS);
  memcpy(text->out, text->in, count);
  text->in += count;
  text->out += count;
  return count;
}

static bool skip_group_separator(copier *text, char decimal_mark) {
  copier ahead = *text;
  if (!skip(&ahead, decimal_mark == '.' ? "," : ".") && !skip(&ahead, "'"))
    skip(&ahead, " ");
  if (strspn(ahead.in, DIGITS) != GROUP)
    return false;
  *text = ahead;
  return true;
}

static bool read_exponent(copier *text, long *exponent) {
  if (!skip(text, "e") && !skip(text, "E"))
    return true;
  const char *digits = text->in + (*text->in == '+' || *text->in == '-');
  size_t count = strspn(digits, DIGITS);
  *exponent = count <= 2 ? strtol(text->in, NULL, 10) : 0;
  text->in = digits + count;
  return count == 1 || count == 2;
}

/* The trimmed cell in ASCII. False if it cannot be a number. */
static bool narrow(const char *cell, char text[LONGEST_NUMBER + 1]) {
  enum { WIDE_CAPITAL_E = 0xFF25, WIDE_SMALL_E = 0xFF45 };
  rpg_bytes trimmed = rpg_trim(rpg_bytes_of(cell));
  const char *end = trimmed.data + trimmed.size;
  size_t length = 0;
  for (cell = trimmed.data; cell < end; length++) {
    size_t space = rpg_space_length(cell);
    cell += space;
    uint32_t code = space > 0 ? ' ' : rpg_utf8_next_narrow(&cell, end);
    code = code == WIDE_CAPITAL_E || code == WIDE_SMALL_E ? 'e' : code;
    if (code >= 0x80 || length == LONGEST_NUMBER)
      return false;
    text[length] = (char)code;
  }
  text[length] = '\0';
  return true;
}

static bool read_with_mark(const char *cell, char decimal_mark, rpg_sheet_number *number) {
  char narrowed[LONGEST_NUMBER + 1] = "";
  if (!narrow(cell, narrowed))
    return false;
  copier text = {narrowed, number->plain};
  if (!skip(&text, "+") && skip(&text, "-"))
    *text.out++ = '-';
  bool may_group = *text.in != '0';
  size_t digits = copy_digits(&text);
  while (may_group && digits > 0 && digits <= GROUP && skip_group_separator(&text, decimal_mark))
    copy_digits(&text);
  if (*text.in == decimal_mark) {
    text.in++;
    *text.out++ = '.';
    digits = copy_digits(&text);
  }
  long exponent = 0;
  if (digits == 0 || !read_exponent(&text, &exponent))
    return false;
  skip(&text, " ");
  number->is_percentage = skip(&text, "%");
  exponent -= number->is_percentage ? 2 : 0;
  *text.out = '\0';
  if (exponent != 0)
    snprintf(text.out, EXPONENT_ROOM, "e%d", (int)exponent);
  return *text.in == '\0';
}

/* What a cell is under each of the two marks. */
typedef struct readings {
  rpg_sheet_number with_point, with_comma;
  bool fits_point, fits_comma;
} readings;

static readings read_both_ways(const char *cell) {
  readings both = {0};
  both.fits_point = read_with_mark(cell, '.', &both.with_point);
  both.fits_comma = read_with_mark(cell, ',', &both.with_comma);
  return both;
}

static bool may_show_mark(const rpg_sheet *sheet, size_t column) {
  return rpg_sheet_reads_column(sheet, column) && sheet->types[column] != RPG_COLUMN_TEXT &&
         sheet->types[column] != RPG_COLUMN_LISTS;
}

rpg_decimal_marks rpg_fitting_marks(const char *cell) {
  readings both = read_both_ways(cell);
  return (both.fits_point ? RPG_POINT : 0U) | (both.fits_comma ? RPG_COMMA : 0U);
}

void rpg_sheet_find_decimal_mark(rpg_sheet *sheet, const size_t *columns, size_t count) {
  const char *first = NULL;
  for (size_t r = 0; r < sheet->row_count && !sheet->source.decimal_mark; r++) {
    const rpg_sheet_row *row = &sheet->rows[r];
    size_t limit = columns ? count : row->cell_count;
    for (size_t i = 0; i < limit; i++) {
      size_t column = columns ? columns[i] : i;
      if (!columns && !may_show_mark(sheet, column))
        continue;
      const char *cell = rpg_sheet_cell(row, column);
      readings both = read_both_ways(cell);
      char mark = both.fits_point ? '.' : ',';
      if (both.fits_point == both.fits_comma || mark == sheet->decimal_mark)
        continue;
      if (first) {
        rpg_sheet_report(sheet, RPG_LOG_WARNING, row->number, column,
                         "'%s' has another decimal mark than '%s' before it", cell, first);
        sheet->decimal_mark = 0;
        return;
      }
      first = cell;
      sheet->decimal_mark = mark;
    }
  }
}

rpg_cell_kind rpg_sheet_read_number(rpg_sheet *sheet, const rpg_sheet_row *row, size_t column,
                                    rpg_sheet_number *number) {
  const char *cell = rpg_sheet_cell(row, column);
  readings both = read_both_ways(cell);
  bool takes_point = sheet->decimal_mark ? sheet->decimal_mark == '.' : both.fits_point;
  *number = takes_point ? both.with_point : both.with_comma;
  if (!(takes_point ? both.fits_point : both.fits_comma))
    return RPG_CELL_TEXT;
  if (!both.fits_point || !both.fits_comma || sheet->source.decimal_mark ||
      strcmp(both.with_point.plain, both.with_comma.plain) == 0)
    return RPG_CELL_NUMBER;

  /* The delimiter is a hint too: semicolons are used where the comma is the decimal mark. */
  char mark = strchr(both.with_point.plain, '.') ? '.' : ',';
  bool is_known = sheet->decimal_mark || (mark == '.' && sheet->delimiter == ',');
  if (!is_known || (mark == '.' && takes_point && sheet->delimiter == ';'))
    rpg_sheet_report(sheet, is_known ? RPG_LOG_WARNING : RPG_LOG_ERROR, row->number, column,
                     "'%s' is ambiguous: its '%c' %s; give { decimal = \",\" } or "
                     "{ decimal = \".\" }",
                     cell, mark,
                     is_known ? "is taken to mark decimals" : "may mark decimals or thousands");
  return is_known ? RPG_CELL_NUMBER : RPG_CELL_AMBIGUOUS;
}
