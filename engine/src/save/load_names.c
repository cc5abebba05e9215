/* Mapping the names in a save to the present definitions, through `rename` and `drop`. */
#include "formula/lexer.h"
#include "save/loading.h"

#include <stdio.h>
#include <string.h>

/* ---- Derived names ----
 * They follow the name that they are made from. An ability, a cooldown or one of the standard
 * library's procs is the *owner* of values called OWNER_ROLE, and of effects whose names are a
 * prefix and the owner's name. A save holds only these derived names, and a designer knows only
 * the owner's. */

#define COST "_cost"

/* Beside these, an ability has a role RESOURCE_cost for each of its costs. */
static const char *const ABILITY_ROLES[] = {
    "cooldown", "max_charges", "spent",        "ready_in",       "charges", "ready", "learned",
    "level",    "cast_time",   "channel_time", "channel_period", "range",   NULL};
static const char *const PROC_ROLES[] = {"proc_chance", "procs_per_minute", "proc_cooldown", NULL};

static const struct {
  rpg_definition_kind kind;
  const char *prefix;
} EFFECTS[] = {{RPG_DEFINITION_BUFF, "casting "},
               {RPG_DEFINITION_BUFF, "channelling "},
               {RPG_DEFINITION_TRAIT, "proc: "},
               {RPG_DEFINITION_TRAIT, "sets "}};

static bool can_be_name(const char *text) { return strlen(text) <= RPG_MAX_NAME_LENGTH; }

static bool is_among(const char *const *words, const char *word) {
  while (*words != NULL && strcmp(*words, word) != 0)
    words++;
  return *words != NULL;
}

/* Null unless the name is the owner's, as an identifier, then an underscore and the result. */
static const char *role_in(const char *name, const char *owner) {
  if (*owner >= '0' && *owner <= '9' && *name++ != '_')
    return NULL;
  for (; *owner != '\0'; owner++, name++)
    if (*name != (rpg_is_separator(*owner) ? '_' : *owner))
      return NULL;
  return *name == '_' ? name + 1 : NULL;
}

static bool is_cost_in(const char *role, const char *resource) {
  const size_t length = strlen(resource);
  return strncmp(role, resource, length) == 0 && strcmp(role + length, COST) == 0;
}

/* Where the role begins, if the name is that of some owner's cost in this resource; else null. */
static const char *cost_role_in(const char *name, const char *resource) {
  const size_t length = strlen(name);
  const size_t role_length = strlen(resource) + strlen(COST);
  const char *role = length > role_length ? name + length - role_length : NULL;
  return role != NULL && role[-1] == '_' && is_cost_in(role, resource) ? role : NULL;
}

static bool names_effect_of(const char *name, const char *prefix, const char *owner) {
  const size_t length = strlen(prefix);
  return strncmp(name, prefix, length) == 0 && strcmp(name + length, owner) == 0;
}

static bool is_owned_by(const rpg_value *value, const char *owner) {
  return value != NULL && value->ability != NULL && strcmp(value->ability->text, owner) == 0;
}

/* A game may have a buff of its own that is named like a cast or channel. */
static bool is_derived_effect(const rpg_effect_type *type) {
  return type->kind == RPG_EFFECT_TRAIT || type->cast_phase != NULL;
}

/* ---- Renaming ---- */

/* Frees the name. */
static void *look_up(const rpg_loading *loading, rpg_definition_kind kind, rpg_text *name) {
  void *definition = rpg_definition_called(loading->world, kind, name->bytes);
  rpg_text_free(loading->world->zone, name);
  return definition;
}

static const rpg_value *value_for(const rpg_loading *loading, const char *owner, const char *role,
                                  const char *suffix) {
  rpg_text name = {0};
  rpg_text_append_identifier(loading->world->zone, &name, owner);
  rpg_text_format(loading->world->zone, &name, "_%s%s", role, suffix);
  return look_up(loading, RPG_DEFINITION_VALUE, &name);
}

static const rpg_value *value_of_new_owner(const rpg_loading *loading, const char *owner,
                                           const char *role) {
  for (size_t i = 0; i < loading->def.renaming_count; i++) {
    const rpg_renaming *resource = &loading->def.renamings[i];
    const rpg_value *cost =
        is_cost_in(role, resource->from) ? value_for(loading, owner, resource->to, COST) : NULL;
    if (is_owned_by(cost, owner))
      return cost;
  }
  const rpg_value *value = value_for(loading, owner, role, "");
  return is_owned_by(value, owner) || is_among(PROC_ROLES, role) ? value : NULL;
}

