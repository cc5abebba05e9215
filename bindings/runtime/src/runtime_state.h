/* A runtime's two halves: the host's, and the one in the world's block that a restore rewinds. */
#ifndef RPG_RUNTIME_RUNTIME_STATE_H
#define RPG_RUNTIME_RUNTIME_STATE_H

#include "platform.h"
#include "rpg/inputs.h"
#include "rpg/internal/host_memory.h"
#include "rpg/internal/sandbox.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"

#include <lauxlib.h>
#include <lua.h>

/* What the runtime keeps in Lua's registry. */
typedef enum rpg_registry_slot {
  RPG_REGISTRY_MAIN_THREAD,
  RPG_REGISTRY_ERROR, /* and its traceback */
  RPG_REGISTRY_TRACEBACK,
  RPG_REGISTRY_CONTENT, /* modules, by name */
  RPG_REGISTRY_RUNNING_MODULES,
  RPG_REGISTRY_RELOAD,      /* rpg.reload, which scripts could replace in the module */
  RPG_REGISTRY_FIND_ENTITY, /* rpg.entity, likewise */
  RPG_REGISTRY_SLOTS
} rpg_registry_slot;

/* In the world's block, so that a restore goes back in the recording and the replay too. */
typedef struct rpg_replay_position {
  int64_t ticks;          /* run by this runtime, across resets and loads */
  size_t journal_head;    /* 1 + the index of the newest entry; 0 if there is none */
  size_t quick_checksums; /* recorded since the last full one */
  size_t inputs_replayed, results_replayed;
  int64_t stopping_points; /* that main scripts have passed, while they could be stopped */
  bool is_replaying;
  bool has_diverged; /* scripts have called another host function than the recorded one */
  bool has_begun;    /* something has happened that a recording would hold */
} rpg_replay_position;

/* Inputs, host functions and their recording (replay/). Outside the block; starts zeroed. */
typedef struct rpg_replay_state {
  /* inputs.c */
  struct rpg_scheduled_input *schedule; /* by era, tick and player */
  size_t scheduled_count;

  /* host_functions.c */
  struct rpg_host_function *functions;
  size_t function_count;

  /* journal.c */
  bool is_recording;
  const char *recording_fault; /* why the journal lacks something, or null */
  struct rpg_journal_entry *journal;
  size_t journal_count;
  rpg_arena arena; /* of all that its entries point to */
  const struct rpg_journal_read *latest_read;
  int64_t stopped_at; /* the stopping point at which a main script was interrupted, or 0 */

  /* replay.c */
  struct rpg_recording *source; /* that is being played */

  /* sync_test.c */
  bool tests_sync;
  struct rpg_tested_run *tested_run; /* or null */
} rpg_replay_state;

/* In the world's block. */
typedef struct rpg_play {
  char slots[RPG_REGISTRY_SLOTS]; /* registry keys, in the block as the sandbox's are */
  /* scripts/main_script.c */
  lua_State *script;    /* null unless one is running or waiting */
  int64_t ticks_wanted; /* above 0 while it waits */
  bool was_stopped;     /* the world was, when the wait began */
  bool is_stopping;     /* it has been interrupted, and is unwinding */
  /* scripts/files.c */
  rpg_script_file *files;
  size_t file_count, file_capacity;
  rpg_script_file missing_files[16];
  size_t missing_count;
  /* scripts/require.c */
  const char *current_module;
  rpg_replay_position position;
} rpg_play;

struct rpg_runtime {
  rpg_sandbox sandbox; /* first, so that a pointer to it is one to the runtime */
  rpg_world *world;
  lua_State *lua;
  rpg_play *play;
  rpg_runtime_def def;
  bool is_repeatable;
  bool is_busy;   /* inside a call that runs Lua */
  bool is_asking; /* inside rpg_runtime_ask(), of which no recording knows */
  rpg_replay_state replay;

  bool host_collects;
  rpg_interrupter_fn *interrupter;
  void *interrupter_context;

  /* scripts/files.c */
  char **folders;
  size_t folder_count;
  /* These three are here so that an error raised over them leaks nothing. */
  rpg_file_text latest_file;
  struct rpg_cache_entry *latest_script, *latest_sheet;
  bool is_file_unread; /* tells a main script that cannot be read from one that is wrong */
};

static inline rpg_runtime *rpg_runtime_of(lua_State *lua) {
  return (rpg_runtime *)rpg_sandbox_of(lua);
}

static inline int rpg_registry_push(lua_State *lua, rpg_registry_slot which) {
  return lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_runtime_of(lua)->play->slots[which]);
}

/* Pops the value. */
static inline void rpg_registry_set(lua_State *lua, rpg_registry_slot which) {
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_runtime_of(lua)->play->slots[which]);
}

/* RPG_OK if the host may run Lua now; else the error, with its message set. */
rpg_status rpg_runtime_check_entry(rpg_runtime *runtime);
/* Calls `function` on the state's main thread with `context`, and makes a status of its error. */
rpg_status rpg_runtime_protect(rpg_runtime *runtime, lua_CFunction function, void *context);
/* Makes a status of Lua's `result`, and a message of the error on top of `lua`. */
rpg_status rpg_runtime_fail(rpg_runtime *runtime, lua_State *lua, int result);

/* The tick's inputs, the tick, and the main script: all that a sync test does twice. */
rpg_status rpg_runtime_step(rpg_runtime *runtime);

/* Sets the error message, and gives `status`. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 3, 4)))
#endif
rpg_status
rpg_runtime_error(rpg_runtime *runtime, rpg_status status, const char *format, ...);

#endif
