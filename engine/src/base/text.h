/* Growing text, and the checks on text that comes from outside. */
#ifndef RPG_TEXT_H
#define RPG_TEXT_H

#include "base/heap.h"
#include "rpg/internal/utf8.h"

#include <stdarg.h>
#include <stdio.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define RPG_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#else
#define RPG_PRINTF(format_at, arguments_at)
#endif

/* In a function that ends with `format, ...`: prints those into an array, cut to fit. */
#define RPG_FORMAT_INTO(array, format)                                                             \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (void)vsnprintf(array, sizeof(array), format, arguments);                                      \
    va_end(arguments);                                                                             \
  } while (0)

/* Starts as all zeros. `bytes` is terminated once anything has been appended, even nothing. */
typedef struct rpg_text {
  char *bytes;
  size_t length, capacity;
} rpg_text;

/* What is appended may not lie in the text itself. */
void rpg_text_append(rpg_zone *zone, rpg_text *text, const char *bytes, size_t length);
RPG_PRINTF(3, 4) void rpg_text_format(rpg_zone *zone, rpg_text *text, const char *format, ...);
void rpg_text_free(rpg_zone *zone, rpg_text *text);

/* The length of the longest start of `text` within `limit` bytes that splits no character. */
size_t rpg_utf8_clip(const char *text, size_t limit);
/* Appends a name as formulas can read it: "ice nova" as ice_nova, and "3 cuts" as _3_cuts. */
void rpg_text_append_identifier(rpg_zone *zone, rpg_text *text, const char *name);
/* Whether that turns the byte into an underscore. */
bool rpg_is_separator(char byte);
/* Well-formed UTF-8 without a NUL. */
bool rpg_is_utf8(const char *bytes, size_t length);

#endif
