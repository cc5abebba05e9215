/* What the engine calls: hooks, watchers, conditions and runs, and the upkeep of attachments. */
#ifndef RPGL_CALLBACKS_H
#define RPGL_CALLBACKS_H

#include "base/inputs.h"

/* The user value in which a watcher's handle keeps its function. */
enum { RPGL_WATCHER_FUNCTION = 1 };

void rpgl_open_callbacks(rpgl_frame *frame);

static inline rpg_callback rpgl_callback_to(const rpgl_frame *frame, uint32_t anchor) {
  return (rpg_callback){frame->binding->callback.handler, anchor};
}

/* Reads a function, and anchors it as the callback's `ref`. */
rpg_callback rpgl_callback(rpgl_frame *frame, rpgl_input input);
/* The same for one that is not called often enough to be worth looking into (calls/usage.h). */
rpg_callback rpgl_passing_callback(rpgl_frame *frame, rpgl_input input);

/* For when an anchor has been given another function. */
void rpgl_forget_usage(rpgl_binding *binding, uint32_t anchor);

/* Pushes the function of a condition or run, then `e`, `ev` and, in an effect's rule, `self`.
 * Returns the number of arguments. */
int rpgl_push_rule_call(rpgl_frame *frame, const rpg_call *call);

#endif
