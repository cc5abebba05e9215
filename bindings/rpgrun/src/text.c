#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

char *printable_copy(const char *text, size_t length) {
  json_t *as_utf8 = json_stringn(text, length);
  char *copy = allocate(length + 1);
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)text[i];
    copy[i] = byte < ' ' || byte == 0x7F || (byte > 0x7F && !as_utf8) ? '?' : text[i];
  }
  json_decref(as_utf8);
  return copy;
}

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
