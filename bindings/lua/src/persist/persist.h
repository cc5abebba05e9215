/* The binding's branch of a save: the scripts' objects and variables, and the stacks of their runs.
 */
#ifndef RPGL_PERSIST_H
#define RPGL_PERSIST_H

#include "base/binding.h"
#include "rpg/internal/tree.h"

/* The reason why an untracked state has no saves. */
#define RPGL_UNKNOWN_LUA "this Lua's data structures are not those of Lua 5.4.4 to 5.4.8"

/* ---- For rpg_script; their context is the binding ---- */

void rpgl_save_script(void *context, rpg_saving *saving);
rpg_status rpgl_prepare_load(void *context, const rpg_branch *script);
rpg_status rpgl_load_script(void *context, const rpg_branch *script);
void rpgl_end_load(void *context, rpg_load_outcome outcome);

/* ---- Names in scripts' tables ---- */

/* Gives `name` itself, another name, or null to drop it. */
typedef const char *rpgl_rename_fn(void *context, const char *name);
/* For the string keys of the table on top. */
void rpgl_rename_keys(lua_State *lua, rpgl_rename_fn *rename, void *context);
/* For the list of loaded objects on top, which were read from `list`. */
void rpgl_update_items(rpgl_frame *frame, const rpg_branch *list, size_t count);
/* For an entity's `data`, on top: what the standard library keeps in it. */
void rpgl_update_library_state(lua_State *lua, rpg_loading *loading);

/* ---- Entities' handles (handle_transfer.c) ---- */

void rpgl_open_handle_transfer(rpgl_frame *frame);
/* No load will give those that scripts hold a meaning again. */
void rpgl_forget_entity_handles(rpgl_frame *frame);
void rpgl_begin_handle_transfer(rpgl_frame *frame);
/* Gives a loaded entity the old handle with its number, if there is one. */
void rpgl_transfer_handle(rpgl_frame *frame, rpg_entity_id entity, uint64_t number);
/* Pops a table, as a loaded entity's `data`. */
void rpgl_load_entity_data(rpgl_frame *frame, rpg_entity_id entity);
/* It neither allocates nor raises. */
void rpgl_end_handle_transfer(rpgl_binding *binding, bool succeeded);

/* Adds rpg.checksum, rpg.save, rpg.load, rpg.export and rpg.import. */
void rpgl_open_saves(rpgl_frame *frame);

#endif
