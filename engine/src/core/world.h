/* The world: the root of everything in its block of memory. */
#ifndef RPG_WORLD_PRIVATE_H
#define RPG_WORLD_PRIVATE_H

#include "base/wheel.h"
#include "core/arguments.h"
#include "core/calls.h"
#include "core/definitions.h"
#include "core/entity.h"

#include <assert.h>

/* ---- The tick's queue: first in, first out, and the only way into a run ---- */

/* What an entry's `subject` is, and what else it has. */
typedef enum rpg_queue_entry_kind {
  RPG_ENTRY_TRIGGER,  /* an entity; rule, effect, instance: an event rule has been triggered */
  RPG_ENTRY_ONGOING,  /* a rule instance that has turned true */
  RPG_ENTRY_AWAITED,  /* an entity; event_type, instance: wakes the runs that await the event
                       */
  RPG_ENTRY_RESUME,   /* a run, waiting or held; serial, and instance if it awaited one */
  RPG_ENTRY_DEPARTURE /* an entity that was despawned */
} rpg_queue_entry_kind;

/* It holds a reference to its subject, effect and event instance. sim/events/ pushes and releases
 * it. */
typedef struct rpg_queue_entry {
  rpg_queue_entry_kind kind;
  uint32_t generation;
  void *subject;
  union {
    rpg_rule *rule;
    const rpg_event_type *event_type;
    uint64_t serial; /* of the wait: the entry lapses if the run has moved on since */
  };
  rpg_effect *effect;
  rpg_event_instance *instance;
} rpg_queue_entry;

enum { RPG_TRAIL_LENGTH = 8, RPG_MAX_BUILT_IN_EVENTS = 32 };

typedef struct rpg_queue {
  RPG_ARRAY(rpg_queue_entry) entries;
  uint32_t generation; /* of the entry in progress, from 1; 0 outside the queue's step */
  uint32_t raised;     /* events, by rules, in this tick */
  /* While events come faster than their rules can run, each step that raises them may add only
   * `intake` entries in a tick; 0: any number. The rest waits in the step's own backlog, which
   * takes no memory for each piece of work and delays no player's event. `room` is the length at
   * which the step must stop. */
  uint32_t intake, room;
  uint32_t interrupted;                /* the entries at the back that finish the one in progress */
  bool has_throttled;                  /* in this tick */
  bool has_places, has_footprints;     /* some run has had them: sim/rules/footprint.h */
  const char *trail[RPG_TRAIL_LENGTH]; /* a rule of each recent generation, to show a loop */
  /* The generation whose rules first raised each built-in event in this tick; or 0. */
  uint32_t first_raised[RPG_MAX_BUILT_IN_EVENTS];
} rpg_queue;

#define RPG_MAX_INTAKE (UINT32_C(1) << 28)

/* ---- The other parts of the world ---- */

/* The buffers behind the lists that the API returns. */
typedef struct rpg_results {
  RPG_ARRAY(rpg_name) names;
  RPG_ARRAY(rpg_entity_id) entities;
  RPG_ARRAY(rpg_effect_id) effects;
  RPG_ARRAY(rpg_display_id) displays;
  RPG_ARRAY(rpg_ability_info) abilities;
  rpg_region explanation, item, description;
} rpg_results;

/* Working memory of the stat evaluator, empty between reads. */
typedef struct rpg_evaluator {
  uint32_t depth, refreshes;
  uint32_t read; /* counts the outermost reads that have a target */
  unsigned met;  /* what the stat being computed depends on: sim/stats/evaluate.h */
  bool postponed;
  RPG_ARRAY(struct rpg_pending_stat) pending;
  RPG_ARRAY(struct rpg_term) terms;
  RPG_ARRAY(struct rpg_spread) spreading;
} rpg_evaluator;

/* The schedule of sim/stats/motion.h. Each sort buffer holds a reference to its motions. */
typedef struct rpg_motions {
  rpg_sort_buffer stepping; /* those that take a step in the next pass */
  rpg_sort_buffer late;     /* a heap: those that have joined the pass in progress */
  rpg_wheel timers;         /* of those that are extrapolated */
  rpg_sort_item cursor;     /* up to here, motions have moved in this tick */
  bool in_pass;
  rpg_list of_coordinates; /* extrapolated motions of x, y or z, for which the grid is stale */
  int64_t last_search;     /* the tick in which the grid was last searched */
} rpg_motions;

/* sim/effects/aura.h */
typedef struct rpg_auras {
  rpg_list all;  /* oldest first */
  bool stale;    /* something has moved, come, gone or changed sides since the last pass */
  bool retrying; /* a buff was refused, and is offered again each tick */
  uint32_t lingering;
  uint64_t pass;
  rpg_map aura_targets_by_entity, reconciled; /* the step's working memory, empty outside it */
} rpg_auras;

/* What notices are measured against: sim/events/notices.h. */
typedef struct rpg_noticing {
  RPG_ARRAY(uint32_t) values; /* the indices of those that are followed */
  uint32_t revision;          /* of the mailbox, when `values` was made */
  uint32_t value_count;       /* how many were defined then */
  rpg_map repeats;            /* how often each thing has happened in tick `repeats_tick` */
  int64_t repeats_tick;
} rpg_noticing;

