/* Trimming, comparing keys, and scanning cells. */
#include "text.h"

#include "rpg/internal/utf8.h"

#include <string.h>

size_t rpg_wide_space_length(const char *text) {
  /* No-break, thin, zero-width, narrow no-break, ideographic; and a stray byte-order mark. */
  static const char *const wide[] = {"\xC2\xA0",     "\xE2\x80\x89", "\xE2\x80\x8B",
                                     "\xE2\x80\xAF", "\xE3\x80\x80", "\xEF\xBB\xBF"};
  for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
    if (strncmp(text, wide[i], strlen(wide[i])) == 0)
      return strlen(wide[i]);
  return 0;
}

rpg_bytes rpg_trim(rpg_bytes text) {
  rpg_bytes trimmed = {text.data, 0};
  for (const char *at = text.data; at < text.data + text.size;) {
    size_t space = rpg_space_length(at);
    if (space == 0 && trimmed.size == 0)
      trimmed.data = at;
    if (space == 0)
      trimmed.size = (size_t)(at + 1 - trimmed.data);
    at += space > 0 ? space : 1;
  }
  return trimmed;
}

/* The capitals of ASCII, Latin-1, Greek and Cyrillic. Each is as long as its small letter. */
static uint32_t lower_case(uint32_t code) {
  static const struct {
    uint32_t first, last, distance;
  } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},
                  {0x391, 0x3A9, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32}};
  for (size_t i = 0; i < sizeof capitals / sizeof *capitals; i++)
    if (code >= capitals[i].first && code <= capitals[i].last)
      return code + capitals[i].distance;
  return code;
}

/* Takes the next character of a trimmed text's key; 0 at the end. */
static uint32_t take_key_character(rpg_bytes *text) {
  const char *at = text->data;
  const char *end = at + text->size;
  while (at < end && rpg_space_length(at) > 0)
    at += rpg_space_length(at);
  uint32_t code = at > text->data ? '_' : at < end ? lower_case(rpg_utf8_next(&at, end)) : 0;
  *text = (rpg_bytes){at, (size_t)(end - at)};
  return code;
}

void rpg_make_key(char *text) {
  for (rpg_bytes rest = rpg_trim(rpg_bytes_of(text)); rest.size > 0;) {
    const char *start = rest.data;
    uint32_t code = take_key_character(&rest);
    if (code < 0x80) {
      *text++ = (char)code;
    } else if (code < 0x800) { /* every small letter of lower_case() has at most two bytes */
      *text++ = (char)(0xC0 | code >> 6);
      *text++ = (char)(0x80 | (code & 0x3F));
    } else {
      while (start < rest.data)
        *text++ = *start++;
    }
  }
  *text = '\0';
}

int rpg_compare_headers(rpg_bytes left, rpg_bytes right) {
  for (;;) {
    uint32_t from_left = take_key_character(&left);
    uint32_t from_right = take_key_character(&right);
    if (from_left != from_right || from_left == 0)
      return (from_left > from_right) - (from_left < from_right);
  }
}

bool rpg_spells_one_of(rpg_bytes text, rpg_text_list keys) {
  text = rpg_trim(text);
  rpg_bytes rest = text;
  const uint32_t initial = take_key_character(&rest);
  for (size_t i = 0; i < keys.count; i++) {
    const char *key = keys.items[i];
    const bool starts_otherwise = *key >= 'a' && *key <= 'z' && (uint32_t)*key != initial;
    if (!starts_otherwise && rpg_compare_headers(text, rpg_bytes_of(key)) == 0)
      return true;
  }
  return false;
}

bool rpg_spells_key(rpg_bytes text, const char *key) {
  return rpg_spells_one_of(text, (rpg_text_list){&key, 1});
}

/* ---- Cutting text into cells ---- */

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
