/* Finding and reading the files that scripts are made of. */
#ifndef RPG_RUNTIME_FILES_H
#define RPG_RUNTIME_FILES_H

#include "rpg/internal/embedded.h"
#include "runtime_state.h"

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
void rpg_files_close(rpg_runtime *runtime);

#endif
