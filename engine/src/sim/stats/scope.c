/* Compiling formulas: resolving each name to an input. */
#include "sim/stats/scope.h"

#include "sim/combat/damage.h"
#include "sim/effects/effect_type.h"
#include "sim/events/event.h"

#include <stdio.h>
#include <string.h>

typedef struct resolver {
  rpg_scope scope;
  rpg_world *world;
  const rpg_setting *setting;
  rpg_status status;
  rpg_input input;
  rpg_type type;
} resolver;

static rpg_status found(resolver *self, rpg_input_source source, size_t index, rpg_type type) {
  self->input = (rpg_input){source, (uint32_t)index};
  self->type = type;
  return RPG_OK;
}

static rpg_status found_value(resolver *self, rpg_input_source source, const rpg_value *value) {
  return found(self, source, value->definition.index,
               value->is_boolean ? RPG_TYPE_BOOLEAN : RPG_TYPE_NUMBER);
}

/* A value that is declared under this very name comes first. */
static bool varies_by_type(const resolver *self, const char *name) {
  if (!self->setting->by_part || strstr(name, RPG_TYPE_PLACEHOLDER) == NULL)
    return false;
  const rpg_symbol *symbol = rpg_names_look_up(self->world->names, name, strlen(name));
  return symbol == NULL || symbol->value == NULL;
}

static rpg_status resolve_by_type(resolver *self, rpg_input_source source, const char *name) {
  rpg_symbol *pattern = NULL;
  RPG_TRY(rpg_symbol_from_text(self->world, name, "the name", &pattern));
  uint32_t index = 0;
  RPG_TRY(rpg_add_type_pattern(self->world, pattern, self->setting->taken_of, &index));
  self->input = (rpg_input){source | RPG_INPUT_BY_TYPE, index};
  self->type = RPG_TYPE_ANY;
  return RPG_OK;
}

static rpg_status resolve_value(resolver *self, rpg_input_source source, const char *name) {
  if (varies_by_type(self, name))
    return resolve_by_type(self, source, name);
  const rpg_value *value = NULL;
  RPG_FIND_TEXT(value, self->world, RPG_DEFINITION_VALUE, name);
  return found_value(self, source, value);
}

static rpg_status resolve_symbol(resolver *self, rpg_input_source source, const char *name,
                                 rpg_type type) {
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(self->world, name, "the name", &symbol));
  /* The input holds only its index, which the collector of names does not see. */
  (void)rpg_region_copy(self->setting->region, &symbol->name, sizeof symbol->name);
  symbol->is_asked_for |= source == RPG_INPUT_HAS || source == RPG_INPUT_STACKS_OF;
  return found(self, source, symbol->name.index, type);
}

/* What follows `prefix`, or null if the path does not begin with it. */
static const char *after(const char *path, const char *prefix) {
  const size_t length = strlen(prefix);
  return strncmp(path, prefix, length) == 0 ? path + length : NULL;
}

static rpg_status resolve_call(resolver *self, const char *function, const char *argument) {
  if (strcmp(function, "has") == 0)
    return resolve_symbol(self, RPG_INPUT_HAS, argument, RPG_TYPE_BOOLEAN);
  if (strcmp(function, "stacks_of") == 0)
    return resolve_symbol(self, RPG_INPUT_STACKS_OF, argument, RPG_TYPE_NUMBER);
  const rpg_value *stat = NULL;
  RPG_FIND_TEXT(stat, self->world, RPG_DEFINITION_VALUE, argument);
  RPG_TRY(rpg_need_kind(self->world, stat, RPG_VALUE_STAT));
  return found_value(self, strcmp(function, "flat") == 0 ? RPG_INPUT_FLAT : RPG_INPUT_INC, stat);
}

