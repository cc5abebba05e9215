/* A runtime as the command line asked for it, joined to the standard streams. */
#ifndef RPGRUN_HOST_H
#define RPGRUN_HOST_H

#include "command_line.h"

/* Prints warnings and errors. */
rpg_log_fn log_to_standard_error;

/* Modules are looked for beside `script`, then in the request's folders. Null once it has said what
 * is wrong. */
rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log);

#endif
