#include "formula/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In bytes. Together they leave room in a message for the words that join them. */
enum { LONGEST_QUOTE = 80, LONGEST_CAUSE = 480, LONGEST_EXCERPT = 200 };

bool rpg_span_is(rpg_span span, const char *text) {
  const size_t length = rpg_span_length(span);
  return strlen(text) == length && memcmp(span.start, text, length) == 0;
}

int rpg_quoted_length(rpg_span span) {
  const size_t length = rpg_span_length(span);
  return (int)rpg_utf8_clip(span.start, length < LONGEST_QUOTE ? length : LONGEST_QUOTE);
}

bool rpg_source_open(const rpg_source *source, size_t limit, rpg_span *whole) {
  char *message = source->scope->message;
  if (source->text == NULL) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is missing", source->noun);
    return false;
  }
  size_t length = 0;
  while (length <= limit && source->text[length] != '\0')
    length++;
  if (length > limit) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is too long: the limit is %u bytes",
                   source->noun, (unsigned)limit);
    return false;
  }
  if (!rpg_is_utf8(source->text, length)) {
    (void)snprintf(message, RPG_FORMULA_MESSAGE_SIZE, "the %s is not valid UTF-8", source->noun);
    return false;
  }
  *whole = (rpg_span){source->text, source->text + length};
  return true;
}

/* In characters, from 1. */
static unsigned column_of(const char *text, const char *place) {
  unsigned column = 1;
  for (; text < place; column++)
    rpg_utf8_next(&text, place);
  return column;
}

static rpg_span excerpt_around(const char *text, const char *place) {
  const size_t offset = (size_t)(place - text);
  if (strlen(text) > LONGEST_EXCERPT && offset > LONGEST_EXCERPT / 2)
    text += rpg_utf8_clip(text, offset - LONGEST_EXCERPT / 2);
  return (rpg_span){text, text + rpg_utf8_clip(text, LONGEST_EXCERPT)};
}

void rpg_source_report(const rpg_source *source, const char *place, const char *format, ...) {
  char cause[RPG_FORMULA_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  const rpg_span excerpt = excerpt_around(source->text, place);
  (void)snprintf(source->scope->message, RPG_FORMULA_MESSAGE_SIZE,
                 "%.*s, at column %u of the %s \"%s%.*s%s\"",
                 (int)rpg_utf8_clip(cause, LONGEST_CAUSE), cause, column_of(source->text, place),
                 source->noun, excerpt.start == source->text ? "" : "...",
                 (int)rpg_span_length(excerpt), excerpt.start, *excerpt.end == '\0' ? "" : "...");
}