static rpg_status resolve_source(resolver *self, const char *name) {
  rpg_effect_type *effect = self->setting->effect;
  if (self->setting->taken_of != NULL)
    return resolve_value(self, RPG_INPUT_ATTACKER, name);
  if (effect == NULL) {
    return rpg_fail(self->world, RPG_ERROR_FORMULA,
                    "there is a `source` only in an effect and in a damage type's `taken`");
  }
  if (effect->kind != RPG_EFFECT_BUFF)
    return resolve_value(self, RPG_INPUT_OWN, name);
  rpg_value *value = NULL;
  RPG_FIND_TEXT(value, self->world, RPG_DEFINITION_VALUE, name);
  (void)found_value(self, RPG_INPUT_EFFECT_SOURCE, value);
  uint32_t at = 0;
  while (at < effect->capture_count && effect->captures[at] != value)
    at++;
  if (at == effect->capture_count) {
    if (!self->setting->may_capture)
      return RPG_OK;
    RPG_TRY(rpg_effect_type_capture(self->world, effect, value));
  }
  return found(self, RPG_INPUT_EFFECT_NUMBER, effect->param_count + at, self->type);
}

static const struct {
  rpg_event_shape shape;
  const char *name;
  size_t offset;
} EVENT_NUMBERS[] = {
    {RPG_EVENT_HIT, "amount", offsetof(rpg_event, amount)},
    {RPG_EVENT_HIT, "absorbed", offsetof(rpg_event, absorbed)},
    {RPG_EVENT_HIT, "overkill", offsetof(rpg_event, excess)},
    {RPG_EVENT_HEAL, "amount", offsetof(rpg_event, amount)},
    {RPG_EVENT_HEAL, "overheal", offsetof(rpg_event, excess)},
    {RPG_EVENT_NEW_BUFF, "duration", offsetof(rpg_event, duration)},
};

static rpg_status resolve_event_number(resolver *self, rpg_event_shape shape, const char *name) {
  rpg_speller speller = rpg_speller_start(name);
  for (size_t i = 0; i < RPG_COUNT(EVENT_NUMBERS); i++) {
    if (EVENT_NUMBERS[i].shape != shape)
      continue;
    if (strcmp(EVENT_NUMBERS[i].name, name) == 0)
      return found(self, RPG_INPUT_EVENT_NUMBER, EVENT_NUMBERS[i].offset, RPG_TYPE_NUMBER);
    rpg_speller_offer(&speller, EVENT_NUMBERS[i].name);
  }
  return rpg_fail_misspelt(self->world, "number or boolean in the event", &speller);
}

static rpg_status resolve_event(resolver *self, const char *path) {
  const rpg_event_type *event = self->setting->event;
  if (event == NULL) {
    return rpg_fail(self->world, RPG_ERROR_FORMULA,
                    "there is an `ev` only in a step, a trigger, or the conditions of a rule with "
                    "`on`");
  }
  if (!event->is_built_in && strchr(path, '.') == NULL)
    return resolve_symbol(self, RPG_INPUT_EVENT_FIELD, path, RPG_TYPE_ANY);
  const bool has_target = rpg_event_has_target(event);
  const bool has_source = rpg_event_has_source(event);
  if ((has_source || has_target) && after(path, "tags.") != NULL)
    return resolve_symbol(self, RPG_INPUT_EVENT_TAG, after(path, "tags."), RPG_TYPE_BOOLEAN);
  if (has_source && after(path, "source.") != NULL)
    return resolve_value(self, RPG_INPUT_EVENT_SOURCE, after(path, "source."));
  if (has_target && after(path, "target.") != NULL)
    return resolve_value(self, RPG_INPUT_EVENT_TARGET, after(path, "target."));
  if (!event->is_built_in) {
    return rpg_fail(self->world, RPG_ERROR_FORMULA,
                    "a formula reads only a declared event's own numbers and booleans");
  }
  if (has_source && strcmp(path, "has_source") == 0)
    return found(self, RPG_INPUT_EVENT_PARTY, RPG_PARTY_HAS_SOURCE, RPG_TYPE_BOOLEAN);
  if (has_source && strcmp(path, "on_self") == 0)
    return found(self, RPG_INPUT_EVENT_PARTY, RPG_PARTY_IS_SELF, RPG_TYPE_BOOLEAN);
  if (event->shape == RPG_EVENT_HIT && after(path, "parts.") != NULL) {
    const rpg_definition *type = NULL;
    RPG_FIND_TEXT(type, self->world, RPG_DEFINITION_DAMAGE_TYPE, after(path, "parts."));
    return found(self, RPG_INPUT_EVENT_PART, type->index, RPG_TYPE_NUMBER);
  }
  return resolve_event_number(self, event->shape, path);
}

