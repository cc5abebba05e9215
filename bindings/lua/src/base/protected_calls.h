/* Entering Lua from the engine. No error may unwind through the engine's frames, so all that can
 * raise, a lack of memory included, is done in a protected call; a failed one becomes a report. */
#ifndef RPGL_PROTECTED_CALLS_H
#define RPGL_PROTECTED_CALLS_H

#include "base/binding.h"

typedef void rpgl_step(rpgl_frame *frame, void *argument);

void rpgl_open_protected_calls(rpgl_frame *frame);

/* Both run the step on the binding's own thread, and say whether it ended well. The second reports
 * a failure to the engine, as that of the running callback; so it does a blown budget. */
bool rpgl_try(rpgl_binding *binding, rpgl_step *step, void *argument);
/* The same for a step that walks tables, which a host's finalizers or weak modes could change. */
bool rpgl_try_undisturbed(rpgl_binding *binding, rpgl_step *step, void *argument);
bool rpgl_try_and_report(rpgl_binding *binding, rpgl_step *step, void *argument);
/* The same for a function and arguments that are all anchored already. An anchor of 0 is nil. */
bool rpgl_call_and_report(rpgl_binding *binding, const uint32_t *anchors, int count);

/* Reports what lua_resume or closing the thread gave. If `status` is an error, its value is on top
 * of the thread, and stays there; if not, the fault is a blown budget. */
void rpgl_report_thread(rpgl_binding *binding, lua_State *thread, int status);

static inline bool rpgl_over_budget(const rpgl_binding *binding) {
  return rpg_charge(binding->world, 0);
}

#endif
