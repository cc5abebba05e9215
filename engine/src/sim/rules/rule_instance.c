/* Keeping each entity's ongoing rules, and testing those whose inputs have changed. */
#include "sim/rules/rule_instance.h"

#include "core/backlog.h"
#include "core/each_index.h"
#include "sim/effects/effect.h"
#include "sim/events/event.h"
#include "sim/stats/change.h"

#include <assert.h>

static void list_for_testing(rpg_world *world, rpg_rule_instance *rule_instance) {
  if (!rule_instance->listed) {
    rule_instance->listed = true;
    rpg_retain(rule_instance);
    RPG_PUSH(world->zone, world->rule_instances_to_test,
             (rpg_sort_item){rule_instance,
                             {rule_instance->rule->order, rule_instance->subject->number,
                              rule_instance->effect == NULL ? 0 : rule_instance->effect->serial}});
  }
}

rpg_rule_instance *rpg_rule_instance_create(rpg_world *world, rpg_rule *rule, rpg_entity *subject,
                                            rpg_effect *effect) {
  rpg_rule_instance *rule_instance =
      rpg_object_create(world, RPG_OBJECT_RULE_INSTANCE, sizeof *rule_instance);
  rule_instance->rule = rule;
  rule_instance->subject = subject;
  rule_instance->effect = effect;
  rule_instance->inputs = rule->when.inputs;
  rpg_keyed_list_join(world, subject, rpg_key(RPG_LIST_RULE_INSTANCES, 0, 0),
                      &rule_instance->in_subject);
  rpg_take_interest(subject, RPG_CHANNEL_RULES, rule_instance->inputs);
  list_for_testing(world, rule_instance);
  return rule_instance;
}

void rpg_rule_instance_dismiss(rpg_world *world, rpg_rule_instance *rule_instance) {
  if (rule_instance != NULL && rule_instance->object.live) {
    rpg_keyed_list_leave(rule_instance->subject, rpg_key(RPG_LIST_RULE_INSTANCES, 0, 0),
                         &rule_instance->in_subject);
    rpg_object_end(world, &rule_instance->object);
  }
}

void rpg_rule_instance_rearm(rpg_world *world, rpg_rule_instance *rule_instance) {
  if (rule_instance != NULL && rule_instance->object.live) {
    rule_instance->was_true = false;
    list_for_testing(world, rule_instance);
  }
}

/* ---- Who has which ---- */

rpg_rule_instance *rpg_rule_instance_for(const rpg_trigger_context *trigger_context) {
  const rpg_effect *effect = trigger_context->effect;
  if (effect != NULL)
    return rpg_effect_rule_instances(effect)[trigger_context->rule - effect->type->rules];
  RPG_EACH (rpg_rule_instance, rule_instance,
            rpg_keyed_list_of(trigger_context->subject, RPG_LIST_RULE_INSTANCES), in_subject)
    if (rule_instance->rule == trigger_context->rule)
      return rule_instance;
  return NULL;
}

void rpg_rule_instance_if_selected(rpg_world *world, rpg_entity *entity, void *rule) {
  if (rpg_each_selects(((rpg_rule *)rule)->each, entity))
    (void)rpg_rule_instance_create(world, rule, entity, NULL);
}

void rpg_rule_instances_enrol(rpg_world *world, rpg_entity *entity) {
  rpg_map kept = {0};
  RPG_EACH (rpg_rule_instance, rule_instance, rpg_keyed_list_of(entity, RPG_LIST_RULE_INSTANCES),
            in_subject) {
    rpg_charge(world, 1);
    if (rule_instance->effect == NULL && rpg_each_selects(rule_instance->rule->each, entity))
      (void)rpg_map_put(world->zone, &kept, (uint64_t)rule_instance->rule->order + 1);
    else if (rule_instance->effect == NULL)
      rpg_rule_instance_dismiss(world, rule_instance);
  }
  rpg_sort_buffer rules = rpg_borrow_sort_buffer(world);
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_ONGOING_RULES, 1}, entity->tags, &rules);
  for (uint32_t i = 0; i < rules.count; i++) {
    rpg_rule *rule = rules.items[i].item;
    if (rpg_map_find(&kept, (uint64_t)rule->order + 1) == NULL)
      rpg_rule_instance_if_selected(world, entity, rule);
  }
  rpg_return_sort_buffer(world, rules);
  rpg_map_free(world->zone, &kept);
}

