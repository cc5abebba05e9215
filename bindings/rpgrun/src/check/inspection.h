/* Loading some files in one world, without ticking. What is looked for is in lua/check/. */
#ifndef RPGRUN_INSPECTION_H
#define RPGRUN_INSPECTION_H

#include "command_line.h"

typedef struct problem {
  char *file, *message;
  long line;
  bool is_error;
} problem;

/* Owns its problems. Starts as all zeros. */
typedef struct problem_list {
  problem *items;
  size_t count;
} problem_list;

/* One file is reached by several paths, so it is known by its name and its text. */
typedef uint64_t file_identity;

typedef struct inspection {
  problem_list problems;
  file_identity *loaded; /* the first is that of the first path, if it could be read */
  size_t loaded_count;
  bool declares_values;
} inspection;

/* `paths` is not empty. */
inspection inspect(const request *asked, word_list paths);
void free_inspection(inspection *result);

#endif
