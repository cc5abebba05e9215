/* Guesses a sheet's delimiter, header and row of types from a sample of its first rows. */
#include "rpg/internal/utf8.h"
#include "text.h"

#include <assert.h>
#include <string.h>

/* ---- The sample: the first rows under one delimiter, and what kinds of cells they hold ---- */

enum { SAMPLE_ROWS = 100 };

typedef struct row_shape {
  rpg_scanner start;
  size_t cells, filled;
  size_t numbers;
  size_t identifiers; /* cells such as `max_hp` or `MaxHp` */
  size_t lower_case;  /* cells that start with a small ASCII letter */
  size_t spaced;      /* cells with a space between them and the delimiter before */
  size_t wanted;      /* cells that name a column which the caller reads or renames */
  bool is_marked;     /* its first cell starts with `##`, and is in no count but the first two */
} row_shape;

typedef struct row_sample {
  row_shape rows[SAMPLE_ROWS]; /* none is blank */
  size_t count;
} row_sample;

#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define LETTERS SMALL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* `cell` is trimmed. */
static bool looks_like_number(rpg_bytes cell) {
  bool has_digit = false;
  for (const char *at = cell.data, *end = at + cell.size; at < end;) {
    size_t space = rpg_space_length(at);
    at += space;
    uint32_t code = space > 0 ? ' ' : rpg_utf8_next_narrow(&at, end);
    bool is_digit = code >= '0' && code <= '9';
    if (!is_digit && (code >= 0x80 || !strchr(has_digit ? "+-.,%' eE" : "+-., ", (int)code)))
      return false;
    has_digit |= is_digit;
  }
  return has_digit;
}

bool rpg_is_row_marker(rpg_bytes cell) { return cell.size >= 2 && memcmp(cell.data, "##", 2) == 0; }

static bool is_identifier(rpg_bytes cell) {
  for (size_t i = 0; i < cell.size; i++)
    if (!strchr(i == 0 ? LETTERS : LETTERS "0123456789.[]", cell.data[i]))
      return false;
  return true;
}

static row_shape measure_row(rpg_scanner *scanner, const rpg_sheet_source *source) {
  row_shape shape = {.start = *scanner};
  rpg_row_cursor row = {*scanner, false};
  for (; !row.has_ended; shape.cells++) {
    shape.spaced += shape.cells > 0 && *row.scanner.at == ' ';
    rpg_bytes cell = rpg_next_in_row(&row);
    shape.filled += cell.size > 0;
    if (shape.cells == 0 && rpg_is_row_marker(cell)) {
      shape.is_marked = true;
    } else if (cell.size > 0) {
      shape.numbers += looks_like_number(cell);
      shape.identifiers += is_identifier(cell);
      shape.lower_case += strchr(SMALL_LETTERS, *cell.data) != NULL;
      shape.wanted += rpg_spells_one_of(cell, source->columns) ||
                      rpg_find_column_option(source->renames, cell) != NULL;
    }
  }
  /* A row of data that repeats a column's name, as "Key,Key" does, must not beat the header. */
  const size_t most_wanted = source->columns.count + source->renames.count;
  shape.wanted = shape.wanted < most_wanted ? shape.wanted : most_wanted;
  *scanner = row.scanner;
  return shape;
}

static void take_sample(row_sample *sample, rpg_scanner scanner, const rpg_sheet_source *source) {
  sample->count = 0;
  while (sample->count < SAMPLE_ROWS && *scanner.at) {
    sample->rows[sample->count] = measure_row(&scanner, source);
    sample->count += sample->rows[sample->count].filled > 0;
  }
}

/* ---- The heading ----
 * That is the header and the rows around it that describe the columns: captions for people, types,
 * export flags, and rows that are marked with `##`.
 *
 * A row of data must never be taken for part of the heading, and `int` and `str` are also stats. So
 * most rows are recognised by a contrast: they have words over a column of numbers. */

/* Indexes into a sample. */
typedef struct heading_rows {
  size_t header, last;
  size_t types; /* SIZE_MAX if there is no such row */
} heading_rows;

