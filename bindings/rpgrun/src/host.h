/* A runtime as the command line asked for it, joined to the standard streams. */
#ifndef RPGRUN_HOST_H
#define RPGRUN_HOST_H

#include "command_line.h"
#include "rpg/internal/embedded.h"

#include <lauxlib.h>

rpg_print_fn print_to_standard_output;
/* Prints warnings and errors. */
rpg_log_fn log_to_standard_error;

/* These three give null once they have said what is wrong. */
rpg_runtime *create_runtime(const rpg_runtime_def *def);
/* Modules are looked for beside `script`, then in the request's folders. */
rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log);
/* The same, with the caller's own seed, output and log. */
rpg_runtime *open_runtime_as(const request *asked, const char *script, const rpg_runtime_def *def);

/* ---- How long a world goes on after its script has returned ---- */

#define LONGEST_RUN_SECONDS 600

bool has_exact_length(const request *asked);
int64_t ticks_allowed(const rpg_world *world, const request *asked);
/* Whether the run ends here even with ticks to spare. */
bool has_finished(const rpg_world *world, const request *asked);

/* ---- Code of its own that the program runs ---- */

/* Pushes lua/NAME.lua as a function, or raises an error. Its frames count as the standard
 * library's, so that errors and definitions are attributed to the script that called it. */
void push_own_script(lua_State *lua, const char *name);

/* Each goes through an input, so that a recording holds it. */
rpg_status apply_code(rpg_runtime *runtime, const char *code);
rpg_status load_as_input(rpg_runtime *runtime, const char *path);

#endif
