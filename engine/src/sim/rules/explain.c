/* Why each rule on an entity is idle or waiting. It only reads, and runs no script. */
#include "core/clock.h"
#include "core/growth.h"
#include "rpg/internal/inspection.h"
#include "sim/rules/false_part.h"
#include "sim/rules/rule_instance.h"
#include "sim/rules/run.h"

typedef struct explainer {
  rpg_world *world;
  rpg_entity *subject;
  rpg_region *region;
  rpg_explained_rule *rules;
  size_t count;
  rpg_growth growth;
} explainer;

static const char *all_quoted(explainer *self, const rpg_conditions *conditions) {
  rpg_world *world = self->world;
  rpg_text text = {0};
  for (uint32_t i = 0; i < conditions->count && rpg_may_grow(world, &self->growth, 0); i++) {
    const rpg_formula *formula = conditions->items[i].formula;
    const char *quote = formula == NULL ? "" : "'";
    rpg_text_format(world->zone, &text, "%s%s%s%s", i > 0 ? " and " : "", quote,
                    formula == NULL ? "its function" : formula->text, quote);
  }
  /* Its callers copy it twice more. */
  (void)rpg_may_grow(world, &self->growth, 3 * text.length);
  return rpg_keep_text(world, &self->growth, self->region, &text);
}

/* ---- Waiting ---- */

static const char *awaited_by(explainer *self, const rpg_run *run) {
  if (run->wait == RPG_WAIT_UNTIL) {
    return rpg_region_format(self->region, "until %s",
                             all_quoted(self, &run->extra->until->conditions));
  }
  const bool is_own = run->extra->awaited_entity == self->subject;
  return rpg_region_format(self->region, "for '%s'%s%s",
                           run->extra->awaited_event->definition.symbol->text, is_own ? "" : " of ",
                           is_own ? "" : run->extra->awaited_entity->name);
}

static const char *describe_wait(explainer *self, const rpg_run *run) {
  if (run->phase != RPG_RUN_WAITING || run->lost_place)
    return run->lost_place ? "to start again after a load" : "for its turn";
  const rpg_number hundredth = RPG_ONE / 100;
  const rpg_number left = rpg_seconds(self->world, RPG_INT(rpg_run_due(run) - self->world->now));
  const rpg_digits seconds = rpg_digits_of((left + hundredth / 2) / hundredth * hundredth);
  if (run->wait < RPG_WAIT_UNTIL) {
    return rpg_region_format(self->region, "for %s s more%s", seconds.text,
                             run->wait == RPG_WAIT_TIME_OR_ABORT     ? ", or until it turns false"
                             : run->wait == RPG_WAIT_TIME_OR_RESTART ? ", or for a new trigger"
                                                                     : "");
  }
  return rpg_run_due(run) == RPG_NEVER ? awaited_by(self, run)
                                       : rpg_region_format(self->region, "%s, at most %s s more",
                                                           awaited_by(self, run), seconds.text);
}

static const char *describe_runs(explainer *self, rpg_list runs) {
  const char *oldest = describe_wait(self, RPG_CONTAINER(rpg_run, in_subject, runs.first));
  unsigned others = 0;
  for (const rpg_node *node = rpg_node_next(runs.first); node != NULL; node = rpg_node_next(node))
    others++;
  return others == 0 ? oldest : rpg_region_format(self->region, "%s (and %u more)", oldest, others);
}

/* ---- Idle ---- */

static bool was_true(const explainer *self, const rpg_rule *rule, const rpg_effect *effect) {
  RPG_EACH (rpg_rule_instance, rule_instance,
            rpg_keyed_list_of(self->subject, RPG_LIST_RULE_INSTANCES), in_subject)
    if (rule_instance->rule == rule && rule_instance->effect == effect)
      return rule_instance->was_true;
  return false;
}

/* Null if no formula of the rule is false now, as far as that can be told without an event. */
static const char *false_part(const explainer *self, const rpg_rule *rule,
                              const rpg_effect *effect) {
  const char *why = NULL;
  for (uint32_t i = 0; why == NULL && i < rule->when.count; i++) {
    const rpg_formula *formula = rule->when.items[i].formula;
    if (formula != NULL)
      why = rpg_describe_false_part(self->world, self->region, self->subject, effect, formula);
  }
  return why;
}

