/* Compiling what buffs, traits, items and affixes share. */
#include "sim/effects/effect_type.h"

#include "core/clock.h"
#include "core/each_index.h"
#include "sim/combat/damage.h"
#include "sim/effects/trigger.h"
#include "sim/events/event.h"
#include "sim/items/sets.h"
#include "sim/rules/rule.h"

#include <string.h>

static const char *const OWN_HOOK_NAMES[RPG_OWN_HOOKS] = {"start",   "finish",   "tick",
                                                          "refresh", "activate", "deactivate"};

/* The keyed lists that an effect can join besides those of its hooks and rules. */
enum { MAX_OTHER_LINKS = 7 };

static rpg_own_hook own_hook_named(const char *name) {
  rpg_own_hook hook = 0;
  while (hook < RPG_OWN_HOOKS && strcmp(name, OWN_HOOK_NAMES[hook]) != 0)
    hook++;
  return hook;
}

bool rpg_is_own_hook_name(const char *name) { return own_hook_named(name) != RPG_OWN_HOOKS; }

/* ---- Params ---- */

static uint32_t param_index(const rpg_effect_type *type, rpg_name name) {
  uint32_t at = 0;
  while (at < type->param_count && type->param_names[at].index != name.index)
    at++;
  return at;
}

rpg_status rpg_params_check(rpg_world *world, const rpg_effect_type *type, rpg_number_list params) {
  RPG_TRY(rpg_need_items(world, params.items, params.count, "params"));
  for (size_t i = 0; i < params.count; i++) {
    rpg_symbol *symbol = NULL;
    RPG_TRY(rpg_symbol_from_name(world, params.items[i].name, "a param", &symbol));
    RPG_TRY(rpg_need_number(world, params.items[i].value, symbol->text));
    if (param_index(type, symbol->name) == type->param_count) {
      rpg_speller speller = rpg_speller_start(symbol->text);
      for (uint32_t known = 0; known < type->param_count; known++)
        rpg_speller_offer(&speller, type->params[known].name);
      const rpg_status status = rpg_fail_misspelt(world, "param", &speller);
      return rpg_fail_within(world, status, "%s '%s'", type->definition.noun,
                             type->definition.symbol->text);
    }
  }
  return RPG_OK;
}

void rpg_params_write(const rpg_effect_type *type, rpg_number_list params, rpg_number *numbers) {
  for (size_t i = 0; i < params.count; i++)
    numbers[param_index(type, params.items[i].name)] = params.items[i].value;
}

rpg_param_def rpg_default_param_def(void) {
  return (rpg_param_def){.size = sizeof(rpg_param_def), .step = RPG_NONE};
}

static rpg_status compile_range(rpg_world *world, const rpg_effect_type *type,
                                rpg_param_def *param) {
  RPG_TRY(rpg_need_number(world, param->high, "the range"));
  if (param->step == RPG_NONE) {
    const bool is_whole = param->value % RPG_ONE == 0 && param->high % RPG_ONE == 0;
    param->step = is_whole ? RPG_ONE : RPG_ONE / 100;
  }
  const char *objection = type->kind != RPG_EFFECT_AFFIX ? "only an affix's params are ranges"
                          : param->high < param->value   ? "its range runs backwards"
                          : param->step <= 0             ? "its step must be above 0"
                                                         : NULL;
  return objection == NULL
             ? RPG_OK
             : rpg_fail(world, RPG_ERROR_ARGUMENT, "param '%s': %s", param->name, objection);
}

static rpg_status compile_param(rpg_world *world, rpg_effect_type *type, rpg_param_def param) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(world, param.name, "a param's name", &symbol));
  RPG_TRY(rpg_need_number(world, param.value, symbol->text));
  const rpg_definition *value = symbol->value;
  /* If it had the param before a reload, the value was declared after it. */
  const rpg_effect_type *old = (const rpg_effect_type *)type->definition.predecessor;
  if (value != NULL && (old == NULL || param_index(old, symbol->name) == old->param_count)) {
    return rpg_fail(world, RPG_ERROR_DUPLICATE, "param '%s' has the name of a %s%s%s", symbol->text,
                    value->noun, value->place ? ", defined at " : "",
                    value->place ? value->place : "");
  }
  if (strcmp(symbol->text, "stacks") == 0 || param_index(type, symbol->name) < type->param_count)
    return rpg_fail(world, RPG_ERROR_DUPLICATE, "the name of param '%s' is taken", symbol->text);
  param.name = symbol->text;
  RPG_TRY(param.is_range ? compile_range(world, type, &param) : RPG_OK);
  type->param_names[type->param_count] = symbol->name;
  type->params[type->param_count++] = param;
  return RPG_OK;
}

