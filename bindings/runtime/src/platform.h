/* What the runtime needs of the operating system. Paths are UTF-8. */
#ifndef RPG_RUNTIME_PLATFORM_H
#define RPG_RUNTIME_PLATFORM_H

#include "rpg/runtime.h"

#include <stdbool.h>
#include <stdio.h>

/* For reading bytes. Null, with errno set, on failure. */
FILE *rpg_platform_open_file(const char *path);
/* Writes under a temporary name, and renames once all is on the disk, so that the file is replaced
 * whole or not at all. A device or a pipe is written to as it is. False, with errno set. */
bool rpg_platform_replace_file(const char *path, rpg_bytes contents);
/* The absolute path, with every link followed and '/' between its parts; the caller frees it.
 * Null if there is nothing there. */
char *rpg_platform_real_path(const char *path);
/* Not a folder, and not a pipe or device, which could keep a reader waiting. */
bool rpg_platform_is_ordinary_file(const char *path);
/* To UTF-8, with `stand_in` for what is not in the encoding. `size` gives the room in `text`, and
 * takes the length. False if the encoding is unknown. */
bool rpg_platform_convert_text(const char *encoding, rpg_bytes bytes, char stand_in, char *text,
                               size_t *size);

#endif
