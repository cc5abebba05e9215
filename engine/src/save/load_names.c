/* From the names in a save to today's definitions. */
#include "formula/lexer.h"
#include "save/loading.h"

#include <stdio.h>
#include <string.h>

static bool is_word(const char *text, const char *word, size_t length) {
  return strncmp(text, word, length) == 0 && text[length] == '\0';
}

typedef struct terminated {
  char text[RPG_MAX_NAME_LENGTH + 1];
} terminated;

/* Empty if it is too long for a name. */
static const char *terminate(terminated *copy, const char *name, size_t length) {
  length = length < sizeof copy->text ? length : 0;
  memcpy(copy->text, name, length);
  copy->text[length] = '\0';
  return copy->text;
}

static bool is_listed_to_drop(const rpg_loading *loading, const char *name, size_t length) {
  for (size_t i = 0; i < loading->def->drop.count; i++)
    if (is_word(loading->def->drop.items[i], name, length))
      return true;
  return false;
}

static const char *listed_new_name(const rpg_loading *loading, const char *name, size_t length) {
  for (size_t i = 0; i < loading->def->renaming_count; i++)
    if (is_word(loading->def->renamings[i].from, name, length))
      return loading->def->renamings[i].to;
  return NULL;
}

/* What the options say of the name itself goes before what they say of its owner. */
static const char *new_name(const rpg_loading *loading, const char *name, size_t length) {
  const char *listed = listed_new_name(loading, name, length);
  terminated copy;
  return listed != NULL || loading->def->renaming_count == 0 ||
                 is_listed_to_drop(loading, name, length)
             ? listed
             : rpg_rename_derived(loading, terminate(&copy, name, length));
}

static bool is_dropped(const rpg_loading *loading, const char *name, size_t length) {
  terminated copy;
  return loading->def->drop.count > 0 &&
         (is_listed_to_drop(loading, name, length) ||
          rpg_is_derived_from_dropped(loading, terminate(&copy, name, length)));
}

/* For the name of a definition. */
static bool is_left_out(const rpg_loading *loading, const char *name) {
  const rpg_tree_reader *reader = loading->reader;
  return is_dropped(loading, name, strlen(name)) ||
         (reader->obsolete != NULL && reader->member(reader->obsolete, name) != NULL);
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
  const char *renamed = new_name(loading, name, strlen(name));
  (void)snprintf(what, sizeof what, "%s '%.255s'%s%.255s%s", noun, name,
                 renamed ? " (renamed to '" : "", renamed ? renamed : "", renamed ? "')" : "");
  note_missing(loading, what);
}

const char *rpg_loading_rename_any(rpg_loading *loading, const char *name) {
  const char *renamed = listed_new_name(loading, name, strlen(name));
  return renamed != NULL ? renamed : is_listed_to_drop(loading, name, strlen(name)) ? NULL : name;
}

/* ---- Definitions ---- */

/* Kinds have their own namespaces, so a renaming holds only for those that have the new name. */
const char *rpg_loading_rename(rpg_loading *loading, rpg_definition_kind kind, const char *name) {
  const char *renamed = new_name(loading, name, strlen(name));
  if (rpg_definition_called(loading->world, kind, renamed) != NULL)
    return renamed;
  return is_left_out(loading, name) ? NULL : name;
}

void *rpg_load_definition_if_any(const rpg_branch *at, rpg_definition_kind kind, const char *name) {
  return rpg_branch_is_sound(at)
             ? rpg_definition_called(at->loading->world, kind,
                                     rpg_loading_rename(at->loading, kind, name))
             : NULL;
}

void *rpg_load_definition(const rpg_branch *at, rpg_definition_kind kind, const char *name) {
  void *definition = rpg_load_definition_if_any(at, kind, name);
  if (definition == NULL && rpg_branch_is_sound(at) && !is_left_out(at->loading, name))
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
  const char *renamed = new_name(loading, name, strlen(name));
  if (rpg_param_called(loading->world, type, renamed) < type->param_count)
    return renamed;
  const bool is_kept = rpg_param_called(loading->world, type, name) < type->param_count ||
                       !is_dropped(loading, name, strlen(name));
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
    const size_t length = strlen(param.key);
    uint32_t place = rpg_param_called(loading->world, type, new_name(loading, param.key, length));
    place = place < type->param_count ? place : rpg_param_called(loading->world, type, param.key);
    if (place < type->param_count && count < type->param_count)
      items[count++] = (rpg_named_number){type->param_names[place], rpg_branch_number(param)};
    else if (!is_dropped(loading, param.key, length))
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
  rpg_rule *rule = rule_named(type, new_name(at->loading, name, strlen(name)));
  if (rule != NULL || is_dropped(at->loading, name, strlen(name)))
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
  const char *name = inside.start;
  const size_t length = rpg_span_length(inside);
  const char *renamed = new_name(loading, name, length);
  const bool is_renamed =
      quoted ? renamed != NULL
             : rpg_definition_called(loading->world, RPG_DEFINITION_VALUE, renamed) != NULL ||
                   is_param_of(loading->world, waiter, renamed);
  *dropped |= !is_renamed && (!quoted || waiter != NULL) && is_dropped(loading, name, length);
  rpg_text_append(loading->world->zone, out, token.start, (size_t)(inside.start - token.start));
  rpg_text_append(loading->world->zone, out, is_renamed ? renamed : name,
                  is_renamed ? strlen(renamed) : length);
  rpg_text_append(loading->world->zone, out, inside.end, (size_t)(token.end - inside.end));
}

static const char *update_formula(const rpg_branch *object, const char *key, bool is_template,
                                  const rpg_rule *waiter, bool *dropped) {
  rpg_loading *loading = object->loading;
  rpg_zone *zone = loading->world->zone;
  const char *text = rpg_read_text(object, key);
  if (text == NULL || loading->def->renaming_count + loading->def->drop.count == 0 ||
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