rpg_status rpg_effect_type_begin(rpg_world *world, rpg_effect_type *type, rpg_effect_kind kind,
                                 const rpg_effect_def *def) {
  rpg_region *region = &type->definition.region;
  type->kind = kind;
  const rpg_effect_type *old = (const rpg_effect_type *)type->definition.predecessor;
  type->index = old != NULL ? old->index : world->definitions.effect_type_count;
  RPG_TRY(rpg_need_items(world, def->params, def->param_count, "params"));
  if (def->param_count > RPG_MAX_PARAMS)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many params: at most %d", RPG_MAX_PARAMS);
  type->param_names = RPG_REGION_NEW(region, rpg_name, def->param_count);
  type->params = RPG_REGION_NEW(region, rpg_param_def, def->param_count);
  for (size_t i = 0; i < def->param_count; i++) {
    RPG_ACCEPT_DEF_AT(world, param, param, def->params, i);
    RPG_TRY(compile_param(world, type, *param));
  }
  return rpg_tags_from_texts(world, def->tags, &type->tags);
}

rpg_status rpg_effect_type_capture(rpg_world *world, rpg_effect_type *type, rpg_value *value) {
  if (type->capture_count == RPG_MAX_CAPTURES) {
    return rpg_fail(world, RPG_ERROR_FORMULA, "a buff reads at most %d values of its source",
                    RPG_MAX_CAPTURES);
  }
  if (type->captures == NULL)
    type->captures = RPG_REGION_NEW(&type->definition.region, rpg_value *, RPG_MAX_CAPTURES);
  type->captures[type->capture_count++] = value;
  return RPG_OK;
}

/* ---- Hooks, watchers and rules ---- */

static void add_link(rpg_effect_type *type, rpg_list_kind kind, uint32_t index) {
  type->links[type->link_count++] = (rpg_link_spec){.key = rpg_key(kind, index, 0)};
}

static rpg_status fill_hook(rpg_world *world, rpg_effect_type *type, rpg_named_callback def,
                            const char *prefix, rpg_hook *hook) {
  RPG_TRY(rpg_need_pointer(world, def.name != NULL, "a hook's name"));
  RPG_TRY(rpg_need_callback(world, def.callback, "a hook's callback"));
  hook->callback = def.callback;
  hook->site.label =
      rpg_region_format(&type->definition.region, "%s '%s' %s%.255s", type->definition.noun,
                        type->definition.symbol->text, prefix, def.name);
  return RPG_OK;
}

static rpg_status refuse_unknown_hook(rpg_world *world, const char *name) {
  rpg_speller speller = rpg_speller_start(name);
  for (size_t i = 0; i < RPG_OWN_HOOKS; i++)
    rpg_speller_offer(&speller, OWN_HOOK_NAMES[i]);
  rpg_offer_definitions(world, RPG_DEFINITION_EVENT, &speller);
  if (speller.best == NULL) {
    return rpg_fail(world, RPG_ERROR_UNKNOWN, "unknown hook 'on_%s': no such event is declared",
                    name);
  }
  return rpg_fail(world, RPG_ERROR_UNKNOWN, "unknown hook 'on_%s' (did you mean 'on_%s'?)", name,
                  speller.best);
}

static rpg_status compile_hook(rpg_world *world, rpg_effect_type *type, rpg_named_callback def) {
  rpg_hook *hook = RPG_REGION_NEW(&type->definition.region, rpg_hook, 1);
  rpg_symbol *symbol = NULL;
  RPG_TRY(fill_hook(world, type, def, "on_", hook));
  RPG_TRY(rpg_symbol_from_text(world, def.name, "a hook's name", &symbol));
  const rpg_own_hook own = own_hook_named(def.name);
  if (own == RPG_HOOK_REFRESH && type->kind != RPG_EFFECT_BUFF)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "only a buff has 'on_refresh'");
  if (own != RPG_OWN_HOOKS) {
    type->own_hooks[own] = hook;
    return RPG_OK;
  }
  const rpg_definition *event = rpg_definition_of(symbol, RPG_DEFINITION_EVENT);
  if (event == NULL)
    return refuse_unknown_hook(world, def.name);
  add_link(type, RPG_LIST_HOOKS, event->index);
  type->links[type->link_count - 1].hook = hook;
  return RPG_OK;
}

