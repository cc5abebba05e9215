/* Reading numbers, finding the decimal mark, and telling lists from numbers. */
#include "numbers.h"

#include "rpg/internal/sheets.h"
#include "rpg/internal/utf8.h"
#include "text.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* The room kept in a plain number for its exponent. */
enum { EXPONENT_ROOM = 16, LONGEST_NUMBER = RPG_PLAIN_NUMBER_SIZE - EXPONENT_ROOM, GROUP = 3 };

/* A set of decimal marks. */
enum { RPG_POINT = 1, RPG_COMMA = 2 };
typedef unsigned decimal_marks;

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
  assert(text.out - number->plain <= LONGEST_NUMBER);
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
  if (!*cell)
    return both;
  both.fits_point = read_with_mark(cell, '.', &both.with_point);
  both.fits_comma = read_with_mark(cell, ',', &both.with_comma);
  return both;
}

rpg_lone_cell rpg_sheets_read_lone_cell(const char *text, rpg_number *number) {
  const readings both = read_both_ways(text);
  const char *plain = both.fits_point ? both.with_point.plain : both.with_comma.plain;
  if (!both.fits_point && !both.fits_comma)
    return RPG_LONE_TEXT;
  if (both.fits_comma && !strchr(plain, '.') && strcmp(plain, both.with_comma.plain) != 0)
    return RPG_LONE_AMBIGUOUS;
  return rpg_number_parse(plain, strlen(plain), number) ? RPG_LONE_NUMBER : RPG_LONE_OUT_OF_RANGE;
}

static bool may_show_mark(const rpg_sheet *sheet, size_t column) {
  return rpg_sheet_reads_column(sheet, column) && sheet->types[column] != RPG_COLUMN_TEXT &&
         sheet->types[column] != RPG_COLUMN_LISTS;
}