/* Whether `ev.NAME` would be known. A declared event may have any field, so there only `amount`,
 * which no value can be called, is taken for one. */
static bool is_of_event(const resolver *self, const char *name) {
  const rpg_event_type *event = self->setting->event;
  if (event == NULL || !event->is_built_in)
    return event != NULL && strcmp(name, "amount") == 0;
  resolver trial = *self;
  return resolve_event(&trial, name) == RPG_OK;
}

RPG_RARE static rpg_status fail_plain(const resolver *self, const char *name) {
  const rpg_setting *setting = self->setting;
  rpg_speller speller = rpg_speller_start(name);
  for (uint32_t i = 0; setting->effect != NULL && i < setting->effect->param_count; i++)
    rpg_speller_offer(&speller, rpg_borrow_text(self->world, setting->effect->param_names[i]));
  if (setting->params_only)
    return rpg_fail_misspelt(self->world, "param", &speller);
  if (is_of_event(self, name)) {
    return rpg_fail(self->world, RPG_ERROR_UNKNOWN, "unknown name '%s' (did you mean 'ev.%s'?)",
                    name, name);
  }
  for (size_t i = 0; i < setting->text_inputs.count; i++)
    rpg_speller_offer(&speller, setting->text_inputs.items[i]);
  if (setting->by_part)
    rpg_speller_offer(&speller, "amount");
  if (setting->effect != NULL)
    rpg_speller_offer(&speller, "stacks");
  rpg_offer_definitions(self->world, RPG_DEFINITION_VALUE, &speller);
  return rpg_fail_misspelt(self->world, "name", &speller);
}

static rpg_status resolve_plain(resolver *self, const char *name) {
  const rpg_setting *setting = self->setting;
  rpg_symbol *symbol = NULL;
  RPG_TRY(rpg_symbol_from_text(self->world, name, "the name", &symbol));
  for (uint32_t i = 0; setting->effect != NULL && i < setting->effect->param_count; i++)
    if (setting->effect->param_names[i].index == symbol->name.index)
      return found(self, RPG_INPUT_EFFECT_NUMBER, i, RPG_TYPE_NUMBER);
  if (setting->params_only)
    return fail_plain(self, name);
  if (setting->by_part && strcmp(name, "amount") == 0)
    return found(self, RPG_INPUT_AMOUNT, 0, RPG_TYPE_NUMBER);
  if (setting->effect != NULL && strcmp(name, "stacks") == 0)
    return found(self, RPG_INPUT_STACKS, 0, RPG_TYPE_NUMBER);
  if (symbol->value != NULL || varies_by_type(self, name))
    return resolve_value(self, RPG_INPUT_OWN, name);
  for (size_t i = 0; i < setting->text_inputs.count; i++)
    if (strcmp(name, setting->text_inputs.items[i]) == 0)
      return found(self, RPG_INPUT_TEXT_ONLY, i, RPG_TYPE_NUMBER);
  return fail_plain(self, name);
}

static rpg_status resolve_reference(resolver *self, rpg_reference reference) {
  const char *path = reference.path;
  if (self->setting->params_only)
    return resolve_plain(self, path);
  if (reference.argument != NULL)
    return resolve_call(self, path, reference.argument);
  if (after(path, "world.") != NULL)
    return resolve_value(self, RPG_INPUT_WORLD, after(path, "world."));
  if (after(path, "source.") != NULL)
    return resolve_source(self, after(path, "source."));
  if (after(path, "target.") != NULL) {
    return self->setting->has_target
               ? resolve_value(self, RPG_INPUT_TARGET, after(path, "target."))
               : rpg_fail(self->world, RPG_ERROR_FORMULA,
                          "there is a `target` only in a modifier; an event's is `ev.target`");
  }
  return after(path, "ev.") != NULL ? resolve_event(self, after(path, "ev."))
                                    : resolve_plain(self, path);
}

