/* A row of data must never be taken for part of the heading, and `int` and `str` are also stats. So
 * most rows are recognised by a contrast: they have words over a column of numbers. */
#include "heading.h"

#include "text.h"

/* How far a part of the heading lies from the header at most, and how many rows show a column's
 * kind. */
enum { REACH = 4, ROWS_OF_PROOF = 24 };

#define NO_ROW SIZE_MAX
#define WORDS(array) ((rpg_text_list){array, sizeof(array) / sizeof *(array)})

static rpg_row_cursor cursor_at(const rpg_sample *sample, size_t index) {
  return (rpg_row_cursor){sample->rows[index].start, false};
}

static size_t cells_beside_marker(const rpg_row_shape *row) { return row->filled - row->is_marked; }

/* ---- Types ---- */

typedef enum type_kind { NO_TYPE, NUMBER_TYPE, TEXT_TYPE, LIST_TYPE, OTHER_TYPE } type_kind;

/* Such as `int`, `uint32`, `float?`, `int#ref=item`, `string[]` and `list<int>`. */
static type_kind kind_of_type(rpg_bytes cell) {
  static const char *const numbers[] = {"int",  "uint",  "integer", "long",   "ulong", "short",
                                        "byte", "float", "double",  "number", "num",   "decimal"};
  static const char *const texts[] = {"string", "str", "text"};
  static const char *const lists[] = {"list", "array", "arr",  "set",    "map",
                                      "dict", "table", "json", "vector", "vec"};
  static const char *const others[] = {"bool", "boolean", "enum", "date", "datetime"};
  const char *end = cell.data + cell.size;
  const char *start = cell.data + (cell.size > 0 && *cell.data == '(');
  const char *rest = start;
  while (rest < end && (*rest | 0x20) >= 'a' && (*rest | 0x20) <= 'z')
    rest++;
  rpg_bytes word = {start, (size_t)(rest - start)};
  while (rest < end && *rest >= '0' && *rest <= '9')
    rest++;
  if (rest < end && !strchr("[<(?!#&:,|", *rest))
    return NO_TYPE;
  type_kind kind = rpg_spells_one_of(word, WORDS(numbers))  ? NUMBER_TYPE
                   : rpg_spells_one_of(word, WORDS(texts))  ? TEXT_TYPE
                   : rpg_spells_one_of(word, WORDS(lists))  ? LIST_TYPE
                   : rpg_spells_one_of(word, WORDS(others)) ? OTHER_TYPE
                                                            : NO_TYPE;
  return kind != NO_TYPE && rest < end && strchr("[,|", *rest) ? LIST_TYPE : kind;
}

rpg_column_type rpg_declared_type(rpg_bytes cell) {
  static const rpg_column_type types[] = {[NUMBER_TYPE] = RPG_COLUMN_NO_LISTS,
                                          [TEXT_TYPE] = RPG_COLUMN_TEXT,
                                          [LIST_TYPE] = RPG_COLUMN_TEXT,
                                          [OTHER_TYPE] = RPG_COLUMN_ANY};
  return types[kind_of_type(cell)];
}

/* ---- The columns below a row ---- */

typedef struct columns_below {
  rpg_row_cursor rows[ROWS_OF_PROOF];
  size_t count;
} columns_below;

typedef struct column_counts {
  size_t numbers, words;
} column_counts;

static columns_below look_from(const rpg_sample *sample, size_t index) {
  columns_below below = {.count = 0};
  for (; index < sample->count && below.count < ROWS_OF_PROOF; index++)
    if (!sample->rows[index].is_marked)
      below.rows[below.count++] = cursor_at(sample, index);
  return below;
}

static column_counts next_column(columns_below *below) {
  column_counts counts = {0};
  for (size_t i = 0; i < below->count; i++) {
    rpg_bytes cell = rpg_next_in_row(&below->rows[i]);
    bool is_number = rpg_looks_like_number(cell);
    counts.numbers += is_number;
    counts.words += cell.size > 0 && !is_number;
  }
  return counts;
}

/* ---- Kinds of rows ---- */

