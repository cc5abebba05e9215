/* Diagnostics, allocation, files, and helpers for text and JSON. */
#include "support.h"

#include "command_line.h"
#include "rpg/internal/tooling.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void complain(const char *format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  fputs("rpgrun: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}

static void *checked(void *block) {
  if (!block) {
    complain("not enough memory");
    exit(STATUS_FAILED);
  }
  return block;
}

void *reallocate(void *block, size_t size) { return checked(realloc(block, size > 0 ? size : 1)); }

void *grow_array(void *items, size_t count, size_t item_size) {
  const bool is_full = (count & (count - 1)) == 0;
  return is_full ? checked(realloc(items, (count ? 2 * count : 1) * item_size)) : items;
}

void *allocate(size_t size) { return memset(reallocate(NULL, size), 0, size); }

/* ---- Files ---- */

rpg_bytes read_all(FILE *stream) {
  char *text = NULL;
  size_t size = 0;
  for (size_t capacity = BUFSIZ; !feof(stream) && !ferror(stream); capacity *= 2) {
    text = reallocate(text, capacity);
    size += fread(text + size, 1, capacity - size, stream);
  }
  return (rpg_bytes){text, size};
}

FILE *open_output(const char *path) {
  FILE *stream = fopen(path, "wb");
  if (!stream)
    complain("cannot write '%s': %s", path, strerror(errno));
  return stream;
}

bool close_output(FILE *stream, const char *path) {
  bool is_written = !ferror(stream);
  is_written = fclose(stream) == 0 && is_written;
  if (!is_written)
    complain("cannot write '%s': %s", path, strerror(errno));
  return is_written;
}

/* ---- Text ---- */

PRINTF_LIKE(2, 0) static char *extended(char *text, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  size_t used = text ? strlen(text) : 0;
  size_t room = length > 0 ? (size_t)length + 1 : 1;
  text = reallocate(text, used + room);
  text[used] = '\0';
  vsnprintf(text + used, room, format, arguments);
  return text;
}

char *format_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = extended(NULL, format, arguments);
  va_end(arguments);
  return text;
}

char *copy_text(const char *text) { return text ? format_text("%s", text) : NULL; }

void append_text(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *text = extended(*text, format, arguments);
  va_end(arguments);
}

bool has_ending(const char *text, const char *ending) {
  size_t length = strlen(text);
  return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

char *quoted_for_lua(const char *bytes, size_t length) {
  char *quoted = allocate(strlen("\\000") * length + sizeof "''");
  char *end = quoted;
  *end++ = '\'';
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)bytes[i];
    if (byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\')
      *end++ = bytes[i];
    else
      end += snprintf(end, sizeof "\\000", "\\%03d", byte);
  }
  *end = '\'';
  return quoted;
}

char *printable_copy(const char *text) {
  size_t length = strlen(text);
  json_t *as_utf8 = json_stringn(text, length);
  char *copy = allocate(length + 1);
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)text[i];
    copy[i] = byte < ' ' || byte == 0x7F || (byte > 0x7F && !as_utf8) ? '?' : text[i];
  }
  json_decref(as_utf8);
  return copy;
}

/* ---- JSON ---- */

json_t *text_as_json(const char *text) {
  if (!text)
    return json_null();
  json_t *value = json_string(text);
  if (value)
    return value;
  char *ascii = format_text("%s", text);
  for (char *at = ascii; *at; at++)
    if ((unsigned char)*at > '~')
      *at = '?';
  value = json_string(ascii);
  free(ascii);
  return value;
}

json_t *number_as_json(rpg_number number) {
  if (number == RPG_NONE)
    return json_null();
  return number % RPG_ONE == 0 ? json_integer(number / RPG_ONE)
                               : json_real(rpg_number_to_double(number));
}

json_t *value_as_json(rpg_number number, bool is_boolean) {
  return is_boolean ? json_boolean(number != 0) : number_as_json(number);
}

const char *text_member(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

int64_t whole_member(const json_t *object, const char *key) {
  const json_t *member = json_object_get(object, key);
  return json_is_integer(member) ? json_integer_value(member) : -1;
}
