/* What the runtime needs of the operating system. Paths are UTF-8. */
#ifndef RPG_RUNTIME_PLATFORM_H
#define RPG_RUNTIME_PLATFORM_H

#include "rpg/internal/host_memory.h"
#include "rpg/runtime.h"

#include <stdio.h>

#define RPG_PATH_CAPACITY 4096

/* The length of the folder in `path`, with its last separator, which may be either slash. */
size_t rpg_folder_length(const char *path);
/* Null if memory is out. */
const char *rpg_join_path(rpg_arena *arena, const char *folder, const char *path);

typedef struct rpg_file_text {
  char *data; /* for rpg_host_free(), after a failure too; another read uses it again */
  size_t size;
  const rpg_allocator *allocator; /* may be null */
} rpg_file_text;

/* Reads a file or a pipe to its end. Gives null, or why it failed. `most` is in bytes, and ends
 * what is endless. */
const char *rpg_platform_read_file(const char *path, uint64_t most, rpg_file_text *text);
/* For reading a piece at a time. `size` is 0 for a pipe or device. Null, with errno set. */
FILE *rpg_platform_open_file(const char *path, size_t *size);

/* False abandons the file. */
typedef bool rpg_file_writer_fn(void *context, FILE *stream);
/* Writes under a temporary name, and renames once all is on the disk, so that the file is replaced
 * whole or not at all. Removes the temporary files that killed writers of this file have left. A
 * device or a pipe is written to as it is. False, with errno set. */
bool rpg_platform_replace_file_with(const char *path, rpg_file_writer_fn *writer, void *context);
bool rpg_platform_replace_file(const char *path, rpg_bytes contents);
/* The absolute path, with every link followed and '/' between its parts. False if there is nothing
 * there. */
bool rpg_platform_real_path(const char *path, char real[RPG_PATH_CAPACITY]);
/* Whether it is known to be an ordinary file, with no link among the parts of `path` that begin at
 * `from`. It is quicker than resolving the path. */
bool rpg_platform_is_file_without_links(const char *path, size_t from);
/* Not a folder, and not a pipe or device, which could keep a reader waiting. */
bool rpg_platform_is_ordinary_file(const char *path);

typedef struct rpg_mutex rpg_mutex;

/* Null if memory is out. */
rpg_mutex *rpg_platform_create_mutex(const rpg_allocator *allocator);
void rpg_platform_destroy_mutex(rpg_mutex *mutex);
void rpg_platform_lock(rpg_mutex *mutex);
void rpg_platform_unlock(rpg_mutex *mutex);

#endif
