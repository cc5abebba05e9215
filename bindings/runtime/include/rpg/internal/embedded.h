/* Files that the build turns into part of the program. */
#ifndef RPG_EMBEDDED_H
#define RPG_EMBEDDED_H

#include <stddef.h>

/* A table of them ends with a null path. */
typedef struct rpg_embedded_file {
  const char *path;
  const unsigned char *bytes;
  size_t size;
} rpg_embedded_file;

#endif
