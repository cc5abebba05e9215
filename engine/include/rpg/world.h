/* A world: its life, its clock, its generator, and what it reports. */
#ifndef RPG_WORLD_H
#define RPG_WORLD_H

#include "rpg/allocators.h"
#include "rpg/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Part of the simulation: peers must agree on them. An instruction limit of 0 is off. */
typedef struct rpg_limits {
  uint64_t call_instructions;    /* budget: one call, between two waits */
  uint64_t cascade_instructions; /* loop: all the hooks and watchers that one call causes */
  uint64_t tick_instructions;    /* overload: one tick */
  uint64_t memory;               /* bytes, scripts included; at most 4 GiB, or 256 MiB on 32 bits */
  uint32_t nesting;              /* loop: hooks and watchers inside one another; at most 48 */
  uint32_t cascade_calls;        /* loop: the calls that one hook or watcher causes */
  uint32_t generations;          /* loop: events that cause events in one tick */
  uint32_t tick_events;          /* overload: events raised by rules in one tick */
  uint32_t entities;
  uint32_t waiting_runs;
  uint32_t held_triggers;
  uint32_t timers;
  uint32_t displays;
  uint32_t effects_per_entity;
} rpg_limits;

typedef struct rpg_world_def {
  uint32_t size;        /* set by rpg_default_world_def() */
  rpg_number tick_rate; /* ticks a second */
  uint64_t seed;
  rpg_limits limits;
  /* For the world's block, which is one request of three times `limits.memory`, and for all that is
   * kept outside it. */
  rpg_allocator allocator;
  /* Nesting that would overflow the stack is an error. The system says where a thread's ends. This
   * is for one that it does not know, as a fiber's: the bytes that each call has, from 256 KiB,
   * which is also what such a stack is taken to have at 0. */
  size_t stack_size;
} rpg_world_def;

RPG_API rpg_world_def rpg_default_world_def(void);

/* The caller owns the world. `def` may be null for the defaults. RPG_ERROR_ARGUMENT is a field
 * out of range, RPG_ERROR_LIMIT a lack of memory; rpg_error_message(NULL) gives the cause.
 */
RPG_API rpg_status rpg_world_create(const rpg_world_def *def, rpg_world **world);
/* Frees everything and calls nothing. Null is ignored. RPG_ERROR_STATE inside a callback, and if a
 * runtime or a Lua state owns the world. */
RPG_API rpg_status rpg_world_destroy(rpg_world *world);
/* Empties the world of entities and definitions; names, callbacks and reports stay. Every id goes
 * stale, and no hook runs. RPG_ERROR_STATE inside a callback, and in a world with scripts, which
 * `rpg.reset` resets. */
RPG_API rpg_status rpg_world_reset(rpg_world *world, rpg_number tick_rate, uint64_t seed);
/* The tick rate, seed and limits in force. */
RPG_API rpg_world_def rpg_world_settings(const rpg_world *world);
/* Walks every structure. RPG_ERROR_STATE names the first invariant that is broken;
 * RPG_ERROR_LIMIT means that the process is out of memory. */
RPG_API rpg_status rpg_world_check(rpg_world *world);

typedef struct rpg_memory_use {
  size_t engine, script; /* bytes allocated */
  size_t range;          /* bytes of the world's block in use, free blocks included */
} rpg_memory_use;

RPG_API rpg_memory_use rpg_world_memory(const rpg_world *world);

/* ---- Time ---- */

/* Advances one tick. Faults in callbacks are reports. RPG_ERROR_STATE inside a callback, and in a
 * runtime's world: see rpg_runtime_tick(). */
RPG_API rpg_status rpg_tick(rpg_world *world);
RPG_API int64_t rpg_now(const rpg_world *world);
/* In seconds. */
RPG_API rpg_number rpg_time(const rpg_world *world);
/* True when no tick can change anything until the world is changed from outside. */
RPG_API bool rpg_is_idle(const rpg_world *world);

