/* A table of fields for each def, and the readers of the options that have a form of their own. */
#include "api/definition_options.h"

#include <stddef.h>
#include <string.h>

#include "api/api.h"
#include "api/entities.h"
#include "api/option_writers.h"
#include "base/callbacks.h"
#include "base/outputs.h"
#include "rpg/internal/options.h"

#define HOOK_PREFIX "on_"

enum { HOOK_PREFIX_LENGTH = sizeof HOOK_PREFIX - 1 };

/* ---- Kinds of field. Each macro gives the first members of an rpgl_field. ---- */

#define DEFINE_READER(name, type, read)                                                            \
  static void name(rpgl_frame *frame, rpgl_input input, void *member) {                            \
    *(type *)member = read(frame, input);                                                          \
  }

DEFINE_READER(read_boolean, bool, rpgl_boolean)
DEFINE_READER(read_number, rpg_number, rpgl_number)
DEFINE_READER(read_text, const char *, rpgl_text)
DEFINE_READER(read_formula, const char *, rpgl_formula)
DEFINE_READER(read_each, const char *, rpgl_each)
DEFINE_READER(read_texts, rpg_text_list, rpgl_texts)
DEFINE_READER(read_entity, rpg_entity_id, rpgl_entity)
DEFINE_READER(read_modifiers, rpg_modifier_list, rpgl_modifiers)
DEFINE_READER(read_conditions, rpg_condition_list, rpgl_rule_conditions)
DEFINE_READER(read_callback, rpg_callback, rpgl_callback)
DEFINE_READER(read_plain_callback, rpg_callback, rpgl_plain_callback)

/* NOLINTBEGIN(bugprone-macro-parentheses): types and members cannot have them. */
// clang-format off

/* It does not compile unless the member has the type that its reader writes. */
#define MEMBER(def, member, c_type, reader, lua_type) \
  .offset = _Generic(((def *)0)->member, c_type: offsetof(def, member)), .read = reader, \
  .write = RPGL_WRITER_OF(((def *)0)->member), .type = lua_type
#define BOOLEAN(def, name) #name, MEMBER(def, name, bool, read_boolean, "boolean")
#define NUMBER(def, name) #name, MEMBER(def, name, rpg_number, read_number, "number")
#define COUNT(def, name) #name, MEMBER(def, name, uint32_t, read_count, "integer")
#define TEXT(def, name) #name, MEMBER(def, name, const char *, read_text, "string")
#define FORMULA(def, name) #name, MEMBER(def, name, const char *, read_formula, "rpg.Formula")
#define EACH(def) "each", MEMBER(def, each, const char *, read_each, "string|boolean")
#define TAGS(def, name) #name, MEMBER(def, name, rpg_text_list, read_texts, "rpg.Tags")
#define NAMES(def, name) #name, MEMBER(def, name, rpg_text_list, read_texts, "string|string[]")
#define CHOICE(def, name, ...) \
  #name, offsetof(def, name), .choices = (const char *const[]){__VA_ARGS__, NULL}
#define NESTED(def, name, schema) #name, offsetof(def, name), .nested = &schema
/* Its reader gets the whole def. */
#define OTHER(name, reader, lua_type) #name, .read = reader, .type = lua_type
#define FIELDS(...) .fields = (const rpgl_field[]){__VA_ARGS__, {0}}
#define DOC(text) .description = text
#define LABEL(def) {TEXT(def, label), DOC("Its name for players.")}
#define WORDING(def) LABEL(def), {TEXT(def, text), DOC("Its line of a tooltip, with `{formula}`s.")}

/* A reader of a table of formulas by name. */
#define DEFINE_FORMULAS_READER(name, def, items, count) \
  static void name(rpgl_frame *frame, rpgl_input input, void *result) { \
    ((def *)result)->items = rpgl_named_formulas(frame, input, &((def *)result)->count); \
  }

// clang-format on
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_FORMULAS_READER(read_costs, rpg_ability_def, costs, cost_count)
DEFINE_FORMULAS_READER(read_shown_values, rpg_display_def, values, value_count)
DEFINE_FORMULAS_READER(read_aura_params, rpg_aura_def, params, param_count)
DEFINE_FORMULAS_READER(read_action_params, rpg_buff_action_def, params, param_count)