/* What a load leaves for the next tick, because it may run scripts. */
typedef struct rpg_post_load_work {
  bool pending;
  RPG_ARRAY(rpg_handle) orphans;
} rpg_post_load_work;

typedef RPG_ARRAY(rpg_entity *) rpg_entity_array;

/* sim/entities/change_log.h */
typedef struct rpg_change_log {
  RPG_ARRAY(rpg_value *) followed; /* empty until a script asks */
  rpg_mask inputs;                 /* the bits of those */
  rpg_entity_array pending;        /* not yet in `numbers`; each holds a reference */
  RPG_ARRAY(uint64_t) numbers;     /* of entities; it ends at the world's `change_log_end` */
} rpg_change_log;

enum { RPG_AXES = 3 };

/* A box of cells, both corners included. */
typedef struct rpg_cell_box {
  uint64_t low[RPG_AXES], high[RPG_AXES];
} rpg_cell_box;

/* sim/entities/grid.h */
typedef struct rpg_grid {
  rpg_map cells;
  rpg_cell_box bounds;  /* of every cell used since it was built, so a flat map has one layer */
  int shift;            /* a cell is 2^shift steps wide; 0 while there is no grid */
  uint64_t waste;       /* work that cells of a fitting size would have saved */
  rpg_sort_buffer hits; /* of the last query: entities, with squared distance and number as keys */

  /* Of best-first searches. */
  int confirmed_shift;           /* that the last measuring of the entities left as it was; or 0 */
  uint64_t search_waste;         /* work beyond what their results called for */
  RPG_ARRAY(rpg_cell_box) boxes; /* of the last one */
} rpg_grid;

/* sim/entities/relations.h */
typedef struct rpg_team_pair {
  rpg_number low, high;
  rpg_relation relation;
} rpg_team_pair;

/* There is a backlog (core/backlog.h) for each kind of object: an entity's holds the buffs that
 * auras have yet to grant it. An effect can be in this one too, for its aura. */
enum { RPG_BACKLOG_AURAS = RPG_OBJECT_KINDS, RPG_BACKLOGS };

/* sim/what_if/what_if.h */
typedef struct rpg_what_ifs {
  struct rpg_supposition *innermost;   /* on the C stack; or null */
  RPG_ARRAY(struct rpg_undo) undo_log; /* of all that are in progress */
  RPG_ARRAY(rpg_cell) cells;           /* likewise: copies of their entities' cells as they were */
  RPG_ARRAY(rpg_stat_difference) differences; /* lent to the caller */
  rpg_age_index dependants; /* the stats whose own formulas read each value, if `is_indexed` */
  bool is_indexed;
  rpg_status (*make_deferred)(rpg_world *world); /* null unless the innermost's change is put off */
} rpg_what_ifs;

struct rpg_world {
  /* These outlive a reset. */
  rpg_heap *heap;
  rpg_host *host;
  rpg_zone *script_zone;
  rpg_names *names;
  uint32_t generation;
  uint64_t ticks_run;
  uint64_t clock_rewinds; /* by loads and resets */
  uint64_t change_log_end;
  uint64_t searches;     /* of what-ifs, for differences */
  uint64_t scripts_hash; /* see rpg_set_scripts_hash() */
  rpg_world_def settings;

  /* These outlive a load. */
  rpg_definitions definitions;

  /* The state of play, all of it in `zone`. */
  rpg_zone *zone;
  int64_t now;
  uint64_t serial; /* orders everything by age */
  uint64_t generator[4];
  rpg_objects objects;
  rpg_calls calls;
  rpg_entities entities;
  RPG_ARRAY(rpg_cell_index) cell_indexes; /* one for each row of the entities' ids */
  rpg_grid grid;
  rpg_evaluator evaluator;
  rpg_entity_array changes[RPG_CHANNELS]; /* each holds a reference */

  rpg_entity_array world_readers; /* entities whose formulas have read `world.NAME` */
  rpg_motions motions;
  rpg_auras auras;
  rpg_wheel effect_timers, delay_timers, wait_timers;
  bool effect_timers_to_come; /* a tick has begun, and has yet to reach them */
  rpg_sort_buffer due;        /* the work of the step in progress */
  rpg_sort_buffer spare;      /* see rpg_borrow_sort_buffer() */
  rpg_queue queue;
  rpg_sort_buffer rule_instances_to_test, waits_to_test;
  uint32_t waiting_runs, held_triggers;
  rpg_list displays;
  rpg_noticing noticing;
  rpg_post_load_work post_load;
  bool behind; /* for lack of memory, a definition has not reached every entity */
  bool stopped;
  const char *outcome;
  RPG_ARRAY(rpg_named_number) metrics;
  rpg_map metric_places; /* a name's index + 1 -> its place + 1 */
  rpg_results results;
  rpg_map backlog[RPG_BACKLOGS]; /* an object's offset from the origin -> a tick */
  rpg_change_log change_log;
  rpg_what_ifs what_ifs;
  rpg_entity_index entity_index;
  rpg_map running_totals;       /* by an entity's slot: sim/stats/running_totals.h */
  rpg_map gear_by_slot;         /* sim/items/gear.c */
  rpg_age_index effects_by_tag; /* sim/effects/tag_index.h */
  RPG_ARRAY(rpg_team_pair) relations;
};

