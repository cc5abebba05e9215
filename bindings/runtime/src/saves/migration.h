/* Brings a save of an earlier format version up to the one that the engine reads. */
#ifndef RPG_MIGRATION_H
#define RPG_MIGRATION_H

#include <jansson.h>

#include "rpg/base.h"

/* Rewrites the save in place, and gives the object `obsolete` a member for each name that the load
 * must leave out. A save with flaws keeps them, for the engine to name. False if memory is out. */
bool rpg_migrate_save(json_t *save, json_t *obsolete);

#endif