/* How far a part of the heading lies from the header at most, and how many rows show a column's
 * kind. */
enum { REACH = 4, ROWS_EXAMINED = 24 };

#define NO_ROW SIZE_MAX
#define WORDS(array) ((rpg_text_list){array, sizeof(array) / sizeof *(array)})

static rpg_row_cursor cursor_at(const row_sample *sample, size_t index) {
  assert(index < sample->count);
  return (rpg_row_cursor){sample->rows[index].start, false};
}

static size_t cells_beside_marker(const row_shape *row) { return row->filled - row->is_marked; }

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
  rpg_row_cursor rows[ROWS_EXAMINED];
  size_t count;
} columns_below;

typedef struct column_counts {
  size_t numbers, words;
} column_counts;

static columns_below look_from(const row_sample *sample, size_t index) {
  columns_below below = {.count = 0};
  for (; index < sample->count && below.count < ROWS_EXAMINED; index++)
    if (!sample->rows[index].is_marked)
      below.rows[below.count++] = cursor_at(sample, index);
  return below;
}

static column_counts next_column(columns_below *below) {
  column_counts counts = {0};
  for (size_t i = 0; i < below->count; i++) {
    rpg_bytes cell = rpg_next_in_row(&below->rows[i]);
    bool is_number = looks_like_number(cell);
    counts.numbers += is_number;
    counts.words += cell.size > 0 && !is_number;
  }
  return counts;
}

/* ---- Kinds of rows ---- */

static bool has_marker(const row_sample *sample, size_t index, const char *marker) {
  rpg_row_cursor row = cursor_at(sample, index);
  return rpg_spells_key(rpg_next_in_row(&row), marker);
}

/* Most cells name types, and numbers stand below a type of numbers. Where none does, all cells name
 * types, and one is `string`, which is no word of a game's. */
static bool holds_types(const row_sample *sample, size_t index) {
  const row_shape *shape = &sample->rows[index];
  if (shape->numbers > 0)
    return false;
  if (has_marker(sample, index, "##type"))
    return true;
  size_t types = 0;
  bool is_confirmed = false;
  bool has_string = false;
  columns_below below = look_from(sample, index + 1);
  for (rpg_row_cursor row = cursor_at(sample, index); !row.has_ended;) {
    rpg_bytes cell = rpg_next_in_row(&row);
    type_kind kind = kind_of_type(cell);
    column_counts counts = next_column(&below);
    types += kind != NO_TYPE;
    is_confirmed |= kind == NUMBER_TYPE && counts.numbers > 0;
    has_string |= rpg_spells_key(cell, "string");
  }
  size_t cells = cells_beside_marker(shape);
  return is_confirmed ? 2 * types > cells : types == cells && has_string && cells > 1;
}

/* Whether the client or the server gets each column. */
static bool holds_export_flags(const row_sample *sample, size_t index) {
  static const char *const flags[] = {"c", "s", "cs", "sc", "client", "server", "both", "all"};
  size_t count = 0;
  for (rpg_row_cursor row = cursor_at(sample, index); !row.has_ended;)
    count += rpg_spells_one_of(rpg_next_in_row(&row), WORDS(flags));
  return count > 1 && count == cells_beside_marker(&sample->rows[index]);
}

