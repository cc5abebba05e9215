/* Copies of the host's inputs, in the world's allocator. */
#ifndef RPG_RUNTIME_REPLAY_INPUT_COPY_H
#define RPG_RUNTIME_REPLAY_INPUT_COPY_H

#include "rpg/inputs.h"

/* Copies an input that has no fault into one block, for rpg_host_free(). The copy is as a recording
 * would give it back: its fields are in order of name, and of two with one name the later stands.
 * RPG_ERROR_ARGUMENT if a text is not UTF-8. */
rpg_status rpg_copy_input(rpg_world *world, const rpg_input_def *input, rpg_input_def **copy);

#endif