static const rpg_value *cost_in_new_resource(const rpg_loading *loading, const char *name,
                                             const rpg_renaming *resource) {
  const char *role = cost_role_in(name, resource->from);
  if (role == NULL)
    return NULL;
  rpg_text renamed = {0};
  rpg_text_format(loading->world->zone, &renamed, "%.*s%s" COST, (int)(role - name), name,
                  resource->to);
  const rpg_value *cost = look_up(loading, RPG_DEFINITION_VALUE, &renamed);
  return cost != NULL && cost->ability != NULL ? cost : NULL;
}

static const rpg_effect_type *effect_of_new_owner(const rpg_loading *loading, const char *name,
                                                  const rpg_renaming *owner) {
  for (size_t i = 0; i < RPG_COUNT(EFFECTS); i++) {
    if (names_effect_of(name, EFFECTS[i].prefix, owner->from)) {
      rpg_text renamed = {0};
      rpg_text_format(loading->world->zone, &renamed, "%s%s", EFFECTS[i].prefix, owner->to);
      const rpg_effect_type *type = look_up(loading, EFFECTS[i].kind, &renamed);
      return type != NULL && is_derived_effect(type) ? type : NULL;
    }
  }
  return NULL;
}

/* Null unless `rename` leads to a definition. */
static const char *rename_derived(const rpg_loading *loading, const char *name) {
  const rpg_value *cost = NULL; /* it stands unless its owner is renamed too */
  for (size_t i = 0; i < loading->def.renaming_count && can_be_name(name); i++) {
    const rpg_renaming *renaming = &loading->def.renamings[i];
    const char *role = role_in(name, renaming->from);
    const rpg_value *value = role == NULL ? NULL : value_of_new_owner(loading, renaming->to, role);
    const rpg_effect_type *type = effect_of_new_owner(loading, name, renaming);
    if (value != NULL || type != NULL)
      return value != NULL ? rpg_value_name(value) : type->definition.symbol->text;
    cost = cost != NULL ? cost : cost_in_new_resource(loading, name, renaming);
  }
  return cost == NULL ? NULL : rpg_value_name(cost);
}

/* ---- Dropping ---- */

/* The resource may be today's, or be renamed by this load. */
static bool is_cost_role(const rpg_loading *loading, const char *role) {
  const rpg_definitions *definitions = &loading->world->definitions;
  bool is_one = false;
  for (uint32_t i = 0; i < definitions->resources.count; i++)
    is_one |= is_cost_in(role, rpg_value_name(definitions->resources.items[i]));
  for (size_t i = 0; i < loading->def.renaming_count; i++)
    is_one |= is_cost_in(role, loading->def.renamings[i].from);
  return is_one;
}

/* A value that the game defines by itself stays, whatever it is called. */
static bool is_value_of(const rpg_loading *loading, const char *name, const char *dropped) {
  const char *role = role_in(name, dropped);
  const bool is_cost = cost_role_in(name, dropped) != NULL;
  if (role == NULL && !is_cost)
    return false;
  if (role != NULL && is_among(PROC_ROLES, role))
    return true;
  const rpg_value *value = rpg_definition_called(loading->world, RPG_DEFINITION_VALUE, name);
  return value != NULL ? is_owned_by(value, dropped)
                       : is_cost || is_among(ABILITY_ROLES, role) || is_cost_role(loading, role);
}

static bool is_effect_of(const rpg_loading *loading, const char *name, const char *dropped) {
  for (size_t i = 0; i < RPG_COUNT(EFFECTS); i++) {
    if (names_effect_of(name, EFFECTS[i].prefix, dropped)) {
      const rpg_effect_type *type = rpg_definition_called(loading->world, EFFECTS[i].kind, name);
      return type == NULL || is_derived_effect(type);
    }
  }
  return false;
}

static bool is_derived_from_dropped(const rpg_loading *loading, const char *name) {
  for (size_t i = 0; i < loading->def.drop.count && can_be_name(name); i++) {
    const char *dropped = loading->def.drop.items[i];
    if (is_value_of(loading, name, dropped) || is_effect_of(loading, name, dropped))
      return true;
  }
  return false;
}

/* ---- Any name ---- */

static bool is_listed_to_drop(const rpg_loading *loading, const char *name) {
  for (size_t i = 0; i < loading->def.drop.count; i++)
    if (strcmp(loading->def.drop.items[i], name) == 0)
      return true;
  return false;
}

static const char *listed_new_name(const rpg_loading *loading, const char *name) {
  for (size_t i = 0; i < loading->def.renaming_count; i++)
    if (strcmp(loading->def.renamings[i].from, name) == 0)
      return loading->def.renamings[i].to;
  return NULL;
}

/* What the options say of the name itself goes before what they say of its owner. */
static const char *new_name(const rpg_loading *loading, const char *name) {
  const char *listed = listed_new_name(loading, name);
  return listed != NULL || is_listed_to_drop(loading, name) ? listed
                                                            : rename_derived(loading, name);
}