static void read_count(rpgl_frame *frame, rpgl_input input, void *member) {
  *(uint32_t *)member = (uint32_t)rpgl_integer(frame, input, 0, INT32_MAX);
}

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

void rpgl_read_hooks(rpgl_frame *frame, rpgl_input table, rpg_effect_def *def) {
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

static void read_watches(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_effect_def *def = result;
  def->watches =
      rpgl_entries(frame, input, sizeof *def->watches, read_named_callback, &def->watch_count);
}

/* ---- Other options with a form of their own ---- */

static const rpgl_schema effect_rule_schema, step_schema, trigger_schema;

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

static void read_params(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_effect_def *def = result;
  def->params = rpgl_entries(frame, input, sizeof *def->params, read_param, &def->param_count);
}

static void read_rule(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_rule_def *def = result;
  *def = rpg_default_rule_def();
  def->place = rpgl_definition_place(frame);
  rpgl_read_fields(frame, input, &effect_rule_schema, def);
}

static void read_rules(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_effect_def *def = result;
  def->rules = rpgl_list(frame, input, sizeof *def->rules, read_rule, &def->rule_count);
}

static void read_roll(rpgl_frame *frame, rpgl_input roll, void *result) {
  rpg_event_changes_def *changes = result;
  const bool is_range = roll.type == LUA_TTABLE;
  if (is_range && rpgl_list_length(frame, roll) != 2)
    rpgl_fail(frame, "'roll' must be a formula or { low, high }");
  changes->roll_min = rpgl_formula(frame, is_range ? rpgl_element(frame, roll, 0) : roll);
  changes->roll_max =
      is_range ? rpgl_formula(frame, rpgl_element(frame, roll, 1)) : changes->roll_min;
}

/* Steps and triggers make one list. */
static void append_triggers(rpgl_frame *frame, rpgl_input list, const rpgl_schema *schema,
                            rpg_effect_def *def) {
  const size_t count = rpgl_list_length(frame, list);
  rpg_trigger_def *all = RPGL_SCRATCH(frame, rpg_trigger_def, def->trigger_count + count);
  for (size_t i = 0; i < def->trigger_count; i++)
    all[i] = def->triggers[i];
  def->triggers = all;
  for (size_t i = 0; i < count; i++) {
    const rpgl_input element = rpgl_element(frame, list, i);
    rpg_trigger_def *trigger = &all[def->trigger_count++];
    *trigger = rpg_default_trigger_def();
    rpgl_read_fields(frame, element, schema, trigger);
    if (schema == &step_schema && !trigger->on && !trigger->changes.roll_min)
      trigger->on = "dealing_damage";
    lua_pop(frame->lua, 1);
  }
}

static void read_steps(rpgl_frame *frame, rpgl_input list, void *def) {
  append_triggers(frame, list, &step_schema, def);
}

static void read_triggers(rpgl_frame *frame, rpgl_input list, void *def) {
  append_triggers(frame, list, &trigger_schema, def);
}

static void write_triggers(lua_State *lua, const void *given) {
  const rpg_effect_def *def = given;
  if (def->trigger_count == 0)
    lua_pushnil(lua);
  else
    RPGL_PUSH_LIST(lua, def->trigger_count, i,
                   rpgl_push_options(lua, &trigger_schema, &def->triggers[i]));
}

static void read_expire(rpgl_frame *frame, rpgl_input input, void *def) {
  static const char *const choices[] = {"all", "one", NULL};
  ((rpg_buff_def *)def)->expire_one = rpgl_choice(frame, input, choices) == 1;
}

static void read_tag_weight(rpgl_frame *frame, rpgl_input pair, void *result) {
  if (pair.type != LUA_TTABLE || rpgl_list_length(frame, pair) != 2)
    rpgl_fail(frame, "'weight' must be a number, or a list of { tag, weight } pairs");
  rpgl_input tag = rpgl_element(frame, pair, 0);
  tag.name = "tag";
  rpg_tag_weight *weight = result;
  weight->tag = rpgl_text(frame, tag);
  weight->weight = rpgl_number(frame, rpgl_element(frame, pair, 1));
}

static void read_weight(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_affix_def *def = result;
  def->weight =
      input.type == LUA_TTABLE ? 0 : rpgl_number(frame, input); /* an empty list matches no item */
  if (input.type == LUA_TTABLE)
    def->weights =
        rpgl_list(frame, input, sizeof *def->weights, read_tag_weight, &def->weight_count);
}

// clang-format off

/* ---- Values ---- */

const rpgl_schema rpgl_stat_schema = {"stat option", .class_name = "rpg.StatOptions", FIELDS(
  {FORMULA(rpg_stat_def, base), DOC("Default 0.")},
  {FORMULA(rpg_stat_def, min)},
  {FORMULA(rpg_stat_def, max)},
  {CHOICE(rpg_stat_def, round, "none", "floor", "ceil", "nearest")},
  {TAGS(rpg_stat_def, tags), DOC("For modifiers that name a tag.")},
  WORDING(rpg_stat_def))};

const rpgl_schema rpgl_flag_schema = {"flag option", .class_name = "rpg.FlagOptions", FIELDS(
  {FORMULA(rpg_flag_def, base), DOC("Default false.")},
  WORDING(rpg_flag_def))};

const rpgl_schema rpgl_resource_schema = {
  "resource option", .class_name = "rpg.ResourceOptions", FIELDS(
  {FORMULA(rpg_resource_def, max), DOC("Without it the resource is unbounded, and starts at 0.")},
  {NUMBER(rpg_resource_def, start), DOC("Default: full.")},
  {FORMULA(rpg_resource_def, regen), DOC("Per second, for the living.")},
  {BOOLEAN(rpg_resource_def, life), DOC("Damage drains it, and at 0 the entity dies.")},
  {CHOICE(rpg_resource_def, on_max_change, "clamp", "ratio", "shift"),
   DOC("Keep the value, keep the share, or move by as much.")},
  {EACH(rpg_resource_def), DOC("Only entities with this tag have it.")},
  WORDING(rpg_resource_def))};

const rpgl_schema rpgl_damage_type_schema = {
  "damage type option", .class_name = "rpg.DamageTypeOptions", FIELDS(
  {TEXT(rpg_damage_type_def, scale), DOC("The source's stat that scales damage of this type.")},
  {FORMULA(rpg_damage_type_def, taken),
   DOC("What the target takes, given `amount` and `source.NAME`.")},
  {TAGS(rpg_damage_type_def, tags),
   DOC("That a part of this type has beside its name, such as `\"elemental\"`.")},
  WORDING(rpg_damage_type_def))};

const rpgl_schema rpgl_variable_schema = {
  "variable option", .class_name = "rpg.VariableOptions", FIELDS(WORDING(rpg_variable_def))};

const rpgl_schema rpgl_event_schema = {
  "event option", .class_name = "rpg.EventOptions", FIELDS(WORDING(rpg_event_def))};

/* ---- Rules ---- */

static const rpgl_schema rule_trigger_schema = {.class_name = "rpg.Trigger", FIELDS(
  {TEXT(rpg_rule_def, on),
   DOC("An event. None: an ongoing rule, which triggers when its conditions turn true.")},
  {"when",
   MEMBER(rpg_rule_def, when, rpg_condition_list, read_conditions, "rpg.Condition|rpg.Condition[]")},
  {CHOICE(rpg_rule_def, busy, "", "drop", "parallel", "restart", "queue"),
   DOC("For a trigger while a run waits. Default: ongoing rules drop.")},
  {BOOLEAN(rpg_rule_def, loop),
   DOC("An ongoing rule triggers again, the tick after a run ends, if the conditions hold.")},
  {CHOICE(rpg_rule_def, on_load, "", "restart", "drop"),
   DOC("What loading a save does with a run that was waiting.")})};

const rpgl_schema rpgl_rule_schema = {
  "rule option", .class_name = "rpg.RuleOptions", .parent = &rule_trigger_schema, FIELDS(
  {EACH(rpg_rule_def),
   DOC("Entities with this tag, or all. None: the world, or any subject of the event.")},
  {"run", MEMBER(rpg_rule_def, run, rpg_callback, read_callback, "fun(e: rpg.Entity, ev: rpg.Event)"),
   .is_required = true},
  WORDING(rpg_rule_def))};

static const rpgl_schema effect_rule_schema = {
  "rule option", .class_name = "rpg.EffectRule", .parent = &rule_trigger_schema, FIELDS(
  {TEXT(rpg_rule_def, name), DOC("For messages.")},
  /* The engine refuses it, and says why. */
  {"each", MEMBER(rpg_rule_def, each, const char *, read_each, NULL)},
  {"run", MEMBER(rpg_rule_def, run, rpg_callback, read_callback,
                 "fun(e: rpg.Entity, ev: rpg.Event, self: rpg.Effect)"), .is_required = true})};

/* ---- Steps and triggers ---- */

static const rpgl_schema changes_schema = {.class_name = "rpg.EventChanges",
  DOC("Changes to an event before it lands, in the order listed here. A formula that is \"by part\" "
      "is evaluated for each\npart of a hit: `amount` is that part, and `TYPE` in a name stands for "
      "its type."), FIELDS(
  {OTHER(roll, read_roll, "rpg.Formula|rpg.Formula[]"),
   DOC("By part: what `rpg.hit` starts from, or `{ low, high }`. Takes no `on`.")},
  {"tag", MEMBER(rpg_event_changes_def, tags, rpg_text_list, read_texts, "rpg.Tags"),
   DOC("Added to the hit or heal.")},
  {FORMULA(rpg_event_changes_def, convert),
   DOC("By part: the share that turns into `type`, or into `TYPE`.")},
  {FORMULA(rpg_event_changes_def, extra), DOC("By part: the share that is gained as that type.")},
  {NAMES(rpg_event_changes_def, order),
   DOC("Damage is converted on from each of these types to the later ones, and scaled as each.")},
  {FORMULA(rpg_event_changes_def, part), DOC("By part: what it becomes.")},
  {TEXT(rpg_event_changes_def, type),
   DOC("Confines `roll` and `part` to this damage type; for `convert` and `extra`, the new one.")},
  {FORMULA(rpg_event_changes_def, amount),
   DOC("What the whole hit or heal becomes, given `ev.amount`.")},
  {FORMULA(rpg_event_changes_def, duration),
   DOC("Of the buff that is being received, given `ev.duration`.")},
  {BOOLEAN(rpg_event_changes_def, cancel), DOC("Stops the hit, heal or buff.")})};

static const rpgl_schema heal_action_schema = {
  "heal option", .class_name = "rpg.TriggeredHeal", FIELDS(
  {FORMULA(rpg_life_action_def, amount), .is_required = true},
  {TAGS(rpg_life_action_def, tags)})};

static const rpgl_schema damage_action_schema = {
  "damage option", .class_name = "rpg.TriggeredDamage", FIELDS(
  {FORMULA(rpg_life_action_def, amount), .is_required = true},
  {TAGS(rpg_life_action_def, tags)},
  {TEXT(rpg_life_action_def, type)},
  {BOOLEAN(rpg_life_action_def, raw)})};

static const rpgl_schema buff_action_schema = {
  "apply option", .class_name = "rpg.TriggeredBuff", FIELDS(
  {TEXT(rpg_buff_action_def, buff), .is_required = true},
  {FORMULA(rpg_buff_action_def, duration), DOC("In place of the buff's own.")},
  {FORMULA(rpg_buff_action_def, stacks), DOC("Default 1.")},
  {OTHER(params, read_action_params, "table<string, rpg.Formula>"), .write = rpgl_write_buff_params})};

static const rpgl_schema trigger_schema = {"trigger option", .class_name = "rpg.EffectTrigger",
  .parent = &changes_schema, .parent_offset = offsetof(rpg_trigger_def, changes),
  DOC("What an effect does on an event of its owner: the changes, then the actions in the order "
      "listed here. Its formulas\nhave `ev`, and read stats with the event's tags."), FIELDS(
  {TEXT(rpg_trigger_def, name), DOC("For messages and explanations.")},
  {TEXT(rpg_trigger_def, on), DOC("An event. For a step, the default is `\"dealing_damage\"`.")},
  {FORMULA(rpg_trigger_def, when)},
  {FORMULA(rpg_trigger_def, chance), DOC("From 0 to 1.")},
  {FORMULA(rpg_trigger_def, cooldown), DOC("Seconds. It is the owner's, and outlasts the effect.")},
  {CHOICE(rpg_trigger_def, to, "owner", "source", "target"),
   DOC("Who gets `damage`, `heal`, `apply` and `emit`. Default `\"owner\"`.")},
  {NESTED(rpg_trigger_def, damage, damage_action_schema), .has_shorthand = true},
  {NESTED(rpg_trigger_def, heal, heal_action_schema), .has_shorthand = true},
  {NESTED(rpg_trigger_def, apply, buff_action_schema), .has_shorthand = true, DOC("A buff.")},
  {TEXT(rpg_trigger_def, emit),
   DOC("A declared event, with this one's `source` and `target` as its fields.")},
  {"run", MEMBER(rpg_trigger_def, run, rpg_callback, read_callback, "rpg.Hook")})};

static const rpgl_schema step_schema = {"step option", .parent = &trigger_schema};

/* ---- Effects ---- */

static const rpgl_schema shield_schema = {"shield option", .class_name = "rpg.ShieldOptions", FIELDS(
  {FORMULA(rpg_shield_def, amount), DOC("Points of its own; a buff is consumed with them.")},
  {TEXT(rpg_shield_def, resource), DOC("In their place: this pays, as far as it can.")},
  {NUMBER(rpg_shield_def, share), DOC("Of each hit, for a resource. Default 1.")},
  {TEXT(rpg_shield_def, type), DOC("Only damage of this type.")})};

static const rpgl_schema periodic_damage_schema = {
  "damage option", .class_name = "rpg.PeriodicDamage", FIELDS(
  {FORMULA(rpg_periodic_damage_def, amount), .is_required = true},
  {TEXT(rpg_periodic_damage_def, type)},
  {TAGS(rpg_periodic_damage_def, tags)})};

static const rpgl_schema aura_schema = {"aura option", .class_name = "rpg.AuraOptions", FIELDS(
  {TEXT(rpg_aura_def, buff), .is_required = true,
   DOC("Kept on each living entity in range, with the carrier as source.")},
  {FORMULA(rpg_aura_def, radius), .is_required = true},
  {CHOICE(rpg_aura_def, affects, "allies", "enemies", "all", "neutral"),
   DOC("By their relation to the carrier, which is its own ally.")},
  {NUMBER(rpg_aura_def, linger), DOC("Seconds for which one that leaves keeps the buff.")},
  {EACH(rpg_aura_def), DOC("Only entities with this tag.")},
  {OTHER(params, read_aura_params, "table<string, rpg.Formula>"),
   DOC("The buff's, evaluated on the carrier.")})};

static const rpgl_schema effect_schema = {.class_name = "rpg.EffectOptions",
  .allows = is_hook, .offer = offer_hooks, DOC("What buffs, traits, items and affixes share."), FIELDS(
  {"modifiers", MEMBER(rpg_effect_def, modifiers, rpg_modifier_list, read_modifiers, "rpg.Modifier[]"),
   DOC("In force while the effect is active.")},
  {OTHER(params, read_params, "table<string, number|rpg.Range>"), .write = rpgl_write_params,
   DOC("For formulas and `self.params`. An affix's may be ranges.")},
  {TAGS(rpg_effect_def, tags)},
  {FORMULA(rpg_effect_def, when), DOC("The effect is dormant while this is false.")},
  {TAGS(rpg_effect_def, immune), DOC("Refuses buffs with these tags.")},
  {NESTED(rpg_effect_def, shield, shield_schema), .has_shorthand = true,
   .given_offset = offsetof(rpg_effect_def, shield.given), DOC("Absorbs damage.")},
  {FORMULA(rpg_effect_def, period), DOC("Seconds between firings: `damage`, `heal`, then `on_tick`.")},
  {NESTED(rpg_effect_def, damage, periodic_damage_schema), .has_shorthand = true,
   DOC("Raw, and tagged `periodic`.")},
  {FORMULA(rpg_effect_def, heal)},
  {BOOLEAN(rpg_effect_def, partial),
   DOC("Expiry between two firings fires once more, for the share of a period that has passed.")},
  {NESTED(rpg_effect_def, aura, aura_schema)},
  {OTHER(steps, read_steps, "rpg.EffectTrigger[]"),
   DOC("Changes to a hit, heal or buff before it lands.")},
  {OTHER(triggers, read_triggers, "rpg.EffectTrigger[]"), .write = write_triggers,
   DOC("Responses to events, which need no function.")},
  {OTHER(watch, read_watches, "table<string, fun(self: rpg.Effect, new: any, old: any)>"),
   DOC("By the name of the owner's value.")},
  {OTHER(rules, read_rules, "rpg.EffectRule[]"), DOC("On the owner. Their runs end with the effect.")},
  {NUMBER(rpg_effect_def, priority), DOC("Hooks run highest first, then oldest first. Default 0.")},
  {BOOLEAN(rpg_effect_def, reentrant), .given_offset = offsetof(rpg_effect_def, reentrant_given),
   DOC("Whether a hook may run inside itself.")},
  {BOOLEAN(rpg_effect_def, predictable),
   DOC("`on_equipped` and `on_unequipped` run in a what-if too, and may grant and revoke.")})};

#define EFFECT(def) .parent = &effect_schema, .parent_offset = offsetof(def, effect)
#define BUFF_FORMULA(name, text) {FORMULA(rpg_buff_def, name), DOC(text)},
#define BUFF_BOOLEAN(name, text) {BOOLEAN(rpg_buff_def, name), DOC(text)},
#define BUFF_CHOICE(name, type, text, ...) {CHOICE(rpg_buff_def, name, __VA_ARGS__), DOC(text)},

const rpgl_schema rpgl_buff_schema = {
  "buff option", .class_name = "rpg.BuffOptions", EFFECT(rpg_buff_def), FIELDS(
  RPG_EACH_BUFF_OPTION(BUFF_FORMULA, BUFF_BOOLEAN, BUFF_CHOICE)
  {OTHER(expire, read_expire, "\"all\"|\"one\""),
   DOC("`\"one\"` drops a stack and starts the duration again.")},
  {TEXT(rpg_buff_def, group), DOC("Only the strongest of a group acts; the others are dormant.")},
  WORDING(rpg_buff_def))};

const rpgl_schema rpgl_trait_schema = {
  "trait option", .class_name = "rpg.TraitOptions", EFFECT(rpg_trait_def), FIELDS(
  {EACH(rpg_trait_def), DOC("Entities with this tag, or all, always have it.")},
  {TEXT(rpg_trait_def, group),
   DOC("Of the traits in one, `each` gives an entity only the last declared that selects it.")},
  {NAMES(rpg_trait_def, pieces), DOC("Bases or affixes. It is granted while enough of them are worn.")},
  {COUNT(rpg_trait_def, pieces_needed), DOC("How many different `pieces` are enough. Default: all.")},
  WORDING(rpg_trait_def))};

const rpgl_schema rpgl_item_schema = {
  "item option", .class_name = "rpg.ItemOptions", EFFECT(rpg_item_def), FIELDS(
  {TEXT(rpg_item_def, slot)},
  {COUNT(rpg_item_def, max_prefixes), DOC("Default 3.")},
  {COUNT(rpg_item_def, max_suffixes), DOC("Default 3.")},
  WORDING(rpg_item_def))};

const rpgl_schema rpgl_affix_schema = {
  "affix option", .class_name = "rpg.AffixOptions", EFFECT(rpg_affix_def), FIELDS(
  {CHOICE(rpg_affix_def, kind, "prefix", "suffix")},
  {TEXT(rpg_affix_def, group), DOC("An item rolls one affix of a group. Default: its own name.")},
  {NUMBER(rpg_affix_def, level), DOC("The lowest item level that rolls it. Default 1.")},
  {NUMBER(rpg_affix_def, max_level)},
  {OTHER(weight, read_weight, "number|{ [1]: string, [2]: number }[]"), .write = rpgl_write_weight,
   DOC("Default 100. In a list, the first tag that the item has decides.")},
  {TEXT(rpg_affix_def, text), DOC("Its line of the tooltip, with `{formula}`s.")},
  LABEL(rpg_affix_def))};

/* ---- Abilities and displays ---- */

#define ABILITY_CALLBACK(name) #name, MEMBER(rpg_ability_def, name, rpg_callback, \
  read_plain_callback, "fun(caster: rpg.Entity, target: rpg.Target)")

