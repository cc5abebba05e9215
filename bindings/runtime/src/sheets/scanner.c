#include "sheets/scanner.h"

#include "sheets/text.h"

#include <string.h>

/* The rows that the layout is judged by. */
enum { SAMPLE_ROWS = 100 };

/* ---- Cells ---- */

static bool ends_cell(const rpg_scanner *scanner, const char *at) {
  return *at == scanner->delimiter || *at == '\n' || *at == '\0';
}

static const char *skip_spaces(const rpg_scanner *scanner, const char *at) {
  while (!ends_cell(scanner, at) && rpg_space_length(at) > 0)
    at += rpg_space_length(at);
  return at;
}

static const char *skip_to_end_of_cell(const rpg_scanner *scanner, const char *at) {
  while (!ends_cell(scanner, at))
    at++;
  return at;
}

static const char *find_closing_quote(const char *opening) {
  const char *quote = strchr(opening + 1, '"');
  while (quote && quote[1] == '"')
    quote = strchr(quote + 2, '"');
  return quote;
}

rpg_raw_cell rpg_scan_cell(rpg_scanner *scanner) {
  const char *start = skip_spaces(scanner, scanner->at);
  const char *end = skip_to_end_of_cell(scanner, start);
  rpg_raw_cell cell = {.text = {start, (size_t)(end - start)}};
  if (*start == '"') {
    const char *closing = find_closing_quote(start);
    const char *after = closing ? skip_spaces(scanner, closing + 1) : NULL;
    cell.is_quoted = after && ends_cell(scanner, after);
    if (cell.is_quoted) {
      cell.text = (rpg_bytes){start + 1, (size_t)(closing - start - 1)};
      end = after;
    } else if (!closing || closing > end) { /* else it only begins with a quotation */
      cell.fault = "the quote that opens this cell is not closed at its end";
    }
  }
  cell.text = rpg_trim(cell.text);
  cell.ends_row = *end == '\n' || *end == '\0';
  scanner->at = end + (*end != '\0');
  scanner->row += cell.ends_row;
  return cell;
}

/* ---- The layout ---- */

typedef struct row_shape {
  rpg_scanner start;
  size_t cells, filled;
  size_t words;  /* cells that are no numbers */
  size_t wanted; /* cells that name a column the caller reads */
} row_shape;

static row_shape measure_row(rpg_scanner *scanner, rpg_text_list columns) {
  row_shape shape = {.start = *scanner};
  for (rpg_raw_cell cell = {0}; !cell.ends_row; shape.cells++) {
    cell = rpg_scan_cell(scanner);
    bool is_word = false;
    for (size_t i = 0; i < cell.text.size && !is_word; i++)
      is_word = !strchr("0123456789+-.,% ", cell.text.data[i]);
    shape.filled += cell.text.size > 0;
    shape.words += is_word;
    shape.wanted += is_word && rpg_spells_one_of(cell.text, columns);
  }
  return shape;
}

typedef struct layout {
  row_shape header;
  size_t split_rows; /* from the header on, those that the delimiter divides */
} layout;

/* A title fills at most half as many cells as the fullest row; or else the next fuller row is all
 * words, and heads rows with numbers that the title is too short for as well. */
static bool is_title(const row_shape *rows, size_t count, size_t fullest) {
  if (2 * rows[0].filled <= fullest)
    return true;
  bool has_met_header = false;
  for (size_t i = 1; i < count; i++) {
    bool is_fuller = rows[i].filled > rows[0].filled;
    if (rows[i].words < rows[i].filled && (is_fuller || !has_met_header))
      return has_met_header;
    has_met_header |= is_fuller;
  }
  return false;
}

/* The header is the row that names most of the wanted columns, or else the first below titles. */
static layout try_delimiter(rpg_scanner scanner, rpg_text_list columns) {
  row_shape rows[SAMPLE_ROWS];
  size_t count = 0;
  size_t fullest = 0;
  size_t header = 0;
  while (count < SAMPLE_ROWS && *scanner.at) {
    rows[count] = measure_row(&scanner, columns);
    fullest = rows[count].filled > fullest ? rows[count].filled : fullest;
    header = rows[count].wanted > rows[header].wanted ? count : header;
    count += rows[count].filled > 0;
  }
  if (count == 0)
    return (layout){.header.start = scanner};
  if (rows[header].wanted == 0)
    while (header + 1 < count && is_title(rows + header, count - header, fullest))
      header++;
  if (rows[header].words == 0)
    return (layout){.header = rows[0]};
  layout found = {.header = rows[header]};
  for (size_t i = header; i < count; i++)
    found.split_rows += rows[i].cells > 1;
  /* In a sheet of one column, a cell with a comma in it is no header. */
  if (found.header.cells <= 2 && found.split_rows <= header)
    found.split_rows = 0;
  return found;
}

static bool is_better(const layout *candidate, const layout *best) {
  if (candidate->header.wanted != best->header.wanted)
    return candidate->header.wanted > best->header.wanted;
  if (candidate->split_rows != best->split_rows)
    return candidate->split_rows > best->split_rows;
  return best->split_rows > 0 && candidate->header.filled > best->header.filled;
}

/* Excel takes a first line of "sep=;" for the delimiter, and does not show it as a row. */
static bool names_delimiter(const char *text) {
  return strncmp(text, "sep=", 4) == 0 && text[4] && strchr(",;\t|", text[4]) && text[5] == '\n';
}

rpg_scanner rpg_scan_to_header(const char *text, rpg_text_list columns) {
  if (names_delimiter(text))
    return try_delimiter((rpg_scanner){text + 6, text[4], 1}, columns).header.start;
  layout best = try_delimiter((rpg_scanner){text, '\n', 1}, columns);
  /* Of equals the first stays: a comma is the likeliest to be part of a cell. */
  for (const char *delimiter = "\t;,|"; *delimiter; delimiter++) {
    layout candidate = try_delimiter((rpg_scanner){text, *delimiter, 1}, columns);
    if (is_better(&candidate, &best))
      best = candidate;
  }
  return best.header.start;
}