/* The marks under which the cell is a number. */
static decimal_marks fitting_marks(const char *cell) {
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

/* ---- Lists: one cell ---- */

typedef struct list_shape {
  size_t items;
  size_t first_width;
  bool has_comma, has_space;
  bool has_fraction, has_padding; /* an item such as `2.5`; such as `05` */
  bool has_uneven_widths;
  bool starts_with_zero, has_other_digit;
} list_shape;

typedef struct characters {
  const char *at, *end;
  uint32_t current; /* 0 at the end */
} characters;

/* A no-break space stays as it is: spreadsheets group digits with it, and nobody types it in a
 * list. */
static void advance(characters *text) {
  const char *start = text->at;
  text->current = start < text->end ? rpg_utf8_next_narrow(&text->at, text->end) : 0;
  if (text->current == ' ' && *start == '\xC2')
    text->current = 0xA0;
}

static bool skip_character(characters *text, char wanted) {
  bool is_there = text->current == (uint32_t)wanted;
  if (is_there)
    advance(text);
  return is_there;
}

static size_t skip_digits(characters *text) {
  size_t count = 0;
  for (; text->current >= '0' && text->current <= '9'; count++)
    advance(text);
  return count;
}

static bool skip_item(characters *text, list_shape *shape) {
  skip_character(text, '-');
  bool starts_with_zero = text->current == '0';
  size_t width = skip_digits(text);
  if (shape->items++ == 0) {
    shape->first_width = width;
    shape->starts_with_zero = starts_with_zero;
  }
  shape->has_other_digit |= !starts_with_zero;
  shape->has_padding |= starts_with_zero && width > 1;
  shape->has_uneven_widths |= width != shape->first_width;
  if (width == 0 || !skip_character(text, '.'))
    return width > 0;
  shape->has_fraction = true;
  return skip_digits(text) > 0;
}

static bool skip_separator(characters *text, list_shape *shape) {
  bool is_there = false;
  for (; text->current == ',' || text->current == ' '; advance(text)) {
    is_there = true;
    *(text->current == ',' ? &shape->has_comma : &shape->has_space) = true;
  }
  return is_there;
}

static bool read_list(const char *cell, list_shape *shape) {
  rpg_bytes trimmed = rpg_trim(rpg_bytes_of(cell));
  characters text = {trimmed.data, trimmed.data + trimmed.size, 0};
  *shape = (list_shape){0};
  advance(&text);
  do {
    if (!skip_item(&text, shape))
      return false;
  } while (skip_separator(&text, shape) && text.current != 0);
  return text.current == 0 && shape->items > 1;
}

bool rpg_is_list(const char *cell) {
  list_shape shape;
  return read_list(cell, &shape);
}

/* What a cell says of its column. */
typedef enum evidence {
  NOTHING,
  LIST,     /* `1,2,3` or `1, 2`: it is no number */
  NUMBER,   /* `0,5`, `1,000`, `1,250.5` or `2,5%`: nobody writes a list so */
  EITHER,   /* `2,10` or `1,250`: a number, if the sheet writes its numbers so */
  LIKE_IDS, /* `101,102`: ids have one width, so only its own column can show it to be a number */
  KINDS_OF_EVIDENCE
} evidence;

static evidence evidence_of(const char *cell, decimal_marks marks) {
  enum { SHORTEST_ID = 3 };
  list_shape shape;
  if (!read_list(cell, &shape))
    return marks != 0 && strchr(cell, ',') ? NUMBER : NOTHING;
  if (marks == 0)
    return LIST;
  if (shape.has_fraction || shape.has_padding || (shape.has_comma && shape.has_space) ||
      (shape.starts_with_zero && shape.has_other_digit))
    return NUMBER;
  if (!shape.has_uneven_widths && shape.first_width >= SHORTEST_ID)
    return LIKE_IDS;
  return shape.has_comma ? EITHER : NOTHING;
}

/* ---- Lists: `2,10` and `101,102` can be numbers too, so a column is judged as a whole ---- */

typedef struct column_evidence {
  const rpg_sheet_row *first[KINDS_OF_EVIDENCE]; /* the first row that gives each, or null */
  decimal_marks shown;   /* by the cells that fit only one, and are no lists */
  decimal_marks refused; /* by the cells that can be either */
} column_evidence;

static void gather_evidence(const rpg_sheet *sheet, const rpg_sheet_row *row,
                            column_evidence *columns) {
  for (size_t column = 0; column < row->cell_count; column++) {
    const char *cell = row->cells[column];
    if (!*cell || !rpg_sheet_reads_column(sheet, column) || sheet->types[column] == RPG_COLUMN_TEXT)
      continue;
    column_evidence *found = &columns[column];
    decimal_marks marks = fitting_marks(cell);
    evidence kind = evidence_of(cell, marks);
    found->first[kind] = found->first[kind] ? found->first[kind] : row;
    bool is_in_doubt =
        sheet->types[column] == RPG_COLUMN_ANY && (kind == EITHER || kind == LIKE_IDS);
    if (is_in_doubt)
      found->refused |= ~marks;
    else if (marks != (RPG_POINT | RPG_COMMA))
      found->shown |= marks;
  }
}

/* The marks that the sheet is known to use. Where the comma marks decimals, semicolons divide the
 * cells. */
static decimal_marks marks_in_use(const rpg_sheet *sheet, const column_evidence *columns) {
  if (sheet->source.decimal_mark)
    return sheet->source.decimal_mark == '.' ? RPG_POINT : RPG_COMMA;
  decimal_marks marks = 0;
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    marks |= columns[column].first[LIST] ? 0 : columns[column].shown;
  return marks == 0 && sheet->delimiter == ';' ? RPG_COMMA : marks;
}

/* The row that leaves the column in doubt, or null. */
static const rpg_sheet_row *find_doubt(const column_evidence *found, decimal_marks marks,
                                       bool is_given) {
  if (found->first[LIST])
    return found->first[NUMBER];
  if (found->first[NUMBER])
    return NULL;
  if (found->first[LIKE_IDS])
    return found->first[LIKE_IDS];
  return is_given || (marks & ~found->refused) != 0 ? NULL : found->first[EITHER];
}

void rpg_sheet_find_lists(rpg_sheet *sheet) {
  column_evidence *columns = RPG_SHEET_NEW(sheet, column_evidence, sheet->header.cell_count);
  for (size_t i = 0; i < sheet->row_count; i++)
    gather_evidence(sheet, &sheet->rows[i], columns);
  const decimal_marks marks = marks_in_use(sheet, columns);
  for (size_t column = 0; column < sheet->header.cell_count; column++) {
    if (sheet->types[column] != RPG_COLUMN_ANY)
      continue;
    const column_evidence *found = &columns[column];
    const rpg_sheet_row *doubt = find_doubt(found, marks, sheet->source.decimal_mark != 0);
    sheet->types[column] = doubt || found->first[LIST] ? RPG_COLUMN_LISTS : RPG_COLUMN_NO_LISTS;
    if (doubt)
      rpg_sheet_report(
          sheet, RPG_LOG_ERROR, doubt->number, column,
          "'%.60s' is ambiguous: it may be a list or a number; give { types = { [\"%.60s\"] = "
          "\"text\" } } for lists, or %s for numbers",
          doubt->cells[column], sheet->header.cells[column],
          doubt == found->first[EITHER] ? "{ decimal = \",\" } or { decimal = \".\" }"
                                        : "\"number\"");
  }
}
