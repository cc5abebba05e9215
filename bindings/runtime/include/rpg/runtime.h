/* An owned runtime: a world, and a sandboxed Lua state that lives in the world's block of memory.
 *
 * The host owns the loop. It starts a main script, which runs until it returns or calls
 * `rpg.tick(n)`; each rpg_runtime_tick() then advances the world, and the n-th resumes the script.
 * Between two calls no Lua is on the C stack, and all that changes during play is in the block.
 *
 * The conventions of rpg/base.h hold here too. A null runtime gives RPG_ERROR_ARGUMENT. */
#ifndef RPG_RUNTIME_H
#define RPG_RUNTIME_H

#include "rpg/cache.h"
#include "rpg/frames.h"
#include "rpg/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_runtime rpg_runtime;

/* One call of `print`, its newline included. It may not call into the runtime or the world. */
typedef void rpg_print_fn(void *context, const char *text, size_t length);

/* Reads a file in place of the disk. `path` is a script folder, a slash and a name that stays
 * inside it, or what the host gave rpg_runtime_start_file(). The contents need last only until the
 * next call. Returns RPG_OK, RPG_ERROR_UNKNOWN if there is no such file, or RPG_ERROR_FILE. */
typedef rpg_status rpg_file_loader_fn(void *context, const char *path, rpg_bytes *contents);

typedef struct rpg_runtime_def {
  uint32_t size;       /* set by rpg_default_runtime_def() */
  rpg_world_def world; /* with `limits.call_instructions` at 0, nothing is counted */
  void *context;       /* for the three functions, each of which may be null */
  rpg_print_fn *print;
  rpg_log_fn *log;
  rpg_file_loader_fn *load_file; /* null: the disk */
  rpg_cache *cache;              /* may be null; the runtime keeps it from being freed */
} rpg_runtime_def;

RPG_API rpg_runtime_def rpg_default_runtime_def(void);

/* The caller owns the runtime. `def` may be null for the defaults. Fails as rpg_world_create()
 * does, and with RPG_ERROR_LIMIT if the memory limit leaves no room for Lua. */
RPG_API rpg_status rpg_runtime_create(const rpg_runtime_def *def, rpg_runtime **runtime);
/* Frees its world too, and runs no script. Null is ignored. RPG_ERROR_STATE inside a callback. */
RPG_API rpg_status rpg_runtime_destroy(rpg_runtime *runtime);
/* Borrowed for the life of the runtime, which alone ticks and destroys it. Null for null. */
RPG_API rpg_world *rpg_runtime_world(const rpg_runtime *runtime);
/* The cause of the latest error; a script's has its place and a traceback. Never null. */
RPG_API const char *rpg_runtime_error_message(const rpg_runtime *runtime);
/* False only if this Lua's string hashes could not be pinned, of which the log has been told. Its
 * tables may then grow at other moments in another process, and memory run out at another point. */
RPG_API bool rpg_runtime_is_repeatable(const rpg_runtime *runtime);

/* ---- Script files ---- */

/* `require` looks in each folder in the order they were added, then in the standard library. */
RPG_API rpg_status rpg_runtime_add_folder(rpg_runtime *runtime, const char *folder);

typedef struct rpg_script_file {
  const char *name;   /* below its script folder, such as "content/buffs.lua" */
  const char *path;   /* as it was opened; null for a file of the standard library */
  uint64_t hash;      /* XXH3 of the text last read; a BOM and the kind of line ends do not count */
  const char *module; /* that it is, or that read it: the one to reload when it changes; or null */
} rpg_script_file;

typedef struct rpg_script_file_list {
  const rpg_script_file *items;
  size_t count;
} rpg_script_file_list;

/* Each file that has been loaded, once, in order of first use. */
RPG_API rpg_script_file_list rpg_runtime_files(const rpg_runtime *runtime);

/* As `rpg.reload(module)`, with the name that `require` was given; a main script may be waiting.
 * On an error, which is RPG_ERROR_SCRIPT unless memory is out, the old definitions stay. */
RPG_API rpg_status rpg_runtime_reload(rpg_runtime *runtime, const char *module);

/* ---- The main script ----
 * Starting one runs it until it returns or wants a tick. The result is RPG_ERROR_SCRIPT if it does
 * not compile or raises an error, and RPG_ERROR_LIMIT if it runs out of memory; what it did until
 * then stays done. RPG_ERROR_STATE inside a callback, and while an earlier one wants a tick. */

/* Sets the global `arg`: the first item at index 0, and the rest, which a main script also gets as
 * `...`, from 1. */
RPG_API rpg_status rpg_runtime_set_arguments(rpg_runtime *runtime, rpg_text_list arguments);
/* RPG_ERROR_FILE if it cannot be read. Its folder is not added to those of `require`. */
RPG_API rpg_status rpg_runtime_start_file(rpg_runtime *runtime, const char *path);
/* Adds the file's folder to those of `require`, unless it is there, and starts the file. */
RPG_API rpg_status rpg_runtime_run_file(rpg_runtime *runtime, const char *path);
/* `name` stands for the file in messages. */
RPG_API rpg_status rpg_runtime_start_text(rpg_runtime *runtime, const char *name, rpg_bytes text);

/* Whether the main script is waiting in `rpg.tick`. */
RPG_API bool rpg_runtime_wants_tick(const rpg_runtime *runtime);
/* Advances the world one tick. Then it resumes the main script, and fails as starting it does, if
 * that was the last tick it waited for or the one in which the world was stopped. */
RPG_API rpg_status rpg_runtime_tick(rpg_runtime *runtime);

/* As rpg_advance(), through rpg_runtime_tick(). It stops at the first error. */
RPG_API rpg_status rpg_runtime_advance(rpg_runtime *runtime, double seconds, rpg_pacing *pacing);

/* ---- Lua's collector. Both give RPG_ERROR_STATE inside a callback. ---- */

/* False: it runs only in rpg_runtime_collect(), when a script asks, and at the memory limit. */
RPG_API rpg_status rpg_runtime_set_collector(rpg_runtime *runtime, bool automatic);
/* Does the work that allocating `bytes` would have caused: 0 is the least step, SIZE_MAX a whole
 * collection. Says whether that finished a cycle. */
RPG_API rpg_status rpg_runtime_collect(rpg_runtime *runtime, size_t bytes, bool *finished);

#ifdef __cplusplus
}
#endif
#endif
