/* Reads a patch's renamings. */
#include "patch.h"

#include "log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void read_patch(patch *self, const char *folder) {
  *self = (patch){.folder = folder};
  char path[4096];
  snprintf(path, sizeof path, "%s/renames.txt", folder);
  FILE *file = fopen(path, "r");
  if (file == NULL)
    die(path, strerror(errno));
  for (char line[256]; fgets(line, sizeof line, file) != NULL;) {
    line[strcspn(line, "\r\n")] = '\0';
    if (line[0] == '\0')
      continue;
    char *from = strdup(line); /* one allocation holds both names */
    if (from == NULL || self->renaming_count == MAX_RENAMINGS)
      die(path, "it has too many lines");
    char *equals = strchr(from, '=');
    if (equals == NULL)
      die(path, "each line must be OLD=NEW");
    *equals = '\0';
    self->renamings[self->renaming_count++] = (rpg_renaming){from, equals + 1};
  }
  fclose(file);
}

void free_patch(patch *self) {
  for (size_t i = 0; i < self->renaming_count; i++)
    free((void *)self->renamings[i].from);
}
