/* The state of one `rpg` module, and of one call into it.
 *
 * All of it lives in the Lua heap, so a snapshot rolls it back with the world. A `ref` is a slot of
 * the registry that is taken for good. An anchor is one that can be given back: it is what the
 * engine holds as an attachment, or as a callback's `ref`. */
#ifndef RPGL_BINDING_H
#define RPGL_BINDING_H

#include <lauxlib.h>
#include <lua.h>

#include "base/words.h"
#include "rpg/engine.h"
#include "rpg/internal/lua.h"
#include "rpg/internal/sandbox.h"
#include "rpg/internal/script.h"
#include "vm/values.h"

#define RPGL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Keeps a rarer path out of a hot function, which then has fewer registers to save. */
#ifdef __GNUC__
#define RPGL_OUT_OF_LINE __attribute__((noinline))
#else
#define RPGL_OUT_OF_LINE
#endif

enum {
  RPGL_POOLED_THREADS = 64,
  RPGL_INLINE_SCRATCH = 96,
  /* The stack slots that any function here may use without asking for more. */
  RPGL_WORKING_SLOTS = 8
};

typedef enum rpgl_class {
  RPGL_NO_CLASS,
  RPGL_ENTITY,
  RPGL_EFFECT,
  RPGL_MODIFIER,
  RPGL_WATCHER,
  RPGL_GRANT,
  RPGL_TIMER,
  RPGL_DISPLAY,
  RPGL_CLASS_COUNT
} rpgl_class;

/* What a function of the API is called on: base/functions.h. */
typedef struct rpgl_receiver {
  struct rpgl_binding *binding;
  rpgl_class self_class;
} rpgl_receiver;

/* Memory that grows, in a userdata. */
typedef struct rpgl_buffer {
  void *data;
  size_t size;
  int ref;
} rpgl_buffer;

/* What the scripts' files have made: content/content.h. */
typedef struct rpgl_content_set {
  bool is_tracked;    /* Lua's private layout has been verified. If not, there are no saves */
  bool is_incomplete; /* memory ran out while it was noted */
  bool is_loading;    /* what changes now is content, and not state */
  bool has_played;    /* the world has been saved or loaded, which ends the start as a tick does */
  bool has_unnamed;   /* the main script has made definitions or watchers */
  uint64_t oldest;    /* the age at which the loading began: older tables are state */
  int module_depth;
  int loading_depth; /* that of the module which began the loading; 0 for the main script */
  struct rpgl_content *first, *last;
  struct rpgl_content *walked; /* the last that has its baseline */
  size_t bytes;                /* about what the records and baselines take */
  int records_ref;             /* by address */
  rpgv_table *records;         /* that table, once it has any */
  int locals_ref;              /* by module, then by name */
  int marks_ref;               /* by record, then by key */
  int library_ref;             /* by name */
  int chunks_ref;              /* the module of each file's main function */
  int files_ref;        /* by module: the list of those that are today's. The main scripts' is "" */
  int unnamed_ref;      /* by module: the definitions and watchers that it has made */
  int state_ref;        /* during a later loading: copies of what was state before it, by record */
  int late_modules_ref; /* a list of those that were first required in play */
  int declared_ref, loaded_declared_ref; /* api/late_declarations.h; the second is a load's */
  int spans_ref;               /* a list of the modules' beginnings and ends: content/files.c */
  int undo_ref;                /* during a load: persist/read_content.c */
  int adopted_ref;             /* during a load: see rpgl_adopt() */
  const char *reloaded_module; /* during a reload */
  int reloaded_ref;            /* during a reload: the new main function */
  int carried_ref; /* during a reload: for a run's thread, the new one or why there is none */
  rpgv_value pcall, xpcall;
  rpgv_value stock_pairs; /* nil in a sandbox, whose `pairs` forwards its call of `__pairs` */
  rpgv_table *globals;    /* the scripts' */
} rpgl_content_set;

