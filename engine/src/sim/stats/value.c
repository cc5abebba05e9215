/* Defining stats, flags, resources and variables. */
#include "sim/stats/value.h"

#include "sim/abilities/cooldown.h"
#include "sim/entities/defining.h"
#include "sim/stats/evaluate.h"
#include "sim/stats/resource.h"
#include "sim/stats/scope.h"

#include <string.h>

static const char *const KIND_NOUNS[] = {
    [RPG_VALUE_STAT] = "stat",         [RPG_VALUE_FLAG] = "flag",
    [RPG_VALUE_RESOURCE] = "resource", [RPG_VALUE_VARIABLE] = "variable",
    [RPG_VALUE_BUILT_IN] = "field",
};

static const char *const WORDS_OF_FORMULAS[] = {"source",    "target", "world", "amount",
                                                "remaining", "stacks", "true",  "false",
                                                "and",       "or",     "not"};

rpg_stat_def rpg_default_stat_def(void) { return (rpg_stat_def){.size = sizeof(rpg_stat_def)}; }
rpg_flag_def rpg_default_flag_def(void) { return (rpg_flag_def){.size = sizeof(rpg_flag_def)}; }

rpg_resource_def rpg_default_resource_def(void) {
  return (rpg_resource_def){.size = sizeof(rpg_resource_def), .start = RPG_NONE};
}

rpg_variable_def rpg_default_variable_def(void) {
  return (rpg_variable_def){.size = sizeof(rpg_variable_def)};
}

rpg_status rpg_need_fitting(rpg_world *world, const rpg_value *value, rpg_number number) {
  if (value->is_boolean && number != 0 && number != RPG_ONE)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "'%s' is a boolean", rpg_value_name(value));
  return rpg_need_number(world, number, rpg_value_name(value));
}

rpg_status rpg_need_kind(rpg_world *world, const rpg_value *value, rpg_value_kind kind) {
  if (value->kind != kind) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "'%s' is a %s, not a %s", rpg_value_name(value),
                    KIND_NOUNS[value->kind], KIND_NOUNS[kind]);
  }
  return RPG_OK;
}

static rpg_status begin_value(rpg_world *world, rpg_value *value, rpg_value_kind kind) {
  const uint32_t index = value->definition.index;
  RPG_TRY(rpg_need_room(world, index, RPG_MAX_VALUES, "values"));
  for (size_t i = 0; i < RPG_COUNT(WORDS_OF_FORMULAS); i++)
    if (strcmp(rpg_value_name(value), WORDS_OF_FORMULAS[i]) == 0)
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "that name is reserved");
  value->kind = kind;
  value->bit = rpg_value_bit(index);
  value->key = index * RPG_FACETS;
  value->rank = index;
  value->tags = world->names->no_tags;
  value->watcher_label =
      rpg_region_format(&value->definition.region, "a watcher of '%s'", rpg_value_name(value));
  return RPG_OK;
}

void rpg_note_stat_inputs(rpg_world *world, const rpg_value *stat, const rpg_formula *formula) {
  const uint32_t first = stat == NULL ? 0 : stat->definition.index;
  const uint32_t end = stat == NULL ? RPG_MAX_VALUES : first + 1;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    if (formula->inputs[i].source <= RPG_INPUT_WORLD) {
      rpg_readership *readers = &rpg_value_at(world, formula->inputs[i].index)->readers;
      readers->first_stat =
          readers->end_stat == 0 ? first : (uint32_t)rpg_min(readers->first_stat, first);
      readers->end_stat = (uint32_t)rpg_max(readers->end_stat, end);
    }
  }
}

static rpg_status compile_own(rpg_world *world, rpg_value *value, const char *text,
                              const char *option, const rpg_formula **formula) {
  const rpg_setting setting = {.region = &value->definition.region,
                               .of_stat_or_condition = rpg_is_derived(value)};
  const rpg_type type = value->is_boolean ? RPG_TYPE_BOOLEAN : RPG_TYPE_NUMBER;
  RPG_TRY(rpg_compile(world, &setting, text, type, option, formula));
  value->inputs |= rpg_inputs_of(*formula);
  rpg_note_stat_inputs(world, value, *formula);
  return RPG_OK;
}

