/* Brings a save of an earlier format version up to the one that the engine reads. */
#ifndef RPG_MIGRATION_H
#define RPG_MIGRATION_H

#include "save_files/document.h"

/* Rewrites the save in place. Gives 0, or an object in the empty document `obsolete` with a member
 * for each name that the load must leave out. A save with flaws keeps them, for the engine to name.
 * Either document may run out of memory. */
rpg_offset rpg_migrate_save(rpg_document *save, rpg_offset root, rpg_document *obsolete);

#endif
