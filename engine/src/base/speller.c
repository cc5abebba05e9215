#include "rpg/internal/script.h"

#include "base/text.h"

#include <string.h>

enum { MOST_EDITS = 3 };

/* A word's characters, with ASCII in lower case. */
typedef struct spelling {
  uint32_t characters[RPG_MAX_NAME_LENGTH];
  size_t length;
} spelling;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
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
  return length == 2 ? 1 : smaller(length / 3, MOST_EDITS);
}

/* The insertions, deletions, replacements and swaps of neighbours that turn one into the other.
 * It gives up, with something above `limit`, as soon as there must be more. */
static size_t count_edits(const spelling *from, const spelling *to, size_t limit) {
  if (larger(from->length, to->length) - smaller(from->length, to->length) > limit)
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
      size_t edits = smaller(above[j], row[j - 1]) + 1;
      edits = smaller(edits, (size_t)above[j - 1] + (size_t)(a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        edits = smaller(edits, (size_t)two_above[j - 2] + 1);
      row[j] = (uint16_t)edits;
      least = smaller(least, edits);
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
