/* Defining rules, and testing their conditions. */
#include "sim/rules/rule.h"

#include "core/backlog.h"
#include "core/each_index.h"
#include "core/invoke.h"
#include "sim/effects/effect_type.h"
#include "sim/entities/defining.h"
#include "sim/events/event.h"
#include "sim/rules/rule_instance.h"

#include <stdio.h>

/* ---- Conditions ---- */

rpg_status rpg_conditions_compile(rpg_world *world, const rpg_setting *setting,
                                  rpg_condition_list defs, rpg_conditions *conditions) {
  RPG_TRY(rpg_need_items(world, defs.items, defs.count, "conditions"));
  rpg_condition *items = RPG_REGION_NEW(setting->region, rpg_condition, defs.count);
  *conditions = (rpg_conditions){.items = items, .count = (uint32_t)defs.count};
  rpg_setting of_condition = *setting;
  of_condition.of_stat_or_condition = true;
  for (size_t i = 0; i < defs.count; i++) {
    const rpg_condition_def *def = &defs.items[i];
    RPG_TRY(def->formula ? RPG_OK : rpg_need_callback(world, def->callback, "a condition"));
    RPG_TRY(rpg_compile(world, &of_condition, def->formula, RPG_TYPE_BOOLEAN, "when",
                        &items[i].formula));
    items[i].callback = def->callback;
    conditions->inputs |= rpg_inputs_of(items[i].formula);
    conditions->call_scripts |= def->formula == NULL;
  }
  return RPG_OK;
}

RPG_OUT_OF_LINE static bool ask(rpg_world *world, rpg_callback callback,
                                const rpg_trigger_context *trigger_context) {
  rpg_frame frame = {.site = &trigger_context->rule->site,
                     .entity = trigger_context->subject,
                     .effect = trigger_context->effect};
  rpg_call call = {.kind = RPG_CALL_CONDITION,
                   .entity = RPG_ID(rpg_entity_id, world, frame.entity),
                   .event = rpg_event_instance_show(world, trigger_context->instance)};
  return !frame.site->off && rpg_invoke(world, world->calls.frame, &frame, callback, &call) &&
         call.result;
}

/* A run can outlive its subject's values. True if the formula reads them without also reading
 * `alive`. */
RPG_OUT_OF_LINE static bool misses_values(rpg_world *world, const rpg_formula *formula) {
  bool misses = false;
  for (uint32_t i = 0; i < formula->input_count; i++) {
    const uint32_t source = formula->inputs[i].source;
    misses |= source <= RPG_INPUT_INC || source == RPG_INPUT_HAS || source == RPG_INPUT_STACKS_OF;
  }
  return misses && !rpg_formula_names(formula, rpg_built_in(world, RPG_VALUE_ALIVE));
}

static bool is_true(rpg_context *context, const rpg_formula *formula, const rpg_rule *rule) {
  if (!context->entity->readable && misses_values(context->world, formula))
    return false;
  rpg_probe(context->world->host, rule->site.label, RPG_CALL_CONDITION, false);
  const bool result = rpg_run_in(context, formula) != 0;
  rpg_probe(context->world->host, rule->site.label, RPG_CALL_CONDITION, true);
  return result;
}

bool rpg_conditions_hold(rpg_world *world, const rpg_conditions *conditions,
                         const rpg_trigger_context *trigger_context, bool *polled) {
  rpg_context context = rpg_context_of(world, trigger_context->subject, trigger_context->effect);
  context.event = trigger_context->instance;
  for (uint32_t i = 0; i < conditions->count; i++) {
    const rpg_formula *formula = conditions->items[i].formula;
    if (formula == NULL || (formula->mask & RPG_MASK_POLLED) != 0)
      RPG_OUT(polled, true);
    if (formula != NULL ? !is_true(&context, formula, trigger_context->rule)
                        : !ask(world, conditions->items[i].callback, trigger_context))
      return false;
  }
  return true;
}

static bool reaches_function(rpg_world *world, const rpg_conditions *conditions,
                             const rpg_trigger_context *trigger_context) {
  rpg_conditions formulas = {.items = conditions->items};
  while (formulas.count < conditions->count && formulas.items[formulas.count].formula != NULL)
    formulas.count++;
  return conditions->call_scripts && rpg_conditions_hold(world, &formulas, trigger_context, NULL);
}

bool rpg_has_time_to_test(rpg_world *world, const rpg_object *object,
                          const rpg_conditions *conditions,
                          const rpg_trigger_context *trigger_context) {
  const rpg_budget *budget = &world->calls.budget;
  const bool may_be_put_off =
      rpg_step_is_out_of_time(world) && (budget->overhead > rpg_overhead_allowance(budget) ||
                                         reaches_function(world, conditions, trigger_context));
  return !may_be_put_off || rpg_has_time_for(world, object->kind, object);
}