static bool has_marker(const rpg_sample *sample, size_t index, const char *marker) {
  rpg_row_cursor row = cursor_at(sample, index);
  return rpg_spells_key(rpg_next_in_row(&row), marker);
}

/* Most cells name types, and numbers stand below a type of numbers. Where none does, all cells name
 * types, and one is `string`, which is no word of a game's. */
static bool holds_types(const rpg_sample *sample, size_t index) {
  const rpg_row_shape *shape = &sample->rows[index];
  if (shape->numbers > 0)
    return false;
  if (has_marker(sample, index, "##type"))
    return true;
  size_t types = 0;
  bool is_borne_out = false;
  bool has_string = false;
  columns_below below = look_from(sample, index + 1);
  for (rpg_row_cursor row = cursor_at(sample, index); !row.has_ended;) {
    rpg_bytes cell = rpg_next_in_row(&row);
    type_kind kind = kind_of_type(cell);
    column_counts counts = next_column(&below);
    types += kind != NO_TYPE;
    is_borne_out |= kind == NUMBER_TYPE && counts.numbers > 0;
    has_string |= rpg_spells_key(cell, "string");
  }
  size_t cells = cells_beside_marker(shape);
  return is_borne_out ? 2 * types > cells : types == cells && has_string && cells > 1;
}

/* Whether the client or the server gets each column. */
static bool holds_export_flags(const rpg_sample *sample, size_t index) {
  static const char *const flags[] = {"c", "s", "cs", "sc", "client", "server", "both", "all"};
  size_t count = 0;
  for (rpg_row_cursor row = cursor_at(sample, index); !row.has_ended;)
    count += rpg_spells_one_of(rpg_next_in_row(&row), WORDS(flags));
  return count > 1 && count == cells_beside_marker(&sample->rows[index]);
}

/* It has no numbers, and words in most of the columns whose type is a number. */
static bool contradicts_types(const rpg_sample *sample, size_t index, size_t types) {
  size_t numeric = 0;
  size_t words = 0;
  rpg_row_cursor row = cursor_at(sample, index);
  for (rpg_row_cursor type = cursor_at(sample, types); !type.has_ended;) {
    bool is_numeric = kind_of_type(rpg_next_in_row(&type)) == NUMBER_TYPE;
    numeric += is_numeric;
    words += rpg_next_in_row(&row).size > 0 && is_numeric;
  }
  return sample->rows[index].numbers == 0 && words > 0 && 2 * words >= numeric;
}

static bool holds_field_names(const rpg_row_shape *row) {
  return row->identifiers > 0 && row->identifiers == cells_beside_marker(row);
}

static bool has_foreign_letter(rpg_bytes text) {
  for (size_t i = 0; i < text.size; i++)
    if ((unsigned char)text.data[i] >= 0x80)
      return true;
  return false;
}

/* As `hp` is of "Max HP". */
static bool is_word_of(rpg_bytes name, rpg_bytes caption) {
  if (name.size == 0 || name.size > caption.size)
    return false;
  rpg_bytes ending = {caption.data + caption.size - name.size, name.size};
  return rpg_compare_headers(name, ending) == 0 ||
         (caption.data[name.size] == ' ' &&
          rpg_compare_headers(name, (rpg_bytes){caption.data, name.size}) == 0);
}

/* Without a row of types to tell, field names could be a first row of data: `ghost,none` over
 * `wolf,5`. So they must also read as field names of the captions above them. */
static bool names_captioned_columns(const rpg_sample *sample, size_t index) {
  const rpg_row_shape *shape = &sample->rows[index];
  if (!holds_field_names(shape) || 2 * shape->filled <= shape[-1].filled)
    return false;
  size_t numeric = 0;
  size_t echoes = 0;
  bool has_id = false;
  bool has_name = false;
  bool has_twins = false;
  bool is_translated = false;
  rpg_bytes previous = {"", 0};
  rpg_row_cursor captions = cursor_at(sample, index - 1);
  columns_below below = look_from(sample, index + 1);
  for (rpg_row_cursor row = cursor_at(sample, index); !row.has_ended;) {
    rpg_bytes name = rpg_next_in_row(&row);
    rpg_bytes caption = rpg_next_in_row(&captions);
    column_counts counts = next_column(&below);
    if (name.size > 0 && counts.numbers > counts.words) {
      numeric++;
      has_twins |= rpg_compare_headers(name, previous) == 0;
      previous = name;
    }
    echoes += is_word_of(name, caption);
    has_id |= rpg_spells_key(name, "id");
    has_name |= rpg_spells_key(name, "name");
    is_translated |= has_foreign_letter(caption);
  }
  if (numeric == 0)
    return is_translated && (has_id || has_name);
  return has_id || has_name || 2 * echoes > shape->filled ||
         (is_translated && numeric > 1 && !has_twins);
}

