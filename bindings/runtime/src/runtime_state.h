/* A runtime's two halves: the host's, and the one in the world's block that a restore rewinds. */
#ifndef RPG_RUNTIME_STATE_H
#define RPG_RUNTIME_STATE_H

#include "platform.h"
#include "replay/timeline.h"
#include "rpg/internal/sandbox.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"

#include <lauxlib.h>
#include <lua.h>

/* What the runtime keeps in Lua's registry. */
typedef enum rpg_kept {
  RPG_KEPT_MAIN_THREAD,
  RPG_KEPT_ERROR, /* and its traceback */
  RPG_KEPT_TRACEBACK,
  RPG_KEPT_CONTENT, /* modules, by name */
  RPG_KEPT_RUNNING_MODULES,
  RPG_KEPT_RELOAD,      /* rpg.reload, which scripts could replace in the module */
  RPG_KEPT_FIND_ENTITY, /* rpg.entity, likewise */
  RPG_KEPT_COUNT
} rpg_kept;

/* In the world's block. */
typedef struct rpg_play {
  char kept[RPG_KEPT_COUNT]; /* registry keys, in the block as the sandbox's are */
  /* scripts/main_script.c */
  lua_State *script;    /* null unless one is running or waiting */
  int64_t ticks_wanted; /* above 0 while it waits */
  bool was_stopped;     /* the world was, when the wait began */
  /* scripts/loaded_files.c */
  rpg_script_file *files;
  size_t file_count, file_capacity;
  /* scripts/files.c */
  rpg_script_file missing_files[16];
  size_t missing_count;
  /* scripts/require.c */
  const char *current_module;
  rpg_timeline_place timeline;
} rpg_play;

struct rpg_runtime {
  rpg_sandbox sandbox; /* first, so that a pointer to it is one to the runtime */
  rpg_world *world;
  lua_State *lua;
  rpg_play *play;
  rpg_runtime_def def;
  bool is_repeatable;
  bool is_busy; /* inside a call that runs Lua */
  rpg_timeline timeline;

  bool host_collects;

  /* scripts/files.c */
  char **folders;
  size_t folder_count;
  rpg_file_text latest_file; /* kept here, so that an error raised over it leaks nothing */
  bool is_file_unread;       /* tells a main script that cannot be read from one that is wrong */
};

static inline rpg_runtime *rpg_runtime_of(lua_State *lua) {
  return (rpg_runtime *)rpg_sandbox_of(lua);
}

static inline int rpg_push_kept(lua_State *lua, rpg_kept which) {
  return lua_rawgetp(lua, LUA_REGISTRYINDEX, &rpg_runtime_of(lua)->play->kept[which]);
}

/* Pops the value. */
static inline void rpg_keep(lua_State *lua, rpg_kept which) {
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &rpg_runtime_of(lua)->play->kept[which]);
}

/* RPG_OK if the host may run Lua now; else the error, with its message set. */
rpg_status rpg_runtime_check_entry(rpg_runtime *runtime);
/* Calls `function` on the state's main thread with `context`, and makes a status of its error. */
rpg_status rpg_runtime_protect(rpg_runtime *runtime, lua_CFunction function, void *context);
/* Makes a status of Lua's `result`, and a message of the error on top of `lua`. */
rpg_status rpg_runtime_fail(rpg_runtime *runtime, lua_State *lua, int result);

#endif
