/* What every part of the program uses: diagnostics, memory, files, text and JSON. */
#ifndef RPGRUN_SUPPORT_H
#define RPGRUN_SUPPORT_H

#include "rpg/base.h"

#include <jansson.h>
#include <stdio.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(place, first) __attribute__((format(printf, place, first)))
#else
#define PRINTF_LIKE(place, first)
#endif

/* Writes a line to standard error, after whatever standard output still holds. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);

/* These end the program if memory is out. The caller frees what they return. */
void *allocate(size_t size); /* zeroed */
void *reallocate(void *block, size_t size);
/* Gives an array room for one more than its `count` items. It doubles at each power of two. */
void *grow_array(void *items, size_t count, size_t item_size);

/* Appends to an array that has grown in no other way. The item may not change the array. */
#define PUSH(items, count, ...)                                                                    \
  ((items) = grow_array(items, count, sizeof *(items)), (items)[count] = (__VA_ARGS__),            \
   (void)(count)++)

/* ---- Files ---- */

/* To the end, or to an error. The caller frees the data. */
rpg_bytes read_all(FILE *stream);
/* Null, or false, once it has said that the file cannot be written. */
FILE *open_output(const char *path);
bool close_output(FILE *stream, const char *path);

/* ---- Text. The caller frees what is returned. ---- */

PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);
/* Null gives null. */
char *copy_text(const char *text);
/* Makes `*text` longer. Null counts as empty. */
PRINTF_LIKE(2, 3) void append_text(char **text, const char *format, ...);
bool has_ending(const char *text, const char *ending);

/* As a Lua constant in plain ASCII. */
char *quoted_for_lua(const char *bytes, size_t length);
/* Safe on a terminal and in JSON: valid UTF-8, without control characters. */
char *printable_copy(const char *text);

/* ---- JSON ---- */

/* Null gives JSON's null. In text that is not UTF-8, what is not ASCII becomes '?'. */
json_t *text_as_json(const char *text);
/* RPG_NONE gives JSON's null. */
json_t *number_as_json(rpg_number number);
json_t *value_as_json(rpg_number number, bool is_boolean);

/* Empty if it is missing, or no text. */
const char *text_member(const json_t *object, const char *key);
/* Below 0 if it is missing, or no whole number. */
int64_t whole_member(const json_t *object, const char *key);

#endif