void rpg_values_hide_dropped(rpg_world *world) {
  rpg_definitions *definitions = &world->definitions;
  while (definitions->shown_values.items[definitions->shown_values.count - 1] >=
         rpg_definition_count(world, RPG_DEFINITION_VALUE))
    definitions->shown_values.count--;
}

void rpg_value_enlist(rpg_world *world, rpg_value *value, bool is_new) {
  rpg_definitions *definitions = &world->definitions;
  definitions->values_version++;
  world->what_ifs.is_indexed = false;
  if (value->ability == NULL || value->definition.symbol->looked_up)
    rpg_value_show(world, &value->definition);
  if (rpg_is_derived(value) && rpg_is_fixed(value->base) && rpg_is_fixed(value->min) &&
      rpg_is_fixed(value->max)) {
    rpg_evaluation evaluation = rpg_plain_evaluation();
    rpg_entity bare = {0};
    rpg_evaluate_stat(world, &bare, value, &evaluation);
    value->initial = evaluation.value;
    value->is_constant = true;
  } else if (is_new && value->kind == RPG_VALUE_RESOURCE) {
    RPG_PUSH(definitions->zone, definitions->resources, value);
    definitions->life = value->is_life ? value : definitions->life;
  }
}

static void install(rpg_world *world, rpg_definition *definition) {
  rpg_value_enlist(world, (rpg_value *)definition, true);
}

static rpg_status compile_stat(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_stat_def *def = given;
  rpg_value *stat = (rpg_value *)definition;
  RPG_TRY(begin_value(world, stat, RPG_VALUE_STAT));
  RPG_TRY(rpg_need_choice(world, def->round, RPG_ROUND_NEAREST, "round"));
  stat->round = def->round;
  RPG_TRY(compile_own(world, stat, def->base, "base", &stat->base));
  RPG_TRY(compile_own(world, stat, def->min, "min", &stat->min));
  RPG_TRY(compile_own(world, stat, def->max, "max", &stat->max));
  stat->is_tagged = def->tags.count > 0;
  return rpg_tags_from_texts(world, def->tags, &stat->tags);
}

rpg_status rpg_define_stat(rpg_world *world, const rpg_stat_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "stat", sizeof(rpg_value), compile_stat,
                                      install};
  RPG_ACCEPT_DEF(world, stat, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}

static rpg_status compile_flag(rpg_world *world, rpg_definition *definition, const void *given) {
  const rpg_flag_def *def = given;
  rpg_value *flag = (rpg_value *)definition;
  RPG_TRY(begin_value(world, flag, RPG_VALUE_FLAG));
  flag->is_boolean = true;
  return compile_own(world, flag, def->base, "base", &flag->base);
}

rpg_status rpg_define_flag(rpg_world *world, const rpg_flag_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "flag", sizeof(rpg_value), compile_flag,
                                      install};
  RPG_ACCEPT_DEF(world, flag, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}

rpg_status rpg_need_sole_life(rpg_world *world, const rpg_value *resource, const rpg_value *life) {
  if (life != NULL && life->definition.symbol != resource->definition.symbol) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "only one resource may be life, and '%s' is",
                    rpg_value_name(life));
  }
  return RPG_OK;
}

static rpg_status compile_resource(rpg_world *world, rpg_definition *definition,
                                   const void *given) {
  const rpg_resource_def *def = given;
  rpg_value *resource = (rpg_value *)definition;
  RPG_TRY(begin_value(world, resource, RPG_VALUE_RESOURCE));
  RPG_TRY(rpg_need_choice(world, def->on_max_change, RPG_FOLLOW_SHIFT, "on_max_change"));
  RPG_TRY(rpg_need_number_or_none(world, def->start, "start"));
  RPG_TRY(def->life ? rpg_need_sole_life(world, resource, world->definitions.life) : RPG_OK);
  resource->initial = def->start;
  resource->is_life = def->life;
  resource->on_max_change = def->on_max_change;
  resource->readers.has_keen = true; /* a settle starts its regeneration */
  RPG_TRY(compile_own(world, resource, def->max, "max", &resource->max));
  RPG_TRY(compile_own(world, resource, def->regen, "regen", &resource->regen));
  return rpg_each_from_text(world, def->each, &resource->each);
}

