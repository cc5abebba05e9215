/* What the program needs of the operating system. */
#ifndef RPGRUN_PLATFORM_H
#define RPGRUN_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER };

/* Follows links. */
enum path_kind kind_of_path(const char *path);
bool is_link(const char *path);
/* The part of `path` after its last separator. */
const char *base_name(const char *path);
/* Visits the name of each entry, in no order. False if the folder cannot be read. */
bool list_folder(const char *folder, void (*visit)(void *context, const char *name), void *context);
bool is_terminal(FILE *stream);

#endif
