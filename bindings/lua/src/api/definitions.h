/* What all definitions share: `rpg.KIND(name, options)`, and a copy of the options for
 * rpg.definition. */
#ifndef RPGL_DEFINITIONS_H
#define RPGL_DEFINITIONS_H

#include "api/definition_options.h"

/* Reads arguments 1 and 2 into a def, whose `name` and `place` those are. The function's own name
 * is the kind. */
void rpgl_begin_definition(rpgl_frame *frame, const rpgl_schema *schema, void *def,
                           const char **name, const char **place);
/* The same for a def that has an `effect`. */
void rpgl_begin_effect(rpgl_frame *frame, const rpgl_schema *schema, void *def);

/* Call it last before the engine: it does what can fail, so that a definition that the engine has
 * taken never ends in an error. What it pushes must stay on top until rpgl_end_definition(). */
void rpgl_copy_definition(rpgl_frame *frame);
int rpgl_end_definition(rpgl_frame *frame, rpg_status status);

/* The same pair for definitions that are made together. Argument 1 lists their names, and argument
 * 2 is a function from a name to its options, which have no callbacks. Ending never raises. */
void rpgl_begin_batch(rpgl_frame *frame);
void rpgl_end_batch(rpgl_frame *frame, rpg_status status);

/* False unless the word is a kind, such as "buff". */
bool rpgl_find_definition_kind(const char *word, rpg_definition_kind *kind);
/* Raises unless it is such a word. */
rpg_definition_kind rpgl_definition_kind(rpgl_frame *frame, rpgl_input word);

void rpgl_forget_definitions(rpgl_frame *frame);
/* Takes back the options of all that is still defined, from the table that held them before. */
void rpgl_keep_definitions(rpgl_frame *frame, int before);

/* The innermost module that `require` is running on this thread, or null. */
const char *rpgl_running_module(rpgl_frame *frame);
/* The table of the modules that have been required, by name. */
void rpgl_push_modules(rpgl_frame *frame);

/* Has the definition that arguments 1 and 2 are about to make named when its file has loaded. */
void rpgl_note_definition(rpgl_frame *frame, const char *module);
/* The same for the locals of the main script that the function at `index` has. */
void rpgl_note_callback(rpgl_frame *frame, int index);

#endif