/* ---- The whole ---- */

/* Only rows without numbers lie between it and the header. */
static size_t find_types(const rpg_sample *sample, size_t first, bool is_header) {
  size_t index = first > 0 && !is_header ? first - 1 : first + is_header;
  for (; index < sample->count && index <= first + REACH; index++) {
    if (holds_types(sample, index))
      return index;
    if (index > first && sample->rows[index].numbers > 0 && !sample->rows[index].is_marked)
      break;
  }
  return NO_ROW;
}

/* Field names go before captions, and `max_hp` before `MaxHp`. 0 is no header at all. */
static int rank_as_header(const rpg_sample *sample, size_t index, size_t types) {
  const rpg_row_shape *row = &sample->rows[index];
  if (2 * cells_beside_marker(row) <= cells_beside_marker(&sample->rows[types]) ||
      holds_export_flags(sample, index))
    return 0;
  size_t cells = cells_beside_marker(row);
  return 4 * row->identifiers < 3 * cells ? 1 : 2 * row->lower_case > cells ? 3 : 2;
}

/* The best row above the types, the nearest of equals; or the row below, if that is better than
 * captions and cannot be data. */
static size_t header_beside(const rpg_sample *sample, size_t types) {
  size_t header = NO_ROW;
  int best = 0;
  for (size_t index = types > REACH ? types - REACH : 0; index < types; index++) {
    int rank = rank_as_header(sample, index, types);
    header = rank > 0 && rank >= best ? index : header;
    best = rank > best ? rank : best;
  }
  size_t below = types + 1;
  bool is_below = best < 2 && below < sample->count && contradicts_types(sample, below, types) &&
                  rank_as_header(sample, below, types) > best;
  return is_below ? below : header;
}

static size_t header_without_types(const rpg_sample *sample, size_t first) {
  for (size_t index = first + 1; index < sample->count && index <= first + 2; index++) {
    if (sample->rows[index].numbers > 0)
      break;
    if (!sample->rows[index].is_marked && names_captioned_columns(sample, index))
      return index;
  }
  return first;
}

static size_t find_marked_header(const rpg_sample *sample, size_t first) {
  for (size_t index = 0; index < sample->count && index <= first + REACH; index++)
    if (sample->rows[index].cells > 1 && has_marker(sample, index, "##var"))
      return index;
  return NO_ROW;
}

static bool continues_heading(const rpg_sample *sample, const rpg_heading *heading) {
  size_t index = heading->last + 1;
  if (index == sample->count)
    return false;
  const rpg_row_shape *row = &sample->rows[index];
  if (row->is_marked)
    return row->numbers == 0 && sample->rows[heading->header].cells > 1;
  return heading->types != NO_ROW && index <= heading->types + 2 &&
         (holds_export_flags(sample, index) || contradicts_types(sample, index, heading->types));
}

rpg_heading rpg_find_heading(const rpg_sample *sample, size_t first, bool is_header) {
  size_t header = is_header ? first : find_marked_header(sample, first);
  size_t types =
      header != NO_ROW ? find_types(sample, header, true) : find_types(sample, first, false);
  if (header == NO_ROW && types != NO_ROW)
    header = header_beside(sample, types);
  if (header == NO_ROW) {
    header = header_without_types(sample, first);
    types = NO_ROW;
  }
  rpg_heading heading = {header, types != NO_ROW && types > header ? types : header, types};
  while (continues_heading(sample, &heading))
    heading.last++;
  return heading;
}
