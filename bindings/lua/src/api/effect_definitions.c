#include "api/effect_definitions.h"

#include <string.h>

#include "api/modifiers.h"
#include "api/rules.h"
#include "api/triggers.h"
#include "calls/callbacks.h"

#define HOOK_PREFIX "on_"

enum { HOOK_PREFIX_LENGTH = sizeof HOOK_PREFIX - 1 };

static const rpgl_word effect_words[] = {
    WORD_MODIFIERS, WORD_PARAMS, WORD_SHIELD,  WORD_WATCH,  WORD_RULES,    WORD_PRIORITY,
    WORD_REENTRANT, WORD_WHEN,   WORD_TAGS,    WORD_IMMUNE, WORD_PERIOD,   WORD_DAMAGE,
    WORD_HEAL,      WORD_AURA,   WORD_PARTIAL, WORD_STEPS,  WORD_TRIGGERS, NO_WORD};

/* ---- Hooks and watches. The engine checks their names. ---- */

static bool names_a_hook(const char *key) {
  return strncmp(key, HOOK_PREFIX, HOOK_PREFIX_LENGTH) == 0;
}

static bool is_hook(rpgl_frame *frame, int key) {
  return names_a_hook(lua_tostring(frame->lua, key));
}

static void offer_hooks(rpgl_frame *frame, rpg_speller *speller) {
  static const char *const own_hooks[] = {"on_start",   "on_finish",   "on_tick",
                                          "on_refresh", "on_activate", "on_deactivate"};
  for (size_t i = 0; i < RPGL_COUNT(own_hooks); i++)
    rpg_speller_offer(speller, own_hooks[i]);
  rpg_name_list events;
  rpgl_check(frame, rpg_list_definitions(frame->world, RPG_DEFINITION_EVENT, &events));
  for (size_t i = 0; i < events.count; i++) {
    const char *hook = lua_pushfstring(frame->lua, HOOK_PREFIX "%s",
                                       rpg_borrow_text(frame->world, events.items[i]));
    rpg_speller_offer(speller, rpgl_scratch_text(frame, hook, strlen(hook)));
    lua_pop(frame->lua, 1);
  }
}

static void read_named_callback(rpgl_frame *frame, rpgl_input entry, void *result) {
  rpg_named_callback *callback = result;
  callback->name = rpgl_text(frame, rpgl_key_of(entry));
  callback->callback = rpgl_callback(frame, entry);
}

static void read_hooks(rpgl_frame *frame, rpgl_input table, rpg_effect_def *def) {
  const rpgl_keys keys = rpgl_sorted_keys(frame, table);
  rpg_named_callback *hooks = RPGL_SCRATCH(frame, rpg_named_callback, keys.count);
  size_t count = 0;
  for (size_t i = 0; i < keys.count; i++) {
    if (names_a_hook(keys.items[i].text)) {
      read_named_callback(frame, rpgl_entry(frame, table, keys.items[i]), &hooks[count]);
      hooks[count++].name += HOOK_PREFIX_LENGTH;
      lua_pop(frame->lua, 2);
    }
  }
  def->hooks = hooks;
  def->hook_count = count;
}

/* ---- The options that are tables ---- */

static void read_param(rpgl_frame *frame, rpgl_input entry, void *result) {
  rpg_param_def *param = result;
  *param = rpg_default_param_def();
  param->name = rpgl_text(frame, rpgl_key_of(entry));
  if (entry.type != LUA_TTABLE) {
    param->value = param->high = rpgl_number(frame, entry);
    return;
  }
  const rpgl_schema schema = {
      .kind = "range option", .words = RPGL_WORD_LIST(WORD_STEP), .positions = 2};
  rpgl_options options;
  rpgl_read_options(frame, entry, &schema, &options);
  const rpgl_input low = rpgl_element(frame, entry, 0);
  const rpgl_input high = rpgl_element(frame, entry, 1);
  if (!rpgl_given(low) || !rpgl_given(high))
    rpgl_fail(frame, "param '%s' must be a number or a range: { low, high }", param->name);
  param->is_range = true;
  param->value = rpgl_number(frame, low);
  param->high = rpgl_number(frame, high);
  param->step = rpgl_number_or(frame, rpgl_option(&options, WORD_STEP), RPG_NONE);
}