/* Every call of the API that looks at an entity or its effects begins with this, which first makes
 * the change that a what-if has put off (sim/what_if/deferral.h). */
static inline rpg_status rpg_need_world(rpg_world *world) {
  if (world == NULL)
    return RPG_ERROR_ARGUMENT;
  return RPG_LIKELY(world->what_ifs.make_deferred == NULL) ? RPG_OK
                                                           : world->what_ifs.make_deferred(world);
}

/* At a million serials a second, this lasts nine years. */
#define RPG_MAX_SERIAL ((UINT64_C(1) << 48) - 1)

static inline uint64_t rpg_next_serial(rpg_world *world) { return ++world->serial; }

static inline void *rpg_definition_at(const rpg_world *world, rpg_definition_kind kind,
                                      uint32_t index) {
  return world->definitions.by_kind[kind].items[index];
}

static inline uint32_t rpg_definition_count(const rpg_world *world, rpg_definition_kind kind) {
  return world->definitions.by_kind[kind].count;
}

/* An empty sort buffer, for work that may nest and so cannot use `due`. The outermost borrower
 * reuses the memory of the buffer that was returned last. */
static inline rpg_sort_buffer rpg_borrow_sort_buffer(rpg_world *world) {
  assert(world->spare.count == 0);
  const rpg_sort_buffer borrowed = world->spare;
  world->spare = (rpg_sort_buffer){0};
  return borrowed;
}

static inline void rpg_return_sort_buffer(rpg_world *world, rpg_sort_buffer borrowed) {
  RPG_ARRAY_FREE(world->zone, world->spare);
  world->spare = borrowed;
  world->spare.count = 0;
}

/* Evaluates a call to the host or a script that may read the world, but not change it. */
#define RPG_FROZEN(world, call)                                                                    \
  ((world)->calls.frozen++, (void)(call), (void)(world)->calls.frozen--)

/* Charges a walk whose length scripts decide. A short one is in the price of the call. */
static inline void rpg_charge_walk(rpg_world *world, uint64_t steps) {
  if (steps > RPG_CALL_COST)
    rpg_budget_charge(&world->calls.budget, steps);
}

/* The same for a walk that a cache can spare or shorten, and so is overhead (core/calls.h). A
 * step takes about half the time of an instruction. */
static inline void rpg_charge_cache_miss(rpg_world *world, uint64_t steps) {
  if (steps > RPG_CALL_COST)
    rpg_charge_cache_steps(world, steps);
}

/* Whether the step in progress must put off the rest of its work. */
static inline bool rpg_step_is_out_of_time(const rpg_world *world) {
  return rpg_tick_spent(&world->calls.budget) > world->calls.budget.tick_end ||
         world->queue.entries.count > world->queue.room;
}

/* The same, where some work is then put off: it reports that. */
static inline bool rpg_tick_is_overloaded(rpg_world *world) {
  const bool is_overloaded = rpg_step_is_out_of_time(world);
  if (is_overloaded)
    rpg_report_overload(world);
  return is_overloaded;
}

/* To act on: RPG_REFUSED_GONE unless it is valid. */
static RPG_INLINE rpg_status rpg_entity_to_change(rpg_world *world, rpg_entity_id id,
                                                  rpg_entity **entity) {
  *entity = RPG_LOOK_UP(world, id, RPG_OBJECT_ENTITY);
  world->calls.last_target = id;
  if (*entity != NULL) {
    /* Fetch the cells while the entity itself is still loading. */
    RPG_PREFETCH(world->cell_indexes.items[id.index / RPG_ID_TABLES].cells);
  }
  if (rpg_is_valid(*entity))
    return RPG_OK;
  RPG_TRY(rpg_need_pointer(world, !RPG_IS_NULL(id), "the entity"));
  return RPG_REFUSED_GONE;
}

/* Empties a region of `world->results`, to fill it again. */
rpg_region *rpg_results_reuse(rpg_world *world, rpg_region *region);

/* Calls `visit` for the world's entity and each valid one, with an allocation check for each:
 * how a definition reaches the entities that exist already. */
typedef void rpg_visit_fn(rpg_world *world, rpg_entity *entity, void *context);
void rpg_visit_entities(rpg_world *world, rpg_visit_fn *visit, void *context);
/* The same for those that an `each` selects. */
void rpg_visit_selected(rpg_world *world, rpg_each each, rpg_visit_fn *visit, void *context);

/* The allocation check (base/heap.h): RPG_ERROR_LIMIT if even collecting garbage makes no room. */
static inline rpg_status rpg_admit(rpg_world *world) {
  return rpg_heap_admit(world->heap) ? RPG_OK : rpg_admit_after_reclaiming(world, 0);
}

#endif
