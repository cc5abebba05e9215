/* Growing text, and the checks on text that comes from outside. */
#ifndef RPG_TEXT_H
#define RPG_TEXT_H

#include "base/heap.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define RPG_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#else
#define RPG_PRINTF(format_at, arguments_at)
#endif

/* Starts as all zeros. `bytes` is terminated once anything has been appended, even nothing. */
typedef struct rpg_text {
  char *bytes;
  size_t length, capacity;
} rpg_text;

void rpg_text_append(rpg_zone *zone, rpg_text *text, const char *bytes, size_t length);
RPG_PRINTF(3, 4) void rpg_text_format(rpg_zone *zone, rpg_text *text, const char *format, ...);
void rpg_text_free(rpg_zone *zone, rpg_text *text);

/* Well-formed UTF-8 without a NUL. */
bool rpg_is_utf8(const char *bytes, size_t length);
/* The columns that a terminal gives it: two for each East Asian wide character. */
size_t rpg_text_width(const char *text);

#endif