static void install_resource(rpg_world *world, rpg_definition *definition) {
  install(world, definition);
  rpg_visit_entities(world, rpg_resources_catch_up, NULL);
}

rpg_status rpg_define_resource(rpg_world *world, const rpg_resource_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "resource", sizeof(rpg_value),
                                      compile_resource, install_resource};
  RPG_ACCEPT_DEF(world, resource, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}

static rpg_status compile_variable(rpg_world *world, rpg_definition *definition,
                                   const void *given) {
  const rpg_variable_def *def = given;
  rpg_value *variable = (rpg_value *)definition;
  RPG_TRY(begin_value(world, variable, RPG_VALUE_VARIABLE));
  variable->is_boolean = def->is_boolean;
  variable->is_constant = true;
  variable->initial = def->initial;
  return rpg_need_fitting(world, variable, def->initial);
}

rpg_status rpg_define_variable(rpg_world *world, const rpg_variable_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "variable", sizeof(rpg_value),
                                      compile_variable, install};
  RPG_ACCEPT_DEF(world, variable, def);
  return rpg_define(world, &DEFINER, RPG_HEADING(def), def);
}

static rpg_status compile_ability_value(rpg_world *world, rpg_definition *definition,
                                        const void *given) {
  const rpg_ability_value_def *def = given;
  rpg_value *value = (rpg_value *)definition;
  definition->noun = KIND_NOUNS[def->kind];
  value->ability = def->ability;
  value->comes_with_abilities = true;
  value->implied_tags = def->implied_tags->count == 0 ? NULL : def->implied_tags;
  if (def->cooldown != NULL)
    value->cooldown = rpg_region_copy(&definition->region, def->cooldown, sizeof *def->cooldown);
  switch (def->kind) {
  case RPG_VALUE_STAT:
    return compile_stat(world, definition, &def->stat);
  case RPG_VALUE_FLAG:
    return compile_flag(world, definition, &(rpg_flag_def){.base = def->stat.base});
  default:
    return compile_variable(world, definition, &(rpg_variable_def){0});
  }
}

rpg_status rpg_define_ability_value(rpg_world *world, const rpg_ability_value_def *def) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "value", sizeof(rpg_value),
                                      compile_ability_value, install};
  return rpg_define_within(world, &DEFINER, RPG_HEADING(&def->stat), def);
}

static rpg_status compile_built_in(rpg_world *world, rpg_definition *definition,
                                   const void *unused) {
  (void)unused;
  rpg_value *value = (rpg_value *)definition;
  value->is_boolean = definition->index == RPG_VALUE_ALIVE;
  value->readers.has_keen = value->is_boolean; /* motions stop at death */
  return begin_value(world, value, RPG_VALUE_BUILT_IN);
}

void rpg_define_built_in_values(rpg_world *world) {
  static const rpg_definer DEFINER = {RPG_DEFINITION_VALUE, "field", sizeof(rpg_value),
                                      compile_built_in, install};
  static const char *const NAMES[RPG_BUILT_IN_VALUES] = {"alive", "x", "y", "z", "team"};
  for (size_t i = 0; i < RPG_COUNT(NAMES); i++)
    rpg_define_built_in(world, &DEFINER, NAMES[i]);
}

rpg_status rpg_inspect_value(rpg_world *world, rpg_name name, rpg_value_info *info) {
  RPG_TRY(rpg_need_world(world));
  const rpg_value *value = NULL;
  RPG_FIND_NAME(value, world, RPG_DEFINITION_VALUE, name);
  RPG_OUT(info, (rpg_value_info){value->kind, value->is_boolean});
  return RPG_OK;
}
