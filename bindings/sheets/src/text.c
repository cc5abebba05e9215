#include "text.h"

#include "rpg/internal/utf8.h"

size_t rpg_space_length(const char *text) {
  /* No-break, thin, zero-width, narrow no-break, ideographic; and a stray byte-order mark. */
  static const char *const wide[] = {"\xC2\xA0",     "\xE2\x80\x89", "\xE2\x80\x8B",
                                     "\xE2\x80\xAF", "\xE3\x80\x80", "\xEF\xBB\xBF"};
  if ((unsigned char)*text < 0x80)
    return *text == ' ' || *text == '\t' || *text == '\n';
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
  for (size_t i = 0; i < keys.count; i++)
    if (rpg_compare_headers(text, rpg_bytes_of(keys.items[i])) == 0)
      return true;
  return false;
}

bool rpg_spells_key(rpg_bytes text, const char *key) {
  return rpg_spells_one_of(text, (rpg_text_list){&key, 1});
}
