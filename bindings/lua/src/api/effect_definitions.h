/* The options that buffs, traits, items and affixes share. */
#ifndef RPGL_EFFECT_DEFINITIONS_H
#define RPGL_EFFECT_DEFINITIONS_H

#include "api/definitions.h"

/* As rpgl_begin_definition(), and fills in `def`. `own_words` are the kind's further options. */
void rpgl_begin_effect(rpgl_frame *frame, const char *option_kind, const rpgl_word *own_words,
                       rpgl_definition *given, rpg_effect_def *def);

#endif