/* ---- Defining ---- */

rpg_rule_def rpg_default_rule_def(void) { return (rpg_rule_def){.size = sizeof(rpg_rule_def)}; }

static rpg_status compile(rpg_world *world, rpg_setting setting, const rpg_rule_def *def,
                          rpg_rule *rule) {
  RPG_TRY(rpg_need_callback(world, def->run, "`run`"));
  RPG_TRY(rpg_need_choice(world, def->busy, RPG_BUSY_QUEUE, "busy"));
  RPG_TRY(rpg_need_choice(world, def->on_load, RPG_ON_LOAD_DROP, "on_load"));
  RPG_TRY(rpg_each_from_text(world, def->each, &rule->each));
  if (def->on != NULL) {
    RPG_FIND_TEXT(rule->on, world, RPG_DEFINITION_EVENT, def->on);
    RPG_TRY(rpg_need_queued_event(world, rule->on));
    if (def->loop) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT,
                      "`loop` is for ongoing rules, not those with `on`");
    }
  }
  const rpg_busy usual = rule->on == NULL ? RPG_BUSY_DROP : RPG_BUSY_PARALLEL;
  rule->busy = def->busy == RPG_BUSY_DEFAULT ? usual : def->busy;
  rule->run = def->run;
  rule->loop = def->loop;
  rule->on_load = def->on_load;
  setting.event = rule->on;
  return rpg_conditions_compile(world, &setting, def->when, &rule->when);
}

rpg_status rpg_effect_rule_compile(rpg_world *world, rpg_effect_type *effect,
                                   const rpg_rule_def *def, rpg_rule *rule) {
  const rpg_setting setting = rpg_effect_setting(effect);
  const int number = (int)(rule - effect->rules) + 1;
  rule->effect = effect;
  rule->definition.place = effect->definition.place;
  RPG_TRY(
      rpg_optional_symbol_from_text(world, def->name, "a rule's name", &rule->definition.symbol));
  char which[RPG_MAX_NAME_LENGTH + 3];
  (void)(def->name != NULL ? snprintf(which, sizeof which, "'%s'", def->name)
                           : snprintf(which, sizeof which, "%d", number));
  rule->site.label = rpg_region_format(setting.region, "%s '%s' rule %s", effect->definition.noun,
                                       effect->definition.symbol->text, which);
  const rpg_status status = def->each != NULL
                                ? rpg_fail(world, RPG_ERROR_ARGUMENT,
                                           "it runs on the effect's owner, and takes no `each`")
                                : compile(world, setting, def, rule);
  return status == RPG_OK ? RPG_OK : rpg_fail_within(world, status, "rule %s", which);
}

static rpg_status compile_rule(rpg_world *world, rpg_definition *definition, const void *def) {
  rpg_rule *rule = (rpg_rule *)definition;
  rule->site.label = rpg_region_format(&definition->region, "rule '%s'", definition->symbol->text);
  rule->site.name = definition->symbol;
  return compile(world, (rpg_setting){.region = &definition->region}, def, rule);
}

void rpg_rule_release_callbacks(rpg_world *world, const rpg_rule *rule) {
  rpg_release_callback(world, rule->run);
  for (uint32_t i = 0; i < rule->when.count; i++)
    rpg_release_callback(world, rule->when.items[i].callback);
}

void rpg_rule_enlist(rpg_world *world, rpg_rule *rule) {
  rpg_definitions *definitions = &world->definitions;
  rule->order = definitions->rule_count++;
  if (rule->on != NULL) {
    RPG_PUSH(definitions->zone, rule->on->rules, rule);
    rpg_each_index_add(world, (rpg_each_list){RPG_EACH_EVENT_RULES, rule->on->definition.index},
                       rule->each.tag, &rule->definition);
  } else {
    rpg_each_index_add(world, (rpg_each_list){RPG_EACH_ONGOING_RULES, rule->each.given},
                       rule->each.tag, &rule->definition);
  }
}

static void install_rule(rpg_world *world, rpg_definition *definition) {
  rpg_rule *rule = (rpg_rule *)definition;
  rpg_rule_enlist(world, rule);
  if (rule->on != NULL)
    return;
  if (rule->each.given)
    rpg_visit_selected(world, rule->each, rpg_rule_instance_if_selected, rule);
  else
    (void)rpg_rule_instance_create(world, rule, world->entities.world, NULL);
}

rpg_status rpg_define_rule(rpg_world *world, const rpg_rule_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_RULE, "rule", sizeof(rpg_rule), compile_rule,
                                      install_rule};
  RPG_ACCEPT_DEF(world, rule, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}
