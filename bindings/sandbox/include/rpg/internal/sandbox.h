/* A Lua state in a world's block, whose scripts are confined, repeatable and under a budget. */
#ifndef RPG_SANDBOX_H
#define RPG_SANDBOX_H

#include "rpg/world.h"

#include <lua.h>

typedef struct rpg_sandbox_state rpg_sandbox_state;

typedef struct rpg_host_locale {
  bool is_set_aside; /* scripts are running */
  void *locale;      /* null if it suits them as it is */
  int thread_mode;   /* on Windows */
} rpg_host_locale;

/* Of the Lua that is linked in: see rpg_probe_lua(). */
typedef struct rpg_lua_facts {
  bool is_known;     /* its private layout is as vm/ declares */
  bool guards_order; /* it does not try `__lt` for `<=` (vm/guards.h) */
  /* Or else tables may grow at other moments in another process. */
  bool has_pinned_hashes;
} rpg_lua_facts;

/* Its owner fills in all but the last four members, and does not move it. */
typedef struct rpg_sandbox {
  rpg_world *world;
  const rpg_limits *limits;
  /* One call of `print`. May be null. */
  void (*print)(void *context, const char *text, size_t length);
  void *context;
  /* Adds the owner's functions to the globals, which are on top of the stack. */
  void (*amend_globals)(lua_State *lua);
  /* What `tostring` shows for a table, function or userdata, in place of its address. */
  int64_t (*number_to_show)(lua_State *lua, int index);
  /* Whether the value is an entity's handle, and which entity's: `pairs` orders those by number. */
  bool (*entity_number)(lua_State *lua, int index, uint64_t *number);
  /* Asked now and then while a script runs without a budget, at points that are the same in each
   * run. True raises an error in it, and must then stay true until it has ended. May be null. */
  bool (*must_stop)(lua_State *lua);
  rpg_lua_facts facts;

  rpg_host_locale host_locale;
  rpg_sandbox_state *state;
  uint64_t block_start;
} rpg_sandbox;

static inline rpg_sandbox *rpg_sandbox_of(lua_State *lua) {
  void *sandbox = NULL;
  lua_getallocf(lua, &sandbox);
  return sandbox;
}

void rpg_set_scripts_locale(rpg_host_locale *host);
void rpg_restore_host_locale(rpg_host_locale *host);

/* These stand around all that may run a script. The second takes what the first gave. Outside a
 * sandbox, `host` is null. */
static inline bool rpg_enter_scripts_locale(rpg_host_locale *host) {
  const bool is_outermost = host && !host->is_set_aside;
  if (is_outermost)
    rpg_set_scripts_locale(host);
  return is_outermost;
}

static inline void rpg_leave_scripts_locale(rpg_host_locale *host, bool is_outermost) {
  if (is_outermost)
    rpg_restore_host_locale(host);
}

/* Null if memory is out. The state owns nothing outside the block, so it needs no closing. */
lua_State *rpg_sandbox_new_state(rpg_sandbox *sandbox);
/* Sets up the budget and the collector. It may raise an error, as it does for an unknown Lua. */
void rpg_sandbox_prepare(lua_State *lua);
/* Fills the globals. `module` is the stack index of the `rpg` table. */
void rpg_library_open(lua_State *lua, int module);
/* A tick starts with the same amount on the budget's meter, and ends the walks of `next`, so that a
 * save need hold neither. */
void rpg_sandbox_begin_tick(lua_State *lua);
void rpg_sandbox_end_tick(lua_State *lua);

/* As luaL_loadbufferx() for text, but with budget checks. `environment` is
 * the index of the chunk's _ENV, or 0 for the globals. Lack of memory may be raised instead of
 * returned. */
int rpg_compile_script(lua_State *lua, rpg_bytes text, const char *chunk_name, int environment);
/* As luaL_tolstring(), with a number in place of its address. */
const char *rpg_push_text(lua_State *lua, int index, size_t *length);

/* Pushes a table for so many items, whose `#` is sought from there, as a constructor's is. This one
 * is safe in any Lua state. */
void rpg_create_list(lua_State *lua, int size);

/* Asks Lua's allocator for so many tables at once, and a small block of nodes for each
 * (vm/records.h). Gives how many it has had, which is fewer if memory is short. */
size_t rpg_allocate_tables(lua_State *lua, size_t nodes_size, void **tables, void **nodes,
                           size_t count);

/* Bytes that are only moved or compared in bulk. */
#define RPG_BYTES_COPIED_PER_INSTRUCTION 128
/* Bytes that are looked at one by one. */
#define RPG_BYTES_READ_PER_INSTRUCTION 8

/* Charges the running callback, and raises an error if it is over its budget, or already was.
 * It raises one too if the stack is spent. */
void rpg_spend(lua_State *lua, uint64_t instructions);

/* While this count is above 0, a thread must be given to rpg_follow_sample() before it runs
 * (budget/sampling.h). The pointer is good for the life of the state. */
const uint32_t *rpg_sample_steps_left(lua_State *lua);
void rpg_follow_sample(lua_State *thread);

/* The variable holds a thread on which scripts run, or null, and lasts as long as the state. */
void rpg_note_thread_variable(lua_State *lua, lua_State *const *variable);

/* Gives a NaN the same bits on every machine, before they can show. */
void rpg_normalise_nan(lua_State *lua, int index);

/* Of a table, function, userdata or thread: lower for an older one, and never used again. */
uint64_t rpg_serial(lua_State *lua, int index);
/* One that no object has; and giving one to a table, function or userdata in place of its own. */
uint64_t rpg_new_serial(lua_State *lua);
void rpg_set_serial(lua_State *lua, int index, uint64_t serial);

/* A kind of C closure that a save can hold, such as an iterator. */
typedef struct rpg_native_closure {
  const char *name;
  int (*function)(lua_State *lua);
  int saved_upvalues; /* the first so many */
  /* Takes their values, which nothing vouches for, and returns the closure. */
  int (*rebuild)(lua_State *lua);
  /* May be null. How far the closure on top has come: one more value, after the upvalues. */
  int64_t (*progress)(lua_State *lua);
} rpg_native_closure;

extern const rpg_native_closure rpg_pairs_iterator, rpg_gmatch_iterator, rpg_order_by_less_than;

/* Some functions of the library end by calling a metamethod, in which a run may wait. All that a
 * save need know of such a call is what it returns. */
typedef enum rpg_forwarding {
  RPG_RETURN_FIRST,
  RPG_RETURN_THREE,
  RPG_RETURN_NEGATION
} rpg_forwarding;

/* Calls the function below the arguments on top, and gives what its caller is to return. */
int rpg_forward_call(lua_State *lua, int argument_count, rpg_forwarding forwarding);
/* The continuation of such a call. */
int rpg_finish_forwarding(lua_State *lua, int status, lua_KContext forwarding);
/* Makes such a call again. It takes the metamethod, the forwarding, and the arguments. */
int rpg_forward_again(lua_State *lua);

#endif
