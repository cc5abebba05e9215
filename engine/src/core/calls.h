/* Calls into the engine and callbacks out to scripts, with every limit on runaway scripts. */
#ifndef RPG_CALLS_H
#define RPG_CALLS_H

#include "base/array.h"
#include "base/number.h"
#include "core/host.h"

/* ---- Instruction budgets ----
 * All that is charged goes on one meter, and each limit is a reading of that meter, so a charge
 * is one addition and one comparison.
 *
 * The meter is the same in a loaded world as in the saved one, and with any word size. So work that
 * depends on a cache, on the heap or on a size in bytes stays off it. That is *overhead*, which has
 * an allowance of its own: see rpg_charge_overhead(). */

/* What a call into the engine or out to a script is charged, in instructions. */
#define RPG_CALL_COST 10
/* No meter reaches this, and sums of a few do not overflow. */
#define RPG_NO_LIMIT ((uint64_t)1 << 60)

typedef struct rpg_budget {
  uint64_t meter;
  /* Work that is charged in advance and refused is never done, so no charge is much more than one
   * call's budget. 0 if nothing is counted. */
  uint64_t largest_charge;
  /* What the tick has taken longer than the meter says. No call pays for it: it only has the tick
   * put its work off sooner. */
  uint64_t surcharge;
  uint64_t overhead; /* since a tick last began or ended */
  /* A load empties the caches. So many steps of refilling them can still be spared a backstop. */
  uint64_t refill_credit;
  /* The readings past which something is over its limit. */
  uint64_t call_end;     /* the running callback's own, or the outermost one's `root_end` */
  uint64_t root_end;     /* a run could otherwise last for ever, by causing costly hooks */
  uint64_t tick_end;     /* of the step in progress, with the surcharge: core/backlog.h */
  uint64_t rations_from; /* the tick is far past its limit */
  /* Hooks and watchers, since the outermost API call: those that have returned, and when the
   * outermost one that is running began. */
  uint64_t cascade_spent, cascade_began;
  uint64_t per_call, per_cascade, per_tick; /* the limits; RPG_NO_LIMIT for none */
} rpg_budget;

static inline uint64_t rpg_limit_or_none(uint64_t limit) {
  return limit == 0 ? RPG_NO_LIMIT : rpg_lesser(limit, RPG_NO_LIMIT);
}

static inline rpg_budget rpg_budget_of(const rpg_limits *limits) {
  const uint64_t per_call = rpg_limit_or_none(limits->call_instructions);
  return (rpg_budget){.largest_charge = limits->call_instructions == 0 ? 0 : per_call + 1,
                      .call_end = UINT64_MAX,
                      .tick_end = UINT64_MAX,
                      .rations_from = UINT64_MAX,
                      .per_call = per_call,
                      .per_cascade = rpg_limit_or_none(limits->cascade_instructions),
                      .per_tick = limits->call_instructions == 0
                                      ? RPG_NO_LIMIT
                                      : rpg_limit_or_none(limits->tick_instructions)};
}

/* What counts as far past a limit. */
static inline uint64_t rpg_far_past(const rpg_budget *budget, uint64_t limit) {
  return 2 * (limit > budget->per_call ? limit : budget->per_call) + 1;
}

static inline void rpg_budget_begin_tick(rpg_budget *budget) {
  budget->meter = budget->surcharge = budget->overhead = 0;
  budget->tick_end = budget->per_tick;
  budget->rations_from = rpg_far_past(budget, budget->per_tick);
}

static inline uint64_t rpg_tick_spent(const rpg_budget *budget) {
  return budget->meter + budget->surcharge;
}

/* The overhead past which a tick is overloaded. */
static inline uint64_t rpg_overhead_allowance(const rpg_budget *budget) {
  return budget->per_tick > budget->per_call ? budget->per_tick : budget->per_call;
}

/* What the load itself took is no overhead of play's. */
static inline void rpg_budget_end_load(rpg_budget *budget) {
  budget->overhead = 0;
  budget->refill_credit = 2 * rpg_overhead_allowance(budget);
}

static inline void rpg_budget_end_tick(rpg_budget *budget) {
  budget->tick_end = budget->rations_from = UINT64_MAX;
  budget->overhead = 0;
}

/* A module that is being reloaded holds up the game, but may well have more to do than one call. It
 * gets what a tick has, if that is more. */
static inline void rpg_budget_begin_reload(rpg_budget *budget) {
  const uint64_t of_tick = budget->per_tick == RPG_NO_LIMIT ? 0 : budget->per_tick;
  budget->call_end = budget->meter + (of_tick > budget->per_call ? of_tick : budget->per_call);
}

static inline void rpg_budget_end_reload(rpg_budget *budget) { budget->call_end = UINT64_MAX; }

static RPG_INLINE bool rpg_budget_is_blown(const rpg_budget *budget) {
  return budget->meter > budget->call_end;
}

