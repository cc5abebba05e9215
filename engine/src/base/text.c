#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 32 };

/* Makes the text longer, terminates it, and returns where the new bytes go. */
static char *extend(rpg_zone *zone, rpg_text *text, size_t added) {
  const size_t needed = text->length + added + 1;
  if (needed > text->capacity) {
    size_t capacity = text->capacity == 0 ? FIRST_CAPACITY : text->capacity * 2;
    capacity = capacity < needed ? needed : capacity;
    text->bytes = rpg_resize(zone, text->bytes, text->capacity, capacity);
    text->capacity = capacity;
  }
  char *place = text->bytes + text->length;
  place[added] = '\0';
  text->length += added;
  return place;
}

void rpg_text_append(rpg_zone *zone, rpg_text *text, const char *bytes, size_t length) {
  char *place = extend(zone, text, length);
  if (length > 0) {
    memcpy(place, bytes, length);
  }
}

void rpg_text_format(rpg_zone *zone, rpg_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int measured = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  const size_t length = measured < 0 ? 0 : (size_t)measured;
  va_start(arguments, format);
  (void)vsnprintf(extend(zone, text, length), length + 1, format, arguments);
  va_end(arguments);
}

void rpg_text_free(rpg_zone *zone, rpg_text *text) {
  rpg_free(zone, text->bytes, text->capacity);
  *text = (rpg_text){0};
}

/* ---- UTF-8 ---- */

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

uint32_t rpg_utf8_next(const char **cursor, const char *end) {
  static const uint32_t least_by_continuations[] = {0, 0x80, 0x800, 0x10000};
  const uint32_t first = (unsigned char)*(*cursor)++;
  if (first < 0x80) {
    return first;
  }
  const uint32_t malformed = RPG_UTF8_MALFORMED + first;
  const int continuations = 1 + (first >= 0xE0) + (first >= 0xF0);
  if (first < 0xC0 || first >= 0xF8 || end - *cursor < continuations) {
    return malformed;
  }
  uint32_t character = first & (0x3FU >> continuations);
  for (int i = 0; i < continuations; i++) {
    if (!is_continuation((*cursor)[i])) {
      return malformed;
    }
    character = character << 6 | ((unsigned char)(*cursor)[i] & 0x3FU);
  }
  const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < least_by_continuations[continuations] || character >= RPG_UTF8_MALFORMED ||
      is_surrogate) {
    return malformed;
  }
  *cursor += continuations;
  return character;
}

size_t rpg_utf8_clip(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != '\0') {
    length++;
  }
  while (length > 0 && is_continuation(text[length])) {
    length--;
  }
  return length;
}

bool rpg_is_utf8(const char *bytes, size_t length) {
  if (length == 0) {
    return true;
  }
  for (const char *end = bytes + length; bytes < end;) {
    const uint32_t character = rpg_utf8_next(&bytes, end);
    if (character == 0 || character >= RPG_UTF8_MALFORMED) {
      return false;
    }
  }
  return true;
}

static size_t character_width(uint32_t character) {
  /* In order. What is not here takes one column. */
  static const struct {
    uint32_t first, last, width;
  } ranges[] = {
      {0x0300, 0x036F, 0},   /* accents */
      {0x1100, 0x115F, 2},   /* Hangul initials */
      {0x200B, 0x200F, 0},   /* joiners and direction marks */
      {0x2E80, 0x303E, 2},   /* radicals and punctuation */
      {0x3041, 0x3098, 2},   /* hiragana */
      {0x3099, 0x309A, 0},   /* voicing marks */
      {0x309B, 0xA4CF, 2},   /* katakana, ideographs, Yi */
      {0xAC00, 0xD7A3, 2},   /* Hangul syllables */
      {0xF900, 0xFAFF, 2},   /* compatibility ideographs */
      {0xFE00, 0xFE0F, 0},   /* variation selectors */
      {0xFE30, 0xFE6F, 2},   /* vertical and small forms */
      {0xFF01, 0xFF60, 2},   /* full-width forms */
      {0xFFE0, 0xFFE6, 2},   /* full-width signs */
      {0x1F300, 0x1F64F, 2}, /* pictographs and faces */
      {0x1F680, 0x1F6FF, 2}, /* transport and maps */
      {0x1F900, 0x1FAFF, 2}, /* later pictographs */
      {0x20000, 0x3FFFD, 2}, /* rare ideographs */
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges && character >= ranges[i].first; i++) {
    if (character <= ranges[i].last) {
      return ranges[i].width;
    }
  }
  return 1;
}

size_t rpg_text_width(const char *text) {
  size_t width = 0;
  for (const char *end = text + strlen(text); text < end;) {
    width += character_width(rpg_utf8_next(&text, end));
  }
  return width;
}
