/* Whether the host's Lua lets the module see that a finalizer is calling it. */
#ifndef RPG_RUNTIME_ATTACHED_FINALIZERS_H
#define RPG_RUNTIME_ATTACHED_FINALIZERS_H

#include "rpg/base.h"

struct lua_State;

/* RPG_ERROR_STATE on a Lua before 5.4.4, and RPG_ERROR_LIMIT if memory is out. */
rpg_status rpg_attached_check_finalizers(struct lua_State *lua);

#endif
