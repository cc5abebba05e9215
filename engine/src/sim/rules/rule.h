/* The definition of a rule, and its conditions. */
#ifndef RPG_RULE_H
#define RPG_RULE_H

#include "sim/stats/scope.h"

typedef struct rpg_condition {
  const rpg_formula *formula; /* or else */
  rpg_callback callback;
} rpg_condition;

typedef struct rpg_conditions {
  const rpg_condition *items;
  uint32_t count;
  rpg_mask inputs;
  bool call_scripts;
} rpg_conditions;

struct rpg_rule {
  rpg_definition definition; /* of an effect's rule, only the name and place are filled in */
  rpg_conditions when;
  rpg_callback run;
  rpg_site site;
  uint32_t order;          /* among all rules, effects' included */
  rpg_busy busy;           /* never the default */
  rpg_event_type *on;      /* null: ongoing */
  rpg_effect_type *effect; /* whose rule it is, or null */
  rpg_each each;
  bool loop;
  rpg_on_load on_load;
  uint32_t restartable_runs; /* those in a wait that a new trigger restarts */
};

/* A rule as it applies to one subject, in one instance of its effect, for one event. */
typedef struct rpg_trigger_context {
  rpg_rule *rule;
  rpg_entity *subject;
  rpg_effect *effect;
  rpg_event_instance *instance;
} rpg_trigger_context;

rpg_status rpg_effect_rule_compile(rpg_world *world, rpg_effect_type *effect,
                                   const rpg_rule_def *def, rpg_rule *rule);
/* Numbers a rule that is no effect's, and lists it with its event or as ongoing. */
void rpg_rule_enlist(rpg_world *world, rpg_rule *rule);
void rpg_rule_release_callbacks(rpg_world *world, const rpg_rule *rule);
rpg_status rpg_conditions_compile(rpg_world *world, const rpg_setting *setting,
                                  rpg_condition_list defs, rpg_conditions *conditions);

/* Tests in order and stops at the first that is false. Sets `*polled`, if that is not null, when
 * the answer could change without any input's change being noted. */
bool rpg_conditions_hold(rpg_world *world, const rpg_conditions *conditions,
                         const rpg_trigger_context *trigger_context, bool *polled);
/* As rpg_has_time_for(), for the test of a rule instance or a wait. One that formulas decide is not
 * put off, since it may be due in one run and spared in another, as by a cache that a load empties.
 */
bool rpg_has_time_to_test(rpg_world *world, const rpg_object *object,
                          const rpg_conditions *conditions,
                          const rpg_trigger_context *trigger_context);

#endif
