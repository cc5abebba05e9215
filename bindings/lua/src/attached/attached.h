/* The scripts' part of a host's own Lua state.
 *
 * A *script* is a file that is running when a definition is made. Content is what the scripts'
 * definitions, modules and watchers reach, through variables, fields and the globals that their
 * code mentions. From there on it is named, saved and reloaded as in a sandbox. The rest of the
 * state is the host's, and is left alone. */
#ifndef RPGL_ATTACHED_H
#define RPGL_ATTACHED_H

#include "content/naming.h"

/* Lua nests no more calls of C, such as `require`. */
enum { RPGL_MOST_RUNNING_FILES = 200 };

typedef struct rpgl_running_file {
  const rpgv_call *call; /* of `require` for a module */
  const void *function;  /* tells the call from a later one in the same record */
  ptrdiff_t slot;        /* the function's, in the stack */
  const char *module;    /* null for the main script. The call keeps it */
} rpgl_running_file;

/* Functions of Lua's own library, which are the same in every state. */
typedef struct rpgl_stock {
  lua_CFunction pcall, xpcall, pairs, next, gmatch, gmatch_iterator;
  lua_CFunction ipairs_iterator, codes_iterator, lax_codes_iterator;
} rpgl_stock;

typedef struct rpgl_attached {
  rpgl_guest guest; /* first */
  rpgl_binding *binding;
  rpgl_stock stock;
  rpg_native_closure gmatch_iterator;
  const rpg_native_closure *natives[3];

  /* files.c. While any file runs, its thread has a hook in place of the host's. */
  rpgl_running_file running[RPGL_MOST_RUNNING_FILES];
  size_t running_count;
  lua_State *thread;
  int thread_ref;
  struct {
    lua_Hook function;
    int mask, count;
  } hosts_hook;

  /* globals.c */
  bool has_all_globals; /* a script makes up the names of globals as it goes */
  int mentioned_ref;    /* the set of the scripts' globals' names */
  int awaited_ref;      /* the set of the modules that scripts require, and that have yet to load */
  int module_names_ref; /* weak, by a module's value */

  /* ownership.c: weak sets */
  int older_ref;          /* what was state when the loading began */
  int hosts_watchers_ref; /* their functions */
} rpgl_attached;

static inline rpgl_attached *rpgl_attached_of(const rpgl_binding *binding) {
  return (rpgl_attached *)binding->guest;
}

/* For code that Lua calls with no binding at hand. Null if the state's layout is not known. */
rpgl_attached *rpgl_find_attached(lua_State *lua);

/* Most of these are the members of rpgl_guest, and are described there. */

/* ---- files.c ---- */

void rpgl_note_running_files(rpgl_frame *frame, bool is_definition);
void rpgl_end_running_files(rpgl_binding *binding);
/* For a reset, which has forgotten their definitions. */
void rpgl_forget_running_files(rpgl_attached *self);

/* ---- globals.c ---- */

void rpgl_forget_globals(rpgl_frame *frame);
void rpgl_forget_mention(rpgl_frame *frame, rpgv_value name);
void rpgl_fetch_globals(rpgl_frame *frame, void *unused);
void rpgl_store_globals(rpgl_frame *frame, void *unused);
void rpgl_name_roots(rpgl_naming *naming);
void rpgl_name_mentioned(rpgl_naming *naming, const rpgv_closure *closure);
/* Whether a module that scripts require has loaded since the last walk. It never raises. */
bool rpgl_has_awaited_module(rpgl_binding *binding);
/* The name under which `require` gives the value, or nil. */
rpgv_value rpgl_name_of_module(const rpgl_frame *frame, rpgv_value value);

/* ---- ownership.c ---- */

void rpgl_note_older_state(rpgl_frame *frame);
bool rpgl_can_be_attached_content(const rpgl_naming *naming, rpgv_value object, rpgl_path *path);
bool rpgl_is_on_hosts_thread(const rpgl_frame *frame, const rpgv_upvalue *upvalue);
bool rpgl_is_of_module(const rpgl_frame *frame, const rpgl_content *record);
bool rpgl_is_former_version(const rpgl_frame *frame, rpgv_value item, rpgv_value added);
bool rpgl_is_hosts_object(const rpgl_frame *frame, rpgv_value value);
/* Whether it leads, other than through content, to something that no save can hold. */
bool rpgl_reaches_host(rpgl_frame *frame, rpgv_value value);
bool rpgl_claim_watcher(rpgl_frame *frame, rpgv_value function);
bool rpgl_is_hosts_watcher(const rpgl_binding *binding, uint32_t anchor);
void rpgl_warn_of_hosts_watchers(rpgl_frame *frame);

/* ---- iterators.c ---- */

extern const rpg_native_closure rpgl_listed_pairs;
rpg_native_closure rpgl_stock_gmatch_iterator(const rpgl_stock *stock);
/* Whether the iterator on top, which is new, keeps its progress as that kind expects. */
bool rpgl_is_known_gmatch_iterator(lua_State *lua);
/* Gives each waiting `pairs` loop a list of the keys that it has yet to visit. */
void rpgl_list_unvisited_keys(rpgl_frame *frame);

#endif
