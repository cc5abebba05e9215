/* When files load, and so when what the scripts do makes content rather than state.
 *
 * The main script loads until it first lets time pass, saves, loads or ends. A module that is
 * required after that, or reloaded, has a loading of its own. */
#ifndef RPGL_LOADING_H
#define RPGL_LOADING_H

#include "base/protected_calls.h"
#include "content/content.h"

void rpgl_open_content(rpgl_frame *frame);
/* For a new or reset world. */
void rpgl_start_content(rpgl_frame *frame);

/* As rpg_lua_end_loading(), unless a callback or a reload is running. */
void rpgl_end_loading(rpgl_frame *frame);

/* Ends the loading of the module that is being reloaded: names its new content, and puts back the
 * state that it has overwritten. The old content is still there. */
void rpgl_name_reloaded(rpgl_frame *frame, rpgv_value module);
/* Ends a loading that has failed, so that what it did is state. It neither allocates nor raises. */
void rpgl_close_loading(rpgl_binding *binding);
/* Runs a step that notes content. If memory runs out, all content is forgotten and saves are
 * refused: half a set of baselines would make wrong saves, and take memory that the game needs. */
void rpgl_try_to_note(rpgl_binding *binding, rpgl_step *step, void *argument);

#endif
