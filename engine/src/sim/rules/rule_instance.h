/* Rule instances: an ongoing rule on one subject.
 *
 * Each remembers whether its conditions were true, and is tested again only when one of their
 * inputs has changed. */
#ifndef RPG_RULE_INSTANCE_H
#define RPG_RULE_INSTANCE_H

#include "sim/rules/rule.h"

struct rpg_rule_instance {
  rpg_object object;
  rpg_node in_subject;
  rpg_rule *rule;
  rpg_entity *subject;
  rpg_effect *effect; /* both are live for as long as the rule instance is */
  rpg_mask inputs;
  bool was_true;
  bool listed; /* to be tested at the next step, whatever has changed */
};

rpg_rule_instance *rpg_rule_instance_create(rpg_world *world, rpg_rule *rule, rpg_entity *subject,
                                            rpg_effect *effect);
/* These two ignore null, and a rule instance that has been dismissed. */
void rpg_rule_instance_dismiss(rpg_world *world, rpg_rule_instance *rule_instance);
/* Forgets the last result, so that the rule triggers at the next step if its conditions hold. */
void rpg_rule_instance_rearm(rpg_world *world, rpg_rule_instance *rule_instance);

/* Null if there is none. The trigger context's effect, if it has one, is live. */
rpg_rule_instance *rpg_rule_instance_for(const rpg_trigger_context *trigger_context);
/* An rpg_visit_fn, for a new rule. */
void rpg_rule_instance_if_selected(rpg_world *world, rpg_entity *entity, void *rule);
/* Gives the entity the rule instances that its tags call for, and takes away those they no longer
 * do. */
void rpg_rule_instances_enrol(rpg_world *world, rpg_entity *entity);
/* All but its effects', which go with them. */
void rpg_rule_instances_dismiss(rpg_world *world, rpg_entity *entity);

/* Whether its conditions were true at its last test, and nothing that they read has changed since.
 */
static inline bool rpg_rule_instance_is_still_true(const rpg_rule_instance *rule_instance) {
  return rule_instance->was_true && !rule_instance->listed &&
         !rule_instance->rule->when.call_scripts &&
         ((rule_instance->subject->changed[RPG_CHANNEL_RULES] | RPG_MASK_POLLED) &
          rule_instance->inputs) == 0;
}

/* Queues those that have turned true, in order of definition, then oldest entity first. */
void rpg_rule_instances_step(rpg_world *world);

#endif
