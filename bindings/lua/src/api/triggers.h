/* An effect's `steps` and `triggers`. They differ only in that a step has a default event. */
#ifndef RPGL_TRIGGERS_H
#define RPGL_TRIGGERS_H

#include "base/inputs.h"

/* Both lists as one, the steps first. */
const rpg_trigger_def *rpgl_triggers(rpgl_frame *frame, rpgl_input steps, rpgl_input triggers,
                                     size_t *count);

#endif