static bool resolve(rpg_scope *scope, rpg_reference reference, rpg_input *input, rpg_type *type) {
  resolver *self = (resolver *)scope;
  const rpg_status status = resolve_reference(self, reference);
  if (status != RPG_OK) {
    self->status = status;
    (void)snprintf(scope->message, sizeof scope->message, "%.600s", rpg_error_message(self->world));
    return false;
  }
  *input = self->input;
  *type = self->type;
  return true;
}

static rpg_mask mask_of(const rpg_world *world, rpg_input input) {
  if (input.source <= RPG_INPUT_WORLD)
    return rpg_value_at(world, input.index)->bit;
  if (input.source <= RPG_INPUT_STACKS)
    return RPG_MASK_EFFECTS;
  if (input.source <= RPG_INPUT_STACKS_OF)
    return RPG_MASK_EFFECT_LIST | (input.source == RPG_INPUT_STACKS_OF ? RPG_MASK_EFFECTS : 0);
  const bool is_elsewhere =
      input.source == RPG_INPUT_EFFECT_SOURCE || input.source == RPG_INPUT_EVENT_SOURCE ||
      input.source == RPG_INPUT_EVENT_TARGET || input.source == RPG_INPUT_EVENT_FIELD;
  return is_elsewhere ? RPG_MASK_POLLED : 0;
}

static void fill_mask(rpg_world *world, const rpg_setting *setting, rpg_formula *formula) {
  for (uint32_t i = 0; i < formula->input_count; i++) {
    formula->mask |= mask_of(world, formula->inputs[i]);
    if (formula->inputs[i].source <= RPG_INPUT_WORLD) {
      rpg_readership *readers = &rpg_value_at(world, formula->inputs[i].index)->readers;
      readers->has_formulas = true;
      readers->has_keen |= !setting->of_stat_or_condition;
    }
  }
  enum { COMPILING_COST = 40 };
  rpg_charge(world, strlen(formula->text));
  world->calls.budget.surcharge += COMPILING_COST + strlen(formula->text);
}

static void begin(resolver *self, rpg_world *world, const rpg_setting *setting) {
  self->scope.resolve = resolve;
  self->scope.message[0] = '\0';
  self->world = world;
  self->setting = setting;
  self->status = RPG_ERROR_FORMULA;
}

static rpg_status refuse(const resolver *self, const char *option) {
  return rpg_fail(self->world, self->status, "%s%s%s", option ? option : "", option ? ": " : "",
                  self->scope.message);
}

rpg_status rpg_compile(rpg_world *world, const rpg_setting *setting, const char *text,
                       rpg_type type, const char *option, const rpg_formula **formula) {
  *formula = NULL;
  if (text == NULL)
    return RPG_OK;
  RPG_TRY(rpg_admit(world));
  resolver self;
  begin(&self, world, setting);
  rpg_formula *compiled = rpg_formula_compile(setting->region, text, type, &self.scope);
  if (compiled == NULL)
    return refuse(&self, option);
  fill_mask(world, setting, compiled);
  *formula = compiled;
  return RPG_OK;
}

rpg_status rpg_compile_template(rpg_world *world, const rpg_setting *setting, const char *text,
                                const rpg_template **compiled, rpg_mask *inputs) {
  *compiled = NULL;
  if (text == NULL)
    return RPG_OK;
  RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_admit_block(world, rpg_template_cost_to_compile(text)));
  resolver self;
  begin(&self, world, setting);
  rpg_template *made = rpg_template_compile(setting->region, text, &self.scope);
  if (made == NULL)
    return refuse(&self, "text");
  rpg_charge(world, setting->is_untracked ? strlen(text) : 0);
  for (uint32_t i = 0; !setting->is_untracked && i < made->formula_count; i++) {
    fill_mask(world, setting, made->formulas[i]);
    *inputs |= made->formulas[i]->mask;
  }
  *compiled = made;
  return RPG_OK;
}
