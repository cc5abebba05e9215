/* Which files have been loaded, and their hashes: what a watcher and a recording go by. */
#ifndef RPG_RUNTIME_LOADED_FILES_H
#define RPG_RUNTIME_LOADED_FILES_H

#include "scripts/files.h"

/* Lists the file, or brings its hash up to date. It may raise a memory error. */
void rpg_note_loaded_file(lua_State *lua, const rpg_found_file *file, rpg_bytes text);

#endif
