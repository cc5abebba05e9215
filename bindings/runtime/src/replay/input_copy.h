/* Checking plain values, and copying the host's inputs. */
#ifndef RPG_RUNTIME_REPLAY_INPUT_COPY_H
#define RPG_RUNTIME_REPLAY_INPUT_COPY_H

#include "rpg/inputs.h"
#include "rpg/internal/host_memory.h"

/* Null, or what is wrong with it. */
const char *rpg_plain_fault(const rpg_plain *value);
/* With 0 in each member that its type does not use, and 1 for true. */
rpg_plain rpg_normal_plain(rpg_plain value);

/* Copies an input that has no fault into one block, for rpg_host_free(). The copy is as a recording
 * would give it back: its fields are in order of name, and of two with one name the later stands.
 * An import must have its options and their patch. RPG_ERROR_ARGUMENT if a text is not UTF-8. */
rpg_status rpg_copy_input(rpg_world *world, const rpg_input_def *input, rpg_input_def **copy);
/* The same, for one whose texts have been checked. Null if memory is out. */
const rpg_input_def *rpg_copy_input_to_arena(rpg_arena *arena, const rpg_input_def *input);

#endif