static RPG_INLINE void rpg_budget_charge(rpg_budget *budget, uint64_t instructions) {
  budget->meter += rpg_lesser(instructions, budget->largest_charge);
}

/* ---- Calls in progress ---- */

/* A place in a definition that calls back. */
typedef struct rpg_site {
  const char *label;
  const rpg_symbol *name; /* of the ability or the rule, unless that is an effect's; else null */
  bool off;               /* it blew its budget */
  bool warned;            /* of a skipped re-entry */
} rpg_site;

/* A callback in progress. It lies on the C stack. */
typedef struct rpg_frame {
  rpg_site *site;
  rpg_entity *entity;
  rpg_effect *effect;
  rpg_run *run;                    /* if this is the run itself, and so may wait */
  const rpg_trigger_spec *trigger; /* if this is its action */
  struct rpg_frame *caller;
  rpg_call_kind kind;
  bool failed, is_rationed;
  bool missed_entity;  /* it has tried to read `entity`, whose values are gone */
  uint8_t collections; /* of the outermost: see rpg_allow_collection() */
  uint64_t end;        /* of its own budget, on the meter: it moves on by what its callees spend */
  uint64_t overhead;
} rpg_frame;

/* Work that was due too deep in the stack, and is done as the calls unwind. */
typedef void rpg_deferred_fn(rpg_world *world, void *object, void *detail);

typedef struct rpg_deferred {
  rpg_deferred_fn *work;
  void *object, *detail;
} rpg_deferred;

typedef struct rpg_calls {
  rpg_frame *frame;
  uint32_t entries;      /* API calls in progress */
  uint32_t nesting;      /* hooks and watchers in progress */
  uint32_t consequences; /* see rpg_run_or_defer() */
  uint32_t frozen;       /* callbacks in progress that may only read */
  uint32_t cascade_calls;
  rpg_budget budget;
  rpg_entity_id last_target; /* of a call: a hint for sim/rules/footprint.h */
  bool exhausted; /* the cascade did too much; it lasts until the outermost call returns */
  bool running_deferred;
  bool ticking, reclaimed_this_tick;
  bool is_admitted; /* the call has measured all its steps, and passed one check for them */
  RPG_ARRAY(rpg_deferred) deferred;
} rpg_calls;

/* ---- API calls. One that changes the world stands between rpg_enter() and rpg_leave(). ---- */

/* The slow paths of the inline checks in sim/entities/api_entry.h. */
RPG_RARE void rpg_explain_refused_entry(rpg_world *world);
RPG_RARE rpg_status rpg_admit_after_reclaiming(rpg_world *world, size_t size);
rpg_status rpg_refuse_loops_fully(rpg_world *world);

/* As rpg_admit(), for a step that will take `size` bytes, if that can be more than any headroom. */
rpg_status rpg_admit_block(rpg_world *world, size_t size);
/* As rpg_admit(), where there is no call to fail: false, with a report. */
bool rpg_admit_or_report(rpg_world *world, const rpg_entity *entity);
rpg_status rpg_fail_memory_limit(rpg_world *world);
/* Has the script collect its garbage. */
void rpg_reclaim(rpg_world *world);
/* RPG_ERROR_LIMIT if `count` has reached `limit`. */
rpg_status rpg_need_room(rpg_world *world, size_t count, size_t limit, const char *things);

/* The slow path of rpg_charge_cache_miss(). */
void rpg_charge_cache_steps(rpg_world *world, uint64_t steps);

/* ---- Callbacks. `frame` has its site, entity, effect and run filled in. ---- */

/* As rpg_invoke() (core/invoke.h), for a hook or watcher, which nests and counts towards a
 * cascade. */
void rpg_invoke_nested(rpg_world *world, rpg_frame *frame, rpg_callback callback, rpg_call *call);
/* The same for work of the engine's own that can set off more of its kind, as a trigger can. */
void rpg_nest(rpg_world *world, rpg_frame *frame, const rpg_handler *handler, rpg_call *call);
bool rpg_is_running(const rpg_world *world, const rpg_site *site, const rpg_effect *effect);

/* Does `work` now, or as soon as the stack has room: for what must happen however deep the calls
 * are, and may set off more of its kind. `object` is kept until then. */
void rpg_run_or_defer(rpg_world *world, rpg_deferred_fn *work, void *object, void *detail);
/* The same for work with a callback that may not be skipped, and so needs room to nest as well. */
void rpg_run_or_defer_callback(rpg_world *world, rpg_deferred_fn *work, void *object);

/* What the next callback may spend, if its cascade or its tick may be past their limits. */
uint64_t rpg_rationed_budget(const rpg_world *world, rpg_frame *frame);
RPG_RARE void rpg_call_profiled(rpg_world *world, rpg_handler handler, rpg_call *call);
RPG_RARE void rpg_report_overload(rpg_world *world);

/* Whether events have caused events for too long in this tick; reports it if so. */
bool rpg_queue_is_looping(rpg_world *world);

#endif