typedef struct rpgl_binding {
  rpg_world *world;
  uint64_t *tick_surcharge;
  /* Of the sandbox; or null. */
  const uint32_t *sample_steps_left;
  rpg_host_locale *host_locale;

  rpgl_buffer symbols; /* a hash table of rpgl_symbol, by address */
  size_t symbol_mask, symbol_count;
  rpgl_buffer name_refs;         /* by a name's index: an rpgl_string, or zeros */
  const bool *is_collection_due; /* of the engine's names */
  int word_refs[RPGL_WORD_COUNT];
  const void *word_addresses[RPGL_WORD_COUNT];
  rpg_name attack_tag; /* a hit has it unless it is given tags */

  rpgl_buffer anchors, free_anchors;
  size_t anchor_count, free_anchor_count;

  struct {
    rpgl_receiver receiver;
    const void *metatable;
    int metatable_ref, methods_ref;
  } classes[RPGL_CLASS_COUNT];

  rpg_callback callback;
  lua_State *caller;                  /* runs hooks, watchers and conditions, nested ones too */
  lua_State *spare;                   /* runs nothing, so its stack always has room */
  struct rpgl_protected_call *latest; /* the innermost protected call */
  size_t depth;                       /* how many there are */
  int message_handler_ref;
  int limit_error_ref; /* the last error that was raised for a limit */

  lua_State *running;       /* the thread of the run that is between two waits */
  const rpg_call *resuming; /* the call that woke it */
  bool began_wait;
  lua_State *pool[RPGL_POOLED_THREADS];
  size_t pool_count;
  int threads_ref;        /* keeps every run's thread, by its address */
  int loaded_threads_ref; /* during a load: those that it has made */
  int restored_wait_ref;  /* the function in which a rebuilt thread waits */
  int conditions_ref;     /* by the same address: the anchors that its wait_until holds */

  rpgl_buffer usages;            /* by a callback's anchor: its rpgl_usage */
  rpgl_buffer reused_event_refs; /* by `depth`: the ref of the table that is reused as `ev` */
  int tag_sets_ref;              /* those that are reused, by the engine's address for each */
  bool reading_event;            /* a hook's changes are on their way to the engine */
  int parts_metatable_ref, params_metatable_ref;
  int module_ref, definitions_ref, require_ref;
  int copies_ref;     /* an empty table, or false: api/definitions.c */
  int transients_ref; /* weak: true for a table of rpg.memo, false for one of rpg.transient */
  int shown_ref, loaded_shown_ref; /* base/outputs.h; the second is a load's */
  lua_Integer last_shown, loaded_last_shown;
  bool is_loading_save; /* the ids in use are those of the state that is being built */
  rpgl_buffer effect_ages, loaded_effect_ages; /* api/effects.h */
  rpgl_content_set content;
  const struct rpgl_guest *guest;           /* base/guest.h; null in a sandbox */
  const rpg_native_closure *const *natives; /* of the host */

  int entity_handles_ref;                /* weak, by id */
  int former_handles_ref, stand_ins_ref; /* during a load: persist/handle_transfer.c */

  uint32_t resets, reloads;

  rpg_world_def first_settings; /* what rpg.reset falls back on */
  rpg_lua_host host;
} rpgl_binding;

/* What looking through a script's text is charged. */
#define RPGL_BYTES_PER_INSTRUCTION 64

typedef struct rpgl_frame {
  lua_State *lua;
  rpgl_binding *binding;
  rpg_world *world;
  const char *function;     /* its name, for messages */
  struct rpgl_handle *self; /* of a method */
  bool is_sandbox;
  uint32_t culprit; /* or 0: the anchor of a function that has returned, for errors to point at */

  int scratch_slot; /* on the stack: keeps the scratch blocks that did not fit below */
  uint64_t *scratch;
  size_t scratch_left;
  uint64_t inline_scratch[RPGL_INLINE_SCRATCH];
} rpgl_frame;

/* Leaves exactly `arguments` values on the stack, and the frame's own slot above them. */
static inline void rpgl_begin(rpgl_frame *frame, lua_State *lua, rpgl_binding *binding,
                              int arguments) {
  frame->lua = lua;
  frame->binding = binding;
  frame->world = binding->world;
  frame->function = NULL;
  frame->self = NULL;
  frame->is_sandbox = binding->host.is_sandbox;
  frame->culprit = 0;
  frame->scratch_slot = arguments + 1;
  frame->scratch = frame->inline_scratch;
  frame->scratch_left = RPGL_INLINE_SCRATCH;
  if (lua_gettop(lua) == arguments)
    lua_pushnil(lua); /* the same, for half the price */
  else
    lua_settop(lua, frame->scratch_slot);
}

/* Before a thread runs a script. */
static inline void rpgl_enter_thread(const rpgl_binding *binding, lua_State *thread) {
  if (binding->sample_steps_left && *binding->sample_steps_left > 0)
    rpg_follow_sample(thread);
}

/* ---- Refs and anchors ---- */

static inline int rpgl_push_ref(lua_State *lua, lua_Integer ref) {
  return lua_rawgeti(lua, LUA_REGISTRYINDEX, ref);
}

/* Pops a value into a ref, which is taken first if it is 0. */
void rpgl_store(lua_State *lua, int *ref);
/* Of a ref that holds one. */
rpgv_table *rpgl_table_in_ref(const rpgl_frame *frame, int ref);
/* A table in the table of a ref, which is made if it is missing. */
rpgv_table *rpgl_subtable(rpgl_frame *frame, int ref, rpgv_value key);
/* `mode` is its `__mode`. A sandbox can make one only while the module is opened. */
void rpgl_push_weak_table(lua_State *lua, const char *mode);
/* The new bytes are zero. */
void rpgl_reserve(lua_State *lua, rpgl_buffer *buffer, size_t size);

/* Keeps the value at `index` alive. Never 0. */
uint32_t rpgl_anchor(rpgl_frame *frame, int index);
/* These two neither allocate nor raise. 0 is ignored. */
void rpgl_drop_anchor(rpgl_binding *binding, uint32_t anchor);
void rpgl_drop_all_anchors(rpgl_binding *binding);

/* ---- Scratch memory: uninitialised, and good until the frame ends, however it ends ---- */

void *rpgl_scratch(rpgl_frame *frame, size_t count, size_t size);
#define RPGL_SCRATCH(frame, type, count) ((type *)rpgl_scratch(frame, count, sizeof(type)))
const char *rpgl_scratch_text(rpgl_frame *frame, const char *text, size_t length);

/* Removes a thread from a table that is keyed by addresses. It neither allocates nor raises. */
void rpgl_forget_thread_in(const rpgl_binding *binding, int ref, const lua_State *thread);

#endif
