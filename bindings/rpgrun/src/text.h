/* Making and looking at text. The caller frees what is returned. */
#ifndef RPGRUN_TEXT_H
#define RPGRUN_TEXT_H

#include "messages.h"

#include <jansson.h>
#include <stdbool.h>

PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);
/* Makes `*text` longer. Null counts as empty. */
PRINTF_LIKE(2, 3) void append_text(char **text, const char *format, ...);
bool has_ending(const char *text, const char *ending);

/* As a Lua constant in plain ASCII. */
char *quoted_for_lua(const char *bytes, size_t length);
/* Safe on a terminal and in JSON: valid UTF-8, without control characters. */
char *printable_copy(const char *text, size_t length);
/* Null gives JSON's null. In text that is not UTF-8, what is not ASCII becomes '?'. */
json_t *text_as_json(const char *text);

#endif
