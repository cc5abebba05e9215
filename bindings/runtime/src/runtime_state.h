/* A runtime's two halves: the host's, and the one in the world's block that a restore rewinds. */
#ifndef RPG_RUNTIME_STATE_H
#define RPG_RUNTIME_STATE_H

#include "platform.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"
#include "timeline/timeline.h"

#include <lauxlib.h>
#include <lua.h>

/* What the runtime keeps in Lua's registry. */
typedef enum rpg_kept {
  RPG_KEPT_BLOCKLESS_SERIALS, /* of values that have no block */
  RPG_KEPT_METER, /* a function whose one upvalue is what all budget checks count down */
  RPG_KEPT_MAIN_THREAD,
  RPG_KEPT_ERROR, /* and its traceback */
  RPG_KEPT_TRACEBACK,
  RPG_KEPT_CONTENT, /* modules, by name */
  RPG_KEPT_RUNNING_MODULES,
  RPG_KEPT_RELOAD,              /* rpg.reload, which scripts could replace in the module */
  RPG_KEPT_FIND_ENTITY,         /* rpg.entity, likewise */
  RPG_KEPT_WALKS,               /* library/next.c */
  RPG_KEPT_LAST_RESORT_MESSAGE, /* library/library.c */
  RPG_KEPT_COUNT
} rpg_kept;

enum { RPG_KEPT_WALK_COUNT = 8 };

/* What `next` remembers of a table (library/next.c). */
typedef struct rpg_walk {
  const struct rpgv_table *table;
  const void *array, *nodes; /* the table's, when the walk began */
  uint64_t last_use;
  bool has_new_key, is_sorted;
  int scans;
  int count;  /* of the sorted keys */
  int first;  /* those before it have been removed */
  int latest; /* the one that was last given */
} rpg_walk;

/* In the world's block. */
typedef struct rpg_play {
  /* Their addresses are the keys. One outside the block would differ between processes, and with it
   * the collector's order, the layout of the heap, and so `next`. */
  char kept[RPG_KEPT_COUNT];
  /* state/memory.c */
  uint64_t last_serial;
  unsigned char *stamp_map;
  size_t stamp_map_size;
  uint64_t next_buffer_collection; /* not before so many blocks have been made */
  /* state/budget.c */
  bool has_made_long_string;
  uint64_t blocks_made;
  /* library/next.c */
  rpg_walk walks[RPG_KEPT_WALK_COUNT];
  uint64_t walk_clock; /* 0 while there is no walk */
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
  rpg_world *world;
  lua_State *lua;
  rpg_play *play;
  rpg_runtime_def def;
  bool is_repeatable;
  bool is_busy; /* inside a call that runs Lua */
  rpg_timeline timeline;

  /* collector.c */
  bool host_collects;

  /* state/memory.c */
  uint64_t block_start;
  /* scripts/files.c */
  char **folders;
  size_t folder_count;
  rpg_file_text latest_file; /* kept here, so that an error raised over it leaks nothing */
  bool is_file_unread;       /* tells a main script that cannot be read from one that is wrong */
};

static inline rpg_runtime *rpg_runtime_of(lua_State *lua) {
  void *runtime = NULL;
  lua_getallocf(lua, &runtime);
  return runtime;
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
