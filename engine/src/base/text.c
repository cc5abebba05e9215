/* Growing text, UTF-8, and suggestions for misspelt names. */
#include "base/text.h"

#include "base/number.h"
#include "rpg/internal/script.h"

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
  if (length > 0)
    memcpy(place, bytes, length);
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
  if (first < 0x80)
    return first;
  const uint32_t malformed = RPG_UTF8_MALFORMED + first;
  const int continuations = 1 + (first >= 0xE0) + (first >= 0xF0);
  if (first < 0xC0 || first >= 0xF8 || end - *cursor < continuations)
    return malformed;
  uint32_t character = first & (0x3FU >> continuations);
  for (int i = 0; i < continuations; i++) {
    if (!is_continuation((*cursor)[i]))
      return malformed;
    character = character << 6 | ((unsigned char)(*cursor)[i] & 0x3FU);
  }
  const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < least_by_continuations[continuations] || character >= RPG_UTF8_MALFORMED ||
      is_surrogate)
    return malformed;
  *cursor += continuations;
  return character;
}

uint32_t rpg_utf8_next_narrow(const char **cursor, const char *end) {
  /* Unicode's block of full-width forms repeats printable ASCII, in order. */
  enum { WIDE_FIRST = 0xFF01, WIDE_LAST = 0xFF5E };
  static const struct {
    uint16_t code;
    char narrow;
  } others[] = {
      {0x00A0, ' '},  {0x3000, ' '},  /* no-break and ideographic spaces */
      {0x3001, ','},  {0x3002, '.'},  /* ideographic comma and full stop */
      {0x2018, '\''}, {0x2019, '\''}, /* curved quotes */
      {0x201C, '"'},  {0x201D, '"'},  /* curved double quotes */
      {0x300C, '"'},  {0x300D, '"'},  /* corner brackets */
      {0x300A, '<'},  {0x300B, '>'},  /* double angle brackets */
      {0x2212, '-'},  {0x301C, '~'},  /* minus sign and wave dash */
  };
  const uint32_t code = rpg_utf8_next(cursor, end);
  if (code >= WIDE_FIRST && code <= WIDE_LAST) {
    const uint32_t narrow = code - WIDE_FIRST + '!';
    const bool is_letter = ((narrow | 0x20) >= 'a' && (narrow | 0x20) <= 'z') || narrow == '_';
    return is_letter ? code : narrow;
  }
  for (size_t i = 0; code >= 0x80 && i < sizeof others / sizeof *others; i++)
    if (others[i].code == code)
      return (uint32_t)others[i].narrow;
  return code;
}

size_t rpg_utf8_clip(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != '\0')
    length++;
  while (length > 0 && is_continuation(text[length]))
    length--;
  return length;
}

bool rpg_is_utf8(const char *bytes, size_t length) {
  if (length == 0)
    return true;
  for (const char *end = bytes + length; bytes < end;)
    if ((signed char)*bytes > 0) /* ASCII, but not zero */
      bytes++;
    else if (*bytes == '\0' || rpg_utf8_next(&bytes, end) >= RPG_UTF8_MALFORMED)
      return false;
  return true;
}

bool rpg_is_separator(char byte) {
  return byte != '\0' && strchr(" \t\n\v\f\r!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", byte) != NULL;
}

void rpg_text_append_identifier(rpg_zone *zone, rpg_text *text, const char *name) {
  rpg_text_append(zone, text, "_", *name >= '0' && *name <= '9');
  for (; *name != '\0'; name++)
    rpg_text_append(zone, text, rpg_is_separator(*name) ? "_" : name, 1);
}

/* ---- Suggestions, by edit distance ---- */

enum { MOST_EDITS = 3 };

/* A word's characters, with ASCII in lower case. */
typedef struct spelling {
  uint32_t characters[RPG_MAX_NAME_LENGTH];
  size_t length;
} spelling;

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

/* False for what is too long to be a name. */
static bool spell(const char *text, spelling *word) {
  const char *end = text + rpg_utf8_clip(text, RPG_MAX_NAME_LENGTH);
  word->length = 0;
  while (text < end) {
    const uint32_t character = rpg_utf8_next(&text, end);
    const bool is_upper = character >= 'A' && character <= 'Z';
    word->characters[word->length++] = is_upper ? character - 'A' + 'a' : character;
  }
  return *end == '\0';
}

/* One edit in three characters, and one in a word of two. */
static size_t edits_allowed(size_t length) {
  return length == 2 ? 1 : rpg_lesser_size(length / 3, MOST_EDITS);
}

/* The insertions, deletions, replacements and swaps of neighbours that turn one into the other.
 * It gives up, with something above `limit`, as soon as there must be more. */
static size_t count_edits(const spelling *from, const spelling *to, size_t limit) {
  if (larger(from->length, to->length) - rpg_lesser_size(from->length, to->length) > limit)
    return limit + 1;
  uint16_t rows[3][RPG_MAX_NAME_LENGTH + 1] = {{0}};
  for (size_t j = 0; j <= to->length; j++)
    rows[0][j] = (uint16_t)j;
  const uint32_t *a = from->characters;
  const uint32_t *b = to->characters;
  for (size_t i = 1; i <= from->length; i++) {
    uint16_t *row = rows[i % 3];
    const uint16_t *above = rows[(i + 2) % 3];
    const uint16_t *two_above = rows[(i + 1) % 3];
    row[0] = (uint16_t)i;
    size_t least = i;
    for (size_t j = 1; j <= to->length; j++) {
      size_t edits = rpg_lesser_size(above[j], row[j - 1]) + 1;
      edits = rpg_lesser_size(edits, (size_t)above[j - 1] + (size_t)(a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        edits = rpg_lesser_size(edits, (size_t)two_above[j - 2] + 1);
      row[j] = (uint16_t)edits;
      least = rpg_lesser_size(least, edits);
    }
    if (least > limit)
      return least;
  }
  return rows[from->length % 3][to->length];
}

rpg_speller rpg_speller_start(const char *word) { return (rpg_speller){word, NULL, SIZE_MAX}; }

void rpg_speller_offer(rpg_speller *speller, const char *candidate) {
  /* The word itself would be no advice. */
  if (speller == NULL || speller->word == NULL || candidate == NULL ||
      strcmp(speller->word, candidate) == 0)
    return;
  spelling written;
  spelling known;
  if (!spell(speller->word, &written) || !spell(candidate, &known))
    return;
  const size_t allowed = edits_allowed(larger(written.length, known.length));
  const size_t edits = count_edits(&written, &known, allowed);
  if (edits <= allowed && edits < speller->distance) {
    speller->best = candidate;
    speller->distance = edits;
  }
}
