#include "layout.h"

#include "heading.h"
#include "text.h"

/* What a sheet is under one delimiter. */
typedef struct candidate {
  rpg_scanner start;
  rpg_row_shape header;
  size_t header_index; /* in the sample */
  size_t split_rows;   /* from the header on, those that the delimiter divides */
} candidate;

static size_t words_in(const rpg_row_shape *row) { return row->filled - row->numbers; }

/* A title fills at most half as many cells as the fullest row; or else the next fuller row is all
 * words, and heads rows with numbers that the title is too short for as well. */
static bool is_title(const rpg_row_shape *rows, size_t count, size_t fullest) {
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
static size_t find_header(const rpg_sample *sample) {
  const rpg_row_shape *rows = sample->rows;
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
static bool is_table_below_title(const rpg_sample *sample, size_t index) {
  const rpg_row_shape *header = &sample->rows[index];
  size_t below = sample->count - index - 1;
  size_t uneven = 0;
  size_t with_numbers = 0;
  for (const rpg_row_shape *row = header + 1; row <= header + below; row++) {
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
                               rpg_sample *sample) {
  candidate found = {.start = move_to_row(scanner, source->header_row)};
  rpg_take_sample(sample, found.start, source);
  if (sample->count == 0)
    return found;
  const rpg_row_shape *rows = sample->rows;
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
                                  rpg_sample *sample) {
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
  rpg_sample sample;
  candidate best = choose_delimiter(text, source, &sample);
  rpg_take_sample(&sample, best.start, source);
  if (sample.count == 0 ||
      (source->header_row > 0 && sample.rows[0].start.row != source->header_row))
    return (rpg_layout){.header.at = ""};
  bool is_named = source->header_row > 0 || best.header.wanted > 0;
  rpg_heading heading = rpg_find_heading(&sample, best.header_index, is_named);
  const rpg_row_shape *header = &sample.rows[heading.header];
  rpg_layout layout = {.header = header->start,
                       .first_data_row = sample.rows[heading.last].start.row + 1,
                       .is_marked = header->is_marked && header->cells > 1};
  if (source->has_skip)
    layout.first_data_row = header->start.row + 1 + source->skip;
  if (heading.types < sample.count && sample.rows[heading.types].start.row < layout.first_data_row)
    layout.types = sample.rows[heading.types].start;
  return layout;
}
