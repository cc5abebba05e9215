#include "sample.h"

#include "rpg/internal/utf8.h"
#include "text.h"

#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define LETTERS SMALL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"

bool rpg_looks_like_number(rpg_bytes cell) {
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

static rpg_row_shape measure_row(rpg_scanner *scanner, const rpg_sheet_source *source) {
  rpg_row_shape shape = {.start = *scanner};
  rpg_row_cursor row = {*scanner, false};
  for (; !row.has_ended; shape.cells++) {
    shape.spaced += shape.cells > 0 && *row.scanner.at == ' ';
    rpg_bytes cell = rpg_next_in_row(&row);
    shape.filled += cell.size > 0;
    if (shape.cells == 0 && rpg_is_row_marker(cell)) {
      shape.is_marked = true;
    } else if (cell.size > 0) {
      shape.numbers += rpg_looks_like_number(cell);
      shape.identifiers += is_identifier(cell);
      shape.lower_case += strchr(SMALL_LETTERS, *cell.data) != NULL;
      shape.wanted += rpg_spells_one_of(cell, source->columns) ||
                      rpg_find_column_option(source->renames, cell) != NULL;
    }
  }
  *scanner = row.scanner;
  return shape;
}

void rpg_take_sample(rpg_sample *sample, rpg_scanner scanner, const rpg_sheet_source *source) {
  sample->count = 0;
  while (sample->count < RPG_SAMPLE_ROWS && *scanner.at) {
    sample->rows[sample->count] = measure_row(&scanner, source);
    sample->count += sample->rows[sample->count].filled > 0;
  }
}
