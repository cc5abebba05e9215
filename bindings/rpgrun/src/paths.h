/* The files that operands stand for. */
#ifndef RPGRUN_PATHS_H
#define RPGRUN_PATHS_H

#include "command_line.h"

#define RECORDING_ENDING ".rpgrec"

/* Owns its paths. Starts as all zeros. */
typedef struct path_list {
  char **items;
  size_t count;
} path_list;

/* Adds each operand that is a file. For a folder, or for "." if there are no operands, adds the
 * files below it whose names are wanted, in order of name, leaving out hidden entries and links to
 * folders. False once it has said what is wrong. */
bool collect_files(path_list *files, word_list operands, bool (*is_wanted)(const char *name));
void free_paths(path_list *paths);
/* The caller frees it. */
char *folder_of(const char *path);
/* False once it has said what `path` is instead, or which name is nearest. */
bool need_file(const char *path);
bool is_script_name(const char *name);
bool is_test_name(const char *name);
bool is_recording_name(const char *name);

#endif