/* It has no numbers, and words in most of the columns whose type is a number. */
static bool contradicts_types(const row_sample *sample, size_t index, size_t types) {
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

static bool holds_field_names(const row_shape *row) {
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
static bool names_captioned_columns(const row_sample *sample, size_t index) {
  const row_shape *shape = &sample->rows[index];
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

/* ---- Choosing the rows of the heading ---- */

/* Only rows without numbers lie between it and the header. */
static size_t find_types(const row_sample *sample, size_t first, bool is_header) {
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
static int rank_as_header(const row_sample *sample, size_t index, size_t types) {
  const row_shape *row = &sample->rows[index];
  if (2 * cells_beside_marker(row) <= cells_beside_marker(&sample->rows[types]) ||
      holds_export_flags(sample, index))
    return 0;
  size_t cells = cells_beside_marker(row);
  return 4 * row->identifiers < 3 * cells ? 1 : 2 * row->lower_case > cells ? 3 : 2;
}

/* The best row above the types, the nearest of equals; or the row below, if that is better than
 * captions and cannot be data. */
static size_t header_beside(const row_sample *sample, size_t types) {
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

static size_t header_without_types(const row_sample *sample, size_t first) {
  for (size_t index = first + 1; index < sample->count && index <= first + 2; index++) {
    if (sample->rows[index].numbers > 0)
      break;
    if (!sample->rows[index].is_marked && names_captioned_columns(sample, index))
      return index;
  }
  return first;
}

static size_t find_marked_header(const row_sample *sample, size_t first) {
  for (size_t index = 0; index < sample->count && index <= first + REACH; index++)
    if (sample->rows[index].cells > 1 && has_marker(sample, index, "##var"))
      return index;
  return NO_ROW;
}

static bool continues_heading(const row_sample *sample, const heading_rows *heading) {
  size_t index = heading->last + 1;
  if (index == sample->count)
    return false;
  const row_shape *row = &sample->rows[index];
  if (row->is_marked)
    return row->numbers == 0 && sample->rows[heading->header].cells > 1;
  return heading->types != NO_ROW && index <= heading->types + 2 &&
         (holds_export_flags(sample, index) || contradicts_types(sample, index, heading->types));
}

/* `first` is the first row below the titles. With `is_header` it is known to be the header. */
static heading_rows find_heading(const row_sample *sample, size_t first, bool is_header) {
  size_t header = is_header ? first : find_marked_header(sample, first);
  size_t types =
      header != NO_ROW ? find_types(sample, header, true) : find_types(sample, first, false);
  if (header == NO_ROW && types != NO_ROW)
    header = header_beside(sample, types);
  if (header == NO_ROW) {
    header = header_without_types(sample, first);
    types = NO_ROW;
  }
  heading_rows heading = {header, types != NO_ROW && types > header ? types : header, types};
  while (continues_heading(sample, &heading))
    heading.last++;
  return heading;
}

/* ---- The delimiter and the first row below the titles ---- */

/* What a sheet is under one delimiter. */
typedef struct candidate {
  rpg_scanner start;
  row_shape header;
  size_t header_index; /* in the sample */
  size_t split_rows;   /* from the header on, those that the delimiter divides */
} candidate;

static size_t words_in(const row_shape *row) { return row->filled - row->numbers; }

/* A title fills at most half as many cells as the fullest row; or else the next fuller row is all
 * words, and heads rows with numbers that the title is too short for as well. */
static bool is_title(const row_shape *rows, size_t count, size_t fullest) {
  if (2 * rows[0].filled <= fullest)
    return true;
  bool has_met_header = false;
  for (size_t i = 1; i < count; i++) {
    bool is_fuller = rows[i].filled > rows[0].filled;
    if (rows[i].numbers > 0 && (is_fuller || !has_met_header))
      return has_met_header;
    has_met_header |= is_fuller;
  }
  return false;
}

/* The row that names most of the wanted columns, or else the first below the titles. */
static size_t find_header(const row_sample *sample) {
  const row_shape *rows = sample->rows;
  size_t header = 0;
  size_t fullest = 0;
  for (size_t i = 0; i < sample->count; i++) {
    fullest = rows[i].filled > fullest ? rows[i].filled : fullest;
    header = rows[i].wanted > rows[header].wanted ? i : header;
  }
  if (rows[header].wanted == 0)
    while (header + 1 < sample->count && is_title(rows + header, sample->count - header, fullest))
      header++;
  return header;
}

/* A first row of one cell is a table's title, or else the header of a single column whose texts
 * hold the delimiter. A table has tabs or numbers, or is set apart from its title, or has even rows
 * that do not read as sentences. */
static bool is_table_below_title(const row_sample *sample, size_t index) {
  const row_shape *header = &sample->rows[index];
  size_t below = sample->count - index - 1;
  size_t uneven = 0;
  size_t with_numbers = 0;
  for (const row_shape *row = header + 1; row <= header + below; row++) {
    uneven += row->cells != header->cells;
    with_numbers += row->cells > 1 && row->numbers > 0;
  }
  char delimiter = header->start.delimiter;
  bool has_numbers = header->numbers == 0 && with_numbers > 0 && 2 * with_numbers >= below;
  if (delimiter == '\t' || has_numbers ||
      (below > 0 && header->start.row > header[-1].start.row + 1))
    return true;
  bool has_mixed_case = header->lower_case > 0 && header->lower_case < header->filled;
  bool is_sentence =
      header->spaced > 0 && (delimiter == ';' || (delimiter == ',' && has_mixed_case));
  return (below > 0 || header->cells > 2) && 3 * uneven <= below && !is_sentence;
}

static rpg_scanner move_to_row(rpg_scanner scanner, size_t row) {
  while (scanner.row < row && *scanner.at)
    rpg_scan_cell(&scanner);
  return scanner;
}

static candidate try_delimiter(rpg_scanner scanner, const rpg_sheet_source *source,
                               row_sample *sample) {
  candidate found = {.start = move_to_row(scanner, source->header_row)};
  take_sample(sample, found.start, source);
  if (sample->count == 0)
    return found;
  const row_shape *rows = sample->rows;
  size_t header = source->header_row > 0 ? 0 : find_header(sample);
  bool is_named = source->header_row > 0 || rows[header].wanted > 0;
  found.header = rows[0];
  if (!is_named && words_in(&rows[header]) == 0)
    return found;
  if (!is_named && header > 0 && rows[0].cells == 1 && !is_table_below_title(sample, header))
    return found;
  found.header = rows[header];
  found.header_index = header;
  for (size_t i = header; i < sample->count && rows[header].cells > 1; i++)
    found.split_rows += rows[i].cells > 1;
  return found;
}

static bool is_better(const candidate *other, const candidate *best) {
  if (other->header.wanted != best->header.wanted)
    return other->header.wanted > best->header.wanted;
  if (other->split_rows != best->split_rows)
    return other->split_rows > best->split_rows;
  return best->split_rows > 0 && other->header.filled > best->header.filled;
}

/* Excel takes a first line of "sep=;" for the delimiter, and does not show it as a row. */
static bool names_delimiter(const char *text) {
  return strncmp(text, "sep=", 4) == 0 && text[4] && strchr(",;\t|", text[4]) && text[5] == '\n';
}

static candidate choose_delimiter(const char *text, const rpg_sheet_source *source,
                                  row_sample *sample) {
  if (names_delimiter(text))
    return try_delimiter((rpg_scanner){text + 6, text[4], 1}, source, sample);
  candidate best = try_delimiter((rpg_scanner){text, '\n', 1}, source, sample);
  /* Of equals the first stays: a comma is the likeliest to be part of a cell. */
  for (const char *delimiter = "\t;,|"; *delimiter; delimiter++) {
    candidate other = try_delimiter((rpg_scanner){text, *delimiter, 1}, source, sample);
    if (is_better(&other, &best))
      best = other;
  }
  return best;
}

rpg_layout rpg_find_layout(const char *text, const rpg_sheet_source *source) {
  row_sample sample;
  candidate best = choose_delimiter(text, source, &sample);
  take_sample(&sample, best.start, source);
  if (sample.count == 0 ||
      (source->header_row > 0 && sample.rows[0].start.row != source->header_row))
    return (rpg_layout){.header.at = ""};
  bool is_named = source->header_row > 0 || best.header.wanted > 0;
  heading_rows heading = find_heading(&sample, best.header_index, is_named);
  const row_shape *header = &sample.rows[heading.header];
  rpg_layout layout = {.header = header->start,
                       .first_data_row = sample.rows[heading.last].start.row + 1,
                       .is_marked = header->is_marked && header->cells > 1};
  if (source->has_skip)
    layout.first_data_row = header->start.row + 1 + source->skip;
  if (heading.types < sample.count && sample.rows[heading.types].start.row < layout.first_data_row)
    layout.types = sample.rows[heading.types].start;
  return layout;
}