static rpg_status compile_callbacks(rpg_world *world, rpg_effect_type *type,
                                    const rpg_effect_def *def) {
  rpg_region *region = &type->definition.region;
  for (uint32_t i = 0; i < def->trigger_count; i++) {
    RPG_ACCEPT_DEF_AT(world, trigger, trigger, def->triggers, i);
    RPG_TRY(rpg_trigger_compile(world, type, trigger, i + 1, &type->links[type->link_count++]));
  }
  for (size_t i = 0; i < def->hook_count; i++)
    RPG_TRY(compile_hook(world, type, def->hooks[i]));
  type->watches = RPG_REGION_NEW(region, rpg_hook, def->watch_count);
  for (; type->watch_count < def->watch_count; type->watch_count++) {
    const rpg_named_callback watch = def->watches[type->watch_count];
    rpg_hook *hook = &type->watches[type->watch_count];
    RPG_TRY(fill_hook(world, type, watch, "watch of ", hook));
    RPG_FIND_TEXT(hook->watched, world, RPG_DEFINITION_VALUE, watch.name);
  }
  type->rules = RPG_REGION_NEW(region, rpg_rule, def->rule_count);
  for (; type->rule_count < def->rule_count; type->rule_count++) {
    rpg_rule *rule = &type->rules[type->rule_count];
    RPG_ACCEPT_DEF_AT(world, rule, rule_def, def->rules, type->rule_count);
    RPG_TRY(rpg_effect_rule_compile(world, type, rule_def, rule));
    if (rule->on != NULL) {
      add_link(type, RPG_LIST_EVENT_RULES, rule->on->definition.index);
      type->links[type->link_count - 1].rule = rule;
    }
  }
  return RPG_OK;
}

/* ---- What works in C ---- */

static rpg_status compile_shield(rpg_world *world, rpg_effect_type *type,
                                 const rpg_shield_def *def) {
  rpg_shield_spec *shield = &type->shield;
  if (!def->given && def->amount == NULL && def->resource == NULL && def->type == NULL)
    return RPG_OK;
  if ((def->amount == NULL) == (def->resource == NULL))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "a shield has either an amount or a resource");
  if (def->type != NULL)
    RPG_FIND_TEXT(shield->type, world, RPG_DEFINITION_DAMAGE_TYPE, def->type);
  if (def->resource != NULL) {
    RPG_FIND_TEXT(shield->resource, world, RPG_DEFINITION_VALUE, def->resource);
    RPG_TRY(rpg_need_kind(world, shield->resource, RPG_VALUE_RESOURCE));
    if (def->share < 0 || def->share > RPG_ONE || shield->resource->is_life) {
      return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s",
                      shield->resource->is_life ? "life cannot shield itself"
                                                : "a shield's share is from 0 to 1");
    }
    shield->share = def->share;
  }
  add_link(type, RPG_LIST_SHIELDS, 0);
  const rpg_setting setting = rpg_effect_setting(type);
  return rpg_compile(world, &setting, def->amount, RPG_TYPE_NUMBER, "shield", &shield->amount);
}

static uint32_t captures_read_by(const rpg_effect_type *type, const rpg_formula *formula) {
  _Static_assert(RPG_MAX_CAPTURES <= 32, "each capture has a bit");
  uint32_t captures = 0;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (input.source == RPG_INPUT_EFFECT_NUMBER && input.index >= type->param_count)
      captures |= UINT32_C(1) << (input.index - type->param_count);
  }
  return captures;
}

/* A constant that is a whole number of ticks as it stands was not rounded, and never drifts. */
static void fix_constant_period(const rpg_world *world, rpg_periodic_spec *periodic) {
  const rpg_number seconds = periodic->period->constant;
  const rpg_number written = rpg_max(rpg_multiply(seconds, world->settings.tick_rate), RPG_ONE);
  const rpg_number ticks = periodic->constant_ticks = rpg_exact_ticks(world, seconds);
  periodic->constant_error = written % RPG_ONE == 0 ? 0
                                                    : (rpg_number)rpg_magnitude(ticks - written) +
                                                          rpg_rounding_error(world);
}

