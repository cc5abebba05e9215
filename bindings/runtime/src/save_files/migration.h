/* Saves of earlier format versions. */
#ifndef RPG_RUNTIME_SAVE_FILES_MIGRATION_H
#define RPG_RUNTIME_SAVE_FILES_MIGRATION_H

#include "json/document.h"

/* Brings a save of an earlier format version up to date, in place. Gives 0, or an object in the
 * empty document `obsolete` with a member for each name that the load must leave out. A save with
 * flaws keeps them, for the engine to name. Either document may run out of memory. */
rpg_offset rpg_migrate_save(rpg_document *save, rpg_offset root, rpg_document *obsolete);

#endif
