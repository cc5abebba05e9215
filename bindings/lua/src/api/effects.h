/* The handle of a buff, trait, item or affix at work: the `self` of its hooks. */
#ifndef RPGL_EFFECTS_H
#define RPGL_EFFECTS_H

#include "base/handles.h"

/* Always the same handle. Nil for a null id, or for one that is stale and has no handle left. */
void rpgl_push_effect(rpgl_frame *frame, rpg_effect_id effect);
/* If the value on top is an effect's handle, copies into it what must outlive the effect. It
 * neither allocates nor raises. */
void rpgl_freeze_if_effect(rpgl_frame *frame);

#endif
