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

/* Pops the table of the library, which has each name as an item too, in the order of naming. Its
 * "_G" has the scripts' globals. */
void rpgl_track_content(rpgl_frame *frame, const rpg_native_closure *const *natives);
/* Pushes the start of such a table: `rpg`, and those of Lua's libraries that a sandbox has. */
void rpgl_push_library(rpgl_frame *frame);
/* Pops a table into the library, which lies below it. */
void rpgl_add_to_library(lua_State *lua, const char *name);

/* As their namesakes in rpg/internal/lua.h. A file's chunk is on top, and stays. */
void rpgl_add_file(rpgl_frame *frame, const char *module);
void rpgl_begin_module(rpgl_frame *frame);
void rpgl_end_module(rpgl_binding *binding, lua_State *thread, const char *module, bool succeeded);
void rpgl_end_main_script(rpgl_binding *binding, lua_State *thread);
/* The last of those, unless a callback or a reload is running. */
void rpgl_end_loading(rpgl_binding *binding, lua_State *thread);

/* Whether the world has yet to be ticked, saved or loaded. */
bool rpgl_is_before_play(const rpgl_binding *binding);
/* Unless one is going on. It ends with the module that is at this depth; for 0, with the main
 * script or a reload. In a sandbox, the file's chunk is on top. */
void rpgl_begin_loading(rpgl_frame *frame, int depth);
/* Has a load require the module. */
void rpgl_note_late_module(rpgl_frame *frame, rpgv_value module);
/* Gives a table of content and its baseline a field that they lacked. */
void rpgl_add_content_field(rpgl_frame *frame, rpgl_content *table, rpgv_pair field);

/* Ends the loading of the module that is being reloaded: names its new content, and puts back the
 * state that it has overwritten. The old content is still there. */
void rpgl_name_reloaded(rpgl_frame *frame, rpgv_value module);
/* A step for a reload that has failed: puts back all that the module has changed in content. */
void rpgl_undo_loading(rpgl_frame *frame, void *unused);
/* Ends a loading that has failed, so that what it did is state. It neither allocates nor raises. */
void rpgl_close_loading(rpgl_binding *binding);
/* Runs a step that notes content. If memory runs out, all content is forgotten and saves are
 * refused: half a set of baselines would make wrong saves, and take memory that the game needs. */
void rpgl_try_to_note(rpgl_binding *binding, rpgl_step *step, void *argument);

#endif
