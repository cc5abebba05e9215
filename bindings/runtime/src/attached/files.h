/* Files, in a state that has no script folders. */
#ifndef RPG_ATTACHED_FILES_H
#define RPG_ATTACHED_FILES_H

#include "rpg/runtime.h"

struct lua_State;

/* As an rpg_sheets_host's `read_file`. It tries `name` as `io.open` would, then in each folder of
 * `package.path`. */
const char *rpg_attached_read_sheet(struct lua_State *lua, rpg_bytes name, rpg_bytes *contents);

#endif
