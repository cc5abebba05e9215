/* The part of a sandbox that lies in the world's block, and that a restore rewinds. */
#ifndef RPG_SANDBOX_STATE_H
#define RPG_SANDBOX_STATE_H

#include "rpg/internal/sandbox.h"
#include "rpg/internal/script.h"
#include "vm/costs.h"
#include "vm/tables.h"

#include <lauxlib.h>

/* Their addresses are keys of Lua's registry. One outside the block would differ between processes,
 * and with it the collector's order, the layout of the heap, and so `next`. */
typedef struct rpg_registry_keys {
  char serials; /* of values that have no block */
  char meter;   /* a function whose one upvalue is what all budget checks count down */
  char walks;   /* library/iteration.c */
  char message; /* library/library.c */
} rpg_registry_keys;

enum { RPG_WALK_COUNT = 8 };

/* What `next` remembers of a table (library/iteration.c). */
typedef struct rpg_walk {
  rpgv_mark mark; /* from when the walk began */
  uint64_t last_use;
  bool has_new_key, is_sorted;
  int scans;
  int count;  /* of the sorted keys */
  int first;  /* those before it have been removed */
  int latest; /* the key that was last returned */
} rpg_walk;

enum { RPG_STRING_SIZES = 10, RPG_THREAD_VARIABLES = 3 };

/* budget/sampling.h */
typedef struct rpg_sampling {
  uint32_t steps_left; /* of the sample in progress */
  uint64_t cost_of_failure;
  int huge_strings[RPG_STRING_SIZES]; /* how many there are, by powers of two */
  size_t huge_string_bytes;
  int halvings; /* of the period, for the longest of them */
  rpgv_chain_names names;
} rpg_sampling;

enum { RPG_RECENT_PAGES = 256 };

/* budget/cache_misses.h */
typedef struct rpg_cache_misses {
  bool is_heap_large;
  uint32_t steps, misses; /* of the latest sample */
  uint64_t short_strings; /* made since it began */
  uint32_t recent_pages[RPG_RECENT_PAGES];
} rpg_cache_misses;

struct rpg_sandbox_state {
  rpg_registry_keys keys;
  rpgv_shared_state *lua; /* null until the state has been made */
  /* budget/memory.c */
  uint64_t last_serial;
  unsigned char *stamp_map;
  size_t stamp_map_size;
  uint64_t next_buffer_collection; /* not before so many blocks have been made */
  uint64_t blocks_made;
  bool may_be_retry; /* the last block was refused, and Lua may have collected for it */
  /* budget/budget.c */
  /* The instructions that are paid for, and those before the next sample, beyond what the meter
   * has. One of them is 0. */
  int64_t prepaid, until_sample;
  rpg_sampling sampling;
  rpg_cache_misses cache_misses;
  lua_State *const *threads[RPG_THREAD_VARIABLES];
  int thread_count;
  /* library/iteration.c */
  rpg_walk walks[RPG_WALK_COUNT];
  uint64_t walk_clock; /* 0 while there is no walk */
};

static inline rpg_registry_keys *rpg_keys_of(lua_State *lua) {
  return &rpg_sandbox_of(lua)->state->keys;
}

#endif
