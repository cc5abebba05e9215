/* Making a table whose fields are all known, by laying out its nodes in one go. */
#ifndef RPG_SANDBOX_VM_RECORDS_H
#define RPG_SANDBOX_VM_RECORDS_H

#include "vm/values.h"

/* The keys are strings, and all different. No write barrier is run, so each object among the fields
 * must be on this thread's stack or in the registry. It needs four free slots on the stack. */
rpgv_table *rpgv_push_record(lua_State *lua, const rpgv_pair *fields, size_t count);
/* A copy of a table that has nodes, and no array or metatable, on the same terms. */
rpgv_table *rpgv_push_record_like(lua_State *lua, const rpgv_table *model);

#endif
