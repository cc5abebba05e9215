/* How the engine calls hooks, watchers, conditions and runs. One signature serves them all. */
#ifndef RPG_CALLBACKS_H
#define RPG_CALLBACKS_H

#include "rpg/events.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rpg_call_kind {
  RPG_CALL_HOOK,      /* effect; event, unless it is a hook of the effect's own life */
  RPG_CALL_WATCH,     /* new_value, old_value; effect, if the watcher is an effect's */
  RPG_CALL_CONDITION, /* sets `result` */
  RPG_CALL_START,     /* a run begins. It ends on return, unless it called a rpg_wait function */
  RPG_CALL_RESUME,    /* its wait is over: `result` is false on a timeout; `event` is the awaited */
  RPG_CALL_ABORT,     /* a run that has waited ends; `result`: it goes on in another world */
  RPG_CALL_ABILITY    /* on_use or on_channel: the caster is `entity`; target */
} rpg_call_kind;

typedef struct rpg_call {
  rpg_call_kind kind;
  uint32_t ref;     /* of the rpg_callback */
  const char *site; /* "buff 'burning' on_tick"; one pointer for the life of its definition */
  rpg_entity_id entity;
  rpg_effect_id effect;
  const rpg_event *event; /* or null */
  rpg_reason reason;      /* on_finish */
  rpg_number new_value, old_value;
  bool is_boolean; /* the watched value is */
  bool result;
  uint64_t state;   /* a run's own: 0 at its start, then what its last call left here */
  rpg_number share; /* on_tick: the share of a period that it fires for, above 0. Otherwise 0 */
  const struct rpg_target *target; /* of an ability (rpg/abilities.h); else null */
} rpg_call;

/* It may call into the world, but must return: no longjmp and no exception may leave it. */
typedef void rpg_callback_fn(void *context, rpg_world *world, rpg_call *call);

/* Definitions name functions by index, so that a restore cannot bring back a freed context. */
typedef struct rpg_callback {
  uint32_t handler; /* 0: none */
  uint32_t ref;     /* the caller's own, to tell apart the uses of one function */
} rpg_callback;

/* Good for the life of the world, as `context` must be. Null if memory is out. */
RPG_API rpg_callback rpg_register_callback(rpg_world *world, rpg_callback_fn *function,
                                           void *context);

/* Hears each callback, and each condition that is a formula, begin and then return.
 * `site` is as in rpg_call. It may not call into the world. Null switches it off. */
typedef void rpg_profiler_fn(void *context, const char *site, rpg_call_kind kind,
                             bool has_returned);
/* Not from inside a callback. */
RPG_API void rpg_set_profiler(rpg_world *world, rpg_profiler_fn *profiler, void *context);

/* From inside a callback: reports that it failed, with its site, entity and tick. A condition
 * then counts as false, and a run ends. Equal messages from one site are counted as repeats.
 * `code` is RPG_ERROR_SCRIPT, _LIMIT, or _BUDGET, which also switches the rule or hook off.
 * `traceback` may be null. */
RPG_API void rpg_fail_call(rpg_world *world, rpg_status code, const char *message,
                           const char *traceback);

#ifdef __cplusplus
}
#endif
#endif
