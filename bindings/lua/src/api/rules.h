#ifndef RPGL_RULES_H
#define RPGL_RULES_H

#include "base/inputs.h"

/* An rpgl_reader of an rpg_rule_def, from an entry of an effect's `rules`. */
void rpgl_read_effect_rule(rpgl_frame *frame, rpgl_input input, void *result);

#endif
