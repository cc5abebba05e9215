/* Files that the build turns into part of the program. */
#ifndef RPG_EMBEDDED_H
#define RPG_EMBEDDED_H

#include <string.h>

/* A table of them ends with a null path. */
typedef struct rpg_embedded_file {
  const char *path;
  const unsigned char *bytes;
  size_t size;
} rpg_embedded_file;

/* Null if the table has none of that path. */
static inline const rpg_embedded_file *rpg_find_embedded(const rpg_embedded_file *table,
                                                         const char *path) {
  while (table->path && strcmp(table->path, path) != 0)
    table++;
  return table->path ? table : NULL;
}

#endif
