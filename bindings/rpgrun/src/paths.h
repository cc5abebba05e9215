/* The files that operands stand for. */
#ifndef RPGRUN_PATHS_H
#define RPGRUN_PATHS_H

#include <stdbool.h>
#include <stddef.h>

/* Owns its paths. Starts as all zeros. */
typedef struct path_list {
  char **items;
  size_t count;
} path_list;

/* Adds `path` if it is a file. If it is a folder, adds the files below it whose names are wanted,
 * in order of name, leaving out hidden entries and links to folders. False once it has said what
 * is wrong. */
bool collect_files(path_list *files, const char *path, bool (*is_wanted)(const char *name));
void free_paths(path_list *paths);
/* The caller frees it. */
char *folder_of(const char *path);
/* Says that there is no such `what`, and names the nearest entry of its folder. */
void complain_of_missing(const char *what, const char *path);

#endif