const rpgl_schema rpgl_ability_schema = {"ability option", .class_name = "rpg.AbilityOptions",
  DOC("Each number is a formula on the caster, and the base of a stat that is read with the "
      "ability's tags."), FIELDS(
  {TAGS(rpg_ability_def, tags),
   DOC("For `only`, and for modifiers such as `{ tag = \"cooldown.fire\", inc = -0.1 }`.")},
  {OTHER(cost, read_costs, "table<string, rpg.Formula>"), DOC("By resource. Paid when it takes effect.")},
  {FORMULA(rpg_ability_def, cooldown), DOC("Seconds for a charge to come back.")},
  {FORMULA(rpg_ability_def, charges), DOC("Default 1.")},
  {NAMES(rpg_ability_def, shares), DOC("Cooldowns, or other abilities, of which it takes a charge too.")},
  {FORMULA(rpg_ability_def, cast_time), DOC("Seconds before it takes effect.")},
  {FORMULA(rpg_ability_def, channel_time), DOC("Seconds for which it then goes on.")},
  {FORMULA(rpg_ability_def, channel_period), DOC("Seconds between calls of `on_channel`. Default 1.")},
  {FORMULA(rpg_ability_def, range), DOC("The greatest distance to its target. Default: any.")},
  {FORMULA(rpg_ability_def, when), DOC("It is unavailable while this is false.")},
  {NAMES(rpg_ability_def, blocked_by), DOC("Flags. While one is true, it cannot be started.")},
  {NAMES(rpg_ability_def, interrupted_by), DOC("Flags that block it, and end its cast or channel too.")},
  {TEXT(rpg_ability_def, toggle), DOC("A buff that using it puts on, and using it again takes off.")},
  {BOOLEAN(rpg_ability_def, learned),
   DOC("Only those who have learned it can use it. Its formulas can read `NAME_level`.")},
  {ABILITY_CALLBACK(on_use), DOC("It takes effect.")},
  {ABILITY_CALLBACK(on_channel)},
  WORDING(rpg_ability_def))};

