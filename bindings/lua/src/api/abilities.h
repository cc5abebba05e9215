/* What the engine's calls need of api/abilities.c. */
#ifndef RPGL_ABILITIES_H
#define RPGL_ABILITIES_H

#include "base/binding.h"

/* Pushes the value that was given as the target. */
void rpgl_push_target(rpgl_frame *frame, const rpg_target *target);

#endif
