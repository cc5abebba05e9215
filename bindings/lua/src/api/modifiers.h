#ifndef RPGL_MODIFIERS_H
#define RPGL_MODIFIERS_H

#include "base/inputs.h"

/* Nil, one modifier or a list. Each operation of each becomes a definition of its own. */
rpg_modifier_list rpgl_modifiers(rpgl_frame *frame, rpgl_input input);

#endif
