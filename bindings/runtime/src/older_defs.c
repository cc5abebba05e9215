/* Filling in the runtime's defs from older ones. */
#include "older_defs.h"

#include "rpg/rpg.h"

static const rpg_def_part GAINED_BY_WORLD[] = {
    {offsetof(rpg_runtime_def, world.allocator), offsetof(rpg_runtime_def, context)}, {0, 0}};

RPG_DEFINE_CURRENT_DEF(cache, allocator, NULL)
RPG_DEFINE_CURRENT_DEF(input, code, NULL)
RPG_DEFINE_CURRENT_DEF(runtime, load_file, GAINED_BY_WORLD)
