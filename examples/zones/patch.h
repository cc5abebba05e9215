/* A patch: a folder of modules that replace the content's, and the names that it changes. */
#ifndef ZONES_PATCH_H
#define ZONES_PATCH_H

#include <rpg/rpg.h>

enum { MAX_RENAMINGS = 64 };

typedef struct patch {
  const char *folder; /* null: the content is not patched */
  rpg_renaming renamings[MAX_RENAMINGS];
  size_t renaming_count;
} patch;

/* Reads FOLDER/renames.txt, which has a line OLD=NEW for each renaming. An error ends the process.
 */
void read_patch(patch *self, const char *folder);
void free_patch(patch *self);

#endif