const rpgl_schema rpgl_cooldown_schema = {
  "cooldown option", .class_name = "rpg.CooldownOptions", FIELDS(
  {FORMULA(rpg_cooldown_def, duration), .is_required = true, DOC("Seconds for a charge to come back.")},
  {FORMULA(rpg_cooldown_def, charges), DOC("Default 1.")},
  {TAGS(rpg_cooldown_def, tags)},
  {BOOLEAN(rpg_cooldown_def, starts_with_cast),
   DOC("As a global cooldown does. Otherwise it starts when the ability takes effect.")},
  WORDING(rpg_cooldown_def))};

const char *const rpgl_audiences[] = {"all", "owner", "allies", "enemies", NULL};

const rpgl_schema rpgl_display_schema = {"display option", .class_name = "rpg.DisplayOptions", FIELDS(
  {TEXT(rpg_display_def, kind), DOC("The host's own word. Default `\"hud\"`.")},
  {"of", MEMBER(rpg_display_def, of, rpg_entity_id, read_entity, "rpg.Entity"),
   DOC("Default: the world.")},
  {TEXT(rpg_display_def, text), DOC("With `{formula}`, `{formula:.1f}` and `{name}`.")},
  {OTHER(values, read_shown_values, "table<string, rpg.Formula>")},
  {FORMULA(rpg_display_def, when), DOC("It is visible while this is true.")},
  {BOOLEAN(rpg_display_def, live), DOC("False: evaluated once.")},
  {"audience", offsetof(rpg_display_def, audience), .choices = rpgl_audiences})};

const rpgl_schema *const rpgl_schemas[] = {
  &rpgl_stat_schema, &rpgl_flag_schema, &rpgl_resource_schema, &rpgl_damage_type_schema,
  &rpgl_rule_schema, &effect_rule_schema, &trigger_schema, &rpgl_buff_schema, &rpgl_trait_schema,
  &rpgl_item_schema, &rpgl_affix_schema, &rpgl_ability_schema, &rpgl_cooldown_schema,
  &rpgl_display_schema, &rpgl_variable_schema, &rpgl_event_schema, NULL};

// clang-format on
