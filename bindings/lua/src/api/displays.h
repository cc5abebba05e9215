#ifndef RPGL_DISPLAYS_H
#define RPGL_DISPLAYS_H

#include "base/binding.h"

/* Always the same handle. */
void rpgl_push_display(rpgl_frame *frame, rpg_display_id display);

#endif
