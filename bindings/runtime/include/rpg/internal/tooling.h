/* What rpgrun's tools need of a runtime beyond the game's API. */
#ifndef RPG_TOOLING_H
#define RPG_TOOLING_H

#include "rpg/runtime.h"

struct lua_State;

/* The first 16 paths at which the latest module or sheet not to be found was sought. `module` is
 * the one that asked for it, and `hash` is 0. */
rpg_script_file_list rpg_runtime_missing_files(const rpg_runtime *runtime);

/* The `hash` that a file would have if it were read now. False if it cannot be read. Not from
 * inside a script. */
bool rpg_runtime_hash_file(rpg_runtime *runtime, const char *path, uint64_t *hash);

/* As it was created. */
rpg_runtime_def rpg_runtime_settings(const rpg_runtime *runtime);
/* Replaces the def's `print`. */
void rpg_runtime_set_print(rpg_runtime *runtime, rpg_print_fn *print, void *context);

/* Whole or not at all. False, with errno set. */
bool rpg_replace_file(const char *path, rpg_bytes contents);

/* Resumes the main script now, as though its `rpg.tick` were over. RPG_OK if none is waiting. */
rpg_status rpg_runtime_end_wait(rpg_runtime *runtime);

/* Asked often while a script runs without a budget. True ends the main script, with a warning that
 * says where and no error, and gives callbacks that have no budget the default one. Set before the
 * first script, it has a recording hold the place of one such end. */
typedef bool rpg_interrupter_fn(void *context);
void rpg_runtime_set_interrupter(rpg_runtime *runtime, rpg_interrupter_fn *interrupter,
                                 void *context);

/* Starts a lua_CFunction as the main script, with `context` as its one argument, a light
 * userdata. What it calls through lua_callk() may call `rpg.tick`. */
rpg_status rpg_runtime_start_function(rpg_runtime *runtime, int (*function)(struct lua_State *),
                                      void *context);
/* From a lua_CFunction in a runtime's state: pushes a file as a function, or raises an error. */
void rpg_runtime_push_file(struct lua_State *lua, const char *path);

#endif
