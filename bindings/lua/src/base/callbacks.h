/* Turning scripts' functions into the engine's callbacks.
 *
 * A function's usage is what it does with its second parameter, `ev`, as its bytecode shows. Most
 * hooks read a field or two and let the table go, and so can share one reused table that has just
 * those fields (api/event_tables.h). */
#ifndef RPGL_CALLBACKS_H
#define RPGL_CALLBACKS_H

#include "base/inputs.h"

enum { RPGL_MOST_FIELDS_READ = 5 };

typedef struct rpgl_usage {
  /* It only reads fields whose names it spells out, and of `ev.tags` likewise. If not, it may do
   * anything: write to the table, keep it, or pass it on. */
  bool only_reads;
  bool is_unused; /* not even that */
  uint8_t count;
  uint8_t words[RPGL_MOST_FIELDS_READ]; /* those of the fields that are rpgl_words */
} rpgl_usage;

/* Null if none was ever noted. */
static inline rpgl_usage *rpgl_usage_at(const rpgl_binding *binding, uint32_t anchor) {
  const bool has_room = anchor < binding->usages.size / sizeof(rpgl_usage);
  return has_room ? (rpgl_usage *)binding->usages.data + anchor : NULL;
}

/* The user value in which a watcher's handle keeps its function. */
enum { RPGL_WATCHER_FUNCTION = 1 };

static inline rpg_callback rpgl_callback_to(const rpgl_frame *frame, uint32_t anchor) {
  return (rpg_callback){frame->binding->callback.handler, anchor};
}

/* Reads a function, and anchors it as the callback's `ref`. */
rpg_callback rpgl_callback(rpgl_frame *frame, rpgl_input input);
/* The same for one that is not called often enough to be worth looking into. */
rpg_callback rpgl_plain_callback(rpgl_frame *frame, rpgl_input input);

/* For when an anchor has been given another function. */
void rpgl_forget_usage(rpgl_binding *binding, uint32_t anchor);

#endif