static void read_shield(rpgl_frame *frame, rpgl_input input, rpg_shield_def *shield) {
  if (input.type != LUA_TTABLE) {
    shield->amount = rpgl_formula_or(frame, input, NULL);
    return;
  }
  const rpgl_schema schema = {
      .kind = "shield option",
      .words = RPGL_WORD_LIST(WORD_AMOUNT, WORD_RESOURCE, WORD_SHARE, WORD_TYPE)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  shield->amount = rpgl_formula_or(frame, rpgl_option(&options, WORD_AMOUNT), NULL);
  shield->resource = rpgl_text_or(frame, rpgl_option(&options, WORD_RESOURCE), NULL);
  shield->share = rpgl_number_or(frame, rpgl_option(&options, WORD_SHARE), shield->share);
  shield->type = rpgl_text_or(frame, rpgl_option(&options, WORD_TYPE), NULL);
  if (!shield->amount == !shield->resource)
    rpgl_fail(frame, "a shield needs either an 'amount' or a 'resource'");
}

static void read_damage(rpgl_frame *frame, rpgl_input input, rpg_periodic_damage_def *damage) {
  if (input.type != LUA_TTABLE) {
    damage->amount = rpgl_formula_or(frame, input, NULL);
    return;
  }
  const rpgl_schema schema = {.kind = "damage option",
                              .words = RPGL_WORD_LIST(WORD_AMOUNT, WORD_TYPE, WORD_TAGS)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  damage->amount = rpgl_formula(frame, rpgl_option(&options, WORD_AMOUNT));
  damage->type = rpgl_text_or(frame, rpgl_option(&options, WORD_TYPE), NULL);
  damage->tags = rpgl_texts(frame, rpgl_option(&options, WORD_TAGS));
}

static void read_aura(rpgl_frame *frame, rpgl_input input, rpg_aura_def *aura) {
  static const char *const targets[] = {"allies", "enemies", "all", NULL};
  if (!rpgl_given(input))
    return;
  const rpgl_schema schema = {.kind = "aura option",
                              .words = RPGL_WORD_LIST(WORD_BUFF, WORD_RADIUS, WORD_AFFECTS,
                                                      WORD_LINGER, WORD_EACH, WORD_PARAMS)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  aura->buff = rpgl_text(frame, rpgl_option(&options, WORD_BUFF));
  aura->radius = rpgl_formula(frame, rpgl_option(&options, WORD_RADIUS));
  aura->affects =
      rpgl_choice_or(frame, rpgl_option(&options, WORD_AFFECTS), targets, aura->affects);
  aura->linger = rpgl_number_or(frame, rpgl_option(&options, WORD_LINGER), aura->linger);
  aura->each = rpgl_each(frame, rpgl_option(&options, WORD_EACH));
  aura->params = rpgl_named_formulas(frame, rpgl_option(&options, WORD_PARAMS), &aura->param_count);
}

void rpgl_begin_effect(rpgl_frame *frame, const char *option_kind, const rpgl_word *own_words,
                       rpgl_definition *given, rpg_effect_def *def) {
  const rpgl_schema schema = {.kind = option_kind,
                              .words = own_words,
                              .shared_words = effect_words,
                              .allows = is_hook,
                              .offer = offer_hooks};
  rpgl_begin_definition(frame, &schema, given);
  const rpgl_options *options = &given->options;
  def->name = given->name;
  def->place = given->place;
  def->tags = rpgl_texts(frame, rpgl_option(options, WORD_TAGS));
  def->immune = rpgl_texts(frame, rpgl_option(options, WORD_IMMUNE));
  def->when = rpgl_formula_or(frame, rpgl_option(options, WORD_WHEN), def->when);
  def->period = rpgl_formula_or(frame, rpgl_option(options, WORD_PERIOD), def->period);
  def->heal = rpgl_formula_or(frame, rpgl_option(options, WORD_HEAL), def->heal);
  def->partial = rpgl_boolean_or(frame, rpgl_option(options, WORD_PARTIAL), def->partial);
  def->priority = rpgl_number_or(frame, rpgl_option(options, WORD_PRIORITY), def->priority);
  def->reentrant = rpgl_boolean_or(frame, rpgl_option(options, WORD_REENTRANT), def->reentrant);
  def->reentrant_given = rpgl_given(rpgl_option(options, WORD_REENTRANT));
  def->modifiers = rpgl_modifiers(frame, rpgl_option(options, WORD_MODIFIERS));
  def->params = rpgl_entries(frame, rpgl_option(options, WORD_PARAMS), sizeof(rpg_param_def),
                             read_param, &def->param_count);
  read_shield(frame, rpgl_option(options, WORD_SHIELD), &def->shield);
  read_damage(frame, rpgl_option(options, WORD_DAMAGE), &def->damage);
  read_aura(frame, rpgl_option(options, WORD_AURA), &def->aura);
  read_hooks(frame, options->table, def);
  def->triggers = rpgl_triggers(frame, rpgl_option(options, WORD_STEPS),
                                rpgl_option(options, WORD_TRIGGERS), &def->trigger_count);
  def->watches = rpgl_entries(frame, rpgl_option(options, WORD_WATCH), sizeof(rpg_named_callback),
                              read_named_callback, &def->watch_count);
  def->rules = rpgl_list(frame, rpgl_option(options, WORD_RULES), sizeof(rpg_rule_def),
                         rpgl_read_effect_rule, &def->rule_count);
}