static const char *describe_trigger(explainer *self, const rpg_rule *rule,
                                    const rpg_effect *effect) {
  const char *event = rule->on->definition.symbol->text;
  const char *obstacle = false_part(self, rule, effect);
  if (obstacle != NULL)
    return rpg_region_format(self->region, "it starts on '%s', but %s", event, obstacle);
  return rpg_region_format(self->region, "it starts on '%s'%s%s", event,
                           rule->when.count > 0 ? ", if " : "", all_quoted(self, &rule->when));
}

static void explain_ongoing(const explainer *self, const rpg_rule *rule, const rpg_effect *effect,
                            rpg_explained_rule *line) {
  line->why = false_part(self, rule, effect);
  if (line->why != NULL)
    return;
  if (was_true(self, rule, effect)) {
    line->why = rule->when.count == 0 ? "it has run, and does not loop"
                                      : "it has triggered, and must turn false to do so again";
  } else if (rule->when.call_scripts) {
    line->why = "its function has yet to be true";
  } else {
    line->state = RPG_RULE_DUE;
    line->why = "it triggers in the next tick";
  }
}

static void explain(explainer *self, const rpg_rule *rule, const rpg_effect *effect) {
  if (!rpg_may_grow(self->world, &self->growth, 0))
    return;
  rpg_explained_rule *line = &self->rules[self->count++];
  *line = (rpg_explained_rule){rule->site.label, rule->definition.place, RPG_RULE_IDLE, NULL};
  const rpg_list runs = rpg_keyed_list_at(self->subject, rpg_runs_key(rule, effect));
  if (rule->site.off || (effect != NULL && !effect->active)) {
    line->state = RPG_RULE_OFF;
    line->why = rule->site.off ? "it blew its budget" : "its effect is dormant";
  } else if (runs.first != NULL) {
    line->state = RPG_RULE_WAITING;
    line->why = describe_runs(self, runs);
  } else if (rule->on != NULL) {
    line->why = describe_trigger(self, rule, effect);
  } else {
    explain_ongoing(self, rule, effect, line);
  }
}

static bool applies_to(const rpg_rule *rule, const rpg_entity *entity) {
  return rule->each.given ? rpg_each_selects(rule->each, entity)
                          : rule->on != NULL || rpg_is_world(entity);
}

static rpg_status begin(explainer *self, rpg_world *world, rpg_entity_id entity) {
  *self = (explainer){.world = world};
  RPG_TRY(rpg_entity_to_read(world, entity, &self->subject));
  RPG_TRY(rpg_admit(world));
  size_t most = rpg_definition_count(world, RPG_DEFINITION_RULE);
  RPG_EACH (rpg_effect, effect, self->subject->effects, in_owner)
    most += effect->type->rule_count;
  self->region = rpg_results_reuse(world, &world->results.explanation);
  self->growth = rpg_growth_begin(world);
  RPG_TRY(rpg_admit_block(world, most * sizeof(rpg_explained_rule)));
  self->rules = RPG_REGION_NEW(self->region, rpg_explained_rule, most);
  return RPG_OK;
}

rpg_status rpg_explain_rules(rpg_world *world, rpg_entity_id entity,
                             rpg_explained_rule_list *rules) {
  explainer self;
  RPG_TRY(begin(&self, world, entity));
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_RULE); i++) {
    const rpg_rule *rule = rpg_definition_at(world, RPG_DEFINITION_RULE, i);
    if (applies_to(rule, self.subject))
      explain(&self, rule, NULL);
  }
  RPG_EACH (rpg_effect, effect, self.subject->effects, in_owner)
    for (uint32_t i = 0; i < effect->type->rule_count; i++)
      explain(&self, &effect->type->rules[i], effect);
  RPG_OUT(rules, (rpg_explained_rule_list){self.rules, self.count});
  return rpg_end_result(world, &self.growth, self.region);
}

rpg_status rpg_explain_other_rules(rpg_world *world, rpg_entity_id entity,
                                   rpg_explained_rule_list *rules) {
  explainer self;
  RPG_TRY(begin(&self, world, entity));
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_RULE); i++) {
    const rpg_rule *rule = rpg_definition_at(world, RPG_DEFINITION_RULE, i);
    if (rule->each.tag != NULL && !applies_to(rule, self.subject) &&
        rpg_may_grow(world, &self.growth, 0)) {
      self.rules[self.count++] = (rpg_explained_rule){
          rule->site.label, rule->definition.place, RPG_RULE_OFF,
          rpg_region_format(self.region, "it needs the tag '%s'", rule->each.tag->text)};
    }
  }
  RPG_OUT(rules, (rpg_explained_rule_list){self.rules, self.count});
  return rpg_end_result(world, &self.growth, self.region);
}
