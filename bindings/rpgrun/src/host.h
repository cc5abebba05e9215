/* A runtime as the command line asked for it, joined to the standard streams. */
#ifndef RPGRUN_HOST_H
#define RPGRUN_HOST_H

#include "command_line.h"

#include <stdio.h>

rpg_print_fn print_to_standard_output;
/* Prints warnings and errors. */
rpg_log_fn log_to_standard_error;

/* These three give null once they have said what is wrong. */
rpg_runtime *create_runtime(const rpg_runtime_def *def);
/* Modules are looked for beside `script`, then in the request's folders. */
rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log);
/* The same, with the caller's own seed, output and log. */
rpg_runtime *open_runtime_as(const request *asked, const char *script, const rpg_runtime_def *def);

/* To the end, or to an error. The caller frees the data. */
rpg_bytes read_all(FILE *stream);

/* ---- How long a world goes on after its script has returned ---- */

#define LONGEST_RUN_SECONDS 600

bool has_exact_length(const request *asked);
int64_t ticks_allowed(const rpg_world *world, const request *asked);
/* Whether it ends here even with ticks to spare. */
bool has_run_its_course(const rpg_world *world, const request *asked);

#endif
