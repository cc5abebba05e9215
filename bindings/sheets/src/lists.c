#include "lists.h"

#include "numbers.h"
#include "rpg/internal/utf8.h"
#include "text.h"

/* ---- One cell ---- */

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

static bool skip(characters *text, char wanted) {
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
  skip(text, '-');
  bool starts_with_zero = text->current == '0';
  size_t width = skip_digits(text);
  if (shape->items++ == 0) {
    shape->first_width = width;
    shape->starts_with_zero = starts_with_zero;
  }
  shape->has_other_digit |= !starts_with_zero;
  shape->has_padding |= starts_with_zero && width > 1;
  shape->has_uneven_widths |= width != shape->first_width;
  if (width == 0 || !skip(text, '.'))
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

static evidence evidence_of(const char *cell, rpg_decimal_marks marks) {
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

/* ---- Columns ---- */

typedef struct survey {
  const rpg_sheet_row *first[KINDS_OF_EVIDENCE]; /* the first row that gives each, or null */
  rpg_decimal_marks shown;   /* by the cells that fit only one, and are no lists */
  rpg_decimal_marks refused; /* by the cells that can be either */
} survey;

static void survey_row(const rpg_sheet *sheet, const rpg_sheet_row *row, survey *columns) {
  for (size_t column = 0; column < row->cell_count; column++) {
    const char *cell = row->cells[column];
    if (!*cell || !rpg_sheet_reads_column(sheet, column) || sheet->types[column] == RPG_COLUMN_TEXT)
      continue;
    survey *found = &columns[column];
    rpg_decimal_marks marks = rpg_fitting_marks(cell);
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
 * cells; and a single column has no need to. */
static rpg_decimal_marks marks_in_use(const rpg_sheet *sheet, const survey *columns) {
  if (sheet->source.decimal_mark)
    return sheet->source.decimal_mark == '.' ? RPG_POINT : RPG_COMMA;
  rpg_decimal_marks marks = 0;
  for (size_t column = 0; column < sheet->header.cell_count; column++)
    marks |= columns[column].first[LIST] ? 0 : columns[column].shown;
  return marks == 0 && (sheet->delimiter == ';' || sheet->delimiter == '\n') ? RPG_COMMA : marks;
}

/* The row that leaves the column in doubt, or null. */
static const rpg_sheet_row *find_doubt(const survey *found, rpg_decimal_marks marks,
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
  survey *columns = RPG_SHEET_NEW(sheet, survey, sheet->header.cell_count);
  for (size_t i = 0; i < sheet->row_count; i++)
    survey_row(sheet, &sheet->rows[i], columns);
  const rpg_decimal_marks marks = marks_in_use(sheet, columns);
  for (size_t column = 0; column < sheet->header.cell_count; column++) {
    if (sheet->types[column] != RPG_COLUMN_ANY)
      continue;
    const survey *found = &columns[column];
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
