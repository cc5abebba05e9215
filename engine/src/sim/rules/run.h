/* A run: one trigger of a rule, from its turn in the queue to its end. */
#ifndef RPG_RUN_H
#define RPG_RUN_H

#include "sim/effects/effect.h"
#include "sim/events/event.h"
#include "sim/rules/footprint.h"
#include "sim/rules/rule.h"

typedef enum rpg_run_phase {
  RPG_RUN_HELD, /* behind another, by `busy = "queue"` */
  RPG_RUN_RUNNING,
  RPG_RUN_WAITING
} rpg_run_phase;

typedef enum rpg_wait_kind {
  RPG_WAIT_NONE,
  RPG_WAIT_TIME,
  RPG_WAIT_TIME_OR_ABORT,
  RPG_WAIT_TIME_OR_RESTART,
  RPG_WAIT_UNTIL,
  RPG_WAIT_EVENT
} rpg_wait_kind;

typedef struct rpg_until {
  rpg_conditions conditions;
  rpg_region region;
} rpg_until;

/* What only some runs need. */
typedef struct rpg_run_extra {
  rpg_until *until;
  rpg_entity *awaited_entity;
  const rpg_event_type *awaited_event;
  RPG_ARRAY(rpg_object *) owned;
} rpg_run_extra;

struct rpg_run {
  rpg_object object;
  rpg_timer timer; /* says when it is due even while it is not set, and that may be RPG_NEVER */
  uint64_t serial; /* when its wait began, or it was held */
  uint64_t state;  /* its callback's */
  uint8_t phase, wait;
  bool enrolled : 1;   /* it is among its subject's runs: it has waited, or been held */
  bool listed : 1;     /* its wait's conditions are to be tested at the next step */
  bool satisfied : 1;  /* its wait ended by its conditions, not by time */
  bool lost_place : 1; /* to a load or reload: its wait only keeps its rule busy */
  bool resumed : 1;    /* it is a restart after it lost its place */
  bool superseded : 1; /* by a restart, which is then the run that `loop` waits for */
  bool overdrawn : 1;  /* it came to own its last thing at the memory limit */
  uint8_t rounds;      /* waits that it has begun in a large world; wraps round */
  rpg_run_places places;
  struct rpg_footprint *footprint; /* or null */
  rpg_entity_id subject_id;        /* so that resuming it need not touch its subject */
  rpg_trigger_context trigger_context;
  rpg_rule_instance *rule_instance; /* of an ongoing rule */
  rpg_node in_subject, in_wait;
  rpg_run_extra *extra; /* or null */
};

static inline int64_t rpg_run_due(const rpg_run *run) { return rpg_timer_due(&run->timer); }

static inline uint32_t rpg_owned_count(const rpg_run *run) {
  return run->extra == NULL ? 0 : run->extra->owned.count;
}

/* Makes it if need be. */
rpg_run_extra *rpg_run_open_extra(rpg_world *world, rpg_run *run);

static inline rpg_list_key rpg_runs_key(const rpg_rule *rule, const rpg_effect *effect) {
  return rpg_key(RPG_LIST_RUNS, rule->order, effect == NULL ? 0 : effect->object.slot);
}

/* A trigger's turn has come. `rule_instance` is null for an event rule. */
void rpg_trigger(rpg_world *world, rpg_trigger_context trigger_context,
                 rpg_rule_instance *rule_instance);
/* The turn of a run that is waiting or held. `serial` and `instance` are as in an rpg_queue_entry.
 */
void rpg_run_process_entry(rpg_world *world, rpg_run *run, uint64_t serial,
                           rpg_event_instance *instance);
/* The same at the turn of an event that it waits for. */
void rpg_run_hear_event(rpg_world *world, rpg_run *run, uint64_t serial,
                        rpg_event_instance *instance);

/* In no phase yet. */
rpg_run *rpg_run_create(rpg_world *world, rpg_trigger_context trigger_context,
                        rpg_rule_instance *rule_instance);
void rpg_run_hold(rpg_world *world, rpg_run *run);
/* Begins the wait that it has been given. */
void rpg_run_suspend(rpg_world *world, rpg_run *run);

static RPG_INLINE void rpg_run_queue(rpg_world *world, rpg_run *run, rpg_event_instance *instance) {
  rpg_queue_push(world, (rpg_queue_entry){.kind = RPG_ENTRY_RESUME,
                                          .subject = run,
                                          .serial = run->serial,
                                          .instance = instance});
}

void rpg_run_own(rpg_world *world, rpg_run *run, rpg_object *object);

/* These end runs that are waiting or held. One that is running ends when it next suspends. */
void rpg_run_abort(rpg_world *world, rpg_run *run);
void rpg_runs_end_of(rpg_world *world, const rpg_rule *rule, rpg_entity *subject,
                     const rpg_effect *effect);
void rpg_runs_end_on(rpg_world *world, rpg_entity *subject);
/* The members of all the entity's keyed lists of this kind, which are runs, oldest wait first. */
void rpg_runs_gather(rpg_world *world, const rpg_entity *entity, rpg_list_kind kind,
                     rpg_sort_buffer *runs);

void rpg_run_free(rpg_world *world, rpg_object *object);

#endif
