#ifndef RPGL_SPAWNING_H
#define RPGL_SPAWNING_H

#include "base/words.h"

/* Those that are not the names of values. */
extern const rpgl_word rpgl_spawn_options[];

#endif