static rpg_status compile_periodic(rpg_world *world, rpg_effect_type *type,
                                   const rpg_effect_def *def) {
  if (def->period == NULL && (def->damage.amount || def->heal || type->own_hooks[RPG_HOOK_TICK]))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "`damage`, `heal` and `on_tick` need a `period`");
  if (def->period == NULL && def->partial)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "`partial` needs a `period`");
  if (def->damage.amount == NULL && (def->damage.type != NULL || def->damage.tags.count > 0))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "`damage` needs an `amount`");
  if (def->period == NULL)
    return RPG_OK;
  const rpg_setting setting = rpg_effect_setting(type);
  rpg_periodic_spec *periodic = RPG_REGION_NEW(setting.region, rpg_periodic_spec, 1);
  type->periodic = periodic;
  periodic->partial = def->partial;
  RPG_TRY(rpg_compile(world, &setting, def->period, RPG_TYPE_NUMBER, "period", &periodic->period));
  if (periodic->period->is_constant)
    fix_constant_period(world, periodic);
  RPG_TRY(rpg_compile(world, &setting, def->heal, RPG_TYPE_NUMBER, "heal", &periodic->heal));
  RPG_TRY(rpg_compile(world, &setting, def->damage.amount, RPG_TYPE_NUMBER, "damage",
                      &periodic->damage));
  periodic->damage_captures = captures_read_by(type, periodic->damage);
  RPG_FIND_TEXT(periodic->damage_type, world, RPG_DEFINITION_DAMAGE_TYPE,
                def->damage.type == NULL ? RPG_UNTYPED : def->damage.type);
  RPG_TRY(rpg_tags_from_texts(world, def->damage.tags, &periodic->damage_tags));
  return rpg_tags_add(world, &periodic->damage_tags, rpg_symbol_of(world, RPG_PERIODIC));
}

static rpg_status compile_immunities(rpg_world *world, rpg_effect_type *type, rpg_text_list tags) {
  RPG_TRY(rpg_need_items(world, tags.items, tags.count, "immunities"));
  type->immune = RPG_REGION_NEW(&type->definition.region, rpg_symbol *, tags.count);
  for (; type->immune_count < tags.count; type->immune_count++) {
    RPG_TRY(rpg_symbol_from_text(world, tags.items[type->immune_count], "a tag",
                                 &type->immune[type->immune_count]));
  }
  return RPG_OK;
}

static void add_remaining_links(rpg_effect_type *type) {
  if (type->immune_count > 0)
    add_link(type, RPG_LIST_IMMUNITIES, 0);
  if (type->when != NULL)
    add_link(type, RPG_LIST_CONDITIONAL, 0);
  if (type->group != NULL) {
    add_link(type, RPG_LIST_GROUP, 0);
    type->links[type->link_count - 1].key = rpg_key(RPG_LIST_GROUP, 0, type->group->name.index);
  }
  if (type->aura != NULL)
    add_link(type, RPG_LIST_AURAS, 0);
  if (type->instances == RPG_INSTANCES_PER_SOURCE)
    add_link(type, RPG_LIST_BY_SOURCE, type->index);
  if (type->ends_with_source || (type->live && type->capture_count > 0))
    add_link(type, RPG_LIST_DEPENDANTS, 0);
}

static rpg_status compile_parts(rpg_world *world, rpg_effect_type *type,
                                const rpg_effect_def *def) {
  const rpg_setting setting = rpg_effect_setting(type);
  RPG_TRY(rpg_modifiers_compile(world, &setting, def->modifiers, &type->modifiers));
  RPG_TRY(rpg_compile(world, &setting, def->when, RPG_TYPE_BOOLEAN, "when", &type->when));
  RPG_TRY(compile_callbacks(world, type, def));
  RPG_TRY(compile_shield(world, type, &def->shield));
  RPG_TRY(compile_periodic(world, type, def));
  RPG_TRY(compile_immunities(world, type, def->immune));
  RPG_TRY(rpg_aura_compile(world, type, &def->aura));
  add_remaining_links(type);
  return RPG_OK;
}

