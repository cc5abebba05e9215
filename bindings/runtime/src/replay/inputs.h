/* The host's inputs: keeping them for their ticks, and applying them. */
#ifndef RPG_RUNTIME_INPUTS_H
#define RPG_RUNTIME_INPUTS_H

#include "replay/encoding.h"
#include "runtime_state.h"

/* Records and applies an encoded input. One with a `player` was scheduled, so it has no caller to
 * give an error to, and reports it. */
rpg_status rpg_inputs_apply(rpg_runtime *runtime, json_t *input);
/* Those of the coming tick. */
void rpg_inputs_apply_due(rpg_runtime *runtime);
void rpg_inputs_close(rpg_timeline *timeline);

#endif
