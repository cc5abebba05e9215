#include "scanner.h"

#include "text.h"

#include <string.h>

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
  cell.text = cell.is_quoted ? cell.text : rpg_trim(cell.text);
  cell.ends_row = *end == '\n' || *end == '\0';
  scanner->at = end + (*end != '\0');
  scanner->row += cell.ends_row;
  return cell;
}

rpg_bytes rpg_next_in_row(rpg_row_cursor *row) {
  if (row->has_ended)
    return (rpg_bytes){"", 0};
  rpg_raw_cell cell = rpg_scan_cell(&row->scanner);
  row->has_ended = cell.ends_row;
  return rpg_trim(cell.text);
}