rpg_status rpg_effect_type_end(rpg_world *world, rpg_effect_type *type, const rpg_effect_def *def) {
  RPG_TRY(rpg_need_items(world, def->hooks, def->hook_count, "hooks"));
  RPG_TRY(rpg_need_items(world, def->watches, def->watch_count, "watchers"));
  RPG_TRY(rpg_need_items(world, def->rules, def->rule_count, "rules"));
  RPG_TRY(rpg_need_items(world, def->triggers, def->trigger_count, "triggers"));
  RPG_TRY(rpg_need_number(world, def->priority, "priority"));
  type->priority = def->priority;
  type->predictable = def->predictable;
  type->reentrant = def->reentrant;
  type->reentrant_given = def->reentrant_given || def->reentrant;
  /* The links are gathered in room for all that there could be, and then copied. */
  rpg_region scratch = {type->definition.region.zone, NULL};
  type->links =
      RPG_REGION_NEW(&scratch, rpg_link_spec,
                     def->trigger_count + def->hook_count + def->rule_count + MAX_OTHER_LINKS);
  const rpg_status status = compile_parts(world, type, def);
  type->links = rpg_region_copy(&type->definition.region, type->links,
                                type->link_count * sizeof *type->links);
  rpg_region_free(scratch);
  RPG_TRY(status);
  type->has_extra = type->kind != RPG_EFFECT_BUFF || type->shield.amount != NULL ||
                    type->group != NULL || type->expire_one || type->cast_phase != NULL ||
                    type->aura != NULL;
  rpg_effect_type_set_modifiers(type, type->modifiers);
  return RPG_OK;
}

void rpg_effect_type_set_modifiers(rpg_effect_type *type, rpg_modifier_specs modifiers) {
  type->modifiers = modifiers;
  for (uint32_t i = 0; i < modifiers.count; i++)
    type->has_item_scope |= modifiers.items[i].item_scope;
  type->parts_size = (uint32_t)rpg_parts_size(type);
}

void rpg_effect_type_enlist(rpg_world *world, rpg_effect_type *type) {
  /* The handles of finished effects show these, even after a reload or a reset. */
  ((rpg_tags *)type->tags)->is_kept = true;
  for (uint32_t i = 0; i < type->param_count; i++)
    rpg_keep_name(world, type->param_names[i]);
  if (type->each.given) {
    RPG_PUSH(world->definitions.zone, world->definitions.automatic_traits, type);
    rpg_each_index_add(world, (rpg_each_list){RPG_EACH_TRAITS, 0}, type->each.tag,
                       &type->definition);
  }
  if (type->each_group != NULL) {
    rpg_each_index_add(world, (rpg_each_list){RPG_EACH_TRAIT_GROUP, type->each_group->name.index},
                       type->each.tag, &type->definition);
  }
  if (type->set != NULL)
    rpg_set_enlist(world, type);
  for (uint32_t i = 0; i < type->rule_count; i++)
    type->rules[i].order = world->definitions.rule_count++;
  if (type->kind <= RPG_EFFECT_TRAIT)
    for (uint32_t i = 0; i < type->tags->count; i++)
      rpg_names_find(world->names, type->tags->names[i])->tags_effect = true;
}

void rpg_effect_type_install(rpg_world *world, rpg_definition *definition) {
  world->definitions.effect_type_count++;
  rpg_effect_type_enlist(world, (rpg_effect_type *)definition);
}

static void release_hook(rpg_world *world, const rpg_hook *hook) {
  if (hook != NULL && hook->callback.handler != 0)
    rpg_release_callback(world, hook->callback);
}

void rpg_effect_type_release_callbacks(rpg_world *world, const rpg_effect_type *type) {
  for (size_t i = 0; i < RPG_OWN_HOOKS; i++)
    release_hook(world, type->own_hooks[i]);
  for (uint32_t i = 0; i < type->link_count; i++)
    release_hook(world, type->links[i].hook);
  for (uint32_t i = 0; i < type->watch_count; i++)
    release_hook(world, &type->watches[i]);
  for (uint32_t i = 0; i < type->rule_count; i++)
    rpg_rule_release_callbacks(world, &type->rules[i]);
}
