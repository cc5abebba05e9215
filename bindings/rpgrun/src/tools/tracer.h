/* --trace and --trace-file: the engine's account, for people, as JSON Lines, or for Perfetto. */
#ifndef RPGRUN_TRACER_H
#define RPGRUN_TRACER_H

#include "command_line.h"

typedef struct tracer tracer;

/* Null once it has said what is wrong. */
tracer *open_tracer(const request *asked, rpg_world *world);
/* False once it has said that the file could not be written. Null is ignored. */
bool close_tracer(tracer *tracing);

#endif
