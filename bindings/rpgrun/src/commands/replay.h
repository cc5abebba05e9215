/* Playing a recording, for `rpgrun replay` and `rpgrun test`. */
#ifndef RPGRUN_REPLAY_H
#define RPGRUN_REPLAY_H

#include "command_line.h"

/* With the output and log of `def`. Gives null if it plays as it was recorded and without an error,
 * and else what went wrong, which the caller frees. */
char *replay_file(const request *asked, const char *path, rpg_runtime_def def);

#endif
