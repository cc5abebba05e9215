/* The two borders of the engine: calls coming in through the API, and callbacks going out to
 * scripts. Every limit on runaway scripts is kept here. */
#ifndef RPG_CALLS_H
#define RPG_CALLS_H

#include "base/array.h"
#include "core/budget.h"
#include "core/host.h"
#include "rpg/internal/script.h"

/* A place in a definition that calls back. */
typedef struct rpg_site {
  const char *label;
  bool off;    /* it blew its budget */
  bool warned; /* of a skipped re-entry */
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
  bool missed_entity; /* it has tried to read `entity`, whose values are gone */
  uint64_t end;       /* of its own budget, on the meter: it moves on by what its callees spend */
} rpg_frame;

/* Work that was due too deep in the stack, and is done as the calls unwind. */
typedef void rpg_owed_fn(rpg_world *world, void *object, void *detail);

typedef struct rpg_owed {
  rpg_owed_fn *work;
  void *object, *detail;
} rpg_owed;

typedef struct rpg_calls {
  rpg_frame *frame;
  uint32_t entries;      /* API calls in progress */
  uint32_t nesting;      /* hooks and watchers in progress */
  uint32_t consequences; /* see rpg_follow_through() */
  uint32_t frozen;       /* callbacks in progress that may only read */
  uint32_t cascade_calls;
  rpg_budget budget;
  rpg_entity_id last_target; /* of a call: a hint for sim/rules/footprint.h */
  bool exhausted; /* the cascade did too much; it lasts until the outermost call returns */
  bool paying;
  bool ticking, reclaimed_this_tick;
  RPG_ARRAY(rpg_owed) owed;
} rpg_calls;

/* ---- Coming in. What changes the world stands between an enter and a leave. ---- */

/* The commonest of these are inline, in sim/entities/api_entry.h, and leave the rest to: */
RPG_RARE void rpg_explain_refused_entry(rpg_world *world);
RPG_RARE rpg_status rpg_admit_after_reclaiming(rpg_world *world, size_t size);
rpg_status rpg_refuse_loops_fully(rpg_world *world);

/* As rpg_admit(), for a step that will take `size` bytes, if that can be more than any headroom. */
rpg_status rpg_admit_block(rpg_world *world, size_t size);
/* The same where there is no call to fail: false, with a report. */
bool rpg_admit_or_report(rpg_world *world, const rpg_entity *entity);
rpg_status rpg_need_room(rpg_world *world, size_t count, size_t limit, const char *things);

/* ---- Going out. `frame` has its site, entity, effect and run filled in. ---- */

/* As rpg_invoke() (core/invoke.h), for a hook or watcher, which nests and counts towards a
 * cascade. */
void rpg_invoke_nested(rpg_world *world, rpg_frame *frame, rpg_callback callback, rpg_call *call);
/* The same for work of the engine's own that can set off more of its kind, as a trigger can. */
void rpg_nest(rpg_world *world, rpg_frame *frame, const rpg_handler *handler, rpg_call *call);
bool rpg_is_running(const rpg_world *world, const rpg_site *site, const rpg_effect *effect);

/* Does `work` now, or as soon as the stack has room: for what must happen however deep the calls
 * are, and may set off more of its kind. `object` is kept until then. */
void rpg_follow_through(rpg_world *world, rpg_owed_fn *work, void *object, void *detail);
/* The same for work with a callback that may not be skipped, and so needs room to nest as well. */
void rpg_follow_through_to_script(rpg_world *world, rpg_owed_fn *work, void *object);

/* What the next callback may spend, if its cascade or its tick may be past their limits. */
uint64_t rpg_rationed_budget(const rpg_world *world, rpg_frame *frame);
RPG_RARE void rpg_call_profiled(rpg_world *world, rpg_handler handler, rpg_call *call);
RPG_RARE void rpg_report_overload(rpg_world *world);

/* Whether events have caused events for too long in this tick; reports it if so. */
bool rpg_queue_is_looping(rpg_world *world);

#endif
