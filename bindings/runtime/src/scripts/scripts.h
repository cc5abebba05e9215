/* Loading and running scripts: their files, `require`, and the main script. */
#ifndef RPG_RUNTIME_SCRIPTS_SCRIPTS_H
#define RPG_RUNTIME_SCRIPTS_SCRIPTS_H

#include "rpg/internal/derivation.h"
#include "rpg/internal/embedded.h"
#include "runtime_state.h"

/* ---- Files ---- */

/* The files below scripts/rpg/, which the build puts in. */
extern const rpg_embedded_file rpg_standard_library[];

typedef struct rpg_found_file {
  const char *name;
  const char *path;   /* null for a file of the standard library */
  rpg_bytes contents; /* good until the next file is read */
  const char *module; /* that it is; null for any other file */
} rpg_found_file;

/* Whether `name` can only mean something below the folder that it is looked up in. */
bool rpg_is_confined_name(rpg_bytes name);
/* Looks for the first of `names` that exists, folder by folder and then in the standard library.
 * If one does, it pushes the string that `file->path` points into. An unreadable file, or one that
 * a link puts outside the script folders, raises an error. */
bool rpg_files_find(lua_State *lua, rpg_text_list names, rpg_found_file *file);
/* Pushes a sentence's end that says where rpg_files_find() looks. */
void rpg_files_push_places(lua_State *lua);
/* Pushes a file's text as a function, and lists the file as loaded; or raises an error. */
void rpg_files_compile(lua_State *lua, const rpg_found_file *file);
/* For rpg_sheets_host: finds a sheet as a module is found, and lists it as loaded. */
const char *rpg_files_read_sheet(lua_State *lua, rpg_bytes name, rpg_bytes *contents);
/* Likewise. The result is good until the next sheet is parsed. */
const void *rpg_files_parse_sheet(lua_State *lua, const rpg_derivation *parsing);
/* Frees what is left of the latest files. No Lua may be on the C stack. */
void rpg_files_tidy(rpg_runtime *runtime);
void rpg_files_close(rpg_runtime *runtime);

/* ---- `require`. Lua's libraries and the host's modules last; a reset forgets content. ---- */

/* Adds `require` to the table on top. What is in the registry's LUA_LOADED_TABLE lasts. */
void rpg_require_open(lua_State *lua);
void rpg_require_forget_content(lua_State *lua);
/* These two are for rpg_lua_host. */
int rpg_require(lua_State *lua);
void rpg_require_push_content(void *context, lua_State *lua);

/* Prepares rpg_runtime_reload(). `module` is the index of the `rpg` table. */
void rpg_reload_open(lua_State *lua, int module);

/* ---- The main script: a coroutine that `rpg.tick` suspends ---- */

/* The body of `rpg.tick(count)`. */
int rpg_main_script_wait(rpg_runtime *runtime, lua_State *lua, int64_t count);
/* After each tick: resumes the script if its wait is over. */
rpg_status rpg_main_script_count_tick(rpg_runtime *runtime);
/* The sandbox's `must_stop`: for the interrupter, or for a replay of what that has done. */
bool rpg_main_script_must_stop(lua_State *lua);
/* A message handler for a call that raises its error again. It leaves the error as it is, and
 * stores the traceback in case that error goes on to end the main script. */
int rpg_main_script_store_traceback(lua_State *lua);

#endif
