/* Rules: events and conditions that start runs, and the waits inside a run. */
#ifndef RPG_RULES_H
#define RPG_RULES_H

#include "rpg/callbacks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A formula, which costs nothing until an input changes; or else a callback, which is polled. */
typedef struct rpg_condition_def {
  const char *formula;
  rpg_callback callback;
} rpg_condition_def;

typedef struct rpg_condition_list {
  const rpg_condition_def *items;
  size_t count;
} rpg_condition_list;

/* What becomes of a trigger that leaves the queue while a run of its rule waits on the same
 * subject. */
typedef enum rpg_busy {
  RPG_BUSY_DEFAULT, /* drop for an ongoing rule, parallel for an event rule */
  RPG_BUSY_DROP,
  RPG_BUSY_PARALLEL,
  RPG_BUSY_RESTART,
  RPG_BUSY_QUEUE
} rpg_busy;

/* What a load does with a run that was waiting. By default a script's run goes on where it waits;
 * any other restarts, and a save warns of it. */
typedef enum rpg_on_load { RPG_ON_LOAD_DEFAULT, RPG_ON_LOAD_RESTART, RPG_ON_LOAD_DROP } rpg_on_load;

typedef struct rpg_rule_def {
  uint32_t size;
  const char *name, *place; /* an effect's rule needs no name */
  const char *on;           /* an event; null: an ongoing rule */
  const char *each;         /* a tag or RPG_EVERY_ENTITY; null: the world, or any subject */
  rpg_condition_list when;
  rpg_busy busy;
  bool loop;
  rpg_on_load on_load;
  rpg_callback run;
  const char *label, *text; /* rpg/text.h; not for an effect's rule */
} rpg_rule_def;

RPG_API rpg_rule_def rpg_default_rule_def(void);
RPG_API rpg_status rpg_define_rule(rpg_world *world, const rpg_rule_def *def);

/* ---- Explaining ---- */

typedef enum rpg_rule_state {
  RPG_RULE_IDLE,
  RPG_RULE_DUE,     /* it triggers in the next tick, unless something changes first */
  RPG_RULE_WAITING, /* a run of it is */
  RPG_RULE_OFF      /* its effect is dormant, or it blew its budget */
} rpg_rule_state;

typedef struct rpg_explained_rule {
  const char *label; /* "rule 'last stand'", "buff 'burning' rule 1" */
  const char *place;
  rpg_rule_state state;
  const char *why; /* for people: "'hp < 30' is false: hp is 80", "for 1.5 s more" */
} rpg_explained_rule;

typedef struct rpg_explained_rule_list {
  const rpg_explained_rule *items;
  size_t count;
} rpg_explained_rule_list;

/* The rules that can have the entity as their subject, in order of definition, then its effects'.
 * It calls no condition that is a callback. Borrowed until the next explanation of any kind. */
RPG_API rpg_status rpg_explain_rules(rpg_world *world, rpg_entity_id entity,
                                     rpg_explained_rule_list *rules);

/* ---- Inside a run: anywhere else, a hook that it caused included, RPG_ERROR_STATE ----
 * A wait begins when the run's callback returns, and ends with RPG_CALL_RESUME or _ABORT. */

typedef enum rpg_wait_mode {
  RPG_WAIT_IGNORE_CONDITIONS,
  RPG_WAIT_ABORT_WHEN_FALSE,
  RPG_WAIT_RESTART_WHEN_TRUE
} rpg_wait_mode;

RPG_API rpg_status rpg_wait(rpg_world *world, rpg_number seconds, rpg_wait_mode mode);
/* If the conditions hold now, sets `holds` and does not wait. `timeout` may be RPG_NONE. */
RPG_API rpg_status rpg_wait_until(rpg_world *world, rpg_condition_list conditions,
                                  rpg_number timeout, bool *holds);
/* A null `of` is the subject. RPG_REFUSED_GONE, without a wait, if it can raise nothing more. */
RPG_API rpg_status rpg_wait_event(rpg_world *world, rpg_name event, rpg_entity_id of,
                                  rpg_number timeout);
/* Whether the rule's conditions are true now. */
RPG_API rpg_status rpg_holds(rpg_world *world, bool *holds);
/* Removes a buff, modifier, watcher, grant, timer or display when the run ends. */
RPG_API rpg_status rpg_own(rpg_world *world, rpg_handle handle);
/* Whether this run is a restart after a load. */
RPG_API rpg_status rpg_resumed(rpg_world *world, bool *resumed);

#ifdef __cplusplus
}
#endif
#endif
