/* Examining Lua and compiling scripts outside any world, so that one result can serve many. */
#ifndef RPG_PRECOMPILING_H
#define RPG_PRECOMPILING_H

#include "rpg/internal/derivation.h"
#include "rpg/internal/sandbox.h"

/* Examines the Lua that is linked in, in a state of its own. False if memory is out. */
bool rpg_probe_lua(const rpg_allocator *allocator, rpg_lua_facts *facts);

typedef struct rpg_precompiled {
  int status;      /* Lua's */
  rpg_bytes bytes; /* the bytecode, or the message of an error */
  uint64_t cost;   /* of compiling it, in instructions: each world that loads it pays that */
} rpg_precompiled;

/* For sandboxes with the limits of this one. The allocator lends the working memory. Null if that
 * is out, or compiling takes more than the memory limit. */
const rpg_precompiled *rpg_precompile_script(rpg_bytes text, const char *chunk_name,
                                             const rpg_sandbox *sandbox,
                                             const rpg_allocator *allocator,
                                             rpg_result_memory memory);
/* As rpg_compile_script() with the globals. Running out of memory or budget may be raised. */
int rpg_load_precompiled(lua_State *lua, const rpg_precompiled *script);

#endif
