/* What a function does with its second parameter, `ev`, as its bytecode shows. Most hooks read a
 * field or two and let the table go, and so can be reused one with just those (api/event_tables.h).
 */
#ifndef RPGL_USAGE_H
#define RPGL_USAGE_H

#include "base/binding.h"

enum { RPGL_MOST_FIELDS_READ = 5 };

typedef struct rpgl_usage {
  /* It only reads fields whose names it spells out, and of `ev.tags` likewise. If not, it may do
   * anything: write to the table, keep it, or pass it on. */
  bool only_reads;
  bool is_unused; /* not even that */
  uint8_t count;
  uint8_t words[RPGL_MOST_FIELDS_READ]; /* those of the fields that are rpgl_words */
} rpgl_usage;

/* Of the function at `index`. */
rpgl_usage rpgl_usage_of(rpgl_frame *frame, int index);

#endif
