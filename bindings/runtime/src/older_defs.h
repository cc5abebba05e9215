/* The runtime's defs, as an earlier release had them: see rpg/internal/older_defs.h. */
#ifndef RPG_RUNTIME_OLDER_DEFS_H
#define RPG_RUNTIME_OLDER_DEFS_H

#include "rpg/internal/older_defs.h"

RPG_DECLARE_CURRENT_DEF(cache)
RPG_DECLARE_CURRENT_DEF(input)
RPG_DECLARE_CURRENT_DEF(runtime)

#endif
