/* The only state that lies outside every world. No simulation depends on it. */
#ifndef RPG_PROCESS_H
#define RPG_PROCESS_H

#include <stdint.h>

/* Where a new world starts counting the generations of its ids: far from where the process's other
 * worlds did, so that an id of one is stale in another. The first world starts at 0. */
uint32_t rpg_process_first_generation(void);

/* Where to try the next range, as a fraction of 2^32 of the address space: far from the others. */
uint32_t rpg_process_next_placement(void);

/* The list of addresses that platform.c has to keep itself in WebAssembly, which has one thread. */
struct rpg_gap **rpg_process_gaps(void);

/* Where platform.c remembers the calling thread's stack. Empty at first. */
struct rpg_stack_bounds *rpg_process_thread_stack(void);

/* Why this thread last failed to create a world, which has left no world to hold the message. Null
 * once it has created one. The text is copied. */
const char *rpg_process_creation_error(void);
void rpg_process_set_creation_error(const char *message);

#endif