/* Asks the host to end the simulation after this tick. `outcome` may be null; the first stands. */
RPG_API rpg_status rpg_stop(rpg_world *world, const char *outcome);
RPG_API bool rpg_is_stopped(const rpg_world *world);
/* Null if there is none. */
RPG_API const char *rpg_outcome(const rpg_world *world);
/* Adds to a figure that simulations report. */
RPG_API rpg_status rpg_add_metric(rpg_world *world, rpg_name name, rpg_number amount);
/* In order of first use. */
RPG_API rpg_number_list rpg_metrics(const rpg_world *world);

/* ---- The generator: xoshiro256**, seeded through SplitMix64. It never changes. ----
 * A callback that may only read draws from a copy, and cannot seed it. */

RPG_API uint64_t rpg_random_bits(rpg_world *world);
/* Uniform, both ends included; `low` if the range is empty. */
RPG_API int64_t rpg_random_between(rpg_world *world, int64_t low, int64_t high);
/* Draws once, whatever the probability. */
RPG_API bool rpg_chance(rpg_world *world, rpg_number probability);
RPG_API void rpg_random_seed(rpg_world *world, uint64_t seed);

/* ---- Definitions ---- */

typedef enum rpg_definition_kind {
  RPG_DEFINITION_VALUE, /* stats, flags, resources and variables share a namespace */
  RPG_DEFINITION_DAMAGE_TYPE,
  RPG_DEFINITION_EVENT,
  RPG_DEFINITION_BUFF,
  RPG_DEFINITION_TRAIT,
  RPG_DEFINITION_ITEM,
  RPG_DEFINITION_AFFIX,
  RPG_DEFINITION_ARCHETYPE,
  RPG_DEFINITION_RULE,
  RPG_DEFINITION_ABILITY,
  RPG_DEFINITION_KINDS
} rpg_definition_kind;

/* In order of definition, those built in first. */
RPG_API rpg_status rpg_list_definitions(rpg_world *world, rpg_definition_kind kind,
                                        rpg_name_list *names);
RPG_API bool rpg_is_defined(const rpg_world *world, rpg_definition_kind kind, rpg_name name);

/* ---- Reports: faults that had no caller to return to. A restore does not rewind them. ---- */

typedef struct rpg_report {
  rpg_status code;     /* RPG_ERROR_SCRIPT, _BUDGET, _LOOP, _OVERLOAD or _LIMIT */
  const char *message; /* of its first occurrence */
  uint64_t count;
} rpg_report;

typedef struct rpg_report_list {
  const rpg_report *items;
  size_t count;
} rpg_report_list;

/* Oldest first. Borrowed until the next report or rpg_clear_reports(). */
RPG_API rpg_report_list rpg_reports(const rpg_world *world);
RPG_API void rpg_clear_reports(rpg_world *world);

typedef enum rpg_log_level { RPG_LOG_WARNING, RPG_LOG_ERROR } rpg_log_level;

/* Hears each warning once, and each report when it is new. It may not call into the world. */
typedef void rpg_log_fn(void *context, rpg_log_level level, const char *message);
RPG_API void rpg_set_log(rpg_world *world, rpg_log_fn *log, void *context);

/* One line of the account of what happened and why. */
typedef struct rpg_trace_line {
  int64_t tick;
  uint64_t entity; /* its number */
  const char *entity_name;
  /* "entity", "damage", "heal", "effect", "ability", "hook", "event" or "rule" */
  const char *topic;
  const char *text;
  uint64_t resets; /* of the world so far; ticks and numbers start again after each */
} rpg_trace_line;

/* Null switches it off. It may not call into the world. */
typedef void rpg_trace_fn(void *context, const rpg_trace_line *line);
RPG_API void rpg_set_trace(rpg_world *world, rpg_trace_fn *trace, void *context);

#ifdef __cplusplus
}
#endif
#endif