static bool is_dropped(const rpg_loading *loading, const char *name) {
  return is_listed_to_drop(loading, name) || is_derived_from_dropped(loading, name);
}

/* An obsolete name stays if the game defines it by itself. */
static bool is_left_out(const rpg_loading *loading, rpg_definition_kind kind, const char *name) {
  const rpg_tree_reader *reader = loading->reader;
  return is_dropped(loading, name) ||
         (reader->obsolete != NULL && reader->member(reader->obsolete, name) != NULL &&
          rpg_definition_called(loading->world, kind, name) == NULL);
}

static void note_missing(rpg_loading *loading, const char *what) {
  static const char MORE[] = ", and more";
  char *list = loading->missing;
  const size_t length = strlen(list);
  if (strstr(list, what) != NULL || strstr(list, MORE) != NULL)
    return;
  const bool fits = length + strlen(what) + 2 + sizeof MORE < sizeof loading->missing;
  (void)snprintf(list + length, sizeof loading->missing - length, "%s%s",
                 fits && length > 0 ? ", " : "", fits ? what : MORE);
}

static void note_missing_name(rpg_loading *loading, const char *noun, const char *name) {
  char what[3 * RPG_MAX_NAME_LENGTH];
  const char *renamed = new_name(loading, name);
  (void)snprintf(what, sizeof what, "%s '%.255s'%s%.255s%s", noun, name,
                 renamed ? " (renamed to '" : "", renamed ? renamed : "", renamed ? "')" : "");
  note_missing(loading, what);
}

const char *rpg_loading_rename_any(rpg_loading *loading, const char *name) {
  const char *renamed = listed_new_name(loading, name);
  return renamed != NULL ? renamed : is_listed_to_drop(loading, name) ? NULL : name;
}

/* ---- Definitions ---- */

/* Kinds have their own namespaces, so a renaming holds only for those that have the new name. */
const char *rpg_loading_rename(rpg_loading *loading, rpg_definition_kind kind, const char *name) {
  const char *renamed = new_name(loading, name);
  if (rpg_definition_called(loading->world, kind, renamed) != NULL)
    return renamed;
  return is_left_out(loading, kind, name) ? NULL : name;
}

void *rpg_load_definition_if_any(const rpg_branch *at, rpg_definition_kind kind, const char *name) {
  return rpg_branch_is_sound(at)
             ? rpg_definition_called(at->loading->world, kind,
                                     rpg_loading_rename(at->loading, kind, name))
             : NULL;
}

void *rpg_load_definition(const rpg_branch *at, rpg_definition_kind kind, const char *name) {
  void *definition = rpg_load_definition_if_any(at, kind, name);
  if (definition == NULL && rpg_branch_is_sound(at) && !is_left_out(at->loading, kind, name))
    note_missing_name(at->loading, rpg_definition_noun(kind), name);
  return definition;
}

void rpg_loading_require(rpg_loading *loading, rpg_definition_kind kind, const char *name) {
  if (rpg_definition_called(loading->world, kind, name) == NULL)
    note_missing_name(loading, rpg_definition_noun(kind), name);
}

/* ---- What belongs to one effect ---- */

static bool answers_to(const rpg_symbol *symbol, const char *name) {
  return symbol != NULL && name != NULL && strcmp(symbol->text, name) == 0;
}

const char *rpg_loading_rename_param(rpg_loading *loading, const char *affix, const char *name) {
  const rpg_effect_type *type = rpg_definition_called(loading->world, RPG_DEFINITION_AFFIX, affix);
  if (type == NULL)
    return name;
  const char *renamed = new_name(loading, name);
  if (rpg_param_called(loading->world, type, renamed) < type->param_count)
    return renamed;
  const bool is_kept = rpg_param_called(loading->world, type, name) < type->param_count ||
                       !is_dropped(loading, name);
  return is_kept ? name : NULL;
}

void rpg_loading_require_param(rpg_loading *loading, const char *affix, const char *name) {
  const rpg_effect_type *type = rpg_definition_called(loading->world, RPG_DEFINITION_AFFIX, affix);
  if (type != NULL && rpg_param_called(loading->world, type, name) == type->param_count)
    note_missing_name(loading, "param", name);
}

rpg_number_list rpg_load_params(const rpg_branch *params, const rpg_effect_type *type) {
  rpg_loading *loading = params->loading;
  rpg_named_number *items = RPG_REGION_NEW(&loading->scratch, rpg_named_number, type->param_count);
  size_t count = 0;
  RPG_EACH_MEMBER (param, params) {
    uint32_t place = rpg_param_called(loading->world, type, new_name(loading, param.key));
    place = place < type->param_count ? place : rpg_param_called(loading->world, type, param.key);
    if (place < type->param_count && count < type->param_count)
      items[count++] = (rpg_named_number){type->param_names[place], rpg_branch_number(param)};
    else if (!is_dropped(loading, param.key))
      note_missing_name(loading, "param", param.key);
  }
  return (rpg_number_list){items, count};
}

