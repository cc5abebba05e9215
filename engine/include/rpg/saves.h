/* What a save holds, as a checksum; and the options of a load and of an import. */
#ifndef RPG_SAVES_H
#define RPG_SAVES_H

#include "rpg/entities.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Hashes all that a save would hold, and skips what cannot be saved. It may be called at any time,
 * and changes nothing. RPG_ERROR_LIMIT only if the process itself is out of memory. */
RPG_API rpg_status rpg_checksum(rpg_world *world, uint64_t *checksum);

typedef struct rpg_renaming {
  const char *from, *to;
} rpg_renaming;

typedef struct rpg_load_def {
  uint32_t size;
  const rpg_renaming *renamings;
  size_t renaming_count;
  rpg_text_list drop; /* what the save holds under these names is left out */
  /* Rules, by their present names, whose waiting runs start again or are left out. An effect's
   * unnamed rule goes by the effect's name. */
  rpg_text_list restart_runs, drop_runs;
} rpg_load_def;

RPG_API rpg_load_def rpg_default_load_def(void);

typedef struct rpg_import_def {
  uint32_t size;
  rpg_number elapsed;        /* seconds that pass for durations, cooldowns and waits */
  const rpg_load_def *patch; /* as for a load; it may be null */
} rpg_import_def;

RPG_API rpg_import_def rpg_default_import_def(void);

/* A save or an export as text, from rpg/save_files.h. */
typedef struct rpg_saved {
  char *text; /* terminated; the caller's, until rpg_saved_free() */
  size_t size;
  rpg_name_list waiting_rules; /* those with a waiting run; borrowed from the world */
} rpg_saved;

RPG_API void rpg_saved_free(rpg_saved *saved);

#ifdef __cplusplus
}
#endif
#endif
