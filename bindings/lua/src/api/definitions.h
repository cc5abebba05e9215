/* What all definitions share: `rpg.KIND(name, options)`, and a copy of the options for
 * rpg.definition. */
#ifndef RPGL_DEFINITIONS_H
#define RPGL_DEFINITIONS_H

#include "base/options.h"

typedef struct rpgl_definition {
  const char *name, *place;
  rpgl_options options;
} rpgl_definition;

/* Reads arguments 1 and 2. The function's own name is the kind. */
void rpgl_begin_definition(rpgl_frame *frame, const rpgl_schema *schema,
                           rpgl_definition *definition);

/* Call it last before the engine: it does what can fail, so that a definition that the engine has
 * taken never ends in an error. What it pushes must stay on top until rpgl_end_definition(). */
void rpgl_copy_definition(rpgl_frame *frame);
int rpgl_end_definition(rpgl_frame *frame, rpg_status status);

/* False unless the word is a kind, such as "buff". */
bool rpgl_find_definition_kind(const char *word, rpg_definition_kind *kind);

void rpgl_forget_definitions(rpgl_frame *frame);
/* Takes back the options of all that is still defined, from the table that held them before. */
void rpgl_keep_definitions(rpgl_frame *frame, int before);

#endif