static rpg_rule *rule_named(rpg_effect_type *type, const char *name) {
  for (uint32_t i = 0; i < type->rule_count; i++)
    if (answers_to(type->rules[i].definition.symbol, name))
      return &type->rules[i];
  return NULL;
}

rpg_rule *rpg_load_effect_rule(const rpg_branch *at, rpg_effect_type *type, const char *name,
                               int64_t number) {
  rpg_rule *numbered = number <= type->rule_count ? &type->rules[number - 1] : NULL;
  if (name == NULL)
    return numbered;
  rpg_rule *rule = rule_named(type, new_name(at->loading, name));
  if (rule != NULL || is_dropped(at->loading, name))
    return rule;
  /* Two rules of one effect may share a name. */
  rule = numbered != NULL && answers_to(numbered->definition.symbol, name) ? numbered
                                                                           : rule_named(type, name);
  if (rule == NULL)
    note_missing_name(at->loading, "rule", name);
  return rule;
}

/* ---- Formulas ---- */

static bool is_param_of(const rpg_world *world, const rpg_rule *rule, const char *name) {
  return rule != NULL && rule->effect != NULL &&
         rpg_param_called(world, rule->effect, name) < rule->effect->param_count;
}

/* Copies a word or a string, as it is now called. `waiter` is the rule that waits for the formula,
 * or null. */
static void update_name(rpg_loading *loading, rpg_span token, const rpg_rule *waiter, rpg_text *out,
                        bool *dropped) {
  const bool quoted = rpg_is_quote(rpg_first_character(token).code);
  const rpg_span inside = quoted ? rpg_inside_quotes(token) : token;
  rpg_zone *zone = loading->world->zone;
  rpg_text word = {0};
  rpg_text_append(zone, &word, inside.start, rpg_span_length(inside));
  const char *name = word.bytes;
  const char *renamed = new_name(loading, name);
  const bool is_renamed =
      quoted ? renamed != NULL
             : rpg_definition_called(loading->world, RPG_DEFINITION_VALUE, renamed) != NULL ||
                   is_param_of(loading->world, waiter, renamed);
  *dropped |= !is_renamed && (!quoted || waiter != NULL) && is_dropped(loading, name);
  rpg_text_format(zone, out, "%.*s%s%.*s", (int)(inside.start - token.start), token.start,
                  is_renamed ? renamed : name, (int)(token.end - inside.end), inside.end);
  rpg_text_free(zone, &word);
}

static const char *update_formula(const rpg_branch *object, const char *key, bool is_template,
                                  const rpg_rule *waiter, bool *dropped) {
  rpg_loading *loading = object->loading;
  rpg_zone *zone = loading->world->zone;
  const char *text = rpg_read_text(object, key);
  if (text == NULL || loading->def.renaming_count + loading->def.drop.count == 0 ||
      strlen(text) > RPG_MAX_TEMPLATE_LENGTH || !rpg_branch_admit(object))
    return text;
  rpg_text out = {0};
  rpg_text_append(zone, &out, "", 0);
  const char *end = text + strlen(text);
  for (bool in_formula = !is_template; text < end;) {
    const rpg_span rest = {text, end};
    const rpg_character next = rpg_first_character(rest);
    const char *after = !in_formula               ? NULL
                        : rpg_is_quote(next.code) ? rpg_skip_string(rest)
                                                  : rpg_skip_word(rest);
    if (after != NULL && after != text) {
      update_name(loading, (rpg_span){text, after}, waiter, &out, dropped);
      text = after;
      continue;
    }
    const bool is_escaped = !in_formula && text[0] == '{' && text[1] == '{';
    const size_t length = is_escaped ? 2 : (size_t)(next.end - text);
    if (is_template && !is_escaped)
      in_formula = in_formula ? next.code != '}' && next.code != ':' : *text == '{';
    rpg_text_append(zone, &out, text, length);
    text += length;
  }
  const char *updated = rpg_region_text(&loading->scratch, out.bytes);
  rpg_text_free(zone, &out);
  return updated;
}

const char *rpg_load_formula(const rpg_branch *object, const char *key, bool is_template,
                             bool *dropped) {
  return update_formula(object, key, is_template, NULL, dropped);
}

const char *rpg_load_condition(const rpg_branch *object, const char *key, const rpg_rule *rule,
                               bool *dropped) {
  return update_formula(object, key, false, rule, dropped);
}

bool rpg_load_compiled(const rpg_branch *at, rpg_status status) {
  if (status != RPG_ERROR_UNKNOWN)
    return rpg_branch_try(at, status);
  note_missing(at->loading, rpg_error_message(at->loading->world));
  return false;
}
