/* --profile: calls and time for each rule, condition, hook and watcher. */
#ifndef RPGRUN_PROFILER_H
#define RPGRUN_PROFILER_H

#include "rpg/world.h"

typedef struct profiler profiler;

profiler *open_profiler(rpg_world *world);
/* Prints the table, worst first, or its rows as JSON Lines. Null is ignored. */
void close_profiler(profiler *profiling, bool as_json);

#endif
