/* The text that is being compiled, and the messages that point into it. */
#ifndef RPG_SOURCE_H
#define RPG_SOURCE_H

#include "base/text.h"
#include "formula/formula.h"

typedef struct rpg_source {
  const char *noun; /* what a message calls it */
  const char *text;
  rpg_scope *scope; /* takes the message */
} rpg_source;

/* A part of a source's text. */
typedef struct rpg_span {
  const char *start, *end;
} rpg_span;

static inline size_t rpg_span_length(rpg_span span) { return (size_t)(span.end - span.start); }
bool rpg_span_is(rpg_span span, const char *text);

/* For "%.*s": as much of a span as a message should quote. */
#define RPG_QUOTE(span) rpg_quoted_length(span), (span).start
int rpg_quoted_length(rpg_span span);

/* Gives all of the text, unless it is missing, longer than `limit` bytes or not UTF-8. */
bool rpg_source_open(const rpg_source *source, size_t limit, rpg_span *whole);
/* Leaves the cause in the scope, with the column of `place` and the text around it. The arguments
 * may quote the scope's present message. */
RPG_PRINTF(3, 4)
void rpg_source_report(const rpg_source *source, const char *place, const char *format, ...);

/* Reports, and is false. */
#define RPG_REJECT(...) (rpg_source_report(__VA_ARGS__), false)

#endif