void rpg_rule_instances_dismiss(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_rule_instance, rule_instance, rpg_keyed_list_of(entity, RPG_LIST_RULE_INSTANCES),
            in_subject)
    if (rule_instance->effect == NULL)
      rpg_rule_instance_dismiss(world, rule_instance);
}

/* ---- The step ---- */

static rpg_trigger_context context_of(const rpg_rule_instance *rule_instance) {
  return (rpg_trigger_context){rule_instance->rule, rule_instance->subject, rule_instance->effect,
                               NULL};
}

static bool holds(rpg_world *world, const rpg_rule_instance *rule_instance, bool *polled) {
  const rpg_trigger_context trigger_context = context_of(rule_instance);
  return !rule_instance->rule->site.off &&
         (rule_instance->effect == NULL || rule_instance->effect->active) &&
         rpg_conditions_hold(world, &rule_instance->rule->when, &trigger_context, polled);
}

/* Formulas can be tested in any order, so only those that turn true need to be put in order. */
static void test_after_change(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_rule_instance *rule_instance = RPG_CONTAINER(rpg_rule_instance, in_subject, member);
  if ((rule_instance->inputs & changed) == 0 || rule_instance->listed)
    return;
  const bool calls_scripts = rule_instance->rule->when.call_scripts;
  if (!calls_scripts && !holds(world, rule_instance, NULL))
    rule_instance->was_true = false;
  else if (calls_scripts || !rule_instance->was_true)
    list_for_testing(world, rule_instance);
}

static void test(rpg_world *world, rpg_rule_instance *rule_instance) {
  const rpg_trigger_context trigger_context = context_of(rule_instance);
  if (!rpg_has_time_to_test(world, &rule_instance->object, &rule_instance->rule->when,
                            &trigger_context) ||
      !rpg_admit_or_report(world, rule_instance->subject)) {
    list_for_testing(world, rule_instance);
    return;
  }
  rpg_backlog_forget(world, RPG_OBJECT_RULE_INSTANCE, rule_instance);
  /* A condition may end both, and then sweep them away with another call. */
  rpg_entity *subject = rpg_retain(rule_instance->subject);
  rpg_effect *effect = rpg_retain(rule_instance->effect);
  bool polled = false;
  const bool is_true = holds(world, rule_instance, &polled);
  if (rule_instance->object.live) {
    if (is_true && !rule_instance->was_true)
      rpg_queue_push(world, (rpg_queue_entry){.kind = RPG_ENTRY_ONGOING, .subject = rule_instance});
    rule_instance->was_true = is_true;
    if (polled)
      list_for_testing(world, rule_instance);
  }
  rpg_release(world, subject);
  rpg_release(world, effect);
}

void rpg_rule_instances_step(rpg_world *world) {
  rpg_channel_drain(world, RPG_CHANNEL_RULES, RPG_LIST_RULE_INSTANCES, test_after_change);
  if (world->rule_instances_to_test.count == 0)
    return;
  assert(world->due.count == 0);
  const rpg_sort_buffer spare = world->due;
  world->due = world->rule_instances_to_test;
  world->rule_instances_to_test = spare;
  rpg_sort(world->zone, &world->due);
  rpg_backlog_sort(world, RPG_OBJECT_RULE_INSTANCE, &world->due);
  rpg_begin_step(world, RPG_STEP_RULE_TESTS);
  for (uint32_t i = 0; i < world->due.count; i++) {
    rpg_rule_instance *rule_instance = world->due.items[i].item;
    assert(rule_instance->listed);
    rule_instance->listed = false;
    if (rule_instance->object.live)
      test(world, rule_instance);
    rpg_release(world, rule_instance);
  }
  world->due.count = 0;
}
